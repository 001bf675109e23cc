"""The flags that say how to read a file."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

if TYPE_CHECKING:
    from lrml_weka.data.options import ReadOptions

DATA, RARE_DATA = "Data", "Data: less common"


def data_flag(text: str, panel: str = DATA, metavar: str | None = None) -> Any:
    return Option(help=text, rich_help_panel=panel, metavar=metavar)


Data = Annotated[str, Argument(help="A file, or a name from `lrml datasets list`.", show_default=False)]
Id = Annotated[str | None, data_flag("Columns that name each row. They reach the predictions.", metavar="COLUMNS")]
Features = Annotated[
    Path | None,
    data_flag("A second file with the features, joined by --id or else the first column.", RARE_DATA, "FILE"),
]
Na = Annotated[str | None, data_flag("Texts that stand for an empty cell, such as DNF or 0.", RARE_DATA, "TEXTS")]
NoHeader = Annotated[
    bool,
    Option("--no-header", help="The first line is data; flags number the columns from 1.", rich_help_panel=RARE_DATA),
]
SheetName = Annotated[str | None, data_flag("A workbook's sheet, by name or number.", RARE_DATA, "NAME")]
DataDir = Annotated[Path | None, data_flag("A folder with the benchmark's files (or LRML_DATA_DIR).", RARE_DATA, "DIR")]


@dataclass(frozen=True)
class DataFlags:
    labels: Annotated[
        str | None,
        data_flag(
            "The labels' columns, joined by commas, or the one column of orders. * is a wildcard.", DATA, "COLUMNS"
        ),
    ] = None
    values: Annotated[
        Literal["positions", "costs", "scores", "choices", "counts"] | None,
        data_flag("What their cells are. The smallest cost is best, and the largest score. Default: positions."),
    ] = None
    unlisted: Annotated[
        Literal["last", "absent", "unknown"] | None,
        data_flag("A label that a row leaves out came last, was not on offer, or was not measured."),
    ] = None
    id: Id = None
    ignore: Annotated[str | None, data_flag("Columns to leave out.", DATA, "COLUMNS")] = None
    text: Annotated[str | None, data_flag("Columns of free text, whose words are features.", DATA, "COLUMNS")] = None
    group: Annotated[
        str | None, data_flag("A column whose equal cells mark rows that belong together.", DATA, "COLUMN")
    ] = None
    weight: Annotated[str | None, data_flag("A column that says how much each row counts.", DATA, "COLUMN")] = None
    count: Annotated[str | None, data_flag("A column that says how many rows each row stands for.", DATA, "COLUMN")] = (
        None
    )
    long: Annotated[
        str | None, data_flag("The columns of a table with a row for each ID and label.", DATA, "LABEL,VALUE")
    ] = None
    pairs: Annotated[str | None, data_flag("The columns of a log of comparisons.", DATA, "A,B,WINNER")] = None
    per_label: Annotated[
        str | None, data_flag("With --long: columns that describe each label, such as its price.", RARE_DATA, "COLUMNS")
    ] = None
    features: Features = None
    na: Na = None
    no_header: NoHeader = False
    sheet: SheetName = None
    xml: Annotated[Path | None, data_flag("Mulan's label file, if not beside the ARFF file.", RARE_DATA, "FILE")] = None
    data_dir: DataDir = None

    def options(self) -> "ReadOptions":
        from lrml_weka.data.options import ReadOptions

        return ReadOptions.of(**{name: value for name, value in vars(self).items() if name != "data_dir"})
