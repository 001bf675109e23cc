import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from literal import LABELS, assert_strict_partial_order, closed, pair_bits, pairs_of, without_conflicts

from lrml_weka.orders.decoders import decode
from lrml_weka.orders.encoding import PairBits, encode

BITS = LABELS.flatmap(pair_bits)
THRESHOLDS = st.sampled_from([None, 0.5, 0.6, 0.85, 1])


@given(BITS)
def test_both_orders_of_closure(predicted):
    readings = decode(predicted), decode(predicted, "transitive"), decode(predicted, "transitive", close_raw_bits=True)
    for raw, pairwise, corrected, thesis in zip(map(pairs_of, predicted.relations()), *readings, strict=True):
        assert pairs_of(pairwise) == without_conflicts(raw)
        assert pairs_of(corrected) == without_conflicts(closed(without_conflicts(raw)))
        assert pairs_of(thesis) == without_conflicts(closed(raw))


@given(BITS, THRESHOLDS)
def test_acyclic_is_a_strict_partial_order_that_it_then_leaves_alone(predicted, threshold):
    orders = decode(predicted, "acyclic", threshold)
    for order in orders:
        assert_strict_partial_order(order)
    assert (decode(PairBits(encode(orders), predicted.confidences), "acyclic") == orders).all()


@given(BITS)
def test_acyclic_gives_up_an_edge_only_for_edges_at_least_as_confident(predicted):
    for decided, order, confidence in zip(
        decode(predicted), decode(predicted, "acyclic"), predicted.pair_confidences(), strict=True
    ):
        for a, b in pairs_of(decided) - pairs_of(order):
            assert (b, a) in closed({edge for edge in pairs_of(decided) if confidence[edge] >= confidence[a, b]})


def test_a_cycle_is_cut_at_its_least_confident_edge():
    confidences = np.array([[[0, 0.9, 0], [0, 0, 0.6], [0.8, 0, 0]]])
    assert pairs_of(decode(PairBits.from_matrices(confidences > 0, confidences), "acyclic")[0]) == {
        (2, 0),
        (0, 1),
        (2, 1),
    }


@given(BITS, THRESHOLDS)
def test_total_extends_acyclic_to_a_complete_ranking(predicted, threshold):
    for total, partial in zip(
        decode(predicted, "total", threshold), decode(predicted, "acyclic", threshold), strict=True
    ):
        assert_strict_partial_order(total)
        assert total.sum() == len(total) * (len(total) - 1) // 2
        assert pairs_of(partial) <= pairs_of(total)


def test_a_threshold_keeps_a_confidence_that_equals_it():
    predicted = PairBits(np.array([[True, False]]), np.array([[0.7, 0.3]]))
    assert pairs_of(decode(predicted, threshold=0.7)[0]) == {(0, 1)}
    assert not decode(predicted, threshold=0.71).any()


@given(BITS, THRESHOLDS)
def test_a_threshold_only_takes_preferences_away(predicted, threshold):
    assert not (decode(predicted, threshold=threshold) & ~decode(predicted)).any()
