"""Survey exports, and rows and cells that are not what they seem."""

import csv
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from samples import rows_for

from lrml_weka.data.loading import read_dataset
from lrml_weka.data.schema import Nominal, Numeric
from lrml_weka.data.tables.opening import open_table
from lrml_weka.data.writing import FORMATS, write_dataset
from lrml_weka.errors import InputError, LrmlWarning
from lrml_weka.orders.notation import format_orders

SAMPLES = Path(__file__).parent / "samples"
W = "bus,bike,train,walk"
DAY = 86_400_000


def orders(data):
    return list(format_orders(data.relations, data.labels, ties=data.preferences.ties))


@pytest.mark.parametrize(
    ("name", "labels", "first"),
    [
        ("qualtrics-display-order.csv", "Q4_*", "walk > train > bus > bike"),
        ("qualtrics-display-order.csv", "Order these*", "walk > train > bus > bike"),
        ("qualtrics-other-text.csv", "Q4_*", "walk > bus > train > bike"),
        ("qualtrics-legacy.csv", "Q2_*", "soup > stew > salad"),
        ("qualtrics-v-columns.csv", "Q4_*", "walk > bus > bike > train"),
    ],
)
def test_qualtrics_own_columns_are_neither_labels_nor_features(name, labels, first):
    data = read_dataset(SAMPLES / name, labels=labels)
    assert (orders(data)[0], len(data.labels)) == (first, first.count(">") + 1)
    assert [feature.name for feature in data.features] == ["Q1"]


def test_a_hyphen_within_an_item_stays(saved):
    text = (SAMPLES / "qualtrics-legacy.csv").read_text().replace("-stew", "-stir-fry").replace("Put the", "Re-put")
    assert read_dataset(saved(text), labels="Q2_*").labels == ("soup", "salad", "stir-fry")


def test_an_unticked_box_is_a_value(saved):
    data = read_dataset(path := SAMPLES / "tick-boxes.csv", labels=W, id="Respondent ID")
    assert data.features[1] == Nominal("Car", ("(not ticked)", "Car"))
    assert data.x[:, 1].tolist() == [order.startswith("bus") for order in orders(data)]
    lines = path.read_text().splitlines(keepends=True)
    nobody_ticks = saved("".join(lines[:2] + lines[8:9]))
    assert rows_for(nobody_ticks, data.features, data.labels).x.tolist() == [[24, 0, 0]]
    # A model that knows only the tick has learnt from missing values.
    assert np.isnan(rows_for(nobody_ticks, [Nominal("Car", ("Car",))], data.labels).x).all()


def test_a_repeated_header_is_no_row():
    with pytest.warns(LrmlWarning, match="skipped line 5, where the header is repeated"):
        assert read_dataset(SAMPLES / "repeated-header.csv", pairs="winner,loser").labels == ("a", "b", "c")


@pytest.mark.parametrize(
    ("name", "labels"), [("qualtrics.csv", "Q4_*"), ("surveymonkey.csv", W), ("expected.csv", None)]
)
def test_exports_joined_end_to_end_give_the_rows_of_both(name, labels, saved):
    once = read_dataset(SAMPLES / name, labels=labels)
    with pytest.warns(LrmlWarning, match="header is repeated"):
        twice = read_dataset(saved((SAMPLES / name).read_text().encode("utf-8-sig") * 2), labels=labels)
    assert (twice.features, twice.x.tolist(), orders(twice)) == (once.features, once.x.tolist() * 2, orders(once) * 2)


def test_a_header_is_repeated_in_any_case_and_after_a_row_name(saved):
    with pytest.warns(LrmlWarning, match="skipped line 3"):
        assert (
            len(read_dataset(saved(",g,winner,loser\n0,n,a,b\n1,G,Winner,Loser\n2,s,b,a\n"), pairs="winner,loser")) == 2
        )


def test_a_row_of_ticks_is_no_header(saved):
    features = [Nominal("Car", ("Car",)), Nominal("Dog", ("Dog",))]
    assert len(rows_for(saved("Car,Dog\nCar,Dog\nCar,\n"), features, ()).x) == 2


