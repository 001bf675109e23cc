"""The Logistic kernel's vectorised 1 + exp(-score) against the routine that it stands in for."""

import jpype
import numpy as np
import pytest

from lrml_weka.jvm.calls import call

LOWEST_SAFE = -709.78
EDGES = [LOWEST_SAFE, -38, -36.7, -5e-324, -0.0, 0.0, 5e-324, 36.7, 38, 745, 1e300, np.inf]


def denominators(scores, lowest):
    def fill(find):
        filled = jpype.JDouble[len(scores)]
        find("lrml.fast.logistic.Denominators")(len(scores)).fill(jpype.JDouble[:](scores), lowest, filled)
        return np.array(filled)

    return call("thesis", fill)


@pytest.mark.parametrize(("low", "high"), [(LOWEST_SAFE, -700), (-700, -38), (-38, 40), (-2, 2), (-1e-3, 1e-3)])
def test_bounds_give_the_routines_own_bits(low, high):
    scores = np.append(np.random.default_rng(1).uniform(low, high, 2_000_000), EDGES)
    row_by_row = denominators(scores, lowest=-np.inf)
    np.testing.assert_allclose(row_by_row, 1 + np.exp(-scores), rtol=1e-15)
    np.testing.assert_array_equal(denominators(scores, lowest=LOWEST_SAFE), row_by_row)
