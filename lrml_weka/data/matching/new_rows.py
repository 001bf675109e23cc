"""Read rows to predict on. Columns are matched to a model's features, and the others are ignored."""

import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from lrml_weka.data import by_row
from lrml_weka.data.catalogue.sources import table_file
from lrml_weka.data.columns import holds_dates, read_column, read_columns
from lrml_weka.data.dataset import Dataset, Ids
from lrml_weka.data.layouts import aslib
from lrml_weka.data.layouts.cases import new_cases
from lrml_weka.data.matching.column_names import Matcher, name_columns
from lrml_weka.data.matching.datasets import aligned_truth, aligned_x
from lrml_weka.data.matching.offers import listed_in, offers
from lrml_weka.data.options import DEFAULTS, ReadOptions
from lrml_weka.data.reading import feature_file
from lrml_weka.data.roles import names_of, present, read_ids
from lrml_weka.data.schema import Feature, Numeric, Rows, Schema, Text, empty_rows, per_label_name
from lrml_weka.data.tables.blanks import blank_out
from lrml_weka.data.tables.numbers import number_of, settle_decimal_mark
from lrml_weka.data.tables.opening import open_table
from lrml_weka.data.tables.selection import select
from lrml_weka.data.tables.table import Table, listed
from lrml_weka.errors import InputError, warn
from lrml_weka.orders.types import Bools, Ints

#: As milliseconds, smaller numbers are early 1970. They are more likely days, seconds or 20200131.
_LEAST_DATE = 1e10


@dataclass(frozen=True, eq=False)
class NewRows:
    x: Rows
    ids: Ids | None = None
    #: Shape (rows, m): the labels that are on offer. None where all are.
    offered: Bools | None = None
    #: The schema that they were read by, if they have more nameless options than the model's.
    wider: Schema | None = None

    def take(self, rows: Ints) -> "NewRows":
        return by_row.taken(self, rows)


@dataclass(frozen=True)
class _Request:
    schema: Schema
    given: ReadOptions

    @property
    def features(self) -> Sequence[Feature]:
        return self.schema.features

    @property
    def labels(self) -> Sequence[str]:
        return self.schema.labels

    @property
    def remembered(self) -> ReadOptions:
        return self.schema.reading

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @property
    def joined_by(self) -> Sequence[str]:
        return self.remembered.header.joined_by if self.remembered.header else ()

    def matcher(self, table: Table) -> Matcher:
        if table.doubt:
            raise table.header_error(table.doubt)
        return Matcher(table, self.remembered, [*self.names, *self.labels])


def rows_of(X: Any, schema: Schema, model: str = "the model") -> NewRows:
    """Read a Python caller's array, data frame or data set."""
    if isinstance(X, Dataset):
        wider = schema.with_options(len(X.labels)) if schema.nameless_options else schema
        has_offers = (X.truth.unlisted or schema.reading.unlisted) == "absent"
        offered = aligned_truth(X, wider).offered if has_offers else None
        return NewRows(aligned_x(X, wider), X.ids, offered, None if wider == schema else wider)
    from lrml_weka.data import frames  # Commands that read text files do without pandas.
    from lrml_weka.data.tables.frame import open_frame, table_as_it_stands
    from lrml_weka.data.tables.series import kind_of

    frame, request = frames.checked_frame(X), _Request(schema, DEFAULTS)
    names, features = frames.column_names(frame) if frames.column_names(X) else None, schema.features
    if not (schema.named_features and names):
        if frame.shape[1] != len(features):
            counts = f"{frame.shape[1]} features, but {model} is expecting {len(features)} features as input"
            raise InputError(f"X has {counts}")
        x = read_columns(features, table_as_it_stands(frame, "X"), range(len(features)))
        return NewRows(x, offered=offers(schema, x, "X"))
    places = {name: at for at, name in enumerate(names)}
    if absent := [name for name in request.names if name not in places]:
        if not schema.reading.header:
            raise InputError(f"X lacks the columns {', '.join(map(repr, absent))}, which the model needs")
        # It may be laid out as the training table was: long, or with headings that declare a type.
        return _rows_in(open_frame(frame, path=Path("X")), request, "refuse")
    table, columns = table_as_it_stands(frame, "X"), {name: places[name] for name in request.names}
    if schema.reading.header:
        table.separator = ","
        table.aside |= {
            at for name, at in places.items() if name not in columns or kind_of(frame.iloc[:, at]) != "string"
        }
        settle_decimal_mark(table)
        blank_out(table, schema.reading.na, None)
    x = read_columns(features, table, list(columns.values()))
    return NewRows(x, offered=offers(schema, x, "X", listed_in(table, schema)))


def read_rows(path: Path, schema: Schema, given: ReadOptions = DEFAULTS, unseen: str = "refuse") -> NewRows:
    """Read a file as the training file was read, as far as that fits. What is `given` must fit."""
    request = _Request(schema, given)
    return _rows_in(_open(path, request), request, unseen)


def _rows_in(table: Table, request: _Request, unseen: str) -> NewRows:
    schema, remembered, given = request.schema, request.remembered, request.given
    matcher = request.matcher(table)
    ids, columns = _ids(table, matcher, request), matcher.columns([*request.names, *_long_columns(request)])
    _settle(table, ids, columns, request)
    if remembered.long:
        table, columns, wider, named = _cases(table, ids, columns, request)
        request = replace(request, schema=wider)
    else:
        named = listed_in(table, schema)
    table = aslib.instances_of(table) or table
    cells = _cells(table, columns)
    if given.features is not None:
        cells |= _joined(table, ids, columns, request)
    if absent := [name for name in request.names if name not in cells]:
        is_elsewhere = request.joined_by and given.features is None
        raise matcher.absence(absent, ". If a second file has them, name it with --features" if is_elsewhere else "")
    x = empty_rows(request.features, table.rows)
    for place, feature in enumerate(request.features):
        x[:, place] = _column(feature, *cells[feature.name], remembered, unseen)
    offered = offers(request.schema, x, str(table.path), named)
    return NewRows(x, read_ids(table, ids), offered, None if request.schema == schema else request.schema)


