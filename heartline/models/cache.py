"""The cache folder: downloads from the model hub, and files that are made once."""

import hashlib
import os
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from heartline.errors import ModelError

if TYPE_CHECKING:
    from huggingface_hub import HfApi

# Named here, since the library's own default is whatever HF_ENDPOINT held when it was imported.
_HUB = "https://huggingface.co"
_HUB_SECONDS = 15


class DownloadError(ModelError):
    """The hub did not hand over a model."""


def entry_name(source: str) -> str:
    """A readable file name that no other source shares."""
    readable = re.sub(r"[^\w.-]+", "-", source.rsplit("/", 1)[-1])[:60]
    return f"{readable}-{hashlib.sha256(source.encode()).hexdigest()[:10]}"


def make_once(target: Path, make: Callable[[Path, Path], None]) -> Path:
    """Create the folder `target` with `make(draft, downloads)`, unless it is there.

    It appears whole or not at all, and one process makes it while the others wait.
    `downloads` outlives an interruption, so finished files are not fetched again.
    """
    try:
        if target.exists():
            return target
        from filelock import FileLock

        draft, downloads, lock = (Path(f"{target}.{part}") for part in ("draft", "downloads", "lock"))
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(lock):
            if not target.exists():
                shutil.rmtree(draft, ignore_errors=True)
                draft.mkdir()
                make(draft, downloads)
                draft.rename(target)
                shutil.rmtree(downloads, ignore_errors=True)
    except OSError as error:
        reason = error.strerror or error
        raise ModelError(
            f"Cannot write to the model cache {target.parent}: {reason}. HEARTLINE_CACHE names another."
        ) from error
    return target


def download(repo: str, names: Sequence[str], folder: Path, *, optional: Sequence[str] = ()) -> Path:
    """Fetch files of a hub repository into `folder`, with a progress bar for each."""
    from huggingface_hub import hf_hub_url

    with _hub(repo) as hub:
        # Fails at once when offline, where a download would first retry for half a minute.
        hub.get_hf_file_metadata(url=hf_hub_url(repo, names[0], endpoint=hub.endpoint), timeout=_HUB_SECONDS)
        for name in names:
            hub.hf_hub_download(repo, name, local_dir=folder)
        for name in optional:
            try:
                hub.hf_hub_download(repo, name, local_dir=folder)
            except Exception as error:
                if _status(error) != 404:  # By its status, since a mirror does not say what is missing.
                    raise
    return folder


def list_files(repo: str) -> list[str]:
    with _hub(repo) as hub:
        return [file.rfilename for file in hub.model_info(repo, timeout=_HUB_SECONDS).siblings or ()]


@contextmanager
def _hub(repo: str) -> Iterator["HfApi"]:
    from huggingface_hub import HfApi, constants

    constants.HF_HUB_DISABLE_TELEMETRY = True
    try:
        yield HfApi(endpoint=os.environ.get("HF_ENDPOINT", "").rstrip("/") or _HUB)
    except Exception as error:
        if isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError):
            raise  # The disk's fault, which `make_once` reports.
        raise DownloadError(f"Cannot download {repo}: {_reason(error)}.") from error


def _reason(error: BaseException) -> str:
    from huggingface_hub import errors

    if isinstance(error, errors.HFValidationError):
        return "it is neither a path on this machine nor a name of the form owner/model"
    if isinstance(error, errors.RemoteEntryNotFoundError):
        return f"it has no {error.response.url.path.rsplit('/', 1)[-1]}"
    if (status := _status(error)) is None:
        return "the model hub cannot be reached (HF_ENDPOINT names a mirror)"
    if status in (401, 404):
        return "the model hub has no public model of that name"
    return f"the model hub refused it (HTTP {status})"


def _status(error: BaseException) -> int | None:
    response = getattr(error, "response", None) or getattr(error.__cause__, "response", None)
    return None if response is None else int(response.status_code)
