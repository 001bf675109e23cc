"""`read_dataset`: weights, folds, text, a second table of features, and data frames."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from lrml_weka.data.loading import load_dataset, read_dataset
from lrml_weka.data.schema import Numeric, Text
from lrml_weka.errors import InputError, LrmlWarning
from lrml_weka.orders.notation import format_orders

pytestmark = pytest.mark.filterwarnings("error::lrml_weka.errors.LrmlWarning")
SAMPLES = Path(__file__).parent / "samples"
TIMES = {"labels": "greedy,exact,anneal", "values": "costs"}
PROMPTS = {"labels": "tiny,mid,huge", "values": "scores"}


def advised(message, flag):
    """The value that a message gives a flag."""
    return re.search(rf'{flag.removeprefix("--")}="([\w,]*)"', str(message))[1]


def test_weights_and_folds_are_no_features(saved):
    data = read_dataset(
        saved("w,f,g,x,L1,L2\n2,10,u,1,1,2\n0,9,u,2,2,1\n.5,9.0,v,3,1,2\n"), weight="w", folds="f", group="g"
    )
    assert (data.features, data.weights.tolist(), data.folds.tolist()) == ((Numeric("x"),), [2, 0, 0.5], [1, 0, 0])
    assert data.schema.roles == {"groups": "g", "weights": "w", "folds": "f"}
    assert read_dataset(saved("f,L1,L2\ntest,1,2\nNA,1,2\n2,1,2\n"), folds="f").folds.tolist() == [2, 1, 0]


def test_weights_may_have_decimal_commas(saved):
    assert read_dataset(saved("w;x;L1;L2\n0,25;1;1;2\n"), weight="w").weights.tolist() == [0.25]


def test_a_word_among_numbers_may_be_a_missing_value(saved):
    path = saved("x,L1,L2\n1,1,2\nunknown,1,2\n")
    with pytest.raises(InputError, match="line 3: 'unknown' in column 'x' is not a number") as caught:
        read_dataset(path)
    np.testing.assert_array_equal(read_dataset(path, na=advised(caught.value, "--na")).x, [[1], [np.nan]])


@pytest.mark.parametrize("date", ["04/01/2020", "2020/01/04", "4 Jan 2020", "January 4, 2020", "04.01.2020"])
def test_a_date_in_another_form_is_pointed_out(date, saved):
    with pytest.raises((LrmlWarning, InputError), match="written like 2020-01-31"):
        read_dataset(saved(f'day,L1,L2\n"{date}",1,2\n'))


def test_a_survey_without_features_says_what_was_set_aside(saved):
    path = saved("ID,Start time,Completion time,ranking\n1,a,b,x>y\n")
    with pytest.warns(LrmlWarning, match="has no features, since 'ID', 'Start time', 'Completion time'"):
        assert not read_dataset(path).features
    assert read_dataset(path, text="Start time").features == (Text("Start time"),)


def test_a_long_table_has_a_weight_for_each_id(saved):
    path = saved("id,w,way,n\nu,2,a,1\nu,2,b,2\nv,3,a,2\nv,3,b,1\n")
    assert read_dataset(path, id="id", long="way,n", weight="w").weights.tolist() == [2, 3]


@pytest.mark.parametrize(
    ("keyword", "cell", "line", "cause"),
    [
        ("weight", "-1", 3, "'-1' in column 'c' is negative"),
        ("weight", "", 3, "is missing"),
        ("weight", "inf", 3, "is infinite"),
        ("weight", "heavy", 3, "is not a number; weight="),
        ("weight", "0", 1, "every weight in column 'c' is 0"),
        ("folds", "", 3, "is missing; folds="),
        ("folds", "NA", 3, "is missing; folds="),
    ],
)
def test_a_wrong_weight_or_fold_is_refused(keyword, cell, line, cause, refused):
    refused(f"c,x,L1,L2\n0,1,1,2\n{cell},2,2,1\n", line, cause, lambda path: read_dataset(path, **{keyword: "c"}))


@pytest.mark.parametrize("keyword", ["id", "group", "weight", "folds", "text"])
def test_a_ranking_has_no_second_part(keyword, saved):
    with pytest.raises(InputError, match=f"'a' holds rankings, so it cannot be in {keyword}= too"):
        read_dataset(saved("x,a,b\n1,1,2\n"), labels="a,b", **{keyword: "a"})


def test_weights_are_named_by_their_column(saved):
    with pytest.raises(InputError, match="weight takes one name, not a list"):
        read_dataset(saved("x,L1,L2\n1,1,2\n2,1,2\n"), weight=[1, 2])


def test_an_arff_rows_own_weight_is_not_ignored(refused):
    refused("@relation r\n@attribute x real\n@attribute L ranking {a,b}\n@data\n1,a>b,{2}\n", 5, "{2}", read_dataset)


def test_the_arrays_are_frozen_but_not_those_of_load_dataset(saved):
    path = saved("x,ranking\n1,a>b|c>d\n")
    data = read_dataset(path)
    assert (data.x.flags.writeable, data.relations.flags.writeable) == (False, False)
    X, y = load_dataset(path)
    X.iloc[0, 0], y[0, 0, 1] = 5, False
    assert (X.iloc[0, 0], y.sum(), y.labels) == (5, 1, ("a", "b", "c", "d"))


def test_the_catalogue_takes_roles_and_nothing_else():
    name = read_dataset("iris").features[0].name
    data = read_dataset("IRIS", folds=name)
    assert (data.name, len(data.features), data.schema.roles) == ("iris", 3, {"folds": name})
    assert data.is_published
    assert not read_dataset(SAMPLES / "expected.csv").is_published
    with pytest.raises(InputError, match="takes no features="):
        read_dataset("iris", features=pd.DataFrame({"x": [1]}))


def test_free_text_is_set_aside_until_the_advice_is_followed():
    with pytest.warns(LrmlWarning, match="set aside 'prompt'") as notes:
        assert read_dataset(SAMPLES / "prompt-only.csv", **PROMPTS).x.shape == (24, 0)
    data = read_dataset(SAMPLES / "prompt-only.csv", text=advised(notes[0].message, "--text"), **PROMPTS)
    assert (data.features, data.x[0, 0]) == ((Text("prompt"),), "How do I boil an egg?")
    assert format_orders(data.relations[:1], data.labels) == ["tiny > mid > huge"]


def test_advice_keeps_what_the_flag_held(saved):
    path = saved("q,r,L1,L2\n" + "".join(f"q{at},r{at},1,2\n" for at in range(12)))
    with pytest.warns(LrmlWarning, match='text="q,r" learns'):
        read_dataset(path, text="q")


def test_a_text_may_also_group_its_rows(saved):
    data = read_dataset(saved("q,x,L1,L2\nwhy,1,1,2\nhow,,2,1\nwhy,3,1,2\nNA,4,1,2\n"), text="q", group="q")
    assert (data.x[:, 0].tolist(), data.groups.tolist()) == (["why", "how", "why", ""], [0, 1, 0, 2])
    np.testing.assert_array_equal(data.X["x"], [1, np.nan, 3, 4])


@pytest.mark.parametrize("count", [30, 1001])
@pytest.mark.filterwarnings("error")
def test_repeated_free_text_is_pointed_out(count, saved):
    path = saved("q,L1,L2\n" + "".join(f"Tell me all that you know of case {at},1,2\n" for at in range(count)) * 2)
    with pytest.raises((LrmlWarning, InputError), match="free text") as caught:
        read_dataset(path)
    assert read_dataset(path, text=advised(caught.value, "--text")).features == (Text("q"),)


@pytest.mark.parametrize(("flag", "names"), [("text", ["village", "altitude"]), ("ignore", ["altitude"])])
def test_two_spellings_need_no_edit_of_the_file(flag, names):
    with pytest.raises(InputError, match="'Oak hill' in column 'village' looks like 'Oak Hill'") as caught:
        read_dataset(SAMPLES / "case-variants.csv")
    data = read_dataset(SAMPLES / "case-variants.csv", **{flag: advised(caught.value, f"--{flag}")})
    assert [feature.name for feature in data.features] == names


def test_a_day_is_a_number_but_a_timestamp_only_when_declared(saved):
    rows = "".join(f"2020-01-{day:02},2020-01-{day:02} 10:30:00,1,2\n" for day in range(1, 13))
    with pytest.warns(LrmlWarning, match=r"set aside 'sent'.*head it 'sent:numeric'"):
        assert read_dataset(saved("day,sent,L1,L2\n" + rows)).features == (Numeric("day"),)
    x = read_dataset(saved("day,sent:numeric,L1,L2\n" + rows)).x
    assert set(x[:, 1] - x[:, 0]) == {10.5 * 3600 * 1000}


def test_two_files_are_joined_by_their_first_columns(assert_same):
    times, features = SAMPLES / "two-files-times.csv", SAMPLES / "two-files-features.csv"
    data = read_dataset(times, features=features, **TIMES)
    task1 = data.take(data.ids["row name"] == "task1")
    assert (len(data), task1.x.tolist()) == (16, [[5716, 76]])
    assert format_orders(task1.relations, data.labels) == ["exact > greedy > anneal"]
    for keywords in ({}, {"index_col": 0}):
        times_frame, features_frame = pd.read_csv(times, **keywords), pd.read_csv(features, **keywords)
        assert_same(read_dataset(times_frame, features=features_frame, **TIMES), data)


def test_any_flag_finds_its_column_in_the_second_file(saved):
    second = saved("note;size;w;task;what\nx;1,5;2;u;one\ny;2,5;3;v;two\n", "second.csv")
    first = saved("n,task,way,time\n7,v,a,0.5\n7,v,b,2\n8,u,a,4\n8,u,b,1\n")
    keywords = {"id": "task", "long": "way,time", "values": "costs", "ignore": "note", "weight": "w", "text": "what"}
    data = read_dataset(first, features=second, **keywords)
    assert (data.x.tolist(), data.weights.tolist()) == ([[7, 2.5, "two"], [8, 1.5, "one"]], [3, 2])


def test_ids_without_a_partner_are_named(saved):
    second = saved("key,x\nu,1\nw,2\n", "second.csv")
    with pytest.warns(LrmlWarning) as notes:
        data = read_dataset(saved("key,a,b\nv,1,2\nu,4,3\nu,5,6\n"), labels="a,b", values="costs", features=second)
    assert [str(note.message).rpartition(": ")[2] for note in notes] == ["'v'", "'w'"]
    assert (data.x.tolist(), data.truth.values.numbers.tolist()) == ([[1], [1]], [[4, 3], [5, 6]])


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ("key,y\nu,1\nu,2\n", "line 3: 'u' in column 'key' is also the ID on line 2"),
        ("key,y\nu,1\n,2\n", "line 3: '' in column 'key' is missing"),
        ("key,y\nv,1\n", r"line 1: none of its IDs in 'key' \('v'\) is among those in 'key' of .*id="),
        ("key,x\nu,1\n", "line 1: 'x' is also a column of .*ignore=.x"),
        ("key,a\nu,1\n", "line 1: 'a' is also a column of"),
        ("key,y:numeric\nu,big\n", "line 2: 'big' in column 'y' is not a number"),
    ],
)
def test_a_second_file_that_does_not_fit_is_refused(second, cause, saved):
    with pytest.raises(InputError, match=f"second.csv, {cause}"):
        read_dataset(saved("key,x,a,b\nu,1,1,2\n"), labels="a,b", features=saved(second, "second.csv"))


def test_a_named_index_gives_the_ids(assert_same):
    data = read_dataset(SAMPLES / "long.csv", id="trip", long="way,rank")
    again = read_dataset(data.X.join(data.y), labels=data.labels)
    assert_same(again, data)
    assert again.ids["trip"].tolist() == data.ids["trip"].tolist()
