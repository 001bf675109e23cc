import pytest

from lrml_weka.data.options import ReadOptions
from lrml_weka.data.reading.datasets import load, read_predictions
from lrml_weka.errors import InputError

PAIRS = ("a>b", "b>a", "a>c", "c>a", "b>c", "c>b")


def arff(relation, names, rows, kind="{0,1}"):
    attributes = "".join(f"@attribute {name} {'numeric' if name == 'x' else kind}\n" for name in names)
    return f"@relation '{relation}'\n{attributes}@data\n{rows}\n"


def xml(names):
    labels = "".join(f'<label name="{name}"/>' for name in names)
    return f'<labels xmlns="http://mulan.sourceforge.net/labels">{labels}</labels>'


@pytest.mark.parametrize(
    "text",
    [
        arff("r: -C 2", ["a>b", "b>a", "x"], "0,1,7"),
        arff("r: -split-number 3 -C -2", ["x", "a>b", "b>a"], "7,0,1"),
        arff("r: -C -2", ["a>b-", "b>a-", "x"], "0,1,7"),
        arff("r: -C 2", ["a>b", "b>a", "x"], "0,1,7", kind="{1,0}"),
        arff("r: -C 2", ["a>b", "b>a", "x"], "{1 1, 2 7}"),
        arff("r: -C 2", ["a>b", "b>a", "x"], "{0 0, 2 7}", kind="{1,0}"),
        arff("no label list", ["a>b", "x", "b>a"], "0,7,1"),
        "a>b,x,b>a\n0,7,1\n",
    ],
)
def test_pair_columns_are_read_by_name_and_value(text, saved):
    data = load(saved(text))
    assert (data.labels, data.x.tolist()) == (("a", "b"), [[7]])
    assert data.relations.tolist() == [[[False, False], [True, False]]]


def test_mulan_labels_have_the_order_of_the_arff(saved):
    path = saved(arff("r", ["x", "b>a", "a>b"], "7,1,0"), "data.arff")
    assert load(path, ReadOptions(xml=saved(xml(["a>b", "b>a"]), "labels.xml"))).labels == ("b", "a")


def test_an_ordinary_multi_label_file_is_refused(saved, refused):
    refused(arff("r: -C 2", ["happy", "sad", "x"], "1,0,7"), 2, "labels are not pairs")
    saved(xml(["happy", "sad"]), "data.xml")
    refused(arff("r", ["x", "happy", "sad"], "7,1,0"), 3, "labels are not pairs", read=read_predictions)


def test_a_missing_pair_is_named(refused):
    refused(arff("r: -C 5", [*PAIRS[:5], "x"], "1,0,1,0,1,7"), 2, "lacks 'c>b'")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<labels>", "not valid XML"),
        ("<other/>", "not a Mulan label file"),
        ('<!DOCTYPE l [<!ENTITY a "a>b">]><labels><label name="&a;"/></labels>', "entities"),
        (xml(["a>z"]), "no column is named 'a>z'"),
    ],
)
def test_a_faulty_label_file_is_refused(content, cause, saved):
    saved(content, "data.xml")
    with pytest.raises(InputError, match=cause):
        load(saved(arff("r", ["x", "a>b", "b>a"], "7,1,0")))


@pytest.mark.parametrize(
    ("row", "cause"), [("1,1,0,0,0,0", "conflict"), ("1,0,0,1,1,0", "cycle"), ("0.5,0.49,0,0,0,0", "0 or 1")]
)
def test_a_prediction_may_hold_what_a_truth_may_not(row, cause, saved, refused):
    text = arff("r: -C 6", [*PAIRS, "x"], f"{row},7", kind="numeric")
    refused(text, 10, cause)
    predicted, scores = read_predictions(saved(text)).predicted, [float(cell) for cell in row.split(",")]
    assert predicted.confidences.tolist() == [scores]
    assert predicted.bits.tolist() == [[score >= 0.5 for score in scores]]


def test_a_score_outside_the_unit_interval_is_refused(refused):
    refused(arff("r: -C 2", ["a>b", "b>a"], "3,0", "numeric"), 5, "from 0 to 1", read=read_predictions)


def test_fold_files_take_their_label_names_from_the_caller(saved, refused):
    text = arff("Predictions", ["Y0", "Y1", "P0", "P1"], "1,0,0.2,0.9", "numeric")
    assert read_predictions(saved(text)).data.labels == ("L1", "L2")
    named = read_predictions(saved(text), ReadOptions(["tea", "milk"]))
    assert (named.data.labels, named.data.features) == (("tea", "milk"), ())
    assert named.predicted.bits.tolist() == [[False, True]]
    refused(text, 2, "needs 2 different names", read=read_predictions, labels=["a", "b", "c"])
    refused(text.replace("1,0,0.2", "1,1,0.2"), 7, "not pairs", read=read_predictions)
