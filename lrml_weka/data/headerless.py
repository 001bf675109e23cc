"""Name the columns of new rows that have no header. Only their number shows which they are."""

import re
from collections.abc import Sequence
from dataclasses import replace

from lrml_weka.data.notes import warn
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.tables.table import Table, listed, shown

_NUMBERED = re.compile(r"A?([0-9]{1,4})")


def name_columns(table: Table, features: Sequence[str], labels: Sequence[str], remembered: ReadOptions) -> None:
    """They are the training file's, or those without the rankings, or the features alone."""
    width, shapes = len(table.columns), {"the model's features alone": list(features)}
    if remembered.no_header:
        columns, rankings = _training_columns(features, remembered)
        # Empty columns at the end are not in the table, but they show that none is absent before them.
        if len(columns) in (width, width + table.empty_columns) and (remembered.header or width < len(columns)):
            return
        if not remembered.header and width >= len(columns):
            unknown = "the model does not know how many columns its training file had"
            warn(f"{table.path}: took the columns to stand as in the training file. Check that, since {unknown}")
            return
        shapes["the training file's"] = columns
        shapes["those without the rankings"] = [name for name in columns if name not in rankings]
        if remembered.long or (remembered.pairs and len(rankings) == 3):
            shapes["those without the outcome"] = [name for name in columns if name != rankings[-1]]
    fitting = [(shape, names) for shape, names in shapes.items() if len(names) == width]
    if not fitting:
        counts = {len(names): shape for shape, names in reversed(shapes.items())}
        needed = " or ".join(f"{count} ({shape})" for count, shape in sorted(counts.items()))
        cause = f"has {width} columns; without a header it needs {needed}. The features are {listed(features)}"
        raise table.header_error(cause)
    shape, names = fitting[0]
    _refuse_orders(table, labels, shape)
    table.columns = [replace(column, name=name) for column, name in zip(table.columns, names, strict=True)]
    warn(f"{table.path}: has no header, so its columns are taken for {shape}, in the order {listed(names)}")


def _training_columns(features: Sequence[str], remembered: ReadOptions) -> tuple[list[str], list[str]]:
    """All of them, and those of the rankings. For an older model, the fewest that its file can have had."""
    if header := remembered.header:
        # Those that --per-label made are not in the file.
        return [name for name in header.columns if re.fullmatch("A[0-9]+", name)], list(header.rankings)

    def numbers(names: Sequence[str]) -> list[int]:
        return [int(match[1]) for match in map(_NUMBERED.fullmatch, names) if match]

    others = numbers([*features, *(remembered.id or ()), *(remembered.ignore or ()), remembered.group or ""])
    rankings = numbers(remembered.labels or remembered.long or remembered.pairs or ())
    rankings = rankings or [min(set(range(1, len(others) + 2)) - set(others))]
    return [f"A{at + 1}" for at in range(max(*others, *rankings, 0))], [f"A{number}" for number in rankings]


def _refuse_orders(table: Table, labels: Sequence[str], shape: str) -> None:
    """If the rankings are still there, it is another column that is absent."""
    for index in range(len(table.columns)):
        text = table.first_text(index)
        if len({name.strip() for name in re.split("[>≻=;]", text)}.intersection(labels)) > 1:
            cause = f"has as many columns as {shape}, but column {index + 1} holds rankings such as {shown(text)}"
            raise table.header_error(f"{cause}, so another is absent. Without a header, they cannot be told apart")
