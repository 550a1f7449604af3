"""How well recall finds the evidence, beside simpler methods, and what each of its rules is worth.

    python benchmarks/recall_quality.py peers locomo.jsonl memorybank_zh.jsonl
    python benchmarks/recall_quality.py ablation locomo.jsonl
    python benchmarks/recall_quality.py options look_alikes.jsonl

docs/recall.md describes the files. A cell is R@10, and then the quiet rate if the file has questions
with no evidence. No chat model takes part. It drives the index directly, so that every row of a
table shares one set of embeddings.
"""

import argparse
import json
import logging
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from statistics import mean
from typing import Any, get_args
from unittest.mock import patch

import numpy as np

from heartline import words
from heartline.emotion import EMOTIONS
from heartline.models.embedder import Embedder, open_embedder
from heartline.models.mood_reader import MoodReader
from heartline.recall import Entry, Strategy, parse_query
from heartline.recall.background import SENTENCES
from heartline.recall.fusion import fuse_ranks
from heartline.recall.heat import Heat
from heartline.recall.query import lived_spans
from heartline.recall.tree import SMALLEST_DIARY, TopicTree
from heartline.settings import load_settings
from heartline.stores.index import DiaryIndex
from heartline.timewords import find_times

LIMIT = 10
PEER_DEPTH = 50
MOECHAT_FLOOR = 0.32


@dataclass
class Text:
    """A message or a question."""

    row: dict[str, Any]
    text: str
    at: datetime
    vector: np.ndarray


class Diary:
    def __init__(self, conversation: dict[str, Any], embedder: Embedder, reader: MoodReader) -> None:
        def read(rows: list[dict[str, Any]], clock: str) -> list[Text]:
            vectors = embedder.embed([row["text"] for row in rows])
            return [
                Text(row, row["text"], datetime.fromisoformat(row[clock]).replace(tzinfo=UTC), vector)
                for row, vector in zip(rows, vectors, strict=True)
            ]

        self._embedder, self._reader = embedder, reader
        self.messages = read(conversation["messages"], "time")
        self.questions = read(conversation["questions"], "now")
        self.background = embedder.embed(SENTENCES)
        self.index = DiaryIndex()
        self.index.put(entry(key, message) for key, message in enumerate(self.messages))

    def feel(self, text: str, vector: np.ndarray) -> list[float]:
        emotions = self._reader.read(text, vector).emotions
        return [emotions[name] for name in EMOTIONS]

    @cached_property
    def lines(self) -> list[str]:
        """What the peers index. They have no other way to know the speaker."""
        return [": ".join(filter(None, (one.row.get("speaker"), one.text))) for one in self.messages]

    @cached_property
    def vectors(self) -> np.ndarray:
        return self._embedder.embed(self.lines)

    @cached_property
    def tree(self) -> TopicTree | None:
        return TopicTree(*self.index.vectors()) if len(self.index) >= SMALLEST_DIARY else None

    @cached_property
    def bm25(self) -> Any:
        from rank_bm25 import BM25Okapi

        return BM25Okapi([plain_words(line) for line in self.lines])


def entry(key: int, message: Text) -> Entry:
    spans = [span for span in lived_spans(message.text, message.at) if not span.soft]
    return Entry(
        key=key,
        turn=str(key),
        role=message.row["role"],
        speaker=message.row.get("speaker", ""),
        text=message.text,
        said_at=message.at.timestamp(),
        happened=[(span.start.timestamp(), span.end.timestamp()) for span in spans],
        notes="",
        emotions=None,
        vector=message.vector.astype(np.float16).tobytes(),
        notes_vector=None,
        terms=words.pack(message.text),
        notes_terms=b"",
    )


Method = Callable[[Diary, Text], Sequence[int]]


def plain_words(text: str) -> list[str]:
    import jieba

    jieba.setLogLevel(logging.WARNING)
    return [word for word in jieba.lcut(text.lower()) if re.search(r"\w", word)]


def vectors_alone(diary: Diary, question: Text) -> list[int]:
    return np.argsort(-(diary.vectors @ question.vector))[:PEER_DEPTH].tolist()


def bm25_alone(diary: Diary, question: Text) -> list[int]:
    scores = diary.bm25.get_scores(plain_words(question.text))
    return [key for key in np.argsort(-scores)[:PEER_DEPTH].tolist() if scores[key] > 0]


def plain_rrf(diary: Diary, question: Text) -> list[int]:
    routes = {"vector": vectors_alone(diary, question), "bm25": bm25_alone(diary, question)}
    return [hit.key for hit in fuse_ranks(routes)]


def moechat(diary: Diary, question: Text) -> list[int]:
    """The first time span's messages, over a cosine floor; with no span, nothing.

    Re-created from its description. It reads time words with our parser, which knows English too.
    """
    return [
        key
        for span in find_times(question.text, question.at)[:1]
        for key, message in enumerate(diary.messages)
        if span.start <= message.at < span.end and diary.vectors[key] @ question.vector >= MOECHAT_FLOOR
    ]


