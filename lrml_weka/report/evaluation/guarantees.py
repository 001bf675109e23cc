"""What an evaluation shows of a guarantee, in sentences."""

from collections.abc import Sequence
from typing import TypeVar

from lrml_weka.experiments.results import Evaluation
from lrml_weka.measures import coverage
from lrml_weka.rankers.guarantees.statements import Promise, RowGuarantee, Statement

Kind = TypeVar("Kind", bound=Statement)


def remarks(result: Evaluation) -> list[str]:
    return [*_of_promises(result), *_of_row_guarantees(result)]


def _statements(result: Evaluation, kind: type[Kind]) -> list[Kind]:
    return [statement for fold in result.folds if (statement := kind.among(fold.details))]


def _of_promises(result: Evaluation) -> list[str]:
    promises = _statements(result, Promise)
    said = []
    if made := sorted((one for one in promises if one.holds), key=lambda one: one.share_stated):
        typical = made[len(made) // 2].sentence
        said.append(f"A promise was made in {len(made)} of {len(promises)} folds. A typical one: {typical}")
        said[0] += _error_reached(result)
    return said + _refusals(promises, "nothing could be promised, so nothing is stated")


def _error_reached(result: Evaluation) -> str:
    if (pooled := result.scores["error"]) is None:
        return ""
    tested = [one for fold in result.folds for one in fold.tested]
    alike = tested and coverage.error_by_units(tested[0].data, [(one.rows, one.tallies["error"]) for one in tested])
    if not alike or abs(alike - pooled) < 0.001:
        return f" On the test rows {pooled:.1%} were wrong."
    return f" Counted so, {alike:.1%} were wrong on the test rows; with each pair counting alike, {pooled:.1%}."


def _of_row_guarantees(result: Evaluation) -> list[str]:
    guarantees = _statements(result, RowGuarantee)
    said = []
    if made := [one for one in guarantees if one.holds]:
        # The longest sentence has every reservation that a fold made.
        sentence = max((one.sentence for one in made), key=len)
        said += [f"A guarantee was made in {len(made)} of {len(guarantees)} folds. {sentence}", *_reached(result)]
    return said + _refusals(guarantees, "nothing could be guaranteed, so every label is listed and no pair is stated")


def _reached(result: Evaluation) -> list[str]:
    names = "coverage", "order_coverage", "interval_coverage", "shortlist_length"
    lists, orders, intervals, length = (result.scores[name] for name in names)
    if length is None:
        return []
    fixed = result.fixed_list_length
    return [
        f"On the test rows, {lists:.1%} of the shortlists held, {orders:.1%} of the orders and {intervals:.1%} of the "
        f"rows' intervals. A shortlist has {length:.2f} labels on average"
        + ("." if fixed is None else f"; one fixed list for all rows needs {fixed} to cover as many.")
    ]


def _refusals(statements: Sequence[Statement], outcome: str) -> list[str]:
    if not (refused := [one for one in statements if not one.holds]):
        return []
    return [f"In {len(refused)} of {len(statements)} folds {outcome}. The first of them: {refused[0].sentence}"]
