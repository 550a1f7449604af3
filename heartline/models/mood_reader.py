"""Reads the feeling of a message from its embedding and its words, with no chat model."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from heartline.emotion.reading import EMOTIONS, Reading, Sentiment, Target
from heartline.models.mood_head import Guess, guess, load_head
from heartline.models.mood_kinds import KINDS, SENTIMENTS, TARGETS
from heartline.models.mood_words import Cues, find_cues, lexicon

if TYPE_CHECKING:
    from heartline.models.embedder import Embedder

_NAMES = list(KINDS)
_KINDS_IN = np.array([[kind.sentiment == name for kind in KINDS.values()] for name in SENTIMENTS])
_PROFILES = np.array(
    [
        [kind.valence, kind.arousal, kind.arousal_impact, *(kind.emotions.get(name, 1) for name in EMOTIONS)]
        for kind in KINDS.values()
    ]
)
_NO_GUESS = Guess(np.zeros(len(SENTIMENTS)), np.zeros(len(KINDS)), np.zeros(len(TARGETS)))
_HOSTILE = ("insult", "anger", "disgust")
_WARM = ("praise", "affection", "thanks", "teasing", "apology")

_CUE_LOGITS = 2.0  # What one strong word is worth beside the head's logits.
_SURE = 0.5  # A sentiment less likely than this is read as neutral.
_PLAIN = 0.9  # A cue of this weight with a clear target needs no second opinion.


class MoodReader:
    def __init__(self, embedder: "Embedder", cache: Path) -> None:
        self._embedder = embedder
        self._cache = cache
        self._head: np.ndarray | None = None
        self._lock = threading.Lock()

    @property
    def ready(self) -> bool:
        return self._head is not None

    def prepare(self) -> None:
        """Fit to the embedder, or load an earlier fit. Raises ModelError if the embedder fails."""
        with self._lock:
            if self._head is None:
                lexicon()
                self._head = load_head(self._embedder, self._cache)

    def read(self, text: str, vector: np.ndarray | None) -> Reading:
        """`vector` is the embedding of `text`; without it the words alone are read."""
        if vector is None:
            return _judge(find_cues(text), _NO_GUESS)
        self.prepare()
        assert self._head is not None
        return _judge(find_cues(text), guess(self._head, vector))


def _softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max())
    return np.asarray(odds / odds.sum())


def _judge(cues: Cues, head: Guess) -> Reading:
    evidence = np.zeros(len(KINDS))
    for cue in cues.found:
        evidence[_NAMES.index(cue.kind)] += cue.weight
    kind_logits = head.kind + _CUE_LOGITS * np.sqrt(evidence)
    if cues.danger:
        return _reading("danger", "user", 1.0, distress=True)
    if plain := _plainly_to_her(cues):
        return _reading(plain, "character", 0.9 if plain in _HOSTILE else 0.6)

    chances = _softmax(head.sentiment + _CUE_LOGITS * np.sqrt(_KINDS_IN @ evidence))
    best = int(chances.argmax())
    sentiment: Sentiment = SENTIMENTS[best] if chances[best] >= _SURE else "neutral"
    kind = _NAMES[int(np.where(_KINDS_IN[SENTIMENTS.index(sentiment)], kind_logits, -np.inf).argmax())]
    if sentiment == "neutral":
        return Reading(intention="question" if cues.question else "chat")
    target = _target(kind, cues, head)
    strength = float(chances[best]) * 0.7
    return _reading(kind, target, strength, distress=kind in ("sadness", "fear") and target == "user")


def _plainly_to_her(cues: Cues) -> str | None:
    kinds = [cue.kind for cue in cues.found if cue.target == "character" and cue.weight >= _PLAIN]
    return next((kind for kind in ("apology", "teasing", *_HOSTILE, *_WARM) if kind in kinds), None)


def _target(kind: str, cues: Cues, head: Guess) -> Target:
    return "user" if kind in ("sadness", "fear") else "other"


def _reading(kind: str, target: Target, strength: float, distress: bool = False) -> Reading:
    rest = _PROFILES[0]
    valence, arousal, impact, *emotions = (rest + (_PROFILES[_NAMES.index(kind)] - rest) * strength).tolist()
    return Reading(
        sentiment=KINDS[kind].sentiment,
        intensity=1 + 4 * strength,
        intention=KINDS[kind].intention,
        target=target,
        arousal_impact=impact,
        distress=distress,
        valence=valence,
        arousal=arousal,
        emotions=dict(zip(EMOTIONS, emotions, strict=True)),
    )
