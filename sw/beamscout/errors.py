"""The errors that beamscout reports to its user as one line."""

from collections.abc import Collection


class InputError(ValueError):
    """A file, setting or argument is wrong. The message names the cause and the cure."""


class BackendError(RuntimeError):
    """A back end cannot be built, or its kernels failed a job."""


def check_choice(key: str, name: object, choices: Collection[str]) -> None:
    """Refuse a ``name`` for the setting ``key`` that is not one of ``choices``."""
    if not (isinstance(name, str) and name in choices):
        raise InputError(f"{key}: there is no {name!r}; choose from {', '.join(choices)}")


def printable(text: object) -> str:
    """Return a name as text that UTF-8 can hold, as a file's may not be."""
    return str(text).encode(errors="backslashreplace").decode()
