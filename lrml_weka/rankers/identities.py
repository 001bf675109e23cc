"""Whether, and under which description, a ranker's folds can be stored or shared."""

from collections.abc import Collection
from typing import Any

import numpy as np
import scipy
import sklearn
from sklearn.base import clone

from lrml_weka.jvm.environment import describe_python
from lrml_weka.rankers import parameters
from lrml_weka.rankers.hooks import AnyRanker, Hook, is_ours
from lrml_weka.rankers.states import Describer, UncertainError, declared_version


@Hook
def identity(ranker: AnyRanker, labels: int) -> dict[str, Any] | None:
    """All that can change a predicted bit, as plain JSON values; None if that is not known for certain."""
    return own_identity(ranker)


def own_identity(ranker: AnyRanker, without: Collection[str] = ()) -> dict[str, Any] | None:
    """That of the copy that is trained. Anyone else's code may read its decoder or threshold while it learns."""
    left_out = (*without, *(parameters.DECODING if is_ours(type(ranker)) else ()))
    trained = ranker if parameters.unfitted.is_overridden_by(ranker) else clone(ranker)
    state = {name: value for name, value in _state(trained).items() if name not in left_out}
    return _certain(ranker, state)


def estimator_identity(estimator: Any) -> dict[str, Any] | None:
    """Even scikit-learn's own need a `version` here, since nothing seeds them."""
    if declared_version(estimator) is None or not hasattr(estimator, "__dict__"):
        return None
    return _certain(estimator, vars(clone(estimator, safe=False)))


def fingerprint(ranker: AnyRanker) -> str:
    """Equal, within this process, only for rankers that are certainly the same."""
    try:
        return repr(Describer(in_this_process=True).of_object(ranker, _state(ranker)))
    except RecursionError:
        return str(id(ranker))


@Hook
def versions(ranker: AnyRanker) -> dict[str, Any]:
    """The versions of the code that trains this ranker."""
    return {**describe_python(), **_libraries()}


def _state(ranker: AnyRanker) -> dict[str, Any]:
    if is_ours(type(ranker)):
        return parameters.used_settings(ranker)
    settings = parameters.settings(ranker)
    return {name: value for name, value in vars(ranker).items() if name not in settings} | parameters.used_settings(
        ranker
    )


def _certain(owner: object, state: dict[str, Any]) -> dict[str, Any] | None:
    try:
        return {**Describer().of_object(owner, state, declared_version(owner)), "libraries": _libraries()}
    except (UncertainError, RecursionError):
        return None


def _libraries() -> dict[str, str]:
    return {"numpy": np.__version__, "scipy": scipy.__version__, "scikit-learn": sklearn.__version__}
