"""Learn then Test (Angelopoulos et al.) with a betting test (Waudby-Smith and Ramdas), over thresholds.

Of the pairs that a unit's truth orders, the share S is stated, and the share W wrongly. The error, in which each unit
counts alike, is at most E exactly if the mean of E·S - W is at least 0. So a gambler who stakes on that sum in each
held-out unit rarely grows rich unless it is. Shares bound what any unit can cost, even one larger than all seen.
"""

import math
from dataclasses import dataclass

import numpy as np

from lrml_weka.orders.types import Floats

#: From the most complete to the strictest.
THRESHOLDS = (None, *(hundredths / 100 for hundredths in range(51, 100)), 0.995, 0.998, 0.999, 0.9999, 1.0)
#: The errors that a refusal may offer instead: two digits, from 0.1% to 49%.
_OTHER_ERRORS = [step / scale for scale in (10_000, 1000, 100) for step in range(10, 100) if step / scale < 0.5]
#: The wealth is the mean of these multiples of the planned stake.
_STAKES = np.array([0.6, 1.0, 1.6])
#: The share of the wealth that the worst possible unit may take.
_BOLDEST = 0.9
#: A threshold that states less than this may show no error by luck, so no advice rests on it.
_TELLING_SHARE = 0.05


def fewest_units(max_error: float, confidence: float) -> int:
    """Return how many held-out units it takes even if every pair is stated, and right."""
    return math.ceil(-math.log1p(-confidence) / math.log1p(_BOLDEST * max_error / (1 - max_error)))


@dataclass(frozen=True, eq=False)
class Shares:
    """Shape (thresholds, units), with the units in random order."""

    stated: Floats
    wrong: Floats


@dataclass(frozen=True, eq=False)
class Trial:
    #: From other rows than `held_out`. They choose where the sequence starts, and the stakes.
    planning: Shares
    held_out: Shares
    confidence: float

    def certified(self, max_error: float) -> int | None:
        """Return the index of the most complete threshold that passes. The search stops at its first failure."""
        planned, gains = self._gains(self.planning, max_error), self._gains(self.held_out, max_error)
        merit = np.where(self.planning.stated.any(axis=1), planned.mean(axis=1), -np.inf)
        start = len(merit) - 1 - int(merit[::-1].argmax()) if np.isfinite(merit).any() else 0
        passed = None
        for at in range(start, -1, -1):
            if not self._grows_rich(gains[at], planned[at], max_error):
                break
            passed = at
        return passed

    def least_error(self, above: float) -> float | None:
        """Return the least error over this one that the same rows would certify."""
        return next((error for error in _OTHER_ERRORS if error > above and self.certified(error) is not None), None)

    def units_needed(self, max_error: float) -> int | None:
        """Return about how many held-out units like these would pass, or None if they show no error that low."""
        stakes = _BOLDEST / (1 - max_error) * 0.5 ** np.arange(8)
        stated = self.held_out.stated.sum(axis=1)
        gains = self._gains(self.held_out, max_error)[stated >= _TELLING_SHARE * stated.max()]
        growth = max(np.log1p(stake * gains).mean(axis=1).max() for stake in stakes)
        # One more unit of log wealth pays for not knowing the best threshold and stake.
        return math.ceil((self._needed + 1) / growth) if growth > 1e-9 else None

    @property
    def _needed(self) -> float:
        return -math.log1p(-self.confidence)

    def _gains(self, shares: Shares, max_error: float) -> Floats:
        """Return what a stake of 1 wins in each unit: from `max_error` - 1 to `max_error`."""
        return max_error * shares.stated - shares.wrong

    def _grows_rich(self, gains: Floats, planned: Floats, max_error: float) -> bool:
        """Return whether the wealth ever gets high enough. By Ville's inequality, it counts at its peak."""
        best_stake = math.sqrt(2 * self._needed / (len(gains) * np.mean(planned**2) + 1e-12))
        stakes = np.minimum(best_stake * _STAKES, _BOLDEST / (1 - max_error))
        log_wealth = np.logaddexp.reduce(np.log1p(stakes[:, None] * gains).cumsum(axis=1)) - math.log(len(stakes))
        return bool(log_wealth.max() >= self._needed)
