"""Getting groups and weights through pipelines and searches to the estimator that learns from them."""

from typing import Any

from sklearn import config_context
from sklearn.pipeline import Pipeline
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

from lrml_weka.orders.types import Floats, Ints


def innermost(estimator: Any) -> Any:
    """What learns at the end of unfitted pipelines and searches."""
    if isinstance(estimator, Pipeline):
        return innermost(estimator[-1])
    return innermost(estimator.estimator) if _is_search(estimator) else estimator


def takes_weights(estimator: Any) -> bool:
    return bool(has_fit_parameter(innermost(estimator), "sample_weight"))


def fit_with_metadata(estimator: Any, X: Any, y: Any, groups: Ints | None, weights: Floats | None) -> None:
    """The estimator is our own copy, so its parts can be made to ask for the weights."""
    given = {name: cells for name, cells in (("groups", groups), ("sample_weight", weights)) if cells is not None}
    if not given or innermost(estimator) is estimator:
        estimator.fit(X, y, **{name: cells for name, cells in given.items() if has_fit_parameter(estimator, name)})
        return
    with config_context(enable_metadata_routing=True):
        for part in estimator.get_params().values():
            _ask_for(part, "fit", given)
            _ask_for(part, "score", given)
        if asked := get_routing_for_object(estimator).consumes("fit", given) | _asked_by_splitter(estimator, given):
            estimator.fit(X, y, **{name: given[name] for name in asked})
            return
    estimator.fit(X, y)


def _is_search(estimator: Any) -> bool:
    return hasattr(estimator, "refit") and hasattr(estimator, "estimator")


def _ask_for(part: Any, method: str, names: Any) -> None:
    if (ask := getattr(part, f"set_{method}_request", None)) and not isinstance(part, type | Pipeline):
        requests = getattr(part._get_metadata_request(), method).requests
        ask(**{name: True for name in names if requests.get(name, False) is None})


def _asked_by_splitter(estimator: Any, names: Any) -> set[str]:
    return set(get_routing_for_object(getattr(estimator, "cv", None)).consumes("split", names))
