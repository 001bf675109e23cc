"""Each label's mean cost or score, as if all labels had the same rows and the same features.

A value is fitted by least squares as its row's level, plus its label's, plus what the label's features add. Where every
row has every label and labels have no features, that gives the plain means, and the paired t test between them.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from lrml_weka.data.dataset import only_features
from lrml_weka.description.inference import difference_errors, ratio, t_quantile, two_sided_t
from lrml_weka.description.placings import Placings
from lrml_weka.orders.types import Floats
from lrml_weka.rankers.logit.choices import dense, products
from lrml_weka.rankers.logit.design import Design
from lrml_weka.rankers.logit.likelihood import inverse_and_flat, unit_products


@dataclass(frozen=True, eq=False)
class Means:
    placings: Placings
    #: The means in a unit in which the largest is best and no square overflows.
    merits: Floats
    #: What turns a merit into a cost or score.
    unit: float
    #: Of the merits. Each difference takes the one that gives it the larger error, as the worths' do.
    covariances: tuple[Floats, ...]

    @classmethod
    def fit(cls, placings: Placings, design: Design | None) -> "Means | None":
        """Return the means, or None where the data have no costs or scores."""
        if design and (is_complete := design.complete_rows(placings.data)).any() and not is_complete.all():
            placings = Placings.of(placings.data.take(is_complete))
        data, row, label = placings.data, placings.row, placings.label
        if data.truth.values is None or data.truth.values.mark_one_choice:
            return None
        values = data.truth.values
        numbers = (values.sign * values.costs())[row, label]
        unit = -values.sign * (float(np.abs(numbers).max()) or 1.0)
        terms = (design or Design.of(only_features(data, []))).matrix(data.x, row, label)
        sums = sparse.csr_array((np.ones(len(row)), (row, np.arange(len(row)))))
        sizes, weights, own = np.bincount(row), placings.row_weight, slice(placings.labels)
        levels, row_terms = sums @ (numbers / unit) / sizes, sparse.diags_array(1 / sizes) @ sums @ terms

        information = products(terms, placings.weight) - products(row_terms, weights * sizes)
        inverse = inverse_and_flat(information, 1e-11 * np.abs(information).max())[0]
        leads = numbers / unit - levels[row]
        slopes = inverse @ (placings.weight * leads @ terms)
        residuals = leads - terms @ slopes + (row_terms @ slopes)[row]

        # Each label's own level is added to that of the mean row.
        levels, row_shares = levels - row_terms[:, own] @ slopes[own], weights / weights.sum()
        to_merits = inverse[:, own] - (inverse[:, own] @ (row_shares @ row_terms[:, own]))[:, None]
        influences = dense(sums @ sparse.diags_array(placings.weight * residuals) @ terms @ to_merits)
        influences += (row_shares * (levels - row_shares @ levels))[:, None]
        units = placings.effective_units
        covariances = [unit_products(data, influences) * ratio(units, units - 1)]
        if placings.extent != "complete":
            freedom = weights @ (sizes - 1) - np.trace(inverse @ information)
            covariances.append(inverse[own, own] * ratio(placings.weight @ residuals**2, freedom))
        return cls(placings, (slopes[own] + row_shares @ levels).round(13), unit, tuple(covariances))

    def intervals(self) -> Floats:
        """Return each label's mean and its interval, in shape (labels, 3)."""
        errors = np.sqrt(np.max([one.diagonal() for one in self.covariances], axis=0).clip(min=0))
        means, half = self.merits * self.unit + 0.0, t_quantile(self.placings.label_units) * errors * abs(self.unit)
        return np.column_stack([means, means - half, means + half])

    def p_values(self) -> Floats:
        """Return, for each two labels, the p-value of their having the same mean."""
        leads, units = np.subtract.outer(self.merits, self.merits), self.placings.label_units
        fewer = np.minimum.outer(units, units)
        # A few rows that all show the same difference do not prove that every other would.
        errors = np.maximum(difference_errors(self.covariances), ratio(np.abs(leads), fewer))
        return np.where(self.placings.are_linked, two_sided_t(ratio(leads, errors), fewer), 1.0)
