"""Rankers by their command-line names."""

import json
from collections.abc import Mapping
from typing import Any

from lrml_weka.errors import InputError
from lrml_weka.rankers.base import Ranker
from lrml_weka.rankers.ensemble import EnsembleRanker
from lrml_weka.rankers.label_forest import LabelRankingForest
from lrml_weka.rankers.mallows import MallowsRanker
from lrml_weka.rankers.multilabel import MEKA_PREFIX, MULAN_LEARNERS, MultiLabelRanker
from lrml_weka.rankers.pairwise import PairwiseRanker
from lrml_weka.rankers.plackett_luce import PlackettLuceRanker
from lrml_weka.rankers.weka_ranker import WekaRanker

BASELINES: dict[str, type[Ranker]] = {
    "rpc": PairwiseRanker,
    "lr-rf": LabelRankingForest,
    "ensemble": EnsembleRanker,
    "plackett-luce": PlackettLuceRanker,
    "mallows": MallowsRanker,
}
#: Settings with a flag of their own. One flag serves many learners, and those without a use for it ignore it.
SHARED_SETTINGS = ("base", "ridge", "trees", "weka", "engine", "decoder", "threshold", "protocol", "n_jobs")
_UNLISTED = ("learner", "ranker", "base", "engine", "protocol", "n_jobs")


def build(learner: str, settings: Mapping[str, Any]) -> Ranker:
    """A setting of None keeps the ranker's default. An ensemble hands on what it does not take itself."""
    settings = {name: value for name, value in settings.items() if value is not None}
    if learner not in (*BASELINES, *MULAN_LEARNERS) and not learner.startswith(MEKA_PREFIX):
        raise InputError(
            f"unknown learner {learner!r}: use {', '.join((*MULAN_LEARNERS, *BASELINES))}, "
            "or a MEKA command line such as meka.classifiers.multilabel.CC"
        )
    ranker = BASELINES[learner]() if learner in BASELINES else MultiLabelRanker(learner)
    own = ranker._settings().keys() - {"learner", "ranker"}
    others = {name: value for name, value in settings.items() if name not in own}
    if isinstance(ranker, EnsembleRanker):
        ranker.ranker = build(str(others.pop("ranker", "rpc")), {"base": "logistic", **others})
    elif unknown := others.keys() - set(SHARED_SETTINGS):
        raise InputError(f"{learner} has no option {min(unknown)!r}; it has {', '.join(sorted(own))}")
    return ranker._unfitted(**{name: settings[name] for name in own & settings.keys()})


def parse_options(options: list[str]) -> dict[str, Any]:
    """NAME=VALUE pairs. Numbers, and lists of them joined by commas, become numbers."""
    parsed = {}
    for option in options:
        name, equals, text = option.partition("=")
        if not equals:
            raise InputError(f"an option is written NAME=VALUE, not {option!r}")
        try:
            values = json.loads(f"[{text}]")
            parsed[name.strip()] = values[0] if len(values) == 1 else values
        except ValueError:
            parsed[name.strip()] = text
    return parsed


def learner_name(ranker: Ranker) -> str:
    if isinstance(ranker, MultiLabelRanker):
        return ranker.learner
    return next(name for name, kind in BASELINES.items() if isinstance(ranker, kind))


def describe(ranker: Ranker, reading: bool = True) -> str:
    """A short name, such as `br forest trees=30`: the learner, its base, and what differs from the defaults."""
    words, skipped = (
        [learner_name(ranker)],
        set(_UNLISTED if reading else (*_UNLISTED, "decoder", "threshold")),
    )
    if isinstance(ranker, WekaRanker):
        base = ranker._base_name()
        if words[0] != "mlknn" and " -W weka." not in words[0]:
            words.append(base)
        skipped |= {name for name, user in (("trees", "forest"), ("ridge", "logistic")) if base != user}
    if isinstance(ranker, EnsembleRanker):
        words.append(f"of {describe(ranker._member())}")
    defaults = type(ranker)()._settings()
    for name, value in ranker._settings().items():
        if name not in skipped and str(value) != str(defaults[name]):
            words.append(f"{name}={value:g}" if isinstance(value, float) else f"{name}={value}")
    return " ".join(words)
