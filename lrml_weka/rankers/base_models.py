"""Weka's own text of the models inside a fitted ranker."""

from lrml_weka.errors import InputError
from lrml_weka.rankers.base import Ranker
from lrml_weka.rankers.baselines.ensemble import EnsembleRanker
from lrml_weka.rankers.guarantees.base import Guarded
from lrml_weka.rankers.pairs.ranker import PairModelRanker
from lrml_weka.rankers.settings import short_name


def base_model_text(ranker: Ranker) -> str:
    """Return each base model's text under the name of its pair."""
    if isinstance(ranker, PairModelRanker):
        return ranker.classifier_.to_text()
    if isinstance(ranker, Guarded):
        return base_model_text(ranker.ranker_)
    if isinstance(ranker, EnsembleRanker):
        members = enumerate(ranker.members_, start=1)
        return "\n\n".join(f"= member {number} =\n\n{base_model_text(member)}" for number, member in members)
    raise InputError(
        f"{short_name(ranker)} holds no Weka model to show. A model from --learner br --engine mulan holds one for "
        "each pair"
    )
