"""One extremely randomised forest for all pairs, whose nodes name training rows rather than hold their answers."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from lrml_weka.orders.types import Floats, Ints, Singles
from lrml_weka.rankers.blend.member import Member, TrainingSet
from lrml_weka.rankers.blend.questions import Targets, log_odds, mean_answers
from lrml_weka.rankers.shared.scaling import Inputs
from lrml_weka.rankers.shared.trees import Trees, grow

#: Each prediction comes from the last node on a row's path that holds this many training rows.
_NODE_SIZES = (100, 20, 5, 1)
#: Evenly spaced rows stand for a larger node.
_VOTERS = 24
_TARGETS = 12
_MAX_ROWS, _MAX_ANSWERS = 100_000, 30_000_000


@dataclass(frozen=True, eq=False)
class SharedForest(Member):
    name = "shared forest"
    outputs = len(_NODE_SIZES)

    trees: Trees
    answers: Targets

    @classmethod
    def fit(cls, train: TrainingSet) -> Self:
        random = train.random()
        rows = random.permutation(len(train.answers))[: min(_MAX_ROWS, _MAX_ANSWERS // train.answers.shape[1])]
        x, answers = np.asfortranarray(_view(train.inputs)[rows]), train.answers[rows]
        targets = _targets(answers, random)
        count = int(np.clip(400_000 // len(rows), 36, 150)) // (4 if train.small else 1)
        tried = min(math.ceil(0.7 * x.shape[1]), 12 + math.isqrt(x.shape[1]))
        sample = np.arange(len(rows)), x, targets, None
        return cls(grow(lambda tree: sample, random.integers(2**31, size=count), train.threads, tried), answers)

    def logits(self, inputs: Inputs) -> Singles:
        (means, complete), predictions = self._summary, []
        for reached in self._descend(_view(inputs)):
            voters, shares = self._voters(reached)
            answers = self.answers[voters].astype(np.float32)
            known = 1 if complete else shares @ np.abs(answers)
            # Where few of a node's rows answer a question, the larger node does.
            means = (shares @ answers + 0.02 * means) / (known + 0.02)
            predictions.append(log_odds(means, 0.99))
        return np.stack(predictions)

    def parts(self) -> Mapping[str, Any]:
        return {**vars(self.trees), "answers": self.answers}

    @classmethod
    def from_parts(cls, parts: Mapping[str, Any]) -> Self:
        if "nodes" in parts:  # Formats up to 4 hold the nodes as one table.
            _, rights, columns, starts, _ = parts["nodes"].T
            order = parts["order"]
            parts = {
                **parts,
                "columns": columns,
                "rights": rights,
                "starts": np.r_[starts, len(order)],
                "members": order,
            }
        trees = Trees(*(parts[field.name] for field in fields(Trees)))
        if not trees.are_sound(len(parts["answers"])):
            raise ValueError("its trees do not fit together")
        return cls(trees, parts["answers"])

    @cached_property
    def _summary(self) -> tuple[Singles, bool]:
        return mean_answers(self.answers), bool(self.answers.all())

    @cached_property
    def _sizes(self) -> Ints:
        return self.trees.sizes()

    def _descend(self, x: Singles) -> Ints:
        """Return the last node of each size on each path, in shape (node sizes, rows, trees)."""
        reached, least = np.tile(self.trees.roots, (len(_NODE_SIZES), len(x))), np.c_[list(_NODE_SIZES)]
        for walks, nodes in self.trees.paths(x):
            for last, large in zip(reached, self._sizes[nodes] >= least, strict=True):
                last[walks[large]] = nodes[large]
        return reached.reshape(len(_NODE_SIZES), len(x), len(self.trees.roots))

    def _voters(self, reached: Ints) -> tuple[Ints, sparse.csr_array]:
        """Return the training rows that have a say, and for each row to predict their shares in it."""
        starts, sizes = self.trees.starts[reached.ravel()], self._sizes[reached.ravel()]
        counts = np.minimum(sizes, _VOTERS)
        ends = np.cumsum(counts)
        steps = np.arange(ends[-1]) - np.repeat(ends - counts, counts) + 0.5
        places = np.repeat(starts, counts) + (steps * np.repeat(sizes / counts, counts)).astype(np.int64)
        rows, trees = self.trees.members[places], reached.shape[1]
        voting = np.bincount(rows, minlength=len(self.answers)) > 0
        shares = np.repeat((1 / (trees * counts)).astype(np.float32), counts)
        matrix = shares, (np.cumsum(voting) - 1)[rows], np.r_[0, ends[trees - 1 :: trees]]
        return np.flatnonzero(voting), sparse.csr_array(matrix, shape=(len(reached), voting.sum()))


def _view(inputs: Inputs) -> Singles:
    return np.hstack([inputs.scaled, inputs.flags])


def _targets(answers: Targets, random: np.random.Generator) -> Floats:
    """Return what splits are chosen for: the answers, or their leading principal components."""
    centred = (answers - mean_answers(answers)) * (answers != 0)
    if centred.shape[1] > _TARGETS:
        axes = random.standard_normal((centred.shape[1], _TARGETS), np.float32)
        for _ in range(3):
            axes = np.linalg.qr(centred.T @ (centred @ axes))[0]
        centred = centred @ axes
    # Sums of these are exact, so a node of equal rows is seen to be pure.
    return np.ascontiguousarray(np.round(centred * 256), np.float64)
