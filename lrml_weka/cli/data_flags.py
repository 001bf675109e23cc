"""The flags that say how to read a file. They follow from the declarations in `ReadOptions`."""

from dataclasses import field, make_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from lrml_weka.data.options import DEFAULTS, OPTIONS, ReadOptions, flag_of

DATA, RARE_DATA = "Data", "Data: less common"


def data_flag(text: str, panel: str = DATA, metavar: str | None = None) -> Any:
    return Option(help=text, rich_help_panel=panel, metavar=metavar)


def _flag(name: str) -> Any:
    """Return the annotation from which Typer makes an option's flag."""
    option = OPTIONS[name]
    types: dict[str, Any] = {"choice": Literal[option.choices] | None, "switch": bool, "table": Path | None}
    panel = RARE_DATA if option.is_rare else DATA
    flag = Option(flag_of(name), help=option.help, rich_help_panel=panel, metavar=option.metavar)
    return Annotated[types.get(option.kind, str | None), flag]


Data = Annotated[str, Argument(help="A file, or a name from `lrml datasets list`.", show_default=False)]
DataDir = Annotated[Path | None, data_flag("A folder with the benchmark's files (or LRML_DATA_DIR).", RARE_DATA, "DIR")]


class _Flags:
    data_dir: Path | None
    features: Path | None

    def options(self) -> ReadOptions:
        return ReadOptions.of(**{name: value for name, value in vars(self).items() if name in OPTIONS})


def _flag_group(title: str, names: list[str]) -> Any:
    flags = [(name, _flag(name), field(default=getattr(DEFAULTS, name))) for name in names]
    return make_dataclass(title, [*flags, ("data_dir", DataDir, field(default=None))], bases=(_Flags,), frozen=True)


if TYPE_CHECKING:
    DataFlags = _Flags
    NewRowFlags = _Flags
else:
    # The commands that take folds have a `--folds` of their own, which may also be a number.
    DataFlags = _flag_group("DataFlags", [name for name in OPTIONS if name != "folds"])
    #: A model remembers the other options.
    NewRowFlags = _flag_group("NewRowFlags", ["id", "features", "na", "no_header", "sheet"])
