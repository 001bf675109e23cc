"""Numbers in cells. What could be read in two ways is refused."""

import math
import re
from collections.abc import Mapping

import numpy as np

from lrml_weka.data.tables.dates import read_dates
from lrml_weka.data.tables.table import MISSING, Table
from lrml_weka.orders.types import Floats

_NUMBER = re.compile(r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?")
_INFINITE = re.compile(r"[-+−]?(?:inf|infinity|∞)", re.IGNORECASE)
# Also what people take for a number and `float` does not: (1.5), 1.5-, 12 %, $1,200, 1 234,5, 5 kg.
_NUMBER_LIKE = re.compile(
    r"[-+−–(\s$€£¥]*+[.,]?\d[\d.,'’_\s]*+(?:[eE][-+−]?\d++)?(?:[-−)%\s$€£¥]*+|(?<=\s)[A-Za-z°µ/]{1,4})"
)
_WITH_MARK = r"^[ \t]*+[-+−]?\d*+{}\d++(?:[eE][-+]?\d++)?[ \t]*+$"
_WITH_COMMA = re.compile(_WITH_MARK.format(","), re.MULTILINE)
_WITH_POINT = re.compile(_WITH_MARK.format(r"\."), re.MULTILINE)
_MAYBE_THOUSANDS = re.compile(r"\s*+[-+−]?[1-9]\d{0,2}[.,]\d{3}\s*+")
_WHOLE = re.compile(r"^[ \t]*+[-+−]?[1-9]\d{1,2}[ \t]*+$", re.MULTILINE)


def looks_numeric(text: str) -> bool:
    return bool(_NUMBER_LIKE.fullmatch(text) or _INFINITE.fullmatch(text))


def settle_decimal_mark(table: Table) -> None:
    if table.separator and _choose_decimal_mark(table, table.separator) == ",":
        table.decimal_mark, table.notes["decimal mark"] = ",", "comma"


def _choose_decimal_mark(table: Table, separator: str) -> str:
    """The mark that most numbers in the file have; a number with the other one is refused later."""
    counts = {",": 0, ".": 0}
    certain = set()
    doubtful: dict[str, tuple[int, int]] = {}
    for index, column in enumerate(table.columns):
        if column.kind in ("nominal", "order") or index in table.aside:
            continue
        cells = table.cells(index)
        text = "\n".join(cell.replace("\n", "?") for cell in cells)
        for mark, pattern in ((",", _WITH_COMMA), (".", _WITH_POINT)):
            found = pattern.findall(text) if mark in text else []
            counts[mark] += len(found)
            if not all(map(_MAYBE_THOUSANDS.fullmatch, found)):
                certain.add(mark)
            # Semicolons go with decimal commas. There, only 1.234 beside 950 suggests thousands.
            elif found and (mark == "," if separator != ";" else mark == "." and _WHOLE.search(text)):
                doubtful.setdefault(mark, (cells.index(found[0]), index))
    mark = "," if counts[","] > counts["."] else "."
    if mark in doubtful and mark not in certain:
        raise table.cell_error(
            *doubtful[mark],
            "could have a decimal mark or a thousands separator; "
            "save the file with commas between cells, decimal points and no thousands separators",
        )
    return mark


def plain_numbers(table: Table, index: int) -> Floats | None:
    """The quick way through a column that holds nothing but finite numbers."""
    cells = table.cells(index)
    text = "".join(cells)
    if "_" in text or (table.decimal_mark == "," and "." in text):  # `float` reads 1_0 as 10.
        return None
    if table.decimal_mark == ",":
        cells = [cell.replace(",", ".") for cell in cells]
    try:
        values = np.fromiter(map(float, cells), dtype=np.float64, count=len(cells))
    except ValueError:
        return None
    return values if np.isfinite(values).all() else None


def read_numbers(table: Table, index: int, advice: str = "", words: Mapping[str, float] | None = None) -> Floats:
    """A column of numbers, NaN where one is missing. `advice` ends the error for text outside `words`."""
    if table.columns[index].kind == "date":
        return read_dates(table, index)
    if (plain := plain_numbers(table, index)) is not None:
        return plain
    values = np.full(table.rows, np.nan)
    mark, other = (",", ".") if table.decimal_mark == "," else (".", ",")
    for row, text in enumerate(table.texts(index)):
        if text is None or text in MISSING:
            continue
        if words and text in words:
            values[row] = words[text]
            continue
        standard = text.strip().replace("−", "-").replace(mark, ".")
        is_number = other not in text and _NUMBER.fullmatch(standard)
        if _INFINITE.fullmatch(text) or (is_number and math.isinf(float(standard))):
            raise table.cell_error(row, index, "is infinite; give a finite number, or ? for a missing one")
        if not is_number:
            form = f"; write it like -1234{mark}5, with no unit or thousands separator"
            raise table.cell_error(row, index, f"is not a number{form * looks_numeric(text)}{advice}")
        values[row] = float(standard)
    return values
