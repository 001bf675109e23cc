"""Rankers that are built around another one, to which they pass all that is not their own."""

from abc import abstractmethod
from collections.abc import Collection
from typing import Any

from lrml_weka.data.dataset import Dataset
from lrml_weka.data.truth import Truth
from lrml_weka.rankers import effort, fitting, identities, parameters, preparation
from lrml_weka.rankers.base import Ranker
from lrml_weka.rankers.hooks import call


class Wrapper(Ranker):
    """Text and unranked labels are left to the wrapped ranker, which so learns them from its own rows alone."""

    uses: Collection[str] = (preparation.TEXT, preparation.UNRANKED_LABELS)
    ranker: Any

    @abstractmethod
    def _wrapped(self) -> Ranker:
        """Unfitted, and decoding as it will be asked to."""

    def _trainings(self) -> float:
        """How often the wrapped ranker is trained, in trainings on all rows."""
        return 1

    def check_settings(self, labels: int) -> None:
        call(self._wrapped(), "check_settings", labels)

    def advice(self, data: Dataset) -> list[str]:
        return list(call(self._wrapped(), "advice", data))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        if hasattr(self.ranker, "__sklearn_tags__"):
            tags.non_deterministic = self.ranker.__sklearn_tags__().non_deterministic
        return tags


@fitting.check.register
def _check(wrapper: Wrapper, data: Dataset) -> None:
    fitting.check.default(wrapper, data)
    fitting.check(wrapper._wrapped(), data)


@fitting.target.register
def _target(wrapper: Wrapper, y: Any) -> Truth:
    return fitting.target(wrapper._wrapped(), y)


@effort.model_count.register
def _model_count(wrapper: Wrapper, labels: int) -> int:
    return int(wrapper._trainings()) * effort.model_count(wrapper._wrapped(), labels)


@effort.cost.register
def _cost(wrapper: Wrapper, data: Dataset) -> float:
    return wrapper._trainings() * effort.cost(wrapper._wrapped(), data)


@effort.quicker_way.register
def _quicker_way(wrapper: Wrapper) -> str | None:
    return effort.quicker_way(wrapper._wrapped())


@identities.identity.register
def _identity(wrapper: Wrapper, labels: int) -> dict[str, Any] | None:
    """A wrapper works with decoded orders, so the other's way of decoding changes bits."""
    wrapped = wrapper._wrapped()
    own, theirs = identities.own_identity(wrapper, without=["ranker"]), identities.identity(wrapped, labels)
    return own and theirs and {**own, "ranker": [theirs, repr(parameters.decoding_of(wrapped))]}


@identities.versions.register
def _versions(wrapper: Wrapper) -> dict[str, Any]:
    return {**identities.versions.default(wrapper), **identities.versions(wrapper._wrapped())}


@parameters.used_settings.register
def _used_settings(wrapper: Wrapper) -> dict[str, Any]:
    return {**parameters.used_settings.default(wrapper), "ranker": identities.fingerprint(wrapper._wrapped())}
