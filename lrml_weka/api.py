"""The experiments as calls: what the commands evaluate, compare and replicate do."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from joblib import cpu_count

from lrml_weka.data import catalogue, frames
from lrml_weka.data.dataset import Dataset
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.reading import load
from lrml_weka.data.sources import is_file
from lrml_weka.errors import InputError
from lrml_weka.experiments import comparison, evaluation
from lrml_weka.experiments.cluster import DaskExecutor
from lrml_weka.experiments.evaluation import Validation
from lrml_weka.experiments.executors import LocalExecutor
from lrml_weka.experiments.results import Comparison, Evaluation
from lrml_weka.experiments.runner import Runner
from lrml_weka.experiments.store import Store
from lrml_weka.rankers import building, checks, naming
from lrml_weka.rankers.base import Ranker
from lrml_weka.rankers.foreign import as_ranker
from lrml_weka.report.progress import progress_line
from lrml_weka.thesis import replication
from lrml_weka.thesis.results import DryRun, Replication
from lrml_weka.thesis.selection import Selection


def evaluate(
    ranker: Any,
    data: Any,
    folds: int = 10,
    repeats: int = 1,
    seed: int = 1,
    missing: float | None = None,
    top: int | str | None = None,
    groups: Any = None,
    *,
    curve: bool = True,
    importance: bool = False,
    data_dir: str | Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    cache: bool = True,
    progress: bool = True,
) -> Evaluation:
    """Cross-validate one ranker on Mulan's folds, beside the best fixed order.

    Parameters
    ----------
    ranker : ranker, estimator or str
        One of ours, any object with `fit(X, y)` and `predict(X)` on positions, or words such as "br trees=30".
    data : str, path or (X, y)
        A catalogue name, a file, or what a ranker's `fit` takes.
    folds, repeats, seed : int
        Each repeat shuffles with the next seed.
    missing : float, default=None
        Delete each label of each training row with this probability.
    top : int or str, default=None
        Keep only each row's top labels, in training and test rows: a number, or a share such as "25%".
    groups : array of shape (rows,) or str, default=None
        Rows with equal values stay in one fold. A text names a column, which is then no feature.
    curve : bool, default=True
        Also score at every threshold, from the same training.
    importance : bool, default=False
        Also measure what is lost when each feature is shuffled among a fold's test rows.
    data_dir : path, default=None
        A folder with the catalogue's files.
    jobs : int, default=None
        Folds to run at once, on threads. All cores by default.
    scheduler : str, default=None
        The address of a Dask scheduler, to run the folds there.
    cache : bool, default=True
        Read and store finished folds. Code from outside is stored only if it declares a `version`.
    progress : bool, default=True
        Show progress on standard error.

    Returns
    -------
    Evaluation
        With `scores`, `to_json()`, `to_frame()` and `save(folder)`.

    Examples
    --------
    >>> round(evaluate("br base=logistic protocol=thesis", "iris").scores["correctness"], 4)
    0.8422
    """
    ranker, dataset = _ranker(ranker), _dataset(data, groups, data_dir)
    with _runner(jobs, scheduler, cache, progress) as runner:
        return evaluation.evaluate(
            ranker, dataset, Validation(folds, repeats, seed, top, missing), runner, curve, importance
        )


def compare(
    rankers: Mapping[str, Any] | Sequence[Any],
    data: Any,
    folds: int = 10,
    repeats: int = 1,
    seed: int = 1,
    missing: float | Iterable[float] | None = None,
    top: int | str | None = None,
    groups: Any = None,
    *,
    measure: str = "product",
    data_dir: str | Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    cache: bool = True,
    progress: bool = True,
) -> Comparison:
    """Run rankers on data sets over the same folds, with ranks, tests and curves.

    Parameters
    ----------
    rankers : dict or list
        Rankers as in `evaluate`, by name. In a list they are named by their settings.
    data : list or dict
        Data as in `evaluate`; "all" and "all-ties" stand for the benchmarks. A dict's keys name the data sets.
    missing : float or list of float, default=None
        Each share is run, ranked and tested on its own.
    measure : str, default="product"
        What is ranked and tested.
    folds, repeats, seed, top, groups, data_dir, jobs, scheduler, cache, progress
        As in `evaluate`.

    Returns
    -------
    Comparison
        With `results`, `standings`, `to_json()`, `to_frame()` and `save(folder)`.

    Examples
    --------
    >>> compare({"chain": "cc", "fixed": "consensus"}, ["iris", "wine"]).to_json()["average_ranks"]
    {'chain': 1.0, 'fixed': 2.0}
    """
    if isinstance(rankers, Mapping):
        named = {str(name): _ranker(ranker) for name, ranker in rankers.items()}
    else:
        named = naming.named([_ranker(one) for one in (rankers if isinstance(rankers, list | tuple) else [rankers])])
    if isinstance(data, Mapping):
        datasets = [replace(_dataset(one, groups, data_dir), name=str(name)) for name, one in data.items()]
    else:
        given = [data] if isinstance(data, str | os.PathLike) or _is_x_and_y(data) else data
        sources = [name for one in given for name in (catalogue.expand([one]) if isinstance(one, str) else [one])]
        datasets = [_dataset(source, groups, data_dir) for source in sources]
    shares: list[float | None] = list(missing) if isinstance(missing, Iterable) else [missing]
    with _runner(jobs, scheduler, cache, progress) as runner:
        return comparison.compare(named, datasets, Validation(folds, repeats, seed, top), shares, measure, runner)


def replicate(
    datasets: str | Iterable[str] | None = None,
    tables: int | str | Iterable[float | str] | None = None,
    protocol: str = "thesis",
    *,
    weka: str = "thesis",
    engine: str = "mulan",
    data_dir: str | Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    cache: bool = True,
    progress: bool = True,
) -> Replication:
    """Run the thesis's experiments, and set each cell beside the printed one.

    Parameters
    ----------
    datasets : str or list of str, default=None
        Catalogue names, or "all". By default the bundled iris and wine.
    tables : int, str or list, default=None
        Any of 2 to 15, "11.6", "ridge" and "slides", or "all". By default all but "ridge".
    protocol : {"thesis", "corrected", "both"}, default="thesis"
    weka : {"thesis", "current"}, default="thesis"
    engine : {"mulan", "fast"}, default="mulan"
        Both give the same bits.
    data_dir, jobs, scheduler, cache, progress
        As in `evaluate`.

    Returns
    -------
    Replication
        With `passed`, `cells`, `to_json()`, `to_frame()` and `save(folder)`.

    Examples
    --------
    >>> replicate("iris", tables=[2, 3]).verdicts["thesis"]["exact"]
    12
    """
    selection = Selection.parse(_joined(datasets), _joined(tables), protocol)
    runs = replication.plan_runs(selection, _folder(data_dir), weka, engine)
    with _runner(jobs, scheduler, cache, progress) as runner:
        return replication.replicate(selection, runs, runner, weka)


def plan_replication(
    datasets: str | None, tables: str | None, protocol: str, weka: str, engine: str, data_dir: Path | None, cache: bool
) -> DryRun:
    selection = Selection.parse(datasets, tables, protocol)
    runs = replication.plan_runs(selection, data_dir, weka, engine)
    return replication.dry_run(selection, runs, Runner(store=Store.in_cache() if cache else None))


def load_all(sources: Iterable[str], options: ReadOptions, data_dir: Path | None) -> list[Dataset]:
    """The options are for the files among them, since the catalogue's sets need none."""
    names = catalogue.expand(sources)
    # Groups that were asked for are never dropped in silence.
    return [load(name, options if is_file(name) else ReadOptions(group=options.group), data_dir) for name in names]


