from itertools import permutations

import numpy as np
import pytest

from lrml_weka import ConsensusRanker, evaluate, kendall_tau_score
from lrml_weka.data.dataset import Dataset
from lrml_weka.data.truth import Truth
from lrml_weka.orders.listed import ListedPairs
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.relations import rank_by_score


@pytest.mark.parametrize("seed", range(5))
def test_no_fixed_order_has_a_higher_tau(seed):
    random = np.random.default_rng(seed)
    y = rank_by_score(random.random((9, 5)))
    y[1:][random.random((8, 5)) < 0.3] = np.nan
    x = np.zeros((9, 1))
    best = max(kendall_tau_score(y, [order] * 9) for order in permutations(range(1, 6)))
    assert kendall_tau_score(y, ConsensusRanker().fit(x, y).predict(x)) == pytest.approx(best)


def test_the_search_past_the_exact_limit_finds_a_planted_order():
    y = rank_by_score(-np.arange(30) + np.random.default_rng(0).normal(size=(200, 30)) * 2)
    assert ConsensusRanker().fit(np.zeros((200, 1)), y).positions_.tolist() == list(range(1, 31))


def test_evaluate_says_when_the_features_do_not_help(lrml, tmp_path):
    random = np.random.default_rng(0)
    table = np.column_stack([random.random(200), rank_by_score(random.normal([1, 0.5, 0], size=(200, 3)))])
    np.savetxt(tmp_path / "noise.csv", table, delimiter=",", header="x,L1,L2,L3", comments="")
    assert "does no better than consensus" in lrml("evaluate", "--learner", "br", tmp_path / "noise.csv").out
    assert "does no better" not in lrml("evaluate", "--learner", "br", "iris").out
    assert evaluate("br", "iris").consensus.values == evaluate("consensus", "iris").scores.values


@pytest.mark.parametrize("labels", [5, 16])
def test_weights_and_listed_pairs_give_what_repeated_dense_rows_do(labels):
    random = np.random.default_rng(0)
    y = random.integers(1, labels, size=(40, labels)).astype(float)
    y[random.random(y.shape) < 0.3] = np.nan
    x, counts = np.zeros((40, 1)), random.integers(5, size=40)
    repeated = ConsensusRanker().fit(x.repeat(counts, axis=0), y.repeat(counts, axis=0))
    listed = Truth(ListedPairs.of(Preferences.from_positions(y)))
    log = Dataset(repeated.schema_, x, listed, weights=counts * 2.0**-50)
    for weighted in (ConsensusRanker().fit(x, y, sample_weight=counts), ConsensusRanker().fit(log)):
        np.testing.assert_array_equal(weighted.positions_, repeated.positions_)
        np.testing.assert_array_equal(weighted.shares_, repeated.shares_)
    assert not np.array_equal(ConsensusRanker().fit(x, y).shares_, repeated.shares_)
