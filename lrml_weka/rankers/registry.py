"""The rankers by their command-line names, and their sizes. `--help` and `inspect` read this without scikit-learn."""

from pkgutil import resolve_name
from typing import Any

from lrml_weka.classifier.learners import BINARY_LEARNERS, MULAN_LEARNERS, model_count
from lrml_weka.classifier.learners import ENGINES as ENGINES
from lrml_weka.classifier.learners import MAX_MODELS as MAX_MODELS
from lrml_weka.classifier.learners import MAX_TREES as MAX_TREES
from lrml_weka.classifier.learners import MEKA_PREFIX as MEKA_PREFIX

THESIS_LEARNERS = BINARY_LEARNERS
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


ENSEMBLE_MEMBERS = 10


def base_models(learner: str, labels: int) -> int:
    """At most, in one training with default settings."""
    columns = labels * (labels - 1)
    return ENSEMBLE_MEMBERS * model_count("rpc", columns) if learner == "ensemble" else model_count(learner, columns)
