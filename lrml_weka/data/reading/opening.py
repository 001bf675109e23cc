"""Open what a data set is read from: a table, and perhaps a second one with its features."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from lrml_weka.data import by_row
from lrml_weka.data.catalogue import scenarios
from lrml_weka.data.layouts.rankings import Rankings
from lrml_weka.data.options import NO_GROUP, Frame, ReadOptions
from lrml_weka.data.reading import feature_file
from lrml_weka.data.roles import FACTS, Roles, assign_roles, names_of, present
from lrml_weka.data.tables.blanks import blank_out
from lrml_weka.data.tables.numbers import settle_decimal_mark
from lrml_weka.data.tables.table import Table, shown
from lrml_weka.errors import warn

#: What `--folds` calls an ASlib scenario's own folds.
OWN_FOLDS = "fold"


@dataclass(frozen=True)
class InputTable:
    table: Table
    roles: Roles


@dataclass(frozen=True)
class InputTables:
    #: It has the rankings.
    main: InputTable
    #: The options as the user gave them, and those that concern the main table.
    given: ReadOptions
    options: ReadOptions
    #: That of `--features`.
    joined: InputTable | None = None

    def __iter__(self) -> Iterator[InputTable]:
        return filter(None, (self.main, self.joined))

    def beside(self, rankings: Rankings) -> tuple["InputTables", Rankings]:
        """Return both tables with a row for each ranking. One without a partner among the features is left out."""
        rankings = replace(rankings, table=(table := rankings.table or self.main.table))
        if not self.joined:
            return replace(self, main=replace(self.main, table=table)), rankings
        rows = feature_file.partners(table, self.main.roles.id, self.joined.table, self.joined.roles.id)
        feature_file.name_the_unpaired(table, self.main.roles.id, self.joined.table, self.joined.roles.id, rows)
        rankings = by_row.taken(rankings, np.flatnonzero(rows >= 0))
        joined = replace(self.joined, table=self.joined.table.take(rows[rows >= 0]))
        return replace(self, main=replace(self.main, table=rankings.table or table), joined=joined), rankings


def open_inputs(source: str | Path | Frame, given: ReadOptions, is_test: bool = False) -> InputTables:
    expected = given.labels or given.long or given.pairs or ()
    needs_row_names = feature_file.ROW_NAME in given.id if given.id else given.features is not None
    table, options = feature_file.open_source(source, expected, given, row_names=needs_row_names), given
    if options.group == NO_GROUP:
        options = replace(options, group=None)
    if options.no_header and not table.is_headerless:
        raise table.header_error("an ARFF file names its columns, so it takes no --no-header")
    if options.folds == OWN_FOLDS and table.path.name == scenarios.FEATURES and not present(table, [OWN_FOLDS]):
        options = replace(options, folds=None)
    if options.features is None:
        options = _without_absent(options, table) if is_test else options
        return InputTables(_input(table, options, expected), given, options)
    ids = feature_file.key_of(table, options.id)
    second, partner_ids = feature_file.open_features(options.features, table, ids)
    options, second_options = _shared_out(options, table, second)
    options = replace(_without_absent(options, table) if is_test else options, id=names_of(table, ids))
    joined = _input(second, replace(second_options, id=names_of(second, partner_ids)))
    return InputTables(_input(table, options, expected), given, options, joined)


def _input(table: Table, options: ReadOptions, rankings: Sequence[str] | None = None) -> InputTable:
    roles = assign_roles(table, options)
    table.aside -= set(roles.weight)  # The weights may be the only numbers that show the mark.
    settle_decimal_mark(table)
    table.aside |= set(roles.weight)
    blank_out(table, options.na, rankings)
    return InputTable(table, roles)


def _shared_out(options: ReadOptions, main: Table, second: Table) -> tuple[ReadOptions, ReadOptions]:
    """Return each table's options. A column may stand in either; where neither has it, the main one refuses it."""
    own: dict[str, Any] = {}
    other: dict[str, Any] = {}
    for flag in ("ignore", "text"):
        patterns = getattr(options, flag) or ()
        other[flag] = [pattern for pattern in patterns if present(second, [pattern])]
        own[flag] = [pattern for pattern in patterns if pattern not in other[flag] or present(main, [pattern])]
    for flag in FACTS:
        if (name := getattr(options, flag)) and present(second, [name]) and not present(main, [name]):
            own[flag], other[flag] = None, name
    return replace(options, **own), ReadOptions(na=options.na, **other)


def _without_absent(options: ReadOptions, table: Table) -> ReadOptions:
    """Return the training file's options without those whose columns a test file lacks."""
    kept: dict[str, Any] = {"ignore": [pattern for pattern in options.ignore or () if present(table, [pattern])]}
    if not options.long and not present(table, options.id or ()):
        kept["id"] = None
    for flag, outcome in (
        ("group", "each of its rows stands alone"),
        ("weight", "its rows count alike"),
        ("count", "each row is one"),
    ):
        if (name := getattr(options, flag)) and not present(table, [name]):
            warn(f"{table.path}: has no column {shown(name)} for --{flag}, so {outcome}")
            kept[flag] = None
    return replace(options, **kept)
