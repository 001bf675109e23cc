"""What the commands share: words from flags, and printing."""

import gc
import json
import shlex
import sys
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lrml_weka.printable import printable

if TYPE_CHECKING:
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
    return {**(environment or {}), "command": printable(shlex.join(["lrml", *sys.argv[1:]]))}


def deliver(result: "Evaluation | Comparison | Replication", out: Path | None, as_json: bool) -> None:
    """Write the report and print the JSON, where they are asked for."""
    result = replace(result, environment=with_command(result.environment))
    if out:
        result.save(out)
        note(f"wrote {out / 'report.html'}")
    if as_json:
        print_json(result.to_json())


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
