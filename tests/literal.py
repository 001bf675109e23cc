"""The formulas, written out slowly, and strategies for their inputs."""

from itertools import permutations

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from lrml_weka.measures.judged import Judged
from lrml_weka.measures.scores import scores_of, tallies
from lrml_weka.orders.answers import Answers
from lrml_weka.orders.encoding import PairBits

LABELS = st.integers(2, 7)


def positions(labels, rows=4):
    return arrays(float, (rows, labels), elements=st.sampled_from([*range(1, labels + 1), np.nan]), fill=st.nothing())


def pair_bits(labels, rows=4):
    shape = (rows, labels * (labels - 1))
    confidences = arrays(float, shape, elements=st.sampled_from([0, 0.1, 0.3, 0.5, 0.7, 1]), fill=st.nothing())
    return st.builds(PairBits, arrays(bool, shape, fill=st.nothing()), confidences)


def pairs_of(relation):
    return {(a, b) for a, b in permutations(range(len(relation)), 2) if relation[a][b]}


def closed(pairs):
    while implied := {(a, d) for a, b in pairs for c, d in pairs if b == c} - pairs:
        pairs = pairs | implied
    return pairs


def without_conflicts(pairs):
    return {(a, b) for a, b in pairs if (b, a) not in pairs}


def assert_strict_partial_order(relation):
    pairs = pairs_of(relation)
    assert not relation.diagonal().any()
    assert without_conflicts(pairs) == pairs
    assert closed(pairs) == pairs


def score(truth, predicted, protocol="corrected"):
    return scores_of(tallies(Judged(truth, Answers(predicted), protocol)))
