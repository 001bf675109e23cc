"""What a guarantee says, as results and model files keep it. Reading one needs no ranker."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Self


@dataclass(frozen=True)
class Statement:
    #: Its name among a ranker's details, and among the parts of a model file.
    key: ClassVar[str]

    holds: bool
    #: What is guaranteed, or why nothing is.
    sentence: str
    decoder: str
    protocol: str
    #: The held-out units that it rests on.
    held_out: int

    @classmethod
    def among(cls, details: Mapping[str, Any]) -> Self | None:
        """Return the statement in a ranker's details, or None. A user's ranker may use its name for something else."""
        try:
            return cls(**details[cls.key])
        except (KeyError, TypeError):
            return None

    def as_details(self) -> dict[str, Any]:
        return {self.key: asdict(self)}


@dataclass(frozen=True)
class Promise(Statement):
    """Of the average over many rows."""

    key = "promise"

    threshold: float | None = None
    share_stated: float = 0.0


@dataclass(frozen=True)
class RowGuarantee(Statement):
    """Of each single row."""

    key = "guarantee"

    coverage: float
    within: float | None = None
    #: Only pairs of a greater strength are stated.
    pair_cut: float = 0.0
    #: A label is on the shortlist if the doubt that it is best is no greater.
    label_cut: float = 0.0
    #: Where the ranker expects values: for each place in a row's choices, the usual errors to each side of a value.
    value_cuts: list[float] | None = None
    #: The least and the greatest value of all training rows, which no interval passes.
    value_range: list[float] | None = None
    #: The same without the held-out rows. They set the usual errors.
    least_value: float = 0.0
    greatest_value: float = 0.0
    #: Models of format 4 have this one cut for all labels, and only keep their intervals from going below 0.
    value_cut: float | None = None


def statement_among(details: Mapping[str, Any]) -> Statement | None:
    return Promise.among(details) or RowGuarantee.among(details)


def percent(share: float) -> str:
    return f"{100 * share:.6g}%"
