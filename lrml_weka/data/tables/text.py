"""From a file's bytes to its lines."""

import bz2
import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import chardet

from lrml_weka.data import limits
from lrml_weka.errors import InputError

_PACKINGS: dict[str, tuple[bytes, Callable[[io.BytesIO], io.BufferedIOBase]]] = {
    "gzip": (rb"\x1f\x8b", gzip.open),
    "bzip2": (rb"BZh[1-9](?:1AY&SY|\x17rE8P)", bz2.open),
}
#: Left to choose among all code pages, a detector takes a short Western file for a Baltic or Chinese one.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252")
_NOT_TEXT = "the file is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8"
_SHOWN_AS = {"ASCII": "UTF-8", "UTF-8-SIG": "UTF-8", "WINDOWS-1252": "Windows-1252"}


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


def read_unpacked(path: Path) -> tuple[bytes, dict[str, str]]:
    """Return a file's content, and a note on how it was packed."""
    raw = read_bytes(path)
    for name, (signature, unpacking) in _PACKINGS.items():
        if re.match(signature, raw):
            try:
                with unpacking(io.BytesIO(raw)) as stream, located(path):
                    content = stream.read(limits.MAX_FILE_BYTES + 1)
                    limits.check_file_size(len(content), unpacked=True)
            except (OSError, EOFError, zlib.error) as error:
                raise InputError.at(path, None, f"is a damaged {name} file: {error}") from None
            return content, {"compression": name}
    return raw, {}


def read_text(path: Path) -> tuple[str, str]:
    return decode(path, read_bytes(path))


def unpacked_name(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in (".gz", ".bz2") else path


def decode(path: Path, raw: bytes) -> tuple[str, str]:
    """Return a file's text, with every line ending in LF, and the name of its encoding."""
    encoding = chardet.detect(raw, include_encodings=_ENCODINGS, max_bytes=len(raw) + 1)["encoding"]
    if encoding is None:
        raise InputError.at(path, None, _NOT_TEXT)
    try:
        # Ctrl-Z is the end-of-file mark of old Windows tools.
        text = io.TextIOWrapper(io.BytesIO(raw), encoding).read().lstrip("\ufeff").removesuffix("\x1a")
    except UnicodeError:
        raise InputError.at(path, None, _NOT_TEXT) from None
    if "\0" in text:
        cause = "holds a NUL character, which no text has; save the file again, as UTF-8"
        raise InputError.at(path, text.count("\n", 0, text.index("\0")) + 1, cause)
    if not text or text.isspace():
        raise InputError.at(path, None, "the file is empty")
    return text, _SHOWN_AS.get(encoding.upper(), encoding.upper())


def well_formed(text: str) -> str:
    """Return the text without NUL and halves of surrogate pairs, which JSON allows but no report can hold."""
    return (text if text.isascii() else text.encode(errors="replace").decode()).replace("\0", "")


def lines_of(text: str) -> Iterator[str]:
    """Yield the lines with their ends. `splitlines` would also break at form feeds and the like."""
    return (match.group() for match in re.finditer(r"[^\n]*\n|[^\n]+", text))
