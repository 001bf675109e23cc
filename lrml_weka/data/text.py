"""From a file's bytes to its lines."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lrml_weka.data import limits
from lrml_weka.errors import InputError

_OTHER_FILES = {
    b"PK\x03\x04": "a workbook or a zip archive; save the sheet as CSV, or unpack it",
    b"\xd0\xcf\x11\xe0": "an Excel workbook; save the sheet as CSV",
    b"\x1f\x8b": "compressed with gzip; unpack it",
}
_WIDE_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_UTF8_LETTER_OR_SIGN = re.compile(rb"\A\xef\xbb\xbf|\xc3[\x80-\xbf]|\xe2[\x80-\xbf]{2}")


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
    text, encoding = _decode(path, raw)
    # Ctrl-Z is the end-of-file mark of old Windows tools.
    text = text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    if not text or text.isspace():
        raise InputError.at(path, None, "the file is empty")
    return text, encoding


def lines_of(text: str) -> Iterator[str]:
    """Lines with their ends, one at a time. `splitlines` would also break at form feeds and the like."""
    return (match.group() for match in re.finditer(r"[^\n]*\n|[^\n]+", text))


def _decode(path: Path, raw: bytes) -> tuple[str, str]:
    is_wide = b"\0" in raw
    if not is_wide:
        try:
            return raw.decode("utf-8"), "UTF-8"
        except UnicodeDecodeError as error:
            if _UTF8_LETTER_OR_SIGN.search(raw):
                line = len(raw[: error.start + 1].splitlines())
                cause = "the file mixes UTF-8 with another encoding; save it as UTF-8"
                raise InputError.at(path, line, cause) from None

    import charset_normalizer  # Most files are UTF-8 and need not wait for this import.

    # Left to choose among all code pages, it takes a short Western file for a Baltic or Chinese one.
    candidates = _WIDE_ENCODINGS if is_wide else ["cp1252"]
    match = charset_normalizer.from_bytes(raw, cp_isolation=candidates, threshold=float("inf")).best()
    if match is None or "\0" in str(match) or (is_wide and not {"\n", "\r"} & set(str(match))):
        raise InputError.at(path, None, "the file is not text in UTF-8, UTF-16 or Windows-1252")
    return str(match), match.encoding.upper().replace("_", "-").replace("CP", "Windows-")
