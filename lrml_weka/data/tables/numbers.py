"""Numbers in cells. What could be read in two ways is refused."""

import math
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal

import numpy as np

from lrml_weka.data.tables.arff_dates import read_dates
from lrml_weka.data.tables.table import MISSING, Table
from lrml_weka.data.tables.times import DATE_ADVICE, OTHER_DATE, read_times
from lrml_weka.orders.types import Floats

_NUMBER = re.compile(r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?")
_INFINITE = re.compile(r"[-+−]?(?:inf|infinity|∞)", re.IGNORECASE)
# Also what people take for a number and `float` does not: (1.5), 1.5-, 12 %, $1,200, 1 234,5, 5 kg.
_NUMBER_LIKE = re.compile(
    r"[-+−–(\s$€£¥]*+[.,]?\d[\d.,'’_\s]*+(?:[eE][-+−]?\d++)?(?:[-−)%\s$€£¥]*+|(?<=\s)[A-Za-z°µ/]{1,4})"
)
_WITH_MARK = r"^[ \t]*+[-+−]?\d*+{}\d++(?:[eE][-+]?\d++|\s?%)?[ \t]*+$"
_WITH_COMMA = re.compile(_WITH_MARK.format(","), re.MULTILINE)
_WITH_POINT = re.compile(_WITH_MARK.format(r"\."), re.MULTILINE)
_MAYBE_THOUSANDS = re.compile(r"\s*+[-+−]?[1-9]\d{0,2}[.,]\d{3}\s*+")
_WHOLE = re.compile(r"^[ \t]*+[-+−]?[1-9]\d{1,2}[ \t]*+$", re.MULTILINE)
_TRUTHS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}


def looks_numeric(text: str) -> bool:
    return bool(_NUMBER_LIKE.fullmatch(text) or _INFINITE.fullmatch(text))


def number_of(text: str, mark: str = ".") -> float | None:
    """Return the text's value, or None unless it is a plain number with this decimal mark."""
    standard = text.strip().replace("−", "-").replace(mark, ".")
    return float(standard) if ("." if mark == "," else ",") not in text and _NUMBER.fullmatch(standard) else None


def value_words(table: Table, index: int) -> dict[str, float]:
    """Return the numbers that a column of costs or scores spells otherwise: `True`, `no`, `2.5%`."""
    words = {}
    for text in filter(None, table.coded(index)[0]):
        if text.lower() in _TRUTHS:
            words[text] = _TRUTHS[text.lower()]
        elif text.endswith("%") and (number := number_of(text[:-1], table.decimal_mark)) is not None:
            words[text] = float(Decimal(repr(number)) / 100)  # As a sheet holds it, to the bit.
    return words


def refuse_mixed_percents(table: Table, columns: Sequence[int]) -> None:
    """Refuse percentages beside plain numbers: next to `5%`, a 7 could be 7% or 700%. Only 0 is clear."""
    first = next((at for at in columns if any("%" in cell for cell in table.cells(at))), None)
    if first is not None and any(number_of(cell, table.decimal_mark) for at in columns for cell in table.cells(at)):
        row = next(row for row, cell in enumerate(table.cells(first)) if "%" in cell)
        raise table.cell_error(row, first, "has a % sign, but other labels' numbers have none; write all alike")


def settle_decimal_mark(table: Table) -> None:
    if table.separator and _choose_decimal_mark(table, table.separator) == ",":
        table.decimal_mark, table.notes["decimal mark"] = ",", "comma"


def _choose_decimal_mark(table: Table, separator: str) -> str:
    """Return the mark that most numbers in the file have. A number with the other one is refused later."""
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
    """Return a column that holds nothing but finite numbers, or whose type does. This is the quick way."""
    if (typed := table.typed_numbers(index)) is not None:
        return None if np.isinf(typed).any() else typed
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
    """Return a column's numbers, NaN where one is missing. `advice` ends the error for text outside `words`."""
    if table.columns[index].kind == "date":
        return read_dates(table, index)
    if (plain := plain_numbers(table, index)) is not None:
        return plain
    if (times := read_times(table, index, advice)) is not None:
        return times
    texts, codes = table.coded(index)
    values = np.full(len(texts), np.nan)
    for code, text in enumerate(texts):
        if text is None or text in MISSING:
            continue
        number = words[text] if words and text in words else number_of(text, table.decimal_mark)
        if number is None or math.isinf(number):
            raise table.cell_error(int((codes == code).argmax()), index, _fault(text, table.decimal_mark, advice))
        values[code] = number
    return values[codes]


def _fault(text: str, mark: str, advice: str) -> str:
    if _INFINITE.fullmatch(text) or number_of(text, mark) is not None:
        return "is infinite; give a finite number, or ? for a missing one"
    if OTHER_DATE.fullmatch(text):
        return f"is not a number; {DATE_ADVICE}{advice}"
    if looks_numeric(text):
        return f"is not a number; write it like -1234{mark}5, with no unit or thousands separator{advice}"
    return f"is not a number{advice}"
