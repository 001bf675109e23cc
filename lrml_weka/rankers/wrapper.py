"""Rankers that are built around another one, to which they pass all that is not their own."""

from abc import abstractmethod
from collections.abc import Callable, Collection
from typing import Any

import numpy as np
from sklearn.utils.metaestimators import available_if

from lrml_weka.data.dataset import Dataset
from lrml_weka.data.matching.new_rows import NewRows
from lrml_weka.data.truth import Truth
from lrml_weka.orders.types import Floats
from lrml_weka.rankers.base import Ranker
from lrml_weka.rankers.shared import preparation


def _wraps_one_with(method: str) -> Callable[[Any], bool]:
    return lambda wrapper: hasattr(wrapper.ranker, method)


class Wrapper(Ranker):
    """Text and unranked labels are left to the wrapped ranker, which so learns them from its own rows alone."""

    uses: Collection[str] = (preparation.TEXT, preparation.UNRANKED_LABELS, preparation.NO_FEATURES)
    ranker: Any

    @abstractmethod
    def _wrapped(self) -> Ranker:
        """Unfitted, and decoding as it will be asked to."""

    def _trainings(self) -> float:
        """How often the wrapped ranker is trained, in trainings on all rows."""
        return 1

    @available_if(_wraps_one_with("predict_values"))  # type: ignore[untyped-decorator]
    def predict_values(self, X: Any) -> Floats:
        """Predict each label's cost or score, if the wrapped ranker does.

        Parameters
        ----------
        X : array, data frame or Dataset

        Returns
        -------
        ndarray of shape (rows, m)
        """
        return self._offered_values(self._new_rows(X))

    @available_if(_wraps_one_with("predict_shares"))  # type: ignore[untyped-decorator]
    def predict_shares(self, X: Any) -> Floats:
        """Predict each offered label's chance of being chosen, if the wrapped ranker does.

        Parameters
        ----------
        X : array, data frame or Dataset

        Returns
        -------
        ndarray of shape (rows, m)
        """
        return np.concatenate([answers.shares for answers in self._batches_of_answers(X)])

    @abstractmethod
    def _offered_values(self, new: NewRows) -> Floats: ...

    def check_settings(self, labels: int) -> None:
        self._wrapped()._check_own_settings(labels)

    def advice(self, data: Dataset) -> list[str]:
        return list(self._wrapped()._own_advice(data))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        if hasattr(self.ranker, "__sklearn_tags__"):
            tags.non_deterministic = self.ranker.__sklearn_tags__().non_deterministic
        return tags

    def _check_training_set(self, data: Dataset) -> None:
        super()._check_training_set(data)
        self._wrapped()._check_training_set(data)

    def _training_set(self, X: Any, y: Any, groups: Any, sample_weight: Any) -> Dataset:
        return self._wrapped()._training_set(X, y, groups, sample_weight)

    def _truth_from_y(self, y: Any) -> Truth:
        return self._wrapped()._truth_from_y(y)

    def _base_model_count(self, labels: int) -> int:
        return int(self._trainings()) * self._wrapped()._base_model_count(labels)

    def _training_seconds(self, data: Dataset) -> float:
        return self._trainings() * self._wrapped()._training_seconds(data)

    def _quicker_way(self) -> str | None:
        return self._wrapped()._quicker_way()

    def _store_identity(self, labels: int) -> dict[str, Any] | None:
        """A wrapper works with decoded orders, so the other's way of decoding changes bits."""
        wrapped = self._wrapped()
        own, theirs = self._own_identity(without=["ranker"]), wrapped._store_identity(labels)
        return own and theirs and {**own, "ranker": [theirs, repr(wrapped._decoding_settings())]}

    def _library_versions(self) -> dict[str, Any]:
        return {**super()._library_versions(), **self._wrapped()._library_versions()}

    def _settings_in_use(self) -> dict[str, Any]:
        return {**super()._settings_in_use(), "ranker": self._wrapped()._process_key()}
