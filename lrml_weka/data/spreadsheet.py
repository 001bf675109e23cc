"""CSV in which a spreadsheet shows text as text and never runs it as a formula."""

import csv
import io
import math
import numbers
import re
from collections.abc import Iterable, Sequence

# Text that only looks guarded is guarded too, so that `unguard` is exact.
_FORMULA = re.compile(r"'*+(?:[\t\r]|\s*+[=+\-@＝＋－＠])")


def guard(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """Return CSV text whose lines end in LF. Numbers are written exactly, and None and NaN as empty cells."""
    line = io.StringIO()
    # The csv module quotes only the line breaks that its terminator holds, so it is given both.
    writer = csv.writer(line, lineterminator="\r\n")
    lines = []
    for row in rows:
        writer.writerow(map(_cell, row))
        lines.append(line.getvalue().removesuffix("\r\n") + "\n")
        line.seek(0)
        line.truncate()
    return "".join(lines)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "" if math.isnan(value) else repr(float(value))
    if value is None:
        return ""
    if isinstance(value, numbers.Integral):
        return str(value)
    return _cell(float(value)) if isinstance(value, numbers.Real) else guard(str(value))
