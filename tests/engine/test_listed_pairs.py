"""rpc, and br that skips, learn from listed pairs what they learn from the dense array."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from recipes import assert_same, examples, fitted, forest, logistic, on_mulan, predicted, predicted_together, weka_base
from samples import awkward_data

from lrml_weka import MultiLabelRanker
from lrml_weka.classifier.plan import Plan
from lrml_weka.classifier.weka import WekaSetup
from lrml_weka.data.dataset import Dataset
from lrml_weka.data.examples import CoupledBits
from lrml_weka.data.schema import Numeric, Schema
from lrml_weka.data.truth import Truth
from lrml_weka.errors import InputError
from lrml_weka.orders.encoding import pair_columns
from lrml_weka.orders.listed import ListedPairs
from lrml_weka.orders.preferences import Preferences

BASES = [forest(1), forest(3), logistic(), weka_base("weka.classifiers.trees.J48")]
RECIPES = [
    *(replace(base, learner="rpc") for base in BASES),
    *BASES,
]


@pytest.mark.parametrize("seed", range(6))
def test_listed_pairs_give_the_dense_bits(seed):
    random, data = np.random.default_rng(seed), awkward_data(seed, missing=seed % 2, rows=60, labels=5)
    positions = np.where(random.random((60, 5)) < 0.4, np.nan, random.integers(1, 5, (60, 5)))
    positions[~np.isnan(positions[:, 1]), 3] = np.nan  # No row knows this pair.
    weights = [None, random.integers(1, 4, 60).astype(float), random.uniform(0.1, 5, 60)][seed % 3]
    dense = replace(data.with_preferences(Preferences.from_positions(positions)), weights=weights)
    listed = replace(dense, truth=Truth(dense.truth.pairs))
    assert listed.truth.tied.any()
    dense, listed = examples(dense, "skip"), examples(listed, "skip")
    assert isinstance(listed.bits, CoupledBits)
    for recipe, ours in zip(RECIPES, predicted_together(RECIPES, listed, data.x, 2), strict=True):
        expected = predicted(on_mulan(recipe), dense, data.x)
        kept = pickle.loads(pickle.dumps(fitted(recipe, listed, threads=1)))
        assert_same(ours, expected, recipe)
        assert_same(kept.predict(data.features, data.x, 20), expected, recipe)


@pytest.fixture(scope="module")
def long_log():
    """Past the limit of the dense array. The lower label always wins."""
    rows, labels, random = 110_000, 50, np.random.default_rng(0)
    ahead, behind = (side[::2][np.arange(rows) % 1225] for side in pair_columns(labels))
    pairs = ListedPairs(labels, np.arange(rows + 1), ahead, behind, np.zeros(rows, bool))
    return Dataset(Schema((Numeric("x"),), tuple(map(str, range(labels)))), random.normal(size=(rows, 1)), Truth(pairs))


@pytest.mark.parametrize("plan", [Plan("rpc", 1), Plan("br", 1)])
def test_a_log_too_long_for_the_dense_array_is_learned(long_log, plan):
    setup, rows = WekaSetup(plan, "forest", 2, 0.0, "thesis", "fast"), examples(long_log, "skip")
    assert 0 < setup.seconds(rows) < 10
    bits = setup.fit(rows, threads=1).predict(long_log.x[:2]).bits
    assert bits[:, ::2].all()
    assert not bits[:, 1::2].any()


def test_a_learner_that_needs_the_dense_array_is_refused(long_log):
    with pytest.raises(InputError, match="110,000 rows of 50 labels"):
        MultiLabelRanker("cc").fit(long_log)
