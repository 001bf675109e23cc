"""What the commands share: words from flags, and printing."""

import gc
import json
import sys
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lrml_weka.errors import InputError
from lrml_weka.printable import printable, shell_line

if TYPE_CHECKING:
    from lrml_weka.data.dataset import Dataset
    from lrml_weka.experiments.results import Comparison, Evaluation
    from lrml_weka.thesis.results import Replication


def note(text: str) -> None:
    if sys.stderr:
        with suppress(OSError):
            print(f"lrml: {printable(text)}", file=sys.stderr)


def say(*lines: str) -> None:
    for line in lines:
        print(printable(line))


def write(content: str | bytes) -> None:
    if isinstance(content, bytes):
        sys.stdout.buffer.write(content)
    else:
        sys.stdout.write(printable(content.replace("\r\n", "\n")) if sys.stdout.isatty() else content)


def print_json(value: dict[str, Any]) -> None:
    print(json.dumps(value, allow_nan=False))


def with_command(environment: dict[str, Any] | None) -> dict[str, Any]:
    return {**(environment or {}), "command": printable(shell_line(["lrml", *sys.argv[1:]]))}


def deliver(result: "Evaluation | Comparison | Replication", out: Path | None, as_json: bool) -> None:
    """Write the report and print the JSON, where they are asked for."""
    result = replace(result, environment=with_command(result.environment))
    if out:
        result.save(out)
        note(f"wrote {out / 'report.html'}")
    if as_json:
        print_json(result.to_json())


def ask_what_unlisted_means(data: "Dataset") -> None:
    """Refuse to learn from rows that leave labels out, where the favourite depends on what that means."""
    if data.is_published or data.truth.unlisted or not (leaving := data.truth.leaves_out).any():
        return
    from lrml_weka.data.dataset import row_count
    from lrml_weka.description.assembly import favourite_depends_on_unlisted

    if favourite_depends_on_unlisted(data):
        raise InputError(
            f"{row_count(data, leaving):,} of the {row_count(data):,} rows of {data.name} leave labels out, and the "
            "favourite depends on what that means. Give --unlisted last if such a label came below the listed ones, "
            "--unlisted absent if it was not on offer, or --unlisted unknown if nothing is known of it"
        )


def configure_java(heap: str | None = None) -> None:
    from lrml_weka.jvm.runtime import configure_command

    configure_command(heap)


def prepare_rankers(heap: str | None) -> None:
    """Set Java up, and import scikit-learn. Searching its modules for garbage would add a tenth to a small command."""
    configure_java(heap)
    if "sklearn" not in sys.modules:
        gc.disable()
        import_module("lrml_weka.rankers.base")
        gc.freeze()
        gc.enable()
