"""Read rows to predict on. Columns are matched to a model's features by name, and the others are ignored."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from lrml_weka.data.dataset import Ids
from lrml_weka.data.features import matching_columns
from lrml_weka.data.layouts import aslib
from lrml_weka.data.layouts.long import one_row_each
from lrml_weka.data.notes import warn
from lrml_weka.data.options import DEFAULTS, ReadOptions
from lrml_weka.data.roles import read_ids, row_codes
from lrml_weka.data.schema import Feature
from lrml_weka.data.sources import table_file
from lrml_weka.data.tables.numbers import settle_decimal_mark
from lrml_weka.data.tables.opening import open_table
from lrml_weka.data.tables.selection import select
from lrml_weka.data.tables.table import Table, listed
from lrml_weka.errors import InputError
from lrml_weka.orders.types import Floats


@dataclass(frozen=True, eq=False)
class NewRows:
    x: Floats
    ids: Ids | None


def read_rows(
    path: Path,
    features: Sequence[Feature],
    labels: Sequence[str],
    remembered: ReadOptions = DEFAULTS,
    given: ReadOptions = DEFAULTS,
    unseen: str = "refuse",
) -> NewRows:
    """`remembered` is how the training file was read. It applies as far as it fits this file; `given` must fit."""
    names = [feature.name for feature in features]
    no_header = given.no_header or (remembered.no_header and not _has_header(path, names, given))
    table = open_table(table_file(path), names, no_header, given.sheet, remembered.sheet or "")
    if table.is_headerless and (len(table.columns) == len(names) or not remembered.no_header):
        table = _with_names(table, names)
    ids = select(table, given.id) if given.id else _present(table, remembered.id or ())
    if remembered.id and not ids:
        warn(f"{path}: has no column {listed(remembered.id)}, so the predictions have no IDs; --id names another")
    columns = table.find(names, reserved=labels)
    table.aside |= {*ids, *_present(table, remembered.ignore or ())} - set(columns)
    settle_decimal_mark(table)
    if remembered.long and ids:
        table = one_row_each(table, row_codes(table, ids, "a long table needs an ID in every row"), {*columns, *ids})
    table = aslib.instances_of(table) or table
    return NewRows(matching_columns(table, features, columns, unseen), read_ids(table, ids))


def _has_header(path: Path, names: Sequence[str], given: ReadOptions) -> bool:
    """Whether a file has the names that the columns of a file without a header were given."""
    # A pipe can be read only once.
    if path.is_file():
        with suppress(InputError):
            return bool(open_table(path, names, sheet=given.sheet).find(names))
    return False


def _with_names(table: Table, names: Sequence[str]) -> Table:
    """A file of features alone has them in the model's order."""
    if len(table.columns) != len(names):
        cause = (
            f"has {len(table.columns)} columns; without a header it needs the model's features alone: {listed(names)}"
        )
        raise table.header_error(cause)
    table.columns = [replace(column, name=name) for column, name in zip(table.columns, names, strict=True)]
    return table


def _present(table: Table, patterns: Sequence[str]) -> list[int]:
    found = []
    for pattern in patterns:
        with suppress(InputError):
            found += select(table, [pattern])
    return found
