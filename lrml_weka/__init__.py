"""Label ranking with abstention through multi-label classification.

The names in `__all__` are the public interface. Each is imported when first used, so that the command
starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lrml_weka.errors import InputError, LrmlError, RunError
from lrml_weka.version import __version__ as __version__

if TYPE_CHECKING:
    from lrml_weka.estimators.classes import (
        EnsembleRanker,
        LabelRankingForest,
        MallowsRanker,
        MultiLabelRanker,
        PairwiseRanker,
        PlackettLuceRanker,
        load_model,
        save_model,
    )
    from lrml_weka.estimators.inputs import load_dataset
    from lrml_weka.estimators.scorers import scorer
    from lrml_weka.estimators.splitter import MulanKFold
    from lrml_weka.orders.notation import format_order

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
    "EnsembleRanker": "estimators.classes",
    "LabelRankingForest": "estimators.classes",
    "MallowsRanker": "estimators.classes",
    "MulanKFold": "estimators.splitter",
    "MultiLabelRanker": "estimators.classes",
    "PairwiseRanker": "estimators.classes",
    "PlackettLuceRanker": "estimators.classes",
    "format_order": "orders.notation",
    "load_dataset": "estimators.inputs",
    "load_model": "estimators.classes",
    "save_model": "estimators.classes",
    "scorer": "estimators.scorers",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
