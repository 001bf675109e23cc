"""What every report folder is made of: one HTML page, CSV and JSON."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from lrml_weka.data.spreadsheet import csv_text
from lrml_weka.files import write_text
from lrml_weka.printable import printable
from lrml_weka.report.delivery import PAGE


def write_json(path: Path, result: Mapping[str, Any]) -> None:
    """One line for each entry of a list: compact, yet fit for a diff."""

    def member(value: Any) -> str:
        if isinstance(value, list) and value:
            return "[\n" + ",\n".join(f"  {json.dumps(entry)}" for entry in value) + "\n ]"
        return json.dumps(value)

    members = (f" {json.dumps(key)}: {member(value)}" for key, value in result.items())
    write_text(path, "{\n" + ",\n".join(members) + "\n}\n")


def write_csv(path: Path, fields: Sequence[str], entries: Iterable[Mapping[str, Any]]) -> None:
    write_text(path, csv_text([fields, *([entry[field] for field in fields] for entry in entries)]))


def write_page(folder: Path, template: str, **values: Any) -> None:
    templates = Environment(
        loader=PackageLoader("lrml_weka.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    # Escaping for HTML leaves control characters as they are, though HTML allows none.
    write_text(folder / PAGE, printable(templates.get_template(template).render(values)))
