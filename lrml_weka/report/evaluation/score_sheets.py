"""An evaluation as tables and sentences."""

from collections import Counter
from statistics import fmean
from typing import Any

from lrml_weka.experiments.results import Evaluation
from lrml_weka.measures.table import MEASURES
from lrml_weka.report.details import detail_tables
from lrml_weka.report.prediction.formats import duration_text
from lrml_weka.report.sheets import Sheet, amount, figure, plain_columns

_HARDEST_PAIRS = 15
_KINDS_OF_TAU = ("correctness", "product", "kendall_tau", "tau_x")


def value_text(result: Evaluation, value: float | None) -> str:
    """Return a cost or a score in the data's own units."""
    values = result.tested_data.truth.values
    return duration_text(value) if values and values.are_durations and value is not None else amount(value)


def with_deviation(result: Evaluation, measure: str) -> str:
    deviation = result.deviation(measure)
    return figure(result.scores[measure]) + ("" if deviation is None else f" ± {figure(deviation)}")


def terminal_sheets(result: Evaluation, with_curve: bool, with_details: bool) -> list[Sheet]:
    sheets = [score_sheet(result, merged=True), with_curve and curve_sheet(result), importance_sheet(result)]
    details = [calibration_sheet(result), pair_sheet(result), *detail_sheets(result)] if with_details else []
    return [*(sheet for sheet in sheets if sheet), *details]


def _equal_measures(result: Evaluation) -> list[list[str]]:
    """Return the measures in groups of equal ones, as several are without ties or abstentions."""
    groups: dict[object, list[str]] = {}
    for name in result.scores:
        shown = with_deviation(result, name), figure(result.consensus.get(name) if result.consensus else None)
        groups.setdefault(shown if name in _KINDS_OF_TAU else name, []).append(name)
    return list(groups.values())


def score_sheet(result: Evaluation, merged: bool = False) -> Sheet:
    tested = f"{len(result.folds)} folds" if len(result.folds) > 1 else "one test set"
    tested += " of later rows" if result.date else ""
    title = f"{result.ranker} on {result.dataset}: {tested}, {result.protocol} protocol"
    title += f", {result.missing:.0%} of training labels deleted" if result.missing else ""
    fixed = result.consensus
    rows = [
        [
            " = ".join(MEASURES[name].title for name in names),
            with_deviation(result, names[0]),
            figure(fixed.get(names[0]) if fixed else None),
        ]
        for names in (_equal_measures(result) if merged else [[name] for name in result.scores])
    ]
    rows.append(["rows with no decided pair", f"{result.scores.abstained_rows:,}", ""])
    values = result.tested_data.truth.values
    note = "Values are in milliseconds." if values and values.are_durations else ""
    return Sheet("scores", title, plain_columns("measure", "mean ± deviation", "one fixed order"), rows, note)


def curve_sheet(result: Evaluation) -> Sheet | None:
    if not result.curve:
        return None
    shown = ("correctness", "completeness", "error")
    rows = [[str(at or "none"), *(figure(scores[name]) for name in shown)] for at, scores in result.curve.items()]
    return Sheet("curve", "By threshold", plain_columns("threshold", *shown), rows)


def calibration_sheet(result: Evaluation) -> Sheet:
    rows = [[figure(b.confidence, decimals=3), figure(b.right, decimals=3), f"{b.pairs:,}"] for b in result.calibration]
    return Sheet("calibration", "By confidence", plain_columns("confidence", "share right", "pairs"), rows)


def pair_sheet(result: Evaluation) -> Sheet:
    pairs = [pair for pair in result.pairs or () if pair.ordered]
    hardest = sorted(pairs, key=lambda pair: (pair.stated - pair.wrong) / pair.ordered)[:_HARDEST_PAIRS]
    rows = [
        [
            " and ".join(pair.labels),
            *(
                f"{count / pair.ordered:.1%}"
                for count in (pair.stated - pair.wrong, pair.wrong, pair.ordered - pair.stated)
            ),
            f"{pair.ordered:,}",
        ]
        for pair in hardest
    ]
    title = "Hardest first" if len(hardest) == len(pairs) else f"The hardest {len(hardest)} of {len(pairs):,} pairs"
    note = "Shares of the test rows whose truth orders the pair."
    return Sheet("pairs", title, plain_columns("labels", "right", "wrong", "not stated", "rows"), rows, note)


def importance_sheet(result: Evaluation) -> Sheet | None:
    if result.importance is None:
        return None
    rows = [[entry.feature, f"{figure(entry.loss)} ± {figure(entry.deviation)}"] for entry in result.importance]
    title = f"Loss of {MEASURES[result.main_measure].title} when a feature is shuffled among a fold's test rows"
    note = "Mean ± deviation over folds. Features that can stand in for each other both look unimportant."
    return Sheet("importance", title, plain_columns("feature", "loss"), rows, note)


def detail_sheets(result: Evaluation) -> list[Sheet]:
    """Return what the folds' rankers reported by name, such as weights or tuned settings."""
    sheets: list[Sheet] = []
    for title in dict.fromkeys(name for fold in result.folds for name in detail_tables(fold.details)):
        tables = [fold.details[title] for fold in result.folds if isinstance(fold.details.get(title), dict)]
        names = dict.fromkeys(name for table in tables for name in table)
        if rows := [[name, _over_folds([table.get(name) for table in tables])] for name in names]:
            heading = title.replace("_", " ").capitalize()
            sheets.append(Sheet(f"details-{len(sheets)}", heading, plain_columns("name", "over the folds"), rows))
    return sheets


def _over_folds(values: list[Any]) -> str:
    """Return the mean of numbers, and how often anything else occurred."""
    if all(isinstance(value, float | None) for value in values):
        return figure(fmean(value or 0 for value in values), decimals=3)
    return ", ".join(f"{value} ({count}×)" for value, count in Counter(map(str, values)).most_common())
