"""The entry point, and the exit statuses: 0 done, 1 a cell differs or a run failed, 2 bad input, 130 interrupted."""

import io
import os
import sys
from contextlib import suppress
from typing import Annotated, NoReturn

from typer import Exit, Option, Typer

from lrml_weka.cli import data, experiments, models, support
from lrml_weka.cli import options as flags
from lrml_weka.errors import InputError, LrmlError
from lrml_weka.version import __version__

app = Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"lrml_weka {__version__}")
        raise Exit


@app.callback()
def _describe(
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Label ranking with abstention through multi-label classification, on Weka and Mulan."""


def doctor(heap: flags.Heap = None, as_json: flags.AsJson = False) -> None:
    """Check the installation."""
    from lrml_weka.experiments.doctor import examine

    support.configure_java(heap)
    found = examine()
    if as_json:
        support.print_json(found)
    else:
        for check in found["checks"]:
            print(f"{'ok' if check['ok'] else 'FAILED':7}{check['name']:14}{check['detail']}")
    raise Exit(0 if found["ok"] else 1)


for _command in (
    experiments.replicate,
    experiments.evaluate,
    experiments.compare,
    models.fit,
    models.predict,
    data.inspect,
    data.transform,
    doctor,
):
    app.command()(_command)
app.add_typer(data.datasets, name="datasets")


def _run() -> int:
    try:
        app(prog_name="lrml")
    except SystemExit as done:
        return int(done.code or 0)
    except KeyboardInterrupt:
        return 130
    except LrmlError as error:
        support.note(str(error))
        return 2 if isinstance(error, InputError) else 1
    return 0


def main() -> NoReturn:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Files and pipes get UTF-8 on every platform; a terminal gets what it can show.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
    status = _run()
    if status == 130:
        support.note("interrupted; finished folds are kept")
    with suppress(BrokenPipeError):
        sys.stdout.flush()
    # An ordinary exit could wait for, or trip over, threads that are still inside Java.
    os._exit(status)
