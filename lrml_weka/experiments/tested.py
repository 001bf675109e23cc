"""Each tested row's prediction and scores, for analysis elsewhere."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lrml_weka.data.dataset import Dataset
from lrml_weka.measures.judged import Judged
from lrml_weka.measures.scores import Tallies, binned_tallies
from lrml_weka.measures.table import BINNED, MEASURES
from lrml_weka.orders.notation import format_orders, quote_label
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.types import Bools, Ints


@dataclass(frozen=True, eq=False)
class TestedRows:
    """A batch of one fold. Most results are never asked for their rows, so these are kept small."""

    data: Dataset
    rows: Ints
    #: The true relations and ties, then the predicted ones, as compressed bits.
    packed: bytes
    tallies: Tallies
    #: The same before a guarantee holds any pair back.
    full_order: Tallies
    chosen: Ints | None
    shortlists: Bools | None

    @classmethod
    def of(cls, data: Dataset, rows: Ints, judged: Judged, tallies: Tallies, full_order: Tallies) -> "TestedRows":
        pairs = [part for said in (judged.truth, judged.predicted) for part in (said.relations, said.ties)]
        chosen, shortlists = judged.choices[:, 0].copy() if judged.values else None, judged.answers.shortlists
        members = shortlists.members if shortlists else None
        packed = zlib.compress(np.packbits(pairs).tobytes(), level=1)
        return cls(data, rows, packed, tallies | binned_tallies(judged), full_order, chosen, members)

    def columns(self) -> dict[str, Any]:
        labels = np.array(self.data.labels, object)
        shape = (2, 2, len(self.rows), len(labels), len(labels))
        bits = np.unpackbits(np.frombuffer(zlib.decompress(self.packed), np.uint8), count=np.prod(shape))
        truth, said = (Preferences(*pair) for pair in bits.reshape(shape) == 1)
        columns: dict[str, Any] = {
            "truth": format_orders(truth.relations, self.data.labels, ties=truth.ties),
            "prediction": format_orders(said.relations, self.data.labels, ties=said.ties),
        }
        if self.chosen is not None:
            columns["chosen"] = labels[self.chosen]
        if self.shortlists is not None:
            columns["shortlist"] = [" | ".join(map(quote_label, labels[members])) for members in self.shortlists]
        if self.data.weights is not None:
            columns["weight"] = self.data.weights[self.rows]
        for name in (name for name in self.tallies if name not in BINNED):
            columns[name] = self.tallies[name].by_row() ** (0.5 if MEASURES[name].is_root else 1)
        return {**columns, "stated_pairs": self.tallies["error"].out_of}


def frame_of(folds: Sequence[tuple[int, int, Sequence[TestedRows]]]) -> Any:
    """Return a data frame of the tested rows, from each repeat and fold with its rows."""
    parts = []
    for repeat, fold, batches in folds:
        for tested in batches:
            own = {"row": tested.rows, "repeat": repeat, "fold": fold, **tested.columns()}
            ids = {
                f"{name} (ID)" if name in own else name: cells[tested.rows]
                for name, cells in (tested.data.ids or {}).items()
            }
            parts.append(pd.DataFrame(ids | own))
    return pd.concat(parts).sort_values(["repeat", "row"], kind="stable", ignore_index=True)
