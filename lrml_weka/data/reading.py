"""Read data sets, rows to predict on and predictions. A file's content decides its format."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from lrml_weka.data import catalogue
from lrml_weka.data.dataset import Dataset, Feature
from lrml_weka.data.features import matching_columns, other_columns
from lrml_weka.data.layouts import LAYOUTS
from lrml_weka.data.layouts.multilabel import check_scores, read_pairs
from lrml_weka.data.layouts.pair_columns import fold_output_pairs
from lrml_weka.data.layouts.rankings import Rankings, refuse_cycles
from lrml_weka.data.options import DEFAULTS, ReadOptions
from lrml_weka.data.tables.opening import open_table
from lrml_weka.data.tables.table import MISSING, Table, listed
from lrml_weka.errors import InputError
from lrml_weka.orders.encoding import PairBits, encode
from lrml_weka.orders.types import Floats, Ints, Relations


@dataclass(frozen=True, eq=False)
class Predictions:
    name: str
    features: tuple[Feature, ...]
    x: Floats
    labels: tuple[str, ...]
    predicted: PairBits
    #: The ties that a file of rankings states.
    ties: Relations | None = None


def load(source: str | Path, options: ReadOptions = DEFAULTS, data_dir: Path | None = None) -> Dataset:
    """A file if there is one of that name, else a data set of the catalogue."""
    if is_file(source):
        return read_dataset(Path(source), options)
    if options.labels or options.xml:
        raise InputError(f"{source} is a data set of the catalogue, so it takes no --labels or --xml")
    return replace(read_dataset(path_of(source, data_dir), options), name=str(source).lower())


def is_file(source: str | Path) -> bool:
    """True for a file, false for a name of the catalogue; anything else is refused."""
    path = Path(source)
    try:
        if path.exists() and not path.is_dir():
            return True
    except OSError as error:
        raise InputError.at(path, None, f"cannot be read: {error.strerror}") from error
    if str(source).lower() not in catalogue.entries():
        fault = "is a folder, not a file" if path.is_dir() else "there is no such file"
        raise InputError.at(source, None, f"{fault}; {catalogue.contents()}")
    return False


def path_of(source: str | Path, data_dir: Path | None = None) -> Path:
    return Path(source) if is_file(source) else catalogue.verified_path(str(source), data_dir)


def read_dataset(path: Path, options: ReadOptions = DEFAULTS) -> Dataset:
    return read_described(path, options)[0]


def read_described(path: Path, options: ReadOptions = DEFAULTS) -> tuple[Dataset, dict[str, str]]:
    """The data set, and how its file was understood."""
    table = open_table(path, options.labels or ())
    rankings = _find_rankings(table, options)
    check_scores(table, rankings, is_truth=True)
    refuse_cycles(table, rankings)
    group = table.find([options.group] if options.group else [])
    features, x = other_columns(table, [*rankings.columns, *group])
    if not features:
        raise table.header_error("the file has rankings but no feature columns to learn them from")
    description = {
        "format": rankings.format,
        **table.notes,
        "label columns": listed([table.columns[index].name for index in rankings.columns], most=20),
    }
    if nominal := [feature.name for feature in features if feature.values is not None]:
        description["nominal columns"] = listed(nominal, most=20)
    groups = _group_codes(table, group[0]) if group else None
    ties = rankings.ties if rankings.ties is not None and rankings.ties.any() else None
    return Dataset(path.stem, features, x, rankings.labels, rankings.relations, ties, groups), description


def _group_codes(table: Table, index: int) -> Ints:
    codes: dict[str | None, int] = {}
    texts = table.texts(index)
    for row, text in enumerate(texts):
        if text is None or text in MISSING:
            raise table.cell_error(row, index, "names no group; --group needs one in every row")
    return np.array([codes.setdefault(text, len(codes)) for text in texts], dtype=np.int64)


def read_features(path: Path, features: Sequence[Feature], labels: Sequence[str]) -> Floats:
    """Rows to predict on. Columns are matched to a model's features by name; the others are ignored."""
    return matching_columns(open_table(path, [feature.name for feature in features]), features, labels)


def read_table(path: Path) -> tuple[tuple[Feature, ...], Floats]:
    """Every column of a file without rankings."""
    return other_columns(open_table(path), ())


def read_predictions(path: Path, options: ReadOptions = DEFAULTS, cyclic_rankings: bool = True) -> Predictions:
    """Multi-label predictions, which may conflict, form cycles or be scores; a bit is a score of 0.5 or more.

    A file of rankings reads as predictions that are certain. For MEKA's fold files, which name no label,
    `labels` gives the names.
    """
    table = open_table(path, options.labels or ())
    fold_output = fold_output_pairs(table, options.labels)
    found = read_pairs(table, fold_output) if fold_output else _find_rankings(table, options)
    check_scores(table, found, is_truth=False)
    if found.scores is None and not cyclic_rankings:
        refuse_cycles(table, found)
    scores = encode(found.relations).astype(float) if found.scores is None else found.scores
    features, x = other_columns(table, found.columns)
    return Predictions(path.stem, features, x, found.labels, PairBits(scores >= 0.5, scores), found.ties)


def _find_rankings(table: Table, options: ReadOptions) -> Rankings:
    for layout in LAYOUTS:
        if found := layout.read(table, options):
            return found
    columns = listed([column.name for column in table.columns])
    if table.relation is None:
        way_out = "Head the positions L1, L2, … or the orders 'ranking', or name their columns with --labels"
    elif fold_output_pairs(table, None):
        way_out = "These are MEKA's predictions, which `lrml transform` turns into rankings"
    else:
        way_out = (
            "There is no RANKING attribute, no -C in the relation name (MEKA) and no XML file beside it "
            "(Mulan). Name the XML file with --xml, or the columns of positions with --labels"
        )
    raise table.header_error(f"found no rankings among the columns {columns}. {way_out}")
