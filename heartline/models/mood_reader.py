"""Reads the feeling of a message from its embedding and its words, with no chat model."""

import threading
from collections.abc import Collection, Iterable
from pathlib import Path

import numpy as np

from heartline.emotion.reading import EMOTIONS, Reading, Sentiment, Target
from heartline.models.embedder import Embedder
from heartline.models.mood_head import Guess, Head, load_head
from heartline.models.mood_kinds import KINDS, SENTIMENTS, TARGETS
from heartline.models.mood_words import Cues, find_cues, lexicon

_NAMES = list(KINDS)
_KINDS_IN = np.array([[kind.sentiment == name for kind in KINDS.values()] for name in SENTIMENTS])
_PROFILES = np.array(
    [
        [kind.valence, kind.arousal, kind.arousal_impact, *(kind.emotions.get(name, 1) for name in EMOTIONS)]
        for kind in KINDS.values()
    ]
)
_NO_GUESS = Guess(np.zeros(len(SENTIMENTS)), np.zeros(len(KINDS)), np.zeros(len(TARGETS)), 0.0)
_HOSTILE = ("insult", "anger", "disgust")
_HURT = ("sadness", "fear", "danger")
_GLAD = ("joy", "hope")
_WARM = ("praise", "affection", "thanks", "teasing", "apology")

_CUE_LOGITS = 2.5  # What one strong word is worth beside the head's logits.
_HEAD_LIMIT = 3.0  # The head alone is never surer than this, so that clear words can outvote it.
# Positive, negative, neutral. Cheering at someone's pain is the worst mistake, and doing nothing the least.
_LEANING = np.array([-0.3, 0.0, 0.1])
_SURE = 0.55  # A sentiment less likely than this is read as neutral.
_CLEAR = 0.33  # Weaker than this, a negative message is distress only if it is surely pain.
# The danger score that gets care, by what the words say.
_SUSPECT_ABOVE = {"named": 0.0, "hinted": 0.1, None: 0.2, "figurative": 0.45}
_PLAIN = 0.9  # A cue of this weight with a clear target needs no second opinion.


class MoodReader:
    def __init__(self, embedder: Embedder, cache: Path) -> None:
        self._embedder = embedder
        self._cache = cache
        self._head: Head | None = None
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
        with self._lock:
            assert self._head is not None
            if len(self._head.mean) != len(vector):  # A server has another model under the same name.
                self._head = load_head(self._embedder, self._cache, len(vector))
        return _judge(find_cues(text), self._head.guess(vector))


def _judge(cues: Cues, head: Guess) -> Reading:
    reading = _feeling(cues, head)
    if head.danger > _SUSPECT_ABOVE[cues.danger]:
        # Danger may be told calmly, even brightly, so a suspicion adds care and leaves the feeling as read.
        return reading.model_copy(update={"distress": True, "target": "user", "intention": "crisis"})
    return reading


def _feeling(cues: Cues, head: Guess) -> Reading:
    """Danger comes first, then what is plainly said to her, then the balance of all the evidence."""
    evidence = np.zeros(len(KINDS))
    for cue in cues.found:
        evidence[_NAMES.index(cue.kind)] += cue.weight
    evidence = evidence.clip(max=4)  # A long message is not surer without end.
    kinds = _softmax(head.kind + _CUE_LOGITS * np.sqrt(evidence))
    sentiment, strength = _sentiment(cues, head, evidence)

    if _is_danger(cues, kinds, sentiment):
        return _reading(_only("danger"), "user", 1.0, distress=True)
    if plain := _plain_reading(cues, head, evidence, sentiment):
        return plain
    targets = dict(zip(TARGETS, _softmax(head.target).tolist(), strict=True))
    if sentiment == "negative":
        return _negative(cues, _among(kinds, _HOSTILE + _HURT), targets, strength)
    if sentiment == "positive":
        return _positive(cues, _among(kinds, _WARM + _GLAD), targets, strength)
    hurt = _names_own_pain(cues) or (_share(kinds, _HURT) > 0.5 and not _exaggerates(cues))
    if not hurt and _share(kinds, ["insult"]) > 0.6 and _is_attack(cues, kinds, targets["character"]):
        return _reading(_only("insult"), "character", 0.7)  # Scorn in mild words.
    if hurt and "user" in cues.people and not cues.request and (cues.found or not cues.question):
        # Pain that is told flatly, or mixed with cheer, still gets care.
        return _reading(_among(kinds, ["sadness", "fear"]), "user", _CLEAR, distress=True)
    return _neutral(cues, kinds)


def _is_danger(cues: Cues, kinds: np.ndarray, sentiment: Sentiment) -> bool:
    if cues.danger in ("named", "figurative"):
        return cues.danger == "named"
    doubt = cues.request or sentiment != "negative" or "insult" in _said_to_her(cues)
    return _share(kinds, ["danger"]) > (0.8 if doubt else 0.5)


def _sentiment(cues: Cues, head: Guess, evidence: np.ndarray) -> tuple[Sentiment, float]:
    """The likeliest sentiment, and its strength from 0 to 1."""
    words = np.sqrt(_KINDS_IN @ evidence)
    logits = _HEAD_LIMIT * np.tanh(head.sentiment / _HEAD_LIMIT) + _CUE_LOGITS * words + _LEANING
    plain_question = cues.question and not cues.found and cues.people != {"character"}
    logits += [-cues.question, 0, 2 * cues.request + plain_question - cues.exclaimed]
    chances = _softmax(logits)
    best = int(chances.argmax())
    if chances[best] < _SURE:
        return "neutral", 0.0
    return SENTIMENTS[best], min(1.0, float(0.5 * chances[best] + 0.2 * words[best] + 0.05 * cues.exclaimed))


