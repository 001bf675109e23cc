"""A log of choices between two labels, one comparison a row."""

import numpy as np

from lrml_weka.data.layouts.label_names import code_of, label_codes
from lrml_weka.data.layouts.rankings import Rankings, check_labels, dense_truth
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.tables.selection import select
from lrml_weka.data.tables.table import MISSING, Table, folded, shown
from lrml_weka.orders.preferences import Preferences

TIE_WORDS = frozenset({"tie", "tied", "draw", "equal", "both", "neither", "="})
#: The positions of the two labels after each outcome.
_FIRST, _SECOND, _TIE, _OPEN = (1.0, 2.0), (2.0, 1.0), (1.0, 1.0), (np.nan, np.nan)


def read(table: Table, options: ReadOptions) -> Rankings | None:
    if not options.pairs:
        return None
    columns = select(table, options.pairs)
    if len(columns) not in (2, 3) or options.values:
        cause = (
            "--pairs takes the columns of two labels and of the winner, or of the winner and the loser; and no --values"
        )
        raise table.header_error(cause)
    labels, codes = label_codes(table, columns[:2], may_be_rare=True)
    check_labels(table, labels, columns[0])
    if (unnamed := np.argwhere(codes < 0)).size:
        raise table.cell_error(unnamed[0, 0], columns[unnamed[0, 1]], "names no label")
    if (alike := np.flatnonzero(codes[:, 0] == codes[:, 1])).size:
        raise table.cell_error(alike[0], columns[1], "is compared with itself")
    outcomes = [_FIRST] * table.rows
    if len(columns) == 3:
        headings = folded(table.columns[columns[0]].name), folded(table.columns[columns[1]].name)
        for row, (winner, (first, second)) in enumerate(zip(table.texts(columns[2]), codes.tolist(), strict=True)):
            if not (outcome := _outcome(winner, (labels[first], labels[second]), headings)):
                choices = ", ".join(map(shown, (labels[first], labels[second], *headings)))
                raise table.cell_error(row, columns[2], f"names no winner; it can be {choices} or 'tie'")
            outcomes[row] = outcome
    positions = np.full((table.rows, len(labels)), np.nan)
    np.put_along_axis(positions, codes, np.array(outcomes), axis=1)
    rows = Preferences.from_positions(positions)
    return Rankings("log of comparisons", columns, labels, dense_truth(rows.relations, rows.ties))


def _outcome(winner: str | None, pair: tuple[str, str], headings: tuple[str, str]) -> tuple[float, float] | None:
    if winner is None or winner in MISSING:
        return _OPEN
    for name, names in ((code_of(winner), pair), (folded(winner), (*map(folded, pair), *headings))):
        if name in names:
            return (_FIRST, _SECOND)[names.index(name) % 2]
    return _TIE if is_tie(winner) else None


def is_tie(winner: str) -> bool:
    """Logs also write `tie (bothbad)` and `both_bad`."""
    return folded(winner).replace("_", " ").partition(" ")[0] in TIE_WORDS
