"""Which rows are held out, and what each member says of them."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import optimize
from scipy.special import expit

from lrml_weka.errors import LrmlWarning
from lrml_weka.orders.types import Bools, Floats, Ints, Singles
from lrml_weka.rankers.blend.member import Member, TrainingSet
from lrml_weka.rankers.blend.questions import Targets, pair_count
from lrml_weka.rankers.shared.threads import side_by_side

_MAX_FITTED_ANSWERS = 60_000


def temper(logits: Singles) -> Floats:
    """Return log odds with the large ones shrunk, so that a few confident errors do not decide a member's weight."""
    return np.asarray(3 * np.arcsinh(logits.astype(np.float64) / 3))


class HeldOutPredictions:
    """All predictions on the known answers to one kind of question, in rows that they did not learn from."""

    def __init__(self, logits: Singles, answers: Targets, labels: int, random: np.random.Generator) -> None:
        rows, questions = np.nonzero(answers)
        kept = random.permutation(len(rows))[:_MAX_FITTED_ANSWERS]
        rows, questions = rows[kept], questions[kept]
        self.signs = answers[rows, questions].astype(np.float64)
        #: Positive where a prediction is right.
        self.margins = temper(logits[:, rows, questions]) * self.signs
        # A row's answers are far from independent, so the penalty grows with their number.
        self.penalty = 1.5 * labels

    def strengths(self) -> Floats:
        """Return each prediction's mean size, by which weights on different scales can be compared."""
        return np.asarray((np.abs(self.margins).sum(axis=1) + 1e-9) / max(1, len(self.signs)))

    def weigh(self, allowed: Bools, offset: bool) -> Floats:
        """Return each prediction's weight, at least 0, then an offset. With little evidence they stay near equal."""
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


_PARTS = 4
#: Parts are held out in turn until they hold so many rows.
_ENOUGH_ROWS = 600
_MAX_ROWS, _MAX_ANSWERS = 3000, 2_000_000
#: A row of a sparse training set counts for this much of a ranking.
_SPARSE_WORTH = 0.15

InnerFolds = list[tuple[Ints, Ints]]


def inner_splits(groups: Ints, questions: int, random: np.random.Generator, worth: float = 1.0) -> InnerFolds:
    """Return training and held-out rows, with no group on both sides. A single group gives no split.

    More rows are held out where each is `worth` less than a whole ranking.
    """
    names, group_of = np.unique(groups, return_inverse=True)
    most = min(int(_MAX_ROWS / worth), _MAX_ANSWERS // questions)
    parts = min(len(names), max(_PARTS, len(groups) // most))
    part_of = (random.permutation(len(names)) % parts)[group_of]
    splits: InnerFolds = []
    for part in range(min(parts, _PARTS) if parts > 1 else 0):
        splits.append((np.flatnonzero(part_of != part), random.permutation(np.flatnonzero(part_of == part))[:most]))
        if sum(len(held) for _, held in splits) >= min(_ENOUGH_ROWS / worth, most // 2):
            break
    return splits


def try_out(kinds: list[type[Member]], train: TrainingSet, units: Ints, worth: float) -> list[HeldOutPredictions]:
    """Return the members' held-out predictions on the orders, and on the ties if there are any."""
    random, questions, pairs = train.random(), train.answers.shape[1], pair_count(train.labels)
    if train.is_sparse:
        return _try_out_sparse(kinds, train, inner_splits(units, 1, random, worth * _SPARSE_WORTH), random)
    splits = inner_splits(units, questions, random, worth)
    logits = _predictions(kinds, train, splits, lambda member, rows: member.logits(train.inputs.take(rows)), questions)
    answers = train.answers[_held(splits)]
    return [
        HeldOutPredictions(logits[:, :, at : at + pairs], answers[:, at : at + pairs], train.labels, random)
        for at in range(0, questions, pairs)
    ]


def _try_out_sparse(
    kinds: list[type[Member]], train: TrainingSet, splits: InnerFolds, random: np.random.Generator
) -> list[HeldOutPredictions]:
    """Return what `try_out` does, with each known answer as a row of two labels."""
    questions, pairs = train.answers.shape[1], pair_count(train.labels)

    def on_known_answers(member: Member, rows: Ints) -> Singles:
        parts = np.array_split(rows, min(len(rows), 1 + len(rows) * questions // _MAX_ANSWERS))
        found = [member.logits(train.inputs.take(part))[:, *train.answers[part].tocoo().coords] for part in parts]
        return np.hstack(found)[:, :, None]

    logits, known = _predictions(kinds, train, splits, on_known_answers, 1), train.answers[_held(splits)].tocoo()
    of_each_kind = (known.col // pairs == kind for kind in range(questions // pairs))
    return [HeldOutPredictions(logits[:, own], known.data[own, None], 2, random) for own in of_each_kind]


def _held(splits: InnerFolds) -> Ints:
    return np.concatenate([np.zeros(0, np.int64), *(rows for _, rows in splits)])


def _predictions(
    kinds: list[type[Member]],
    train: TrainingSet,
    splits: InnerFolds,
    ask: Callable[[Member, Ints], Any],
    questions: int,
) -> Singles:
    """Return the log odds in shape (predictions, held-out rows, questions)."""
    parts = [
        replace(train, inputs=train.inputs.take(rows), answers=train.answers[rows], seed=(*train.seed, at), small=True)
        for at, (rows, _) in enumerate(splits, start=1)
    ]

    def predictions(kind: type[Member]) -> Singles:
        if not splits:
            return np.zeros((kind.outputs, 0, questions), np.float32)
        return np.hstack([ask(member, held) for member, (_, held) in zip(kind.fit_each(parts), splits, strict=True)])

    return np.vstack(side_by_side(predictions, kinds, train.threads))
