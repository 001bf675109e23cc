from itertools import combinations, permutations
from statistics import mean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from literal import LABELS, closed, pair_bits, pairs_of, positions, score
from scipy.stats import kendalltau

from lrml_weka.measures.scores import average
from lrml_weka.orders.degradations import DEGRADATIONS
from lrml_weka.orders.encoding import PairBits, encode, to_matrices
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.relations import closure, drop_conflicts, from_positions, to_positions
from lrml_weka.orders.tables import PROTOCOLS


def test_the_appendix_example():
    second_fourth_first_third = from_positions(np.array([[3.0, 1, 4, 2]]))
    assert encode(second_fourth_first_third)[0].tolist() == [0, 1, 1, 0, 0, 1, 1, 0, 1, 0, 0, 1]


@given(LABELS.flatmap(positions))
def test_encoding_and_back(y):
    relations = from_positions(y)
    for row, bits in zip(y, encode(relations), strict=True):
        pairs = combinations(range(len(row)), 2)
        assert bits.tolist() == [bit for a, b in pairs for bit in (row[a] < row[b], row[b] < row[a])]
    assert (to_matrices(encode(relations)) == relations).all()
    assert (from_positions(to_positions(relations)) == relations).all()


@given(LABELS.flatmap(pair_bits))
def test_closure(predicted):
    for before, after in zip(predicted.relations(), closure(predicted.relations()), strict=True):
        assert set(map(tuple, np.argwhere(after).tolist())) == closed(pairs_of(before))


@given(LABELS.flatmap(lambda m: st.tuples(st.permutations(range(1, m + 1)), st.integers(1, m))))
def test_top_k(case):
    row, k = case
    expected = {(a, b) for a, b in permutations(range(len(row)), 2) if row[a] < row[b] and min(row[a], row[b]) <= k}
    assert (
        pairs_of(DEGRADATIONS["top"].apply(Preferences.from_positions(np.array([row], float)), k)[0].relations[0])
        == expected
    )


@given(LABELS.flatmap(lambda m: st.tuples(positions(m), pair_bits(m))), st.sampled_from(PROTOCOLS))
def test_measures(case, protocol):
    truth, predicted = from_positions(case[0]), drop_conflicts(case[1].relations())
    correctness, completeness, tau = [], [], []
    for known, said in zip(map(pairs_of, truth), map(pairs_of, predicted), strict=True):
        c, d = len(said & known), len({(b, a) for a, b in said} & known)
        if known:
            completeness.append((c + d) / len(known))
            tau.append((c - d) / len(known))
            correctness += [(c - d) / (c + d)] if c + d else [0] if protocol == "thesis" else []
    scores = score(Preferences.of(truth), Preferences.of(predicted), protocol)
    expected = [mean(values) if values else None for values in (correctness, completeness, tau)]
    assert [scores["correctness"], scores["completeness"], scores["kendall_tau"]] == pytest.approx(expected)
    assert scores.abstained_rows == completeness.count(0)


@given(LABELS.flatmap(lambda m: st.tuples(*[st.permutations(range(1, m + 1))] * 2)))
def test_on_complete_rankings_every_measure_is_kendalls_tau(case):
    scores = score(*(Preferences.from_positions(np.array([row], float)) for row in case))
    assert [scores["correctness"], scores["product"], scores["kendall_tau"]] == pytest.approx(
        [kendalltau(*case).statistic] * 3
    )


def test_a_fold_without_a_decided_pair_is_left_out_of_corrected_correctness():
    truth, nothing = (Preferences.from_positions(np.array([row])) for row in ([1.0, 2], [np.nan] * 2))
    both = average([score(truth, truth), score(truth, nothing)])
    assert (both["correctness"], both["completeness"], both["kendall_tau"], both.abstained_rows) == (1, 0.5, 0.5, 1)
    assert average([score(truth, nothing)])["correctness"] is None


def test_pair_confidence():
    confidences = PairBits(np.array([[True, True]]), np.array([[0.9, 0.6]])).pair_confidences()
    assert confidences[0] == pytest.approx(np.array([[0.5, 0.65], [0.35, 0.5]]))
