"""Lay out one prediction as a Hasse diagram: which boxes and lines there are, and where they go."""

import itertools
from dataclasses import dataclass

import numpy as np

from lrml_weka.orders.decoders import order_without_cycles
from lrml_weka.orders.relations import cover
from lrml_weka.orders.types import Bools, Floats

Pair = tuple[int, int]
_SWEEPS = 8


@dataclass(frozen=True)
class Diagram:
    #: The labels in each box. Those that share one tie.
    boxes: list[list[int]]
    #: From the top, and in each from the left. A number past the boxes is a bend of a line that crosses the level.
    levels: list[list[int]]
    #: Each runs from a box, through its bends, down to a box.
    lines: list[list[int]]
    #: What the lines alone would get wrong: preferences that close a cycle, …
    upward: list[Pair]
    #: … pairs that a path implies although the prediction abstains, and ties between boxes.
    abstained: list[Pair]
    tied: list[Pair]


def lay_out(relation: Bools, ties: Bools, confidences: Floats) -> Diagram:
    boxes = _boxes(relation, ties)
    firsts = np.ix_(*[[box[0] for box in boxes]] * 2)
    relation, ties = relation[firsts], ties[firsts]
    closed = order_without_cycles(relation[None], confidences[firsts][None])[0]
    depths = np.zeros(len(boxes), dtype=int)
    for box in np.argsort(closed.sum(axis=0), kind="stable"):
        depths[box] = depths[closed[:, box]].max(initial=-1) + 1
    levels = [np.flatnonzero(depths == depth).tolist() for depth in range(depths.max() + 1)]
    bends = itertools.count(len(boxes))
    lines = []
    for above, below in _pairs(cover(closed)):
        lines.append([above])
        for level in levels[depths[above] + 1 : depths[below]]:
            level.append(next(bends))
            lines[-1].append(level[-1])
        lines[-1].append(below)
    _untangle(levels, [step for line in lines for step in itertools.pairwise(line)])
    abstained = closed & ~(relation | relation.T | ties)
    return Diagram(boxes, levels, lines, _pairs(relation & ~closed), _pairs(abstained), _pairs(np.triu(ties)))


def _pairs(matrix: Bools) -> list[Pair]:
    return [(a, b) for a, b in np.argwhere(matrix).tolist()]


def _boxes(relation: Bools, ties: Bools) -> list[list[int]]:
    """Return the labels in each box. Tied labels share one where all else is true of both."""
    boxes: dict[bytes, list[int]] = {}
    for label, alike in enumerate(ties | np.eye(len(ties), dtype=bool)):
        boxes.setdefault(relation[label].tobytes() + relation[:, label].tobytes() + alike.tobytes(), []).append(label)
    return list(boxes.values())


def _untangle(levels: list[list[int]], steps: list[Pair]) -> None:
    """Sweep down and up, moving each node to the mean place of its neighbours, and keep the best state."""
    best, fewest = [list(level) for level in levels], _crossings(levels, steps)
    for sweep in range(_SWEEPS):
        neighbours: dict[int, list[int]] = {}
        for step in steps:
            neighbours.setdefault(step[1 - sweep % 2], []).append(step[sweep % 2])
        places = _places(levels)
        for level in levels[:: -1 if sweep % 2 else 1]:
            means = {node: np.mean([places[other] for other in neighbours.get(node, [node])]) for node in level}
            level.sort(key=means.__getitem__)
            places |= _places([level])
        if (count := _crossings(levels, steps)) < fewest:
            best, fewest = [list(level) for level in levels], count
    levels[:] = best


def _places(levels: list[list[int]]) -> dict[int, float]:
    return {node: at - (len(level) - 1) / 2 for level in levels for at, node in enumerate(level)}


def _crossings(levels: list[list[int]], steps: list[Pair]) -> int:
    places, count = _places(levels), 0
    for level in map(set, levels):
        ends = np.array([(places[above], places[below]) for above, below in steps if above in level]).reshape(-1, 2)
        count += int(((ends[:, None, 0] < ends[:, 0]) & (ends[:, None, 1] > ends[:, 1])).sum())
    return count
