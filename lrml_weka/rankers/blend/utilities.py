"""Bradley–Terry models: each label has a utility, and a pair's log odds are the difference."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from scipy import linalg, optimize, sparse

from lrml_weka.orders.types import Floats, Ints
from lrml_weka.rankers.blend.inputs import Inputs
from lrml_weka.rankers.blend.member import Lesson, Member
from lrml_weka.rankers.blend.questions import Singles, pair_count

#: More ordered pairs than this are sampled.
_MAX_DUELS = 200_000
#: Up to so many coefficients take Newton's steps, which go far further under a weak ridge.
_MAX_NEWTON = 900
_NEWTON_STEPS, _GRADIENT_STEPS = 12, 60


@dataclass(frozen=True, eq=False)
class Utilities(Member):
    #: From strong to weak: each fit starts from the last.
    ridges: ClassVar[tuple[float, ...]]

    #: Shape (ridges, terms, labels).
    coefficients: Floats
    #: 1, or 2 if ties are asked about.
    kinds: Ints

    @staticmethod
    @abstractmethod
    def terms(inputs: Inputs) -> Any: ...

    @classmethod
    def fit(cls, lesson: Lesson) -> Self:
        duels = _Duels(cls.terms, lesson)
        path = [np.zeros((duels.terms.shape[1], lesson.labels))]
        exact = path[0].size <= _MAX_NEWTON and not sparse.issparse(duels.terms)
        for ridge in cls.ridges:
            path.append((duels.newton if exact else duels.descend)(path[-1], ridge))
        return cls(np.stack(path[1:]), np.array([lesson.answers.shape[1] // pair_count(lesson.labels)]))

    def logits(self, inputs: Inputs) -> Singles:
        terms = self.terms(inputs)
        utilities = np.stack([terms @ coefficients for coefficients in self.coefficients]).astype(np.float32)
        low, high = np.triu_indices(utilities.shape[2], k=1)
        gaps = utilities[:, :, low] - utilities[:, :, high]
        # The closer two utilities are, the likelier is a tie.
        return np.concatenate([gaps, -np.abs(gaps)][: self.kinds[0]], axis=2)


class LinearUtilities(Utilities):
    name = "linear utilities"
    ridges = (300.0, 10.0, 0.3, 0.003)
    opinions = len(ridges)

    @staticmethod
    def terms(inputs: Inputs) -> Any:
        dense = _with_constant(inputs.scaled, inputs.flags)
        return sparse.hstack([sparse.csr_array(dense), inputs.rare], format="csr") if inputs.rare.shape[1] else dense


class QuadraticUtilities(Utilities):
    name = "quadratic utilities"
    ridges = (3.0, 0.1, 0.003)
    opinions = len(ridges)

    @staticmethod
    def terms(inputs: Inputs) -> Any:
        return _with_constant(inputs.scaled, (inputs.scaled**2 - 1) / 2, inputs.flags)


def _with_constant(*blocks: Singles | Floats) -> Floats:
    """A large constant, so that the ridge hardly shrinks a label's mean utility."""
    return np.hstack([np.full((len(blocks[0]), 1), 5.0), *blocks])


class _Duels:
    """The ordered pairs of the training rows, and the penalised log loss on them."""

    def __init__(self, terms: Callable[[Inputs], Any], lesson: Lesson) -> None:
        self.labels = labels = lesson.labels
        answers = lesson.answers[:, : pair_count(labels)]
        rows = np.flatnonzero(answers.any(axis=1))
        random = lesson.random()
        rows = random.permutation(rows)[: max(2000, _MAX_DUELS * len(rows) // max(1, int(np.count_nonzero(answers))))]
        self.terms, answers = terms(lesson.inputs.take(rows)), answers[rows]
        cells = np.flatnonzero(answers)
        if len(cells) > _MAX_DUELS:
            cells = np.sort(random.choice(cells, _MAX_DUELS, replace=False))
        row, pair = np.divmod(cells, answers.shape[1])
        ends = np.column_stack(np.triu_indices(labels, k=1))[pair] + labels * row[:, None]
        signs = answers[row, pair, None] * np.array([1.0, -1.0])
        self.cells, self.shape = cells, answers.shape
        #: Takes all rows' utilities to each winner's lead.
        self.leads = sparse.csr_array(
            (signs.ravel(), ends.ravel(), 2 * np.arange(len(cells) + 1)), shape=(len(cells), len(rows) * labels)
        )
        self.spread = self.leads.T

    def loss(self, coefficients: Floats, ridge: float) -> tuple[float, Floats, Floats]:
        """The loss, its gradient, and each duel's chance of an upset."""
        leads = self.leads @ (self.terms @ coefficients).ravel()
        odds = np.exp(-np.abs(leads).clip(max=50))
        upsets = np.where(leads > 0, odds, 1) / (1 + odds)
        loss = np.log1p(odds).sum() - leads.clip(max=0).sum() + ridge / 2 * (coefficients**2).sum()
        return loss, ridge * coefficients - self.terms.T @ (self.spread @ upsets).reshape(-1, self.labels), upsets

    def descend(self, start: Floats, ridge: float) -> Floats:
        def flat_loss(flat: Floats) -> tuple[float, Floats]:
            loss, gradient, _ = self.loss(flat.reshape(start.shape), ridge)
            return loss, gradient.ravel()

        options = {"maxiter": _GRADIENT_STEPS, "ftol": 1e-5, "maxcor": 5}
        found = optimize.minimize(flat_loss, start.ravel(), jac=True, method="L-BFGS-B", options=options)
        # Running out of steps is meant: it smooths, and held-out rows judge the result. A breakdown is not kept.
        return np.asarray(found.x.reshape(start.shape)) if np.isfinite(found.fun) else start

    def newton(self, best: Floats, ridge: float) -> Floats:
        loss, gradient, upsets = self.loss(best, ridge)
        for _ in range(_NEWTON_STEPS):
            factor = linalg.cho_factor(self._curvature(upsets, ridge), check_finite=False)
            step = linalg.cho_solve(factor, gradient.T.ravel(), check_finite=False).reshape(self.labels, -1).T
            promised = (step * gradient).sum()
            for size in 0.3 ** np.arange(8):
                if (tried := self.loss(best - size * step, ridge))[0] < loss:
                    best, (loss, gradient, upsets) = best - size * step, tried
                    break
            if promised <= 0.01 * loss:
                break
        return best

    def _curvature(self, upsets: Floats, ridge: float) -> Floats:
        weights = np.zeros(self.shape)
        weights.ravel()[self.cells] = upsets * (1 - upsets)
        terms = self.terms.shape[1]
        blocks = np.zeros((self.labels, terms, self.labels, terms))
        for low, high, column in zip(*np.triu_indices(self.labels, k=1), weights.T, strict=True):
            # Duels that are as good as settled add nothing.
            rows = np.flatnonzero(column > 1e-6)
            weighted = self.terms[rows] * np.sqrt(column[rows, None])
            block = weighted.T @ weighted
            blocks[low, :, high] = blocks[high, :, low] = -block
            blocks[low, :, low] += block
            blocks[high, :, high] += block
        curvature = blocks.reshape(self.labels * terms, -1)
        curvature[np.diag_indices_from(curvature)] += ridge + 1e-12 * curvature.max()
        return curvature
