"""Which rows are held out, and what each member says of them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from lrml_weka.orders.types import Ints
from lrml_weka.rankers.blend.member import Lesson, Member
from lrml_weka.rankers.blend.questions import Singles, pair_count
from lrml_weka.rankers.blend.threads import side_by_side
from lrml_weka.rankers.blend.weights import HeldOutOpinions

_PARTS = 4
#: Parts are held out in turn until they hold so many rows.
_ENOUGH_ROWS = 600
_MAX_ROWS, _MAX_ANSWERS = 3000, 2_000_000
#: A row of a sparse lesson counts for this much of a ranking.
_SPARSE_WORTH = 0.15

Splits = list[tuple[Ints, Ints]]


def inner_splits(groups: Ints, questions: int, random: np.random.Generator, worth: float = 1.0) -> Splits:
    """Training and held-out rows, with no group on both sides. A single group gives no split.

    More rows are held out where each is `worth` less than a whole ranking.
    """
    names, group_of = np.unique(groups, return_inverse=True)
    most = min(int(_MAX_ROWS / worth), _MAX_ANSWERS // questions)
    parts = min(len(names), max(_PARTS, len(groups) // most))
    part_of = (random.permutation(len(names)) % parts)[group_of]
    splits: Splits = []
    for part in range(min(parts, _PARTS) if parts > 1 else 0):
        splits.append((np.flatnonzero(part_of != part), random.permutation(np.flatnonzero(part_of == part))[:most]))
        if sum(len(held) for _, held in splits) >= min(_ENOUGH_ROWS / worth, most // 2):
            break
    return splits


def try_out(kinds: list[type[Member]], lesson: Lesson, units: Ints, worth: float) -> list[HeldOutOpinions]:
    """One for the orders, and one for the ties if there are any."""
    random, questions, pairs = lesson.random(), lesson.answers.shape[1], pair_count(lesson.labels)
    if lesson.is_sparse:
        return _try_out_sparse(kinds, lesson, inner_splits(units, 1, random, worth * _SPARSE_WORTH), random)
    splits = inner_splits(units, questions, random, worth)
    logits = _opinions(kinds, lesson, splits, lambda member, rows: member.logits(lesson.inputs.take(rows)), questions)
    answers = lesson.answers[_held(splits)]
    return [
        HeldOutOpinions(logits[:, :, at : at + pairs], answers[:, at : at + pairs], lesson.labels, random)
        for at in range(0, questions, pairs)
    ]


def _try_out_sparse(
    kinds: list[type[Member]], lesson: Lesson, splits: Splits, random: np.random.Generator
) -> list[HeldOutOpinions]:
    """Each known answer stands as a row of two labels."""
    questions, pairs = lesson.answers.shape[1], pair_count(lesson.labels)

    def on_known_answers(member: Member, rows: Ints) -> Singles:
        parts = np.array_split(rows, min(len(rows), 1 + len(rows) * questions // _MAX_ANSWERS))
        found = [member.logits(lesson.inputs.take(part))[:, *lesson.answers[part].tocoo().coords] for part in parts]
        return np.hstack(found)[:, :, None]

    logits, known = _opinions(kinds, lesson, splits, on_known_answers, 1), lesson.answers[_held(splits)].tocoo()
    of_each_kind = (known.col // pairs == kind for kind in range(questions // pairs))
    return [HeldOutOpinions(logits[:, own], known.data[own, None], 2, random) for own in of_each_kind]


def _held(splits: Splits) -> Ints:
    return np.concatenate([np.zeros(0, np.int64), *(rows for _, rows in splits)])


def _opinions(
    kinds: list[type[Member]], lesson: Lesson, splits: Splits, ask: Callable[[Member, Ints], Any], questions: int
) -> Singles:
    """Shape (opinions, held-out rows, questions)."""

    def opinions(task: tuple[type[Member], int]) -> Any:
        kind, at = task
        train, test = splits[at]
        inputs, answers = lesson.inputs.take(train), lesson.answers[train]
        part = replace(lesson, inputs=inputs, answers=answers, seed=(*lesson.seed, at + 1), small=True)
        return ask(kind.fit(part), test)

    found = iter(side_by_side(opinions, [(kind, at) for kind in kinds for at in range(len(splits))], lesson.threads))
    return np.vstack(
        [
            np.hstack([np.zeros((kind.opinions, 0, questions), np.float32), *(next(found) for _ in splits)])
            for kind in kinds
        ]
    )
