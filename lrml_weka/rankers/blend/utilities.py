"""Bradley–Terry models: each label has a utility, and a pair's log odds are the difference."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from scipy import linalg, optimize, sparse

from lrml_weka.orders.types import Floats, Ints, Singles
from lrml_weka.rankers.blend.member import Member, TrainingSet
from lrml_weka.rankers.blend.questions import duels_of, pair_count
from lrml_weka.rankers.shared.scaling import Inputs

#: More ordered pairs than this are sampled.
_MAX_DUELS = 200_000
#: The same for a sparse training set, in duels times terms.
_MAX_DUEL_TERMS = 20_000_000
#: Up to so many coefficients take Newton's steps, which go far further under a weak ridge.
_MAX_NEWTON = 900
_NEWTON_STEPS, _GRADIENT_STEPS = 12, 60


class Duels(ABC):
    #: Terms, labels.
    coefficient_shape: tuple[int, int]

    @abstractmethod
    def leads(self, coefficients: Floats) -> Any:
        """Return each winner's utility less its loser's."""

    @abstractmethod
    def pull(self, upsets: Floats) -> Any:
        """Return the transpose of `leads`, applied to the duels' chances of an upset."""

    def loss(self, coefficients: Floats, ridge: float) -> tuple[float, Floats, Floats]:
        """Return the penalised log loss, its gradient, and each duel's chance of an upset."""
        leads = self.leads(coefficients)
        odds = np.exp(-np.abs(leads).clip(max=50))
        upsets = np.where(leads > 0, odds, 1) / (1 + odds)
        loss = np.log1p(odds).sum() - leads.clip(max=0).sum() + ridge / 2 * (coefficients**2).sum()
        return loss, ridge * coefficients - self.pull(upsets), upsets

    def solve(self, start: Floats, ridge: float) -> Floats:
        def flat_loss(flat: Floats) -> tuple[float, Floats]:
            loss, gradient, _ = self.loss(flat.reshape(start.shape), ridge)
            return loss, gradient.ravel()

        options = {"maxiter": _GRADIENT_STEPS, "ftol": 1e-5, "maxcor": 5}
        found = optimize.minimize(flat_loss, start.ravel(), jac=True, method="L-BFGS-B", options=options)
        # Running out of steps is meant: it smooths, and held-out rows judge the result. A breakdown is not kept.
        return np.asarray(found.x.reshape(start.shape)) if np.isfinite(found.fun) else start


class SparseDuels(Duels):
    """A duel involves the coefficients of its two labels, and no utility of another label is worked out."""

    def __init__(self, terms: Callable[[Inputs], Any], train: TrainingSet) -> None:
        rows, winners, losers = duels_of(train.answers, train.labels)
        some = sparse.csr_array(terms(train.inputs.take(rows[:1000])))
        kept = np.sort(train.random().permutation(len(rows))[: _MAX_DUEL_TERMS * some.shape[0] // max(1, some.nnz)])
        held = sparse.csr_array(terms(train.inputs.take(rows[kept])))
        self.coefficient_shape = held.shape[1], train.labels

        def of(labels: Ints) -> sparse.csr_array:
            columns = held.indices * train.labels + np.repeat(labels[kept].astype(np.int32), np.diff(held.indptr))
            return sparse.csr_array((held.data, columns, held.indptr), (len(kept), held.shape[1] * train.labels))

        self.winners, self.losers = of(winners), of(losers)

    def leads(self, coefficients: Floats) -> Any:
        return self.winners @ coefficients.ravel() - self.losers @ coefficients.ravel()

    def pull(self, upsets: Floats) -> Any:
        return (self.winners.T @ upsets - self.losers.T @ upsets).reshape(self.coefficient_shape)


class DenseDuels(Duels):
    def __init__(self, terms: Callable[[Inputs], Any], train: TrainingSet) -> None:
        self.labels = labels = train.labels
        answers = train.answers[:, : pair_count(labels)]
        rows = np.flatnonzero(answers.any(axis=1))
        random = train.random()
        rows = random.permutation(rows)[: max(2000, _MAX_DUELS * len(rows) // max(1, int(np.count_nonzero(answers))))]
        self.terms, answers = terms(train.inputs.take(rows)), answers[rows]
        cells = np.flatnonzero(answers)
        if len(cells) > _MAX_DUELS:
            cells = np.sort(random.choice(cells, _MAX_DUELS, replace=False))
        row, pair = np.divmod(cells, answers.shape[1])
        ends = np.column_stack(np.triu_indices(labels, k=1))[pair] + labels * row[:, None]
        signs = answers[row, pair, None] * np.array([1.0, -1.0])
        self.cells, self.shape = cells, answers.shape
        self.coefficient_shape = self.terms.shape[1], labels
        #: Takes all rows' utilities to each winner's lead.
        self.gaps = sparse.csr_array(
            (signs.ravel(), ends.ravel(), 2 * np.arange(len(cells) + 1)), shape=(len(cells), len(rows) * labels)
        )
        self.spread = self.gaps.T

    def leads(self, coefficients: Floats) -> Any:
        return self.gaps @ (self.terms @ coefficients).ravel()

    def pull(self, upsets: Floats) -> Any:
        return self.terms.T @ (self.spread @ upsets).reshape(-1, self.labels)

    def solve(self, start: Floats, ridge: float) -> Floats:
        exact = start.size <= _MAX_NEWTON and not sparse.issparse(self.terms)
        return self._newton(start, ridge) if exact else super().solve(start, ridge)

    def _newton(self, best: Floats, ridge: float) -> Floats:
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


@dataclass(frozen=True, eq=False)
class Utilities(Member):
    #: From strong to weak: each fit starts from the last.
    ridges: ClassVar[tuple[float, ...]]
    takes_sparse = True

    #: Shape (ridges, terms, labels).
    coefficients: Floats
    #: 1, or 2 if ties are asked about.
    kinds: Ints

    @staticmethod
    @abstractmethod
    def terms(inputs: Inputs) -> Any: ...

    @classmethod
    def fit(cls, train: TrainingSet) -> Self:
        duels = (SparseDuels if train.is_sparse else DenseDuels)(cls.terms, train)
        path = [np.zeros(duels.coefficient_shape)]
        for ridge in cls.ridges:
            path.append(duels.solve(path[-1], ridge))
        return cls(np.stack(path[1:]), np.array([train.answers.shape[1] // pair_count(train.labels)]))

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
    outputs = len(ridges)

    @staticmethod
    def terms(inputs: Inputs) -> Any:
        dense = _with_constant(inputs.scaled, inputs.flags)
        return sparse.hstack([sparse.csr_array(dense), inputs.rare], format="csr") if inputs.rare.shape[1] else dense


class QuadraticUtilities(Utilities):
    name = "quadratic utilities"
    ridges = (3.0, 0.1, 0.003)
    outputs = len(ridges)

    @staticmethod
    def terms(inputs: Inputs) -> Any:
        return _with_constant(inputs.scaled, (inputs.scaled**2 - 1) / 2, inputs.flags)


def _with_constant(*blocks: Singles | Floats) -> Floats:
    """Return the blocks after a large constant, so that the ridge hardly shrinks a label's mean utility."""
    return np.hstack([np.full((len(blocks[0]), 1), 5.0), *blocks])
