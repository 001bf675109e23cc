"""The measures of `tables.MEASURES`. Each is None where nothing is left to average."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.relations import ranked_labels, transposed
from lrml_weka.orders.types import Bools, Floats, Ints, Relations


@dataclass(frozen=True, eq=False)
class Judged:
    """Predictions beside their truth. The counts have one entry for each row whose truth orders some pair."""

    truth: Preferences
    predicted: Preferences
    protocol: str = "corrected"

    @cached_property
    def scored(self) -> Bools:
        return np.asarray(self.truth.relations.any(axis=(1, 2)))

    @cached_property
    def ordered(self) -> Ints:
        return _count(self.truth.relations)[self.scored]

    @cached_property
    def concordant(self) -> Ints:
        return _count(self.predicted.relations & self.truth.relations)[self.scored]

    @cached_property
    def discordant(self) -> Ints:
        return _count(self.predicted.relations & transposed(self.truth.relations))[self.scored]

    @cached_property
    def stated(self) -> Ints:
        return self.concordant + self.discordant

    @cached_property
    def standing(self) -> Floats:
        """Each label's predicted wins minus losses. A label that the truth leaves out stands last."""
        ranked = ranked_labels(self.truth.relations | self.truth.ties)[self.scored]
        relations = self.predicted.relations[self.scored] & ranked[:, :, None] & ranked[:, None, :]
        return np.where(ranked, relations.sum(axis=2) - relations.sum(axis=1), -np.inf)


def correctness(rows: Judged) -> float | None:
    """A row with no stated pair has correctness 0 in the thesis protocol, and none in the corrected one."""
    by_row = (rows.concordant - rows.discordant) / np.maximum(rows.stated, 1)
    return mean(by_row if rows.protocol == "thesis" else by_row[rows.stated > 0])


def completeness(rows: Judged) -> float | None:
    return mean(rows.stated / rows.ordered)


def product(rows: Judged) -> float | None:
    return product_of(correctness(rows), completeness(rows))


def product_of(correct: float | None, complete: float | None) -> float | None:
    return None if complete is None else (correct or 0.0) * complete


def kendall_tau(rows: Judged) -> float | None:
    return mean((rows.concordant - rows.discordant) / rows.ordered)


def tau_x(rows: Judged) -> float | None:
    """Over the pairs that the truth knows: 1 if equal, -1 if reversed, 0 for a tie against an order or no answer."""
    truth, predicted = rows.truth, rows.predicted
    points = _count(truth.ties & predicted.ties) / 2
    points[rows.scored] += rows.concordant - rows.discordant
    known = _count(truth.known) / 2
    return mean(points[known > 0] / known[known > 0])


def error(rows: Judged) -> float | None:
    """Pooled over rows, so a row weighs as much as it states."""
    return float(rows.discordant.sum() / rows.stated.sum()) if rows.stated.any() else None


def top1(rows: Judged) -> float | None:
    """Labels that share the predicted lead share the credit."""
    leading = rows.standing == rows.standing.max(axis=1, keepdims=True)
    unbeaten = ~rows.truth.relations[rows.scored].any(axis=1)
    return mean((leading & unbeaten).sum(axis=1) / leading.sum(axis=1))


def ndcg(rows: Judged) -> float | None:
    """A label gains the number of labels that it truly beats. Labels that stand level share their discounts."""
    gains, standing = rows.truth.relations[rows.scored].sum(axis=2), rows.standing
    discounts = 1 / np.log2(np.arange(gains.shape[1]) + 2)
    up_to = np.concatenate([[0], discounts.cumsum()])
    ahead = (standing[:, None, :] > standing[:, :, None]).sum(axis=2)
    level = (standing[:, None, :] == standing[:, :, None]).sum(axis=2)
    gained = (gains * (up_to[ahead + level] - up_to[ahead]) / level).sum(axis=1)
    return mean(gained / (np.sort(gains, axis=1)[:, ::-1] * discounts).sum(axis=1))


def mean(values: Floats) -> float | None:
    # Added left to right, as Java does: the last bit decides a value that lies on a rounding boundary.
    return float(np.cumsum(values)[-1] / len(values)) if len(values) else None


def _count(pairs: Relations) -> Ints:
    return np.asarray(pairs.sum(axis=(1, 2)))
