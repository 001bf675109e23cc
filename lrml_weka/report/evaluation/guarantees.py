"""What an evaluation shows of a guarantee, in sentences."""

from collections.abc import Sequence
from typing import TypeVar

from lrml_weka.experiments.guarantee_check import COVERAGES
from lrml_weka.experiments.results import Evaluation
from lrml_weka.measures import coverage
from lrml_weka.rankers.guarantees.statements import Promise, RowGuarantee, Statement, statement_among

Kind = TypeVar("Kind", bound=Statement)
_WELL_BELOW = 0.03


def remarks(result: Evaluation) -> list[str]:
    return [*_verdict(result), *_of_promises(result), *_of_row_guarantees(result)]


def made_in_every_fold(result: Evaluation) -> bool:
    return all((one := statement_among(fold.details)) and one.holds for fold in result.folds)


def falls_short(result: Evaluation) -> bool:
    """Return whether a measured coverage is well below the asked one, be it by chance or not."""
    asked = max((one.coverage for one in _statements(result, RowGuarantee)), default=0)
    reached = map((result.over_rows or result.scores).get, COVERAGES)
    return any(share is not None and share < asked - _WELL_BELOW for share in reached)


def _verdict(result: Evaluation) -> list[str]:
    subject = f"The guarantee of {result.model}" if result.model else "The guarantee"
    if result.guarantee_holds is False:
        return [f"{subject} does not hold on {result.dataset}: it is missed by more than chance would explain."]
    if result.guarantee_holds and falls_short(result):
        return [
            f"{subject} may still hold on {result.dataset}: it is missed, but by no more than chance could explain."
        ]
    if result.guarantee_holds and result.model:
        return [f"{subject} still holds on {result.dataset}, as far as these rows can show."]
    return []


def _made(result: Evaluation, kind: str, made: int, folds: int) -> str:
    return f"Its {kind}:" if result.model else f"A {kind} was made in {made} of {folds} folds."


def _statements(result: Evaluation, kind: type[Kind]) -> list[Kind]:
    return [statement for fold in result.folds if (statement := kind.among(fold.details))]


def _of_promises(result: Evaluation) -> list[str]:
    promises = _statements(result, Promise)
    said = []
    if made := sorted((one for one in promises if one.holds), key=lambda one: one.share_stated):
        typical = made[len(made) // 2].sentence
        which = "" if result.model else " A typical one:"
        said.append(f"{_made(result, 'promise', len(made), len(promises))}{which} {typical}{_error_reached(result)}")
    return said + _refusals(promises, "nothing could be promised, so nothing is stated")


def _error_reached(result: Evaluation) -> str:
    if (pooled := (result.over_rows or result.scores)["error"]) is None:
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
        said += [f"{_made(result, 'guarantee', len(made), len(guarantees))} {sentence}", *_reached(result)]
    return said + _refusals(guarantees, "nothing could be guaranteed, so every label is listed and no pair is stated")


def _reached(result: Evaluation) -> list[str]:
    names = "coverage", "order_coverage", "interval_coverage", "shortlist_length"
    scores = result.over_rows or result.scores
    lists, orders, intervals, length = (scores[name] for name in names)
    if length is None:
        return []
    fixed = result.fixed_list_length
    return [
        f"On the test rows, {lists:.1%} of the shortlists held, {orders:.1%} of the orders and {intervals:.1%} of the "
        f"rows' intervals. A shortlist has {length:.2f} labels on average"
        + ("." if fixed is None else f"; one fixed list for all rows needs {fixed} to cover as many.")
        + (
            ""
            if (values := scores.get("value_coverage")) is None
            else f" {values:.1%} of the values lay in their intervals."
        )
    ]


def _refusals(statements: Sequence[Statement], outcome: str) -> list[str]:
    if not (refused := [one for one in statements if not one.holds]):
        return []
    return [f"In {len(refused)} of {len(statements)} folds {outcome}. The first of them: {refused[0].sentence}"]
