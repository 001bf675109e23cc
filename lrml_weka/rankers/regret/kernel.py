"""Ridge regression with a Laplacian kernel, on landmarks so that its time is linear in the rows."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import linalg
from scipy.spatial.distance import cdist

from lrml_weka.orders.types import Floats, Ints
from lrml_weka.rankers.regret.examples import Examples

_LANDMARKS, _PENALTY = 1500, 0.3
#: Keeps the equations solvable where landmarks nearly coincide.
_JITTER = 1e-6
_ROWS_AT_ONCE = 2000


@dataclass(frozen=True, eq=False)
class Kernel:
    landmarks: NDArray[np.float32]
    #: One number: the mean distance between landmarks.
    bandwidth: Floats
    #: A row for each landmark, and a last one that is added to every prediction.
    coefficients: Floats

    @classmethod
    def fit(cls, examples: Examples, random: np.random.Generator) -> tuple["Kernel", Floats]:
        """Return the model, and its predictions on the held-out rows, each from the sums over the other parts."""
        x, targets, weights = examples.x, examples.targets, examples.weights
        landmarks = random.permutation(np.unique(x, axis=0))[:_LANDMARKS]
        distances = cdist(landmarks, landmarks, "cityblock")
        bandwidth = np.array([distances.mean() or 1.0])
        penalty = _PENALTY * np.exp(-distances / bandwidth) + _JITTER * np.eye(len(landmarks))

        def sums(rows: Ints) -> tuple[Floats, Floats]:
            # A last column of ones makes these hold the sums of the weights and of the targets, too.
            squares = np.zeros((len(landmarks) + 1,) * 2)
            products = np.zeros((len(squares), targets.shape[1]))
            for start in range(0, len(rows), _ROWS_AT_ONCE):
                some = rows[start : start + _ROWS_AT_ONCE]
                roots = np.sqrt(weights[some, None])
                near = _nearness(x[some], landmarks, bandwidth) * roots
                squares += near.T @ near
                products += near.T @ (targets[some] * roots)
            return squares, products

        by_part = [sums(np.flatnonzero(examples.part_of == part)) for part in range(examples.part_of.max() + 1)]

        def without(part: int | None) -> "Kernel":
            kept = [found for at, found in enumerate(by_part) if at != part]
            squares, products = (sum(terms[1:], terms[0]) for terms in zip(*kept, strict=True))
            mean = products[-1] / squares[-1, -1]
            factor = linalg.cho_factor(squares[:-1, :-1] + penalty, overwrite_a=True)
            slopes = linalg.cho_solve(factor, products[:-1] - np.outer(squares[:-1, -1], mean))
            return cls(landmarks, bandwidth, np.vstack([slopes, mean]))

        held_out = [without(part).predictions(x[rows]) for part, rows in enumerate(examples.held_out)]
        return without(None), np.vstack([targets[:0], *held_out])

    def predictions(self, x: NDArray[np.float32]) -> Floats:
        return _nearness(x, self.landmarks, self.bandwidth) @ self.coefficients

    def is_sound(self, columns: int, targets: int) -> bool:
        shapes = self.landmarks.shape[1:], self.bandwidth.shape, self.coefficients.shape
        return bool(shapes == ((columns,), (1,), (len(self.landmarks) + 1, targets)) and self.bandwidth[0] > 0)


def _nearness(x: NDArray[np.float32], landmarks: NDArray[np.float32], bandwidth: Floats) -> Floats:
    return np.column_stack([np.exp(-cdist(x, landmarks, "cityblock") / bandwidth), np.ones(len(x))])
