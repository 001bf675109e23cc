"""Data frames, JSON Lines and Parquet read as the CSV file of them does."""

import gzip
import subprocess
import sys
from datetime import date
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from lrml_weka.data import limits
from lrml_weka.data.loading import read_dataset
from lrml_weka.data.tables.frame import open_frame
from lrml_weka.data.tables.numbers import number_of
from lrml_weka.data.tables.opening import open_table
from lrml_weka.errors import InputError
from lrml_weka.orders.notation import format_orders

pytestmark = pytest.mark.filterwarnings("ignore::lrml_weka.errors.LrmlWarning")

SAMPLES = Path(__file__).parent / "samples"
ARENA = {"pairs": "model_a,model_b,winner"}
RANKED = {"L1": [1, 2, 1], "L2": [2, 1, 2]}


def orders(data):
    return list(format_orders(data.relations, data.labels, ties=data.preferences.ties))


def content(table):
    """`6.0` and `6` are one number."""
    columns = [table.texts(at) for at in range(len(table.columns))]
    return table.columns, [[text and (number_of(text), text)[number_of(text) is None] for text in c] for c in columns]


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.csv")), ids=lambda path: path.name)
def test_a_sample_gives_the_same_table_from_pandas(path):
    no_header = path.name.startswith("no-header")
    # Left to itself, pandas empties the text `None`.
    frame = pd.read_csv(path, header=None if no_header else 0, keep_default_na=False, na_values=[""])
    assert content(open_frame(frame, no_header)) == content(open_table(path, no_header=no_header))


@pytest.mark.parametrize("header", [[0, 1], [0, 1, 2]])
def test_a_survey_read_with_its_header_rows_is_the_same(header):
    path = SAMPLES / "qualtrics.csv"
    assert content(open_frame(pd.read_csv(path, header=header))) == content(open_table(path))


def test_floats_keep_every_bit():
    x = np.array([[0.1 + 0.2, -0.0, 5e-324], [1 / 3, 1e22, 2.0**62], [np.nan, 1.7976931348623157e308, -1e-7]])
    frame = pd.DataFrame(x, columns=["a", "b", "c"]).assign(single=np.float32([0.1, 1 / 3, 7]), **RANKED)
    assert read_dataset(frame).x.tobytes() == frame.iloc[:, :4].to_numpy(float).tobytes()


def test_whole_numbers_with_gaps_stay_the_same_ids_labels_and_categories(saved):
    path = saved("id,doors:nominal,first,second\n7,2,1,2\n,4,2,\n12345678901,,2,1\n")
    from_file, from_frame = (
        read_dataset(source, id="id", labels="first,second", values="choices") for source in (path, pd.read_csv(path))
    )
    assert (from_frame.labels, from_frame.features[0].values) == (("1", "2"), ("2", "4"))
    assert from_frame.ids["id"].tolist() == from_file.ids["id"].tolist() == ["7", "", "12345678901"]
    assert from_frame.checksum == from_file.checksum


def test_a_category_keeps_its_declared_values_and_may_hold_the_rankings():
    size, doors = pd.Categorical(["S", None, "NA"], ["S", "NA", "L"]), pd.Categorical([4.0, 2.0, None])
    data = read_dataset(pd.DataFrame({"size": size, "doors": doors, "ranking": pd.Categorical(["a>b", "b>a", "a>b"])}))
    assert [feature.values for feature in data.features] == [("S", "NA", "L"), ("2", "4")]
    np.testing.assert_array_equal(data.x, [[0, 1], [np.nan, 0], [1, np.nan]])
    assert orders(data) == ["a > b", "b > a", "a > b"]


@pytest.mark.parametrize("drop", [True, False])
def test_a_named_index_is_a_column(drop):
    frame = pd.DataFrame({"site": ["n", "n", "s"], "year": [1, 2, 1], "x": [5, 6, 7], **RANKED})
    table = open_frame(frame.set_index(["site", "year"], drop=drop))
    assert ([column.name for column in table.columns], table.index_columns) == (list(frame.columns), (0, 1))
    assert open_frame(frame.iloc[::-1]).index_columns == ()


def test_a_pivot_table_names_its_columns_by_both_levels():
    long = pd.DataFrame({"id": [1, 1, 2, 2], "way": ["bus", "tram"] * 2, "score": [1, 2, 4, 3], "fare": [5, 6, 9, 9]})
    data = read_dataset(long.pivot(index="id", columns="way"), id="id", labels="score*", values="scores")
    assert orders(data) == ["tram > bus", "bus > tram"]
    assert [feature.name for feature in data.features] == ["fare - bus", "fare - tram"]


@pytest.mark.parametrize("kind", [list, tuple, np.array])
def test_lists_in_cells_are_choices(kind):
    for lists, first in (([[2, 0, 3], [0, 3]], "2 > 0 > 3"), ([["it's", "a,b"], ["a,b", "it's"]], "it's > a,b")):
        frame = pd.DataFrame({"x": [1, 2], "ranking": list(map(kind, lists))})
        data = read_dataset(frame, labels="ranking", values="choices")
        assert " > ".join(data.labels[at] for at in np.argsort(-data.relations[0].sum(axis=1))) == first