@contextmanager
def _runner(jobs: int | None, scheduler: str | None, cache: bool, progress: bool) -> Iterator[Runner]:
    if jobs not in (None, -1):
        checks.whole_number("jobs", jobs, high=4096)
    executor = DaskExecutor(scheduler) if scheduler else LocalExecutor(jobs if jobs and jobs > 0 else cpu_count())
    with progress_line() if progress else nullcontext(lambda status: None) as show:
        yield Runner(executor, Store.in_cache() if cache else None, show)


def _ranker(given: Any) -> Ranker:
    return building.parse(given, {}) if isinstance(given, str) else as_ranker(given)


def _is_x_and_y(data: Any) -> bool:
    is_pair = isinstance(data, tuple) and len(data) == 2
    return is_pair and not any(isinstance(part, str | os.PathLike | tuple | Dataset) for part in data)


def _dataset(data: Any, groups: Any, data_dir: str | Path | None) -> Dataset:
    column, values = (groups, None) if isinstance(groups, str) else (None, groups)
    if isinstance(data, Dataset):
        return frames.with_groups(data, values)
    if isinstance(data, str | os.PathLike):
        return frames.with_groups(load(os.fspath(data), ReadOptions(group=column), _folder(data_dir)), values)
    if not (isinstance(data, tuple | list) and len(data) == 2):
        raise InputError(f"data is a catalogue name, a path or (X, y), not a {type(data).__name__}")
    X, y = data
    if column is not None:
        if column not in (frames.column_names(X) or ()):
            raise InputError(f"X has no column {column!r} to take the groups from")
        X = frames.as_pandas(X)
        X, values = X.drop(columns=column), X[column]
    return frames.with_groups(frames.to_dataset(X, y), values)


def _joined(choice: Any) -> str | None:
    if choice is None or isinstance(choice, str):
        return choice
    return ",".join(map(str, choice)) if isinstance(choice, Iterable) else str(choice)


def _folder(path: str | Path | None) -> Path | None:
    return None if path is None else Path(path)
