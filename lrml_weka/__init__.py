"""Label ranking with abstention through multi-label classification.

The names in `__all__` are the public interface. Each is imported when first used, so that the command
starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lrml_weka.errors import InputError, LrmlError, RunError
from lrml_weka.version import __version__ as __version__

if TYPE_CHECKING:
    from lrml_weka.experiments.folds import MulanKFold
    from lrml_weka.orders.notation import format_order
    from lrml_weka.rankers.ensemble import EnsembleRanker
    from lrml_weka.rankers.inputs import load_dataset
    from lrml_weka.rankers.label_forest import LabelRankingForest
    from lrml_weka.rankers.mallows import MallowsRanker
    from lrml_weka.rankers.model_file import load_model, save_model
    from lrml_weka.rankers.multilabel import MultiLabelRanker
    from lrml_weka.rankers.pairwise import PairwiseRanker
    from lrml_weka.rankers.plackett_luce import PlackettLuceRanker
    from lrml_weka.rankers.scorers import scorer

__all__ = [
    "EnsembleRanker",
    "InputError",
    "LabelRankingForest",
    "LrmlError",
    "MallowsRanker",
    "MulanKFold",
    "MultiLabelRanker",
    "PairwiseRanker",
    "PlackettLuceRanker",
    "RunError",
    "format_order",
    "load_dataset",
    "load_model",
    "save_model",
    "scorer",
]
_HOMES = {
    "EnsembleRanker": "rankers.ensemble",
    "LabelRankingForest": "rankers.label_forest",
    "MallowsRanker": "rankers.mallows",
    "MulanKFold": "experiments.folds",
    "MultiLabelRanker": "rankers.multilabel",
    "PairwiseRanker": "rankers.pairwise",
    "PlackettLuceRanker": "rankers.plackett_luce",
    "format_order": "orders.notation",
    "load_dataset": "rankers.inputs",
    "load_model": "rankers.model_file",
    "save_model": "rankers.model_file",
    "scorer": "rankers.scorers",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
