"""Label ranking with abstention through multi-label classification.

The names in `__all__` are the public interface. Each is imported when first used, so that the command
starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lrml_weka.errors import InputError, LrmlError, LrmlWarning, RunError
from lrml_weka.version import __version__ as __version__

if TYPE_CHECKING:
    from lrml_weka.api import compare, evaluate, replicate
    from lrml_weka.data.dataset import Dataset
    from lrml_weka.data.loading import load_dataset, read_dataset
    from lrml_weka.describing import describe
    from lrml_weka.experiments.splitter import MulanKFold
    from lrml_weka.measures.functions import (
        completeness_score,
        correctness_score,
        error_score,
        kendall_tau_score,
        ndcg_score,
        regret_score,
        tau_x_score,
        top1_score,
    )
    from lrml_weka.models.model_file import load_model, save_model
    from lrml_weka.orders.encoding import PairBits
    from lrml_weka.orders.notation import format_order
    from lrml_weka.rankers.base import Ranker
    from lrml_weka.rankers.baselines.consensus import ConsensusRanker
    from lrml_weka.rankers.baselines.ensemble import EnsembleRanker
    from lrml_weka.rankers.baselines.label_forest import LabelRankingForest
    from lrml_weka.rankers.baselines.mallows import MallowsRanker
    from lrml_weka.rankers.baselines.plackett_luce import PlackettLuceRanker
    from lrml_weka.rankers.blend.ranker import BlendRanker
    from lrml_weka.rankers.guarantees.certified import CertifiedRanker
    from lrml_weka.rankers.guarantees.conformal import ConformalRanker
    from lrml_weka.rankers.logit.ranker import LogitRanker
    from lrml_weka.rankers.pairs.multilabel import MultiLabelRanker
    from lrml_weka.rankers.pairs.pairwise import PairwiseRanker
    from lrml_weka.rankers.regret.ranker import RegretRanker
    from lrml_weka.rankers.scorers import scorer

__all__ = [
    "BlendRanker",
    "CertifiedRanker",
    "ConformalRanker",
    "ConsensusRanker",
    "Dataset",
    "EnsembleRanker",
    "InputError",
    "LabelRankingForest",
    "LogitRanker",
    "LrmlError",
    "LrmlWarning",
    "MallowsRanker",
    "MulanKFold",
    "MultiLabelRanker",
    "PairBits",
    "PairwiseRanker",
    "PlackettLuceRanker",
    "Ranker",
    "RegretRanker",
    "RunError",
    "compare",
    "completeness_score",
    "correctness_score",
    "describe",
    "error_score",
    "evaluate",
    "format_order",
    "kendall_tau_score",
    "load_dataset",
    "load_model",
    "ndcg_score",
    "read_dataset",
    "regret_score",
    "replicate",
    "save_model",
    "scorer",
    "tau_x_score",
    "top1_score",
]
_HOMES = {
    "compare": "api",
    "evaluate": "api",
    "replicate": "api",
    "load_dataset": "data.loading",
    "read_dataset": "data.loading",
    "Dataset": "data.dataset",
    "regret_score": "measures.functions",
    "describe": "describing",
    "MulanKFold": "experiments.splitter",
    "PairBits": "orders.encoding",
    "format_order": "orders.notation",
    "Ranker": "rankers.base",
    "BlendRanker": "rankers.blend.ranker",
    "CertifiedRanker": "rankers.guarantees.certified",
    "ConformalRanker": "rankers.guarantees.conformal",
    "ConsensusRanker": "rankers.baselines.consensus",
    "EnsembleRanker": "rankers.baselines.ensemble",
    "LabelRankingForest": "rankers.baselines.label_forest",
    "LogitRanker": "rankers.logit.ranker",
    "MallowsRanker": "rankers.baselines.mallows",
    "completeness_score": "measures.functions",
    "correctness_score": "measures.functions",
    "error_score": "measures.functions",
    "kendall_tau_score": "measures.functions",
    "ndcg_score": "measures.functions",
    "tau_x_score": "measures.functions",
    "top1_score": "measures.functions",
    "load_model": "models.model_file",
    "save_model": "models.model_file",
    "MultiLabelRanker": "rankers.pairs.multilabel",
    "PairwiseRanker": "rankers.pairs.pairwise",
    "PlackettLuceRanker": "rankers.baselines.plackett_luce",
    "RegretRanker": "rankers.regret.ranker",
    "scorer": "rankers.scorers",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    """Lists the names that are not imported yet, for completion in a shell."""
    return [*__all__, "__version__"]
