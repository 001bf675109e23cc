"""Scorers for scikit-learn's model selection."""

from dataclasses import dataclass
from typing import Any

from sklearn.utils.metadata_routing import MetadataRequest

from lrml_weka import checks
from lrml_weka.data import frames
from lrml_weka.data.truth import Truth
from lrml_weka.errors import InputError
from lrml_weka.measures.judging import known_of, measured
from lrml_weka.measures.table import CONFIDENCES, MEASURES, PAIRS, SHORTLISTS, VALUES, possible
from lrml_weka.orders.answers import Answers
from lrml_weka.rankers.answering import answers_from, new_rows, offered_bits, truth_to_score
from lrml_weka.rankers.base import Ranker
from lrml_weka.rankers.foreign import as_ranker, final_step, gives_relations, predicted_preferences
from lrml_weka.rankers.shared.novelty import unremarked


def scorer(measure: str) -> "Scorer":
    """Make a measure for `scoring=`, over any ranker, pipeline or search.

    scikit-learn's own scorers see only `predict`, whose positions cannot show every abstention.

    Parameters
    ----------
    measure : {"correctness", "completeness", "product", "kendall_tau", "tau_x", "error", "top1", "ndcg", "regret"}
        Or "calibration_error". Searches maximise, so the errors and "regret" are negated. An undefined value is NaN.
        For "regret", give a `Dataset` with costs or scores in place of `X` and `y`, or costs as `y`.

    Returns
    -------
    callable
        Of `(estimator, X, y=None, sample_weight=None)`.
    """
    allowed = possible((PAIRS, VALUES, SHORTLISTS, CONFIDENCES))
    if measure in MEASURES and measure not in allowed:
        raise InputError(f"{measure} needs the training rows, which a scorer does not see: use regret, or evaluate")
    checks.one_of("measure", measure, allowed)
    return Scorer(measure)


@dataclass(frozen=True)
class Scorer:
    measure: str

    def __call__(self, estimator: Any, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        estimator, X = final_step(estimator, X)
        measure, labels = MEASURES[self.measure], frames.column_names(y)
        protocol = estimator.protocol if isinstance(estimator, Ranker) else "corrected"
        known = known_of(_truth(estimator, X, y, VALUES in measure.needs), X, sample_weight, protocol)

        def answer(rows: Any) -> Answers:
            if gives_relations(estimator) and as_ranker(estimator) is estimator:
                return answers_from(estimator, offered_bits(estimator, new_rows(estimator, rows)))
            return Answers(predicted_preferences(estimator, rows, labels))

        with unremarked():
            return (measure.direction or 1) * measured(self.measure, known, X, answer)

    def _accept_sample_weight(self) -> bool:
        """scikit-learn's searches ask this of each of several scorers."""
        return True

    def get_metadata_routing(self) -> Any:
        request = MetadataRequest(owner=type(self).__name__)
        request.score.add_request(param="sample_weight", alias=True)
        return request


def _truth(estimator: Any, X: Any, y: Any, needs_values: bool) -> Truth:
    if not isinstance(estimator, Ranker):
        return frames.to_values(y) if needs_values else Truth(frames.to_preferences(y))
    truth = truth_to_score(estimator, X, y)
    if truth.values or not needs_values:
        return truth
    return frames.to_values(
        X if y is None else frames.in_label_order(y, estimator.labels_, estimator.schema_.named_labels)
    )
