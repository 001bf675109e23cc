"""The fast engine against Mulan and Weka themselves: equal bits, and equal confidences to the last bit."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from samples import awkward_data

from lrml_weka import MultiLabelRanker, PairwiseRanker
from lrml_weka.data.dataset import Dataset, Feature
from lrml_weka.jvm import bridge
from lrml_weka.orders.relations import from_positions, rank_by_score

BASES = [{"trees": 1}, {"trees": 3}, {"trees": 10}, {"base": "logistic"}, {"base": "logistic", "ridge": 2.0}]


def recipes(data, engine, bases):
    labels = len(data.labels)
    shuffled = np.random.default_rng(0).permutation(labels * (labels - 1))
    learners = [
        MultiLabelRanker("br"),
        MultiLabelRanker("cc"),
        MultiLabelRanker("cc", chain=shuffled),
        MultiLabelRanker("clr"),
        MultiLabelRanker("clr", protocol="thesis"),
        PairwiseRanker(),
    ]
    defaults = {"base": "forest", "ridge": 1e-8, "engine": engine}
    return [ranker.set_params(**defaults | base)._recipe(labels) for ranker in learners for base in bases]


def assert_same(ours, theirs, context):
    np.testing.assert_array_equal(ours.predicted.bits, theirs.predicted.bits, err_msg=str(context))
    np.testing.assert_array_equal(ours.predicted.confidences, theirs.predicted.confidences, err_msg=str(context))


def assert_engines_agree(train, x, bases=BASES, threads=1):
    fast = recipes(train, "fast", bases)
    streamed = [recipe for recipe in fast if recipe.streamed]
    together = dict(zip(streamed, bridge.fit_predict(streamed, train, x, threads), strict=True))
    for recipe, reference in zip(fast, recipes(train, "mulan", bases), strict=True):
        ours = together.get(recipe) or bridge.fit_predict([recipe], train, x, 1)[0]
        assert_same(ours, bridge.fit_predict([reference], train, x, 1)[0], recipe)
    return together


@pytest.mark.parametrize("seed", range(24))
def test_awkward_data(seed):
    data = awkward_data(seed, missing=seed % 4 == 3)
    # The same columns, with gaps: a forest grown on complete data may still meet missing values.
    x = np.vstack([data.x[-30:], awkward_data(seed, missing=True).x[-30:]])
    train = data.take(np.arange(max(2, len(data) - 20)))
    streamed = assert_engines_agree(train, x, threads=1 + seed % 3)
    for recipe, expected in streamed.items():
        kept = pickle.loads(pickle.dumps(bridge.fit(recipe, train, threads=2)))
        assert_same(kept.predict(data.features, x, expected.predicted.bits.shape[1]), expected, recipe)


def test_more_distinct_values_than_one_summary_word_covers():
    random = np.random.default_rng(1)
    x = random.normal(size=(9500, 2))
    relations = from_positions(rank_by_score(x + random.normal(size=x.shape)))
    data = Dataset("wide range", (Feature("a"), Feature("b")), x, ("p", "q"), relations)
    assert_engines_agree(data.take(np.arange(9000)), x[9000:], [{"trees": 2}])


@pytest.mark.parametrize("base", [{"base": "weka.classifiers.trees.J48"}, {"weka": "current", "trees": 3}])
def test_other_classifiers_are_streamed_through_weka(base):
    data = awkward_data(4, rows=60, labels=3)
    results = assert_engines_agree(data, data.x, [base], threads=2)
    assert {result.kernels for result in results.values()} == {("weka",)}


def test_the_result_records_which_forest_ran():
    data = awkward_data(4, rows=60, labels=3)
    recipe = MultiLabelRanker(engine="fast")._recipe(3)
    assert bridge.fit_predict([recipe], data, data.x, 1)[0].kernels == ("forest",)
    gaps = replace(data, x=awkward_data(4, missing=True, rows=60, labels=3).x)
    assert bridge.fit_predict([recipe], gaps, data.x, 1)[0].kernels == ("weka",)
