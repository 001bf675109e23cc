"""Read data sets, rows to predict on and predictions. A file's content decides its format."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from lrml_weka.data import catalogue
from lrml_weka.data.arff_table import is_arff, parse_arff
from lrml_weka.data.csv_table import parse_csv
from lrml_weka.data.dataset import Dataset, Feature
from lrml_weka.data.features import matching_columns, other_columns
from lrml_weka.data.pairs import PairColumns, declared_pairs, fold_output_pairs, read_scores, undeclared_pairs
from lrml_weka.data.rankings import Rankings, found_rankings, named_rankings, refuse_cycles
from lrml_weka.data.table import Table, listed
from lrml_weka.data.text import read_text
from lrml_weka.errors import InputError
from lrml_weka.orders.encoding import PairBits, encode, to_matrices
from lrml_weka.orders.types import Floats


@dataclass(frozen=True, eq=False)
class Predictions:
    name: str
    features: tuple[Feature, ...]
    x: Floats
    labels: tuple[str, ...]
    predicted: PairBits


def load(
    source: str | Path,
    labels: Sequence[str] | None = None,
    xml: Path | None = None,
    data_dir: Path | None = None,
) -> Dataset:
    """A file if there is one of that name, else a data set of the catalogue."""
    if is_file(source):
        return read_dataset(Path(source), labels, xml)
    if labels or xml:
        raise InputError(f"{source} is a data set of the catalogue, so it takes no --labels or --xml")
    return catalogue.load_named(str(source), data_dir)


def is_file(source: str | Path) -> bool:
    """True for a file, false for a name of the catalogue; anything else is refused."""
    path = Path(source)
    try:
        if path.exists() and not path.is_dir():
            return True
    except OSError as error:
        raise InputError.at(path, None, f"cannot be read: {error.strerror}") from error
    if str(source).lower() not in catalogue.CATALOGUE:
        fault = "is a folder, not a file" if path.is_dir() else "there is no such file"
        raise InputError.at(source, None, f"{fault}; the catalogue has {', '.join(catalogue.CATALOGUE)}")
    return False


def path_of(source: str | Path, data_dir: Path | None = None) -> Path:
    return Path(source) if is_file(source) else catalogue.verified_path(str(source), data_dir)


def read_dataset(path: Path, labels: Sequence[str] | None = None, xml: Path | None = None) -> Dataset:
    """`labels` names the columns of positions, or the one column of orders. `xml` is Mulan's label file."""
    return read_described(path, labels, xml)[0]


def read_described(
    path: Path, labels: Sequence[str] | None = None, xml: Path | None = None
) -> tuple[Dataset, dict[str, str]]:
    """The data set, and how its file was understood."""
    table = _open(path, labels or ())
    found = _find_rankings(table, labels, xml)
    if isinstance(found, PairColumns):
        relations = to_matrices(read_scores(table, found, is_truth=True) == 1)
        format_name, rankings = found.format, Rankings("pairs", found.columns, found.labels, relations)
    else:
        format_name, rankings = _format_name(table, found), found
    if rankings.form != "positions":
        refuse_cycles(table, rankings)
    features, x = other_columns(table, rankings.columns)
    if not features:
        raise table.header_error("the file has rankings but no feature columns to learn them from")
    description = {
        "format": format_name,
        **table.notes,
        "label columns": listed([table.columns[index].name for index in rankings.columns], most=20),
    }
    if nominal := [feature.name for feature in features if feature.values is not None]:
        description["nominal columns"] = listed(nominal, most=20)
    return Dataset(path.stem, features, x, rankings.labels, rankings.relations), description


def read_features(path: Path, features: Sequence[Feature], labels: Sequence[str]) -> Floats:
    """Rows to predict on. Columns are matched to a model's features by name; the others are ignored."""
    return matching_columns(_open(path, [feature.name for feature in features]), features, labels)


def read_table(path: Path) -> tuple[tuple[Feature, ...], Floats]:
    """Every column of a file without rankings."""
    return other_columns(_open(path), ())


def read_predictions(
    path: Path, labels: Sequence[str] | None = None, xml: Path | None = None, cyclic_rankings: bool = True
) -> Predictions:
    """Multi-label predictions, which may conflict, form cycles or be scores; a bit is a score of 0.5 or more.

    A file of rankings reads as predictions that are certain. For MEKA's fold files, which name no label,
    `labels` gives the names.
    """
    table = _open(path, labels or ())
    found = fold_output_pairs(table, labels) or _find_rankings(table, labels, xml)
    if isinstance(found, PairColumns):
        scores, used = read_scores(table, found, is_truth=False), [*found.columns, *found.ignored]
    else:
        if found.form != "positions" and not cyclic_rankings:
            refuse_cycles(table, found)
        scores, used = encode(found.relations).astype(float), [*found.columns]
    features, x = other_columns(table, used)
    return Predictions(path.stem, features, x, found.labels, PairBits(scores >= 0.5, scores))


def _open(path: Path, expected: Collection[str] = ()) -> Table:
    text, encoding = read_text(path)
    table = parse_arff(path, text) if is_arff(text) else parse_csv(path, text, expected)
    table.notes = {"encoding": encoding, **table.notes}
    return table


def _find_rankings(table: Table, labels: Sequence[str] | None, xml: Path | None) -> Rankings | PairColumns:
    is_xarff = table.relation is not None and any(column.kind == "order" for column in table.columns)
    pairs = None if is_xarff and xml is None else declared_pairs(table, xml)
    if pairs and labels and tuple(labels) != pairs.labels:
        raise table.header_error(f"the file names its own labels, {listed(pairs.labels)}; drop --labels")
    if pairs:
        return pairs
    if labels:
        return named_rankings(table, labels)
    if found := found_rankings(table) or undeclared_pairs(table):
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


def _format_name(table: Table, rankings: Rankings) -> str:
    if table.relation is None:
        return "position CSV" if rankings.form == "positions" else "order CSV"
    is_xarff = table.columns[rankings.columns[0]].kind == "order"
    return "WEKA-LR xarff" if is_xarff else f"ARFF with {rankings.form}"