def test_dates_of_another_form_are_pointed_out(saved):
    with pytest.warns(LrmlWarning, match="'day' has dates such as '1/4/2020'.* written like 2020-01-31"):
        assert read_dataset(saved("day,L1,L2\n1/4/2020,1,2\n")).features[0].values == ("1/4/2020",)
    with pytest.raises(InputError, match=r"'04\.01\.2020' in column 'day' is not a number; a date counts"):
        rows_for(saved("day,x\n04.01.2020,1\n"), [Numeric("day")], ())


@pytest.mark.parametrize(("date", "status"), [("04/01/2020", 0), ("January 4, 2020", 0), ("2020.01.04", 2)])
def test_the_advice_on_dates_is_given_once(date, status, saved, lrml):
    assert lrml("inspect", saved(f'day,L1,L2\n"{date}",1,2\n'), status=status).err.count("2020-01-31") == 1


def test_a_header_repeated_in_another_order_is_refused(refused):
    refused("g,winner,loser\nn,a,b\ng,loser,winner\nn,a,b\n", 3, "in another order", pairs=["winner", "loser"])


def test_a_row_of_averages_is_refused_with_ways_out_that_work(saved):
    keywords = {"labels": "a,b,c", "values": "scores", "id": "name"}
    text = (SAMPLES / "average-row.csv").read_text()
    with pytest.raises(InputError, match=r"line 14: 'Average' .* remove the row, or head the column 'name:nominal'"):
        read_dataset(saved(text), **keywords)
    assert len(read_dataset(saved(text[: text.index("Average")]), **keywords)) == 12
    assert len(read_dataset(saved(text.replace("name", "name:nominal")), **keywords)) == 13


def test_a_row_of_averages_is_found_by_an_id_in_any_column(refused):
    refused(
        "x,name,a,b\n1,p,1,2\n3,q,2,3\n2,Mean,1.5,2.5\n", 4, "'Mean'", labels=["a", "b"], values="scores", id=["name"]
    )


def test_percents_and_truth_values_are_scores(saved):
    data = read_dataset(SAMPLES / "percent.csv", labels="red,green,blue", values="scores", id="page")
    assert (orders(data)[0], data.truth.values.numbers[0].tolist()) == ("blue > green > red", [0.009, 0.0234, 0.0525])
    data = read_dataset(SAMPLES / "true-false.csv", labels="tiny,mid,huge", values="scores")
    assert orders(data)[0] == "mid > tiny = huge"
    data = read_dataset(saved("ok;a;b\nTrue;10,5 %;9,25%\nFalse;0;1,5%\n"), labels="a,b", values="scores")
    assert (orders(data), data.features[0].values) == (["a > b", "b > a"], ("False", "True"))


@pytest.mark.parametrize("rows", ["1,5%,7%\n2,6,8%\n", "1,5%,7\n2,6%,8\n"])
def test_percents_beside_plain_numbers_are_refused(rows, refused):
    refused(f"x,a,b\n{rows}", 2, "% sign", labels=["a", "b"], values="scores")


def test_an_iso_date_is_a_number_but_stays_a_category_for_a_model_that_has_it_so(saved):
    data = read_dataset(SAMPLES / "dates.csv")
    assert (data.features[0], data.x[0, 0]) == (Numeric("date"), 18_265 * DAY)
    assert rows_for(SAMPLES / "dates-new.csv", data.features, data.labels).x[0].tolist() == [18_335 * DAY, 10]
    stored = Nominal("date", ("2020-03-21", "2020-03-14"))
    assert rows_for(SAMPLES / "dates-new.csv", [stored], data.labels).x[:4, 0].tolist() == [1, 1, 0, 0]
    times = saved("at,x\n1970-01-02 00:00:01.5,1\n1970-01-02T01:00:00+01:00,1\n1970-01-02T00:00Z,1\n")
    assert rows_for(times, [Numeric("at")], ()).x.ravel().tolist() == [DAY + 1500, DAY, DAY]
    with pytest.raises(InputError, match="line 3: '2020-02-30' in column 'at' is no date"):
        rows_for(saved("at,x\n2020-02-03,1\n2020-02-30,1\n"), [Numeric("at")], ())


