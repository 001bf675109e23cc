"""Names as people spell them, and as messages show them."""

import unicodedata
from collections.abc import Sequence

from lrml_weka.data.spreadsheet import unguard


def tidy(text: str) -> str:
    """Return the text without differences that nobody can see: outer or no-break spaces, two forms of an accent."""
    return unicodedata.normalize("NFC", text.strip()).replace("\xa0", " ")


def folded(text: str) -> str:
    """Return what all spellings of a name have in common."""
    return " ".join(unicodedata.normalize("NFKC", text).split()).casefold().removesuffix(".")


def shown(text: str) -> str:
    return repr(text if len(text) <= 60 else text[:59] + "…")


def quoted(names: Sequence[str], most: int = 12) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(shown, names[:most])) + rest


def clean(cell: str) -> str | None:
    return tidy(unguard(cell.strip())) or None


def is_blank(cell: str) -> bool:
    return not cell.strip()


def width_of(cells: Sequence[str]) -> int:
    """Return the number of cells, not counting empty ones at the end."""
    return next((count for count in range(len(cells), 0, -1) if cells[count - 1].strip()), 0)
