"""Tables and progress in a terminal."""

import re
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich import box
from rich.console import Console
from rich.live import Live
from rich.table import Table
from rich.text import Text

from lrml_weka.experiments.runner import Progress
from lrml_weka.report.sheets import Sheet

_LOG_EVERY_SECONDS = 15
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
                f"{group}\n{heading}" if group else heading,
                justify="right" if at and numeric else "left",
                max_width=_WIDEST_CELL,
                overflow="fold",
            )
        for block in blocks:
            for line in block:
                table.add_row(*(Text(cell, "bold red" if cell in ("differs", "failed") else "") for cell in line))
        console.print(sheet.title, style="bold")
        console.print(table)
        console.print(f"{sheet.note}\n" if sheet.note else "")


@contextmanager
def progress_line() -> Iterator[Progress]:
    """One line on standard error that redraws itself or, in a log, is repeated now and then."""
    console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    started = logged = time.monotonic()
    live = Live(console=console, transient=True, auto_refresh=False, redirect_stdout=False)

    def show(done: float, total: float, finished: str) -> None:
        nonlocal logged
        now = time.monotonic()
        # The first units say more about start-up than about the rest.
        left = timedelta(seconds=round((now - started) * (total - done) / done)) if done > total / 100 else "?"
        line = f"{done / total:4.0%}, time left {left}: {finished}"
        if console.is_terminal:
            live.start()
            live.update(Text(line, no_wrap=True, overflow="ellipsis"), refresh=True)
        elif now - logged >= _LOG_EVERY_SECONDS:
            logged = now
            console.print(line)

    try:
        yield show
    finally:
        live.stop()
