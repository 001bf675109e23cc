"""Tables with a row for each case and label, beyond their samples."""

import re
import shlex
import warnings
from dataclasses import replace

import numpy as np
import pytest

from lrml_weka import read_dataset
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.reading.datasets import read
from lrml_weka.errors import InputError, LrmlWarning

pytestmark = pytest.mark.filterwarnings("error::lrml_weka.errors.LrmlWarning")
LONG = {"id": "id", "long": "way,n"}
FARES = "id,way,n,x,fare,seat\nu,bus,1,7,2.5,hard\nu,tram,2,7,3,soft\nv,tram,1,8,4,hard\nv,cab,2,8,,soft\n"
PER_LABEL = {**LONG, "per_label": "fare,seat"}


def test_each_label_gets_its_own_feature(saved):
    X = read_dataset(saved(FARES), **PER_LABEL).X
    assert list(X) == ["x", "fare_bus", "fare_cab", "fare_tram", "seat_bus", "seat_cab", "seat_tram"]
    np.testing.assert_array_equal(X.iloc[:, :4], [[7, 2.5, np.nan, 3], [8, np.nan, np.nan, 4]])
    assert X.seat_tram.tolist() == ["soft", "hard"]


def new_x(saved, text):
    found = read(saved(FARES, "training.csv"), ReadOptions.of(**LONG, per_label="fare", ignore="seat"))
    remembered = ReadOptions.from_json(found.options.to_json())
    return replace(found.data.schema, reading=remembered).transform(saved(text)).x


@pytest.mark.parametrize(
    "text",
    [
        "fare,way,id,x\n9,tram,w,1\n5,bus,w,1\n",
        "id,way,n,x,fare\nw,bus,,1,5\nw,cab,,,\nw,tram,,,9\n",
        "id,x,fare_tram,fare_cab,fare_bus\nw,1,9,,5\n",
    ],
)
def test_new_rows_give_the_same_features_without_their_outcomes(text, saved):
    np.testing.assert_array_equal(new_x(saved, text), [[1, 5, np.nan, 9]])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,way,x,fare\nw,bus,1,5\nw,boat,1,6\n", "line 3: 'boat' is not among the model's labels"),
        ("id,way,x,fare\nw,bus,1,5\nw,cab,2,6\n", "line 3: '2' in column 'x' differs from line 2"),
        ("id,way,x,fare\nw,bus,1,5\nw,bus,1,6\n", "line 3: '6' in column 'fare' differs from line 2"),
        ("way,x,fare\nbus,1,5\n", "the rows need their IDs"),
    ],
)
def test_new_rows_that_do_not_fit_are_refused(text, cause, saved):
    with pytest.raises(InputError, match=cause), warnings.catch_warnings(action="ignore"):
        new_x(saved, text)


def test_repeated_measurements_count_by_their_mean_in_any_order(saved):
    rows = "u,a,0.1\nu,a,0.2\nu,a,0.3\nu,b,0.3\nu,b,0.2\nu,b,0.1\nu,c,\nu,c,5\n"
    with pytest.warns(LrmlWarning, match="5 of the rows repeat an ID and a label, as line 3 does line 2"):
        data = read_dataset(saved("id,way,n\n" + rows), **LONG, values="costs")
    np.testing.assert_allclose(data.truth.values.numbers, [[0.2, 0.2, 5]])
    assert data.y.to_numpy().tolist() == [[1, 1, 3]]


def test_the_columns_with_a_part_survive(saved):
    rows = "u,a,1,2,p,9,some words\nu,b,2,,,,\nv,a,2,0.5,q,3,more\nv,b,1,0.5,q,3,more\n"
    data = read_dataset(saved("id,way,n,w,g,f,t\n" + rows), **LONG, weight="w", group="g", folds="f", text="t")
    assert [part.tolist() for part in (data.weights, data.groups, data.folds)] == [[2, 0.5], [0, 1], [1, 0]]
    assert (data.x.tolist(), data.ids["id"].tolist()) == ([["some words"], ["more"]], ["u", "v"])


@pytest.mark.parametrize("flag", ["weight", "group", "folds", "text"])
def test_a_column_with_a_part_may_not_vary_within_a_case(flag, saved):
    with pytest.raises(InputError, match=f"line 3: '2' in column 'c' differs from line 2.*{flag}= has one value"):
        read_dataset(saved("id,way,n,c\nu,a,1,1\nu,b,2,2\n"), **LONG, **{flag: "c"})


@pytest.mark.parametrize(
    ("text", "keywords", "cause"),
    [
        ("id,day,way,n\nu,1,a,1\nu,,b,2\nv,1,a,1\nv,,b,2\n", {"id": "id,day"}, "line 3.*needs an ID in every row"),
        ("id,p,q,n\nu,a+b,c,1\nu,a,b+c,2\n", {"long": "p,q,n"}, r"join to the one label 'a\+b\+c'"),
        ("id,way,n,f,f_a\nu,a,1,5,0\nu,b,2,6,0\n", {"per_label": "f"}, "a second column named 'f_a'"),
        ("id,way,n,f\nu,a,1,5\nu,b,2,6\nv,a,1,7\nv,b,2,low\n", {"per_label": "f"}, "line 5: 'low' in column 'f'"),
        ("id,way,n\nu,a,1\nu,b,2\n", {"per_label": "n"}, "cannot take 'n'"),
        ("id,L1,L2,f\nu,1,2,5\n", {"long": None, "per_label": "f"}, "a row for each label needs long="),
    ],
)
def test_a_fault_is_refused_with_its_cause(text, keywords, cause, saved):
    with pytest.raises(InputError, match=cause):
        read_dataset(saved(text), **LONG | keywords)


def test_scores_that_look_like_positions_are_shown_as_they_were_read(saved):
    with pytest.warns(LrmlWarning, match="line 2 is a > b.*values=.scores"):
        read_dataset(saved("id,way,points\nu,a,1\nu,b,2\n"), id="id", long="way,points")


def test_a_second_outcome_among_the_labels_features_is_pointed_out(saved, lrml):
    times = np.random.default_rng(0).random((30, 3))
    cells = zip(np.ndindex(30, 3), times.argsort().argsort().flat, times.flat, strict=True)
    path = saved("id,way,n,z,secs\n" + "".join(f"u{at[0]},w{at[1]},{n + 1},0,{secs}\n" for at, n, secs in cells))
    command = ["inspect", path, "--id", "id", "--long", "way,n", "--per-label", "secs", "--ignore", "z"]
    advice = re.search(r"--ignore \S+", lrml(*command).err)[0]
    assert advice == "--ignore z,secs"
    assert lrml(*command, *shlex.split(advice), "--json")["features"] == []
