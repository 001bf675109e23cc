"""A file, a catalogue name or a data frame as a data set, or as `X` and `y`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from lrml_weka.data import frames
from lrml_weka.data.dataset import Dataset, written_out
from lrml_weka.data.options import Frame, ReadOptions
from lrml_weka.data.reading.datasets import load
from lrml_weka.data.views import NamedRelations
from lrml_weka.errors import python_wording, warn

Column = str | int | None
Columns = Column | Sequence[str | int]


def read_dataset(
    source: str | Path | Frame,
    *,
    labels: Columns = None,
    values: str | None = None,
    id: Columns = None,
    ignore: Columns = None,
    group: Column = None,
    weight: Column = None,
    folds: Column = None,
    long: Columns = None,
    pairs: Columns = None,
    per_label: Columns = None,
    features: str | Path | Frame | None = None,
    text: Columns = None,
    na: str | float | Sequence[str | float] | None = None,
    no_header: bool = False,
    sheet: str | int | None = None,
    xml: str | Path | None = None,
    unlisted: str | None = None,
    count: Column = None,
    data_dir: str | Path | None = None,
) -> Dataset:
    """Read rankings with their features and all else that is known of their rows.

    Each keyword is the flag of that name. Several columns are a list, or one text with commas; `*` is a wildcard.

    Parameters
    ----------
    source : str, path or data frame
        A file, an ASlib scenario's folder or a name of the catalogue. A data frame is read as its file would be,
        and a named index gives the IDs.
    labels : columns, optional
        The labels' columns, or the one column of orders.
    values : {"positions", "costs", "scores", "choices", "counts"}, optional
        What their cells are. The smallest cost is best, and the largest score. Counts are each side's wins in `pairs`.
    unlisted : {"last", "absent", "unknown"}, optional
        A label that a row leaves out came last, was not on offer, or was not measured. `per_label` implies "absent".
    id : columns, optional
        They name each row, reach the predictions and are no features.
    ignore : columns, optional
        Columns to leave out.
    group : column, optional
        Its equal cells mark rows that belong together.
    weight : column, optional
        How much each row counts: 0 or more.
    count : column, optional
        How many rows each row stands for.
    folds : column, optional
        Each row's fold. "fold" names an ASlib scenario's own.
    long : columns, optional
        In a table with a row for each ID and label: the column of labels, and that of their values.
        The second alone reads options that have no names.
    pairs : columns, optional
        In a log of comparisons: the columns of the two labels, and that of the winner.
    per_label : columns, optional
        In a long table: those that describe a label, and so become one feature for each.
    features : path or data frame, optional
        A second table with features, joined by `id` or else by the first column.
    text : columns, optional
        Free text, whose words are features.
    na : text or list, optional
        Further texts that stand for an empty cell.
    no_header : bool, default False
        The first line is data, and columns are numbered from 1.
    sheet : str or int, optional
        A workbook's sheet, by name or by number from 1.
    xml : path, optional
        Mulan's label file, if it is not beside the ARFF file.
    data_dir : path, optional
        A folder with the catalogue's files.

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
    read_options = partial(
        ReadOptions.of,
        labels=labels,
        values=values,
        long=long,
        pairs=pairs,
        per_label=per_label,
        id=id,
        ignore=ignore,
        group=group,
        weight=weight,
        folds=folds,
        text=text,
        features=features,
        na=na,
        no_header=no_header,
        sheet=sheet,
        xml=xml,
        unlisted=unlisted,
        count=count,
    )
    with python_wording():
        return load(source, read_options(), None if data_dir is None else Path(data_dir))


def load_dataset(
    source: str | Path | Frame,
    *,
    labels: Columns = None,
    xml: str | Path | None = None,
    values: str | None = None,
    id: Columns = None,
    ignore: Columns = None,
    long: Columns = None,
    pairs: Columns = None,
    no_header: bool = False,
    sheet: str | int | None = None,
    per_label: Columns = None,
    features: str | Path | Frame | None = None,
    text: Columns = None,
    na: str | float | Sequence[str | float] | None = None,
    unlisted: str | None = None,
    data_dir: str | Path | None = None,
) -> tuple[Any, Any]:
    """Read features and rankings as scikit-learn takes them. `read_dataset` also keeps values, weights and groups.

    Parameters
    ----------
    source : str, path or data frame
    labels, xml, values, id, ignore, long, pairs, no_header, sheet, per_label, features, text, na, unlisted, data_dir
        As in `read_dataset`. Counted rows are written out.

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
    keywords: dict[str, Any] = {"labels": labels, "values": values, "long": long, "pairs": pairs, "xml": xml}
    keywords |= {"id": id, "ignore": ignore, "per_label": per_label, "features": features, "text": text, "na": na}
    data = read_dataset(source, no_header=no_header, sheet=sheet, unlisted=unlisted, data_dir=data_dir, **keywords)
    if data.counts is not None:
        data = replace(written_out(data), ids=None)
    X, y = data.X, data.y
    if (frames.to_preferences(y).ties != data.preferences.ties).any():
        warn(f"{data.name}: y cannot tell all of its ties from unknown pairs; `read_dataset` keeps them apart")
    return X, y.copy() if isinstance(y, NamedRelations) else y  # The caller may write to it.
