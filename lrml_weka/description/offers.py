"""Columns that seem to say what was on offer, though nobody has declared them."""

from collections.abc import Iterator

import numpy as np
from scipy import special

from lrml_weka.description.inference import RISK
from lrml_weka.description.placings import Placings
from lrml_weka.description.results import OfferDoubt
from lrml_weka.orders.types import Bools, Floats
from lrml_weka.rankers.logit.options import Options

_NAMES_OF_NO = ("0", "no", "false")


def offer_doubt(placings: Placings) -> OfferDoubt | None:
    """Return the clearest case of a label that is never chosen where a column is blank or 0, beyond chance."""
    data, is_chosen = placings.data, placings.balance > 0
    is_one_choice = (np.bincount(placings.row, is_chosen) <= 1).all() and (data.truth.ordered > 0).any()
    if data.schema.reading.offered or data.truth.is_log or not is_one_choice:
        return None
    if (data.truth.ordered[placings.row] > placings.rivals).any():
        return None  # The rows also order the labels that were not chosen.
    nameless = data.schema.nameless_options
    kinds = np.zeros_like(placings.label) if nameless else placings.label
    # A unit's choices are alike, so together they count as one.
    copies = placings.row_count if data.units is None else 1 / np.bincount(placings.row_unit)[placings.row_unit]
    is_decided = data.truth.ordered[placings.row] > 0
    amounts = copies[placings.row] * is_decided
    options, chosen = (np.bincount(kinds, amounts * each) for each in (1, is_chosen))
    found = []
    for name, cells, is_no in _columns(placings):
        for is_blank, marked in ((True, np.isnan(cells)), (False, is_no)):
            inside, won = (np.bincount(kinds, amounts * marked * each) for each in (1, is_chosen))
            rows = np.bincount(kinds, placings.row_count[placings.row] * marked * is_decided)
            for kind in np.flatnonzero(inside):
                log_chance = _log_chance_of_none(options[kind], chosen[kind], inside[kind]) if not won[kind] else 0
                label = None if nameless else data.labels[kind]
                found.append((log_chance, OfferDoubt(name, label, int(rows[kind]), is_blank)))
    if not found:
        return None
    log_chance, doubt = min(found, key=lambda one: one[0])
    return doubt if log_chance <= np.log(RISK / len(found)) else None


def _columns(placings: Placings) -> Iterator[tuple[str, Floats, Bools]]:
    """Yield each column's name, its cell for each placing, and where that says 0 or no."""

    def says_no(cells: Floats, names: tuple[str, ...] | None) -> Bools:
        return np.isin(cells, [at for at, name in enumerate(names) if name.lower() in _NAMES_OF_NO] if names else [0])

    data = placings.data
    options = Options.of(data.schema, data.x, placings.row, placings.label)
    for name, cells, names in zip(data.schema.label_columns(), options.cells.T, options.categories, strict=True):
        yield name, cells, says_no(cells, names)
    for at in () if data.schema.nameless_options else data.schema.row_columns():
        cells = data.x[placings.row, at]
        yield data.features[at].name, cells, says_no(cells, data.features[at].values)


def _log_chance_of_none(options: float, chosen: float, marked: float) -> float:
    """Return the log chance that none of the chosen options is a marked one, if the marks fell at random."""
    others = options - chosen
    return float(special.gammaln([others + 1, options - marked + 1, others - marked + 1, options + 1]) @ [1, 1, -1, -1])
