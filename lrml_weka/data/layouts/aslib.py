"""An ASlib scenario: a folder with the features of instances, and the runs of algorithms on them."""

from pathlib import Path
from typing import Any

import numpy as np

from lrml_weka.data.layouts.label_names import label_codes
from lrml_weka.data.layouts.rankings import Rankings, check_labels
from lrml_weka.data.layouts.values import preferences_of
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.roles import row_codes
from lrml_weka.data.tables.numbers import read_numbers
from lrml_weka.data.tables.opening import open_table
from lrml_weka.data.tables.table import Table
from lrml_weka.data.tables.text import read_text
from lrml_weka.errors import InputError

FEATURES, RUNS, DESCRIPTION = "feature_values.arff", "algorithm_runs.arff", "description.txt"
INSTANCE = "instance_id"


def is_scenario(folder: Path) -> bool:
    return (folder / FEATURES).is_file()


def instances_of(table: Table) -> Table | None:
    """If this is a scenario's table of features: a row for each instance, from its first repetition."""
    if table.path.name != FEATURES or INSTANCE not in (column.name for column in table.columns):
        return None
    codes = row_codes(table, table.find([INSTANCE]), "every row needs its instance")
    table.aside |= {at for at, column in enumerate(table.columns) if column.name in (INSTANCE, "repetition")}
    return table.merged(codes, range(len(table.columns)), on_conflict=None)


def read(table: Table, options: ReadOptions) -> Rankings | None:
    """Algorithms rank by their mean over repetitions. Those that never ended well tie last."""
    if options.labels or not (instances := instances_of(table)):
        return None
    runs, description = open_table(table.path.with_name(RUNS)), table.path.with_name(DESCRIPTION)
    instances.companions += [runs.path, description]
    measure, values, cutoff = _goal(description)
    values = options.values or values
    if values not in ("costs", "scores"):
        raise table.header_error(f"a scenario holds costs or scores, so it takes no --values {values}")
    instance, algorithm, performance, status = runs.find([INSTANCE, "algorithm", measure, "runstatus"])
    labels, codes = label_codes(runs, [algorithm], may_be_rare=True)
    check_labels(runs, labels, algorithm, instances.rows)
    (name_column,) = instances.find([INSTANCE])
    known = {name: row for row, name in enumerate(instances.texts(name_column))}
    rows = np.array([known.get(name, -1) for name in runs.texts(instance)])
    for index, found, cause in ((instance, rows, f"is not in {FEATURES}"), (algorithm, codes[:, 0], "names nothing")):
        if (found < 0).any():
            raise runs.cell_error(int(found.argmin()), index, cause)

    numbers = read_numbers(runs, performance)
    has_failed = np.array([text not in ("ok", None) for text in runs.texts(status)])
    numbers[has_failed] = cutoff if values == "costs" else np.nan

    def total(weights: Any) -> Any:
        return np.bincount(rows * len(labels) + codes[:, 0], weights, instances.rows * len(labels))

    counted = total(~np.isnan(numbers))
    means = total(np.nan_to_num(numbers)) / np.where(counted, counted, np.nan)
    worst = np.finfo(float).max if values == "costs" else np.finfo(float).min
    means[(total(has_failed) > 0) & (total(~has_failed) == 0)] = worst
    ranked = preferences_of(means.reshape(instances.rows, len(labels)), values)
    instances.notes["ranked by"] = (
        f"{measure}, {'smallest' if values == 'costs' else 'largest'} first; failed runs tie last"
    )
    return Rankings("ASlib scenario", [], labels, ranked.relations, ranked.ties, table=instances, ids=[name_column])


def _goal(path: Path) -> tuple[str, str, float]:
    """The first measure, whether it gives costs or scores, and the time that a failed repetition counts as."""
    import yaml  # Only scenarios need this import.

    try:
        # The base loader gives text alone, and runs nothing that the file names.
        described = yaml.load(read_text(path)[0], yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        line = getattr(getattr(error, "problem_mark", None), "line", None)
        raise InputError.at(path, None if line is None else line + 1, "is not valid YAML") from None

    def first(key: str) -> str:
        value = described.get(key) if isinstance(described, dict) else None
        value = value[0] if isinstance(value, list) and value else value
        return value.partition(",")[0].strip() if isinstance(value, str) else ""

    measure, maximize = first("performance_measures"), first("maximize").lower()
    if not measure or maximize not in ("true", "false", "yes", "no"):
        raise InputError.at(path, None, "needs performance_measures, and maximize as true or false")
    cutoff = first("algorithm_cutoff_time")
    has_cutoff = first("performance_type") in ("", "runtime") and cutoff.replace(".", "", 1).isdecimal()
    return measure, "scores" if maximize in ("true", "yes") else "costs", float(cutoff) if has_cutoff else np.nan
