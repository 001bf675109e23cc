"""From a data set to its description."""

from dataclasses import replace

import numpy as np

from lrml_weka.data.dataset import Dataset, only_features, row_weights, without_text
from lrml_weka.description.caveats import on_labels, on_rows, on_standings, weak_link
from lrml_weka.description.effects import LEAST_SHIFT, Screening
from lrml_weka.description.logit import logit_of
from lrml_weka.description.overall import Overall
from lrml_weka.description.placings import Placings
from lrml_weka.description.results import Description, Doubt, Writer
from lrml_weka.description.segments import segments_of
from lrml_weka.description.sentences import conclusion_of
from lrml_weka.description.standings import Standings
from lrml_weka.errors import InputError

_DAY = 24 * 60 * 60 * 1000


def description_of(given: Dataset, writer: Writer) -> Description:
    placings, values = _placings(given), given.truth.values
    logit = logit_of(placings)
    found = Description(
        dataset=given.name,
        rows=placings.rows,
        units=int(placings.unit_copies.sum()),
        weighted=given.weights is not None,
        extent=placings.extent,
        values=None if values is None else "scores" if values.are_scores else "costs",
        unlisted=given.truth.unlisted,
        logit=logit,
        notes=(*(logit.problems if logit else ()), *on_rows(given, placings)),
        writer=writer,
        wording=conclusion_of,
    )
    if given.schema.nameless_options:
        return found

    own = {at for columns in placings.data.schema.label_columns().values() for at in columns}
    row_features = only_features(placings.data, [at for at in range(len(placings.data.features)) if at not in own])
    overall = Overall(replace(placings, data=row_features), is_sided=bool(logit and logit.side_advantage))
    standings, doubt = _standings(given, overall)
    screening = Screening(overall)
    effects = screening.effects()
    return replace(
        found,
        features=len(screening.tried),
        steps=standings.steps(),
        labels=overall.summaries(standings.rank_intervals()),
        favourite=None if doubt == "winner" or standings.favourite is None else given.labels[standings.favourite],
        rivals=tuple(given.labels[at] for at in standings.rivals),
        circle=standings.circle(),
        weak_link=weak_link(overall),
        doubt=doubt,
        effects=tuple(effect for effect in effects if abs(effect.size) >= LEAST_SHIFT),
        slight_effects=sum(abs(effect.size) < LEAST_SHIFT for effect in effects),
        segments=segments_of(screening),
        notes=(*on_standings(standings, doubt), *found.notes, *on_labels(given, overall)),
    )


def favourite_depends_on_unlisted(given: Dataset) -> bool:
    """Return whether the data do not say what leaving a label out means, and the label that leads depends on it."""
    if given.truth.unlisted or given.schema.nameless_options or not given.truth.leaves_out.any():
        return False
    bare = only_features(given, [])
    try:
        placings = _placings(bare)
    except InputError:
        return True  # No row compares two labels, unless those that it leaves out came last.
    return _standings(bare, Overall(placings))[1] == "winner"


def _placings(given: Dataset) -> Placings:
    used = given.truth.ordered + given.truth.tied > 0
    if (weights := row_weights(given)) is not None:
        used &= weights > 0
    if not used.any():
        weighing = "" if given.weights is None else " with a weight above 0"
        cause = f"no row{weighing} compares two labels, so there is nothing to describe"
        way_out = ". If the labels that a row leaves out came last, give unlisted (--unlisted last)"
        raise InputError(f"{given.name}: {cause}{way_out * bool(given.truth.leaves_out.any())}")
    # As groups, the units stay what they are in every part of the rows.
    data = replace(without_text(given), groups=given.units, ids=None)
    if is_date := [feature.name in data.schema.dates for feature in data.features]:
        data = replace(data, x=data.x / np.where(is_date, _DAY, 1))
    return Placings.of(data if used.all() else data.take(used))


def _standings(given: Dataset, overall: Overall) -> tuple[Standings, Doubt]:
    """Where nobody has said what leaving a label out means, only what also holds if it came last is claimed."""
    standings = Standings.of(overall)
    if given.truth.unlisted or not given.truth.leaves_out.any():
        return standings, None
    in_use = np.flatnonzero(given.truth.listed_labels.any(axis=0))
    last = Standings.of(Overall(_placings(replace(given, truth=given.truth.with_unlisted("last")))))
    both = standings.also_under(last)
    if (standings.leader, standings.favourite) != (last.leader, last.favourite):
        return both, "winner"
    is_same = np.array_equal(overall.order, last.overall.order[: len(in_use)]) and (both.beats == standings.beats).all()
    return both, None if is_same else "order"
