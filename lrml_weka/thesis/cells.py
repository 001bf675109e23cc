"""A cell's value as the thesis would print it, and its verdict."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from itertools import takewhile
from statistics import fmean, stdev
from typing import Any

from lrml_weka.experiments.measurement import Measurement
from lrml_weka.measures.scores import Scores
from lrml_weka.thesis import published
from lrml_weka.thesis.plan import Cell

#: A corrected cell is not meant to equal the printed one, so it is "changed" where the thesis's own "differs".
VERDICTS = ("exact", "differs", "changed", "new", "failed", "not-run")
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
    #: The value with each seed. The first is `measured`, and alone decides the verdict.
    by_seed: list[float | None] = field(default_factory=list)
    #: Over the seeds with which the value is defined, if there are several. `spread` is the standard deviation.
    mean: float | None = None
    spread: float | None = None
    lowest: float | None = None
    highest: float | None = None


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


def judge(cell: Cell, repeats: Sequence[Sequence[Measurement]]) -> JudgedCell:
    """Return the cell with its verdict. `repeats` holds its readings' measurements for each seed."""
    text, first = published.printed(cell), repeats[0]
    expected = None if text in (published.UNDEFINED, published.OUT_OF_MEMORY) else Decimal(text)
    finished = takewhile(lambda measurements: all(one.finished for one in measurements), repeats)
    values = [cell_value([one.scores for one in measurements], cell.measure) for measurements in finished]
    measured = values[0] if values else None
    if not values:
        verdict = "failed" if any(measurement.error for measurement in first) else "not-run"
    elif text == published.OUT_OF_MEMORY:
        verdict = "new"
    elif measured == expected:
        verdict = "exact"
    else:
        verdict = "differs" if cell.protocol == "thesis" else "changed"
    cause = cause_of_a_difference(first) if verdict == "differs" else None
    is_near = measured is not None and expected is not None and abs(measured - expected) <= ARITHMETIC_EXPLAINS
    # Adding zero turns a rounded -0.0 into 0.0.
    by_seed = [None if value is None else float(value) + 0.0 for value in values]
    return JudgedCell(
        **vars(cell),
        printed=text,
        published=None if expected is None else float(expected),
        measured=by_seed[0] if by_seed else None,
        verdict=verdict,
        cause=cause,
        explained=bool(cause and is_near),
        by_seed=by_seed,
        **_over_seeds([value for value in by_seed if value is not None]),
    )


def _over_seeds(values: Sequence[float]) -> dict[str, Any]:
    if len(values) < 2:
        return {}
    return {"mean": fmean(values), "spread": stdev(values), "lowest": min(values), "highest": max(values)}


def cause_of_a_difference(measurements: Sequence[Measurement]) -> str | None:
    """The fast engine's forests use neither of Java's functions, and the current Weka differs anyway."""
    records = [record for measurement in measurements for record in measurement.environments]
    depends = any(r["arithmetic"] != "thesis" and r["weka"] == "3.7.10" and r["kernels"] != ["forest"] for r in records)
    return "arithmetic" if depends else None
