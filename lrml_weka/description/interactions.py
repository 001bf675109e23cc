"""Which features of the rows change what the options' features do, where options have no names."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import special

from lrml_weka.data.dataset import only_features, with_features
from lrml_weka.data.schema import Nominal
from lrml_weka.description.conditions import Condition, conditions_on
from lrml_weka.description.effects import TESTED_PARTS
from lrml_weka.description.inference import RISK
from lrml_weka.description.logit import Model
from lrml_weka.description.results import Effect, Split, Term
from lrml_weka.experiments.significance import holm
from lrml_weka.orders.types import Bools, Floats
from lrml_weka.rankers.logit.choices import dense
from lrml_weka.rankers.logit.design import Design
from lrml_weka.rankers.logit.estimates import Fit
from lrml_weka.rankers.logit.likelihood import Likelihood, unit_products


@dataclass(frozen=True, eq=False)
class Interactions:
    """Every feature of the rows, tried on every feature of the options."""

    model: Model

    @cached_property
    def tried(self) -> dict[int, list[Condition]]:
        """The conditions of each column that can divide the rows."""
        data, counts = self.model.placings.data, self.model.placings.row_count
        wholes = (
            Condition(data.features[at], at, is_date=data.features[at].name in data.schema.dates)
            for at in data.schema.row_columns()
        )
        each = {whole.column: conditions_on(whole, data.x[:, whole.column], counts, TESTED_PARTS) for whole in wholes}
        return {column: conditions for column, conditions in each.items() if conditions}

    def effects(self) -> tuple[Effect, ...]:
        """Return the clearest first. The categories of a feature share one test, and each is an effect."""
        tests = []
        for conditions in self.tried.values():
            by_condition = np.array([self._p_values(self._holds(one)) for one in conditions])
            for feature, p_values in zip(self.model.fit.design.label_features, by_condition.T, strict=True):
                if not np.isnan(p_values).all():
                    tests.append((np.nanmin(p_values) * len(conditions), conditions[np.nanargmin(p_values)], feature))
        tests.sort(key=lambda test: test[0])
        changed: dict[Condition, dict[str, float]] = {}
        for p_value, (_, condition, feature) in zip(holm(np.array([one[0] for one in tests])), tests, strict=True):
            if p_value <= RISK:
                changed.setdefault(condition, {})[feature.name] = float(p_value)
        found = [effect for condition, p_values in changed.items() for effect in self._effects(condition, p_values)]
        return tuple(sorted(found, key=lambda effect: (effect.p_value, -abs(effect.size))))

    def _holds(self, condition: Condition) -> Bools:
        return condition.holds(self.model.placings.data.x[:, condition.column])

    @cached_property
    def _gradients(self) -> Floats:
        return dense(self.model.fit.likelihood.row_gradients(self.model.fit.coefficients))

    def _p_values(self, inside: Bools) -> list[float]:
        """Return, for each feature of the options, the score test of its having other coefficients in these rows."""
        fit, gradients = self.model.fit, self._gradients
        information = replace(fit.likelihood, weights=fit.likelihood.weights * inside).information(fit.coefficients)
        explained = fit.model_covariance @ information
        scores = gradients * inside[:, None] - gradients @ explained
        # The variance between units is never taken for less than the model's, as in `Contraster`.
        variances, found = (information - information @ explained, unit_products(fit.likelihood.data, scores)), []
        for feature in fit.design.label_features:
            own: Any = slice(feature.start, feature.gap + 1)
            sizes, axes = np.linalg.eigh(variances[0][own, own])
            axes = axes[:, sizes > fit.likelihood.negligible]
            score = scores[:, own].sum(axis=0) @ axes
            squares = min(score @ np.linalg.pinv(axes.T @ one[own, own] @ axes) @ score for one in variances)
            found.append(float(special.chdtrc(len(score), max(squares, 0))) if len(score) else np.nan)
        return found

    def _effects(self, condition: Condition, p_values: dict[str, float]) -> Iterator[Effect]:
        """Yield the terms of these features, from a fit in which they have other coefficients under the condition."""
        whole, inside = self.model.fit.likelihood, self._holds(condition)
        own = only_features(
            whole.data, [at for columns in whole.data.schema.label_columns().values() for at in columns]
        )
        data = with_features(own, [*own.features, Nominal("", ("no", "yes"))], np.column_stack([own.x, inside]))
        steady = frozenset(one.name for one in whole.design.label_features) - p_values.keys()
        design = replace(Design.of(data, with_row_features=True), form=whole.design.form, steady=steady)
        fit = Fit.of(Likelihood.of(design, data), ridge=0)
        otherwise = str(condition.opposite(whole.data.x[:, condition.column]))
        share = float(np.average(inside, weights=whole.weights))
        steps = {one.column: one.step for one in self.model.result.features}
        for sides in zip(*(replace(fit, inputs=inputs).features() for inputs in np.eye(2)[::-1]), strict=True):
            here, there = (Term(**vars(one), step=steps[one.column]) for one in sides)
            if here.column in p_values and here.estimate is not None and there.estimate is not None:
                size, split = here.estimate - there.estimate, Split(here, there, otherwise)
                yield Effect(
                    condition.feature.name, here.name, size, str(condition), share, p_values[here.column], split
                )
