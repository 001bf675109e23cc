"""How far a long command has come."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.live import Live
from rich.progress import Progress as Bar
from rich.text import Text

from lrml_weka.experiments.pace import Progress, Status
from lrml_weka.printable import printable

_LOG_EVERY_SECONDS = 15


@contextmanager
def progress_line() -> Iterator[Progress]:
    """One line on standard error that redraws itself or, in a log, is repeated now and then."""
    console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    logged = time.monotonic()
    live = Live(console=console, transient=True, auto_refresh=False, redirect_stdout=False)

    def show(status: Status) -> None:
        nonlocal logged
        left = timedelta(seconds=round(min(status.seconds_left, 1e9)))
        line = printable(f"{status.share_done:4.0%}, time left {left}: {status.text}")
        if console.is_terminal or console.is_jupyter:
            live.start()
            live.update(Text(line, no_wrap=True, overflow="ellipsis"), refresh=True)
        elif time.monotonic() - logged >= _LOG_EVERY_SECONDS:
            logged = time.monotonic()
            console.print(line)

    try:
        yield show
    finally:
        live.stop()


@contextmanager
def progress_bar(rows: int, wanted: bool = True) -> Iterator[Callable[[int], None]]:
    """A bar on standard error, if that is a terminal. Call what it yields with each number of rows that is done."""
    console = Console(stderr=True, soft_wrap=True)
    with Bar(
        console=console, transient=True, redirect_stdout=False, disable=not (wanted and console.is_terminal)
    ) as bar:
        task = bar.add_task(f"{rows:,} rows", total=rows)
        yield lambda done: bar.advance(task, done)
