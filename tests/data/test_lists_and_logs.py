"""Columns of lists or single choices, and logs of comparisons, beyond their samples."""

import csv
import io
import re
import shlex
import tracemalloc

import numpy as np
import pandas as pd
import pytest

from lrml_weka import read_dataset
from lrml_weka.data.reading.datasets import load
from lrml_weka.errors import InputError, LrmlWarning
from lrml_weka.experiments.inspection import inspect
from lrml_weka.orders.notation import format_orders

pytestmark = pytest.mark.filterwarnings("error::lrml_weka.errors.LrmlWarning")
CHOICES = {"labels": "c", "values": "choices"}
SCORED = {"pairs": "left,right,left_points,right_points"}
SCORED_HEAD = "x,left,right,left_points,right_points\n"


def orders_in(source, **keywords):
    data = read_dataset(source, **keywords)
    return format_orders(data.relations, data.labels, ties=data.preferences.ties)


def column_of(*cells):
    csv.writer(text := io.StringIO()).writerows([("x", "c"), *((0.5, cell) for cell in cells)])
    return text.getvalue()


@pytest.mark.parametrize(
    ("cells", "orders"),
    [
        (["['b', 'a']", "[]", "['a', 'b', None]"], ["b > a", "?", "a > b"]),
        (['["b","\\u00e9"]', '["b", "a\\/c", null]'], ["b > é", "b > a/c"]),
        (["[2 0 1]", "[ 1 10]", "[2. 1.]"], ["2 > 0 > 1", "1 > 10", "2 > 1"]),
        (["['night train' 'bus'\n 'tram']"], ["night train > bus > tram"]),
        (["[2.0, 1.0, nan]"], ["2 > 1"]),
        (["[np.int64(2), np.int64(1)]", "[np.str_('a)'), np.str_('1')]"], ["2 > 1", "a) > 1"]),
        (["('b', 'a')", "('a',)", 'c("a", "b")', "{b,a}"], ["b > a", "?", "a > b", "b > a"]),
        (["[night train, bus]", "[bus, it's]", "[night train]"], ["night train > bus", "bus > it's", "?"]),
        (["""["it's", 'a, b', '[c]; d']"""], ["it's > a, b > [c]; d"]),
        (["(a);(b)", "(b);(a)"], ["(a) > (b)", "(b) > (a)"]),
        (["b|a|c", "a|b"], ["b > a > c", "a > b"]),
        (["night train", "bus", ""], ["night train > bus", "bus > night train", "?"]),
        (["2.0", "1", "3"], ["2 > 1 | 2 > 3", "1 > 2 | 1 > 3", "3 > 1 | 3 > 2"]),
        (["a>b", "b>a"], ["a > b", "b > a"]),
    ],
)
def test_a_column_of_choices(cells, orders, saved):
    assert [order.replace('"', "") for order in orders_in(saved(column_of(*cells)), **CHOICES)] == orders


def test_a_frames_own_lists():
    frame = pd.DataFrame({"x": [0.5, 0.7, 0.9], "c": [["b", "a"], np.array(["a", "b"]), ("b", "a")]})
    assert orders_in(frame, **CHOICES) == ["b > a", "a > b", "b > a"]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["[1, 2]", "[2, 1]", "[1, 2"], "line 4.*no list in brackets"),
        (["[[1, 2], [3]]"], "no plain list"),
        (["{'a': 1, 'b': 2}"], "no plain list"),
        (["{1, 2}", "{'a', 'b'}"], "is a set, which has no order"),
        (["[1 2 ... 8 9]"], "cut short"),
        (["[0, 2, 0]"], "repeats the label '0'"),
    ],
)
def test_a_column_that_is_no_plain_lists(cells, cause, saved):
    with pytest.raises(InputError, match=cause):
        read_dataset(saved(column_of(*cells)), **CHOICES)


@pytest.mark.parametrize(
    ("cells", "note"),
    [
        (["a-b-c", "b-a-c"], "one chosen label.*join their labels with ';'"),
        (["312", "123", "231"], "one chosen label"),
        (["Paris, France", "Rome, Italy"], "read as lists, such as 'Paris > France'"),
        (["a b", "b a c"], "read as lists"),
    ],
)
def test_cells_that_may_be_lists_or_names_are_shown_as_they_were_read(cells, note, saved):
    with pytest.warns(LrmlWarning, match=note):
        read_dataset(saved(column_of(*cells * 3)), **CHOICES)


