"""The measures that compare predicted pairs with true ones."""

import numpy as np

from lrml_weka.measures.judged import Judged, Tally, count


def correctness(rows: Judged) -> Tally:
    """A row with no stated pair has correctness 0 in the thesis protocol, and none in the corrected one."""
    by_row = (rows.concordant - rows.discordant) / np.maximum(rows.stated, 1)
    return Tally(by_row, rows.scored if rows.protocol == "thesis" else rows.stated > 0)


def completeness(rows: Judged) -> Tally:
    return Tally(rows.stated / np.maximum(rows.ordered, 1), rows.scored)


def product(correct: float | None, complete: float | None) -> float | None:
    return None if complete is None else (correct or 0.0) * complete


def kendall_tau(rows: Judged) -> Tally:
    return Tally((rows.concordant - rows.discordant) / np.maximum(rows.ordered, 1), rows.scored)


def tau_x(rows: Judged) -> Tally:
    """Over the pairs that the truth knows: 1 if equal, -1 if reversed, 0 for a tie against an order or no answer."""
    points = count(rows.truth.ties & rows.predicted.ties) / 2 + (rows.concordant - rows.discordant)
    known = count(rows.truth.known) / 2
    return Tally(points / np.maximum(known, 1), known > 0)


def error(rows: Judged) -> Tally:
    """Pooled over rows, so a row weighs as much as it states."""
    return Tally(rows.discordant, rows.stated)


def top1(rows: Judged) -> Tally:
    """Labels that share the predicted lead share the credit."""
    leading = rows.standing == rows.standing.max(axis=1, keepdims=True)
    unbeaten = ~rows.truth.relations.any(axis=1)
    return Tally.of((leading & unbeaten).sum(axis=1) / leading.sum(axis=1), rows.scored)


def ndcg(rows: Judged) -> Tally:
    """A label gains the number of labels that it truly beats. Labels that stand level share their discounts."""
    gains, standing = rows.truth.relations.sum(axis=2), rows.standing
    discounts = 1 / np.log2(np.arange(gains.shape[1]) + 2)
    up_to = np.concatenate([[0], discounts.cumsum()])
    ahead = (standing[:, None, :] > standing[:, :, None]).sum(axis=2)
    level = (standing[:, None, :] == standing[:, :, None]).sum(axis=2)
    gained = (gains * (up_to[ahead + level] - up_to[ahead]) / level).sum(axis=1)
    return Tally(gained / np.maximum((np.sort(gains, axis=1)[:, ::-1] * discounts).sum(axis=1), 1), rows.scored)
