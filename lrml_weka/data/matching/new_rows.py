"""The one way into a fitted model. Any input becomes a table, whose columns are matched to the model's features."""

import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from lrml_weka.data import by_row
from lrml_weka.data.catalogue.sources import table_file
from lrml_weka.data.columns import holds_dates, read_column
from lrml_weka.data.dataset import Dataset, Ids
from lrml_weka.data.layouts import aslib
from lrml_weka.data.matching.column_names import Matcher, name_columns
from lrml_weka.data.matching.datasets import aligned_truth
from lrml_weka.data.matching.offers import offers, stated_offers
from lrml_weka.data.matching.widening import new_cases, new_comparisons
from lrml_weka.data.options import ReadOptions, is_named
from lrml_weka.data.reading import feature_file
from lrml_weka.data.roles import names_of, present, read_ids
from lrml_weka.data.schema import Feature, Numeric, Rows, Schema, Text, empty_rows, per_label_name
from lrml_weka.data.tables.blanks import blank_out
from lrml_weka.data.tables.numbers import number_of, settle_decimal_mark
from lrml_weka.data.tables.opening import open_table
from lrml_weka.data.tables.selection import select
from lrml_weka.data.tables.table import Table, quoted
from lrml_weka.errors import InputError, in_python, warn
from lrml_weka.orders.types import Bools, Ints

#: As milliseconds, smaller numbers are early 1970, and more likely days or 20200131. Larger ones are past 9999.
_LEAST_DATE, _MOST_DATE = 1e10, 2.6e14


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
    unseen: str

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

    @property
    def blank(self) -> Sequence[str]:
        """The features that no training row had, and that new rows need not have."""
        return self.remembered.header.blank if self.remembered.header else ()

    def matcher(self, table: Table) -> Matcher:
        if table.doubt:
            raise table.header_error(table.doubt)
        return Matcher(table, self.remembered, [*self.names, *self.labels])


def matched(source: Any, schema: Schema, given: ReadOptions, unseen: str, model: str) -> NewRows:
    """Return the rows of `Schema.transform`."""
    request = _Request(schema, given, unseen)
    if is_named(source):
        return _rows_in(_open(Path(source), request), request)
    if _is_plain_array(source, schema):
        x = np.array(source, np.float64)
        return _finished(x, None, offers(schema, x, "X"), schema, schema)
    from lrml_weka.data.matching import in_memory  # Commands that read text files do without pandas.

    if (plain := in_memory.rows_as_they_are(source, schema)) is not None:
        return _finished(plain, None, offers(schema, plain, "X"), schema, schema)
    if not isinstance(source, Dataset):
        return _rows_in(in_memory.table_of_frame(source, schema, model), request)
    wider = schema.with_options(len(source.labels)) if schema.nameless_options else schema
    offered = None
    if source.truth.unlisted == "absent" or schema.reading.has_offers:
        offered = aligned_truth(source, wider).offered
    own = source.schema
    if (own.features, own.questions, set(own.dates)) == (wider.features, wider.questions, set(wider.dates)):
        return _finished(source.x, source.ids, offered, wider, schema)
    table, request = in_memory.table_of_dataset(source, wider, model), replace(request, schema=wider)
    matcher = request.matcher(table)
    x = _features(
        table.rows, {name: (table, at) for name, at in matcher.columns(request.names).items()}, matcher, request
    )
    return _finished(x, source.ids, offered, wider, schema)


def _is_plain_array(X: Any, schema: Schema) -> bool:
    """Return whether `X` holds numbers that need no reading. This is the quick way."""
    if type(X) is not np.ndarray or X.dtype.kind not in "biuf" or X.shape[1:] != (len(schema.features),):
        return False
    are_numbers = not schema.dates and all(isinstance(feature, Numeric) for feature in schema.features)
    return bool(are_numbers and X.size and not np.isinf(X).any())