@pytest.mark.parametrize(
    ("text", "flags", "status", "first"),
    [
        (column_of("b;a;None", "a;b;-"), "--labels c --values choices", 0, "b > a"),
        ("x,c1,c2,c3,c4\n1,2,1,0,0\n2,1,2,3,0\n", "--labels c* --values choices", 2, "2 > 1"),
        ("x,a,b,c\n1,2,-99,1\n", "--labels a,b,c", 2, "c > a"),
        ("x,L1,L2,L3\n1,2,99,1\n", "", 2, "L3 > L1"),
        ("x,a,b,c\n1,7,crash,5\n2,lost,1,2\n", "--labels a,b,c --values costs --na lost", 2, "c > a"),
    ],
)
def test_the_advised_marks_of_an_empty_cell(text, flags, status, first, saved, lrml):
    command = ["inspect", saved(text), *shlex.split(flags)]
    advice = re.search(r"--na[ =][\w,-]+", lrml(*command, status=status).err)[0]
    assert lrml(*command, *shlex.split(advice), "--json")["first_row"] == first
    assert "--na" not in lrml(*command, *shlex.split(advice)).err


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("x,loser,winner\n1,a,b\n2,b,c\n3,c,a\n", "--pairs winner,loser"),
        ("x,pref_2,pref_1\n1,a,b\n2,b,c\n3,c,a\n", "--labels pref_1,pref_2 --values choices"),
        (
            "x,HomeTeam,AwayTeam,AwayGoals,HomeGoals\n1,a,b,2,0\n2,b,a,1,1\n",
            "--pairs HomeTeam,AwayTeam,HomeGoals,AwayGoals",
        ),
        ("x,left,right,loser\n1,a,b,a\n2,b,c,c\n3,c,a,a\n", ""),
        ("x,item1,item2,y\n1,a,b,0\n2,b,c,1\n3,c,a,1\n", ""),
        ("x,owns\n1,car;dog\n2,car;cat;dog\n", ""),
        ('x,order\n1,"[2, 1, 3]"\n2,"[1, 2, 3]"\n', ""),
    ],
)
def test_flags_are_suggested_only_where_the_file_bears_them_out(text, flags, saved):
    with pytest.raises(InputError, match="found no rankings") as caught:
        load(saved(text))
    assert str(caught.value).partition("It looks like a file for ")[2] == flags


def test_two_scores_decide_a_comparison(saved):
    path = saved(SCORED_HEAD + "1,a,b,1,2\n2,b,c,3,3\n3,c,a,,1\n4,c,a,True,False\n")
    with pytest.warns(LrmlWarning, match='one game a row.*values="counts"'):
        assert orders_in(path, **SCORED) == ["b > a", "b = c", "?", "c > a"]
    assert orders_in(path, **SCORED, values="costs") == ["a > b", "b = c", "?", "a > c"]


def test_scores_in_the_other_order_than_their_labels_are_refused(saved):
    with pytest.raises(InputError, match="so 'left_points' before 'right_points'"):
        read_dataset(saved(SCORED_HEAD + "1,a,b,1,2\n"), pairs="left,right,right_points,left_points")


def test_a_label_may_share_a_columns_name_where_both_meanings_agree(saved):
    assert orders_in(saved("x,A,B,won\n1,A,B,A\n2,A,B,B\n3,C,B,A\n"), pairs="A,B,won") == ["A > B", "B > A", "C > B"]


def test_a_winner_that_is_a_column_in_one_row_and_a_label_in_another_is_refused(saved):
    with pytest.raises(InputError, match="both a label and a column"):
        read_dataset(saved("x,A,B,won\n1,B,A,A\n2,A,B,A\n"), pairs="A,B,won")


def test_a_log_keeps_its_weights_groups_folds_and_texts(saved):
    path = saved("w,g,f,t,winner,loser\n2,u,7,one two,a,b\n0.5,v,3,three,b,c\n")
    data = read_dataset(path, pairs="winner,loser", weight="w", group="g", folds="f", text="t")
    assert [part.tolist() for part in (data.weights, data.groups, data.folds)] == [[2, 0.5], [0, 1], [1, 0]]
    assert (data.x.tolist(), data.truth.is_log) == ([["one two"], ["three"]], True)


def test_a_log_past_the_limit_of_all_pairs_is_inspected_in_little_memory(saved):
    rows = "".join(f"{row % 7 / 2},m{row % 200},m{(row + 1 + row % 9) % 200}\n" for row in range(25_000))
    path = saved("x,winner,loser\n" + rows)
    tracemalloc.start()
    try:
        found = inspect(data := read_dataset(path, pairs="winner,loser"), {}, 10)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 25_000 * 200**2 / 3
    assert (found["rows"], found["unknown_pairs"]) == (25_000, 25_000 * (19_900 - 1))
    assert [cost["learner"] for cost in found["cost"] if cost["allowed"]] == ["rpc", "ensemble"]
    with pytest.raises(InputError, match=r"about 10\.0 GB\. Use at most 6,250 rows.*blend"):
        _ = data.relations


def test_a_log_has_the_checksum_of_the_same_orders(saved):
    log = read_dataset(saved("x,l,r,won\n1,b,a,tie\n2,a,c,c\n3,b,c,\n"), pairs="l,r,won")
    assert log.checksum == read_dataset(saved("x,ranking\n1,a=b\n2,c>a\n3,\n")).checksum
