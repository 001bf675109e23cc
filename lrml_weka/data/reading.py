"""Read data sets, and predictions made elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from lrml_weka.data import leaks
from lrml_weka.data.dataset import Dataset
from lrml_weka.data.features import other_columns
from lrml_weka.data.layouts import LAYOUTS, aslib, hints
from lrml_weka.data.layouts.multilabel import check_scores, read_pairs
from lrml_weka.data.layouts.pair_columns import fold_output_pairs
from lrml_weka.data.layouts.rankings import Rankings, refuse_cycles
from lrml_weka.data.notes import warn
from lrml_weka.data.options import DEFAULTS, ReadOptions
from lrml_weka.data.roles import Roles, assign_roles, read_ids, row_codes
from lrml_weka.data.schema import Feature, Nominal, Schema
from lrml_weka.data.sources import is_file, path_of, table_file
from lrml_weka.data.tables.numbers import settle_decimal_mark
from lrml_weka.data.tables.opening import open_table
from lrml_weka.data.tables.table import Table, listed
from lrml_weka.data.tables.text import unpacked_name
from lrml_weka.data.truth import Truth
from lrml_weka.errors import InputError
from lrml_weka.orders.encoding import PairBits, encode
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.types import Floats
from lrml_weka.printable import printable


@dataclass(frozen=True, eq=False)
class Reading:
    data: Dataset
    #: How the file was understood, for the user to check.
    understood: dict[str, str]
    #: Every file that was read.
    files: tuple[Path, ...]
    #: The options, with the IDs and the sheet by their full names: what a model keeps for the next file.
    options: ReadOptions


@dataclass(frozen=True, eq=False)
class Predictions(Reading):
    predicted: PairBits


def load(source: str | Path, options: ReadOptions = DEFAULTS, data_dir: Path | None = None) -> Dataset:
    """A file if there is one of that name, else a data set of the catalogue."""
    return read(source, options, data_dir).data


def read(source: str | Path, options: ReadOptions = DEFAULTS, data_dir: Path | None = None) -> Reading:
    if is_file(source):
        return _read_file(Path(source), options)
    if flags := replace(options, id=None, ignore=None, group=None).flags():
        raise InputError(f"{source} is a data set of the catalogue, so it takes no {' or '.join(flags)}")
    found = _read_file(path_of(source, data_dir), options, is_published=True)
    return replace(found, data=replace(found.data, name=str(source).lower()))


def read_dataset(path: Path, options: ReadOptions = DEFAULTS) -> Dataset:
    return _read_file(path, options).data


def read_table(
    path: Path, options: ReadOptions = DEFAULTS, needed: Sequence[str] = ()
) -> tuple[tuple[Feature, ...], Floats]:
    """The columns of a file without rankings. Those that are `needed` are never taken for IDs."""
    table = _open(path, options)[0]
    return other_columns(table, (), needed)


def read_predictions(path: Path, options: ReadOptions = DEFAULTS, cyclic_rankings: bool = True) -> Predictions:
    """Multi-label predictions, which may conflict, form cycles or be scores; a bit is a score of 0.5 or more.

    A file of rankings reads as predictions that are certain. For MEKA's fold files, which name no label,
    `options.labels` gives the names.
    """
    table, roles = _open(path, options)
    fold_output = fold_output_pairs(table, options.labels)
    rankings = read_pairs(table, fold_output) if fold_output else _find_rankings(table, options)
    check_scores(table, rankings, is_truth=False)
    if rankings.scores is None and not cyclic_rankings:
        refuse_cycles(table, rankings)
    scores = encode(rankings.relations).astype(float) if rankings.scores is None else rankings.scores
    found = _with_features(rankings.table or table, rankings, roles, options)
    return Predictions(**vars(found), predicted=PairBits(scores >= 0.5, scores))


def _open(path: Path, options: ReadOptions) -> tuple[Table, Roles]:
    expected = options.labels or options.long or options.pairs or ()
    table = open_table(table_file(path), expected, options.no_header, options.sheet)
    if options.no_header and not table.is_headerless:
        raise table.header_error("an ARFF file names its columns, so it takes no --no-header")
    roles = assign_roles(table, options)
    settle_decimal_mark(table)
    return table, roles


def _read_file(path: Path, options: ReadOptions, is_published: bool = False) -> Reading:
    table, roles = _open(path, options)
    rankings = _find_rankings(table, options)
    check_scores(table, rankings, is_truth=True)
    refuse_cycles(table, rankings)
    found = _with_features(rankings.table or table, rankings, roles, options)
    if not found.data.features:
        raise table.header_error("the file has rankings but no feature columns to learn them from")
    if not is_published:
        _warn_of_leaks(table, found.data)
    return found


def _with_features(table: Table, rankings: Rankings, roles: Roles, options: ReadOptions) -> Reading:
    def names(columns: Sequence[int]) -> list[str]:
        return [table.columns[index].name for index in columns]

    id_columns = list(roles.ids or rankings.ids)
    if both := sorted({*id_columns, *roles.group} & set(rankings.columns)):
        raise table.header_error(f"{listed(names(both))} holds rankings, so it cannot be an --id or a --group too")
    features, x = other_columns(table, rankings.columns)
    groups = np.array(row_codes(table, roles.group, "--group needs one in every row")) if roles.group else None
    ties = rankings.ties if rankings.ties is not None and rankings.ties.any() else None
    name = table.path.resolve().parent.name if table.path.name == aslib.FEATURES else unpacked_name(table.path).stem
    name = printable(name)  # A file's name need not be UTF-8, but every report is.
    truth = Truth(Preferences.of(rankings.relations, ties))
    data = Dataset(
        Schema(features, rankings.labels), x, truth, groups=groups, ids=read_ids(table, id_columns), name=name
    )
    column_lists = {
        "label columns": names(rankings.columns),
        "nominal columns": [feature.name for feature in features if isinstance(feature, Nominal)],
        "ID columns": names(id_columns),
        "group column": names(roles.group),
        "columns set aside": names(sorted(table.aside - {*rankings.columns, *id_columns, *roles.group})),
    }
    understood = {"format": rankings.format, **table.notes}
    understood |= {role: listed(columns, most=20) for role, columns in column_lists.items() if columns}
    resolved = replace(options, id=names(id_columns) or None, sheet=table.notes.get("sheet"))
    return Reading(data, understood, (table.path, *table.companions), resolved)


def _warn_of_leaks(table: Table, data: Dataset) -> None:
    declared = {column.name for column in table.columns if column.kind == "numeric" and table.relation is None}
    if ids := [name for name in leaks.likely_ids(data) if name not in declared]:
        advice = f"--id {hints.flag_value(ids)} keeps it for the predictions only, and --ignore drops it"
        warn(f"{table.path}: {listed(ids)} looks like an ID, but is used as a feature; {advice}")
    if copies := leaks.copies_of_ranking(data):
        cause = f"the ranking is repeated in {listed(copies)}, so the scores will be too good to be true"
        warn(f"{table.path}: {cause}. Unless new rows have them too, give --ignore {hints.flag_value(copies)}")


def _find_rankings(table: Table, options: ReadOptions) -> Rankings:
    for layout in LAYOUTS:
        if found := layout.read(table, options):
            return found
    columns = listed([column.name for column in table.columns])
    if fold_output_pairs(table, None):
        way_out = "These are MEKA's predictions, which `lrml transform` turns into rankings"
    elif flags := hints.likely_flags(table):
        way_out = f"It looks like a file for {flags}"
    elif table.relation is None:
        way_out = hints.GENERAL
    else:
        way_out = (
            "There is no RANKING attribute, no -C in the relation name (MEKA) and no XML file beside it "
            "(Mulan). Name the XML file with --xml, or the columns of positions with --labels"
        )
    raise table.header_error(f"found no rankings among the columns {columns}. {way_out}")
