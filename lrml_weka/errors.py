"""Errors whose message is all that a user needs to see."""

import re
import warnings
from collections.abc import Iterator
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


_IN_PYTHON = ContextVar("in_python", default=False)
_SETTING = (
    r"(?<![\w-])--(labels|values|id|ignore|group|weight|count|folds|long|pairs|per-label|unlisted|features|text|na"
    r"""|no-header|sheet|xml|data-dir)\b(?:[ =]("(?:[^"\\]|\\.)*+\""""
    # A bare word is a value only after the flag that takes it. Elsewhere the sentence goes on with it.
    r"|(?<=--values.)(?:positions|costs|scores|choices|counts)|(?<=--unlisted.)(?:last|absent|unknown))(?!\w))?"
    r"( (?=--))?"
)
#: A user's own text stands in single quotes, and is passed over.
_QUOTED_OR_FLAG = re.compile(rf"(?<!\w)'[^']*+'|{_SETTING}")


def in_python() -> bool:
    return _IN_PYTHON.get()


@contextmanager
def python_wording() -> Iterator[None]:
    """Make the readers' errors and warnings name keywords, such as `values="costs"`, in the place of flags."""
    token = _IN_PYTHON.set(True)
    try:
        yield
    except InputError as error:
        error.args = (_with_keywords(str(error)),)
        raise
    finally:
        _IN_PYTHON.reset(token)


def _with_keywords(text: str) -> str:
    def keyword(match: re.Match[str]) -> str:
        name, value, has_next = match.groups()
        if not name:
            return match[0]
        value = "True" if name == "no-header" else f'"{value}"' if value and value.isalpha() else value or ""
        return f"{name.replace('-', '_')}={value}" + (", " if has_next else "")

    return _QUOTED_OR_FLAG.sub(keyword, text)


def warn(text: str) -> None:
    warnings.warn(_with_keywords(text) if in_python() else text, LrmlWarning, stacklevel=2)
