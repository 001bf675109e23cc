"""The rankers by their command-line names, and their sizes. `--help` and `inspect` read this without scikit-learn."""

from pkgutil import resolve_name
from typing import Any

THESIS_LEARNERS = ("br", "cc", "clr")
MULAN_LEARNERS = (*THESIS_LEARNERS, "ecc", "lp", "rakel", "ps", "mlknn")
MEKA_PREFIX = "meka.classifiers."
ENGINES = ("mulan", "fast")
UNRANKED = ("abstain", "skip")
#: The settings that say how bits are decoded, and so can change after `fit`.
DECODING = ("decoder", "threshold", "protocol")

#: Each learner's "module:Class", within this package.
LEARNERS = {
    "auto": "auto:AutoRanker",
    **dict.fromkeys(MULAN_LEARNERS, "pairs.multilabel:MultiLabelRanker"),
    "rpc": "pairs.pairwise:PairwiseRanker",
    "lr-rf": "baselines.label_forest:LabelRankingForest",
    "ensemble": "baselines.ensemble:EnsembleRanker",
    "plackett-luce": "baselines.plackett_luce:PlackettLuceRanker",
    "mallows": "baselines.mallows:MallowsRanker",
    "blend": "blend.ranker:BlendRanker",
    "regret": "regret.ranker:RegretRanker",
    "logit": "logit.ranker:LogitRanker",
    "consensus": "baselines.consensus:ConsensusRanker",
}
_GUARANTEES = ("guarantees.certified:CertifiedRanker", "guarantees.conformal:ConformalRanker")
#: The same by class name: all that a model file can name.
CLASSES = {source.partition(":")[2]: source for source in (*LEARNERS.values(), *_GUARANTEES)}
del CLASSES["AutoRanker"]  # A model file names the learner that was taken.


def ranker_class(source: str) -> Any:
    return resolve_name(f"{__package__}.{source}")


def is_ours(kind: type) -> bool:
    return kind.__module__.partition(".")[0] == "lrml_weka"


MAX_MODELS = 1_000_000
MAX_TREES = 100_000
ENSEMBLE_MEMBERS = 10


def base_models(learner: str, labels: int) -> int:
    """At most, in one training with default settings."""
    columns = labels * (labels - 1)
    counts = {
        "clr": columns * (columns + 1) // 2,
        "ecc": 10 * columns,
        "rakel": 2 * columns,
        "rpc": columns // 2,
        "ensemble": ENSEMBLE_MEMBERS * columns // 2,
        **dict.fromkeys(("lp", "ps", "mlknn"), 1),
    }
    return counts.get(learner, columns)
