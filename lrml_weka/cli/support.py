"""What the commands share: words from flags, and printing."""

import csv
import json
import shlex
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from lrml_weka.errors import InputError
from lrml_weka.printable import printable


def names(text: str | None) -> list[str] | None:
    """Names joined by commas; one that holds a comma is quoted as in CSV."""
    return None if text is None else [name.strip() for name in next(csv.reader([text], skipinitialspace=True), [])]


def note(text: str) -> None:
    if sys.stderr:
        with suppress(OSError):
            print(f"lrml: {printable(text)}", file=sys.stderr)


def say(*lines: str) -> None:
    for line in lines:
        print(printable(line))


def print_json(value: dict[str, Any]) -> None:
    print(json.dumps(value, allow_nan=False))


def with_command(environment: dict[str, Any] | None) -> dict[str, Any]:
    return {**(environment or {}), "command": printable(shlex.join(["lrml", *sys.argv[1:]]))}


def refuse_overwriting(output: Path | None, *inputs: str | Path) -> None:
    for source in map(Path, inputs):
        if output and output.exists() and source.exists() and output.samefile(source):
            raise InputError.at(output, None, "is an input of this command: write to another file")


def configure_java(heap: str | None = None) -> None:
    from lrml_weka.jvm.runtime import configure_command

    configure_command(heap)
