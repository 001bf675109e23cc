import csv
import io

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from samples import renamed

from lrml_weka.data.catalogue.benchmarks import CATALOGUE
from lrml_weka.data.dataset import dataset_of, with_features
from lrml_weka.data.reading.datasets import load, read_predictions
from lrml_weka.data.schema import Numeric, feature_of
from lrml_weka.data.spreadsheet import csv_text, guard, unguard
from lrml_weka.data.writing import FORMATS, write_dataset
from lrml_weka.errors import InputError, LrmlWarning
from lrml_weka.orders.notation import parse_chains, stated_pairs
from lrml_weka.orders.preferences import Preferences

TRICKY = ["L1", "l2", "L", "ranking", "rank:a", "NA", "1", "1,5", "Total", "a>b", "@data"]
NAMES = st.sampled_from(TRICKY) | st.text("ab1 ,;\t\n'\"\\%{}:>=|?-@ü", min_size=1, max_size=4).filter(
    lambda name: name == name.strip()
)


def distinct_names(least, most):
    return st.lists(NAMES, min_size=least, max_size=most, unique=True).map(tuple)


@st.composite
def datasets(draw):
    rows = draw(st.integers(1, 6))
    features = tuple(feature_of(name, draw(st.none() | distinct_names(1, 3))) for name in draw(distinct_names(1, 3)))
    cells = [
        st.sampled_from([np.nan, *range(len(feature.values))]) if feature.values else st.floats(allow_infinity=False)
        for feature in features
    ]
    x = np.column_stack([draw(arrays(float, rows, elements=cell)) for cell in cells])
    labels = draw(distinct_names(2, 4) | st.just(("L1", "L2", "L3")))
    assume(not any(label.endswith("}") for label in labels))  # Refused: `rank:{a}` reads as a list of values.
    positions = draw(arrays(float, (rows, len(labels)), elements=st.sampled_from([1, 2, 3, 4, np.nan])))
    rows = Preferences.from_positions(positions)
    return dataset_of("drawn", features, x, labels, rows.relations, rows.ties)


def through(data, folder, to):
    return load(write_dataset(data, folder / f"{to}.txt", to)[0])


@pytest.mark.parametrize("to", FORMATS)
@given(data=datasets())
@pytest.mark.filterwarnings("ignore:.*cannot state a tie")
@pytest.mark.slow
def test_any_names_and_values_survive(to, data, tmp_path, assert_same):
    assert_same(through(data, tmp_path, to), data, ties=to.endswith("csv"))


@pytest.mark.parametrize("to", FORMATS)
def test_awkward_names_survive(to, awkward, tmp_path, assert_same):
    assert_same(through(awkward, tmp_path, to), awkward)


@pytest.mark.parametrize("to", ["csv", "order-csv"])
def test_no_cell_is_a_formula(to, awkward, tmp_path):
    text = write_dataset(awkward, tmp_path / "out.csv", to)[0].read_text(encoding="utf-8")
    cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
    assert "'=1+1" in cells
    assert not [cell for cell in cells if cell.startswith("=")]


@pytest.mark.parametrize("name", CATALOGUE)
@pytest.mark.slow
def test_the_benchmark_sets_survive(name, kebi, tmp_path, assert_same):
    data, entry = load(name, data_dir=kebi), CATALOGUE[name]
    assert (len(data), len(data.features), len(data.labels)) == (entry.rows, entry.features, entry.labels)
    numbers = np.loadtxt(kebi / entry.file, delimiter=",", skiprows=1)
    np.testing.assert_array_equal(data.x, numbers[:, : entry.features])
    for to in FORMATS:
        assert_same(through(data, tmp_path, to), data)


@pytest.mark.slow
def test_the_weka_lr_files_survive(shared, tmp_path, assert_same):
    paths = sorted((shared / "xarff").glob("*.xarff"))
    assert paths
    for data in map(load, paths):
        for to in FORMATS:
            assert_same(through(data, tmp_path, to), data)


@pytest.mark.parametrize("name", ["bodyfat", "glass", "iris", "wine"])
def test_orders_and_positions_of_the_same_data_agree(name, shared):
    orders = load(shared / "xarff" / f"{name}_dense.xarff")
    assert orders.checksum == load(shared / "kebi" / f"{name}.csv").checksum


def with_orders(*texts):
    labels = ("a", "b", "c", "d")
    index = {label: at for at, label in enumerate(labels)}
    relations, ties = np.stack([stated_pairs(parse_chains(text), index) for text in texts], axis=1)
    return dataset_of("orders", (Numeric("x"),), np.full((len(texts), 1), 0.1), labels, relations, ties)


