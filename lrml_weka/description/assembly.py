"""From a data set to its description."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from lrml_weka.data.dataset import Dataset, only_features, row_weights, without_text
from lrml_weka.data.persons import persons_sentence
from lrml_weka.data.schema import Text
from lrml_weka.description import caveats
from lrml_weka.description.effects import LEAST_SHIFT, Screening
from lrml_weka.description.interactions import Interactions
from lrml_weka.description.logit import Model, design_of
from lrml_weka.description.offers import offer_doubt
from lrml_weka.description.overall import Overall
from lrml_weka.description.payments import check_price, payments_of
from lrml_weka.description.placings import Placings
from lrml_weka.description.results import Description, Doubt, Writer
from lrml_weka.description.segments import segments_of
from lrml_weka.description.sentences import conclusion_of
from lrml_weka.description.standings import Standings
from lrml_weka.errors import InputError
from lrml_weka.rankers.logit.design import Design

_DAY = 24 * 60 * 60 * 1000


def description_of(given: Dataset, writer: Writer, price: str | None = None) -> Description:
    if price is not None:
        check_price(given, price)
    placings, values = _placings(given), given.truth.values
    model, offers = Model.of(placings, design_of(placings)), offer_doubt(placings)
    payments = payments_of(model, price) if model and price is not None and not offers else ()
    found = Description(
        dataset=given.name,
        rows=placings.rows,
        units=int(placings.unit_copies.sum()),
        weighted=given.weights is not None,
        extent=placings.extent,
        values=None if values is None or values.mark_one_choice else "scores" if values.are_scores else "costs",
        unlisted=given.truth.unlisted,
        logit=model.result if model else None,
        ties=int(placings.row_count @ placings.data.truth.tied) if placings.rivals.max() == 1 else 0,
        persons=persons_sentence(given),
        price=price,
        willingness_to_pay=payments,
        offer_doubt=offers,
        doubt="offers" if offers else None,
        notes=(*caveats.on_the_model(placings, model), *caveats.on_rows(given, placings)),
        writer=writer,
        wording=conclusion_of,
    )
    if given.schema.nameless_options:
        interactions = Interactions(model) if model else None
        found = replace(found, effects=interactions.effects() if interactions else ())
        return _with_tested(found, given, placings, interactions.tried if interactions else ())

    overall = Overall(placings, _design_of_the_order(model))
    screening = Screening(overall)
    effects = screening.effects()
    found = replace(
        _with_the_order(found, given, overall),
        effects=tuple(effect for effect in effects if abs(effect.size) >= LEAST_SHIFT),
        slight_effects=sum(abs(effect.size) < LEAST_SHIFT for effect in effects),
        segments=segments_of(screening),
    )
    return _with_tested(found, given, placings, screening.tried)


def _design_of_the_order(model: Model | None) -> Design | None:
    """Return the model's design if the order must allow for something in it: a label's feature, or a clear side."""
    if not (model and model.fit.design.constants):
        return None
    has_features = any(one.estimate is not None for one in model.result.strongest_first)
    return model.fit.design if has_features or model.result.side_advantage else None


def _with_the_order(found: Description, given: Dataset, overall: Overall) -> Description:
    standings, doubt = _standings(given, overall)
    if found.doubt:
        standings, doubt = replace(standings, beats=np.zeros_like(standings.beats)), found.doubt
    favourite, raw = standings.favourite, Overall(overall.placings) if overall.design else overall
    labels = overall.summaries(standings.rank_intervals())
    return replace(
        found,
        steps=standings.steps(),
        labels=labels,
        ranked_by=overall.ranked_by,
        allows_for=tuple(overall.design.schema.label_columns()) if overall.design else (),
        raw_consensus=(*(given.labels[at] for at in raw.order), *(one.label for one in labels[len(raw.order) :])),
        favourite=None if doubt == "winner" or favourite is None else given.labels[favourite],
        rivals=tuple(given.labels[at] for at in standings.rivals),
        circle=standings.circle(),
        weak_link=caveats.weak_link(overall),
        doubt=doubt,
        notes=(*caveats.on_standings(standings, doubt), *found.notes, *caveats.on_labels(overall)),
    )


def _with_tested(found: Description, given: Dataset, placings: Placings, tried: Collection[int]) -> Description:
    """Return the description with the count of the row's features that were tested, and the names of the others."""
    data = placings.data
    too_fine = [
        data.features[at].name
        for at in data.schema.row_columns()
        if at not in tried and len(np.unique(data.x[:, at])) > 1
    ]
    texts = [feature.name for feature in given.features if isinstance(feature, Text)]
    untested = (*given.schema.set_aside, *too_fine, *texts)
    notes = (*found.notes, *caveats.on_untested(given.schema.set_aside, too_fine, texts))
    return replace(found, features=len(tried), untested=untested, notes=notes)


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
    used = (given.truth.ordered + given.truth.tied > 0) & ~caveats.without_choice(given)
    if (weights := row_weights(given)) is not None:
        used &= weights > 0
    if not used.any():
        weighing = "" if given.weights is None else " with a weight above 0"
        cause = f"no row{weighing} compares two labels, so there is nothing to describe"
        if given.truth.leaves_out.any():
            cause += ". If the labels that a row leaves out came last, give unlisted (--unlisted last)"
        raise InputError(f"{given.name}: {cause}")
    # As groups, the units stay what they are in every part of the rows.
    data = replace(without_text(given), groups=given.units, ids=None)
    if is_date := [feature.name in data.schema.dates for feature in data.features]:
        data = replace(data, x=data.x / np.where(is_date, _DAY, 1))
    return Placings.of(data if used.all() else data.take(used))


def _standings(given: Dataset, overall: Overall) -> tuple[Standings, Doubt]:
    """Return the standings, and what would change if the labels that rows leave out came last.

    Where nobody has said what leaving out means, only what holds either way is claimed.
    """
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
