"""A fitted logit model in the data's own units, with errors, and what keeps an estimate from being made."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from lrml_weka.data.tables.spelling import quoted, shown
from lrml_weka.orders.types import Bools, Floats
from lrml_weka.rankers.logit.choices import dense
from lrml_weka.rankers.logit.design import NONE, Design, LabelFeature
from lrml_weka.rankers.logit.likelihood import Likelihood, inverse_and_flat, unit_products

FIRST_SIDE = "first side"
#: A term that leans further than this into a direction of which the data say nothing cannot be estimated.
_LEANING = 1e-4


@dataclass(frozen=True)
class Coefficient:
    """How much a label's utility rises. None where the data cannot tell."""

    name: str
    estimate: float | None
    error: float | None
    #: The label or category that it is measured against. None for a number, which counts for each unit.
    against: str | None = None
    #: How far the term varies between a row's options, as a standard deviation, or 1/2 for a category.
    spread: float = 0.5
    #: The column that it comes from, and which of that column's categories it is.
    column: str = ""
    category: str | None = None


@dataclass(frozen=True)
class _Contrast:
    """A term, less the term that it is measured against."""

    coefficient: Coefficient
    term: int
    base: int | None = None
    scale: float = 1.0

    @property
    def name(self) -> str:
        return self.coefficient.name

    def weights(self, size: int) -> Floats:
        terms = np.arange(size)
        return np.asarray((terms == self.term) * 1.0 - (terms == self.base))


