"""From a data set to its description."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from lrml_weka.data.dataset import Dataset, without_text
from lrml_weka.description.caveats import caveats
from lrml_weka.description.effects import Screening
from lrml_weka.description.overall import Overall
from lrml_weka.description.placings import Placings
from lrml_weka.description.results import Description
from lrml_weka.description.segments import segments_of
from lrml_weka.errors import InputError


def description_of(given: Dataset, writer: Callable[[Description, Path], None]) -> Description:
    used = given.truth.ordered + given.truth.tied > 0
    if given.weights is not None:
        used &= given.weights > 0
    if not used.any():
        weighing = "" if given.weights is None else " with a weight above 0"
        raise InputError(f"{given.name}: no row{weighing} compares two labels, so there is nothing to describe")
    # As groups, the units stay what they are in every part of the rows.
    data = replace(without_text(given), groups=given.units, ids=None)
    placings = Placings.of(data if used.all() else data.take(used))
    overall, values = Overall(placings), given.truth.values
    screening = Screening(overall)
    return Description(
        dataset=given.name,
        rows=len(placings.data),
        units=int(placings.row_unit.max()) + 1,
        weighted=given.weights is not None,
        features=len(screening.tried),
        extent=placings.extent,
        values=None if values is None else "scores" if values.are_scores else "costs",
        steps=overall.steps(),
        labels=overall.summaries(),
        effects=screening.effects(),
        segments=segments_of(screening),
        notes=tuple(caveats(given, overall)),
        writer=writer,
    )