def _rows_in(table: Table, request: _Request) -> NewRows:
    schema, remembered, given = request.schema, request.remembered, request.given
    if schema.nameless_options:
        request = replace(request, schema=schema.with_options_in([column.name for column in table.columns]))
    matcher = request.matcher(table)
    ids = [] if table.is_callers_own else _ids(table, matcher, request)
    columns = matcher.columns([*request.names, *_long_columns(schema)])
    _settle(table, ids, columns, request)
    stated = stated_offers(table, request.schema, {*ids, *columns.values()})
    width = len(table.columns)
    if remembered.long and not table.is_callers_own:
        names = {at: name for name, at in columns.items()}
        table.columns = [replace(column, name=names.get(at, column.name)) for at, column in enumerate(table.columns)]
        table, wider, stated = new_cases(table, request.schema, ids)
        request = replace(request, schema=wider)
    elif remembered.pairs and not table.is_callers_own:
        table = new_comparisons(table, schema)
    columns |= {table.columns[at].name: at for at in range(width, len(table.columns))}
    table = aslib.instances_of(table) or table
    cells = _cells(table, columns)
    if given.features is not None:
        cells |= _joined(table, ids, columns, request)
    x = _features(table.rows, cells, matcher, request)
    return _finished(
        x, read_ids(table, ids), offers(request.schema, x, str(table.path), stated), request.schema, schema
    )


def _features(rows: int, cells: Mapping[str, tuple[Table, int]], matcher: Matcher, request: _Request) -> Rows:
    if absent := [name for name in request.names if name not in cells and name not in request.blank]:
        advice = ""
        if request.joined_by and request.given.features is None:
            advice = f". If a second file has them, {'join it to X' if in_python() else 'name it with --features'}"
        raise matcher.absence(absent, advice)
    x = empty_rows(request.features, rows)
    for place, feature in enumerate(request.features):
        x[:, place] = _column(feature, *cells[feature.name], request) if feature.name in cells else np.nan
    return x


def _finished(x: Rows, ids: Ids | None, offered: Bools | None, read_by: Schema, schema: Schema) -> NewRows:
    return NewRows(read_by.without_unoffered(x, offered), ids, offered, None if read_by == schema else read_by)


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
    """Return whether a file has the names that the columns of a file without a header were given."""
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
        cause = f"has no column {quoted([name for name in names if name not in found])}"
        if found and (request.remembered.long or request.given.features is not None):
            way_out = "" if in_python() else "; --id names others"
            raise table.header_error(f"{cause}, without which different IDs could pass for one{way_out}")
        if not in_python():  # There, predictions are arrays, which hold no IDs.
            warn(
                f"{table.path}: {cause}, so the predictions {'lack it' if found else 'have no IDs'}; --id names another"
            )
    return list(found.values())


def _long_columns(schema: Schema) -> list[str]:
    """Return the columns from which `--per-label` made features, and those that named the labels."""
    if not (schema.reading.long and schema.reading.per_label and (header := schema.reading.header)):
        return []
    names = {feature.name for feature in schema.features}
    spread = [name for name in header.columns if per_label_name(name, schema.labels[0]) in names]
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


def _cells(table: Table, columns: Mapping[str, int]) -> dict[str, tuple[Table, int]]:
    if 0 not in columns.values() and not table.is_callers_own:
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
        raise table.header_error(f"{quoted(both)} is also a column of {main.path}; remove it from one of them")
    _settle(table, key, columns, request)
    rows = feature_file.partners(main, ids, table, key)
    if (lacking := np.flatnonzero(rows < 0)).size:
        others = f"; nor are the IDs of {len(lacking) - 1:,} more rows" if len(lacking) > 1 else ""
        raise main.cell_error(lacking[0], ids[0], f"is not in {table.path}, so the row has no features{others}")
    return _cells(table.take(rows), columns)


def _column(feature: Feature, table: Table, index: int, request: _Request) -> Rows:
    if isinstance(feature, Numeric):
        _check_dates(feature.name in request.schema.dates, table, index, request)
    return read_column(feature, table, index, request.unseen)


def _check_dates(was_date: bool, table: Table, index: int, request: _Request) -> None:
    """Refuse dates for a number, and for a date any number but its milliseconds, which a data set's `X` holds."""
    # A model without a header may have been given milliseconds in the place of dates.
    if not (was_date or request.remembered.header) or not (text := table.first_text(index)):
        return
    if was_date == holds_dates(table, index):
        return
    typed = table.typed_numbers(index)
    size = abs(number_of(text, table.decimal_mark) or 0) if typed is None else np.nanmax(np.abs(typed))
    if not (was_date and _LEAST_DATE <= size <= _MOST_DATE):
        cause = "is no date; write it like 2020-01-31" if was_date else "is a date, but the model has numbers there"
        raise table.cell_error(table.texts(index).index(text), index, cause)
