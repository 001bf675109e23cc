"""What a user can say about a file, beyond what the file says itself.

Each option is declared once, as a field of `ReadOptions`. The commands' flags, the keywords of `read_dataset`, what a
model file keeps and the spelling in messages all follow from it. `--help` imports this module, so it imports little.
"""

import csv
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypeGuard

from lrml_weka.errors import InputError
from lrml_weka.printable import shell_line


@dataclass(frozen=True)
class TrainingHeader:
    """What a model must know of its training file to read the next one."""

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
    #: The labels' features that no row had, such as the fare of walking.
    blank: tuple[str, ...] = ()
    #: Whether the scores were yes and no, with several yeses in a row.
    ticks_several: bool = False

    def to_json(self) -> dict[str, Any]:
        parts = {name: list(part) if isinstance(part, tuple) else part for name, part in vars(self).items()}
        return parts | {"questions": dict(self.questions)}

    @classmethod
    def from_json(cls, kept: Any) -> "TrainingHeader":
        try:
            lists = {name: tuple(map(str, kept[name])) for name in ("columns", "rankings", "dates", "joined_by")}
            return cls(
                questions={str(name): str(text) for name, text in kept["questions"].items()},
                blank=tuple(map(str, kept.get("blank", ()))),
                ticks_several=bool(kept.get("ticks_several")),
                **lists,
            )
        except (AttributeError, KeyError, TypeError):
            raise InputError("the model file is damaged: its record of the training file cannot be read") from None


#: As `--group`, it says that the rows stand alone, whatever their columns suggest.
NO_GROUP = "none"
#: A data frame of pandas, Polars or another library.
Frame: TypeAlias = Any


@dataclass(frozen=True)
class Option:
    """How users give an option, and what they are told of it."""

    #: "list" is several texts, which one text with commas can give, and "name" is one. A "table" is a path or a frame.
    kind: Literal["list", "name", "choice", "switch", "table"]
    help: str
    #: What stands for the value in `--help`.
    metavar: str | None = None
    choices: tuple[str, ...] = ()
    #: Whether `--help` shows it among the less common flags.
    is_rare: bool = False
    #: Whether it names a column with a fact of each row, which `X` and `y` cannot hold.
    is_row_fact: bool = False


def _option(kind: Any, text: str, metavar: str | None = None, **further: Any) -> Any:
    option = Option(kind, text, metavar, **further)
    return field(default=False if kind == "switch" else None, metadata={"option": option})


