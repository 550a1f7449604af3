"""Heartline beside its peers, on one diary and with one embedder."""

import time
from contextlib import ExitStack, contextmanager
from functools import partial
from unittest.mock import patch

import numpy as np
from langchain_core.documents import Document
from sqlalchemy import select

from benchmarks.speed.corpus import NOW
from benchmarks.speed.peers import LIMIT, GraphStore, Mem0, PlainStack
from benchmarks.speed.timing import in_turns, timed
from heartline import Companion
from heartline.memory.recollection import Recollection
from heartline.recall import Hit
from heartline.stores.tables import messages
from heartline.stores.vectors import VectorIndex
from tests.endpoint import MockEndpoint
from tests.fakes import FakeChat

ROUNDS = 200


def race(corpus, ahead, settings, scratch):
    texts = [message["text"] for message in corpus.messages]
    questions, written = ahead.learn(corpus.questions(ROUNDS)), ahead.learn(corpus.fresh(ROUNDS))
    stack = PlainStack(texts, ahead)
    with Companion(**settings) as her:
        recalls = _recalls(her, stack, lambda: ahead.learn(corpus.questions(ROUNDS)), ahead)
        with ahead.in_heartline():
            writes = {"Heartline": _write_and_recall(her, written)}

    turns = _turns(corpus, settings, stack, ahead)
    peers = {
        "plain stack": lambda: stack,
        "LangGraph store": partial(GraphStore, texts, ahead),
        "mem0": partial(Mem0, texts, ahead, scratch),
    }
    for name, build in peers.items():
        peer = build()
        assert peer.search(questions[0])
        recalls[name] = recalls.get(name) or timed(peer.search, questions)
        writes[name] = timed(lambda text, peer=peer: (peer.write(text), peer.search(text)), written)
    found = {"of the exact ten nearest vectors, % found": _nearest_found(texts, questions, ahead)}
    return _with_ratio("recall", recalls) | found | _with_ratio("write, then recall", writes) | turns


def _nearest_found(texts, questions, ahead):
    """What the shortlist of a large diary costs."""
    vectors, index = np.array(ahead.vectors(texts), np.float16), VectorIndex()
    index.put(list(range(len(vectors))), [vector.tobytes() for vector in vectors])
    asked = np.array(ahead.vectors(questions))
    tenth_best = np.partition(asked @ vectors.astype(np.float32).T, -10)[:, -10]
    cosines = np.array([index.nearest(vector, 10)[1] for vector in asked])
    return f"{100 * np.mean(cosines >= tenth_best[:, None] - 1e-5):.1f}"


def _with_ratio(task, times):
    fastest = min(time for name, time in times.items() if name != "Heartline")
    rows = {f"{task}: {name}": time for name, time in times.items()}
    return rows | {f"**{task}: times faster than the fastest peer**": fastest / times["Heartline"]}


def _recalls(her, stack, fresh_questions, ahead):
    def ours(questions, seconds):
        with ahead.in_heartline():
            return timed(lambda text: her.recall(text, now=NOW), questions, seconds=seconds)

    her.recall("hello", now=NOW)
    time.sleep(1)  # The peers are timed at rest too: a newly loaded diary is checked in the background.
    times = in_turns([ours, partial(timed, stack.search)], fresh_questions)
    return dict(zip(("Heartline", "plain stack"), times, strict=True))


def _write_and_recall(her, written):
    def write_and_recall(text):
        her.remember([{"time": NOW, "role": "user", "text": text}])
        found.append(text in [memory.text for memory in her.recall(text, now=NOW)])

    found = []
    taken = timed(write_and_recall, written)
    assert sum(found) >= 0.9 * len(found), "a recall did not see the write before it"
    return taken


def _turns(corpus, settings, stack, ahead):
    """With the real embedder, from the call to the moment at which the chat model is called."""
    called = []
    model = FakeChat(answer=lambda _: called.append(time.perf_counter()) or corpus.fresh(1)[0])
    with Companion(**settings, model=model, helper_model=FakeChat(answer=lambda _: {})) as her:
        her.load()

        def turn(text):
            her.chat(text, now=NOW)
            return called[-1]

        def on_the_plain_stack(questions, seconds):
            with _routes_of(stack, her):
                return timed(turn, questions, seconds=seconds, after=her.flush)

        timers = [partial(timed, turn, after=her.flush), on_the_plain_stack]
        ours, plain = in_turns(timers, lambda: corpus.questions(ROUNDS))
        hurried = timed(turn, corpus.questions(ROUNDS))
    return {
        "turn up to the model call: Heartline": ours,
        "turn up to the model call: Heartline, with no pause after the last reply": hurried,
        "turn up to the model call: the same graph on the plain stack": plain,
        "**turn: times faster**": plain / ours,
        "the plain stack's retrieval alone, with the real embedder": timed(
            stack.search, corpus.questions(ROUNDS)
        ),
    }


@contextmanager
def _routes_of(stack, her):
    """The graph as it is, with the plain stack's two routes and its fusion. Nothing is rebuilt."""
    with her._mind.database.read() as connection:
        keys = connection.execute(select(messages.c.key).order_by(messages.c.key)).scalars().all()

    def ranking(documents):
        return {"keys": [keys[one.metadata["place"]] for one in documents], "scores": [1.0] * len(documents)}

    def fuse(_, query, rankings, limit):
        lists = [[Document(str(key)) for key in rankings[route]["keys"]] for route in ("bm25", "vector")]
        return [
            Hit(int(one.page_content), 1.0, {})
            for one in stack.ensemble.weighted_reciprocal_rank(lists)[:limit]
        ]

    routes = {
        "by_time": lambda *_: ranking([]),
        "by_words": lambda _, query: ranking(stack.bm25.invoke(query.text)),
        "by_meaning": lambda _, query, vector, *__: ranking(
            stack.faiss.similarity_search_by_vector(vector, LIMIT)
        ),
        "fuse": fuse,
        "warm": lambda *_: None,
    }
    with ExitStack() as patches:
        for name, route in routes.items():
            patches.enter_context(patch.object(Recollection, name, route))
        yield


def first_token(corpus, settings):
    """With an endpoint that takes 300 ms, beside asking that model for the mood first."""
    rows = {}
    for appraisal in ("local", "model"):
        with MockEndpoint(delay=0.3) as endpoint:
            chat = {"base_url": endpoint.url, "model": "mock", "appraisal": appraisal}
            with Companion(**settings, **chat) as her:
                her.load()

                def turn(text, her=her):
                    stream = her.stream(text, now=NOW)
                    next(stream)
                    arrived = time.perf_counter()
                    list(stream)
                    return arrived

                rows[appraisal] = timed(turn, corpus.questions(12), seconds=6, after=her.flush)
            if appraisal == "local":
                calls = len(endpoint.requests) / len(endpoint.chats)
    return {
        "first token: Heartline": rows["local"],
        "first token: asking the model for the mood first": rows["model"],
        "**first token: times sooner**": rows["model"] / rows["local"],
        "chat-model calls a turn": calls,
    }
