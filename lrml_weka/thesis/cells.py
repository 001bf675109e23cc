"""A cell's value as the thesis would print it, and its verdict."""

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal

from lrml_weka.experiments.evaluation import Json
from lrml_weka.experiments.runner import Measurement
from lrml_weka.orders.measures import Scores
from lrml_weka.thesis import published
from lrml_weka.thesis.plan import Cell

VERDICTS = ("exact", "differs", "new", "failed", "not-run")


def _rounded(value: float | Decimal) -> Decimal:
    return Decimal(value).quantize(Decimal("0.0001"), ROUND_HALF_UP)


def printed_value(scores: Scores, measure: str) -> Decimal | None:
    """Four decimals. A product is that of the rounded means, and no completeness means no correctness."""
    completeness = _rounded(scores.completeness or 0)
    correctness = _rounded(scores.correctness or 0)
    if measure == "correctness":
        return correctness if scores.completeness else None
    return completeness if measure == "completeness" else _rounded(correctness * completeness)


def cell_value(scores: Sequence[Scores], measure: str) -> Decimal | None:
    """The first value, less the second if there is one."""
    value, *reference = (printed_value(one, measure) for one in scores)
    if not reference:
        return value
    return None if value is None or reference[0] is None else value - reference[0]


def judge(cell: Cell, measurements: Sequence[Measurement]) -> Json:
    text = published.printed(cell)
    expected = None if text in (published.UNDEFINED, published.OUT_OF_MEMORY) else Decimal(text)
    measured = None
    if any(measurement.error for measurement in measurements):
        verdict = "failed"
    elif not all(measurement.finished for measurement in measurements):
        verdict = "not-run"
    else:
        measured = cell_value([measurement.scores for measurement in measurements], cell.measure)
        verdict = "new" if text == published.OUT_OF_MEMORY else "exact" if measured == expected else "differs"
    return {
        **vars(cell),
        "printed": text,
        "published": None if expected is None else float(expected),
        # Adding zero turns a rounded -0.0 into 0.0.
        "measured": None if measured is None else float(measured) + 0.0,
        "verdict": verdict,
    }
