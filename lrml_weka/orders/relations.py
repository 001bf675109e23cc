"""Preference relations: conversion from and to positions, closure and cycles."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from lrml_weka.orders.types import Bools, Floats, Positions, Relations

Matrices = TypeVar("Matrices", bound=NDArray[Any])


def transposed(matrices: Matrices) -> Matrices:
    return matrices.swapaxes(-1, -2)


def from_positions(positions: Positions) -> Relations:
    """Ties and unranked labels give no preference."""
    return positions[:, :, None] < positions[:, None, :]


def ranked_labels(relations: Relations) -> Bools:
    """Which labels take part in at least one preference."""
    return np.asarray(relations.any(axis=1) | relations.any(axis=2))


def to_positions(relations: Relations) -> Positions:
    """Rank labels by wins minus losses; equal balances tie and labels in no preference are NaN.

    This inverts `from_positions` wherever positions can express the relation: see `fits_positions`.
    """
    balance = (relations.sum(axis=2) - relations.sum(axis=1)).astype(np.float64)
    balance[~ranked_labels(relations)] = np.nan
    ahead = (balance[:, None, :] > balance[:, :, None]).sum(axis=2)
    return np.where(np.isnan(balance), np.nan, ahead + 1.0)


def fits_positions(relations: Relations) -> Bools:
    """Which rows are a ranking, with or without ties, of some of the labels."""
    return np.asarray((from_positions(to_positions(relations)) == relations).all(axis=(1, 2)))


def rank_by_score(scores: Floats) -> Positions:
    """A complete ranking: the highest score first, ties to the lower index."""
    order = np.argsort(-scores, axis=1, kind="stable")
    return np.argsort(order, axis=1).astype(np.float64) + 1


def closure(matrices: Matrices) -> Matrices:
    """Floyd-Warshall: the transitive closure of booleans, the max-min closure of numbers.

    A label on a cycle reaches itself, so the diagonal shows cycles.
    """
    if matrices.dtype == bool and matrices.shape[1] > 16:
        return _packed_closure(matrices)  # type: ignore[return-value]
    closed = matrices.copy()
    for via in range(closed.shape[1]):
        np.maximum(closed, np.minimum(closed[:, :, via, None], closed[:, None, via, :]), out=closed)
    return closed


def _packed_closure(relations: Relations) -> Relations:
    """The same, on 64 labels at once, with the data's rows innermost."""
    rows, labels, _ = relations.shape
    padded = np.pad(np.packbits(relations, axis=2, bitorder="little"), ((0, 0), (0, 0), (0, -((labels + 7) // 8) % 8)))
    words = np.ascontiguousarray(np.ascontiguousarray(padded).view("<u8").transpose(2, 1, 0))
    for via in range(labels):
        reaches_via = words[via // 64] >> np.uint64(via % 64) & np.uint64(1)
        words |= reaches_via * words[:, via, None]
    packed = np.ascontiguousarray(words.transpose(2, 1, 0)).view(np.uint8).reshape(rows, labels, padded.shape[2])
    return np.asarray(np.unpackbits(packed, axis=2, count=labels, bitorder="little") == 1)


def has_cycle(relations: Relations) -> Bools:
    return np.asarray(closure(relations).diagonal(axis1=1, axis2=2).any(axis=1))


def drop_conflicts(relations: Relations) -> Relations:
    """Abstain on every pair that is claimed in both directions."""
    return relations & ~transposed(relations)


def cover(relations: Relations) -> Relations:
    """The preferences that no two others imply: the edges of a partial order's Hasse diagram."""
    return relations & ~(relations @ relations)
