"""The layouts that people bring. Unless a case says otherwise, each file holds the rows of `expected.csv`."""

import bz2
import csv
import gzip
import io
import re
import shlex
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import lrml_weka
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.reading.datasets import load, read
from lrml_weka.errors import InputError, LrmlWarning
from lrml_weka.orders.notation import format_orders

SAMPLES = Path(__file__).parent / "samples"
W = "bus,bike,train,walk"
ROWS = list(csv.reader((SAMPLES / "expected.csv").read_text().splitlines()))[1:]
FEATURES = [[float(km), float(age), area] for km, age, area, _ in ROWS]
ORDERS = [row[3].replace(">", " > ") for row in ROWS]
ID_COLUMNS = {"labels": "Q4_*", "id": "ResponseId", "ignore": "StartDate,Duration*,Finished"}


def renamed(prefix):
    return [re.sub("[a-z]+", lambda way: f"{prefix}{W.split(',').index(way[0]) + 1}", order) for order in ORDERS]


def logged():
    rows = csv.DictReader((SAMPLES / "pairwise-log.csv").read_text().splitlines())
    forms = {"model_a": "{0} > {1}", "model_b": "{1} > {0}"}
    pairs = (((row["model_a"], row["model_b"]), row["winner"]) for row in rows)
    return [forms[winner].format(*pair) if winner in forms else " = ".join(sorted(pair)) for pair, winner in pairs]


def glued():
    cells = [line.split(",")[3] for line in (SAMPLES / "glued-ties.csv").read_text().splitlines()[1:]]
    return [" > ".join(" = ".join(group) for group in cell.split(">")) for cell in cells]


#: Keywords, orders, features, and what the one note must say.
CASES = {
    "expected.csv": ({}, ORDERS, FEATURES, None),
    "votes.csv": ({"labels": W, "values": "scores"}, ORDERS, FEATURES, None),
    "runtimes.csv": ({"labels": W, "values": "costs"}, ORDERS, FEATURES, None),
    "zero-based.csv": ({"labels": W, "values": "costs"}, ORDERS, FEATURES, None),
    "choice-columns.csv": ({"labels": "choice *", "values": "choices"}, ORDERS, FEATURES, None),
    "choice-codes.csv": ({"labels": "Q4[*]", "values": "choices"}, renamed(""), FEATURES, None),
    "id-columns.csv": (ID_COLUMNS, renamed("Q4_")[:14], FEATURES[:14], "line 2 is Q4_3 > Q4_1 > Q4_4 > Q4_2"),
    "long.csv": ({"id": "trip", "long": "way,rank"}, ORDERS, FEATURES, None),
    "pairwise-log.csv": ({"pairs": "model_a,model_b,winner"}, logged(), FEATURES, None),
    "qualtrics.csv": ({"labels": "Q4_*"}, ORDERS, FEATURES, None),
    "surveymonkey.csv": ({"labels": W, "id": "Respondent ID"}, ORDERS, FEATURES, None),
    "google-grid.csv": ({"labels": "Order these*"}, ORDERS, FEATURES, None),
    "msforms.csv": ({"labels": "Order these", "id": "ID"}, ORDERS, FEATURES, None),
    "no-header-orders.csv": ({"no_header": True, "labels": "3"}, renamed("L"), [row[:2] for row in FEATURES], None),
    "no-header-positions.csv": (
        {"no_header": True, "labels": "3,4,5,6"},
        renamed("L"),
        [row[:2] for row in FEATURES],
        "line 1 is L3 > L1 > L4 > L2",
    ),
    "r-write-table.txt": ({}, renamed("L"), FEATURES, None),
    "glued-ties.csv": ({}, glued(), FEATURES, "'c>a>bd' on line 2 is c > a > b = d"),
    "ranking-twice.csv": ({"ignore": W}, ORDERS, FEATURES, None),
}


def cells_of(name):
    return list(csv.reader((SAMPLES / name).read_text().splitlines(), delimiter="\t" if name.startswith("r-") else ","))


def with_semicolons(name):
    text = io.StringIO()
    rows = ([re.sub(r"\A(\d+)\.(\d+)\Z", r"\1,\2", cell) for cell in row] for row in cells_of(name))
    csv.writer(text, delimiter=";").writerows(rows)
    return text.getvalue().encode("cp1252")


def as_workbook(name):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in cells_of(name):
        book.active.append([float(cell) if re.fullmatch(r"[\d.]+", cell) else cell or None for cell in row])
    book.save(content)
    return content.getvalue()


FORMS = {
    "as it is": lambda name: (SAMPLES / name).read_bytes(),
    "semicolons": with_semicolons,
    "utf-16": lambda name: (SAMPLES / name).read_text().encode("utf-16"),
    "workbook": as_workbook,
    "gzip": lambda name: gzip.compress((SAMPLES / name).read_bytes()),
    "bzip2": lambda name: bz2.compress((SAMPLES / name).read_bytes()),
}


def flags_of(keywords):
    return [f"--{name}={value}" if value is not True else "--no-header" for name, value in keywords.items()]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", CASES)
