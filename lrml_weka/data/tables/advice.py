"""The parts of a message that says what to type, and the glance at a table that such advice rests on."""

import csv
import io
import json
import re
from collections.abc import Sequence

from lrml_weka.data.tables.table import MISSING, Table
from lrml_weka.errors import in_python
from lrml_weka.printable import shell_line

_ROWS_TO_GLANCE_AT = 200


def flag_value(names: Sequence[str]) -> str:
    """Return a list of columns as one types it in a shell, or in Python for a caller there."""
    csv.writer(line := io.StringIO()).writerow(names)
    text = line.getvalue().removesuffix("\r\n")
    return json.dumps(text, ensure_ascii=False) if in_python() else shell_line([text])


def flag(name: str, given: Sequence[str] | None, further: Sequence[str]) -> str:
    """Return a flag with further values. A flag counts only once, so the advice repeats what it held already."""
    texts = list(dict.fromkeys([*(given or ()), *further]))
    return f"--{name}{'=' if any(text.startswith('-') for text in texts) else ' '}{flag_value(texts)}"


def first_texts(table: Table, index: int) -> list[str]:
    """Return a column's first texts, with an empty one where a cell is missing."""
    texts, codes = table.coded(index)
    return ["" if text in MISSING else text or "" for text in map(texts.__getitem__, codes[:_ROWS_TO_GLANCE_AT])]


def spelled_words(name: str) -> list[str]:
    """Return the words of a name: `HomeTeam_2` has Home, Team and 2."""
    return re.findall(r"\d+|[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))


def words_of(name: str) -> list[str]:
    """Return the words of a name in lower case."""
    return [word.casefold() for word in spelled_words(name)]
