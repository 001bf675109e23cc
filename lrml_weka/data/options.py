"""What a user can say about a file, beyond what the file says itself."""

import csv
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias, TypeGuard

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


#: A data frame of pandas, Polars or another library.
Frame: TypeAlias = Any
VALUES = ("positions", "costs", "scores", "choices", "counts")
UNLISTED = ("last", "absent", "unknown")
_COLUMN_LISTS = ("labels", "id", "ignore", "long", "pairs", "per_label", "text", "na")
_SINGLE_NAMES = ("group", "sheet", "weight", "folds", "count")
_PATHS = ("xml", "features")


@dataclass(frozen=True)
class ReadOptions:
    """Each field is a keyword of `read_dataset` and a flag of the commands."""

    #: The columns of the labels, or the one column of orders.
    labels: Sequence[str] | None = None
    #: Mulan's label file.
    xml: Path | None = None
    #: The column whose equal cells mark rows that belong in one fold.
    group: str | None = None
    #: What the cells of the label columns are: one of `VALUES`.
    values: str | None = None
    #: The columns that identify a row. They reach the predictions, and are no features.
    id: Sequence[str] | None = None
    ignore: Sequence[str] | None = None
    #: In a table with a row for each ID and label: the column of labels, and that of their values.
    long: Sequence[str] | None = None
    #: In a log of comparisons: the columns of the two labels, and that of the winner.
    pairs: Sequence[str] | None = None
    no_header: bool = False
    #: A workbook's sheet, by name or by number from 1.
    sheet: str | None = None
    #: The column of each row's weight, and that of its fold.
    weight: str | None = None
    folds: str | None = None
    #: A second table, whose features are joined to the rows by their IDs.
    features: Path | Frame | None = None
    #: In a long table: the columns that describe a label, and so become one feature for each.
    per_label: Sequence[str] | None = None
    #: The columns of free text.
    text: Sequence[str] | None = None
    #: Further texts that stand for an empty cell.
    na: Sequence[str] | None = None
    #: The one field that is no flag. Reading a file fills it, for the model to keep; older models lack it.
    header: TrainingHeader | None = None
    #: What it means that a row does not list a label: one of `UNLISTED`.
    unlisted: str | None = None
    #: The column that says how many rows each row stands for.
    count: str | None = None

    def __post_init__(self) -> None:
        if self.values is not None and self.values not in VALUES:
            raise InputError(f"--values takes {', '.join(VALUES)}, not {self.values!r}")
        if self.unlisted is not None and self.unlisted not in UNLISTED:
            raise InputError(f"--unlisted takes {', '.join(UNLISTED)}, not {self.unlisted!r}")
        if self.values == "counts" and not self.pairs:
            raise InputError("--values counts goes with --pairs. --count names a column that counts whole rows")
        if len(given := [f"--{name}" for name in ("labels", "long", "pairs") if getattr(self, name)]) > 1:
            raise InputError(f"{' and '.join(given)} each say where the rankings are; give one of them")

    @classmethod
    def of(cls, **given: Any) -> "ReadOptions":
        """From flags or keywords, where a list of columns may be one text with commas, and a column a number."""
        for name, value in given.items():
            if value is not None and name in _COLUMN_LISTS:
                given[name] = _names(value)
            elif value is not None and name in _SINGLE_NAMES:
                given[name] = _one_name(name, value)
            elif name in _PATHS and is_named(value):
                given[name] = Path(value)
        return cls(**given)

    def flags(self) -> list[str]:
        """The flags that were given."""
        given = [name for name, value in vars(self).items() if (value is not None if name in _PATHS else value)]
        return [f"--{name.replace('_', '-')}" for name in given]

    def command_line(self) -> str:
        words = []
        for name, value in replace(self, header=None).to_json().items():
            words.append(f"--{name.replace('_', '-')}")
            if value is not True:
                words.append(",".join(value) if isinstance(value, list) else value)
        return shlex.join(words)

    def to_json(self) -> dict[str, Any]:
        """What a model file keeps. A path means nothing on the machine that predicts."""
        given = {name: value for name, value in vars(self).items() if name not in _PATHS and value}
        given |= {"header": self.header.to_json()} if self.header else {}
        return {name: list(value) if name in _COLUMN_LISTS else value for name, value in given.items()}

    @classmethod
    def from_json(cls, kept: Mapping[str, Any] | None) -> "ReadOptions":
        given = {name: value for name, value in (kept or {}).items() if name in vars(DEFAULTS) and name not in _PATHS}
        return cls.of(**given | {"header": TrainingHeader.from_json(given["header"]) if "header" in given else None})


def is_named(source: Any) -> TypeGuard[str | Path]:
    """Whether this is a path or a name, rather than the data themselves."""
    return isinstance(source, str | PathLike)


def _one_name(keyword: str, value: Any) -> str:
    if isinstance(value, list | tuple) and len(value) == 1:
        (value,) = value
    if isinstance(value, Iterable) and not isinstance(value, str):
        raise InputError(f"{keyword} takes one name, not a {type(value).__name__}")
    return str(value)


def _names(value: Any) -> tuple[str, ...]:
    if isinstance(value, str):
        try:
            return tuple(name.strip() for name in next(csv.reader([value], skipinitialspace=True), []))
        except csv.Error:
            return (value,)
    return tuple(map(str, value if isinstance(value, Iterable) else [value]))


DEFAULTS = ReadOptions()