def test_arrow_and_polars_types_read_as_numpys_do():
    table = pa.table(
        {
            "n": [1, None, 3],
            "price": [Decimal("1.50"), None, Decimal("2.25")],
            "day": [date(1970, 1, 2), None, date(1970, 1, 3)],
            "took": pa.array([1500, None, -90_000_000], pa.duration("ms")),
            "city": pa.array(["Bonn", None, "Ulm"]).dictionary_encode(),
            "ok": [True, None, False],
            "ranking": [["a", "b"], ["b", "a"], None],
        }
    )
    x = [[1, 1.5, 86_400_000, 1500, 0, 1], [np.nan] * 6, [3, 2.25, 172_800_000, -90_000_000, 1, 0]]
    for frame in (table.to_pandas(), table.to_pandas(types_mapper=pd.ArrowDtype), table, pl.from_arrow(table)):
        data = read_dataset(frame, labels="ranking", values="choices")
        np.testing.assert_array_equal(data.x, x)
        assert orders(data)[:2] == ["a > b", "b > a"]


def test_an_error_names_the_frames_row():
    frame = pd.DataFrame({"x": [1, np.inf, 3], **RANKED})
    with pytest.raises(InputError, match=r"^data frame, row 1: 'inf' in column 'x' is infinite"):
        read_dataset(frame)
    with pytest.raises(InputError, match=r"^data frame, row 0 \(index '1'\): "):
        read_dataset(frame[1:])
    with pytest.raises(InputError, match=r"^data frame: duplicate column name 'x'"):
        read_dataset(frame.set_axis(["x", "x", "L1"], axis=1))
    with pytest.raises(InputError, match=r"^data frame: has no rows"):
        read_dataset(frame[:0])


@pytest.mark.parametrize("packing", [bytes, gzip.compress])
@pytest.mark.parametrize("name", ["arena.jsonl", "arena.parquet"])
def test_json_lines_and_parquet_give_what_the_csv_file_gives(name, packing, saved, assert_same):
    found = read_dataset(saved(packing((SAMPLES / name).read_bytes()), name), **ARENA)
    assert_same(found, read_dataset(SAMPLES / "arena-bothbad.csv", **ARENA))


def test_json_keys_may_come_late_and_in_any_order(saved):
    lines = '{"id": 9007199254740993, "r": ["a", "b"], "x": 0.1}\r\n\r\n{"x": null, "r": ["b", "a"], "late": true}'
    data = read_dataset(saved(lines), id="id", labels="r", values="choices")
    assert (data.ids["id"].tolist(), orders(data)) == (["9007199254740993", ""], ["a > b", "b > a"])
    np.testing.assert_array_equal(data.x, [[0.1, np.nan], [np.nan, 0]])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"x": 2, "L1": 1, "L2"', "not valid JSON at character 23"),
        ("[2, 1, 2]", "holds no object"),
        ('{"x": 2, "x": 3}', "the key 'x' is repeated"),
        ('{"x": 2, "L1": 0, "L2": 1}', "1 is best"),
        ('{"x": ' + "[" * 100_000, "nested too deeply"),
    ],
    ids=lambda text: text[:24],
)
def test_a_faulty_line_of_json_is_named(line, cause, refused):
    refused(f'{{"x": 1, "L1": 1, "L2": 2}}\n\n{line}\n', 3, cause)


@pytest.mark.parametrize("above", ["// exported", "```json"])
def test_a_line_above_json_is_named(above, refused):
    refused(f'{above}\n[{{"L1": 1, "L2": 2}}]', 1, "not valid JSON at character 1")


def test_a_json_array_reads_as_its_lines(refused, saved):
    frame = pd.DataFrame({"x": [1, 2, 3], **RANKED})
    for indent in (0, 2):
        assert (
            read_dataset(saved(frame.to_json(orient="records", indent=indent))).checksum == read_dataset(frame).checksum
        )
    for second, cause in (('{"L1": 1, "L2": "x"}', "is not a number"), ("3", "other than an object")):
        with pytest.raises(InputError, match=f"record 2: .*{cause}"):
            read_dataset(saved(f'[{{"L1": 1, "L2": 2}}, {second}]'))
    refused('[{"L1": 1, "L2": 2},\n{"L1": 1, "L2": 2}', 2, "not valid JSON at character 19")
    assert read_dataset(saved(frame.to_json(orient="records", lines=True))).checksum == read_dataset(frame).checksum


def test_parquet_keeps_long_ids_beside_gaps(saved):
    frame = pd.DataFrame({"id": pd.array([2**53 + 1, None, 5], "Int64"), "x": [1, 2, 3], **RANKED})
    pl.from_pandas(frame).write_parquet(path := saved(""))
    assert read_dataset(path, id="id").ids["id"].tolist() == [str(2**53 + 1), "", "5"]


def test_parquet_that_cannot_be_read_says_why(refused, monkeypatch):
    whole = (SAMPLES / "arena.parquet").read_bytes()
    refused(whole[:-50], None, "the Parquet file is damaged")
    refused(whole, None, "takes no --no-header", no_header=True)
    monkeypatch.setattr(limits, "MAX_TABLE_CELLS", 20)
    refused(whole, None, "pass the limit of 20 cells")
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    refused(whole, None, "pip install 'path/to/checkout[parquet]'")


def test_a_heading_that_starts_as_parquet_does_is_a_heading(saved):
    assert read_dataset(saved("PAR1,L1,L2\n5,1,2\n")).features[0].name == "PAR1"


def test_text_files_are_read_without_pandas():
    program = (
        "import sys, pathlib; from lrml_weka.data.tables.opening import open_table\n"
        "print([open_table(pathlib.Path(name)).rows > 0 for name in sys.argv[1:]], 'pandas' in sys.modules)"
    )
    command = [sys.executable, "-c", program, SAMPLES / "expected.csv", SAMPLES / "arena.jsonl"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "[True, True] False\n"
