import numpy as np
import pandas as pd
import pytest
from samples import learnable
from sklearn.model_selection import GridSearchCV, cross_val_score

from lrml_weka import InputError, MulanKFold, MultiLabelRanker, load_dataset, scorer
from lrml_weka.data.reading.datasets import load
from lrml_weka.jvm.calls import call

MEKA = "meka.classifiers.multilabel."


@pytest.mark.parametrize(
    ("learner", "correctness", "completeness"),
    [("ecc", 0.8644, 0.9867), ("lp", 0.9733, 1), ("rakel", 0.9867, 0.9978), ("ps", 0.9778, 1), ("mlknn", 0.9244, 1)],
)
@pytest.mark.slow
def test_mulans_other_learners_on_iris(lrml, learner, correctness, completeness):
    result = lrml("evaluate", "iris", "--learner", learner, "--base", "logistic", "--protocol", "thesis", "--json")
    assert (round(result["correctness"], 4), round(result["completeness"], 4)) == (correctness, completeness)


@pytest.mark.parametrize("learner", ["br", "cc"])
@pytest.mark.parametrize("name", ["iris", "glass"])
def test_meka_gives_mulans_bits(kebi, name, learner):
    data = load(name, data_dir=kebi)
    for train, test in MulanKFold(3).split(data.x):
        mulan, meka = (
            MultiLabelRanker(which, base="logistic", weka="current").fit(data.take(train)).predict_bits(data.x[test])
            for which in (learner, MEKA + learner.upper())
        )
        np.testing.assert_array_equal(meka.bits, mulan.bits)


def test_mekas_rakel_votes_become_shares():
    x, y = learnable(labels=4)
    confidences = MultiLabelRanker(MEKA + "RAkEL", base="logistic").fit(x, y).predict_bits(x * 0.1).confidences
    assert ((confidences > 0) & (confidences < 1)).any()


def test_a_meka_class_that_needs_another_jar_is_refused_with_the_way_to_add_it():
    with pytest.raises(InputError, match=r"BPNN.*Jama\.Matrix.*LRML_EXTRA_JARS"):
        MultiLabelRanker(MEKA + "BPNN").fit(*learnable())


@pytest.mark.parametrize("weka", ["thesis", "current"])
def test_base_options_are_applied(weka):
    x, y = learnable()
    by_line = MultiLabelRanker(base="weka.classifiers.trees.RandomForest -I 50", weka=weka).fit(x, y)
    by_size = {trees: MultiLabelRanker(trees=trees, weka=weka).fit(x, y) for trees in (10, 50)}
    assert (by_line.predict_pair_confidences(x) == by_size[50].predict_pair_confidences(x)).all()
    assert (by_line.predict_pair_confidences(x) != by_size[10].predict_pair_confidences(x)).any()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"base": "weka.classifiers.trees.RandomForest -ZZ 3"}, "-ZZ 3"),
        ({"base": "weka.classifiers.functions.Logistic -ZZ 3"}, "-ZZ 3"),
        ({"base": "weka.classifiers.functions.Logistic -ZZ 3", "weka": "current"}, "-ZZ 3"),
        ({"base": "weka.classifiers.trees.Nope"}, "unknown classifier 'weka.classifiers.trees.Nope'"),
        ({"base": "java.lang.String"}, "not a classifier"),
        ({"base": "weka.classifiers.functions.LinearRegression"}, "Cannot handle binary class"),
        ({"learner": MEKA + "BR -ZZ 3"}, "-ZZ 3"),
        ({"learner": "brr"}, "unknown learner 'brr'"),
        ({"learner": "cc", "chain": [0, 1, 2]}, "binary labels 0 to 5"),
        ({"chain": range(6)}, "option of cc"),
        ({"trees": 0}, "trees must be"),
        ({"ridge": float("nan")}, "ridge must be"),
        ({"threshold": 2}, "threshold must be"),
        ({"decoder": "best"}, "decoder must be"),
        ({"n_jobs": 0}, "n_jobs"),
    ],
)
def test_bad_settings_are_refused_by_name(settings, message):
    with pytest.raises(InputError, match=message):
        MultiLabelRanker(**settings).fit(*learnable())


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        ([[1], [2]], [[0, 1], [1, 0]], "start at 1"),
        ([[1], [np.inf]], [[1, 2], [2, 1]], "row 1: 'inf' in column 'A1' is infinite"),
        ([[1]], [[1, 2], [2, 1]], "X has 1 rows, but y has 2"),
        ([[1]], [[1]], "at least two labels"),
        ([[1]], [["a", "b"]], "position as a number"),
        ([[1]], [[[0, 1], [1, 0]]], "cycle"),
        ([[1]], [[np.nan, 1]], "no row that prefers"),
        ([1, 2], [[1, 2], [2, 1]], "shape"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), [[1, 2]], "two columns named 'a'"),
    ],
)
def test_bad_arrays_are_refused(x, y, message):
    with pytest.raises(InputError, match=message):
        MultiLabelRanker().fit(x, y)


