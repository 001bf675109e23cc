"""Read data sets, and predictions made elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lrml_weka.data import leaks
from lrml_weka.data.assembling import Loaded, assembled
from lrml_weka.data.dataset import Dataset
from lrml_weka.data.features import other_columns
from lrml_weka.data.layouts import LAYOUTS, hints
from lrml_weka.data.layouts.multilabel import check_scores, read_pairs
from lrml_weka.data.layouts.pair_columns import fold_output_pairs
from lrml_weka.data.layouts.rankings import Rankings, refuse_cycles
from lrml_weka.data.notes import warn
from lrml_weka.data.options import DEFAULTS, Frame, ReadOptions, is_named
from lrml_weka.data.parts import open_parts
from lrml_weka.data.schema import Feature, Rows
from lrml_weka.data.sources import is_file, path_of
from lrml_weka.data.tables.table import Table, listed
from lrml_weka.errors import InputError
from lrml_weka.orders.encoding import PairBits, encode

Reading = Loaded


@dataclass(frozen=True, eq=False)
class Predictions(Loaded):
    predicted: PairBits


def load(source: str | Path | Frame, options: ReadOptions = DEFAULTS, data_dir: Path | None = None) -> Dataset:
    """A data frame, a file if there is one of that name, or else a data set of the catalogue."""
    return read(source, options, data_dir).data


def read(source: str | Path | Frame, options: ReadOptions = DEFAULTS, data_dir: Path | None = None) -> Loaded:
    if not is_named(source) or is_file(source):
        table, found = _read(source, options)
        _warn_of_leaks(table, found.data)
        return found
    if flags := replace(options, id=None, ignore=None, group=None, weight=None, folds=None).flags():
        raise InputError(f"{source} is a data set of the catalogue, so it takes no {' or '.join(flags)}")
    found = _read(path_of(source, data_dir), options)[1]
    return replace(found, data=replace(found.data, name=str(source).lower()))


def read_dataset(path: Path, options: ReadOptions = DEFAULTS) -> Dataset:
    table, found = _read(path, options)
    _warn_of_leaks(table, found.data)
    return found.data


def read_table(
    path: Path, options: ReadOptions = DEFAULTS, needed: Sequence[str] = ()
) -> tuple[tuple[Feature, ...], Rows]:
    """The columns of a file without rankings. Those that are `needed` are never taken for IDs."""
    return other_columns(open_parts(path, options).main.table, (), needed)


def read_predictions(path: Path, options: ReadOptions = DEFAULTS, cyclic_rankings: bool = True) -> Predictions:
    """Multi-label predictions, which may conflict, form cycles or be scores; a bit is a score of 0.5 or more.

    A file of rankings reads as predictions that are certain. For MEKA's fold files, which name no label,
    `options.labels` gives the names.
    """
    parts = open_parts(path, options)
    table = parts.main.table
    fold_output = fold_output_pairs(table, options.labels)
    rankings = read_pairs(table, fold_output) if fold_output else _find_rankings(table, parts.options)
    check_scores(table, rankings, is_truth=False)
    if rankings.scores is None and not cyclic_rankings:
        refuse_cycles(table, rankings)
    parts, rankings = parts.beside(rankings)
    scores = encode(rankings.truth.dense.relations).astype(float) if rankings.scores is None else rankings.scores
    return Predictions(**vars(assembled(parts, rankings)), predicted=PairBits(scores >= 0.5, scores))


def _read(source: str | Path | Frame, options: ReadOptions) -> tuple[Table, Loaded]:
    parts = open_parts(source, options)
    table = parts.main.table
    rankings = _find_rankings(table, parts.options)
    check_scores(table, rankings, is_truth=True)
    refuse_cycles(table, rankings)
    return table, assembled(*parts.beside(rankings))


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
