"""The experiments as calls: what the commands evaluate, compare and replicate do."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from joblib import cpu_count

from lrml_weka.errors import InputError
from lrml_weka.experiments import comparison, evaluation
from lrml_weka.experiments.cluster import DaskExecutor
from lrml_weka.experiments.jobs import LocalExecutor
from lrml_weka.experiments.results import Comparison, Evaluation
from lrml_weka.experiments.runner import Runner
from lrml_weka.experiments.store import Store
from lrml_weka.experiments.validation import Validation
from lrml_weka.models.model_file import load_model
from lrml_weka.printable import printable
from lrml_weka.rankers import building
from lrml_weka.rankers.base import Ranker
from lrml_weka.rankers.foreign import as_ranker
from lrml_weka.rankers.registry import LEARNERS
from lrml_weka.rankers.shared import checks, naming
from lrml_weka.report.evaluation import conclusions
from lrml_weka.report.progress import progress_line
from lrml_weka.sourcing import Sources, TestFile
from lrml_weka.thesis import replication
from lrml_weka.thesis.results import DryRun, Replication
from lrml_weka.thesis.selection import Selection


def evaluate(
    ranker: Any,
    data: Any,
    folds: Any = None,
    repeats: int = 1,
    seed: int = 1,
    missing: float | None = None,
    top: int | str | None = None,
    groups: Any = None,
    *,
    test: Any = None,
    weight: Any = None,
    curve: bool = True,
    importance: bool = False,
    data_dir: str | Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    cache: bool = True,
    progress: bool = True,
) -> Evaluation:
    """Cross-validate one ranker beside the best fixed order.

    Parameters
    ----------
    ranker : ranker, estimator or str
        One of ours, any object with `fit(X, y)` and `predict(X)` on positions, or words such as "br trees=30".
        The path of a model file is scored on all of `data`, with no training.
    data : Dataset, str, path or (X, y)
        From `read_dataset`, a catalogue name, a file, or what a ranker's `fit` takes.
    folds : int, splitter, list of (train, test) or str, default=None
        A number of Mulan's folds, a scikit-learn splitter, pairs of row indices, or the column that holds each
        row's fold. By default the data's own folds, or else 10. Mulan's folds keep rows of one ID or group together.
    repeats, seed : int
        Each repeat shuffles with the next seed.
    missing : float, default=None
        Delete each label of each training row with this probability.
    top : int or str, default=None
        Keep only each row's top labels, in training and test rows: a number, or a share such as "25%".
    groups : array of shape (rows,) or str, default=None
        Rows with equal values stay in one fold. A text names a column, which is then no feature.
    test : as `data`, default=None
        Train on all of `data`, and test on these rows.
    weight : array of shape (rows,) or str, default=None
        Row weights, for learning and for the measures. A text names a column, which is then no feature.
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
        With `conclusion`, `scores`, `to_json()`, `to_frame()`, `predictions()` and `save(folder)`.

    Examples
    --------
    >>> round(evaluate("br base=logistic protocol=thesis", "iris").scores["correctness"], 4)
    0.8422
    """
    roles = Sources(groups, weight, folds, _folder(data_dir))
    if _is_model_file(ranker):
        if any(part is not None for part in (folds, missing, top, test)) or repeats != 1:
            raise InputError(
                "a saved model is scored on all rows as they are, so it takes no folds, repeats, missing, top or test"
            )
        model = load_model(ranker)
        dataset = roles.dataset(
            roles.test_file(data, model.schema_) if isinstance(data, str | os.PathLike | TestFile) else data
        )
        return _concluded(evaluation.evaluate_model(model, dataset, printable(os.fspath(ranker)), curve, importance))
    ranker, dataset = _ranker(ranker), roles.dataset(data)
    validation = Validation(_reusable(folds), repeats, seed, top, missing, roles.test_set(test))
    with _runner(jobs, scheduler, cache, progress) as runner:
        result = evaluation.evaluate(ranker, dataset, validation, runner, curve, importance)
    return _concluded(result)


def _is_model_file(ranker: Any) -> bool:
    if isinstance(ranker, str):
        return ranker.endswith(".lrml") or (ranker not in LEARNERS and os.path.isfile(ranker))  # noqa: PTH113
    return isinstance(ranker, os.PathLike)


def _concluded(result: Evaluation) -> Evaluation:
    return replace(result, conclusion=" ".join(conclusions.of_evaluation(result)), writer=_write)


def compare(
    rankers: Mapping[str, Any] | Sequence[Any],
    data: Any,
    folds: Any = None,
    repeats: int = 1,
    seed: int = 1,
    missing: float | Iterable[float] | None = None,
    top: int | str | None = None,
    groups: Any = None,
    *,
    test: Any = None,
    weight: Any = None,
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
        Data as in `evaluate`; "all", "all-ties" and "all-aslib" stand for the benchmarks.
        A dict's keys name the data sets.
    missing : float or list of float, default=None
        Each share is run, ranked and tested on its own.
    measure : str, default="product"
        What is ranked and tested.
    folds, repeats, seed, top, groups, test, weight, data_dir, jobs, scheduler, cache, progress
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
    roles = Sources(groups, weight, folds, _folder(data_dir))
    datasets, validation = (
        roles.datasets(data),
        Validation(_reusable(folds), repeats, seed, top, test=roles.test_set(test)),
    )
    shares: list[float | None] = list(missing) if isinstance(missing, Iterable) else [missing]
    with _runner(jobs, scheduler, cache, progress) as runner:
        result = comparison.compare(named, datasets, validation, shares, measure, runner)
    return replace(result, results=[replace(one, writer=_write) for one in result.results], writer=_write)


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
        return replace(replication.replicate(selection, runs, runner, weka), writer=_write)


def plan_replication(
    datasets: str | None, tables: str | None, protocol: str, weka: str, engine: str, data_dir: Path | None, cache: bool
) -> DryRun:
    selection = Selection.parse(datasets, tables, protocol)
    runs = replication.plan_runs(selection, data_dir, weka, engine)
    return replication.dry_run(selection, runs, Runner(store=Store.in_cache() if cache else None))


@contextmanager
def _runner(jobs: int | None, scheduler: str | None, cache: bool, progress: bool) -> Iterator[Runner]:
    if jobs not in (None, -1):
        checks.whole_number("jobs", jobs, high=4096)
    executor = DaskExecutor(scheduler) if scheduler else LocalExecutor(jobs if jobs and jobs > 0 else cpu_count())
    with progress_line() if progress else nullcontext(lambda status: None) as show:
        yield Runner(executor, Store.in_cache() if cache else None, show)


def _ranker(given: Any) -> Ranker:
    return building.parse(given, {}) if isinstance(given, str) else as_ranker(given)


def _reusable(folds: Any) -> Any:
    return list(folds) if isinstance(folds, Iterator) else folds


def _write(result: Evaluation | Comparison | Replication, folder: Path) -> None:
    # matplotlib is slow to import.
    from lrml_weka.report.evaluation.folder import write_comparison, write_evaluation
    from lrml_weka.report.replication.folder import write_replication

    if isinstance(result, Evaluation):
        write_evaluation(result, folder)
    elif isinstance(result, Comparison):
        write_comparison(result, folder)
    else:
        write_replication(result, folder)


def _joined(choice: Any) -> str | None:
    if choice is None or isinstance(choice, str):
        return choice
    return ",".join(map(str, choice)) if isinstance(choice, Iterable) else str(choice)


def _folder(path: str | Path | None) -> Path | None:
    return None if path is None else Path(path)