@dataclass(frozen=True)
class ReadOptions:
    labels: Sequence[str] | None = _option(
        "list", "The labels' columns, joined by commas, or the one column of orders. * is a wildcard.", "COLUMNS"
    )
    values: str | None = _option(
        "choice",
        "What their cells are. The smallest cost is best, and the largest score. Default: positions.",
        choices=("positions", "costs", "scores", "choices", "counts"),
    )
    unlisted: str | None = _option(
        "choice",
        "A label that a row leaves out came last, was not on offer, or was not measured.",
        choices=("last", "absent", "unknown"),
    )
    id: Sequence[str] | None = _option("list", "Columns that name each row. They reach the predictions.", "COLUMNS")
    ignore: Sequence[str] | None = _option("list", "Columns to leave out.", "COLUMNS")
    text: Sequence[str] | None = _option("list", "Columns of free text, whose words are features.", "COLUMNS")
    group: str | None = _option(
        "name",
        "A column whose equal cells mark rows that belong together, or none. Default: a column of persons.",
        "COLUMN",
        is_row_fact=True,
    )
    weight: str | None = _option("name", "A column that says how much each row counts.", "COLUMN", is_row_fact=True)
    count: str | None = _option(
        "name", "A column that says how many rows each row stands for.", "COLUMN", is_row_fact=True
    )
    folds: str | None = _option(
        "name", "A column with each row's fold. \"fold\" names an ASlib scenario's own.", "COLUMN", is_row_fact=True
    )
    long: Sequence[str] | None = _option(
        "list", "The columns of a table with a row for each ID and label.", "LABEL,VALUE"
    )
    pairs: Sequence[str] | None = _option("list", "The columns of a log of comparisons.", "A,B,WINNER")
    per_label: Sequence[str] | None = _option(
        "list", "Columns that describe each label, such as its price.", "COLUMNS", is_rare=True
    )
    offered: Sequence[str] | None = _option(
        "list", "Columns that say what was on offer. Empty, 0, no and false mean not.", "COLUMNS", is_rare=True
    )
    features: Path | Frame | None = _option(  # noqa: RUF009
        "table", "A second table with the features, joined by the IDs or else the first column.", "FILE", is_rare=True
    )
    na: Sequence[str] | None = _option(
        "list", "Texts that stand for an empty cell, such as DNF or 0.", "TEXTS", is_rare=True
    )
    no_header: bool = _option("switch", "The first line is data, and the columns are numbered from 1.", is_rare=True)
    sheet: str | None = _option("name", "A workbook's sheet, by name or number.", "NAME", is_rare=True)
    xml: Path | None = _option("table", "Mulan's label file, if not beside the ARFF file.", "FILE", is_rare=True)  # noqa: RUF009
    #: This is no option. Reading a file fills it, for the model to keep; older models lack it.
    header: TrainingHeader | None = None

    def __post_init__(self) -> None:
        for name, value in self.given().items():
            if (choices := OPTIONS[name].choices) and value not in choices:
                raise InputError(f"{flag_of(name)} takes {', '.join(choices)}, not {value!r}")
        if self.values == "counts" and not (self.pairs or self.long):
            raise InputError(
                "--values counts goes with --pairs or --long. --count names a column that counts whole rows"
            )
        if self.offered and self.pairs:
            raise InputError("a comparison offers its two labels, so --pairs takes no --offered")
        if len(given := [flag_of(name) for name in ("labels", "long", "pairs") if getattr(self, name)]) > 1:
            raise InputError(f"{' and '.join(given)} each say where the rankings are; give one of them")

    @classmethod
    def of(cls, **given: Any) -> "ReadOptions":
        """Return the options for flags or keywords, where a list may be one text with commas, and a name a number."""
        return cls(**{name: _parsed(name, value) for name, value in given.items() if value is not None})

    def given(self) -> dict[str, Any]:
        """Return the options that were given, by their names."""
        values = {name: getattr(self, name) for name in OPTIONS}
        return {name: one for name, one in values.items() if (one is not None if _is_table(name) else one)}

    @property
    def has_offers(self) -> bool:
        """Whether some labels may not be on offer in a row."""
        return self.unlisted == "absent" or bool(self.offered)

    def row_facts(self) -> "ReadOptions":
        """Return only the options that name a column with a fact of each row."""
        return ReadOptions(**{name: value for name, value in self.given().items() if OPTIONS[name].is_row_fact})

    def command_line(self) -> str:
        words = []
        for name, value in replace(self, header=None).to_json().items():
            words.append(flag_of(name))
            if value is not True:
                words.append(",".join(value) if isinstance(value, list) else value)
        return shell_line(words)

    def to_json(self) -> dict[str, Any]:
        """Return what a model file keeps. A path means nothing on the machine that predicts."""
        kept = {name: value for name, value in self.given().items() if not _is_table(name)}
        kept = {name: list(value) if OPTIONS[name].kind == "list" else value for name, value in kept.items()}
        return kept | ({"header": self.header.to_json()} if self.header else {})

    @classmethod
    def from_json(cls, kept: Mapping[str, Any] | None) -> "ReadOptions":
        kept = kept or {}
        given = {name: value for name, value in kept.items() if name in OPTIONS and not _is_table(name)}
        return replace(cls.of(**given), header=TrainingHeader.from_json(kept["header"]) if "header" in kept else None)


#: Every option, by the name of its keyword.
OPTIONS: dict[str, Option] = {one.name: one.metadata["option"] for one in fields(ReadOptions) if one.metadata}


def flag_of(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _is_table(name: str) -> bool:
    return OPTIONS[name].kind == "table"


def _parsed(name: str, value: Any) -> Any:
    match OPTIONS[name].kind:
        case "list":
            return _names(value)
        case "name":
            return _one_name(name, value)
        case "table" if is_named(value):
            return Path(value)
    return value


def is_named(source: Any) -> TypeGuard[str | Path]:
    """Return whether this is a path or a name, rather than the data themselves."""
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
