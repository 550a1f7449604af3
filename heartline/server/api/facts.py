"""What she knows about the user: facts, plans and aliases."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

from heartline.companion import Companion
from heartline.inputs import MAX_ALIAS, MAX_ALIASED, MAX_FACT
from heartline.records import Backlog, Fact, Memory, Plan
from heartline.server.api.common import NOT_BLANK, Body, Her, Name, Offset, Page, User
from heartline.server.dependencies import CurrentCaller
from heartline.server.errors import Refusal

router = APIRouter(tags=["facts"])

Word = Annotated[str, Field(max_length=MAX_ALIAS, pattern=NOT_BLANK)]


class Statement(Body):
    text: str = Field(max_length=MAX_FACT, pattern=NOT_BLANK)


class Pin(Body):
    pinned: bool


class Binding(Body):
    word: Word
    memories: list[Name] = Field(min_length=1, max_length=MAX_ALIASED)


class Alias(BaseModel):
    word: str
    memories: list[Memory]


@router.get("/facts")
def facts(her: Her, user: User, ended: bool = False, offset: Offset = 0) -> Page[Fact]:
    """The current ones, or those that have `ended`. Pinned first, then the newest."""
    found = [fact for fact in her.facts(user=user, history=ended) if (fact.until is not None) == ended]
    found.sort(key=lambda fact: (fact.pinned and not ended, fact.until or fact.since), reverse=True)
    return Page[Fact].of(found[offset:])


@router.post("/facts", status_code=201)
def add_fact(statement: Statement, her: Her, user: User) -> Fact:
    return her.add_fact(statement.text, user=user)


@router.post("/facts/{fact}/correction", status_code=201)
def correct_fact(fact: Name, statement: Statement, her: Her, user: User) -> Fact:
    """End the fact, and return the one that takes its place."""
    _still_current(her, user, fact)
    return her.correct_fact(fact, statement.text, user=user)


@router.patch("/facts/{fact}")
def pin_fact(fact: Name, pin: Pin, her: Her, user: User) -> Fact:
    _still_current(her, user, fact)
    return her.pin_fact(fact, pin.pinned, user=user)


@router.delete("/facts/{fact}", status_code=204)
def remove_fact(fact: Name, her: Her, user: User) -> None:
    """Drop a fact or a plan. The message that it came from stays."""
    her.remove_fact(fact, user=user)


@router.get("/plans")
def plans(her: Her, user: User, offset: Offset = 0) -> Page[Plan]:
    """The latest first."""
    return Page[Plan].of(her.plans(user=user)[::-1][offset:])


@router.get("/aliases")
def aliases(her: Her, user: User, offset: Offset = 0) -> Page[Alias]:
    found = [Alias(word=word, memories=memories) for word, memories in her.aliases(user=user).items()]
    return Page[Alias].of(found[offset:])


@router.post("/aliases", status_code=204)
def add_alias(binding: Binding, her: Her, user: User) -> None:
    her.alias(binding.word, *binding.memories, user=user)


@router.delete("/aliases", status_code=204)
def remove_alias(word: Word, her: Her, user: User) -> None:
    her.unalias(word, user=user)


@router.get("/backlog")
def backlog(her: Her, caller: CurrentCaller) -> Backlog:
    """The turns that she has still to draw facts from. Only the owner is told why."""
    waiting = her.backlog(user=caller.user)
    return waiting if caller.is_owner else replace(waiting, last_error=None)


def _still_current(her: Companion, user: str, fact_id: str) -> None:
    if any(fact.id == fact_id and fact.until for fact in her.facts(user=user, history=True)):
        raise Refusal(409, "That fact has changed since the page showed it. Open the page again.")
