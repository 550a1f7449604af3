"""When two texts count as the same words."""

import hashlib

from heartline import words


def wording(text: str) -> str:
    """Equal for two texts that differ only in case, spacing and punctuation."""
    return "".join(filter(str.isalnum, words.fold(text)))


def digest(text: str) -> str:
    return hashlib.blake2b(wording(text).encode(), digest_size=8).hexdigest()
