"""What `describe` finds."""

import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from itertools import groupby
from pathlib import Path
from statistics import pstdev
from typing import Any, Literal, TypeAlias

from lrml_weka.description.inference import RISK
from lrml_weka.description.placings import Extent
from lrml_weka.printable import printable
from lrml_weka.rankers.logit.design import NONE

FORMAT_VERSION = 2
#: What would change if the labels that rows leave out came last, where nobody has said what leaving out means.
#: Or "offers", where a column seems to say what was on offer.
Doubt: TypeAlias = Literal["winner", "order", "offers"] | None
#: What the order follows: the mean costs or scores, the worths, or the majority between each two labels.
RankedBy: TypeAlias = Literal["value", "worth", "majority"]
#: Of a description, a folder and a title.
Writer: TypeAlias = Callable[["Description", Path, str | None], None]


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
    #: Out of all rows. In a log of comparisons, out of the label's own that are no ties.
    first_share: Estimate | None = None
    #: Bradley–Terry's. The labels' worths add up to 1.
    worth: Estimate | None = None
    #: Of its costs or scores, where the data has them.
    mean_value: float | None = None
    #: The best and the worst rank that the data allow. All labels' intervals hold together 19 times in 20.
    rank_interval: tuple[int, int] | None = None
    #: Its mean cost or score if all labels had the same rows and features. Where they have, it is the plain mean.
    adjusted_value: Estimate | None = None

    def ranking_figure(self, ranked_by: RankedBy) -> Estimate | None:
        """Return the figure that the order follows. For majorities, the mean position comes closest."""
        return {"value": self.adjusted_value, "worth": self.worth, "majority": self.mean_position}[ranked_by]


@dataclass(frozen=True)
class Step:
    """Two neighbours in the overall order."""

    ahead: str
    behind: str
    #: How often `ahead` wins between the two: by their worths if the order follows those, and else counted.
    share: float
    #: Corrected for the number of pairs of labels.
    p_value: float
    supported: bool


@dataclass(frozen=True)
class Effect:
    feature: str
    #: Where options have no names, the term of their features that changes.
    label: str
    #: The positions that the label gains where the condition holds, against all other rows. Below 0 it loses.
    #: For a term, how much larger its estimate is there.
    size: float
    condition: str
    #: The share of the label's rows in which the condition holds.
    share: float
    #: Corrected for all the features, labels and conditions that were tried.
    p_value: float
    split: "Split | None" = None

    @property
    def direction(self) -> Literal["higher", "lower"]:
        return "higher" if self.size > 0 else "lower"

    def to_json(self) -> dict[str, Any]:
        names = "feature", "label", "size", "condition", "share", "p_value", "direction"
        return {name: getattr(self, name) for name in names} | (self.split.to_json() if self.split else {})


@dataclass(frozen=True)
class Segment:
    rule: str
    rows: int
    share: float
    consensus: tuple[str, ...]
    mean_positions: Mapping[str, float]
    #: Each label's figure of the kind that the overall order follows.
    figures: Mapping[str, float]


@dataclass(frozen=True)
class WeakLink:
    """Two sets of labels that seldom meet. The first has the leader."""

    first: tuple[str, ...]
    second: tuple[str, ...]
    comparisons: int


@dataclass(frozen=True)
class OfferDoubt:
    """A label that is never chosen where a column is blank or 0, so that it was probably not on offer there."""

    column: str
    #: None where options have no names.
    label: str | None
    rows: int
    is_blank: bool


@dataclass(frozen=True)
class Term:
    """How much a label's constant or a feature adds to the log odds of being preferred. None where nothing tells."""

    name: str
    estimate: float | None
    error: float | None
    #: The label or category that it is measured against. None for a number, which counts for each unit.
    against: str | None
    #: How far it varies between a row's options, as a standard deviation.
    spread: float
    #: The column that it comes from, and which of that column's categories it is. A 0/1 column has "yes".
    column: str = ""
    category: str | None = None
    #: Corrected for the number of columns, or of labels. A column's categories share that of one joint test.
    p_value: float | None = None
    #: The difference that sentences speak of: 1, unless options differ by thousands or by thousandths.
    step: float = 1.0

    @property
    def is_clear(self) -> bool:
        return self.p_value is not None and self.p_value <= RISK

    @property
    def is_none(self) -> bool:
        """Whether it is the constant of a "none" option."""
        return self.column == NONE and self.category == "yes"

    def to_json(self, kind: str) -> dict[str, Any]:
        return {kind: self.name, **{key: getattr(self, key) for key in ("estimate", "error", "against", "p_value")}}


