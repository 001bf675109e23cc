"""The logit model as a ranker."""

import copy
import json
from dataclasses import asdict, replace
from typing import Any

import numpy as np
from scipy.special import expit

from lrml_weka import checks
from lrml_weka.data.dataset import Dataset, row_count
from lrml_weka.data.limits import MAX_TABLE_CELLS
from lrml_weka.data.schema import Schema
from lrml_weka.errors import InputError, warn
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.types import Floats
from lrml_weka.rankers.answering import batches_of_answers
from lrml_weka.rankers.base import Parts, Ranker
from lrml_weka.rankers.logit.design import Design, Form
from lrml_weka.rankers.logit.estimates import Fit
from lrml_weka.rankers.logit.likelihood import Likelihood
from lrml_weka.rankers.logit.ridge import USUAL, chosen_ridges, ridges_of
from lrml_weka.rankers.logit.rows import merged, with_relative_weights
from lrml_weka.rankers.shared import preparation
from lrml_weka.rankers.shared.threads import serial_blas
from lrml_weka.rankers.training import keep_schema

#: Without a penalty every step needs a matrix of terms × terms.
_MOST_UNPENALISED_TERMS = 2000
_FEWEST_ROWS_A_TERM = 10


class LogitRanker(Ranker):
    """Explains a choice by what the options are like: the conditional logit, also for orders and comparisons.

    A label's utility is its own constant, plus one coefficient times each of its features (`per_label`), plus its own
    coefficient times each of the row's features. Options without names have no constants, and the row's features
    change the coefficients of their features instead. Only the ratios of the rows' weights count.

    Parameters
    ----------
    ridge : float, default=None
        The penalty on the squared coefficients of the standardised features. 0 gives the textbook's estimate.
        With None it is 1, but where there are many features the training rows choose it.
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
        ridge: float | None = None,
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
        if self.ridge is not None:
            checks.number("ridge", self.ridge, 0)

    def learn(self, data: Dataset) -> None:
        data = merged(with_relative_weights(data))
        design = Design.of(data, with_row_features=True)
        _check_size(design, data, self.ridge)
        with serial_blas():
            self.coefficients_, self.summary_, remarks = _trained(design, data, self.ridge)
        self.design_ = design
        for remark in remarks:
            warn(remark)

    def predict_bits(self, x: Floats) -> PairBits:
        labels = len(self.design_.schema.labels)
        rows, places = np.divmod(np.arange(len(x) * labels), labels)
        utilities = (self.design_.matrix(x, rows, places) @ self.coefficients_).reshape(len(x), labels)
        leads = utilities[:, :, None] - utilities[:, None, :]
        return replace(PairBits.from_matrices(leads > 1e-9, expit(leads)), utilities=utilities)

    def details(self) -> dict[str, Any]:
        return {name: part for name, part in self.summary_.items() if part != {}}

    def _widened(self, schema: Schema) -> Ranker | None:
        if self.preparation_.terms:
            return None
        other, known = copy.copy(self), self.design_
        # The further options' features come last, and are scaled as the first option's are.
        means, scales = (np.resize(part, len(schema.features)) for part in (known.means, known.scales))
        other.design_ = replace(known, schema=schema, means=means, scales=scales)
        keep_schema(other, schema, preparation.Preparation())
        return other

    def _export_parts(self) -> Parts:
        scaling = {"means": self.design_.means, "scales": self.design_.scales}
        texts = {"form": json.dumps(asdict(self.design_.form)), "summary": json.dumps(self.summary_)}
        return {**scaling, "coefficients": self.coefficients_, **texts}

    def _restore_parts(self, parts: Parts) -> None:
        means, scales = (checks.array(parts[name], len(self.features_)) for name in ("means", "scales"))
        schema = replace(self.schema_, features=self.features_)
        form = Form.from_json(json.loads(parts.get("form", "{}")), len(schema.label_columns()))
        self.design_ = Design(schema, means, scales, form, with_row_features=True)
        self.coefficients_ = checks.array(parts["coefficients"], self.design_.size)
        self.summary_ = dict(json.loads(parts["summary"]))
        if not (np.isfinite([*means, *scales, *self.coefficients_]).all() and (scales > 0).all()):
            raise ValueError("its numbers are not finite")


def _trained(design: Design, data: Dataset, ridge: float | None) -> tuple[Floats, dict[str, Any], list[str]]:
    """Return the coefficients, a summary of the fit, and what its user should be told."""
    is_complete, is_ordered = design.complete_rows(data), data.truth.ordered > 0
    incomplete, complete = (row_count(data, is_ordered & rows) for rows in (~is_complete, is_complete))
    # Predictions from very few complete rows would be worse than those from all rows.
    are_enough = complete >= min(incomplete, _FEWEST_ROWS_A_TERM * design.side)
    likelihood = Likelihood.of(design, data.take(is_complete) if incomplete and are_enough else data)
    ridge, ridges = chosen_ridges(likelihood) if ridge is None else (ridge, ridges_of(design, ridge))
    fit = Fit.of(likelihood, ridges)
    coefficients, remarks = fit.coefficients, [*design.form.remarks(), *fit.problems()]
    summary = {"log_likelihood": fit.log_likelihood, "ridge": float(ridge), **(_estimates(fit) if are_enough else {})}
    if incomplete:
        outcome = "the estimates come from the others" if are_enough else "logit predicts, but gives no estimates"
        remarks.append(f"An option lacks a number in {incomplete:,} of {complete + incomplete:,} rows, so {outcome}.")
    if incomplete and are_enough:
        # With all else as it is, the other rows tell what a missing number is worth in a prediction.
        gaps = np.array([one.gap for one in design.label_features if not one.categories])
        coefficients = Likelihood.of(design, data.take(~is_complete)).maximum(USUAL, coefficients, gaps)[0]
    return coefficients, summary, remarks


def _estimates(fit: Fit) -> dict[str, Any]:
    """Return the estimates and their errors by name. Beside the row's features, a label's constant says little."""
    terms = fit.features() if fit.design.row_columns else [*fit.features(), *fit.labels()]
    known = [one for one in terms if one.estimate is not None]
    return {
        "estimates": {one.name: one.estimate for one in known},
        "errors": {one.name: one.error for one in known if one.error is not None},
    }


def _check_size(design: Design, data: Dataset, ridge: float | None) -> None:
    own = len(design.label_features)
    options = len(data) * (2 if data.truth.is_log else len(data.labels))
    if (cells := options * (own + len(design.row_columns) * (1 if design.constants else own))) > 2 * MAX_TABLE_CELLS:
        raise InputError(
            f"logit would hold {cells:,} numbers for rows × labels × features, over the limit of "
            f"{2 * MAX_TABLE_CELLS:,}: use fewer rows or features"
        )
    if ridge == 0 and design.size > _MOST_UNPENALISED_TERMS:
        raise InputError(
            f"logit has {design.size:,} coefficients here, but takes at most {_MOST_UNPENALISED_TERMS:,} with ridge=0"
        )
