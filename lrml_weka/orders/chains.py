"""Cover a relation with chains. A set of labels is the bits of an integer, since large outputs spend long here."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from lrml_weka.orders.types import Bools


def covering_chains(relation: Bools, ties: Bools) -> Iterator[list[list[int]]]:
    """Long chains, found greedily, that state every pair and nothing else. Each is groups of ties, best first."""
    order = np.argsort(relation.sum(axis=0) - relation.sum(axis=1), kind="stable")
    best_first, relation, ties = order.tolist(), relation[order][:, order], ties[order][:, order]
    below, above, tied = _sets(relation), _sets(relation.T), _sets(ties)
    # For each label, the pairs that no chain states yet: those that it starts, and those that it ends.
    starts, ends = _sets(relation | ties), _sets((relation | ties).T)
    strangers = [~(started | ended) for started, ended in zip(starts, ends, strict=True)]
    for first in range(len(order)):
        while starts[first]:
            second = next(_members(starts[first]))
            opening = members = 1 << first | 1 << second
            # The labels ahead of each group, then all of them.
            ahead = [0, 1 << first, members] if below[first] >> second & 1 else [0, members]
            for label, unrelated in enumerate(strangers):
                if not members & unrelated and members & (starts[label] | ends[label]):
                    _insert(ahead, 1 << label, above[label], below[label], tied[label])
                    members = ahead[-1]
            chain = []
            for before, through in pairwise(ahead):
                group = through ^ before
                labels = (
                    [*_members(group & opening), *_members(group & ~opening)]
                    if group & (group - 1)
                    else [group.bit_length() - 1]
                )
                for label in labels:
                    starts[label] &= ~members | before
                    ends[label] &= ~through
                chain.append([best_first[label] for label in labels])
            yield chain


def _insert(ahead: list[int], label: int, above: int, below: int, tied: int) -> None:
    """Put a label into a chain, if there is a place where all that the chain then states is true."""
    place = last = len(ahead) - 1
    while ahead[place] & ~above:
        place -= 1
    joins = place < last and not (ahead[place + 1] ^ ahead[place]) & ~tied
    if not (ahead[last] ^ ahead[place + joins]) & ~below:
        ahead[place + 1 :] = [labels | label for labels in ahead[place + joins :]]


def _sets(matrix: Bools) -> list[int]:
    packed = np.packbits(matrix, axis=1, bitorder="little")
    content, width = packed.tobytes(), packed.shape[1]
    return [int.from_bytes(content[at : at + width], "little") for at in range(0, len(content), width)]


def _members(labels: int) -> Iterator[int]:
    while labels:
        yield (labels & -labels).bit_length() - 1
        labels &= labels - 1
