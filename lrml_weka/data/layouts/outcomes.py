"""Who won each comparison of a log: by a column that names the winner, or by a number for each side."""

import itertools
import re
from collections.abc import Sequence

import numpy as np

from lrml_weka.data.layouts.label_names import code_of
from lrml_weka.data.layouts.values import read_values
from lrml_weka.data.limits import MAX_COUNT
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.tables.advice import first_texts, words_of
from lrml_weka.data.tables.numbers import number_of, read_numbers
from lrml_weka.data.tables.table import MISSING, Table, folded, shown
from lrml_weka.errors import warn
from lrml_weka.orders.types import Floats, Ints

#: A comparison without an outcome is NaN.
FIRST, TIE, SECOND = 1.0, 0.0, -1.0
TIE_WORDS = frozenset({"tie", "tied", "draw", "equal", "both", "neither", "="})
_SIDES = [{"a", "b"}, {"1", "2"}, {"0", "1"}, {"home", "away"}, {"left", "right"}, {"white", "black"}]
#: The usual codes for a result. A column keeps to one set, and the first that fits is taken.
_CODES = (
    {"1-0": FIRST, "0-1": SECOND, "1/2-1/2": TIE, "0.5-0.5": TIE, "½-½": TIE, "*": np.nan},
    {"1": FIRST, "0": SECOND, "0.5": TIE},
    {"1": FIRST, "-1": SECOND, "0": TIE},
    {"1": FIRST, "2": SECOND, "x": TIE},
    {"h": FIRST, "a": SECOND, "d": TIE},
    {"w": FIRST, "l": SECOND, "d": TIE, "t": TIE},
    {"home": FIRST, "away": SECOND},
    {"win": FIRST, "loss": SECOND},
)
_OR_CODES = "Or write all results in one code: 1-0, 1/2-1/2, 0-1; 1, 0.5, 0; 1, 0, -1; 1, X, 2; H, D, A; or W, D, L"
_MORE_WINS = re.compile(r"win|won|goal|score|point|vote|chosen|prefer")


def is_tie(winner: str) -> bool:
    """Return whether a winner's cell says that nobody won. Logs also write `tie (bothbad)` and `both_bad`."""
    return folded(winner).replace("_", " ").partition(" ")[0] in TIE_WORDS


def by_winner(table: Table, columns: Sequence[int], labels: Sequence[str], pairs: Ints) -> Floats:
    """Return the outcomes. The winner is one of the row's labels, or the name of that label's column."""
    distinct, rows = table.coded(columns[2])
    texts = ["" if text is None or text in MISSING else text for text in distinct]
    numbers = {folded(label): at for at, label in enumerate(labels) if folded(label)}
    headings = [folded(table.columns[at].name) for at in columns[:2]]
    sides = {headings[1]: SECOND, headings[0]: FIRST}
    named = np.array([numbers.get(folded(code_of(text)), -1) for text in texts])[rows]
    as_label = np.select([named == pairs[:, 0], named == pairs[:, 1]], [FIRST, SECOND], np.nan)
    as_column = np.array([sides.get(folded(text), np.nan) for text in texts])[rows]
    as_tie = np.array([TIE if is_tie(text) else np.nan for text in texts])[rows]
    outcomes = np.where(np.isnan(as_label), np.where(np.isnan(as_column), as_tie, as_column), as_label)
    if (unread := np.flatnonzero(np.isnan(outcomes) & np.array(list(map(bool, texts)))[rows])).size:
        if (coded := _by_codes(table, columns, texts)) is not None:
            return coded[rows]
        choices = ", ".join(map(shown, (*(labels[at] for at in pairs[unread[0]]), *headings)))
        raise table.cell_error(unread[0], columns[2], f"names no winner; it can be {choices} or 'tie'. {_OR_CODES}")

    is_won = np.abs(outcomes) == 1
    are_labels = (outcomes == as_label)[is_won].all() and np.isnan(as_column[is_won]).any()
    if not are_labels and (np.abs(as_label - as_column) == 2).any():
        row = int((np.abs(as_label - as_column) == 2).argmax())
        first, second, winner = (shown(table.columns[at].name) for at in columns)
        way_out = f"Rename the columns {first} and {second}, and those cells of {winner} that mean a column"
        raise table.cell_error(row, columns[2], f"is both a label and a column, so either side may have won. {way_out}")
    return outcomes


