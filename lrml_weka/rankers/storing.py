"""What a model file asks of a ranker. Only this package's rankers are saved in one."""

from collections.abc import Mapping
from typing import Any

from lrml_weka.errors import InputError
from lrml_weka.rankers.hooks import AnyRanker, Hook

#: A fitted ranker's state: each part is an array, serialised Java objects, text, or another ranker.
Parts = Mapping[str, Any]


@Hook
def export_parts(ranker: AnyRanker) -> Parts:
    raise InputError(f"{type(ranker).__name__} cannot be saved as a model file: use pickle or joblib")


@Hook
def restore_parts(ranker: AnyRanker, parts: Parts) -> None:
    """The features and labels are set by now. Raise `ValueError` where the parts do not fit them."""
    raise InputError(f"{type(ranker).__name__} cannot be read from a model file")


@Hook
def saved_settings(ranker: AnyRanker) -> dict[str, Any]:
    return ranker.get_params(deep=False)
