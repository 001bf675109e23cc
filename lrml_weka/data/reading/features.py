"""Turn a table's columns into features."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from statistics import median

import numpy as np

from lrml_weka.data import limits
from lrml_weka.data.columns import NESTED, holds_dates, missing_marks, read_column, value_indices
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.roles import names_of
from lrml_weka.data.schema import Feature, Numeric, Rows, Schema, Text, feature_of
from lrml_weka.data.tables.advice import flag
from lrml_weka.data.tables.numbers import looks_numeric, plain_numbers, read_numbers
from lrml_weka.data.tables.surveys import tick_box_values
from lrml_weka.data.tables.table import Table, folded, quoted, shown
from lrml_weka.data.tables.times import iso_dates, note_other_dates, written_durations
from lrml_weka.errors import warn
from lrml_weka.orders.types import Floats

#: More values than a question has answers, each as long as a sentence, are free text.
_MOST_ANSWERS, _SENTENCE_LENGTH = 20, 30
_MOST_MARKS = 3
_DAY = 24 * 60 * 60 * 1000


def other_columns(
    table: Table, used: Collection[int], given: ReadOptions, text: Collection[int] = (), needed: Collection[str] = ()
) -> tuple[tuple[Feature, ...], Rows]:
    """Return as features the columns of `text`, and those neither `used`, set aside, nor naming their rows."""
    table.refuse_totals_row()
    indices = sorted({*text, *(set(range(len(table.columns))) - set(used) - table.aside)})
    features: list[Feature] = []
    unique = []
    x: Rows = np.empty((table.rows, len(indices)), object if text else np.float64)
    for index in indices:
        name = table.columns[index].name
        if index in text:
            x[:, len(features)] = read_column(Text(name), table, index)
            features.append(Text(name))
        elif found := _feature(table, index, given, name in needed):
            feature, x[:, len(features)] = found
            features.append(feature)
        else:
            table.aside.add(index)
            unique.append(index)
    if unique:
        _say_set_aside(table, unique, given)
    return tuple(features), np.ascontiguousarray(x[:, : len(features)])


def declare_as(table: Table, schema: Schema) -> None:
    """Read the schema's features as it has them, since a few rows may look otherwise, and set the others aside."""
    named = {feature.name: feature for feature in schema.features}
    asking = {folded(question): named[name] for name, question in schema.questions.items() if name in named}
    columns = list(table.columns)
    for index, column in enumerate(columns):
        if not (feature := asking.get(folded(column.caption)) or named.get(column.name)):
            table.aside.add(index)
        elif column.kind in ("unknown", "text"):
            columns[index] = replace(column, kind="numeric" if isinstance(feature, Numeric) else "nominal")
    table.columns = columns


def _feature(table: Table, index: int, given: ReadOptions, is_needed: bool) -> tuple[Feature, Floats] | None:
    column = table.columns[index]
    if column.kind in ("order", "position"):
        raise table.header_error(f"{column.name!r} holds rankings and cannot be a feature; --ignore drops it", index)
    if column.kind in ("numeric", "date"):
        return Numeric(column.name), read_numbers(table, index)
    if column.kind == "unknown" and (box := tick_box_values(table, index)):
        return feature_of(column.name, box), value_indices(table, index, box)
    if column.kind == "unknown" and (numbers := plain_numbers(table, index)) is not None:
        return Numeric(column.name), numbers
    if column.kind == "unknown" and (numbers := iso_dates(table, index)) is not None:
        return None if _are_timestamps(numbers) and not is_needed else (Numeric(column.name), numbers)
    if column.kind == "unknown" and (numbers := written_durations(table, index)) is not None:
        return Numeric(column.name), numbers
    values = column.values
    if values is None:
        missing = missing_marks(column)
        counts = Counter(text for text in table.texts(index) if text is not None and text not in missing)
        if column.kind == "unknown":
            if _is_mostly_numeric(counts):
                return Numeric(column.name), read_numbers(table, index, _if_no_number(column.name, counts, given))
            note_other_dates(table, index)
        if column.kind != "nominal" and not is_needed and limits.is_nearly_unique(len(counts), counts.total()):
            return None
        if column.kind == "unknown":
            _check_values(table, index, counts, given)
        values = tuple(sorted(counts))
    codes = value_indices(table, index, values)
    if (codes < 0).any():
        raise table.cell_error(int((codes < 0).argmax()), index, f"is not among the declared values: {quoted(values)}")
    return feature_of(column.name, values), codes


