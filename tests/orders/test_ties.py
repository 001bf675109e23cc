"""Tau-x, the newer measures, and the decoder of ties."""

from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from literal import LABELS, pair_bits
from sklearn import metrics

from lrml_weka import PairBits, error_score, ndcg_score, tau_x_score, top1_score
from lrml_weka.orders.decoders import decode
from lrml_weka.orders.relations import from_positions


def two_rankings_with_ties(labels):
    one = arrays(int, (4, labels), elements=st.integers(1, labels), fill=st.nothing())
    return st.tuples(one, one)


@given(LABELS.flatmap(two_rankings_with_ties))
def test_tau_x_is_emond_and_masons_formula(rankings):
    def agreement(first, second):
        pairs = permutations(range(len(first)), 2)
        return np.mean([(1 if first[i] <= first[j] else -1) * (1 if second[i] <= second[j] else -1) for i, j in pairs])

    assert tau_x_score(*rankings) == pytest.approx(np.mean(list(map(agreement, *rankings))))


@given(LABELS.flatmap(two_rankings_with_ties))
def test_ndcg_is_scikit_learns(rankings):
    truth, predicted = rankings
    gains = from_positions(truth).sum(axis=2)
    if (scored := gains.any(axis=1)).any():
        assert ndcg_score(truth, predicted) == pytest.approx(metrics.ndcg_score(gains[scored], -predicted[scored]))


def test_error_and_top1_on_a_worked_example():
    truth, predicted = [[1, 2, 3], [1, 2, 3], [1, 2, 3]], [[2, 1, 3], [1, 1, 2], [1, 2, np.nan]]
    assert error_score(truth, predicted) == pytest.approx(1 / 6)
    assert top1_score(truth, predicted) == pytest.approx((0 + 0.5 + 1) / 3)


@given(LABELS.flatmap(pair_bits), st.sampled_from([None, 0.7]))
def test_the_decoder_gives_a_ranking_with_ties(predicted, threshold):
    relations = decode(predicted, "ties", threshold)
    np.testing.assert_array_equal(relations, from_positions(1.0 + relations.sum(axis=1)))


def test_the_decoder_nearly_always_finds_the_highest_expected_tau_x():
    outcomes = np.random.default_rng(0).dirichlet([0.5] * 3, (200, 6))
    ahead, behind, tied = np.moveaxis(outcomes, 2, 0)
    low, high = np.triu_indices(4, 1)

    def expected(levels):
        sign = np.sign(levels[..., high] - levels[..., low])
        return (sign * (ahead - behind) + (sign == 0) * tied).sum(axis=1)

    confidences = outcomes[:, :, :2].reshape(200, 12)
    found = expected(decode(PairBits(confidences > 0.5, confidences), "ties").sum(axis=1))
    best = np.max([expected(np.array(levels)) for levels in product(range(4), repeat=4)], axis=0)
    assert np.isclose(found, best).mean() > 0.9
    assert (best - found).mean() / 6 < 0.002
