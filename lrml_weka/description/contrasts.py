"""Does a label do better in some rows than in all the others? One test, for effects and for segments."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from scipy import sparse

from lrml_weka.description.inference import ratio, two_sided
from lrml_weka.description.overall import Overall
from lrml_weka.description.placings import Placings
from lrml_weka.orders.types import Bools, Floats, Ints

_PLACINGS_AT_ONCE = 8_000_000


@dataclass(frozen=True, eq=False)
class Contrasts:
    """Each array has the shape (labels, sets of rows)."""

    #: The positions that the label gains inside the set.
    size: Floats
    #: The share of the label's rows that are inside.
    share: Floats
    z: Floats

    @property
    def strength(self) -> Floats:
        """The standard deviation of positions that the division accounts for."""
        return np.asarray(np.abs(self.size) * np.sqrt(self.share * (1 - self.share)))

    @property
    def p_values(self) -> Floats:
        """For each label, of its clearest set, corrected for the number of sets."""
        return np.asarray(two_sided(self.z).min(axis=1) * self.z.shape[1])


class Contraster:
    """A score test of equal means, which is built once for some rows and then asked about many sets of them."""

    def __init__(self, overall: Overall) -> None:
        placings = overall.placings
        weight, label = placings.weight, placings.label
        self._total = placings.by_label(weight)[:, None]
        residual = overall.gain - ratio(placings.by_label(weight * overall.gain), self._total[:, 0])[label]
        residual[np.abs(residual) < 1e-9] = 0  # A label that never moves must not seem to, by rounding.

        def by_row(amounts: Floats) -> Any:
            return sparse.csr_array((amounts, (label, placings.row)), (placings.labels, len(placings.data)))

        self._weights, self._residuals = by_row(weight), by_row(weight * residual)
        self._row_weights = _Squares(placings, weight, np.arange(len(placings.data)), placings.row_count)
        self._unit_weights = _Squares(placings, weight, placings.row_unit, placings.unit_copies)
        self._unit_residuals = _Squares(placings, weight * residual, placings.row_unit, placings.unit_copies)
        self._row_variance = ratio(placings.by_label(weight * residual**2)[:, None], self._total)
        self._unit_variance = ratio(self._unit_residuals.of_all, self._unit_weights.of_all)
        self._sets_at_once = max(1, _PLACINGS_AT_ONCE // len(label))

    def __call__(self, sets: Iterable[Bools]) -> Contrasts:
        sets = iter(sets)
        batches = iter(lambda: list(islice(sets, self._sets_at_once)), [])
        tested = [self._test(np.stack(batch, axis=1).astype(np.float64)) for batch in batches]
        return Contrasts(*map(np.hstack, zip(*tested, strict=True)))

    def _test(self, inside: Floats) -> tuple[Floats, Floats, Floats]:
        share = ratio(self._weights @ inside, self._total).clip(0, 1)
        score = np.where((share > 1e-9) & (share < 1 - 1e-9), self._residuals @ inside, 0)
        # The variance between units needs no model, but is too small where a few rows happen to agree, as when
        # none of them chose a rare label. So it is never taken for less than if all rows, or all units, varied alike.
        variances = (
            self._unit_residuals.centred(inside, share),
            self._row_weights.centred(inside, share) * self._row_variance,
            self._unit_weights.centred(inside, share) * self._unit_variance,
        )
        error = np.sqrt(np.max(variances, axis=0).clip(min=0))
        return ratio(score, self._total * share * (1 - share)), share, ratio(score, error)


class _Squares:
    """For each label, sums over the units of the square of what their placings' amounts add up to."""

    def __init__(self, placings: Placings, amounts: Floats, row_unit: Ints, copies: Floats) -> None:
        amounts = amounts / np.sqrt(copies[row_unit[placings.row]])
        labels, rows = placings.labels, len(placings.data)
        # A cell is one unit's placings of one label.
        cells, cell = np.unique(row_unit[placings.row] * labels + placings.label, return_inverse=True)
        wholes = np.bincount(cell, amounts)
        self.of_all = np.bincount(cells % labels, wholes**2, labels)[:, None]
        self._products = sparse.csr_array((amounts * wholes[cell], (placings.label, placings.row)), (labels, rows))
        self._rows_stand_alone = len(cells) == len(cell)
        if not self._rows_stand_alone:
            self._amounts = sparse.csr_array((amounts, (cell, placings.row)))
            places = cells % labels, np.arange(len(cells))
            self._add_cells = sparse.csr_array((np.ones(len(cells)), places), (labels, len(cells)))

    def centred(self, inside: Floats, share: Floats) -> Floats:
        """Return the sums where each amount is first multiplied by (inside - share)."""
        products = self._products @ inside
        squares = products if self._rows_stand_alone else self._add_cells @ (self._amounts @ inside) ** 2
        return np.asarray(squares - 2 * share * products + share**2 * self.of_all)