@dataclass
class Heartline:
    without: str = ""  # a route
    changed: dict[str, object] = field(default_factory=dict)  # constants, by their path in the package
    unread: dict[str, object] = field(default_factory=dict)  # fields of the query
    strategy: Strategy = "semantic"
    tree: bool = False
    heat: bool = False

    def __call__(self, diary: Diary, question: Text) -> list[int]:
        index = diary.index
        index.tree = diary.tree if self.tree else None
        query = replace(parse_query(question.text, question.at), **self.unread)
        emotions = None if self.strategy == "semantic" else diary.feel(question.text, question.vector)
        vector = None if self.without == "vector" else question.vector
        rankings = {
            "bm25": index.by_words(query),
            "time": index.by_time(query),
            "vector": index.by_meaning(
                query,
                vector,
                emotions=emotions,
                strategy=self.strategy,
                background=diary.background,
                feel=diary.feel,
            ),
        }
        rankings.pop(self.without, None)
        keys = [hit.key for hit in index.fuse(query, rankings, limit=LIMIT)]
        if self.heat:
            index.heat.warm(keys)
        return keys


TABLES: dict[str, dict[str, Method]] = {
    "peers": {
        "vectors": vectors_alone,
        "BM25 (rank-bm25, jieba)": bm25_alone,
        "plain RRF of both": plain_rrf,
        "MoeChat's method": moechat,
        "Heartline": Heartline(),
    },
    "ablation": {
        "everything": Heartline(),
        "no keyword route": Heartline(without="bm25"),
        "no vector route": Heartline(without="vector"),
        "no time route": Heartline(without="time"),
        "no time words at all": Heartline(unread={"periods": (), "hints": (), "order": None}),
        "no credit from neighbours": Heartline(changed={"recall.context.SHARES": (0, 0, 1, 0, 0)}),
        "no credit from the sitting": Heartline(changed={"recall.context.SITTING_SHARE": 0}),
        "no speaker": Heartline(changed={"stores.search.BY_SPEAKER": 1}),
        'no dated answers for "when?"': Heartline(changed={"stores.search.NAMES_A_TIME": 1}),
        "keywords weigh the same in long messages": Heartline(changed={"recall.fusion.WORDY": 10**6}),
        "no shared ranks for keyword ties": Heartline(changed={"recall.fusion.TIE": 0}),
        "k = 60": Heartline(changed={"recall.fusion.K": 60}),
        "no gate": Heartline(changed={"recall.gate.is_open": lambda *_: True}),
        "gate: no allowance for questions": Heartline(changed={"recall.gate.QUESTION_ALLOWANCE": 0}),
        "gate: none for pointing back": Heartline(changed={"recall.gate.POINTING_ALLOWANCE": 0}),
        "gate: none for long messages": Heartline(changed={"recall.gate.ALLOWANCE_PER_WORD": 0}),
    },
    "options": {
        **{strategy: Heartline(strategy=strategy) for strategy in get_args(Strategy)},
        "semantic, tree": Heartline(tree=True),
        "semantic, heat": Heartline(heat=True),
        "semantic, tree and heat": Heartline(tree=True, heat=True),
    },
}


def answers(method: Method, diaries: Sequence[Diary]) -> Iterator[tuple[set[str], list[str]]]:
    """Each question's evidence, and what was found."""
    with ExitStack() as changes:
        for name, value in getattr(method, "changed", {}).items():
            changes.enter_context(patch(f"heartline.{name}", value))
        for diary in diaries:
            diary.index.heat = Heat()
            for question in diary.questions:
                found = [diary.messages[key].row["id"] for key in method(diary, question)[:LIMIT]]
                yield set(question.row["evidence"]), found


def cell(method: Method, diaries: Sequence[Diary], at: int) -> str:
    results = list(answers(method, diaries))
    recall = [len(wanted & set(found[:at])) / min(len(wanted), at) for wanted, found in results if wanted]
    quiet = [not found for wanted, found in results if not wanted]
    return " / ".join(f"{100 * mean(scores):.1f}" for scores in (recall, quiet) if scores)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the quality of recall.")
    parser.add_argument("table", choices=TABLES)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--embedding-model", help="another embedder than the default")
    parser.add_argument("--at", type=int, nargs="+", default=[LIMIT], help="1 scores the first hit alone")
    arguments = parser.parse_args()
    settings = load_settings(embedding_model=arguments.embedding_model)
    embedder = open_embedder(settings)
    reader = MoodReader(embedder, settings.cache)
    sets = [
        [Diary(json.loads(line), embedder, reader) for line in file.read_text("utf-8").splitlines()]
        for file in arguments.files
    ]
    for at in arguments.at:
        print("", f"R@{at}", *(file.name.split(".")[0] for file in arguments.files), "", sep=" | ")
        print(" |" + " --- |" * (len(sets) + 1))
        for name, method in TABLES[arguments.table].items():
            print("", name, *(cell(method, diaries, at) for diaries in sets), "", sep=" | ", flush=True)


if __name__ == "__main__":
    main()
