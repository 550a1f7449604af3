"""What goes into an index, and what comes out."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, NotRequired

import numpy as np
from numpy.typing import NDArray
from typing_extensions import TypedDict

Floats = NDArray[np.floating]
Rows = NDArray[np.integer]
Mask = NDArray[np.bool_]
Role = Literal["user", "assistant"]


class Entry(NamedTuple):
    """One message. Times are epoch seconds, vectors are float16, and terms come from `words.pack`."""

    key: int  # rises with insertion
    turn: str  # shared by the two halves of an exchange
    role: Role
    speaker: str
    text: str
    said_at: float
    happened: Sequence[tuple[float, float]]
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
    # How sure the route is that the diary holds anything on the subject; 1 is sure enough.
    evidence: NotRequired[float]


class Hit(NamedTuple):
    key: int
    score: float
    routes: dict[str, int]  # the rank that each route gave it, from 1
