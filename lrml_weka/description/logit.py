"""The logit model of a description: the labels' constants, their own features, and the first side."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

import numpy as np

from lrml_weka.description.inference import joint_p_value, two_sided
from lrml_weka.description.placings import Placings
from lrml_weka.description.results import Logit, Term
from lrml_weka.description.sides import has_sides, side_within_pairs
from lrml_weka.experiments.significance import holm
from lrml_weka.orders.types import Floats
from lrml_weka.rankers.logit.design import Design
from lrml_weka.rankers.logit.estimates import Fit
from lrml_weka.rankers.logit.likelihood import Likelihood
from lrml_weka.rankers.logit.rows import with_relative_weights

_DOUBTFUL_SIDE = (
    "The first side wins more or less often than the worths explain, but not clearly so where the same two labels "
    "swap sides. It may only show who is listed first."
)


@dataclass(frozen=True, eq=False)
class Model:
    fit: Fit
    #: Of the rows that it was fitted to: those in which no option lacks a number.
    placings: Placings

    @classmethod
    def of(cls, placings: Placings, design: Design) -> "Model | None":
        """Return the model, or None where no complete row prefers one label to another."""
        is_complete = design.complete_rows(placings.data)
        if not placings.data.truth.ordered[is_complete].any():
            return None
        used = placings if is_complete.all() else Placings.of(placings.data.take(is_complete))
        return cls(Fit.of(Likelihood.of(design, with_relative_weights(used.data)), ridge=0), used)

    @cached_property
    def covariance(self) -> Floats:
        """Of the features' estimates, and then the labels'."""
        slopes = self.fit.slopes()
        return np.asarray(slopes @ self.fit.covariance @ slopes.T)

    @cached_property
    def result(self) -> Logit:
        fit, data = self.fit, self.placings.data
        features, labels = ([Term(**vars(one)) for one in part] for part in (fit.features(), fit.labels()))
        own, count = data.schema.label_columns(), len(features)
        features = [
            one if one.against else replace(one, step=_step(one.spread, data.x[:, own[one.column]])) for one in features
        ]
        columns = [list(places) for _, places in groupby(range(count), key=lambda at: features[at].column)]
        terms = [*features, *labels]
        # The first side is a question of its own, and so are the labels.
        sides = [columns.pop()] if fit.design.with_side else []
        for family in (columns, sides, [[at] for at in range(count, len(terms))]):
            for at, p_value in self._p_values(terms, family).items():
                terms[at] = replace(terms[at], p_value=p_value)
        problems = fit.problems()
        if sides and (side := terms[count - 1]).is_clear:
            z = side_within_pairs(self.placings) * np.sign(side.estimate or 0)
            terms[count - 1] = replace(side, p_value=max(side.p_value or 0, float(two_sided(z.clip(min=0)))))
            if not terms[count - 1].is_clear:
                problems.append(_DOUBTFUL_SIDE)
        return Logit(
            log_likelihood=fit.log_likelihood,
            converged=fit.converged,
            errors_by="model" if fit.likelihood.has_independent_choices else "row" if data.units is None else "group",
            labels=tuple(terms[count:]),
            features=tuple(terms[:count]),
            covariance=tuple(map(tuple, self.covariance.tolist())),
            has_sides=fit.design.with_side,
            problems=tuple(problems),
            rows=self.placings.rows,
            units=int(self.placings.unit_copies.sum()),
        )

    def _p_values(self, terms: list[Term], family: list[list[int]]) -> dict[int, float]:
        """Return the p-value of each term that has an error. Each list has one test, corrected for their number."""
        tests = [known for places in family if (known := [at for at in places if terms[at].error])]
        estimates, units = np.array([one.estimate or 0 for one in terms]), self.placings.effective_units
        plain = np.array([joint_p_value(estimates[own], self.covariance[np.ix_(own, own)], units) for own in tests])
        return {at: float(p_value) for own, p_value in zip(tests, holm(plain), strict=True) for at in own}


def design_of(placings: Placings) -> Design:
    return Design.of(placings.data, with_side=has_sides(placings))


def _step(spread: float, cells: Floats) -> float:
    is_plain = spread < 20 and (spread >= 0.2 or not (np.nan_to_num(cells) % 1).any())
    return 1.0 if is_plain else 10.0 ** int(np.floor(np.log10(spread)))
