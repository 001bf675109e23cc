"""From a file's bytes to its lines."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import chardet

from lrml_weka.data import limits
from lrml_weka.errors import InputError

_OTHER_FILES = {
    b"PK\x03\x04": "a workbook or a zip archive; save the sheet as CSV, or unpack it",
    b"\xd0\xcf\x11\xe0": "an Excel workbook; save the sheet as CSV",
    b"\x1f\x8b": "compressed with gzip; unpack it",
}
#: Left to choose among all code pages, a detector takes a short Western file for a Baltic or Chinese one.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_SHOWN_AS = {"ASCII": "UTF-8", "UTF-8-SIG": "UTF-8", "WINDOWS-1252": "Windows-1252"}
_NOT_TEXT = "the file is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8"


@contextmanager
def located(path: Path, line: int | None = None) -> Iterator[None]:
    """Give the file and the line to an error from code that knows neither."""
    try:
        yield
    except InputError as error:
        raise InputError.at(path, line, str(error)) from None


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as stream, located(path):
            limits.check_file_size(path.stat().st_size)
            raw = stream.read(limits.MAX_FILE_BYTES + 1)  # A pipe has no size to ask for.
            limits.check_file_size(len(raw))
    except OSError as error:
        raise InputError.at(path, None, f"cannot be read: {error.strerror or error}") from error
    return raw


def read_text(path: Path) -> tuple[str, str]:
    """A file's text, with every line ending in LF, and the name of its encoding."""
    raw = read_bytes(path)
    for signature, kind in _OTHER_FILES.items():
        if raw.startswith(signature):
            raise InputError.at(path, None, f"the file is {kind}")
    encoding = chardet.detect(raw, include_encodings=_ENCODINGS, max_bytes=len(raw) + 1)["encoding"] or "utf-8"
    try:
        text = raw.decode(encoding)
    except UnicodeError:
        raise InputError.at(path, None, _NOT_TEXT) from None
    # Ctrl-Z is the end-of-file mark of old Windows tools.
    text = text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        raise InputError.at(path, None, _NOT_TEXT)
    if not text or text.isspace():
        raise InputError.at(path, None, "the file is empty")
    return text, _SHOWN_AS.get(encoding.upper(), encoding.upper())


def lines_of(text: str) -> Iterator[str]:
    """Lines with their ends, one at a time. `splitlines` would also break at form feeds and the like."""
    return (match.group() for match in re.finditer(r"[^\n]*\n|[^\n]+", text))
