"""One query's way through a diary: by words, by meaning and by time, and then the choice."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from heartline import words
from heartline.recall import Hit, Query, Ranking, context, fusion, gate, variety
from heartline.recall.background import Yardstick
from heartline.recall.rarity import is_rare
from heartline.recall.records import Floats, Rows
from heartline.stores.arrays import best
from heartline.stores.catalog import Catalog
from heartline.stores.keywords import KeywordIndex
from heartline.stores.timeline import Timeline
from heartline.stores.vectors import VectorIndex

CANDIDATES_PER_RESULT = 2
WEAKEST = 0.25  # of a route's best score; anything less is noise
EXAMINED = 5  # keyword matches that the gate reads

# How much more a memory counts for fitting the question in ways other than its subject.
IN_PERIOD = 3.0  # said or happened in the time that is asked about
IN_HINT = 1.2  # likewise, for a time that is vague or named in passing
BY_SPEAKER = 1.5  # said by the one who is asked about
NAMES_A_TIME = 1.5  # when the question is "when?"

# A vector match is scored from a closeness of 0, unrelated. A message with many subject words is not
# much closer than that to the memories it should find, and starts lower.
MANY_WORDS = 5
LOWER_START = -0.15
# "The last time that I ran" leads with this many of the matches that reach this share of the best.
OCCASIONS = 3
SAME_SUBJECT = 0.7
# In an overview of a period, the user's words count for more than her replies.
USER_SUBSTANCE = 3
# A rare word that at most this many memories hold always brings one of them back.
FEW = 3
# Near-copies of one message are a crowd when they reach this far down the candidates.
CROWDED_AT = 20


class Indexes(NamedTuple):
    catalog: Catalog
    keywords: KeywordIndex
    timeline: Timeline
    vectors: VectorIndex
    notes_vectors: VectorIndex


class Scored(NamedTuple):
    """Best first."""

    rows: Rows
    scores: Floats
    evidence: float | None = None


NOTHING = Scored(np.zeros(0, np.intp), np.zeros(0))


class Search:
    """Holds what the routes share. It is good until the next write."""

    def __init__(self, query: Query, indexes: Indexes) -> None:
        self.query = query
        self._depth, self._candidates = query.depth, CANDIDATES_PER_RESULT * query.depth
        self._catalog, self._keywords, self._timeline, *self._vectors = indexes
        self._subject, self._speaker = _without_names(query, self._catalog.names)
        self._skipped = self._catalog.mask(self._catalog.rows(query.skip))
        self._in_period = self._catalog.mask(self._timeline.during(query.periods)) & ~self._skipped
        self._period = np.flatnonzero(self._in_period)
        self._in_hint = self._catalog.mask(self._timeline.during(query.hints))
        terms = (words.term_id(term) for word in self._subject for term in words.word_terms(word))
        self._matches = self._keywords.match(terms, self._catalog.size)
        self._matches.totals[self._skipped] = 0
        self._rare_hits = self._find_rare_hits()

    def by_words(self) -> Scored:
        totals = self._matches.totals.copy()
        totals[self._period] *= IN_PERIOD
        seeds = best(totals, self._candidates)
        if not len(seeds):
            return NOTHING
        if len(crowd := self._crowd(seeds)):
            totals[crowd] = 0
            seeds = best(totals, self._candidates)
        rows, scores = self._in_context(seeds, self._matches.by_term(seeds))
        if not self._rare_hits:
            return Scored(rows, scores, max(map(self._word_evidence, seeds[:EXAMINED].tolist())))
        missed = np.setdiff1d([holders[0] for holders in self._rare_hits], rows)
        return Scored(np.append(rows, missed), np.append(scores, np.zeros(len(missed))), gate.CERTAIN)

    def by_meaning(self, vector: Floats, yardstick: Yardstick, gains: Mapping[int, float]) -> Scored:
        """Scores are cosines, moved by context. `gains` is heat by key."""
        if not self._subject or self.query.borrowed:
            return NOTHING
        seeds, cosines = self._nearest(vector)
        kept = ~self._catalog.mask(self._crowd(seeds))[seeds]
        seeds, cosines = seeds[kept], cosines[kept]
        if not len(seeds):
            return NOTHING
        nearest = float(cosines[0])  # before heat, which must not open the gate
        if gains:
            cosines = cosines + [gains.get(key, 0) for key in self._catalog.keys[seeds].tolist()]
        zero = yardstick.cosine(LOWER_START if len(self._subject) > MANY_WORDS else 0)
        rows, scores = self._in_context(seeds, np.maximum(cosines - zero, 0)[:, None])
        scores = zero + (nearest - zero) * scores / scores.max(initial=1e-9)
        if self.query.floor is not None:
            close = np.isin(rows, seeds[cosines >= self.query.floor])
            rows, scores = rows[close], scores[close]
        return Scored(rows, scores, gate.meaning_evidence(nearest, yardstick))

    def by_time(self) -> Scored:
        if self.query.periods:
            rows = self._overview()
        elif self.query.order:
            rows = self._occasions()
        else:
            return NOTHING
        return Scored(rows, 1 / np.arange(1, len(rows) + 1))

    def fuse(self, rankings: Mapping[str, Ranking], limit: int, first: Sequence[int]) -> list[Hit]:
        routes = {route: ranking["keys"] for route, ranking in rankings.items()}
        if not self._is_relevant(rankings):
            routes = {}
        weights = fusion.route_weights(len(self._subject))
        ranks = {"bm25": fusion.shared_ranks(rankings["bm25"]["scores"])} if "bm25" in rankings else None
        # Another thread may have dropped a key since its route ran.
        row_of = self._catalog.row_of
        hits = {
            row_of[hit.key]: hit
            for hit in fusion.fuse_ranks({"alias": first} | routes, weights, fusion.K, ranks)
            if hit.key in row_of and hit.key not in self.query.skip
        }
        if self.query.floor is not None and "evidence" in rankings.get("vector", ()):
            hits = {row: hit for row, hit in hits.items() if hit.routes.keys() & {"vector", "alias"}}
        ordered = list(hits)
        if first or self.query.periods or routes.get("time"):
            ordered.sort(key=lambda row: self._precedence(row, hits[row]))
        # Over a period, the same words in another sitting are another event.
        sittings = self._timeline.sittings(np.array(ordered, np.intp)).tolist()
        groups = sittings if self.query.periods else [0] * len(ordered)
        chosen = variety.without_repeats(ordered, groups, self._keywords.terms_of, limit)
        rare_hits = [holders for holders in self._rare_hits if holders[0] in hits]
        return [hits[row] for row in variety.with_one_of_each(chosen, rare_hits, limit)]

    def _word_evidence(self, row: int) -> float:
        text, terms = self._catalog.searched_text(row), self._keywords.terms_of(row)
        return gate.word_evidence(self._subject, text, terms)

    def _nearest(self, vector: Floats) -> tuple[Rows, Floats]:
        """Best first. A memory is as near as the nearer of its words and its notes."""
        found = [index.nearest(vector, self._candidates + len(self.query.skip)) for index in self._vectors]
        if len(self._period):
            found += [index.nearest(vector, self._depth, among=self._period) for index in self._vectors]
        rows, cosines = (np.concatenate(part) for part in zip(*found, strict=True))
        order = np.argsort(-cosines, kind="stable")
        order = order[~self._skipped[rows[order]]]
        order = order[np.sort(np.unique(rows[order], return_index=True)[1])]
        return rows[order], cosines[order]

    def _crowd(self, seeds: Rows) -> Rows:
        """If near-copies of one message fill the candidates, all of them but the best few."""
        sample = [
            self._keywords.terms_of(row) for row in seeds[CROWDED_AT:][: variety.MOST_OF_A_KIND + 1].tolist()
        ]
        if self.query.periods or not sample or not variety.is_repeat(sample[0], sample[1:]):
            return NOTHING.rows
        alike = variety.are_alike(*self._keywords.overlap(sample[0], self._catalog.size))
        alike[seeds[alike[seeds]][: variety.MOST_OF_A_KIND]] = False
        return np.flatnonzero(alike)

    def _in_context(self, seeds: Rows, matches: Floats) -> tuple[Rows, Floats]:
        neighbours = self._timeline.neighbours(seeds, context.REACH)
        rows, scores = context.lend(matches, neighbours, self._timeline.sittings(seeds))
        scores = scores * self._fit(rows)
        order = best(np.where(scores >= WEAKEST * scores.max(), scores, 0), self._depth)
        return rows[order], scores[order]

    def _fit(self, rows: Rows) -> Floats:
        fit = np.where(self._in_period[rows], IN_PERIOD, np.where(self._in_hint[rows], IN_HINT, 1.0))
        if self._speaker is not None:
            fit[self._catalog.speakers[rows] == self._speaker] *= BY_SPEAKER
        elif self.query.voice:
            fit[self._catalog.by_user[rows] == (self.query.voice == "user")] *= BY_SPEAKER
        if self.query.about_when:
            fit[self._catalog.names_a_time[rows]] *= NAMES_A_TIME
        fit[self._skipped[rows]] = 0
        return fit

    def _find_rare_hits(self) -> list[list[int]]:
        """For each rare word of the subject that only a few memories hold, those memories, best first."""
        terms = [words.term_id(words.word_terms(word)[0]) for word in self._subject if is_rare(word)]
        holders = [self._keywords.rows_with(term) for term in terms if 0 < self._keywords.count(term) <= FEW]
        hits = [rows[best(self._matches.totals[rows], FEW)].tolist() for rows in holders]
        return [rows for rows in hits if rows]

    def _overview(self) -> Rows:
        """The period's matches, if any, and then a spread of the rest of it."""
        timeline, periods = self._timeline, self.query.periods
        said = timeline.said_in(periods)
        # She has the present sitting in view already.
        ongoing = timeline.sittings(said) == timeline.ongoing(self.query.now.timestamp())
        groups = [said[~ongoing], said[ongoing]]
        groups.insert(len(groups) if self.query.about_talk else 0, timeline.happened_in(periods))
        rows = dict.fromkeys(self._period[best(self._matches.totals[self._period], self._depth)].tolist())
        for group in groups:
            if len(rows) < self._depth:
                rows |= dict.fromkeys(self._spread(group).tolist())
        return np.array(list(rows)[: self._depth], np.intp)

    def _spread(self, rows: Rows) -> Rows:
        rows = self._timeline.in_order(rows[~self._skipped[rows]])
        substance = self._keywords.lengths(rows) * np.where(self._catalog.by_user[rows], USER_SUBSTANCE, 1)
        return rows[variety.spread(self._timeline.sittings(rows), substance, self._depth)]

    def _occasions(self) -> Rows:
        """The first time or the last: of the subject, or with none, of talking at all."""
        timeline, first = self._timeline, self.query.order == "first"
        if self._subject:
            totals = self._matches.totals
            rows = timeline.in_order(np.flatnonzero(totals > SAME_SUBJECT * totals.max(initial=0)))
        else:
            rows = timeline.first_sitting() if first else timeline.last_sitting(self.query.now.timestamp())
            rows = rows[~self._skipped[rows]]
        return (rows if first else rows[::-1])[: OCCASIONS if self._subject else self._depth]

    def _is_relevant(self, rankings: Mapping[str, Ranking]) -> bool:
        if "time" in rankings and rankings["time"]["keys"] and (self.query.periods or not self._subject):
            return True
        evidence = {route: ranking.get("evidence") for route, ranking in rankings.items()}
        needed = gate.bar(self.query, len(self._catalog.row_of))
        return gate.is_open(self.query, needed, evidence.get("bm25") or 0, evidence.get("vector"))

    def _precedence(self, row: int, hit: Hit) -> tuple[float, ...]:
        """What outranks the fused score: an alias, then the period or the occasion that is asked about."""
        occasion = hit.routes.get("time", np.inf) if not self.query.periods else 0
        return hit.routes.get("alias", np.inf), not self._in_period[row], occasion


def _without_names(query: Query, names: Mapping[frozenset[str], int]) -> tuple[Sequence[str], int | None]:
    """A speaker's name says whose words are wanted. As a keyword it would find what others say to them."""
    plain = {word: word.partition("'")[0] for word in query.subject}
    named = [name for name in names if name and name.issubset(plain.values())]
    subject = [word for word in query.subject if not any(plain[word] in name for name in named)]
    speaker = names[named[0]] if len(named) == 1 else None
    return subject if subject or query.periods else query.subject, speaker
