"""An ASlib scenario: a folder with the features of instances, and the runs of algorithms on them."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from lrml_weka.data.catalogue.scenarios import COSTS, DESCRIPTION, FEATURES, FOLDS, RUNS
from lrml_weka.data.layouts.label_names import label_codes
from lrml_weka.data.layouts.rankings import Rankings, check_labels
from lrml_weka.data.layouts.values import truth_of
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.roles import row_codes
from lrml_weka.data.tables.numbers import read_numbers
from lrml_weka.data.tables.opening import open_table
from lrml_weka.data.tables.table import Table, shown
from lrml_weka.data.tables.text import read_text
from lrml_weka.data.truth import Values
from lrml_weka.errors import InputError
from lrml_weka.orders.types import Floats, Ints


@dataclass(frozen=True)
class Goal:
    #: The first of the scenario's measures.
    measure: str
    maximize: bool
    #: Whether the measure is a solution's quality rather than a time.
    is_quality: bool
    #: None where it is unknown.
    cutoff: float | None


def read_goal(path: Path) -> Goal:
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
        return value.strip() if isinstance(value, str) else ""

    # Early scenarios list their measures in one line, with commas.
    measure, maximize, kind = (
        first(key).partition(",")[0].strip() for key in ("performance_measures", "maximize", "performance_type")
    )
    if not measure or maximize.lower() not in ("true", "false", "yes", "no"):
        raise InputError.at(path, None, "needs performance_measures, and maximize as true or false")
    is_quality = kind.lower() not in ("", "runtime")
    cutoff = None if is_quality else _seconds(path, first("algorithm_cutoff_time"))
    return Goal(measure, maximize.lower() in ("true", "yes"), is_quality, cutoff)


def _seconds(path: Path, text: str) -> float | None:
    if text.lower() in ("", "?", "null", "~", "na", ".inf", "inf"):
        return None
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < 1e300:
        raise InputError.at(path, None, f"algorithm_cutoff_time is {text!r}; give a number above 0, or '?'")
    return seconds


INSTANCE, REPETITION = "instance_id", "repetition"
#: PAR10: a run that fails counts as so many cutoffs.
PENALTY = 10


def instances_of(table: Table) -> Table | None:
    """Return a scenario's features with a row for each instance, by the means of its repetitions; else None."""
    if table.path.name != FEATURES or INSTANCE not in (column.name for column in table.columns):
        return None
    codes = row_codes(table, table.find([INSTANCE]), "every row needs its instance")
    table.aside |= _keys(table)
    merged = table.merged(codes, range(len(table.columns)), on_conflict=None)
    if merged.rows == table.rows:
        return merged
    columns = [merged.cells(at) for at in range(len(table.columns))]
    for at, column in enumerate(table.columns):
        if column.kind == "numeric" and at not in table.aside:
            means = _means(np.array(codes), read_numbers(table, at), merged.rows)
            columns[at] = ["?" if np.isnan(mean) else repr(mean) for mean in means.tolist()]
    records = ((merged.line(row), list(cells)) for row, cells in enumerate(zip(*columns, strict=True)))
    return replace(merged, records=records)


