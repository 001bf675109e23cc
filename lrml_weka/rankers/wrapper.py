"""Rankers that are built around another one, to which they pass all that is not their own."""

from abc import abstractmethod
from collections.abc import Callable, Collection
from typing import Any

import numpy as np
from sklearn.utils.metaestimators import available_if

from lrml_weka.data.dataset import Dataset
from lrml_weka.data.matching.new_rows import NewRows
from lrml_weka.orders.types import Floats
from lrml_weka.rankers import training
from lrml_weka.rankers.answering import batches_of_answers, new_rows
from lrml_weka.rankers.base import Ranker
from lrml_weka.rankers.shared import preparation
from lrml_weka.rankers.shared.workload import Workload


def _wraps_one_with(method: str) -> Callable[[Any], bool]:
    return lambda wrapper: hasattr(wrapper.ranker, method)


class Wrapper(Ranker):
    """Text and unranked labels are left to the wrapped ranker, which so learns them from its own rows alone."""

    uses: Collection[str] = (preparation.TEXT, preparation.UNRANKED_LABELS, preparation.NO_FEATURES)
    ranker: Any

    @abstractmethod
    def _wrapped(self) -> Ranker:
        """Return the wrapped ranker, unfitted, and decoding as it will be asked to."""

    def _trainings(self) -> float:
        """Return how often the wrapped ranker is trained, in trainings on all rows."""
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
        return self._offered_values(new_rows(self, X))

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
        return np.concatenate([answers.shares for answers in batches_of_answers(self, X)])

    @abstractmethod
    def _offered_values(self, new: NewRows) -> Floats: ...

    def check_settings(self, labels: int) -> None:
        training.check_settings(self._wrapped(), labels)

    def advice(self, data: Dataset) -> list[str]:
        return training.advice_of(self._wrapped(), data)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        if hasattr(self.ranker, "__sklearn_tags__"):
            tags.non_deterministic = self.ranker.__sklearn_tags__().non_deterministic
        return tags

    def _check_data(self, data: Dataset) -> None:
        training.check_can_learn(self._wrapped(), data)

    def _values_in_y(self) -> str | None:
        return self._wrapped()._values_in_y()

    def _weka(self) -> str | None:
        return self._wrapped()._weka()

    def _workload(self, data: Dataset) -> Workload:
        return self._wrapped()._workload(data).times(self._trainings())
