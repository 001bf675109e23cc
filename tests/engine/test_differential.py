"""The fast engine against Mulan and Weka themselves: equal bits, and equal confidences to the last bit."""

import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from recipes import (
    assert_engines_agree,
    assert_same,
    fitted,
    forest,
    logistic,
    predicted,
    predicted_together,
    weka_base,
)
from samples import awkward_data

from lrml_weka.data.dataset import dataset_of
from lrml_weka.data.schema import Numeric
from lrml_weka.errors import InputError
from lrml_weka.jvm import bridge
from lrml_weka.orders.relations import from_positions, rank_by_score

BASES = [forest(1), forest(3), forest(10), logistic(), logistic(2.0)]


@pytest.mark.parametrize("seed", range(24))
@pytest.mark.slow
def test_awkward_data(seed):
    data = awkward_data(seed, missing=seed % 4 == 3)
    # The same columns, with gaps: a forest grown on complete data may still meet missing values.
    x = np.vstack([data.x[-30:], awkward_data(seed, missing=True).x[-30:]])
    train = data.take(np.arange(max(2, len(data) - 20)))
    streamed = assert_engines_agree(train, x, BASES, threads=1 + seed % 3)
    for recipe, expected in streamed.items():
        kept = pickle.loads(pickle.dumps(fitted(recipe, train, threads=2)))
        assert_same(kept.predict(data.features, x, expected.bits.shape[1]), expected, recipe)


def test_more_distinct_values_than_one_summary_word_covers():
    random = np.random.default_rng(1)
    x = random.normal(size=(9500, 2))
    relations = from_positions(rank_by_score(x + random.normal(size=x.shape)))
    data = dataset_of("wide range", (Numeric("a"), Numeric("b")), x, ("p", "q"), relations)
    assert_engines_agree(data.take(np.arange(9000)), x[9000:], [forest(2)])


@pytest.mark.parametrize("base", [weka_base("weka.classifiers.trees.J48"), weka_base(forest(3).base, weka="current")])
def test_other_classifiers_are_streamed_through_weka(base):
    data = awkward_data(4, rows=60, labels=3)
    results = assert_engines_agree(data, data.x, [base], threads=2)
    assert {result.kernels for result in results.values()} == {("weka",)}


@pytest.mark.parametrize("seed", [0, 7, 2**31 - 2, -5])
def test_forests_of_other_seeds(seed):
    data = awkward_data(4, rows=60, labels=3)
    usual, other = forest(3), forest(3, seed)
    results = assert_engines_agree(data, data.x, [usual, other])
    assert (results[usual].confidences != results[other].confidences).any()


@pytest.mark.parametrize("learner", ["br", "ecc", "rakel"])
def test_the_seed_reaches_wrapped_classifiers_and_learners(learner):
    data = awkward_data(4, rows=60, labels=4)
    wrapped = "weka.classifiers.meta.FilteredClassifier -F weka.filters.AllFilter -W weka.classifiers.trees.RandomTree"
    recipe = weka_base(wrapped if learner == "br" else "weka.classifiers.trees.J48", learner=learner, streamed=False)
    train = data.take(np.arange(30))
    first, again, other = (predicted(replace(recipe, seed=seed), train, data.x).confidences for seed in (2, 2, 3))
    assert (first == again).all()
    assert (first != other).any()


def test_recipes_that_run_together_answer_as_they_do_alone():
    data = awkward_data(4, rows=60, labels=3).top(1)
    by_name = weka_base(forest(3).base, learner="rpc")
    mixed = [
        by_name,
        replace(by_name, trees=3),
        replace(by_name, seed=2),
        replace(by_name, weka="current"),
        replace(by_name, learner="br", streamed=False),
        replace(by_name, learner="br"),
        forest(3),
        forest(3),
        forest(2, seed=2),
        logistic(),
        logistic(2.0),
    ]
    for recipe, together in zip(mixed, predicted_together(mixed, data, data.x, 2), strict=True):
        assert_same(together, predicted(recipe, data, data.x), recipe)


def test_a_feature_that_overflows_is_named():
    x = np.column_stack([np.zeros(12), np.linspace(1.6e308, 1.7e308, 12)])
    relations = from_positions(np.tile([[1.0, 2.0], [2.0, 1.0]], (6, 1)))
    data = dataset_of("huge", (Numeric("a"), Numeric("b")), x, ("p", "q"), relations)
    for recipe in (forest(2), logistic(), replace(forest(2), streamed=False, kernel="weka")):
        with pytest.raises(InputError, match=r"feature 'b' has values as large as 1.7e\+308.*rescale"):
            predicted(recipe, data, x)


@pytest.mark.parametrize("share", [0.002, 0.05, 0.6])
@pytest.mark.parametrize("seed", [4, 6])
def test_forests_with_missing_values_stay_on_the_kernel(seed, share):
    data = awkward_data(seed, rows=400, labels=2)
    gaps = replace(data, x=np.where(np.random.default_rng(seed).random(data.x.shape) < share, np.nan, data.x))
    assert np.isnan(gaps.x).any()
    x = np.vstack([gaps.x, awkward_data(seed, missing=True, rows=400, labels=2).x])
    results = assert_engines_agree(gaps, x, [forest(3)])
    assert {result.kernels for result in results.values()} == {("forest",)}


def test_a_forest_with_fractional_weights_still_loads():
    kept = np.load(Path(__file__).with_name("kept-fractional-forest.npz"))
    model = bridge.JavaModel("thesis", parts=bridge.ModelParts("br", kept["ints"], kept["doubles"], b""))
    answer = model.predict((Numeric("a"), Numeric("b")), kept["x"], 2)
    np.testing.assert_array_equal(answer.confidences, kept["mulan"])


@pytest.mark.parametrize(("rows", "width"), [(41, 25), (300, 19), (1100, 9)])
def test_logistic_on_wide_long_and_separable_data(rows, width):
    random = np.random.default_rng(rows)
    x = random.standard_cauchy(size=(rows, width))
    features = tuple(Numeric(f"f{index}") for index in range(width))
    data = dataset_of("separable", features, x, ("p", "q"), from_positions(rank_by_score(x[:, :2])))
    assert_engines_agree(data, random.normal(size=(50, width)), [logistic(), logistic(0.0)])
