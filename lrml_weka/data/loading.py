"""A file or a catalogue name as DataFrames."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lrml_weka.data import frames
from lrml_weka.data.notes import warn
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.reading import load

Columns = str | int | Sequence[str | int] | None


def load_dataset(
    source: str | Path,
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
) -> tuple[Any, Any]:
    """Read a file or a catalogue name.

    Parameters
    ----------
    source : str or path
    labels, xml, values, id, ignore, long, pairs, no_header, sheet
        As the flags of these names. Columns are a list, or one text with commas.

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
    roles = {"labels": labels, "id": id, "ignore": ignore, "long": long, "pairs": pairs}
    data = load(source, ReadOptions.of(xml=xml, values=values, no_header=no_header, sheet=sheet, **roles))
    X, y = data.X, data.y
    if (frames.to_preferences(y).ties != data.preferences.ties).any():
        warn(
            f"{source}: y cannot tell all of its ties from unknown pairs; give `evaluate` or `compare` the path itself"
        )
    return X, y
