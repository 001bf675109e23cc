"""The commands, and their exit statuses: 0 done, 1 a cell differs or a run failed, 2 bad input, 130 interrupted."""

import errno
import io
import os
import signal
import sys
import warnings
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, NoReturn

from typer import Exit, Option, Typer

from lrml_weka.cli import data, describe, evaluate, models, replicate, support
from lrml_weka.cli import options as flags
from lrml_weka.cli.groups import with_flag_groups
from lrml_weka.errors import InputError, LrmlError, LrmlWarning
from lrml_weka.files import cache_dir, without_scratch_files
from lrml_weka.version import __version__

app = Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"lrml_weka {__version__}")
        raise Exit


@app.callback()
def _introduce(
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Learn from examples how options rank for each case, and how far to trust that.

    lrml describe iris
    lrml evaluate iris --learner blend
    lrml replicate
    """


def doctor(heap: flags.Heap = None, as_json: flags.AsJson = False) -> None:
    """Check the installation.

    lrml doctor
    lrml doctor --heap 4g --json
    """
    from lrml_weka.experiments.doctor import examine

    support.configure_java(heap)
    checks = examine()
    ok = all(check.ok for check in checks)
    if as_json:
        support.print_json({"ok": ok, "checks": list(map(asdict, checks))})
    else:
        failed = ", ".join(check.name for check in checks if not check.ok)
        support.say("The installation works." if ok else f"The installation does not work. What failed: {failed}.", "")
        support.say(*(f"{'ok' if check.ok else 'FAILED':7}{check.name:14}{check.detail}" for check in checks))
    raise Exit(0 if ok else 1)


for _command in (
    replicate.replicate,
    describe.describe,
    evaluate.evaluate,
    evaluate.compare,
    models.fit,
    models.predict,
    data.inspect,
    data.transform,
    doctor,
):
    app.command()(with_flag_groups(_command))
app.add_typer(data.datasets, name="datasets")


def _arguments() -> list[str]:
    """Return the command's arguments. Left to itself on Windows, Typer would take `--labels "Q4_*"` for file names."""
    if sys.platform != "win32":
        return sys.argv[1:]
    # No shell has expanded the home folder there.
    return [str(Path(word).expanduser()) if word.startswith(("~/", "~\\")) else word for word in sys.argv[1:]]


def _run() -> int:
    shown: set[str] = set()

    def show_warning(message: Warning | str, category: type[Warning], *_: object, **__: object) -> None:
        text = str(message) if issubclass(category, LrmlWarning) else f"{category.__name__}: {message}"
        if text not in shown:
            shown.add(text)
            support.note(text)

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", LrmlWarning)
            warnings.showwarning = show_warning
            try:
                app(args=_arguments(), prog_name="lrml")
            finally:
                sys.stdout.flush()
    except SystemExit as done:
        return int(done.code or 0)
    except KeyboardInterrupt:
        return 130
    except LrmlError as error:
        support.note(str(error))
        return 2 if isinstance(error, InputError) else 1
    except MemoryError:
        support.note("Python ran out of memory: use fewer rows or labels")
        return 1
    except OSError as error:
        # Files are written through `files.py`, which names them; what is left is the standard output.
        if error.errno != errno.EPIPE:
            support.note(f"{error.filename or 'the output'} cannot be written: {error.strerror or error}")
        return 1
    return 0


def main() -> NoReturn:
    if sys.stdout is None:
        support.note("the output cannot be written: it is closed")
        os._exit(1)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Files and pipes get UTF-8 on every platform; a terminal gets what it can show.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
    signal.signal(signal.SIGTERM, lambda number, frame: _exit(128 + number))
    # The process is the command's own, which writes nothing outside its cache.
    os.environ.setdefault("MPLCONFIGDIR", str(cache_dir() / "matplotlib"))
    status = _run()
    if status == 130:
        support.note("interrupted; finished folds are kept")
    _exit(status)


def _exit(status: int) -> NoReturn:
    # An ordinary exit could wait for, or trip over, threads that are still inside Java.
    with without_scratch_files():
        os._exit(status)
