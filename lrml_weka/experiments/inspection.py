"""What a data set holds, and what running on it will cost."""

from typing import Any

import numpy as np

from lrml_weka.data.dataset import Dataset
from lrml_weka.orders.notation import format_order
from lrml_weka.rankers.counts import MAX_MODELS, base_models

_LEARNERS = ("br", "cc", "clr", "ecc", "rakel", "rpc", "ensemble")


def inspect(data: Dataset, understood: dict[str, str], folds: int) -> dict[str, Any]:
    labels = len(data.labels)
    ordered_pairs = data.relations.sum(axis=(1, 2))
    complete = int((ordered_pairs == labels * (labels - 1) // 2).sum())
    tied_pairs = data.preferences.ties.sum(axis=(1, 2)) // 2
    unranked = int((ordered_pairs + tied_pairs == 0).sum())
    models = {learner: base_models(learner, labels) for learner in _LEARNERS}
    return {
        "dataset": data.name,
        "understood": understood,
        "rows": len(data),
        "features": [feature.to_json() for feature in data.features],
        "missing_values": int(np.isnan(data.x).sum()),
        "labels": list(data.labels),
        "first_row": format_order(data.relations[0], data.labels, ties=data.preferences.ties[0]),
        "rankings": {"complete": complete, "partial": len(data) - complete - unranked, "unranked": unranked},
        "ties": {"tied_rows": int(np.count_nonzero(tied_pairs)), "tied_pairs": int(tied_pairs.sum())},
        "unknown_pairs": len(data) * labels * (labels - 1) // 2 - int((ordered_pairs + tied_pairs).sum()),
        "cost": [
            {
                "learner": name,
                "models_per_fold": count,
                "models": count * folds,
                "allowed": count <= MAX_MODELS,
            }
            for name, count in models.items()
        ],
        "checksum": data.checksum,
    }
