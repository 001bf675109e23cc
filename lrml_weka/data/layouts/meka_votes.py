"""How many models voted, in MEKA's fold files from learners that write vote counts for scores."""

import re
from collections.abc import Sequence

import numpy as np

from lrml_weka.data.tables.numbers import read_numbers
from lrml_weka.data.tables.table import Table
from lrml_weka.data.tables.text import read_text
from lrml_weka.orders.types import Floats


def count_voters(table: Table, columns: Sequence[int]) -> Floats:
    """Exact where the fold's `results-N.txt` tells; otherwise each column's highest count stands in."""
    voters = _declared_voters(table, len(columns))
    if voters is None:
        scores = np.column_stack([read_numbers(table, index) for index in columns])
        voters = np.max(scores, axis=0, initial=1, where=np.isfinite(scores))
    return np.maximum(voters, 1.0)


def _declared_voters(table: Table, columns: int) -> Floats | None:
    results = table.path.with_name(table.path.stem.replace("predictions", "results") + ".txt")
    if results == table.path or not results.is_file():
        return None
    facts = dict(re.findall(r"^(Classifier|Options|Additional Info) {2,}(.*)", read_text(results)[0], re.MULTILINE))
    options = facts.get("Options", "")
    match facts.get("Classifier", "").strip().removeprefix("meka.classifiers.multilabel."):
        case "FW":
            return np.full(columns, columns - 1.0)
        case "RAkEL":
            # Its description lists each model's subset of the columns.
            members = re.findall(r"\d+", facts.get("Additional Info", ""))
            return np.array([members.count(str(column)) for column in range(columns)], float)
        case "meta.RandomSubspaceML" if not re.search(r"\.(FW|RAkEL|RandomSubspaceML),", options):
            size = re.search(r"-I, (\d{1,9})\b", options)
            return np.full(columns, float(size[1])) if size else None
    return None
