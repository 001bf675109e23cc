"""The weights that give the least log loss on held-out rows."""

import warnings

import numpy as np
from scipy import optimize
from scipy.special import expit

from lrml_weka.errors import LrmlWarning
from lrml_weka.orders.types import Bools, Floats
from lrml_weka.rankers.blend.questions import Answers, Singles

_MAX_FITTED_ANSWERS = 60_000


def temper(logits: Singles) -> Floats:
    """Members are too sure far from their rows. Untempered, a few such errors would decide their weights."""
    return np.asarray(3 * np.arcsinh(logits.astype(np.float64) / 3))


class HeldOutOpinions:
    """All opinions on the known answers to one kind of question, in rows that they did not learn from."""

    def __init__(self, logits: Singles, answers: Answers, labels: int, random: np.random.Generator) -> None:
        rows, questions = np.nonzero(answers)
        kept = random.permutation(len(rows))[:_MAX_FITTED_ANSWERS]
        rows, questions = rows[kept], questions[kept]
        self.signs = answers[rows, questions].astype(np.float64)
        #: Positive where an opinion is right.
        self.margins = temper(logits[:, rows, questions]) * self.signs
        # A row's answers are far from independent, so the penalty grows with their number.
        self.penalty = 1.5 * labels

    def strengths(self) -> Floats:
        """Each opinion's mean size, by which weights on different scales can be compared."""
        return np.asarray((np.abs(self.margins).sum(axis=1) + 1e-9) / max(1, len(self.signs)))

    def weigh(self, allowed: Bools, offset: bool) -> Floats:
        """A weight of at least 0 for each opinion, then an offset. With little evidence they stay near equal."""
        terms = np.vstack([self.margins, self.signs])
        equal = np.r_[allowed / allowed.sum(), 0]

        def loss(weights: Floats) -> tuple[float, Floats]:
            margins, away = weights @ terms, weights - equal
            total = np.logaddexp(0, -margins).sum() + self.penalty / 2 * away @ away
            return total, self.penalty * away - terms @ expit(-margins)

        bounds = [*((0, None if free else 0) for free in allowed), (None, None) if offset else (0, 0)]
        found = optimize.minimize(loss, equal, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-7})
        if found.success:
            return np.asarray(found.x)
        text = "the search for the blend's weights did not converge, so its confidences may be off: try another seed"
        warnings.warn(f"{text} (--base-seed)", LrmlWarning, stacklevel=2)
        return np.asarray(found.x if loss(found.x)[0] <= loss(equal)[0] else equal)
