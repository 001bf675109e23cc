"""A test set takes on the training data's features and labels."""

from dataclasses import replace

import numpy as np
import pytest

from lrml_weka import MultiLabelRanker, load_model, save_model
from lrml_weka.data.loading import read_dataset
from lrml_weka.data.matching.datasets import aligned, aligned_truth
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.reading.datasets import load_test
from lrml_weka.data.truth import Truth
from lrml_weka.errors import InputError, LrmlWarning
from lrml_weka.orders.notation import format_orders

pytestmark = pytest.mark.filterwarnings("error::lrml_weka.errors.LrmlWarning")


@pytest.fixture
def read(saved):
    return lambda content, **keywords: read_dataset(saved(content), **keywords)


def test_features_and_labels_are_matched_by_name(read):
    train = read("x,area,a,b,c\n1,city,1,2,3\n2,town,3,2,1\n", labels="a,b,c", values="costs")
    test = read("w,c,extra,area,a,x\n2.5,5,0,town,9,7\n3,4,0,,4,8\n", labels="c,a", values="costs", weight="w")
    found = aligned(test, train)
    assert (found.schema, found.schema.roles, found.weights.tolist()) == (train.schema, {"weights": "w"}, [2.5, 3])
    np.testing.assert_array_equal(found.x, [[7, 1], [8, np.nan]])
    np.testing.assert_array_equal(found.truth.values.numbers, [[9, np.nan, 5], [4, np.nan, 4]])
    assert np.argwhere(found.relations).tolist() == [[0, 2, 0]]
    assert np.argwhere(found.ties).tolist() == [[1, 0, 2], [1, 2, 0]]


def test_listed_pairs_stay_listed(read):
    train, test = read("x,ranking\n1,a>b>c\n"), read("x,ranking\n1,c>b\n2,b>c\n")
    truth = aligned_truth(replace(test, truth=Truth(test.truth.pairs)), train.schema)
    assert truth.is_log
    assert format_orders(truth.dense.relations, train.labels) == ["c > b", "b > c"]


def test_an_unseen_value_becomes_missing_with_a_note(read):
    train, test = read("area,L1,L2\ncity,1,2\ntown,1,2\n"), read("area,L1,L2\nfarm,1,2\ntown,1,2\nfarm,1,2\n")
    with pytest.warns(LrmlWarning, match="2 cells in column 'area' passed as missing.*'farm'"):
        np.testing.assert_array_equal(aligned(test, train).x.ravel(), [np.nan, 1, np.nan])


@pytest.mark.parametrize(
    ("train", "test", "expected"),
    [
        ('"zip:{10115,01067}"\n10115', "zip\n01067\n?\n10115", [1, np.nan, 0]),
        ("zip\n5", "zip:nominal\n10\n9\n?", [10, 9, np.nan]),
        ("zip\nnorth", "zip\n?", [np.nan]),
        ("zip:nominal\n2020-01-01\n2020-01-02", "zip\n2020-01-02", [1]),
    ],
)
def test_a_column_of_another_kind_is_converted(train, test, expected, read):
    train, test = (read(with_rankings(text)) for text in (train, test))
    np.testing.assert_array_equal(aligned(test, train).x.ravel(), expected)


def test_the_training_data_say_what_is_a_tick_box(read):
    head = "Respondent ID,Own,,Order,\n,Car,Bikes,a,b\n"
    keywords = {"labels": "a,b", "values": "positions"}
    train, test = read(head + "1,Car,1,1,2\n2,,2,1,2\n", **keywords), read(head + "3,,4,1,2\n4,,,1,2\n", **keywords)
    np.testing.assert_array_equal(aligned(test, train).x, [[0, 4], [0, np.nan]])


def test_categories_become_text(read):
    train, test = read("q,x,L1,L2\nwhy,1,1,2\n", text="q"), read("x,q,L1,L2\n2,how,1,2\n3,,1,2\n")
    assert aligned(test, train).x.tolist() == [["how", 2], ["", 3]]


