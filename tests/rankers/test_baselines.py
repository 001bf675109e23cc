from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from literal import assert_strict_partial_order, closed, pairs_of, positions
from samples import learnable
from scipy.optimize import minimize, minimize_scalar

from lrml_weka import EnsembleRanker, InputError, LabelRankingForest, MallowsRanker, PairwiseRanker, PlackettLuceRanker
from lrml_weka.data.examples import Prediction
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.relations import from_positions
from lrml_weka.rankers.baselines import mallows, plackett_luce
from lrml_weka.rankers.baselines.ensemble import agreed_order
from lrml_weka.rankers.shared.design import borda_scores


def every_ranking(labels):
    return np.array(list(permutations(range(1, labels + 1))), float)


def enumerated_marginals(rankings, weights):
    return np.average(from_positions(rankings), axis=0, weights=weights) + np.eye(rankings.shape[1]) / 2


def plackett_luce_probability(ranking, strengths):
    in_order = strengths[np.argsort(ranking)]
    return np.prod([strength / in_order[at:].sum() for at, strength in enumerate(in_order)])


def swaps(ranking, centre):
    return sum((ranking[a] < ranking[b]) != (centre[a] < centre[b]) for a, b in combinations(range(len(centre)), 2))


@settings(max_examples=25)
@given(st.lists(st.floats(0.01, 10), min_size=2, max_size=6).map(np.array))
def test_plackett_luce_marginals_equal_enumeration(strengths):
    rankings = every_ranking(len(strengths))
    expected = enumerated_marginals(rankings, [plackett_luce_probability(r, strengths) for r in rankings])
    np.testing.assert_allclose(plackett_luce.pair_marginals(np.log(strengths)[None])[0], expected)


@settings(max_examples=25)
@given(st.integers(2, 6).flatmap(lambda m: st.permutations(range(1, m + 1))), st.floats(0, 1))
def test_mallows_marginals_equal_enumeration(centre, dispersion):
    rankings = every_ranking(len(centre))
    expected = enumerated_marginals(rankings, [dispersion ** swaps(ranking, centre) for ranking in rankings])
    ours = mallows.pair_marginals(np.array([centre], float), np.array([dispersion]))[0]
    np.testing.assert_allclose(ours, expected, atol=1e-12)


def test_both_models_find_the_greatest_likelihood():
    sample = np.array([[1, 2, 3, 4]] * 5 + [[2, 1, 3, 4], [1, 3, 4, 2], [4, 1, 2, 3], [1, 2, 4, 3]], float)
    neighbourhood = from_positions(sample)[None]
    best = minimize(lambda logs: -sum(np.log(plackett_luce_probability(r, np.exp(logs))) for r in sample), np.zeros(4))
    strengths = np.exp(plackett_luce.fit_log_strengths(neighbourhood)[0])
    np.testing.assert_allclose(strengths / strengths.sum(), np.exp(best.x) / np.exp(best.x).sum(), atol=0.005)

    (centre,), (dispersion,) = mallows.fit_model(neighbourhood)

    def loss(phi):
        total = sum(phi ** swaps(ranking, centre) for ranking in every_ranking(4))
        return -sum(np.log(phi ** swaps(ranking, centre) / total) for ranking in sample)

    assert centre.tolist() == [1, 2, 3, 4]
    assert dispersion == pytest.approx(minimize_scalar(loss, bounds=(0.01, 1)).x, abs=1e-4)


@pytest.mark.parametrize(
    "ranker",
    [PlackettLuceRanker(neighbours=3), MallowsRanker(neighbours=3), EnsembleRanker(PairwiseRanker(engine="fast"))],
    ids=lambda ranker: type(ranker).__name__,
)
@settings(max_examples=40)
@given(st.integers(2, 6).flatmap(lambda m: positions(m, rows=10)), st.sampled_from([None, 0.5, 0.6, 0.75, 0.99]))
@pytest.mark.slow
def test_abstaining_baselines_give_strict_partial_orders(ranker, y, threshold):
    y[0] = np.arange(1, y.shape[1] + 1)
    x = np.random.default_rng(0).normal(size=(20, 2))
    for relation in ranker.set_params(threshold=threshold).fit(x[:10], y).predict_relations(x):
        assert_strict_partial_order(relation)


@given(
    st.integers(2, 6).flatmap(lambda m: st.lists(st.permutations(range(1, m + 1)), min_size=1, max_size=10)),
    st.sampled_from([None, 0.3, 0.5, 0.7, 1]),
)
def test_the_ensemble_takes_the_smallest_threshold_without_a_cycle(rankings, threshold):
    votes = from_positions(np.array(rankings, float)).sum(axis=0)
    candidates = (closed(pairs_of(votes >= n)) for n in range(1, 12) if n / len(rankings) >= (threshold or 0))
    expected = next(pairs for pairs in candidates if all(a != b for a, b in pairs))
    assert pairs_of(agreed_order(votes[None] / len(rankings), threshold)[0]) == expected


def test_a_share_over_two_thirds_can_still_leave_a_cycle():
    rotations = np.array([np.roll([1.0, 2, 3, 4], shift) for shift in range(4)])
    assert not agreed_order(from_positions(rotations).mean(axis=0)[None], 0.7).any()


def test_borda_scores_of_an_incomplete_ranking():
    scores = borda_scores(from_positions(np.array([[2, np.nan, 1, 3]])))
    assert scores[0].tolist() == pytest.approx([2 * 5 / 4, 5 / 2, 3 * 5 / 4, 1 * 5 / 4])


def test_soft_and_binary_voting_and_ties():
    # The first label barely beats both others; the second beats the third outright.
    confidences = np.array([[[0, 0.51, 0.51], [0.49, 0, 1], [0.49, 0, 0]], np.full((3, 3), 0.5)])
    answers = PairBits.from_matrices(confidences > 0.5, confidences)
    for voting, first_row in (("soft", [2, 1, 3]), ("binary", [1, 2, 3])):
        ranked = PairwiseRanker(voting=voting)._pair_bits(Prediction(answers.bits, answers.confidences)).relations()
        assert (ranked == from_positions(np.array([first_row, [1, 2, 3]], float))).all()


def test_rpc_trains_a_pair_only_on_rows_that_order_it():
    x, y = learnable(labels=2)
    with_unranked = PairwiseRanker().fit(np.vstack([x, x + 5]), np.vstack([y, np.full(y.shape, np.nan)]))
    assert (with_unranked.predict_pair_confidences(x) == PairwiseRanker().fit(x, y).predict_pair_confidences(x)).all()


def test_only_whole_rankings_as_classes_split_below_the_top_label():
    x, y = learnable(labels=2)
    y = np.column_stack([np.ones(len(y)), y + 1])
    assert len(np.unique(LabelRankingForest(target="top").fit(x, y).predict(x), axis=0)) == 1
    assert LabelRankingForest().fit(x, y).score(x, y) > 0.95


@pytest.mark.parametrize("threshold", [0.4, 1])
def test_local_models_take_a_threshold_from_a_half_to_below_one(threshold):
    with pytest.raises(InputError, match=r"at least 0\.5 and below 1"):
        MallowsRanker(threshold=threshold).fit(*learnable())


@pytest.mark.filterwarnings("error")
def test_lr_rf_is_quiet_when_every_ranking_is_a_class_of_its_own():
    random = np.random.default_rng(0)
    x, y = random.normal(size=(40, 3)), np.array([random.permutation(9) + 1 for _ in range(40)])
    assert LabelRankingForest(target="ranking", trees=20).fit(x, y).score(x, y) > 0.7
