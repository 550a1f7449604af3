import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rank_bm25 import BM25Okapi

from heartline import words
from heartline.stores import keywords

TEXTS = st.lists(st.sampled_from(["团子", "小猫", "毛线球", "tulip", "harbour", "running"]), min_size=1).map(
    " ".join
)


class Oracle(BM25Okapi):
    """rank-bm25 with Lucene's inverse document frequency. Its own goes negative in a small corpus."""

    def _calc_idf(self, counts):
        self.idf = {
            term: math.log(1 + (self.corpus_size - n + 0.5) / (n + 0.5)) for term, n in counts.items()
        }


@given(st.lists(st.tuples(st.integers(0, 7), st.none() | TEXTS)), TEXTS, TEXTS)
def test_scores_equal_rank_bm25s_after_any_writes(writes, last, query):
    index, texts = keywords.KeywordIndex(), {}
    for row, text in [*writes, (8, last)]:
        if text is None:
            index.drop(row)
            texts.pop(row, None)
        else:
            index.put([row], [words.pack(text)])
            texts[row] = text
    terms = list(set(words.terms(query)))
    expected = Oracle(
        [words.terms(text) for text in texts.values()], k1=keywords.K1, b=keywords.B
    ).get_scores(terms)
    totals = index.match(map(words.term_id, terms), 9).totals
    assert totals[list(texts)] == pytest.approx(expected, rel=1e-4)
    assert totals.sum() == pytest.approx(expected.sum(), rel=1e-4)


def test_a_query_over_its_budget_keeps_its_rarest_terms(monkeypatch):
    monkeypatch.setattr(keywords, "MOST_POSTINGS", 2)
    index = keywords.KeywordIndex()
    index.put([0, 1, 2], [words.pack(text) for text in ("tulip harbour", "tulip", "tulip")])
    assert index.match(map(words.term_id, ["tulip", "harbour"]), 3).totals.nonzero()[0].tolist() == [0]
    assert index.match([words.term_id("tulip")], 3).totals.all()
