"""A fitted logit model in the data's own units, with errors, and what keeps an estimate from being made."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

from lrml_weka.data.tables.spelling import quoted, shown
from lrml_weka.orders.types import Bools, Floats
from lrml_weka.rankers.logit.design import Design
from lrml_weka.rankers.logit.likelihood import Likelihood, inverse_and_flat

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


@dataclass(frozen=True)
class _Contrast:
    """A term, less the term that it is measured against."""

    name: str
    term: int
    base: int | None = None
    against: str | None = None
    scale: float | None = None

    def of(self, by_term: Floats) -> Floats:
        return np.asarray(by_term[self.term] - (0 if self.base is None else by_term[self.base]))


@dataclass(frozen=True, eq=False)
class Fit:
    likelihood: Likelihood
    ridge: float
    coefficients: Floats
    converged: bool

    @classmethod
    def of(cls, likelihood: Likelihood, ridge: float) -> "Fit":
        return cls(likelihood, ridge, *likelihood.maximum(ridge))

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
        return np.asarray(inverse @ self.likelihood.score_products(self.coefficients) @ inverse)

    def labels(self) -> list[Coefficient]:
        """Return each label's constant, against the first label's."""
        return list(map(self._coefficient, self._label_contrasts))

    def features(self) -> list[Coefficient]:
        return list(map(self._coefficient, self._feature_contrasts))

    def feature_covariance(self) -> Floats:
        """Return the covariances of the estimates of `features`."""
        identity = np.eye(self.design.size)
        slopes = np.reshape(
            [one.of(identity) / (one.scale or 1) for one in self._feature_contrasts], (-1, len(identity))
        )
        return np.asarray(slopes @ self.covariance @ slopes.T)

    def problems(self) -> list[str]:
        """Return a sentence for each reason why some estimate cannot be trusted."""
        found = [] if self.converged else ["The logit model did not converge, so its estimates cannot be trusted."]
        higher, lower = self._ever_higher_and_lower
        fixed = [one.name for one in self._feature_contrasts if not (higher[one.term] or lower[one.term])]
        perfect = [one for one in self._feature_contrasts if higher[one.term] != lower[one.term]]
        start, leading = np.zeros(self.design.size), self.design.side + self.design.with_side
        if self._feature_contrasts:
            flat = inverse_and_flat(self.likelihood.information(start, leading), self.likelihood.negligible)[1]
            tangled = [one.name for one in self._feature_contrasts if _leans(one, flat) and one.name not in fixed]
            partners = " with the labels' names" * any(_leans(one, flat) for one in self._label_contrasts)
            if fixed:
                found.append(f"Never varies within a row, so no choice can show its effect: {quoted(fixed)}.")
            if tangled:
                found.append(f"Collinear{partners}, so the data cannot tell the effects apart: {quoted(tangled)}.")
            fixed += tangled
        for one in perfect:
            way = "less" if higher[one.term] else "more"
            found.append(
                f"{shown(one.name)} separates the choices perfectly: no option with {way} of it is ever preferred. "
                "Its effect has no finite estimate."
            )
        explained = {*fixed, *(one.name for one in perfect)}
        if rest := [one.name for one in self.features() if one.estimate is None and one.name not in explained]:
            cause = (
                "That leaves no estimate for"
                if perfect
                else "The choices are separated perfectly, which leaves no estimate for"
            )
            found.append(f"{cause} {quoted(rest)}.")
        return found

    def _coefficient(self, contrast: _Contrast) -> Coefficient:
        name, against, scale = contrast.name, contrast.against, contrast.scale or 1.0
        if _leans(contrast, self._inverse_and_flat[1]):
            return Coefficient(name, None, None, against)
        variance = contrast.of(contrast.of(self.covariance)) if self.covariance.size else None
        error = None if variance is None else float(np.sqrt(variance.clip(min=0)) / scale)
        return Coefficient(name, float(contrast.of(self.coefficients) / scale), error, against, contrast.scale or 0.5)

    @cached_property
    def _label_contrasts(self) -> list[_Contrast]:
        names = self.design.schema.labels[: self.design.constants]
        return self._against_first(names, range(len(names)), names)

    @cached_property
    def _feature_contrasts(self) -> list[_Contrast]:
        return list(self._find_feature_contrasts())

    def _find_feature_contrasts(self) -> Iterator[_Contrast]:
        varies = np.logical_or(*self._ever_higher_and_lower)
        for one in self.design.label_features:
            terms = [term for term in range(one.start, one.gap) if varies[term]]
            if not one.categories or len(terms) < 2:
                yield _Contrast(one.name, one.start, scale=float(self.design.scales[one.columns[0]]))
            else:
                categories = [one.categories[term - one.start] for term in terms]
                contrasts = self._against_first([f"{one.name} = {name}" for name in categories], terms, categories)
                yield from (contrast for contrast in contrasts if contrast.term != contrast.base)
            if varies[one.gap]:
                base = terms[0] if one.categories and terms else None
                against = "its mean" if base is None else one.categories[base - one.start]
                yield _Contrast(f"{one.name} is missing", one.gap, base, against)
        if self.design.with_side:
            yield _Contrast(FIRST_SIDE, self.design.side, against="second side")

    def _against_first(self, names: Sequence[str], terms: Sequence[int], bases: Sequence[str]) -> list[_Contrast]:
        """One that never wins would leave no estimate for any other, so the first of the largest set is taken."""
        if not names:
            return []
        flat = np.pad(self._inverse_and_flat[1][terms], ((0, 0), (0, 1)))
        base = int((cdist(flat, flat) < _LEANING).sum(axis=1).argmax())
        return [_Contrast(name, term, terms[base], bases[base]) for name, term in zip(names, terms, strict=True)]

    @cached_property
    def _ever_higher_and_lower(self) -> tuple[Bools, Bools]:
        """For each term of the labels' features: whether some winner has more of it than a rival, and less."""
        higher, lower = np.zeros((2, self.design.size), bool)
        own = slice(self.design.constants, self.design.side + self.design.with_side)
        for batch in self.likelihood.batches if own.stop > own.start else ():
            terms = batch.terms[:, own]
            leads = terms[np.repeat(batch.winners, np.diff(batch.sets.indptr))] - terms[batch.sets.indices]
            most, least = (
                end.toarray().ravel() if sparse.issparse(end) else end for end in (leads.max(0), leads.min(0))
            )
            higher[own] |= most > 0
            lower[own] |= least < 0
        return higher, lower


def _leans(contrast: _Contrast, flat: Floats) -> bool:
    return bool(np.linalg.norm(contrast.of(flat)) > _LEANING)
