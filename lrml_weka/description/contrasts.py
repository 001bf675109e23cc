"""Does a label do better in some rows than in all the others? One test, for effects and for segments."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from scipy import sparse

from lrml_weka.description.inference import ratio, two_sided
from lrml_weka.description.overall import Overall
from lrml_weka.orders.types import Bools, Floats

_PLACINGS_AT_ONCE = 5_000_000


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

        # A cell is one unit's placings of one label.
        cells, cell = np.unique(placings.row_unit[placings.row] * placings.labels + label, return_inverse=True)
        self._add_cells = sparse.csr_array(
            (np.ones(len(cells)), (cells % placings.labels, np.arange(len(cells)))), (placings.labels, len(cells))
        )
        self._weights = sparse.csr_array((weight, (cell, placings.row)))
        self._residuals = sparse.csr_array((weight * residual, (cell, placings.row)))
        self._squared_weights = self._add_cells @ self._weights**2
        self._row_variance = ratio(placings.by_label(weight * residual**2)[:, None], self._total)
        self._unit_variance = ratio(
            *(self._add_cells @ part.sum(axis=1) ** 2 for part in (self._residuals, self._weights))
        )

    def __call__(self, sets: Iterable[Bools]) -> Contrasts:
        sets, step = iter(sets), max(1, _PLACINGS_AT_ONCE // self._weights.nnz)
        batches = [self._test(batch) for batch in iter(lambda: list(islice(sets, step)), [])]
        return Contrasts(*map(np.hstack, zip(*batches, strict=True)))

    def _test(self, sets: Sequence[Bools]) -> tuple[Floats, Floats, Floats]:
        members = [np.flatnonzero(rows) for rows in sets]
        starts = np.cumsum([0, *map(len, members)])
        shape = self._weights.shape[1], len(members)
        inside = sparse.csc_array((np.ones(starts[-1]), np.concatenate(members), starts), shape).tocsr()
        weights, residuals = self._weights @ inside, self._residuals @ inside
        share = ratio((self._add_cells @ weights).toarray(), self._total).clip(0, 1)
        score = (self._add_cells @ residuals).toarray()

        # The variance between units needs no model, but is too small where a few rows happen to agree, as when
        # none of them chose a rare label. So it is never taken for less than if all rows or units varied alike.
        squares = (self._squared_weights @ inside).toarray() * (1 - 2 * share)
        by_rows = self._row_variance * (squares + share**2 * self._squared_weights.sum(axis=1)[:, None])
        by_units = self._unit_variance[:, None] * self._centred_squares(weights, self._weights, share)
        variance = np.max([self._centred_squares(residuals, self._residuals, share), by_rows, by_units], axis=0)
        score[(share < 1e-9) | (share > 1 - 1e-9)] = 0
        return ratio(score, self._total * share * (1 - share)), share, ratio(score, np.sqrt(variance.clip(0)))

    def _centred_squares(self, inside: Any, by_row: Any, share: Floats) -> Floats:
        """The sum over units of (inside - share × whole)², multiplied out so that it stays sparse."""
        whole = by_row.sum(axis=1)
        squares, products = self._add_cells @ inside**2, (self._add_cells * whole).tocsr() @ inside
        return np.asarray(
            squares.toarray() - 2 * share * products.toarray() + share**2 * (self._add_cells @ whole**2)[:, None]
        )
