"""Every failure that a user can meet. The message is one line that names the cause."""


class HeartlineError(Exception):
    """The base of all of Heartline's errors."""


class InputError(HeartlineError, ValueError):
    """A message, file, name or setting cannot be used as given."""


class NotFoundError(InputError):
    """There is no such character, memory, fact or turn."""


class LimitError(InputError):
    """A file is past a stated limit, so none of it is used."""


class ModelError(HeartlineError):
    """A chat model or embedder could not be loaded or reached, or gave no usable answer."""


class StorageError(HeartlineError):
    """The database could not be opened, read or written."""
