"""`evaluate` and `compare` as calls."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from lrml_weka.api.running import open_runner
from lrml_weka.api.sourcing import Sources, TestFile
from lrml_weka.errors import InputError
from lrml_weka.experiments import comparison, evaluation
from lrml_weka.experiments.results import Comparison, Evaluation
from lrml_weka.experiments.validation import Validation
from lrml_weka.files import optional_path
from lrml_weka.models.model_file import load_model
from lrml_weka.printable import printable
from lrml_weka.rankers import building
from lrml_weka.rankers.auto import resolved
from lrml_weka.rankers.base import Ranker
from lrml_weka.rankers.foreign import as_ranker
from lrml_weka.rankers.provenance import by_name
from lrml_weka.rankers.registry import LEARNERS
from lrml_weka.report.delivery import report_folder
from lrml_weka.report.evaluation import conclusions, leaders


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
        "auto" takes the learner that suits the kind of data.
        The path of a model file is scored on all of `data`, with no training.
    data : Dataset, str, path or (X, y)
        From `read_dataset`, a catalogue name, a file, or what a ranker's `fit` takes.
    folds : int, splitter, list of (train, test) or str, default=None
        A number of Mulan's folds, a scikit-learn splitter, pairs of row indices, or the column that holds each
        row's fold. By default the data's own folds, or else 10. Mulan's folds keep rows of one ID or group together.
        With a date among the features, the default and a number test on later rows instead, by default in 4 folds.
    repeats, seed : int
        Each repeat shuffles with the next seed.
    missing : float, default=None
        Delete each label of each training row with this probability.
    top : int or str, default=None
        Keep only each row's top labels, in training and test rows: a number, or a share such as "25%".
    groups : array of shape (rows,) or str, default=None
        Rows with equal values stay in one fold. A text names a column, which is then no feature.
        By default a column of persons is looked for, and "none" turns that off.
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
    roles = Sources(groups, weight, folds, optional_path(data_dir))
    if _is_model_file(ranker):
        if any(part is not None for part in (folds, missing, top, test)) or repeats != 1:
            raise InputError(
                "a saved model is scored on all rows as they are, so it takes no folds, repeats, missing, top or test"
            )
        model = load_model(ranker)
        dataset = roles.dataset(
            roles.test_file(data, model.schema_) if isinstance(data, str | os.PathLike | TestFile) else data
        )
        result = evaluation.evaluate_model(model, dataset, printable(os.fspath(ranker)), curve, importance)
        return _concluded(replace(result, inputs=(*result.inputs, Path(ranker).absolute())))
    ranker, dataset = _ranker(ranker), roles.dataset(data)
    validation = Validation(_reusable(folds), repeats, seed, top, missing, roles.test_set(test))
    with open_runner(jobs, scheduler, cache, progress) as runner:
        result = evaluation.evaluate(resolved(ranker, dataset), dataset, validation, runner, curve, importance)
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
        With `conclusion`, `behind_leader`, `results`, `standings`, `to_json()`, `to_frame()` and `save(folder)`.

    Examples
    --------
    >>> compare({"chain": "cc", "fixed": "consensus"}, ["iris", "wine"]).to_json()["average_ranks"]
    {'chain': 1.0, 'fixed': 2.0}
    """
    if isinstance(rankers, Mapping):
        named = {str(name): _ranker(ranker) for name, ranker in rankers.items()}
    else:
        named = by_name([_ranker(one) for one in (rankers if isinstance(rankers, list | tuple) else [rankers])])
    roles = Sources(groups, weight, folds, optional_path(data_dir))
    datasets, validation = (
        roles.datasets(data),
        Validation(_reusable(folds), repeats, seed, top, test=roles.test_set(test)),
    )
    shares: list[float | None] = list(missing) if isinstance(missing, Iterable) else [missing]
    with open_runner(jobs, scheduler, cache, progress) as runner:
        result = comparison.compare(named, datasets, validation, shares, measure, runner)
    results = [replace(one, writer=_write) for one in result.results]
    return replace(result, results=results, conclusion=" ".join(leaders.of_comparison(result)), writer=_write)


def _ranker(given: Any) -> Ranker:
    return building.parse(given, {}) if isinstance(given, str) else as_ranker(given)


def _reusable(folds: Any) -> Any:
    return list(folds) if isinstance(folds, Iterator) else folds


def _write(result: Evaluation | Comparison, folder: Path) -> None:
    from lrml_weka.report.evaluation.folder import write_comparison, write_evaluation  # matplotlib is slow to import.

    with report_folder(folder, result.inputs) as draft:
        if isinstance(result, Evaluation):
            write_evaluation(result, draft)
        else:
            write_comparison(result, draft)