def test_partial_orders_survive_every_format_but_positions(tmp_path, assert_same):
    data = with_orders("a>b>c>d", "a>b|c>d", "a>b|b>c", "?")
    for to in set(FORMATS) - {"csv"}:
        assert_same(through(data, tmp_path, to), data)
    with pytest.raises(InputError, match=r"row 2 is 'a > b \| c > d'.*order-csv"):
        write_dataset(data, tmp_path / "positions.csv", "csv")
    assert not (tmp_path / "positions.csv").exists()


def test_orders_keep_ties_apart_from_unknown_pairs(tmp_path, assert_same):
    data = with_orders("a=b=c=d", "a>b|a>c", "a=b|c>d", "a>b=c|a>d")
    assert_same(through(data, tmp_path, "order-csv"), data)
    assert through(data, tmp_path, "order-csv").ties.sum(axis=(1, 2)).tolist() == [12, 0, 2, 2]


@pytest.mark.parametrize("to", ["xarff", "mulan", "meka"])
def test_a_format_without_ties_says_that_it_loses_them(to, tmp_path):
    with pytest.warns(LrmlWarning, match="ties in 1 rows will be read as unknown"):
        assert through(with_orders("a=b>c", "a>b"), tmp_path, to).ties is None


def test_positions_say_when_they_turn_unknown_pairs_into_ties(tmp_path):
    with pytest.warns(LrmlWarning, match="in 1 rows, labels of unknown order share a position"):
        through(with_orders("a>b|a>c", "a=b=c"), tmp_path, "csv")
    with pytest.raises(InputError, match="positions cannot express"):
        through(with_orders("a=b|c>d"), tmp_path, "csv")


@pytest.mark.parametrize("to", ["xarff", "order-csv", "meka"])
def test_a_cycle_is_written_and_reads_back_as_a_prediction(to, tmp_path):
    data = with_orders("a>b|b>c|c>a")
    (path,) = write_dataset(data, tmp_path / "cycle.txt", to)
    np.testing.assert_array_equal(read_predictions(path).predicted.relations(), data.relations)


def test_headings_declare_only_what_cells_do_not_tell(tmp_path):
    def text(data, to):
        return write_dataset(data, tmp_path / "out.csv", to)[0].read_text()

    data = with_orders("b>a>c>d", "a=b>c=d")
    assert text(data, "order-csv") == "x,ranking\n0.1,b > a > c > d\n0.1,a = b > c = d\n"
    assert text(data, "csv") == "x,rank:a,rank:b,rank:c,rank:d\n0.1,2,1,3,4\n0.1,1,1,3,3\n"
    assert text(renamed(data, labels=("L1", "L2", "L3", "L4")), "csv").startswith("x,L1,L2,L3,L4\n")


def test_names_that_csv_would_merge_are_refused(tmp_path, assert_same):
    data = with_features(with_orders("a>b"), [feature_of("x", ("a", " a"))], np.ones((1, 1)))
    assert_same(through(data, tmp_path, "xarff"), data)
    with pytest.raises(InputError, match="--to xarff"):
        write_dataset(data, tmp_path / "out.csv", "csv")


def test_a_name_that_reads_as_a_declaration_survives_or_is_refused(tmp_path, assert_same):
    data = renamed(with_orders("a>b"), features=(Numeric("x:numeric"),))
    assert_same(through(data, tmp_path, "csv"), data)
    with pytest.raises(InputError, match="--to xarff"):
        write_dataset(renamed(data, labels=("a", "b", "c", "d:numeric")), tmp_path / "out.csv", "csv")


def test_a_failed_write_leaves_the_old_file(awkward, tmp_path):
    (tmp_path / "out.arff").write_text("old")
    (tmp_path / "out.xml").mkdir()
    with pytest.raises(InputError, match="cannot be written"):
        write_dataset(awkward, tmp_path / "out.arff", "mulan")
    assert (tmp_path / "out.arff").read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out.arff", "out.xml"]


def test_spreadsheet_cells_keep_their_type():
    row = ["=1+1", "-x", "a,b", "a\rb", -1.5, np.float64(0.1), np.int64(-3), None, np.nan]
    assert csv_text([row]) == '\'=1+1,\'-x,"a,b","a\rb",-1.5,0.1,-3,,\n'


@given(st.text("'=+-@\t a"))
def test_the_formula_guard_is_undone_exactly(text):
    assert unguard(guard(text)) == text
    assert not guard(text).startswith(tuple("=+-@\t"))
