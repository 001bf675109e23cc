"""The flags that say how to read a file."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

if TYPE_CHECKING:
    from lrml_weka.data.options import ReadOptions

DATA = "Data"

Data = Annotated[str, Argument(help="A file, or a name from `lrml datasets list`.", show_default=False)]
Id = Annotated[str | None, Option(help="Columns that name each row. They reach the predictions.", rich_help_panel=DATA)]
NoHeader = Annotated[
    bool, Option("--no-header", help="The first line is data; flags number the columns from 1.", rich_help_panel=DATA)
]
SheetName = Annotated[str | None, Option(help="A workbook's sheet, by name or number.", rich_help_panel=DATA)]
DataDir = Annotated[
    Path | None, Option(help="A folder with the benchmark's files (or LRML_DATA_DIR).", rich_help_panel=DATA)
]


def data_flag(text: str) -> Any:
    return Option(help=text, rich_help_panel=DATA)


@dataclass(frozen=True)
class DataFlags:
    labels: Annotated[
        str | None, data_flag("The labels' columns, joined by commas, or the one column of orders. * is a wildcard.")
    ] = None
    values: Annotated[
        Literal["positions", "costs", "scores", "choices"] | None,
        data_flag("What their cells are. The smallest cost is best, and the largest score. Default: positions."),
    ] = None
    id: Id = None
    ignore: Annotated[str | None, data_flag("Columns to leave out.")] = None
    group: Annotated[str | None, data_flag("A column whose equal cells mark rows that belong together.")] = None
    long: Annotated[str | None, data_flag("LABEL,VALUE: the columns of a table with a row for each ID and label.")] = (
        None
    )
    pairs: Annotated[str | None, data_flag("A,B,WINNER: the columns of a log of comparisons.")] = None
    no_header: NoHeader = False
    sheet: SheetName = None
    xml: Annotated[Path | None, data_flag("Mulan's label file, if not beside the ARFF file.")] = None
    data_dir: DataDir = None

    def options(self) -> "ReadOptions":
        from lrml_weka.data.options import ReadOptions

        return ReadOptions.of(**{name: value for name, value in vars(self).items() if name != "data_dir"})
