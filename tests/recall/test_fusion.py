import pytest

from heartline.recall.fusion import fuse_ranks, shared_ranks


def test_plain_fusion_gives_the_reference_values():
    hits = {hit.key: hit for hit in fuse_ranks({"bm25": [1, 2], "vector": [1, 9, 2], "time": [9, 1]})}
    assert hits[1].score == pytest.approx(0.0489, abs=5e-5)
    assert hits[2].score == pytest.approx(0.0320, abs=5e-5)
    assert hits[1].routes == {"bm25": 1, "vector": 1, "time": 2}


def test_weights_decide_between_routes():
    assert [hit.key for hit in fuse_ranks({"a": [1], "b": [2]}, {"a": 1, "b": 2})] == [2, 1]


def test_scores_that_barely_differ_share_a_rank():
    assert shared_ranks([10, 9.9, 9.8, 5, 5, 0]) == [1, 1, 1, 4, 4, 6]
