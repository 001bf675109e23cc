"""A cell's value as the thesis would print it, and its verdict."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from lrml_weka.experiments.measurement import Measurement
from lrml_weka.measures.scores import Scores
from lrml_weka.thesis import published
from lrml_weka.thesis.plan import Cell

VERDICTS = ("exact", "differs", "new", "failed", "not-run")
#: How far another `exp` and `log` can move a cell. The largest move seen is 0.0008.
ARITHMETIC_EXPLAINS = Decimal("0.001")


@dataclass(frozen=True)
class JudgedCell(Cell):
    printed: str
    published: float | None
    measured: float | None
    verdict: str
    #: "arithmetic" for a cell that differs and whose models depend on an `exp` and `log` other than the thesis's.
    cause: str | None = None
    #: Whether the difference is small enough for that cause, and so fails no replication.
    explained: bool = False


def _rounded(value: float | Decimal) -> Decimal:
    return Decimal(value).quantize(Decimal("0.0001"), ROUND_HALF_UP)


def printed_value(scores: Scores, measure: str) -> Decimal | None:
    """Four decimals. A product is that of the rounded means, and no completeness means no correctness."""
    completeness = _rounded(scores["completeness"] or 0)
    correctness = _rounded(scores["correctness"] or 0)
    if measure == "correctness":
        return correctness if scores["completeness"] else None
    return completeness if measure == "completeness" else _rounded(correctness * completeness)


def cell_value(scores: Sequence[Scores], measure: str) -> Decimal | None:
    """The first value, less the second if there is one."""
    value, *reference = (printed_value(one, measure) for one in scores)
    if not reference:
        return value
    return None if value is None or reference[0] is None else value - reference[0]


def judge(cell: Cell, measurements: Sequence[Measurement]) -> JudgedCell:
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
    cause = cause_of_a_difference(measurements) if verdict == "differs" and cell.protocol == "thesis" else None
    is_near = measured is not None and expected is not None and abs(measured - expected) <= ARITHMETIC_EXPLAINS
    return JudgedCell(
        **vars(cell),
        printed=text,
        published=None if expected is None else float(expected),
        # Adding zero turns a rounded -0.0 into 0.0.
        measured=None if measured is None else float(measured) + 0.0,
        verdict=verdict,
        cause=cause,
        explained=bool(cause and is_near),
    )


def cause_of_a_difference(measurements: Sequence[Measurement]) -> str | None:
    """The fast engine's forests use neither of Java's functions, and the current Weka differs anyway."""
    records = [record for measurement in measurements for record in measurement.environments]
    depends = any(r["arithmetic"] != "thesis" and r["weka"] == "3.7.10" and r["kernels"] != ["forest"] for r in records)
    return "arithmetic" if depends else None
