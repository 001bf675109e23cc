"""The cells of a CSV file or a sheet."""

from collections.abc import Sequence

from lrml_weka.data.spreadsheet import unguard
from lrml_weka.data.tables.table import tidy


def clean(cell: str) -> str | None:
    return tidy(unguard(cell.strip())) or None


def is_blank(cell: str) -> bool:
    return not cell.strip()


def width_of(cells: Sequence[str]) -> int:
    """The number of cells, not counting empty ones at the end."""
    return next((count for count in range(len(cells), 0, -1) if cells[count - 1].strip()), 0)
