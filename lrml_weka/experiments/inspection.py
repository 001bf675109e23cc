"""What a data set holds, and what running on it will cost."""

from typing import Any

import numpy as np

from lrml_weka.data import limits
from lrml_weka.data.dataset import Dataset, row_count, row_weights
from lrml_weka.data.schema import Text
from lrml_weka.data.tables.table import quoted
from lrml_weka.errors import InputError, warn
from lrml_weka.orders.notation import format_order
from lrml_weka.rankers.registry import MAX_MODELS, base_models

_LEARNERS = ("br", "cc", "clr", "ecc", "rakel", "rpc", "ensemble")
#: These learn from the known pairs alone, so a long log is no obstacle.
_PAIRWISE = ("rpc", "ensemble")


def inspect(data: Dataset, understood: dict[str, str], folds: int | None) -> dict[str, Any]:
    """Without a number of `folds`, the cost is counted for the data's own."""
    present = _where_present(data)
    if folds is None and (folds := present.get("folds")) is None:
        raise InputError(f"{data.name} has no folds of its own; give --folds a number")
    pairs = len(data.labels) * (len(data.labels) - 1) // 2
    ordered, tied = data.truth.ordered, data.truth.tied
    complete, unranked = int((ordered == pairs).sum()), int((ordered + tied == 0).sum())
    first = data.truth.take(np.arange(1)).dense
    return {
        "dataset": data.name,
        "understood": understood,
        "rows": len(data),
        "features": [feature.to_json() for feature in data.features],
        "missing_values": _missing_values(data),
        "labels": list(data.labels),
        "first_row": format_order(first.relations[0], data.labels, ties=first.ties[0]),
        "rankings": {"complete": complete, "partial": len(data) - complete - unranked, "unranked": unranked},
        "ties": {"tied_rows": int(np.count_nonzero(tied)), "tied_pairs": int(tied.sum())},
        "unknown_pairs": len(data) * pairs - int((ordered + tied).sum()),
        "cost": [_cost(data, learner, folds) for learner in _LEARNERS],
        "checksum": data.checksum,
        **present,
    }


def _missing_values(data: Dataset) -> int:
    columns = zip(data.features, data.x.T, strict=True)
    return sum(int((x == "" if isinstance(one, Text) else np.isnan(x.astype(float))).sum()) for one, x in columns)


def _cost(data: Dataset, learner: str, folds: int) -> dict[str, Any]:
    count = base_models(learner, len(data.labels))
    fits = learner in _PAIRWISE or len(data) * len(data.labels) ** 2 <= limits.MAX_PAIR_CELLS
    return {
        "learner": learner,
        "models_per_fold": count,
        "models": count * folds,
        "allowed": fits and count <= MAX_MODELS,
    }


def _where_present(data: Dataset) -> dict[str, Any]:
    found: dict[str, Any] = {}
    if (values := data.truth.values) and (numbers := values.numbers[~np.isnan(values.numbers)]).size:
        kind = "scores" if values.are_scores else "costs"
        found["values"] = {"kind": kind, "smallest": float(numbers.min()), "largest": float(numbers.max())}
    if (weights := data.weights) is not None:
        found["weights"] = {"smallest": float(weights.min()), "largest": float(weights.max())}
    for name, codes in (("groups", data.groups), ("folds", data.folds)):
        if codes is not None:
            found[name] = len(np.unique(codes))
    if data.counts is not None:
        found["counted_rows"] = row_count(data)
    if (leaving := row_count(data, data.truth.leaves_out)) or data.truth.unlisted:
        found["unlisted"] = {"rows": leaving, "read_as": data.truth.unlisted}
    wins, ties = data.truth.totals(row_weights(data))
    if idle := [data.labels[at] for at in np.flatnonzero((wins + wins.T + ties).sum(axis=1) == 0)]:
        found["unranked_labels"] = idle
        warn(f"{data.name}: no row ranks {quoted(idle)} against another label, so nothing can be learned of its place")
    return found
