import json
from datetime import UTC, datetime

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from heartline import words
from heartline.recall import Entry, parse_query
from heartline.recall.clusters import unit
from heartline.stores.index import DiaryIndex
from heartline.stores.lookup import Lookup

NOW = datetime(2027, 5, 14, 20, tzinfo=UTC)
VECTORS = unit(np.random.default_rng(0).normal(size=(13, 16)) + 1).astype(np.float32)
TEXTS = ["团子在睡觉", "团子追毛线球", "tulip harbour", "", "嗯"]
QUESTIONS = ["团子", "昨天聊了什么", "昨天团子干嘛了", "上次聊到哪了", "我第一次说tulip是什么时候", "你好"]


def entry(key, text, hours_ago=0, embedded=True, dated=False):
    said_at = NOW.timestamp() - 3600 * hours_ago + key // 3
    vector = VECTORS[key].astype(np.float16).tobytes() if embedded else None
    happened = [(said_at - 86400, said_at)] if dated else []
    return Entry(key, "", "user", "", text, said_at, happened, "", None, vector, None, words.pack(text), b"")


def routes(index, query, vector=VECTORS[12]):
    return {
        "bm25": index.by_words(query),
        "vector": index.by_meaning(query, vector),
        "time": index.by_time(query),
    }


KEYS = st.integers(0, 11)
ENTRIES = st.builds(
    entry, KEYS, st.sampled_from(TEXTS), st.sampled_from([1, 24, 25, 99]), st.booleans(), st.booleans()
)
WRITES = st.lists(st.lists(ENTRIES, max_size=4) | KEYS, max_size=12)


def written(writes):
    index, live = DiaryIndex(), {}
    for write in writes:
        if isinstance(write, int):
            index.drop([write])
            live.pop(write, None)
        else:
            index.put(write)
            live |= {one.key: one for one in write}
    return index, live


@given(WRITES, st.sampled_from(QUESTIONS))
def test_an_index_changed_in_place_answers_like_a_fresh_one(writes, question):
    (index, live), fresh = written(writes), DiaryIndex()
    fresh.put(live.values())
    query = parse_query(question, NOW)
    assert len(index) == len(live)
    for mine, theirs in zip(routes(index, query).values(), routes(fresh, query).values(), strict=True):
        assert mine["scores"] == theirs["scores"]
        assert set(mine["keys"]) <= live.keys()


@given(WRITES, st.text(max_size=30) | st.sampled_from(QUESTIONS), st.sets(KEYS), st.integers(0, 5))
def test_any_message_gets_distinct_live_keys_that_were_not_skipped(writes, message, skip, limit):
    index, live = written(writes)
    query = parse_query(message, NOW, previous=QUESTIONS[2], skip=skip)
    rankings = json.loads(json.dumps(routes(index, query), allow_nan=False))
    keys = [hit.key for hit in index.fuse(query, rankings, limit=limit, first=[3])]
    assert len(set(keys)) == len(keys) <= limit
    assert set(keys) <= live.keys() - skip


def test_a_key_dropped_after_its_route_ran_is_not_returned():
    index, _ = written([[entry(1, "团子"), entry(2, "团子在睡觉", 30)]])
    query = parse_query("团子", NOW)
    rankings = routes(index, query)
    index.drop([1])
    assert [hit.key for hit in index.fuse(query, rankings, limit=10)] == [2]


def test_a_vector_of_another_width_matches_nothing():
    index, _ = written([[entry(1, "团子")]])
    assert index.by_meaning(parse_query("团子", NOW), unit(np.ones(8)))["keys"] == []


def test_a_lookup_gates_each_text_and_follows_changes():
    lookup, (first, second, third) = Lookup(), np.eye(3, dtype=np.float32)
    lookup.put(10, "用户住在成都", first)
    lookup.put(20, "用户养了一只仓鼠", second)
    assert lookup.search("我的宠物", second, 5) == [20]
    assert lookup.search("仓鼠", None, 5) == [20]
    assert lookup.search("我的车牌号", third, 5) == []
    assert set(lookup.search("我的车牌号", third, 5, gate=False)) == {10, 20}
    lookup.put(20, "用户养了一只鹦鹉", third)
    lookup.drop(10)
    assert lookup.search("仓鼠 成都", first, 5) == []
