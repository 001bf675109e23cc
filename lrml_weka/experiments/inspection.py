"""What a data set holds, and what running on it will cost."""

import numpy as np

from lrml_weka.data.dataset import Dataset
from lrml_weka.experiments.evaluation import Json
from lrml_weka.orders.notation import format_order
from lrml_weka.rankers.base import MAX_MODELS
from lrml_weka.rankers.catalogue import build

_LEARNERS = ("br", "cc", "clr", "ecc", "rakel", "rpc", "ensemble")


def inspect(data: Dataset, understood: dict[str, str], folds: int) -> Json:
    labels = len(data.labels)
    ordered_pairs = data.relations.sum(axis=(1, 2))
    complete = int((ordered_pairs == labels * (labels - 1) // 2).sum())
    unranked = int((ordered_pairs == 0).sum())
    models = {learner: build(learner, {})._model_count(labels) for learner in _LEARNERS}
    return {
        "dataset": data.name,
        "understood": understood,
        "rows": len(data),
        "features": [vars(feature) for feature in data.features],
        "missing_values": int(np.isnan(data.x).sum()),
        "labels": list(data.labels),
        "first_row": format_order(data.relations[0], data.labels),
        "rankings": {"complete": complete, "partial": len(data) - complete - unranked, "unranked": unranked},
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
