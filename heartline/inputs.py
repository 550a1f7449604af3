"""Checks on the text, names and times that callers hand in."""

import re
from datetime import UTC, datetime, tzinfo

from heartline.errors import InputError

DEFAULT_USER = "default"
DEFAULT_THREAD = "default"
# Alone, this is how SillyTavern tests a connection. It is stored only once a chat goes on from it.
PROBE = "Hi"

MAX_MESSAGE = 20_000
MAX_REMEMBERED = 200_000
MAX_FACT = 2_000
MAX_NAME = 256
MAX_ALIAS = 100
MAX_ALIASED = 100  # Memories bound to a word at a time.
MAX_LISTED = 1000
# The years 1900 to 9000, in whichever zone they are read.
EARLIEST, LATEST = datetime(1899, 12, 31, tzinfo=UTC), datetime(9001, 1, 2, tzinfo=UTC)

Time = datetime | str | None

# PostgreSQL refuses NUL, and no database takes half of a surrogate pair.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def checked_text(text: object, what: str, limit: int) -> str:
    if not isinstance(text, str):
        raise InputError(f"The {what} must be text, not {type(text).__name__}.")
    if len(text) > limit:
        raise InputError(f"The {what} is too long: {len(text):,} characters, and the limit is {limit:,}.")
    if not text.strip():
        raise InputError(f"The {what} is empty.")
    if found := _UNSTORABLE.search(text):
        raise InputError(f"The {what} holds U+{ord(found[0]):04X}, which is not a character of text.")
    return text


def checked_name(name: object, what: str) -> str:
    """A user, thread or id. Numbers are welcome, since many programs number their users."""
    return checked_text(str(name) if type(name) is int else name, what, MAX_NAME)


def checked_limit(limit: int) -> int:
    if not 0 <= limit <= MAX_LISTED:
        raise InputError(f"The limit must be between 0 and {MAX_LISTED}.")
    return limit


def storable(text: str) -> str:
    """For a model's text, which cannot be sent back to be mended."""
    return _UNSTORABLE.sub("", text)


def in_zone(time: Time, zone: tzinfo) -> datetime:
    """None is the clock, and a naive time is taken to be in the zone."""
    if time is None:
        return datetime.now(zone)
    try:
        moment = datetime.fromisoformat(time.strip().upper()) if isinstance(time, str) else time
        placed = moment if moment.tzinfo else moment.replace(tzinfo=zone)
        if not EARLIEST <= placed <= LATEST:
            raise InputError(f"The time {moment} is outside the years 1900 to 9000.")
    except InputError:
        raise
    except (ValueError, AttributeError):
        raise InputError(f"{str(time)[:60]!r} is not a time, such as 2027-01-04T21:30.") from None
    return placed.astimezone(zone)