@pytest.mark.parametrize("text", ["x\tL1\tL2\n0.5\t7\t1\t2\n1.5\t8\t2\t1\n", "x\tL1\tL2\n5\t7\t1\t2\n5\t8\t2\t1\n"])
def test_measures_are_never_taken_for_row_names(text, refused):
    refused(text, 2, "the row has 4 cells, but the header names 3 columns")


def test_row_names_under_a_short_header_are_said_aloud_and_refused_in_new_rows(saved):
    text = "x\tL1\tL2\n31\t7\t1\t2\n45\t8\t2\t1\n"
    with pytest.warns(LrmlWarning, match="took the first cell of each row for its name"):
        data = read_dataset(saved(text))
    with pytest.warns(LrmlWarning), pytest.raises(InputError, match="the header is one cell shorter than the rows"):
        rows_for(saved(text), data.features, data.labels)
    assert rows_for(saved("\t" + text), data.features, data.labels).x.tolist() == data.x.tolist() == [[7], [8]]
    assert rows_for(saved(text.replace("x", "x\tage")), data.features, data.labels).x.tolist() == [[31], [45]]


def test_one_column_saved_with_its_index_keeps_its_heading(saved):
    assert rows_for(saved(",size\ntask1,57\ntask2,80\n"), [Numeric("size")], ()).x.tolist() == [[57], [80]]
    table = open_table(saved(",size\ntask1,57\ntask2,80\n"), row_names="task")
    assert ([column.name for column in table.columns], table.rows) == (["task", "size"], 2)


def test_a_number_in_na_spares_the_features_and_a_word_spares_the_ids(saved):
    path = saved("id,kids,job,a,b,c\n-,0,-,1,0,2\n0,2,cook,0.0,2,1\n")
    for source in (path, pd.read_csv(path)):
        data = read_dataset(source, labels="a,b,c", id="id", na="0,-")
        assert (orders(data), data.ids["id"].tolist()) == (["a > c", "c > b"], ["-", "0"])
        np.testing.assert_array_equal(data.x, [[0, np.nan], [2, 0]])
    with pytest.warns(LrmlWarning, match="it stays a number in 'age'"):
        assert orders(read_dataset(saved("age,L1,L2,L3\n-99,2,-99,1\n"), na=-99)) == ["L3 > L1"]


@pytest.mark.filterwarnings("ignore::lrml_weka.errors.LrmlWarning")
@pytest.mark.parametrize("to", FORMATS)
def test_text_features_are_written_as_text(to, tmp_path):
    texts = ["=cmd|' /C calc'!A0", 'it\'s, "so" {1}\n@data % \\n', "日本語", ""]
    frame = pd.DataFrame({"said": texts, "x": [0.1, 2, None, 3], "city": list("abba"), "L1": 1, "L2": 2})
    data = read_dataset(frame, text="said")
    path = write_dataset(data, tmp_path / "out.txt", to)[0]
    again = read_dataset(path, text="said")
    assert (again.features, again.x[:, 0].tolist()) == (data.features, texts)
    np.testing.assert_array_equal(again.x[:, 1:].astype(float), data.x[:, 1:].astype(float))
    if to.endswith("csv"):
        assert list(csv.reader(io.StringIO(path.read_text())))[1][0] == "'" + texts[0]


@pytest.mark.parametrize("values", [("2020-01-04", "2020-01-11"), ("#REF!", "town"), ("low", "mean")])
def test_categories_that_look_like_something_else_are_written_as_categories(values, tmp_path, assert_same):
    data = read_dataset(pd.DataFrame({"kind": pd.Categorical(values), "L1": 1, "L2": 2}))
    assert_same(read_dataset(write_dataset(data, tmp_path / "out.csv", "csv")[0]), data)
