"""What a model remembers of its training file's header, so that no other column can pass for a feature."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from lrml_weka.errors import InputError


@dataclass(frozen=True)
class TrainingHeader:
    #: Every column's name, those of `--features` too.
    columns: tuple[str, ...]
    #: What a survey asked, by the column's name.
    questions: Mapping[str, str]
    #: The columns that held the rankings.
    rankings: tuple[str, ...]
    #: The numeric features that were dates.
    dates: tuple[str, ...] = ()
    #: The ID columns of the table that `--features` named.
    joined_by: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {name: dict(part) if name == "questions" else list(part) for name, part in vars(self).items()}

    @classmethod
    def from_json(cls, kept: Any) -> "TrainingHeader":
        try:
            lists = {name: tuple(map(str, kept[name])) for name in ("columns", "rankings", "dates", "joined_by")}
            return cls(questions={str(name): str(text) for name, text in kept["questions"].items()}, **lists)
        except (AttributeError, KeyError, TypeError):
            raise InputError("the model file is damaged: its record of the training file cannot be read") from None