@pytest.mark.slow
def test_a_sample_gives_its_rows(name, form, saved, recwarn):
    keywords, orders, features, note = CASES[name]
    X, y = lrml_weka.load_dataset(saved(FORMS[form](name)), **keywords)
    assert X.to_numpy().tolist() == features
    assert [
        " > ".join(" = ".join(sorted(tied.index)) for _, tied in row.groupby(row)) for _, row in y.iterrows()
    ] == orders
    assert [note in str(warning.message) for warning in recwarn if warning.category is LrmlWarning] == [True] * bool(
        note
    )


@pytest.mark.parametrize("form", ["as it is", "semicolons", "workbook"])
@pytest.mark.parametrize("name", CASES)
def test_the_command_reads_a_sample_alike(name, form, saved, lrml):
    keywords, orders, features, _ = CASES[name]
    found = lrml("inspect", saved(FORMS[form](name)), *flags_of(keywords), "--json")
    assert (found["first_row"], found["rows"], len(found["features"])) == (orders[0], len(orders), len(features[0]))


def test_an_aslib_scenario(lrml):
    data = load(SAMPLES / "aslib")
    assert (data.name, len(data), [feature.name for feature in data.features]) == ("aslib", 10, ["size"])
    assert data.ids["instance_id"][:2].tolist() == ["job0", "job1"]
    assert lrml("inspect", SAMPLES / "aslib", "--json")["first_row"] == "beam > exact = greedy"
    assert lrml_weka.load_dataset(SAMPLES / "aslib")[1].loc["job0"].to_dict() == {"beam": 1, "exact": 2, "greedy": 2}


def test_a_date_that_a_sparse_row_leaves_out_is_zero():
    data = load(SAMPLES / "sparse-date.xarff")
    np.testing.assert_array_equal(data.x[2:4], [[14, 1_740_960_000_000], [3, 0]])
    assert format_orders(data.relations, data.labels) == ORDERS


@pytest.mark.parametrize("form", FORMS)
def test_columns_that_repeat_the_ranking_are_pointed_out(form, saved):
    with pytest.warns(LrmlWarning, match=f"the ranking is repeated in 'bus', 'bike', 'train', 'walk'.*--ignore {W}"):
        load(saved(FORMS[form]("ranking-twice.csv")))


def test_a_preflib_file_in_a_workbook_is_refused_as_one(saved):
    with pytest.raises(InputError, match=r"PrefLib file.*cut into cells"):
        load(saved(as_workbook("preflib.toi")))


@pytest.mark.parametrize("form", [form for form in FORMS if form != "workbook"])
def test_a_preflib_file_gives_counted_orders(form, saved):
    data = load(saved(FORMS[form]("preflib.toi")))
    assert (data.labels, data.counts.sum()) == (tuple(W.split(",")), 24)
    assert format_orders(data.relations, data.labels, ties=data.ties)[0] == "train > bus > bike = walk"


@pytest.mark.parametrize(
    ("name", "labels", "first"),
    [("votes.csv", W, "bike > walk > bus > train"), ("choice-codes.csv", "Q4*", "Q4[2] > ")],
)
def test_numbers_that_may_be_no_positions_are_shown_as_they_were_read(name, labels, first):
    with pytest.warns(LrmlWarning, match=f"line 2 is {re.escape(first)}.*--values choices.*--values scores"):
        load(SAMPLES / name, ReadOptions.of(labels=labels))


@pytest.mark.parametrize(
    "name", ["choice-columns.csv", "long.csv", "pairwise-log.csv", "google-grid.csv", "msforms.csv", "qualtrics.csv"]
)
@pytest.mark.filterwarnings("ignore:.*looks like an ID")
def test_the_flags_that_a_refusal_suggests_read_the_file(name, lrml):
    flags = lrml("inspect", SAMPLES / name, status=2).err.partition("It looks like a file for ")[2]
    assert lrml("inspect", SAMPLES / name, *shlex.split(flags), "--json")["first_row"] == CASES[name][1][0]


@pytest.mark.parametrize(
    ("name", "keywords", "flag"),
    [
        ("runtimes.csv", {"labels": W}, "--values costs"),
        ("zero-based.csv", {"labels": W}, "--values costs"),
        ("choice-columns.csv", {"labels": "choice*"}, "--values choices"),
        ("long.csv", {"long": "way,rank"}, "--id"),
        ("votes.csv", {}, "--values"),
        ("no-header-orders.csv", {}, "--no-header"),
        ("no-header-positions.csv", {"labels": "3,4,5,6"}, "--no-header"),
    ],
)
def test_a_refusal_names_the_flag(name, keywords, flag):
    with pytest.raises(InputError, match=flag):
        load(SAMPLES / name, ReadOptions.of(**keywords))


def test_a_timestamp_and_an_id_are_set_aside_unasked():
    with pytest.warns(LrmlWarning, match="set aside 'StartDate', 'ResponseId'"):
        found = read(SAMPLES / "id-columns.csv", ReadOptions.of(labels="Q4_*", values="positions"))
    assert found.understood["columns set aside"] == "'StartDate', 'ResponseId'"