@pytest.mark.parametrize(
    ("train", "test", "cause"),
    [
        ("x\n1", "z\n1", "no column is named 'x'; the columns are 'z'"),
        ("x\n1", "x\nbig", "'big' in column 'x' is not a number; the model has this column as numeric"),
        ("x\nbig", "x\n1", "'1' in column 'x' is not among the values that the model knows: 'big'"),
        ("x:nominal\n1\n01", "x\n1", "could be any of '01', '1'"),
    ],
)
def test_features_that_do_not_fit_are_refused(train, test, cause, read):
    with pytest.raises(InputError, match=cause):
        aligned(read(with_rankings(test)), read(with_rankings(train)))


def test_rankings_that_do_not_fit_are_refused(read):
    with pytest.raises(InputError, match="ranks 'c', but the labels of the training data are 'a', 'b'"):
        aligned(read("x,ranking\n1,a>c\n"), read("x,ranking\n1,a>b\n"))
    with pytest.raises(InputError, match="one holds costs and the other scores"):
        aligned(*(read("x,a,b\n1,3,4\n", labels="a,b", values=values) for values in ("costs", "scores")))


def test_what_has_no_names_is_matched_by_position(read):
    train, test = read("A1,A2,L1,L2\n1,2,1,2\n"), read("q,p,rank:b,rank:a\n3,4,2,1\n")
    train = replace(train, schema=replace(train.schema, named_features=False, named_labels=False))
    found = aligned(test, train)
    assert (found.x.tolist(), format_orders(found.relations, found.labels)) == ([[3, 4]], ["L2 > L1"])
    with pytest.raises(InputError, match="1 features, but the model is expecting 2"):
        aligned(read("q,L1,L2\n1,1,2\n"), train)


def test_a_surveys_features_are_known_by_their_questions(read, saved):
    def survey(questions, cells):
        head = f"StartDate,Status,Q1,Q2,ranking\nStart Date,Status,{questions},Order\n"
        return f"{head}x,0,{cells},a>b\n"

    train, swapped = read(survey("Age,Area", "30,town")), survey("Area,Age", "town,40")
    for test in (read(swapped), load_test(saved(swapped), ReadOptions(), train.schema)):
        with pytest.warns(LrmlWarning, match="took 'Q2', 'Q1' for the model's 'Q1', 'Q2', which ask the same"):
            assert aligned(test, train).x.tolist() == [[40, 0]]
    with pytest.raises(InputError, match="'Q1' asks 'Miles', but the model's asked 'Age'"):
        aligned(read(survey("Miles,Area", "3,town")), train)


def test_a_test_file_has_the_kinds_of_the_training_file_and_may_lack_its_roles(read, saved):
    keywords = {"id": "n", "weight": "w", "folds": "f", "ignore": "note"}
    towns = "".join(f"{at},1,{at % 2},x,t{at % 12},5more,1,2\n" for at in range(24))
    train = read(f"n,w,f,note,town,doors:nominal,L1,L2\n{towns}24,1,0,x,t0,2,1,2\n", **keywords)
    path = saved(
        "extra,town,doors,L1,L2\n" + "".join(f"e{at},t{at},2,1,2\n" for at in range(11)) + "inf,t11,5more,1,2\n"
    )
    with pytest.warns(LrmlWarning, match="no column 'w' for --weight, so its rows count alike"):
        test = aligned(load_test(path, ReadOptions.of(**keywords), train.schema), train)
    assert (test.weights, test.X["town"].tolist()) == (None, [f"t{at}" for at in range(12)])
    assert test.X["doors"].tolist() == ["2"] * 11 + ["5more"]


def with_rankings(column):
    heading, *cells = column.split("\n")
    return f"{heading},L1,L2\n" + "".join(f"{cell},1,2\n" for cell in cells)


def test_a_ranker_and_its_file_remember_the_questions(read, tmp_path):
    head = "StartDate,Status,Q1,Q2,ranking\nStart Date,Status,{},Order\n"
    train = read(head.format("Age,Miles") + "x,0,20,70,a>b\nx,0,70,20,b>a\n" * 3)
    save_model(ranker := MultiLabelRanker().fit(train), tmp_path / "model.lrml")
    for one in (ranker, load_model(tmp_path / "model.lrml")):
        with pytest.warns(LrmlWarning, match="which ask the same"):
            assert one.predict(read(head.format("Miles,Age") + "x,0,70,20,a>b\n")).tolist() == [[1, 2]]