def read(table: Table, options: ReadOptions) -> Rankings | None:
    """Return a scenario's rankings. Algorithms rank by their mean over repetitions, each penalised first."""
    if options.labels or not (instances := instances_of(table)):
        return None
    runs, description = open_table(table.path.with_name(RUNS)), table.path.with_name(DESCRIPTION)
    instances.companions += [runs.path, description]
    goal = read_goal(description)
    kind = options.values or ("scores" if goal.maximize else "costs")
    if kind not in ("costs", "scores"):
        raise table.header_error(f"a scenario holds costs or scores, so it takes no --values {kind}")
    algorithm, performance, status = runs.find(["algorithm", goal.measure, "runstatus"])
    labels, codes = label_codes(runs, [algorithm], may_be_rare=True)
    check_labels(runs, labels, algorithm, instances.rows)
    rows = _rows_of(runs, instances)
    if (codes < 0).any():
        raise runs.cell_error(int(codes.argmin()), algorithm, "names nothing")

    def means(of_runs: Floats) -> Floats:
        return _means(rows * len(labels) + codes[:, 0], of_runs, instances.rows * len(labels)).reshape(-1, len(labels))

    numbers, charged = read_numbers(runs, performance), None
    has_failed = np.array([text not in ("ok", None) for text in runs.texts(status)])
    rule = "failed runs without a value tie last"
    if not goal.is_quality and kind == "scores":
        numbers[has_failed] = np.nan
    elif not goal.is_quality:
        cutoff = goal.cutoff or float(np.fmax.reduce(numbers, initial=0)) or 1.0
        limit, penalty = goal.cutoff or np.inf, PENALTY * cutoff
        numbers[has_failed | (numbers > limit)] = penalty
        rule = f"failed runs count as {penalty:g}, ten times the {'cutoff' if goal.cutoff else 'longest run'}"
        if (prices := _feature_costs(instances)) is not None:
            paid = numbers + prices[rows]
            charged = means(np.where(has_failed | (paid > limit), penalty, paid))
    values = Values(means(numbers), kind == "scores", charged)
    is_last = np.isnan(values.numbers) & (means(has_failed.astype(float)) > 0)
    ranked = truth_of(np.where(is_last, values.sign * np.finfo(float).max, values.numbers), kind)
    instances.notes["ranked by"] = f"{goal.measure}, {'smallest' if kind == 'costs' else 'largest'} first; {rule}"
    truth, ids = replace(ranked, values=values), instances.find([INSTANCE])
    return Rankings("ASlib scenario", [], labels, truth, table=instances, ids=ids, folds=_folds(instances))


def _feature_costs(instances: Table) -> Floats | None:
    """Return the time that all of an instance's features take. A missing cost is 0."""
    if not (costs := _companion(instances, COSTS)):
        return None
    steps = [read_numbers(costs, at) for at in range(len(costs.columns)) if at not in _keys(costs)]
    totals = np.nansum([np.zeros(costs.rows), *steps], axis=0)
    return np.nan_to_num(_means(_rows_of(costs, instances), totals, instances.rows))


def _folds(instances: Table) -> Ints | None:
    """Return the folds of the first repetition."""
    if not (splits := _companion(instances, FOLDS)):
        return None
    rows, columns = _rows_of(splits, instances), splits.find([REPETITION, "fold"])
    repetitions, numbers = (read_numbers(splits, at) for at in columns)
    folds = np.full(instances.rows, np.nan)
    for line in np.flatnonzero(repetitions == np.fmin.reduce(repetitions)).tolist():
        if not np.isnan(folds[rows[line]]) and folds[rows[line]] != numbers[line]:
            raise splits.cell_error(line, columns[1], "is a second fold for this instance in one repetition")
        folds[rows[line]] = numbers[line]
    if np.isnan(folds).any():
        name = shown(_names(instances)[int(np.isnan(folds).argmax())] or "")
        raise InputError.at(splits.path, None, f"has no fold for the instance {name} in its first repetition")
    return np.unique(folds, return_inverse=True)[1].astype(np.int64)


def _companion(instances: Table, name: str) -> Table | None:
    if not (path := instances.path.with_name(name)).exists():
        return None
    instances.companions.append(path)
    return open_table(path)


def _keys(table: Table) -> set[int]:
    return {at for at, column in enumerate(table.columns) if column.name in (INSTANCE, REPETITION)}


def _names(table: Table) -> list[str | None]:
    return table.texts(table.find([INSTANCE])[0])


def _rows_of(table: Table, instances: Table) -> Ints:
    """Return the instance that each of the table's rows speaks of."""
    known = {name: row for row, name in enumerate(_names(instances))}
    rows = np.array([known.get(name, -1) for name in _names(table)])
    if (rows < 0).any():
        raise table.cell_error(int(rows.argmin()), table.find([INSTANCE])[0], f"is not in {FEATURES}")
    return rows


def _means(codes: Ints, numbers: Floats, size: int) -> Floats:
    """Return each code's mean of the numbers that are not missing."""
    counts = np.bincount(codes, ~np.isnan(numbers), size)
    return np.asarray(np.bincount(codes, np.nan_to_num(numbers), size) / np.where(counts, counts, np.nan))