@dataclass(frozen=True)
class Split:
    """A term's estimate in the rows where an effect's condition holds, and in the others."""

    inside: Term
    outside: Term
    #: The condition that the other rows meet.
    otherwise: str

    def to_json(self) -> dict[str, Any]:
        sides = {"inside": self.inside, "outside": self.outside}
        estimates = {name: {"estimate": one.estimate, "error": one.error} for name, one in sides.items()}
        return {"against": self.inside.against, "otherwise": self.otherwise, **estimates}


@dataclass(frozen=True)
class Payment:
    """The rise in price that would just undo a feature or a label's constant."""

    term: Term
    kind: Literal["feature", "label"]
    #: For each unit of a number, and else against the term's base. None where the data cannot tell.
    amount: Estimate | None = None
    error: float | None = None

    def to_json(self) -> dict[str, Any]:
        interval = self.amount and self.amount.interval
        return {
            self.kind: self.term.name,
            "against": self.term.against,
            "estimate": self.amount and self.amount.value,
            "error": self.error,
            "interval": interval and list(interval),
        }


@dataclass(frozen=True)
class Logit:
    """The logit model without the row's features. For plain rankings, `labels` are Plackett–Luce log-worths."""

    log_likelihood: float
    converged: bool
    errors_by: Literal["model", "row", "group"]
    labels: tuple[Term, ...]
    features: tuple[Term, ...]
    #: Of the features' estimates, and then the labels'.
    covariance: tuple[tuple[float, ...], ...]
    #: If so, the first side is the last of the features.
    has_sides: bool
    problems: tuple[str, ...]
    #: The rows that it was fitted to, and the units that those come from.
    rows: int
    units: int

    @property
    def sides(self) -> tuple[Term, ...]:
        """The first side's term, if there is one."""
        return self.features[-1:] if self.has_sides else ()

    @property
    def side_advantage(self) -> float | None:
        """The first side's estimate, where it is more than chance."""
        return self.features[-1].estimate if self.has_sides and self.features[-1].is_clear else None

    @property
    def columns(self) -> list[list[Term]]:
        """The terms of each of the labels' own features: the clear features first, and then the stronger."""
        own = self.features[: len(self.features) - self.has_sides]
        columns = [list(terms) for _, terms in groupby(own, key=lambda one: one.column)]
        columns.sort(key=lambda terms: (terms[0].is_none, not any(one.is_clear for one in terms), -_strength(terms)))
        return columns

    @property
    def strongest_first(self) -> list[Term]:
        return [one for terms in self.columns for one in terms]

    def to_json(self) -> dict[str, Any]:
        return {
            **{name: getattr(self, name) for name in ("log_likelihood", "converged", "errors_by", "rows")},
            "labels": [one.to_json("label") for one in self.labels],
            "features": [one.to_json("feature") for one in self.features],
            "covariance": list(map(list, self.covariance)),
        }


def _strength(terms: Sequence[Term]) -> float:
    """Return the standard deviation of utility that a column makes. It is the same whichever category is the base."""
    return pstdev([0, *(2 * one.spread * one.estimate for one in terms if one.estimate is not None)])


