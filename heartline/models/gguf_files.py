"""Finds the GGUF file that a model name means, and downloads it once."""

from pathlib import Path

from heartline.errors import ModelError
from heartline.models.cache import download, entry_name, list_files, make_once

DEFAULT_MODEL = "Qwen/Qwen3-1.7B-GGUF/Qwen3-1.7B-Q8_0.gguf"
TINY_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
_PREFERRED_QUANTISATIONS = ("q4_k_m", "q8_0")


def find_gguf(name: str, cache: Path) -> Path:
    """`name` is a path, `owner/repo`, `owner/repo:quantisation` or `owner/repo/file.gguf`."""
    path = Path(name).expanduser()
    if path.is_file():
        return path
    if path.is_dir():
        return path / _choose(name, [file.name for file in path.iterdir()], "")
    if path.is_absolute() or name.startswith(".") or (path.suffix == ".gguf" and name.count("/") < 2):
        raise ModelError(f"There is no model file {path}.")
    if "/" not in name:
        raise ModelError(
            f"{name!r} is not a GGUF file or a hub name. For a provider's model, set HEARTLINE_BASE_URL too."
        )
    target = cache / "chat" / entry_name(name) / "model.gguf"
    make_once(target.parent, lambda draft, downloads: _fetch(name, draft / target.name, downloads))
    return target


def _fetch(name: str, target: Path, downloads: Path) -> None:
    if name == TINY_MODEL:
        from heartline.models.convert_llama import FILES, convert_llama

        convert_llama(download(name, FILES, downloads), target)
        return
    address, _, quantisation = name.partition(":")
    owner, model, *inside = address.split("/", 2)
    repo = f"{owner}/{model}"
    file = inside[0] if inside else _choose(name, list_files(repo), quantisation)
    (download(repo, [file], downloads) / file).replace(target)


def _choose(name: str, files: list[str], quantisation: str) -> str:
    # Neither a vision adapter nor one part of a split model runs alone.
    whole = sorted(f for f in files if f.endswith(".gguf") and "mmproj" not in f and "-of-0" not in f)
    for wanted in [quantisation.lower()] if quantisation else [*_PREFERRED_QUANTISATIONS, ""]:
        for file in whole:
            if wanted in file.lower():
                return file
    raise ModelError(f"{name} holds no such GGUF file. For a provider's model, set HEARTLINE_BASE_URL too.")