def _said_to_her(cues: Cues) -> set[str]:
    return {cue.kind for cue in cues.found if cue.weight >= _PLAIN and cue.target == "character"}


def _names_own_pain(cues: Cues) -> bool:
    return any(c.kind in _HURT and c.weight >= _PLAIN and c.target in ("user", None) for c in cues.found)


def _exaggerates(cues: Cues) -> bool:
    return cues.danger == "figurative" and not _names_own_pain(cues)


def _plain_reading(cues: Cues, head: Guess, evidence: np.ndarray, sentiment: Sentiment) -> Reading | None:
    said = _said_to_her(cues)
    kind = next((kind for kind in ("apology", "teasing", *_HOSTILE, *_WARM) if kind in said), None)
    if kind is None:
        return None
    # Pain outranks whatever is said to her in the same breath.
    hinted = kind in _HOSTILE and any(cue.kind in _HURT and cue.target == "user" for cue in cues.found)
    if (
        hinted
        or _names_own_pain(cues)
        or ("user" in cues.people and _share(_softmax(head.kind), _HURT) > 0.75)
    ):
        return _reading(_only("sadness"), "user", 0.75, distress=True)
    if kind in _WARM and sentiment != "positive" and not cues.brief:
        return None  # A polite word in a long complaint.
    strength = 0.7 * float(evidence[_NAMES.index(kind)]) ** 0.5 + 0.2 * (kind in _HOSTILE)
    return _reading(_only(kind), "character", min(1.0, strength))


def _negative(cues: Cues, kinds: np.ndarray, targets: dict[Target, float], strength: float) -> Reading:
    pain = _share(kinds, _HURT)
    if not _names_own_pain(cues):
        if _is_attack(cues, kinds, targets["character"]):
            return _reading(_among(kinds, _HOSTILE), "character", 0.8)
        if pain <= 0.4 or _blames_others(cues, _PLAIN):
            return _reading(_among(kinds, ["anger", "disgust"]), "other", strength)
    own = "user" in cues.people or not cues.people or targets["other"] < 0.85
    distress = own and (strength >= _CLEAR or pain > 0.7) and not _exaggerates(cues)
    return _reading(_among(kinds, ["sadness", "fear"]), "user" if own else "other", strength, distress)


def _positive(cues: Cues, kinds: np.ndarray, targets: dict[Target, float], strength: float) -> Reading:
    if _share(kinds, _WARM) > 0.5 and ("character" in cues.people or targets["character"] > 0.5):
        return _reading(_among(kinds, _WARM), "character", strength)
    own = "user" in cues.people or targets["user"] > targets["other"]
    return _reading(_among(kinds, _GLAD), "user" if own else "other", strength)


def _neutral(cues: Cues, kinds: np.ndarray) -> Reading:
    if _share(kinds, ["surprise"]) > 0.5:
        return _reading(_only("surprise"), "other", 0.5)
    return Reading(intention="question" if cues.question else "request" if cues.request else "chat")


def _is_attack(cues: Cues, kinds: np.ndarray, at_her: float) -> bool:
    """Whether a negative message with no plain insult is aimed at her all the same."""
    if cues.reported or cues.request or _blames_others(cues):
        return False
    if "character" in cues.people:
        return at_her > 0.4 and _share(kinds, _HOSTILE) > 0.5
    if cues.people or any(cue.kind == "insult" for cue in cues.found):
        return False  # "Failed again. Useless." may well be the user's own verdict on themselves.
    return at_her > 0.6 and _share(kinds, ["insult"]) > 0.5


def _blames_others(cues: Cues, weight: float = 0) -> bool:
    return any(cue.kind in _HOSTILE and cue.target == "other" and cue.weight >= weight for cue in cues.found)


def _softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max())
    return np.asarray(odds / odds.sum())


def _share(kinds: np.ndarray, names: Iterable[str]) -> float:
    return float(sum(kinds[_NAMES.index(name)] for name in names))


def _only(name: str) -> np.ndarray:
    return np.array([kind == name for kind in KINDS], float)


def _among(kinds: np.ndarray, names: Collection[str]) -> np.ndarray:
    kept = (kinds + 1e-9) * [kind in names for kind in KINDS]
    return np.asarray(kept / kept.sum())


def _reading(kinds: np.ndarray, target: Target, strength: float, distress: bool = False) -> Reading:
    """Blend the kinds' profiles by their shares, and move that far from rest."""
    rest = _PROFILES[_NAMES.index("neutral")]
    blend = rest + (kinds @ _PROFILES - rest) * strength
    valence, arousal, impact, *emotions = blend.round(2).tolist()
    main = KINDS[_NAMES[int(kinds.argmax())]]
    return Reading(
        sentiment=main.sentiment,
        intensity=round(1 + 4 * strength, 2),
        intention=main.intention,
        target=target,
        arousal_impact=impact,
        distress=distress,
        valence=valence,
        arousal=arousal,
        emotions=dict(zip(EMOTIONS, emotions, strict=True)),
    )