def test_frames_are_matched_by_name():
    x, y = load_dataset("iris")
    ranker = MultiLabelRanker().fit(x.assign(kind="plain"), y)
    assert ranker.score(x.assign(kind="plain"), y.iloc[:, ::-1]) == ranker.score(x.assign(kind="plain"), y)
    with pytest.raises(InputError, match="no column is named 'kind'"):
        ranker.predict(x)
    with pytest.raises(InputError, match="'new' in column 'kind' is not among the values that the model knows"):
        ranker.predict(x.assign(kind="new"))


@pytest.mark.parametrize("engine", ["mulan", "fast"])
def test_a_reversed_chain_answers_in_column_order(engine):
    x, y = learnable()
    ranker = MultiLabelRanker("cc", chain=range(5, -1, -1), engine=engine).fit(x, y)
    assert ranker.score(x, y) > 0.95
    assert (ranker.predict_pair_confidences(x) != MultiLabelRanker("cc").fit(x, y).predict_pair_confidences(x)).any()


def test_too_many_models_are_refused_before_training():
    with pytest.raises(InputError, match=r"40 labels need 1,217,580 models.*such as br"):
        MultiLabelRanker("clr").fit(*learnable(labels=40))


@pytest.mark.slow
def test_the_splitter_gives_the_thesis_figure_in_parallel():
    ranker = MultiLabelRanker(base="logistic", protocol="thesis")
    scores = cross_val_score(ranker, *load_dataset("iris"), cv=MulanKFold(), scoring=scorer("correctness"), n_jobs=2)
    assert round(scores.mean(), 4) == 0.8422


def test_grid_search_over_the_ridge():
    search = GridSearchCV(MultiLabelRanker(base="logistic"), {"ridge": [1e6, 0.01]}, cv=MulanKFold(3))
    x, y = learnable()
    assert search.fit(x, y).best_params_ == {"ridge": 0.01}
    assert scorer("completeness")(search, x, y) > 0.9


@pytest.mark.parametrize(("rows", "folds", "seed"), [(17, 3, 1), (64, 10, -5), (1000, 7, 2**40)])
def test_folds_equal_wekas(rows, folds, seed):
    def wekas(find):
        data = find("weka.core.Instances")("rows", find("java.util.ArrayList")([find("weka.core.Attribute")("row")]), 0)
        for row in range(rows):
            data.add(find("weka.core.DenseInstance")(1.0, [float(row)]))
        data.randomize(find("java.util.Random")(seed))
        parts = [(data.trainCV(folds, fold), data.testCV(folds, fold)) for fold in range(folds)]
        return [[list(part.attributeToDoubleArray(0)) for part in pair] for pair in parts]

    ours = [[part.tolist() for part in pair] for pair in MulanKFold(folds, seed=seed).split(range(rows))]
    assert ours == call("thesis", wekas)


def test_named_truth_columns_are_matched_or_refused():
    x, y = learnable(labels=3)
    named = pd.DataFrame(y, columns=["a", "b", "c"])
    ranker = MultiLabelRanker(engine="fast").fit(x, named)
    assert ranker.score(x, named[["c", "a", "b"]]) == ranker.score(x, y)
    with pytest.raises(InputError, match=r"the model's labels are \['a', 'b', 'c'\]"):
        ranker.score(x, named[["c", "a", "b"]].rename(columns={"b": "B"}))
