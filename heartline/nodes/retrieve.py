"""The steps that find what the message calls up."""

from heartline.graph.context import Run
from heartline.graph.state import Json, State
from heartline.memory.search import feeler
from heartline.recall import Ranking

RECALLED = 10
LORE_SHARE = 0.2  # Of the prompt's tokens.


def extract_time(state: State, run: Run) -> Json:
    spans = run.active(state["turn"]).query.spans
    # The embedder is at work in another thread, so this time is free.
    run.relationship.catch_up()
    return {
        "spans": [{"text": s.text, "start": s.start.isoformat(), "end": s.end.isoformat()} for s in spans]
    }


def embed_message(state: State, run: Run) -> Json:
    return {"embedded": run.active(state["turn"]).vector is not None}


def retrieve_time(state: State, run: Run) -> Json:
    return {
        "by_time": _unless_off(run) or run.relationship.recollection.by_time(run.active(state["turn"]).query)
    }


def retrieve_bm25(state: State, run: Run) -> Json:
    return {
        "by_words": _unless_off(run)
        or run.relationship.recollection.by_words(run.active(state["turn"]).query)
    }


def retrieve_vector(state: State, run: Run) -> Json:
    turn, recollection = run.active(state["turn"]), run.relationship.recollection
    background = run.mind.opened_world(run.character.id).background(turn.vector)
    return {
        "by_meaning": _unless_off(run)
        or recollection.by_meaning(turn.query, turn.vector, background, run.strategy, feeler(run.mind))
    }


def fuse(state: State, run: Run) -> Json:
    if _unless_off(run):
        return {"recalled": []}
    rankings = {"time": state["by_time"], "bm25": state["by_words"], "vector": state["by_meaning"]}
    hits = run.relationship.recollection.fuse(run.active(state["turn"]).query, rankings, RECALLED)
    run.relationship.recollection.warm(hits)
    return {"recalled": [{"key": hit.key, "routes": hit.routes} for hit in hits]}


def retrieve_facts(state: State, run: Run) -> Json:
    if not run.character.settings.facts:
        return {"facts": [], "plans": {"upcoming": [], "follow_up": None}}
    turn, facts = run.active(state["turn"]), run.relationship.facts
    background = run.mind.opened_world(run.character.id).background(turn.vector)
    return {
        "facts": [
            {"key": key, "text": fact.text}
            for key, fact in facts.for_prompt(turn.text, turn.vector, background).items()
        ],
        "plans": {"upcoming": facts.upcoming(turn.now), "follow_up": facts.follow_up(turn.now)},
    }


def retrieve_lore(state: State, run: Run) -> Json:
    if run.options.persona is not None:
        return {"lore": [], "past": []}
    turn, world = run.active(state["turn"]), run.mind.opened_world(run.character.id)
    recent, budget = (
        [*(line.text for line in turn.history), turn.text],
        run.mind.models.prompt_tokens * LORE_SHARE,
    )
    return {
        "lore": world.lore(recent, turn.vector, state["turn"]["id"], int(budget)),
        "past": world.past(turn.text, turn.vector, run.strategy, feeler(run.mind)),
    }


def _unless_off(run: Run) -> Ranking | None:
    """An empty ranking for a character whose recall is switched off."""
    return None if run.character.settings.recall_memory else {"keys": [], "scores": []}
