"""`replicate` as a call."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from lrml_weka.api.running import open_runner
from lrml_weka.experiments.runner import Runner
from lrml_weka.experiments.store import Store
from lrml_weka.files import is_among, optional_path
from lrml_weka.report.delivery import report_folder
from lrml_weka.thesis import replication
from lrml_weka.thesis.earlier import Earlier
from lrml_weka.thesis.results import DryRun, Replication
from lrml_weka.thesis.selection import Selection

JSON, NEW_JSON = "replication.json", "replication-new.json"


def replicate(
    datasets: str | Iterable[str] | None = None,
    tables: int | str | Iterable[float | str] | None = None,
    protocol: str = "thesis",
    *,
    repeats: int = 1,
    against: str | Path | None = None,
    weka: str = "thesis",
    engine: str = "mulan",
    data_dir: str | Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    cache: bool = True,
    progress: bool = True,
) -> Replication:
    """Run the thesis's experiments, set each cell beside the printed one, and test its conclusions.

    Parameters
    ----------
    datasets : str or list of str, default=None
        Catalogue names, or "all". By default the bundled iris and wine.
    tables : int, str or list, default=None
        Any of 2 to 15, "11.6", "ridge" and "slides", or "all". By default all but "ridge".
    protocol : {"thesis", "corrected", "both"}, default="thesis"
    repeats : int, default=1
        The number of seeds for the folds and the forests. The first is the thesis's, and alone decides `exact`.
    against : str or path, default=None
        The `replication.json` of an earlier run. If a figure differs from it, the result has not `passed`.
    weka : {"thesis", "current"}, default="thesis"
    engine : {"mulan", "fast"}, default="mulan"
        Both give the same bits.
    data_dir, jobs, scheduler, cache, progress
        As in `evaluate`.

    Returns
    -------
    Replication
        With `passed`, `cells`, `claims`, `to_json()`, `to_frame()` and `save(folder)`.

    Examples
    --------
    >>> replicate("iris", tables=[2, 3]).verdicts["thesis"]["exact"]
    12
    """
    selection = Selection.parse(_joined(datasets), _joined(tables), protocol, repeats)
    earlier = None if against is None else Earlier.read(Path(against))
    runs = replication.plan_runs(selection, optional_path(data_dir), weka, engine)
    with open_runner(jobs, scheduler, cache, progress) as runner:
        result = replication.replicate(selection, runs, runner, weka)
    if earlier is None:
        return replace(result, writer=_write)
    writer = partial(_write, inputs=[earlier.path.absolute()])
    return replace(result, against=earlier.beside(result.to_json()), writer=writer)


def plan_replication(
    datasets: str | None,
    tables: str | None,
    protocol: str,
    repeats: int,
    weka: str,
    engine: str,
    data_dir: Path | None,
    cache: bool,
) -> DryRun:
    selection = Selection.parse(datasets, tables, protocol, repeats)
    runs = replication.plan_runs(selection, data_dir, weka, engine)
    return replication.dry_run(selection, runs, Runner(store=Store.in_cache() if cache else None))


def json_name(folder: Path, inputs: Collection[Path]) -> str:
    """Return the name of a report's JSON. An earlier run that is compared against keeps its own."""
    return NEW_JSON if is_among(folder / JSON, inputs) else JSON


def _write(result: Replication, folder: Path, inputs: Collection[Path] = ()) -> None:
    from lrml_weka.report.replication.folder import write_replication  # matplotlib is slow to import.

    with report_folder(folder, inputs) as draft:
        write_replication(result, draft, folder, json_name(folder, inputs))


def _joined(choice: Any) -> str | None:
    if choice is None or isinstance(choice, str):
        return choice
    return ",".join(map(str, choice)) if isinstance(choice, Iterable) else str(choice)
