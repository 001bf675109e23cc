"""Rankers by their command-line names. Classes are named in text, so that `--help` imports none of them."""

from pkgutil import resolve_name
from typing import Any

THESIS_LEARNERS = ("br", "cc", "clr")
MULAN_LEARNERS = (*THESIS_LEARNERS, "ecc", "lp", "rakel", "ps", "mlknn")
MEKA_PREFIX = "meka.classifiers."
ENGINES = ("mulan", "fast")
UNRANKED = ("abstain", "skip")

#: Each learner's "module:Class", within this package.
LEARNERS = {
    **dict.fromkeys(MULAN_LEARNERS, "multilabel:MultiLabelRanker"),
    "rpc": "pairwise:PairwiseRanker",
    "lr-rf": "label_forest:LabelRankingForest",
    "ensemble": "ensemble:EnsembleRanker",
    "plackett-luce": "plackett_luce:PlackettLuceRanker",
    "mallows": "mallows:MallowsRanker",
    "blend": "blend.ranker:BlendRanker",
    "regret": "regret.ranker:RegretRanker",
    "consensus": "consensus:ConsensusRanker",
}
_GUARANTEES = ("guarantees.certified:CertifiedRanker", "guarantees.conformal:ConformalRanker")
#: The same by class name: all that a model file can name.
CLASSES = {source.partition(":")[2]: source for source in (*LEARNERS.values(), *_GUARANTEES)}


def ranker_class(source: str) -> Any:
    return resolve_name(f"{__package__}.{source}")
