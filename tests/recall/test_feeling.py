import numpy as np
import pytest

from heartline.recall.strategies import SHORTLIST, reorder
from tests.recall.diaries import recalled, remember

JOY = [10, 1, 1, 1, 1, 1, 1, 1]
MIXED = [8, 1, 1, 1, 5, 1, 1, 1]
SADNESS = [1, 1, 1, 1, 10, 1, 1, 1]


@pytest.mark.parametrize(
    ("strategy", "order"),
    [("semantic", [0, 1, 2]), ("C-A", [1, 0, 2]), ("C-M", [2, 1, 0]), ("S-C", [2, 1, 0]), ("S-S", [0, 1, 2])],
)
def test_each_strategy_weighs_meaning_and_feeling_its_own_way(strategy, order):
    # Distances in meaning are 0.45, 0.77 and 1.26, and in feeling 0.76, 0.09 and 0.
    assert (
        reorder(strategy, np.array([0.9, 0.7, 0.2]), np.array([SADNESS, MIXED, JOY]), JOY).tolist() == order
    )


def test_a_sequential_strategy_reorders_only_its_shortlist():
    similarities = np.linspace(0.9, 0.1, SHORTLIST + 1)
    assert reorder("S-C", similarities, np.array([SADNESS] * SHORTLIST + [JOY]), JOY)[-1] == SHORTLIST
    assert reorder("S-S", similarities, np.array([SADNESS] + [JOY] * SHORTLIST), JOY)[-1] == 0


def test_a_strategy_brings_up_the_imported_memory_that_felt_alike(her):
    remember(her, "05-01T10:00 海边日落，好开心", "05-02T10:00 海边散步吹风捡贝壳，好伤心")

    def nearest(strategy):
        found = her.recall("海边日落，好难过", strategy=strategy)
        return min(found, key=lambda memory: memory.why["vector"]).text

    assert nearest("semantic") == "海边日落，好开心"
    assert nearest("S-C") == "海边散步吹风捡贝壳，好伤心"


@pytest.mark.parametrize("heat", [True, False])
def test_heat_comes_from_chat_turns_and_not_from_searches(with_settings, heat):
    her = with_settings(enableHeat=heat)
    remember(her, "05-01T10:00 tulip harbour", "05-02T10:00 tulip lantern")

    def nearest():
        ranks = {memory.text: memory.why.get("vector") for memory in her.recall("tulip")}
        return min(["tulip harbour", "tulip lantern"], key=ranks.get)

    before = nearest()
    other = ({"tulip harbour", "tulip lantern"} - {before}).pop()
    for _ in range(3):
        assert recalled(her, other.split()[1]) == [other]
    assert nearest() == before
    her.chat(other.split()[1], now="2027-05-10T10:00")
    assert nearest() == (other if heat else before)
