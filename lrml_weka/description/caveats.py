"""What a reader must keep in mind with this data."""

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from lrml_weka.data.dataset import Dataset, row_count
from lrml_weka.description.conditions import FEWEST_ROWS
from lrml_weka.description.logit import Model
from lrml_weka.description.overall import Overall
from lrml_weka.description.placings import Placings
from lrml_weka.description.results import Doubt, WeakLink
from lrml_weka.description.standings import Standings
from lrml_weka.orders.types import Bools

_FEW_UNITS = 30
#: Two sets of labels hardly meet if their comparisons with each other are so few, and so small a share.
_FEW_LINKS, _WEAK_SHARE = 100, 0.02
_EXTENTS = {
    "comparisons": "Each row compares two labels, so a mean position only restates the share won, and both depend on "
    "whom a label met. The worth allows for that.",
    "incomplete": "A label that a row leaves out counts as not seen, not as last, and short rows are stretched to the "
    "full range of positions. Only the worth allows for whom a label met.",
}


def on_standings(standings: Standings, doubt: Doubt) -> Iterator[str]:
    """Yield the gravest notes: those on how far the order can be taken at its word."""
    if doubt in ("winner", "order"):
        yield (
            "The order changes if a label that a row leaves out came last, so only steps that hold either way are "
            "marked clear. --unlisted last, absent or unknown says what leaving out means."
        )
    yield from _on_worths(standings.overall)


def on_the_model(placings: Placings, model: Model | None) -> Iterator[str]:
    if model is None:
        if placings.data.truth.ordered.any():
            yield "In every row some option lacks a number, so the logit model is left out."
        return
    yield from model.result.problems
    yield from model.fit.design.form.remarks()
    if left_out := placings.rows - model.placings.rows:
        yield (
            f"An option lacks a number in {left_out:,} of the {placings.rows:,} rows, "
            f"so the logit model uses the other {model.placings.rows:,}."
        )


def without_choice(given: Dataset) -> Bools:
    """Return the tasks in which nothing was chosen, where every other task has one choice."""
    values = given.truth.values
    if values is None or not values.mark_one_choice:
        return np.zeros(len(given), bool)
    return np.asarray(np.fmax.reduce(values.numbers, axis=1) == 0)


def on_rows(given: Dataset, placings: Placings) -> Iterator[str]:
    if undecided := row_count(given, without_choice(given)):
        yield (
            f"{undecided:,} of the {row_count(given):,} tasks have no choice, and are left out. To count them as "
            '"none", add to every task an option whose features are all 0, and mark it where nothing else is chosen.'
        )
    if (units := placings.effective_units) < _FEW_UNITS - 0.5:
        yield f"Only {units:.0f} independent rows or groups, in effect: intervals are rough, and little can be found."
    if left_out := row_count(given) - placings.rows - undecided:
        yield f"Rows left out, since they compare no labels or have no weight: {left_out:,}."


def on_untested(set_aside: Sequence[str], too_fine: Sequence[str], texts: Sequence[str]) -> Iterator[str]:
    if set_aside:
        yield f"Set aside on reading, and so not searched for effects: {_some(set_aside)}."
    if too_fine:
        yield f"Not searched for effects, since a test needs {FEWEST_ROWS} rows on each side: {_some(too_fine)}."
    if texts:
        yield f"Free text is not searched for effects: {_some(texts)}."


def on_labels(overall: Overall) -> Iterator[str]:
    placings, names = overall.placings, overall.placings.data.labels
    yield from _on_values(placings)
    if placings.extent in _EXTENTS and not overall.means:
        yield _EXTENTS[placings.extent]
    elif overall.ranked_by == "majority" and (np.diff(overall.positions[overall.order, 0]) < -1e-9).any():
        yield "The order follows the majority between each two labels, which here differs from the mean positions."
    if not placings.ranked.all():
        yield f"Never ranked, and so without a place: {_some(list(compress(names, ~placings.ranked)))}."
    known_pairs = placings.data.truth.ordered + placings.data.truth.tied
    if placings.extent == "complete" and known_pairs.min() < placings.last * (placings.last - 1) / 2:
        yield "Labels that a row leaves unordered, such as those below its top choices, share the positions left over."


def weak_link(overall: Overall) -> WeakLink | None:
    """Return two sets of labels that seldom meet, found by cutting along the graph's second eigenvector."""
    placings, order = overall.placings, overall.order
    ahead, tied = placings.data.truth.totals(placings.row_count)
    meetings = (ahead + ahead.T + tied)[np.ix_(order, order)]
    sizes = meetings.sum(axis=1)
    second = np.linalg.eigh(meetings / np.sqrt(np.outer(sizes, sizes)))[1][:, -2] / np.sqrt(sizes)
    cuts = [np.isin(np.arange(len(order)), second.argsort()[:count]) for count in range(2, len(order) - 1)]
    links = [meetings[part][:, ~part].sum() for part in cuts]
    shares = [count / min(sizes[part].sum(), sizes[~part].sum()) for count, part in zip(links, cuts, strict=True)]
    if not cuts or min(shares) > _WEAK_SHARE or not 0 < links[at := int(np.argmin(shares))] <= _FEW_LINKS:
        return None
    names, with_leader = [placings.data.labels[label] for label in order], cuts[at] == cuts[at][0]
    return WeakLink(tuple(compress(names, with_leader)), tuple(compress(names, ~with_leader)), int(links[at]))


def _on_values(placings: Placings) -> Iterator[str]:
    values, names = placings.data.truth.values, placings.data.labels
    if values is None or values.mark_one_choice:
        return
    rows, kind = placings.row_count @ ~np.isnan(values.numbers), "score" if values.are_scores else "cost"
    short = [at for at in np.argsort(rows, kind="stable") if 0 < rows[at] < placings.rows]
    if short and values.unlisted == "last":
        yield f"In the mean {kind}, a label that a row leaves out counts as that row's worst."
    elif short:
        others = f", and not all rows have one for {_some([names[at] for at in short[1:]])}" if short[1:] else ""
        yield (
            f"The mean {kind} of {names[short[0]]} is over {rows[short[0]]:,.0f} rows of {placings.rows:,}{others}. "
            f"Means over different rows cannot be compared, so the order follows the adjusted {kind}s."
        )


def _on_worths(overall: Overall) -> Iterator[str]:
    worths, ranked, names = overall.worths, overall.placings.ranked, overall.placings.data.labels
    if worths is None:
        yield "The worths did not converge, and are left out."
    elif not overall.placings.are_linked[np.ix_(ranked, ranked)].all():
        yield "Some sets of labels never meet, even through others: order and worths between them mean nothing."
    elif worths.added.any():
        causes = [
            f"{word}: {_some(extreme)}"
            for word, axis in (("never behind", 0), ("never ahead", 1))
            if (extreme := list(compress(names, ranked & ~worths.wins.any(axis=axis))))
        ]
        cause = "; ".join(causes) or "some labels never lose to the others"
        yield f"To keep the worths finite, each label got half a win and half a loss ({cause})."


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
