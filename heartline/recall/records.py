"""What goes into an index, and what comes out."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, NotRequired

import numpy as np
from numpy.typing import NDArray
from typing_extensions import TypedDict

from heartline.records import Role

Floats = NDArray[np.floating]
Rows = NDArray[np.integer]
Mask = NDArray[np.bool_]
# Reads the eight emotions of a text, given its vector.
Feel = Callable[[str, Floats], Sequence[float]]
Period = tuple[float, float]  # half-open, in epoch seconds


class Entry(NamedTuple):
    """One message. Times are epoch seconds, vectors are float16, and terms come from `words.pack`."""

    key: int  # rises with insertion
    turn: str  # shared by the two halves of an exchange
    role: Role
    speaker: str
    text: str
    said_at: float
    happened: Sequence[Period]
    notes: str  # the summary and the deep encoding: further search keys
    emotions: Sequence[float] | None
    vector: bytes | None
    notes_vector: bytes | None
    terms: bytes
    notes_terms: bytes


class Ranking(TypedDict):
    """One route's answer, best first."""

    keys: list[int]
    scores: list[float]
    # What the gate weighs: how well the best match fits, whatever its rank.
    evidence: NotRequired[float]


class Hit(NamedTuple):
    key: int
    score: float
    routes: dict[str, int]  # the rank that each route gave it, from 1