def _are_timestamps(times: Floats) -> bool:
    """Return whether a time of day differs in nearly every row, and so says when the row was recorded."""
    times = times[~np.isnan(times)]
    return bool((times % _DAY).any()) and limits.is_nearly_unique(len(np.unique(times)), len(times))


def _say_set_aside(table: Table, columns: Sequence[int], given: ReadOptions) -> None:
    if nested := [index for index in columns if _is_nested(table, index)]:
        warn(f"{table.path}: set aside {quoted(names_of(table, nested))}. {NESTED}")
    if not (columns := [index for index in columns if index not in nested]):
        return
    times = names_of(table, [index for index in columns if holds_dates(table, index)])
    ways = ["--id carries such a column into the predictions"]
    if words := [name for name in names_of(table, columns) if name not in times]:
        keeping = f"head it '{words[0]}:nominal'" if table.relation is None else "declare its values"
        ways += [f"{flag('text', given.text, words)} learns from the words", f"to make each text a category, {keeping}"]
    if times and table.relation is None:
        ways.append(f"to make a time a feature, head it '{times[0]}:numeric'")
    cause = f"set aside {quoted(names_of(table, columns))}, whose text differs in nearly every row"
    warn(f"{table.path}: {cause}. {'; '.join(ways)}")


def _is_nested(table: Table, index: int) -> bool:
    text = table.first_text(index)
    return text[:1] + text[-1:] in ("[]", "{}")


def _is_mostly_numeric(counts: Counter[str]) -> bool:
    return 2 * sum(count for text, count in counts.items() if looks_numeric(text)) >= counts.total()


def _if_no_number(name: str, counts: Counter[str], given: ReadOptions) -> str:
    marks = [text for text in counts if not any(map(str.isdigit, text))]
    advice = f". If {quoted(marks)} means a missing value, give {flag('na', given.na, marks)}"
    return advice + _if_categories(name) if 0 < len(marks) <= _MOST_MARKS else _if_categories(name)


def _if_categories(name: str) -> str:
    return f". If the column holds categories, head it '{name}:nominal'; --id or --ignore sets it aside"


def _check_values(table: Table, index: int, counts: Counter[str], given: ReadOptions) -> None:
    name = table.columns[index].name
    as_text = f"{flag('text', given.text, [name])} learns from its words"
    if len(counts) > limits.MAX_UNDECLARED_VALUES and _is_nested(table, index):
        raise table.header_error(f"column {name!r}: {NESTED}, or give {flag('ignore', given.ignore, [name])}", index)
    if len(counts) > limits.MAX_UNDECLARED_VALUES:
        cause = f"column {name!r} has {len(counts):,} different texts, like an identifier or free text; {as_text}"
        raise table.header_error(cause + _if_categories(name), index)
    spellings: dict[str, str] = {}
    for text, _ in counts.most_common():
        if (usual := spellings.setdefault(folded(text), text)) != text:
            ways_out = f"{as_text} in any letter case, and {flag('ignore', given.ignore, [name])} drops the column"
            edits = f"spell both alike, or head the column '{name}:nominal' to keep them apart"
            cause = f"looks like {shown(usual)}. {ways_out}. Or {edits}"
            raise table.cell_error(table.texts(index).index(text), index, cause)
    if len(counts) > _MOST_ANSWERS and median(map(len, counts)) >= _SENTENCE_LENGTH:
        warn(f"{table.path}: {shown(name)} looks like free text, but is read as {len(counts):,} categories; {as_text}")
