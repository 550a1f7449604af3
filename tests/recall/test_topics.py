import threading
import time
from collections import Counter

import numpy as np

from heartline.recall import tree
from heartline.recall.clusters import unit
from heartline.recall.tree import TopicTree
from tests.recall.diaries import recalled, remember, series


def blobs(count, each):
    chance = np.random.default_rng(1)
    return unit(
        np.repeat(chance.normal(size=(count, 32)), each, axis=0)
        + 0.2 * chance.normal(size=(count * each, 32))
    )


def test_the_tree_keeps_its_limits_and_is_the_same_each_time():
    vectors = blobs(30, 50)
    shelves = TopicTree(range(1500), vectors).shelves
    assert shelves == TopicTree(range(1500), vectors).shelves
    assert len(shelves) == 1500
    assert 12 < len({shelf[0] for shelf in shelves.values()}) <= tree.BOOKS
    assert max(map(len, shelves.values())) <= tree.DEEPEST
    assert np.median(list(Counter(shelves.values()).values())) <= tree.LARGEST_LEAF


def test_identical_memories_are_not_split():
    assert set(TopicTree(range(100), unit(np.ones((100, 8)))).shelves.values()) == {()}


def test_a_new_memory_joins_its_like_and_moves_nothing():
    vectors = blobs(30, 50)
    grown = TopicTree(range(1500), vectors)
    before = dict(grown.shelves)
    grown.add(9999, vectors[7])
    assert grown.shelves == before | {9999: before[7]}


def test_the_best_leaves_of_the_best_two_books_lead():
    grown = TopicTree(range(1500), blobs(30, 50))
    grown.shelves = {1: (0, 0), 2: (0, 1), 3: (1, 2), 4: (2, 0), 5: (0, 0), 6: (1, 2)}
    assert (grown.arrange([1, 2, 3, 4, 5, 6]) + 1).tolist() == [1, 3, 5, 6, 2, 4]


def test_recall_goes_on_while_the_tree_grows_and_then_uses_it(with_settings, monkeypatch):
    may_grow, grown, used = threading.Event(), [], threading.Event()

    class SlowTree(TopicTree):
        def __init__(self, keys, vectors):
            may_grow.wait(30)
            super().__init__(keys, vectors)
            grown.append(self)

        def arrange(self, keys):
            used.set()
            return super().arrange(keys)

    monkeypatch.setattr("heartline.memory.recollection.TopicTree", SlowTree)
    her = with_settings(enableTopicTree=True)
    remember(her, *series("01-01T10:00", [f"kind{n % 40} item{n}" for n in range(1000)], hours=1))
    assert recalled(her, "item7")[0] == "kind7 item7"
    her.forget(her.recall("item8")[0].id)
    remember(her, "05-01T10:00 kind7 newcomer", "05-02T10:00 kind9 latecomer")
    assert not grown
    may_grow.set()
    for _ in range(3000):
        if recalled(her, "newcomer")[0] == "kind7 newcomer" and used.is_set():
            break
        time.sleep(0.01)
    assert used.is_set()
    assert [len(one.shelves) for one in grown] == [1001]


def test_a_small_diary_has_topics_with_thickness(her):
    lines = [
        "团子追毛线球",
        "团子又追毛线球，好开心",
        "你好",
        "团子叼走了毛线球",
        "雅思考试",
        ">毛线球很好玩",
    ]
    remember(her, *series("05-01T10:00", lines, hours=12))
    thick, thin = her.topics()
    assert (set(thick.words[:2]), thick.count, thick.days) == ({"团子", "毛线"}, 3, 2)
    assert (thick.first.day, thick.last.day) == (1, 2)
    assert next(iter(thick.emotions)) == "joy"
    assert (thin.count, [memory.text for memory in thin.examples]) == (1, ["雅思考试"])


def test_what_is_forgotten_names_no_topic(her):
    remember(her, "05-01T10:00 雅思考试", "05-02T10:00 团子追毛线球")
    assert len(her.topics()) == 2
    her.forget("05-01T10:00 雅思考试")
    assert "雅思" not in repr(her.topics())


def test_no_diary_and_mere_small_talk_have_no_topics(her):
    assert her.topics() == []
    remember(her, "05-01T10:00 你好")
    assert her.topics() == []
