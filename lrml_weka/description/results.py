"""What `describe` finds."""

import math
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from lrml_weka.description.placings import Extent
from lrml_weka.printable import printable

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Estimate:
    value: float
    #: At 95%. None where all rests on a single unit.
    interval: tuple[float, float] | None

    @classmethod
    def of(cls, figures: Iterable[float]) -> "Estimate":
        value, low, high = map(float, figures)
        return cls(value, None if math.isnan(low) else (low, high))


@dataclass(frozen=True)
class LabelSummary:
    """A label that no row ranks has no figures."""

    label: str
    rows: int
    mean_position: Estimate | None = None
    #: Out of all rows. In a log of comparisons, out of the label's own.
    first_share: Estimate | None = None
    #: Bradley–Terry's. The labels' worths add up to 1.
    worth: Estimate | None = None
    #: Of its costs or scores, where the data has them.
    mean_value: float | None = None


@dataclass(frozen=True)
class Step:
    """Two neighbours in the overall order."""

    ahead: str
    behind: str
    #: How often `ahead` wins between the two: counted if every row ranks all labels, and else by their worths.
    share: float
    #: Corrected for the number of steps.
    p_value: float
    supported: bool


@dataclass(frozen=True)
class Effect:
    feature: str
    label: str
    #: The positions that the label gains where the condition holds, against all other rows. Below 0 it loses.
    size: float
    condition: str
    #: The share of the label's rows in which the condition holds.
    share: float
    #: Corrected for all the features, labels and conditions that were tried.
    p_value: float

    @property
    def direction(self) -> Literal["higher", "lower"]:
        return "higher" if self.size > 0 else "lower"


@dataclass(frozen=True)
class Segment:
    rule: str
    rows: int
    share: float
    consensus: tuple[str, ...]
    mean_positions: Mapping[str, float]


@dataclass(frozen=True, repr=False)
class Description:
    """What a data set's rankings say. `describe` makes one.

    Attributes
    ----------
    conclusion : str
        The answer, in a sentence or two.
    consensus : tuple of str
        The labels, best first. Any that no row ranks come last.
    steps : tuple
        For neighbours in that order: `ahead`, `behind`, the `share` that agrees, and whether it is `supported`.
    labels : tuple
        In that order: `label`, and `mean_position`, `first_share` and `worth`, each with `value` and a 95% `interval`.
    effects : tuple
        Strongest first: where the `condition` on the `feature` holds, the `label` gains `size` positions.
        The chance that any of them is false is at most 5%.
    segments : tuple
        Each has a `rule`, its `share` of the rows, and its own `consensus`. Empty if there are none.
    notes : tuple of str
        What to keep in mind with this data.
    rows, units : int
        The rows that were used, and how many independent units, such as respondents, they come from.
    """

    dataset: str
    rows: int
    units: int
    weighted: bool
    #: How many could be tested.
    features: int
    extent: Extent
    values: Literal["costs", "scores"] | None
    steps: tuple[Step, ...]
    labels: tuple[LabelSummary, ...]
    effects: tuple[Effect, ...]
    segments: tuple[Segment, ...]
    notes: tuple[str, ...]
    #: Reports lie in a higher layer, which hands this down.
    writer: Callable[["Description", Path], None] = field(compare=False)

    @property
    def consensus(self) -> tuple[str, ...]:
        return tuple(summary.label for summary in self.labels)

    @property
    def conclusion(self) -> str:
        return conclusion_of(self, str)

    def to_json(self) -> dict[str, Any]:
        """Give the description as `lrml describe --json` prints it.

        Returns
        -------
        dict
            With `consensus`, `steps`, `labels`, `effects` and `segments`. What is undefined is None.
        """
        facts = ("dataset", "conclusion", "rows", "units", "weighted", "features", "extent", "values")
        return {
            "format_version": FORMAT_VERSION,
            **{name: getattr(self, name) for name in facts},
            "worth_model": "bradley-terry",
            "consensus": list(self.consensus),
            "steps": [asdict(step) for step in self.steps],
            "labels": [_plain(summary) for summary in self.labels],
            "effects": [asdict(effect) | {"direction": effect.direction} for effect in self.effects],
            "segments": [asdict(segment) | {"consensus": list(segment.consensus)} for segment in self.segments],
            "notes": list(self.notes),
        }

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write report.html, description.xlsx and description.json.

        Parameters
        ----------
        folder : str or path
            It is made if need be.

        Returns
        -------
        None
        """
        self.writer(self, Path(folder))

    def __repr__(self) -> str:
        counts = f"rows: {self.rows:,}, effects: {len(self.effects)}, segments: {len(self.segments)}"
        return printable(f"<Description of {self.dataset} ({counts}). {self.conclusion}>", keep="")


def conclusion_of(found: Description, shown: Callable[[str], str]) -> str:
    """`shown` can shorten the users' names."""
    first, second = map(shown, found.consensus[:2])
    if found.steps[0].supported:
        lead = f"{first} comes first overall, clearly ahead of {second}."
    else:
        lead = f"There is no clear favourite: {first} leads, but the data cannot tell it from {second}."
    if not found.effects:
        return f"{lead} No feature clearly changes the rankings." if found.features else lead
    effect = found.effects[0]
    return f"{lead} Where {shown(effect.condition)}, {shown(effect.label)} stands {movement(effect)}."


def movement(effect: Effect) -> str:
    return f"{rounded_size(effect)} positions {effect.direction}"


def rounded_size(effect: Effect) -> str:
    return format(abs(effect.size), ".1f" if abs(effect.size) >= 0.095 else ".1g")


def _plain(summary: LabelSummary) -> dict[str, Any]:
    plain: dict[str, Any] = {"label": summary.label, "rows": summary.rows}
    for name in ("mean_position", "first_share", "worth"):
        estimate = getattr(summary, name)
        plain[name] = estimate and estimate.value
        plain[f"{name}_interval"] = list(estimate.interval) if estimate and estimate.interval else None
    return plain | {"mean_value": summary.mean_value}