@dataclass(frozen=True, eq=False)
class Fit:
    likelihood: Likelihood
    #: One number, or one for each term.
    ridge: Any
    coefficients: Floats
    converged: bool
    #: The row's inputs at which estimates are given. None stands for their means.
    inputs: Floats | None = None

    @classmethod
    def of(cls, likelihood: Likelihood, ridge: Any) -> "Fit":
        return cls(likelihood, ridge, *likelihood.maximum(ridge, np.zeros(likelihood.design.size)))

    @property
    def design(self) -> Design:
        return self.likelihood.design

    @property
    def log_likelihood(self) -> float:
        return float(self.likelihood.value_and_gradient(self.coefficients)[0])

    @cached_property
    def _inverse_and_flat(self) -> tuple[Floats, Floats]:
        if not self.likelihood.takes_newton_steps(self.ridge):
            return np.zeros((0, 0)), np.zeros((self.design.size, 0))
        information = self.likelihood.information(self.coefficients) + self.ridge * np.eye(self.design.size)
        return inverse_and_flat(information, self.likelihood.negligible)

    @property
    def model_covariance(self) -> Floats:
        """It is empty where there are too many terms to work it out."""
        return self._inverse_and_flat[0]

    @cached_property
    def covariance(self) -> Floats:
        """The model's, or else the sandwich over rows or groups."""
        inverse = self.model_covariance
        if not inverse.size or self.likelihood.has_independent_choices:
            return inverse
        gradients = self.likelihood.row_gradients(self.coefficients)
        return np.asarray(inverse @ unit_products(self.likelihood.data, gradients) @ inverse)

    def labels(self) -> list[Coefficient]:
        """Return each label's constant, against the first label's."""
        return list(map(self._coefficient, self._label_contrasts))

    def features(self) -> list[Coefficient]:
        """Return the estimates of the labels' features. Where the row's features change them, at `inputs`."""
        return list(map(self._coefficient, self._feature_contrasts))

    def slopes(self) -> Floats:
        """Return the matrix that turns the coefficients into the estimates of `features`, and then of `labels`."""
        contrasts = *self._feature_contrasts, *self._label_contrasts
        return np.reshape([self._weights(one) / one.scale for one in contrasts], (-1, self.design.size))

    def problems(self) -> list[str]:
        """Return a sentence for each reason why some estimate cannot be trusted."""
        found = [] if self.converged else ["The logit model did not converge, so its estimates cannot be trusted."]
        higher, lower = self._ever_higher_and_lower
        fixed = [one.name for one in self._feature_contrasts if not (higher[one.term] or lower[one.term])]
        perfect = [one for one in self._feature_contrasts if higher[one.term] != lower[one.term]]
        if self._feature_contrasts:
            size = self.design.row_start
            information = self.likelihood.information(np.zeros(self.design.size), size)
            flat = inverse_and_flat(information, self.likelihood.negligible)[1]
            leaning = [one.name for one in self._feature_contrasts if _leans(one.weights(size), flat)]
            tangled = [name for name in leaning if name not in fixed]
            with_labels = any(_leans(one.weights(size), flat) for one in self._label_contrasts)
            if fixed:
                found.append(f"Never varies within a row, so no choice can show its effect: {quoted(fixed)}.")
            if tangled:
                cause = "Collinear with the labels' names" if with_labels else "Collinear"
                found.append(f"{cause}, so the data cannot tell the effects apart: {quoted(tangled)}.")
            fixed += tangled
        for one in perfect:
            way = "less" if higher[one.term] else "more"
            found.append(
                f"{shown(one.name)} separates the choices perfectly: no option with {way} of it is ever preferred. "
                "Its effect has no finite estimate."
            )
        explained = {*fixed, *(one.name for one in perfect)}
        if rest := [one.name for one in self.features() if one.estimate is None and one.name not in explained]:
            cause = "That leaves" if perfect else "The choices are separated perfectly, which leaves"
            found.append(f"{cause} no estimate for {quoted(rest)}.")
        return found

    def _coefficient(self, contrast: _Contrast) -> Coefficient:
        weights = self._weights(contrast)
        if _leans(weights, self._inverse_and_flat[1]):
            return contrast.coefficient
        error = None
        if self.covariance.size:
            error = float(np.sqrt((weights @ self.covariance @ weights).clip(min=0)) / contrast.scale)
        return replace(contrast.coefficient, estimate=float(weights @ self.coefficients / contrast.scale), error=error)

    def _weights(self, contrast: _Contrast) -> Floats:
        inputs = self._mean_inputs if self.inputs is None else self.inputs
        return self._at_inputs(contrast.weights(self.design.row_start), inputs)

    def _at_inputs(self, leading: Any, inputs: Floats) -> Floats:
        """Return weights on all terms that give a sum of the leading terms' coefficients in a row with these inputs."""
        return np.concatenate([leading, np.outer(inputs, leading[: self.design.carriers]).ravel()])

    @cached_property
    def _mean_inputs(self) -> Floats:
        if not self.design.row_columns:
            return np.zeros(0)
        weights = self.likelihood.weights
        return np.asarray(weights / weights.sum() @ self.design.row_inputs(self.likelihood.data.x))

    @cached_property
    def _label_contrasts(self) -> list[_Contrast]:
        names = self.design.schema.labels[: self.design.constants]
        base = self._base_among(range(len(names))) if names else 0
        return [_Contrast(Coefficient(name, None, None, names[base]), at, base) for at, name in enumerate(names)]

    @cached_property
    def _feature_contrasts(self) -> list[_Contrast]:
        found = [contrast for one in self.design.label_features for contrast in self._contrasts_of(one)]
        side = _Contrast(Coefficient(FIRST_SIDE, None, None, "second side", column=FIRST_SIDE), self.design.side)
        return [*found, side] if self.design.with_side else found

    def _contrasts_of(self, feature: LabelFeature) -> Iterator[_Contrast]:
        """A missing category is one more category. A missing number has no estimate of its own."""
        varies, form = np.logical_or(*self._ever_higher_and_lower), self.design.form
        plain = Coefficient(feature.name, None, None, column=feature.name)
        terms = [term for term in range(feature.start, feature.gap + bool(feature.categories)) if varies[term]]
        if len(terms) > 1:
            base, names = terms[self._base_among(terms)], (*feature.categories, "missing")
            for term in terms:
                category = names[term - feature.start]
                name = f"{feature.name} is missing" if term == feature.gap else f"{feature.name} = {category}"
                if term != base:
                    named = replace(plain, name=name, against=names[base - feature.start], category=category)
                    yield _Contrast(named, term, base)
        elif feature.name in form.yes_or_no or (form.none and feature.name == NONE):
            yield _Contrast(replace(plain, against="no", category="yes"), feature.start, scale=feature.scale)
        else:
            yield _Contrast(replace(plain, spread=float(feature.scale)), feature.start, scale=feature.scale)

    def _base_among(self, terms: Sequence[int]) -> int:
        """Return the place of the term that the others are measured against.

        One that never wins would leave no estimate for any other, so it is the first of the largest comparable set.
        """
        flat, size = np.pad(self._inverse_and_flat[1], ((0, 0), (0, 1))), self.design.row_start
        ends = [self._at_inputs(np.arange(size) == term, self._mean_inputs) @ flat for term in terms]
        return int((cdist(ends, ends) < _LEANING).sum(axis=1).argmax())

    @cached_property
    def _ever_higher_and_lower(self) -> tuple[Bools, Bools]:
        """For each term of the labels' features: whether some winner has more of it than a rival, and less."""
        higher, lower = np.zeros((2, self.design.size), bool)
        own = slice(self.design.constants, self.design.row_start)
        for batch in self.likelihood.batches if own.stop > own.start else ():
            terms = batch.terms[:, own]
            for winners, rivals in (one.pairs() for one in batch.choices):
                leads = terms[winners] - terms[rivals]
                higher[own] |= dense(leads.max(axis=0)).ravel() > 0
                lower[own] |= dense(leads.min(axis=0)).ravel() < 0
        return higher, lower


def _leans(weights: Floats, flat: Floats) -> bool:
    return bool(np.linalg.norm(weights @ flat) > _LEANING)
