"""Errors whose message is all that a user needs to see."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from os import PathLike


class LrmlError(Exception):
    """Base of every error that this package raises on purpose."""


class InputError(LrmlError, ValueError):
    """A file, array or setting cannot be used. The command exits with 2."""

    @classmethod
    def at(cls, path: str | PathLike[str], line: int | None, cause: str) -> "InputError":
        """Make an error that names a place in a file.

        Parameters
        ----------
        path : str or path
        line : int or None
        cause : str

        Returns
        -------
        InputError
        """
        return cls(f"{path}: {cause}" if line is None else f"{path}, line {line}: {cause}")


class RunError(LrmlError, RuntimeError):
    """Training or prediction failed. The command exits with 1."""


class HeapError(RunError):
    """The Java heap ran out."""


class LrmlWarning(UserWarning):
    """Something that the user should check. The command prints it as a note."""


_WORDING = ContextVar[Callable[[str], str] | None]("wording", default=None)


def in_python() -> bool:
    """Return whether messages are being worded for a caller in Python."""
    return _WORDING.get() is not None


@contextmanager
def reworded(wording: Callable[[str], str]) -> Iterator[None]:
    """Pass the errors and warnings of this block through `wording`."""
    token = _WORDING.set(wording)
    try:
        yield
    except InputError as error:
        error.args = (wording(str(error)),)
        raise
    finally:
        _WORDING.reset(token)


def warn(text: str) -> None:
    wording = _WORDING.get()
    warnings.warn(wording(text) if wording else text, LrmlWarning, stacklevel=2)
