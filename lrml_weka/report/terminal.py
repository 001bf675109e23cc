"""Tables in a terminal."""

import re
from collections.abc import Iterable

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from lrml_weka.printable import printable
from lrml_weka.report.sheets import Sheet

_WIDEST_CELL = 70
_FIGURE = re.compile(r"[-+\d.,/ ±e]*")


def print_sheets(sheets: Iterable[Sheet]) -> None:
    # Wide enough that no figure is ever cut; users' names are never read as markup.
    console = Console(width=100_000, markup=False, highlight=False, emoji=False)
    for sheet in sheets:
        columns, blocks = sheet.line_columns(), sheet.lines()
        has_header = any(heading for _, heading in columns)
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0), show_header=has_header)
        for at, (group, heading) in enumerate(columns):
            numeric = has_header and any(_FIGURE.fullmatch(line[at] or "x") for block in blocks for line in block)
            table.add_column(
                printable(f"{group}\n{heading}" if group else heading),
                justify="right" if at and numeric else "left",
                max_width=_WIDEST_CELL,
                overflow="fold",
            )
        for block in blocks:
            for line in block:
                table.add_row(
                    *(Text(printable(cell), "bold red" if cell in ("differs", "failed") else "") for cell in line)
                )
        console.print(printable(sheet.title), style="bold")
        console.print(table)
        console.print(f"{printable(sheet.note)}\n" if sheet.note else "")
