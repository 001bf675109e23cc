"""The logit model as a ranker."""

import copy
import json
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import expit

from lrml_weka import checks
from lrml_weka.data.dataset import Dataset
from lrml_weka.data.limits import MAX_TABLE_CELLS
from lrml_weka.data.schema import Schema
from lrml_weka.errors import InputError, warn
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.types import Floats
from lrml_weka.rankers.answering import batches_of_answers
from lrml_weka.rankers.base import Parts, Ranker
from lrml_weka.rankers.logit.design import Design
from lrml_weka.rankers.logit.estimates import Fit
from lrml_weka.rankers.logit.likelihood import Likelihood
from lrml_weka.rankers.shared import preparation
from lrml_weka.rankers.shared.threads import serial_blas
from lrml_weka.rankers.training import keep_schema

#: Without a penalty every step needs a matrix of terms × terms.
_MOST_UNPENALISED_TERMS = 2000


class LogitRanker(Ranker):
    """Explains a choice by what the options are like: the conditional logit, also for orders and comparisons.

    A label's utility is its own constant, plus one coefficient times each of its features (`per_label`), plus its own
    coefficient times each of the row's features. Options without names have only the second part.

    Parameters
    ----------
    ridge : float, default=1.0
        The penalty on the squared coefficients of the standardised features. 0 gives the textbook's estimate.
    decoder, threshold, protocol
        As in `Ranker`.

    References
    ----------
    D. McFadden, Conditional Logit Analysis of Qualitative Choice Behavior, 1974.

    Examples
    --------
    >>> import pandas as pd
    >>> from lrml_weka import read_dataset
    >>> offers = pd.DataFrame({"task": [1, 1, 2, 2, 3, 3], "price": [1, 2, 4, 3, 1, 2], "chosen": [1, 0, 0, 1, 0, 1]})
    >>> data = read_dataset(offers, id="task", long="chosen", values="scores", per_label="price")
    >>> LogitRanker(ridge=0).fit(data).predict_shares(data)[0].round(2)
    array([0.67, 0.33])
    """

    uses = (preparation.WEIGHTS, preparation.COUNTS, preparation.NO_FEATURES)

    def __init__(
        self,
        *,
        ridge: float = 1.0,
        decoder: str = "pairwise",
        threshold: float | None = None,
        protocol: str = "corrected",
    ) -> None:
        super().__init__(decoder=decoder, threshold=threshold, protocol=protocol)
        self.ridge = ridge

    def predict_shares(self, X: Any) -> Floats:
        """Predict each offered label's chance of being chosen.

        Parameters
        ----------
        X : array, data frame or Dataset
            New rows. A data frame may be long, as the training table was.

        Returns
        -------
        ndarray of shape (rows, m)
            Each row adds up to 1. A label that is not on offer has 0.
        """
        return np.concatenate([answers.shares for answers in batches_of_answers(self, X)])

    def check_settings(self, labels: int) -> None:
        checks.number("ridge", self.ridge, 0)

    def learn(self, data: Dataset) -> None:
        design = Design.of(data, with_row_features=True)
        _check_size(design, data, self.ridge)
        with serial_blas():
            fit = Fit.of(Likelihood(design, data), float(self.ridge))
            known = [one for one in (*fit.features(), *fit.labels()) if one.estimate is not None]
            problems = fit.problems()
        self.design_, self.coefficients_ = design, fit.coefficients
        # Beside the row's features, a label's constant depends on how those were centred.
        features = {one.name for one in fit.features()}
        known = [one for one in known if one.name in features or not design.row_columns]
        self.summary_ = {
            "log_likelihood": fit.log_likelihood,
            "estimates": {one.name: one.estimate for one in known},
            "errors": {one.name: one.error for one in known if one.error is not None},
        }
        for problem in problems:
            warn(problem)

    def predict_bits(self, x: Floats) -> PairBits:
        labels = len(self.design_.schema.labels)
        rows, places = np.divmod(np.arange(len(x) * labels), labels)
        utilities = (self.design_.matrix(x, rows, places) @ self.coefficients_).reshape(len(x), labels)
        leads = utilities[:, :, None] - utilities[:, None, :]
        return replace(PairBits.from_matrices(leads > 1e-9, expit(leads)), utilities=utilities)

    def details(self) -> dict[str, Any]:
        return {name: part for name, part in self.summary_.items() if part}

    def _widened(self, schema: Schema) -> Ranker | None:
        if self.preparation_.terms:
            return None
        other, known = copy.copy(self), self.design_
        means, scales = np.zeros(len(schema.features)), np.ones(len(schema.features))
        for columns in schema.label_columns().values():
            means[columns], scales[columns] = known.means[columns[0]], known.scales[columns[0]]
        other.design_ = Design(schema, means, scales)
        keep_schema(other, schema, preparation.Preparation())
        return other

    def _export_parts(self) -> Parts:
        scaling = {"means": self.design_.means, "scales": self.design_.scales}
        return {**scaling, "coefficients": self.coefficients_, "summary": json.dumps(self.summary_)}

    def _restore_parts(self, parts: Parts) -> None:
        means, scales = (checks.array(parts[name], len(self.features_)) for name in ("means", "scales"))
        self.design_ = Design(replace(self.schema_, features=self.features_), means, scales, with_row_features=True)
        self.coefficients_ = checks.array(parts["coefficients"], self.design_.size)
        self.summary_ = dict(json.loads(parts["summary"]))
        if not (np.isfinite([*means, *scales, *self.coefficients_]).all() and (scales > 0).all()):
            raise ValueError("its numbers are not finite")


def _check_size(design: Design, data: Dataset, ridge: float) -> None:
    options = len(data) * (2 if data.truth.is_log else len(data.labels))
    if (cells := options * (len(design.row_columns) + len(design.label_features))) > 2 * MAX_TABLE_CELLS:
        raise InputError(
            f"logit would hold {cells:,} numbers for rows × labels × features, over the limit of "
            f"{2 * MAX_TABLE_CELLS:,}: use fewer rows or features"
        )
    if not ridge and design.size > _MOST_UNPENALISED_TERMS:
        raise InputError(
            f"logit has {design.size:,} coefficients here, but takes at most {_MOST_UNPENALISED_TERMS:,} with ridge=0"
        )
