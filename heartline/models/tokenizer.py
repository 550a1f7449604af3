"""A sentence model's tokenizer: the files that conversion writes for it, and reading them."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sentencepiece import SentencePieceProcessor
from tokenizers import Tokenizer

GENERAL = "tokenizer.json"
# For a multilingual vocabulary, the general file takes six times the memory and the time to load.
SENTENCEPIECE = "sentencepiece.bpe.model"
_NUMBERING = "sentencepiece.npz"


class Tokens(NamedTuple):
    of: Callable[[str], list[int]]
    opening: int
    closing: int


def copy_tokenizer(source: Path, target: Path) -> None:
    """SentencePiece's own file, if the model has one that fits its vocabulary, or else the general one."""
    if ids := _ids_of_pieces(source):
        _, *marks = _general(source)
        np.savez(target / _NUMBERING, ids=np.array(ids, np.int32), marks=marks)
    name = SENTENCEPIECE if ids else GENERAL
    shutil.copyfile(source / name, target / name)


def open_tokenizer(folder: Path) -> Tokens:
    if not (folder / SENTENCEPIECE).exists():
        return _general(folder)
    pieces = _pieces(folder)
    with np.load(folder / _NUMBERING) as numbering:
        ids, marks = numbering["ids"], numbering["marks"].tolist()
    return Tokens(lambda text: ids[pieces.encode(text)].tolist(), *marks)


def _general(folder: Path) -> Tokens:
    tokenizer = Tokenizer.from_file(str(folder / GENERAL)).compile()
    return Tokens(
        lambda text: list(
            tokenizer.encode(text, add_special_tokens=False, padding=None, truncation=None).ids
        ),
        *tokenizer.encode("", padding=None).ids,
    )


def _pieces(folder: Path) -> SentencePieceProcessor:
    return SentencePieceProcessor(model_proto=(folder / SENTENCEPIECE).read_bytes())


def _ids_of_pieces(source: Path) -> list[int] | None:
    """The model numbers the pieces in its own way. None if it has other pieces, or words added to them."""
    general = json.loads((source / GENERAL).read_bytes())
    if not (source / SENTENCEPIECE).exists() or general["model"].get("type") != "Unigram":
        return None
    pieces = _pieces(source)
    names = pieces.id_to_piece(list(range(len(pieces))))
    id_of = {name: number for number, (name, _) in enumerate(general["model"]["vocab"])}
    special = {token["content"] for token in general["added_tokens"] if token["special"]}
    has_added_words = len(special) < len(general["added_tokens"])
    if has_added_words or set(names) | special != id_of.keys() | special:
        return None
    return [id_of[name] for name in names]