@dataclass(frozen=True, repr=False, kw_only=True)
class Description:
    """What a data set's rankings say. `describe` makes one.

    Attributes
    ----------
    conclusion : str
        The answer, in a sentence or two.
    favourite : str or None
        The label that is clearly ahead of every other, if there is one.
    consensus : tuple of str
        The labels, best first. Any that no row ranks come last. Options without names have no order.
    ranked_by : {"value", "worth", "majority"}
        What that order follows. `allows_for` names the labels' features that it holds equal.
    raw_consensus : tuple of str
        The order without allowing for those features or for the first side.
    steps : tuple
        For neighbours in that order: `ahead`, `behind`, the `share` that agrees, and whether it is `supported`.
    labels : tuple
        In that order: `label`, and `mean_position`, `first_share` and `worth`, each with `value` and a 95% `interval`.
        `rank_interval` has the best and the worst rank that the data allow. Costs or scores give `mean_value`.
    effects : tuple
        Strongest first: where the `condition` on the `feature` holds, the `label` gains `size` positions.
        Where options have no names, `label` is a term of the logit model, and `size` the change in its estimate.
        The chance that any of them is false is at most 5%.
    segments : tuple
        Each has a `rule`, its `share` of the rows, and its own `consensus`. Empty if there are none.
    logit : object or None
        With `log_likelihood`, `labels` and `features`, each with `name`, `estimate` and `error`, and the
        `covariance` of the features and then the labels.
    willingness_to_pay : tuple
        Given a `price`: each other `term`, and the `amount` that it is worth, with `value` and a 95% `interval`.
    notes : tuple of str
        What to keep in mind with this data.
    rows, units : int
        The rows that were used, and how many independent units, such as respondents, they come from.
    """

    dataset: str
    rows: int
    units: int
    weighted: bool
    extent: Extent
    values: Literal["costs", "scores"] | None
    unlisted: str | None
    logit: Logit | None
    notes: tuple[str, ...]
    #: Reports and sentences are built on results, so these two are handed in.
    writer: Writer = field(compare=False)
    wording: Callable[["Description", Callable[[str], str]], str] = field(compare=False)
    #: How many of the row's features could be tested.
    features: int = 0
    #: The columns that could not.
    untested: tuple[str, ...] = ()
    ranked_by: RankedBy = "majority"
    allows_for: tuple[str, ...] = ()
    raw_consensus: tuple[str, ...] = ()
    #: Where each row compares two labels: the rows that tie them.
    ties: int = 0
    #: What to say of a column of persons that was found, and not declared.
    persons: str | None = None
    price: str | None = None
    willingness_to_pay: tuple[Payment, ...] = ()
    offer_doubt: OfferDoubt | None = None
    steps: tuple[Step, ...] = ()
    labels: tuple[LabelSummary, ...] = ()
    favourite: str | None = None
    #: The labels that the leader is not clearly ahead of.
    rivals: tuple[str, ...] = ()
    #: Clear majorities that lead back to where they start.
    circle: tuple[Step, ...] = ()
    weak_link: WeakLink | None = None
    doubt: Doubt = None
    effects: tuple[Effect, ...] = ()
    #: How many more are beyond chance, but too small to list.
    slight_effects: int = 0
    segments: tuple[Segment, ...] = ()

    @property
    def consensus(self) -> tuple[str, ...]:
        return tuple(summary.label for summary in self.labels)

    @property
    def conclusion(self) -> str:
        return self.wording(self, str)

    def to_json(self) -> dict[str, Any]:
        """Give the description as `lrml describe --json` prints it.

        Returns
        -------
        dict
            With `favourite`, `consensus`, `labels`, `effects`, `logit` and more. What is undefined is None.
        """
        facts: tuple[str, ...] = (
            "dataset",
            "conclusion",
            "rows",
            "units",
            "weighted",
            "features",
            "extent",
            "values",
            "unlisted",
        )
        facts += "ranked_by", "ties", "price"
        return {
            "format_version": FORMAT_VERSION,
            **{name: getattr(self, name) for name in facts},
            "worth_model": "bradley-terry",
            "favourite": self.favourite,
            "consensus": list(self.consensus),
            **{name: list(getattr(self, name)) for name in ("raw_consensus", "allows_for", "untested")},
            "steps": [asdict(step) for step in self.steps],
            "labels": [_plain(summary) for summary in self.labels],
            "effects": [effect.to_json() for effect in self.effects],
            "segments": [asdict(segment) | {"consensus": list(segment.consensus)} for segment in self.segments],
            "circle": [asdict(step) for step in self.circle],
            "logit": self.logit and self.logit.to_json(),
            "willingness_to_pay": [one.to_json() for one in self.willingness_to_pay],
            "notes": list(self.notes),
        }

    def save(self, folder: str | os.PathLike[str], title: str | None = None) -> None:
        """Write report.html, description.xlsx and description.json.

        Parameters
        ----------
        folder : str or path
            It is made if need be.
        title : str, optional
            Heads the page and the workbook.

        Returns
        -------
        None
        """
        self.writer(self, Path(folder), title)

    def __repr__(self) -> str:
        counts = f"rows: {self.rows:,}, effects: {len(self.effects)}, segments: {len(self.segments)}"
        return printable(f"<Description of {self.dataset} ({counts}). {self.conclusion}>", keep="")


def _plain(summary: LabelSummary) -> dict[str, Any]:
    plain: dict[str, Any] = {"label": summary.label, "rows": summary.rows}
    for name in ("mean_position", "first_share", "worth", "adjusted_value"):
        estimate = getattr(summary, name)
        plain[name] = estimate and estimate.value
        plain[f"{name}_interval"] = list(estimate.interval) if estimate and estimate.interval else None
    return plain | {
        "mean_value": summary.mean_value,
        "rank_interval": summary.rank_interval and list(summary.rank_interval),
    }
