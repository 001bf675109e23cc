"""A file, a catalogue name or a data frame as a data set, or as `X` and `y`."""

import inspect
from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from lrml_weka.data import frames
from lrml_weka.data.dataset import Dataset, written_out
from lrml_weka.data.options import DEFAULTS, NO_GROUP, OPTIONS, Frame, ReadOptions
from lrml_weka.data.persons import persons_sentence
from lrml_weka.data.reading.datasets import load
from lrml_weka.data.views import NamedRelations
from lrml_weka.data.wording import python_wording
from lrml_weka.errors import warn

Function = TypeVar("Function", bound=Callable[..., Any])
_OF_X_AND_Y = [name for name, option in OPTIONS.items() if not option.is_row_fact]


def _showing(names: Collection[str]) -> Callable[[Function], Function]:
    """Return a decorator after which `help` and notebooks show these keywords in the place of `**options`."""

    def decorate(function: Function) -> Function:
        signature = inspect.signature(function)
        *own, rest = signature.parameters.values()
        keywords = [inspect.Parameter(name, rest.KEYWORD_ONLY, default=getattr(DEFAULTS, name)) for name in names]
        function.__signature__ = signature.replace(parameters=[*own, *keywords])  # type: ignore[attr-defined]
        entries = "".join(f"{name} : optional\n    {OPTIONS[name].help}\n" for name in names)
        function.__doc__ = inspect.cleandoc(function.__doc__ or "").replace("**options\n", f"{entries}**options\n")
        return function

    return decorate


def _refuse_others(function: str, options: Collection[str], known: Collection[str]) -> None:
    if unknown := [name for name in options if name not in known]:
        raise TypeError(f"{function}() got an unexpected keyword argument {unknown[0]!r}")


@_showing(OPTIONS)
def read_dataset(source: str | Path | Frame, *, data_dir: str | Path | None = None, **options: Any) -> Dataset:
    """Read rankings with their features and all else that is known of their rows.

    Parameters
    ----------
    source : str, path or data frame
        A file, an ASlib scenario's folder or a name of the catalogue. A data frame is read as its file would be,
        and a named index gives the IDs.
    data_dir : path, optional
        A folder with the catalogue's files.
    **options
        Each of the commands' data flags is a keyword, as in `labels="bus,rail"` and `per_label="fare"`.
        Several columns are a list, or one text with commas; `*` is a wildcard. `features` may be a data frame.

    Returns
    -------
    Dataset
        Its arrays cannot be written to.

    Examples
    --------
    >>> import pandas as pd
    >>> times = pd.DataFrame({"size": [10, 900], "exact": [0.1, 60.0], "greedy": [0.3, 2.0]})
    >>> read_dataset(times, labels="exact,greedy", values="costs").y.iloc[1].to_dict()
    {'exact': 2.0, 'greedy': 1.0}
    """
    _refuse_others("read_dataset", options, OPTIONS)
    with python_wording():
        data = load(source, ReadOptions.of(**options), None if data_dir is None else Path(data_dir))
    if sentence := persons_sentence(data):
        warn(f"{data.name}: {sentence}")
    return data


@_showing(_OF_X_AND_Y)
def load_dataset(source: str | Path | Frame, *, data_dir: str | Path | None = None, **options: Any) -> tuple[Any, Any]:
    """Read features and rankings as scikit-learn takes them. `read_dataset` also keeps values, weights and groups.

    Parameters
    ----------
    source : str, path or data frame
    data_dir : path, optional
    **options
        As in `read_dataset`, but for `group`, `weight`, `count` and `folds`. Counted rows are written out.

    Returns
    -------
    X : DataFrame
        Nominal features are categories. The IDs, if there are any, are the index.
    y : DataFrame, or array of shape (rows, m, m)
        Each label's position. Where positions cannot express every row's order, the relations, with the
        labels' names in `y.labels`.

    Examples
    --------
    >>> X, y = load_dataset("iris")
    >>> y.iloc[0].to_dict()
    {'L1': 1.0, 'L2': 2.0, 'L3': 3.0}
    """
    _refuse_others("load_dataset", options, _OF_X_AND_Y)
    data = read_dataset(source, data_dir=data_dir, group=NO_GROUP, **options)
    if data.counts is not None:
        data = replace(written_out(data), ids=None)
    X, y = data.X, data.y
    if (frames.to_preferences(y).ties != data.preferences.ties).any():
        warn(f"{data.name}: y cannot tell all of its ties from unknown pairs; `read_dataset` keeps them apart")
    return X, y.copy() if isinstance(y, NamedRelations) else y  # The caller may write to it.
