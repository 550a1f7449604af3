"""Put her mood into words. What to say is chosen here, and how to say it in the templates."""

from typing import Literal

from heartline.emotion import Mood, Reading
from heartline.emotion.bands import FIXED_AROUSAL
from heartline.emotion.behaviour import HAPPY, UPSET
from heartline.language import Language
from heartline.prompts.render import render

_Heat = Literal["fresh", "fading", "faint"]

# What would contradict a happy behaviour, and an upset one. Bands are relative to her own past, so
# after a dreadful week a merely cold mood is her best, and must still not be called a good one.
_GLOOMY = {"soured", "plunge", "fell", "dipped", "lowest", "lower"}
_BRIGHT = {"lifting", "surge", "leapt", "rose", "highest", "higher"}
_QUIET = {"content", "calm", "cold", "desolate"}

_JUMPS = {-2: "fell", -1: "dipped", 1: "rose", 2: "leapt"}
_BANDS = {-2: "lowest", -1: "lower", 1: "higher", 2: "highest"}


def mood_instruction(mood: Mood, reading: Reading | None, language: Language) -> str:
    """How to answer this message. Distress leaves her own mood out altogether, whatever it is."""
    if reading and reading.distress:
        return render(f"{language}/mood_care")
    return render(
        f"{language}/mood_instruction",
        state_line=state_line(mood, language),
        behaviour="comforting" if reading and reading.confiding else mood.behaviour,
        upset=mood.behaviour in UPSET,
    )


def state_line(mood: Mood, language: Language) -> str:
    """How she feels, and how she got there."""
    normal = mood.state == "normal"
    return render(
        f"{language}/mood_state",
        behaviour=mood.behaviour,
        cause=_cause(mood) if normal else None,
        heat=_heat(mood),
        course=_course(mood) if normal else None,
        energy=_energy(mood) if normal else None,
    )


def mood_name(mood: Mood, language: Language) -> str:
    return render(f"{language}/mood_name", behaviour=mood.behaviour)


def _heat(mood: Mood) -> _Heat:
    return "fresh" if mood.afterglow > 0.6 else "fading" if mood.afterglow > 0.25 else "faint"


def _cause(mood: Mood) -> str | None:
    """A cause that pulls against her behaviour is worded as one that has not won."""
    if mood.afterglow < 0.05:
        return None
    if mood.behaviour in UPSET and mood.cause in ("kindness", "good_news"):
        return "not_won_over"
    if mood.behaviour not in UPSET and mood.cause == "hostility":
        return "shrugged_off"
    return mood.cause


def _course(mood: Mood) -> str | None:
    """The most telling of the shape, the jump and the band that her behaviour does not contradict."""
    if mood.behaviour in UPSET and mood.cause == "hostility" and _heat(mood) == "faint":
        return "cooled"  # Her bands would still call the day after a quarrel one of her worst.
    jump = _JUMPS.get(max(-2, min(2, mood.bands_jumped))) if _heat(mood) == "fresh" else None
    if mood.behaviour in HAPPY:
        unfit = _GLOOMY
    elif mood.behaviour in UPSET:
        unfit = _BRIGHT
    else:
        unfit = {"soured", "lowest", "highest"}
    candidates = (mood.shape, jump, _BANDS.get(mood.valence_band))
    return next((course for course in candidates if course and course not in unfit), None)


def _energy(mood: Mood) -> str | None:
    # After a history of small talk, merely resting is her top band. It takes real and recent stirring too.
    stirred = FIXED_AROUSAL.of(mood.effective_arousal) > 0 and _heat(mood) != "faint"
    if stirred and mood.arousal_band > 0 and mood.behaviour not in _QUIET:
        return "keyed_up"
    if mood.arousal_band < 0 and mood.behaviour in _QUIET:
        return "subdued"
    return None
