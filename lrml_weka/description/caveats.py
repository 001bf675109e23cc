"""What a reader must keep in mind with this data."""

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np
from scipy.sparse.csgraph import connected_components

from lrml_weka.data.dataset import Dataset
from lrml_weka.data.schema import Text
from lrml_weka.description.inference import effective_units
from lrml_weka.description.overall import Overall

_FEW_UNITS = 30
_EXTENTS = {
    "comparisons": "Each row compares two labels, so a mean position only restates the share won, and both depend on "
    "whom a label met. The worth allows for that.",
    "incomplete": "A label that a row leaves out counts as not seen, not as last, and short rows are stretched to the "
    "full range of positions. Only the worth allows for whom a label met.",
}


def caveats(given: Dataset, overall: Overall) -> Iterator[str]:
    """The gravest first."""
    placings = overall.placings
    yield from _on_worths(overall)
    if (units := effective_units(np.bincount(placings.row_unit, placings.row_weight)[:, None])[0]) < _FEW_UNITS - 0.5:
        yield f"Only {units:.0f} independent rows or groups, in effect: intervals are rough, and little can be found."
    if placings.extent in _EXTENTS:
        yield _EXTENTS[placings.extent]
    elif (np.diff(overall.positions[overall.order, 0]) < -1e-9).any():
        yield "The order follows the majority between each two labels, which here differs from the mean positions."
    if not placings.ranked.all():
        yield f"Never ranked, and so without a place: {_some(list(compress(given.labels, ~placings.ranked)))}."
    known_pairs = placings.data.truth.ordered + placings.data.truth.tied
    if placings.extent == "complete" and known_pairs.min() < placings.last * (placings.last - 1) / 2:
        yield "Labels that a row leaves unordered, such as those below its top choices, share the positions left over."
    if left_out := len(given) - len(placings.data):
        yield f"Rows left out, since they compare no labels or have no weight: {left_out:,}."
    if texts := [feature.name for feature in given.features if isinstance(feature, Text)]:
        yield f"Free text is not searched for effects: {_some(texts)}."


def _on_worths(overall: Overall) -> Iterator[str]:
    worths, ranked, names = overall.worths, overall.placings.ranked, overall.placings.data.labels
    if worths is None:
        yield "The worths did not converge, and are left out."
    elif connected_components(worths.wins[np.ix_(ranked, ranked)] > 0, connection="weak")[0] > 1:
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