def _by_codes(table: Table, columns: Sequence[int], texts: Sequence[str]) -> Floats | None:
    """Return the outcome for each of the distinct `texts`, if they all belong to one set of codes."""
    spelled = [re.sub("[–−:]", "-", text.lower()).replace(" ", "").replace(",", ".") for text in texts]
    keys = [key if (number := number_of(key)) is None else f"{number:zg}" for key in spelled]
    ties = {key: TIE for key, text in zip(keys, texts, strict=True) if is_tie(text)}
    if not (codes := next((one | ties for one in _CODES if {*keys} <= {"", *one, *ties}), None)):
        return None
    first, second, result = (shown(table.columns[at].name) for at in columns)
    meanings = {FIRST: f"a win of {first}", SECOND: f"a win of {second}", TIE: "a tie"}
    examples = {codes[key]: text for key, text in zip(keys, texts, strict=True) if key}
    reading = ", ".join(f"{shown(examples[one])} is {words}" for one, words in meanings.items() if one in examples)
    table.notes["results"] = reading
    warn(f"{table.path}: in {result}, {reading}")
    return np.array([codes.get(key, np.nan) for key in keys])


def by_counts(table: Table, columns: Sequence[int]) -> tuple[Ints, Floats, Ints]:
    """Return a row, an outcome and a count for each side that has won at all. Half a win for each side is a tie."""
    _refuse_swapped(table, columns)
    wins = np.column_stack([read_numbers(table, at, "; --values counts needs each side's wins") for at in columns[2:]])
    if (wrong := np.argwhere(~((wins >= 0) & (wins <= MAX_COUNT) & (wins % 0.5 == 0)))).size:
        cause = f"is no count; --values counts needs a whole or half number from 0 to {MAX_COUNT:,} in every row"
        raise table.cell_error(wrong[0, 0], columns[2 + wrong[0, 1]], cause)
    if (is_odd := wins.sum(axis=1) % 1 > 0).any():
        row = int(is_odd.argmax())
        cause = "has half a win that the other side lacks; a tie is half a win for each"
        raise table.cell_error(row, columns[2 + int((wins[row] % 1).argmax())], cause)
    if not wins.any():
        raise table.header_error("every count of wins is 0", columns[2])
    counts = np.column_stack([wins // 1, wins[:, 0] % 1 * 2]).astype(np.int64)
    rows, outcomes = np.nonzero(counts)
    table.notes["results"] = f"each side's wins, {int(wins.sum()):,} games in all"
    return rows, np.array([FIRST, SECOND, TIE])[outcomes], counts[rows, outcomes]


def _refuse_swapped(table: Table, columns: Sequence[int]) -> None:
    sides = [set(words_of(table.columns[at].name)) for at in columns]
    own = [sides[0] - sides[1], sides[1] - sides[0]]
    if own[0] & (sides[3] - sides[2]) and own[1] & (sides[2] - sides[3]):
        first, second = (shown(table.columns[at].name) for at in columns[2:])
        raise table.header_error(f"--pairs takes the scores in the order of their labels, so {second} before {first}")


def by_numbers(table: Table, columns: Sequence[int], options: ReadOptions) -> Floats:
    """Return the outcomes. The higher number wins, or under `--values costs` the lower."""
    _refuse_swapped(table, columns)
    numbers = read_values(table, columns[2:], options.values or "scores", options.na)
    reading = f"one game a row, which the {'higher' if options.values in (None, 'scores') else 'lower'} number wins"
    table.notes["results"] = reading
    if options.values is None and (numbers > 1).any():
        ways = "Give --values scores if that is right, or --values counts if the numbers are each side's wins"
        warn(f"{table.path}: read {reading}. {ways}")
    first_numbers, second_numbers = (numbers if options.values in (None, "scores") else -numbers).T
    cases = [first_numbers > second_numbers, first_numbers < second_numbers, first_numbers == second_numbers]
    return np.select(cases, [FIRST, SECOND, TIE], np.nan)


def are_two_sides(first: str, second: str) -> bool:
    """Return whether two headings, such as `model_a` and `model_b`, say nothing of who won."""
    return set(words_of(first)) ^ set(words_of(second)) in _SIDES


def outcome_columns(table: Table, pair: Sequence[int], candidates: Sequence[int]) -> list[int]:
    """Return, for advice only, the column that seems to name the winner, or the two with each side's score."""
    names = {at: table.columns[at].name for at in (*pair, *candidates)}
    others = [at for at in candidates if at not in pair]
    first, second = (first_texts(table, at) for at in pair)
    for at in others:
        rows = [row for row in zip(first_texts(table, at), first, second, strict=True) if row[0]]
        headings = [names[side] for side in pair]
        wins = [folded(won) in map(folded, (*labels, *headings)) for won, *labels in rows]
        is_about_loser = re.search("los|worse|worst|reject", folded(names[at]))
        if any(wins) and not is_about_loser and all(won or is_tie(row[0]) for won, row in zip(wins, rows, strict=True)):
            return [at]
    words = {at: set(words_of(name)) for at, name in names.items()}
    own = [words[pair[0]] - words[pair[1]], words[pair[1]] - words[pair[0]]]
    scores = [at for at in others if _MORE_WINS.search(folded(names[at]))]
    found = [[a, b] for a, b in itertools.permutations(scores, 2) if [words[a] - words[b], words[b] - words[a]] == own]
    return found[0] if len(found) == 1 else []