def _open(path: Path, request: _Request) -> Table:
    remembered, given = request.remembered, request.given
    no_header = given.no_header or (remembered.no_header and not _has_header(path, request.names, given))
    ids = given.id or (*(remembered.id or ()), *request.joined_by)
    has_row_names = feature_file.ROW_NAME in ids or (given.features is not None and not ids)
    first = feature_file.ROW_NAME if has_row_names else ""
    # Beside a second file, this one may have nothing but IDs.
    expected = request.names if given.features is None else given.id or remembered.id or ()
    table = open_table(table_file(path), expected, no_header, given.sheet, remembered.sheet or "", row_names=first)
    if table.is_headerless:
        name_columns(table, request.names, request.labels, remembered)
    return table


def _has_header(path: Path, names: Sequence[str], given: ReadOptions) -> bool:
    """Whether a file has the names that the columns of a file without a header were given."""
    # A pipe can be read only once.
    if path.is_file():
        with suppress(InputError), warnings.catch_warnings(action="ignore"):
            return bool(open_table(path, names, sheet=given.sheet).find(names))
    return False


def _ids(table: Table, matcher: Matcher, request: _Request) -> list[int]:
    if request.given.id:
        return select(table, request.given.id)
    names = request.remembered.id or ()
    found = matcher.columns(names) or matcher.columns(request.joined_by)
    if request.given.features is not None and not found:
        return feature_file.key_of(table, None)
    if names and len(found) < len(names):
        cause = f"has no column {listed([name for name in names if name not in found])}"
        if found and (request.remembered.long or request.given.features is not None):
            raise table.header_error(f"{cause}, without which different IDs could pass for one; --id names others")
        warn(f"{table.path}: {cause}, so the predictions {'lack it' if found else 'have no IDs'}; --id names another")
    return list(found.values())


def _long_columns(request: _Request) -> list[str]:
    """Those from which `--per-label` made features."""
    if not (request.remembered.per_label and (header := request.remembered.header)):
        return []
    names = set(request.names)
    spread = [name for name in header.columns if per_label_name(name, request.labels[0]) in names]
    return [*spread, *header.rankings[:-1]]


def _settle(table: Table, ids: Sequence[int], columns: Mapping[str, int], request: _Request) -> None:
    """Give the cells the meaning that they had in the training file."""
    remembered = request.remembered
    text = [columns[one.name] for one in request.features if isinstance(one, Text) and one.name in columns]
    table.aside |= {*ids, *present(table, remembered.ignore or ())} - set(columns.values()) | set(text)
    settle_decimal_mark(table)
    blank_out(table, remembered.na, None)
    # A number that the training did not need for its rankings can only be meant for the features.
    if further := [mark for mark in request.given.na or () if mark not in (remembered.na or ())]:
        blank_out(table, further, names_of(table, [at for at in columns.values() if at not in text]) or None)


def _cases(
    table: Table, ids: Sequence[int], columns: Mapping[str, int], request: _Request
) -> tuple[Table, dict[str, int], Schema, Bools | None]:
    names = {at: name for name, at in columns.items()}
    table.columns = [replace(column, name=names.get(at, column.name)) for at, column in enumerate(table.columns)]
    cases, schema, named = new_cases(table, request.schema, ids)
    made = {cases.columns[at].name: at for at in range(len(table.columns), len(cases.columns))}
    return cases, {**columns, **made}, schema, named


def _cells(table: Table, columns: Mapping[str, int]) -> dict[str, tuple[Table, int]]:
    if 0 not in columns.values():
        table.refuse_totals_row()
    return {name: (table, at) for name, at in columns.items()}


def _joined(
    main: Table, ids: Sequence[int], found: Mapping[str, int], request: _Request
) -> dict[str, tuple[Table, int]]:
    table, key = feature_file.open_features(
        request.given.features, main, feature_file.key_of(main, names_of(main, ids))
    )
    columns = request.matcher(table).columns(request.names)
    if both := [name for name, at in columns.items() if name in found and at not in key]:
        raise table.header_error(f"{listed(both)} is also a column of {main.path}; remove it from one of them")
    _settle(table, key, columns, request)
    rows = feature_file.partners(main, ids, table, key)
    if (lacking := np.flatnonzero(rows < 0)).size:
        others = f"; nor are the IDs of {len(lacking) - 1:,} more rows" if len(lacking) > 1 else ""
        raise main.cell_error(lacking[0], ids[0], f"is not in {table.path}, so the row has no features{others}")
    return _cells(table.take(rows), columns)


def _column(feature: Feature, table: Table, index: int, remembered: ReadOptions, unseen: str) -> Rows:
    if isinstance(feature, Numeric) and remembered.header and (text := table.first_text(index)):
        was_date, is_date = feature.name in remembered.header.dates, holds_dates(table, index)
        if was_date != is_date and abs(number_of(text, table.decimal_mark) or 0) < _LEAST_DATE:
            cause = "is a date, but the model has numbers there" if is_date else "is no date; write it like 2020-01-31"
            raise table.cell_error(table.texts(index).index(text), index, cause)
    return read_column(feature, table, index, unseen)
