"""Orders of one-letter labels in which tied labels stand together without a sign: `c>a>bd`."""

import re
from collections import Counter
from collections.abc import Iterable

from lrml_weka.data.notes import warn
from lrml_weka.data.tables.table import Table, shown


def has_glued_ties(texts: Iterable[str]) -> bool:
    """Whether no cell repeats a letter, and the longer names are made of letters that other cells rank apart."""
    rows_glued, groups, alphabets = 0, set(), set()
    for text, rows in Counter(texts).items():
        parts = _parts(text)
        letters = "".join(parts)
        if text and (not letters.isalnum() or len(set(letters)) < len(letters) or not all(parts)):
            return False
        rows_glued += rows * (len(letters) > len(parts))
        groups.update(parts)
        alphabets.add(frozenset(letters))
    if rows_glued < 2:  # One row is more likely a typing error.
        return False
    is_complete = len(alphabets - {frozenset()}) == 1
    # `12` beside `1` and `2` is a number, unless every row has each digit once.
    spelled = [group for group in groups if len(group) > 1 and group.isalpha() and groups.issuperset(group)]
    return bool(spelled) or (is_complete and sum(map(len, groups)) > len(set("".join(groups))))


def unglued(table: Table, index: int, texts: list[str]) -> list[str]:
    if not has_glued_ties(texts):
        return texts
    spelled = {text: " > ".join(" = ".join(part) for part in _parts(text)) for text in set(texts)}
    row = next(row for row, text in enumerate(texts) if "=" in spelled[text])
    warn(
        f"{table.path}: letters that stand together were read as tied labels, so {shown(texts[row])} on "
        f"{table.place(row)} is {spelled[texts[row]]}. If they are whole names, list the labels in the heading, "
        f"as in '{table.columns[index].name}:labels{{a,b,ab}}'"
    )
    return [spelled[text] for text in texts]


def _parts(text: str) -> list[str]:
    return [part.strip() for part in re.split("[>≻]", text)]
