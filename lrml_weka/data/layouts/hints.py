"""For a table in which no rankings were found: the flags that would probably read it.

Flags are named only where the headings and cells bear them out, since a wrong guess would be read without a word.
"""

import itertools
import re
from collections.abc import Iterator, Sequence

from lrml_weka.data.layouts.lists import bracket_mark, change_places, members_of
from lrml_weka.data.layouts.outcomes import are_two_sides, is_tie, outcome_columns
from lrml_weka.data.layouts.pair_columns import fold_output_pairs
from lrml_weka.data.layouts.rankings import free_columns
from lrml_weka.data.layouts.values import ordinal
from lrml_weka.data.tables.advice import first_texts, flag_value, words_of
from lrml_weka.data.tables.numbers import looks_numeric, number_of
from lrml_weka.data.tables.surveys import ITEM_MARK
from lrml_weka.data.tables.table import Table, folded, quoted
from lrml_weka.errors import InputError

GENERAL = (
    "Head the positions L1, L2, … or the orders 'ranking', or name their columns with --labels, adding --values "
    "scores, costs or choices unless they hold positions. --id with --long reads a row for each label, and --pairs "
    "a log of comparisons"
)
_IN_ARFF = (
    "There is no RANKING attribute, no -C in the relation name (MEKA) and no XML file beside it "
    "(Mulan). Name the XML file with --xml, or the columns of positions with --labels"
)
_FILE_FOR = "It looks like a file for "
_RECIPE = "It {}. No flag reads that, but the recipe '{}' in the manual (docs/recipes.md) does"
_TASK_AND_ITEM = re.compile(r"(\D*+\d++)[\W_]++(.+)")
_MOST_COLUMNS = 40
_OUTCOME = re.compile(r"best|worst|most|least|winner|won|chosen|picked|selected|choice|result|outcome")
_POSITION = re.compile(r"rank(?:ing)?|pos(?:ition)?|place|score|chosen|choice|taken")
Samples = dict[str, list[str]]


def no_rankings(table: Table) -> InputError:
    if fold_output_pairs(table, None):
        way_out = "These are MEKA's predictions, which `lrml transform` turns into rankings"
    else:
        way_out = _recipe(table) or _likely_layout(table) or (GENERAL if table.relation is None else _IN_ARFF)
    columns = quoted([column.name for column in table.columns])
    return table.header_error(f"found no rankings among the columns {columns}. {way_out}")


def _recipe(table: Table) -> str | None:
    """Return the manual's recipe for a layout that no flag reads."""
    names = [column.name for column in table.columns]
    firsts = {folded(text) for text in first_texts(table, 0)}
    is_unnamed_square = "ignored columns" in table.notes and len(names) == table.rows > 2
    if is_unnamed_square or (len(firsts) > 2 and firsts == set(map(folded, names[1:]))):
        return _RECIPE.format("has a row and a column for each label", "A matrix of wins")
    blocks: dict[str, set[str]] = {}
    for match in filter(None, map(_TASK_AND_ITEM.fullmatch, names)):
        blocks.setdefault(match[1], set()).add(match[2])
    if len(blocks) > 1 and len(set.intersection(*blocks.values())) > 2:
        cells = [first_texts(table, at) for at, name in enumerate(names) if _TASK_AND_ITEM.fullmatch(name)]
        if len({text for texts in cells for text in texts if looks_numeric(text)}) in (2, 3):
            return _RECIPE.format("has a block of columns for each task", "A MaxDiff export")
    return None


def _likely_layout(table: Table) -> str | None:
    """Return a suggestion of flags. Nothing is read on its strength."""
    cells = {table.columns[at].name: first_texts(table, at) for at in free_columns(table)[-_MOST_COLUMNS:]}
    words = {name: texts for name, texts in cells.items() if any(text and not looks_numeric(text) for text in texts)}
    plain = itertools.chain(_lists(words), _ordinals(words), _grids(table, cells))
    groups = sorted([*_shared_labels(words), *_counted(words)], key=len, reverse=True)
    named = (_named_labels(table, names) for names in groups)
    return next(
        itertools.chain(map(_FILE_FOR.__add__, plain), named, map(_FILE_FOR.__add__, _long(cells, words))), None
    )


def _lists(words: Samples) -> Iterator[str]:
    """Yield flags for columns of lists. Ticked boxes are saved as lists too, but always in the same order."""
    for name, texts in words.items():
        filled = [text for text in texts if text]
        if 2 * sum(";" in text for text in texts) > len(texts) and change_places(text.split(";") for text in filled):
            yield f"--labels {flag_value([name])}"
        mark = bracket_mark(filled)
        try:
            lists = [members_of(text, mark or " ") for text in filled]
        except InputError:
            continue
        are_alike = mark or len({frozenset(members) for members in lists}) == 1
        # A list of numbers may as well hold positions.
        if are_alike and change_places(lists) and not any(map(looks_numeric, itertools.chain(*lists))):
            yield f"--labels {flag_value([name])} --values choices"


def _ordinals(words: Samples) -> Iterator[str]:
    if len(names := [name for name, texts in words.items() if all(ordinal(text) for text in texts if text)]) > 1:
        yield f"--labels {flag_value(names)}"


def _grids(table: Table, cells: Samples) -> Iterator[str]:
    """Yield flags for a survey's question that has a column of numbers for each of several items."""
    numeric = {name for name, texts in cells.items() if any(texts) and all(map(looks_numeric, filter(None, texts)))}
    columns = [column for column in table.columns if column.name in numeric]
    for question, items in itertools.groupby(columns, lambda column: column.caption.rpartition(ITEM_MARK)[0]):
        if question and len(names := [column.name for column in items]) > 1:
            yield f"--labels {flag_value(names)}"


def _shared_labels(words: Samples) -> Iterator[list[str]]:
    """Yield columns that draw on the same labels, and never on the same one in a row."""
    for name, texts in words.items():
        chosen, labels = {name}, set(texts) - {""}
        for other in [*words, *words]:  # A second look finds those that share labels only with a later column.
            if not labels.isdisjoint(words[other]) and all(_are_apart(words[other], words[known]) for known in chosen):
                chosen.add(other)
                labels |= set(words[other]) - {""}
        if len(chosen) > 1 and not all(map(is_tie, labels)):
            yield [other for other in words if other in chosen]


def _counted(words: Samples) -> Iterator[list[str]]:
    """Yield headings that differ only in a number, over cells that differ within each row."""
    for _, alike in itertools.groupby(words, lambda name: re.sub(r"\d+", "#", name)):
        names = list(alike)
        if len(names) > 1 and all(_are_apart(words[a], words[b]) for a, b in itertools.combinations(names, 2)):
            yield names


def _are_apart(texts: list[str], others: list[str]) -> bool:
    return all(not text or text != other for text, other in zip(texts, others, strict=True))


def _named_labels(table: Table, names: Sequence[str]) -> str:
    """Return advice on columns that name labels. They may hold choices in order, or only what was on offer."""
    columns, free = table.find(names), free_columns(table)[-_MOST_COLUMNS:]
    if len(names) == 2 and (outcome := outcome_columns(table, columns, free)):
        told = [table.columns[at].name for at in outcome]
        flags = f"--pairs {flag_value([*names, *told])}"
        are_wins = len(told) == 2 and {"wins", "won", "votes"}.intersection(words_of(told[0]))
        if are_wins and any((number_of(text) or 0) > 1 for at in outcome for text in first_texts(table, at)):
            flags += " --values counts"
        ties = [table.columns[at].name for at in free if any(map(is_tie, words_of(table.columns[at].name)))]
        return _FILE_FOR + flags + (f" --ignore {flag_value(ties)}" if len(told) == 2 and ties else "")
    roles = [{"winner", "loser"}.intersection(words_of(name)) for name in names]
    if roles in ([{"winner"}, {"loser"}], [{"loser"}, {"winner"}]):
        return f"{_FILE_FOR}--pairs {flag_value(names if 'winner' in roles[0] else names[::-1])}"
    others = [table.columns[at].name for at in free if at not in columns]
    outcomes = [name for name in others if any(map(_OUTCOME.fullmatch, words_of(name)))]
    named = {folded(text) for at in columns for text in first_texts(table, at)}
    if len(own := [name for name in others if folded(name) in named]) > 1:
        return (
            f"{quoted(names)} name labels that have columns of their own, such as {quoted(own)}. Give all such "
            "columns as --labels, adding --values scores or costs unless they hold positions"
        )
    places = [_choice_number(name) for name in names]
    if sorted(places) == list(range(1, len(names) + 1)) and len(names) + 1 not in map(_choice_number, others):
        ordered = [name for _, name in sorted(zip(places, names, strict=True))]
        return f"{_FILE_FOR}--labels {flag_value(ordered)} --values choices"
    if len(names) == 2 and (outcomes or are_two_sides(*names)):
        return (
            f"{quoted(names)} look like the two sides of comparisons. --pairs takes them, and then either a column "
            "that names the winner or its column, or a column of scores for each side"
        )
    if outcomes:
        return (
            f"{quoted(names)} look like the labels on offer, and {quoted(outcomes)} like the outcome. No flag reads "
            "that layout: reshape it to a row for each label, or to orders such as b>a>c"
        )
    return f"{quoted(names)} name labels. If they stand from best to worst, give them as --labels with --values choices"


def _choice_number(heading: str) -> int:
    """Return 2 for `second`, `2nd choice` or `pref_2`, and 0 for a heading that does not say which choice it holds."""
    words = words_of(heading)
    if place := next(filter(None, map(ordinal, re.split(r"[\W_]+", heading))), None):
        return place
    is_choice = any(re.fullmatch("choice|rank|pref(?:erence)?|place|priority|top", word) for word in words)
    numbers = [word for word in words if word.isdecimal() and len(word) < 4]
    return int(numbers[-1]) if is_choice and numbers else 0


def _long(cells: Samples, words: Samples) -> Iterator[str]:
    """Yield flags for an ID and a label that each repeat, but tell the rows apart together, and an outcome."""
    marks = [name for name, texts in words.items() if {"yes", "no", "true", "false", ""} >= set(map(str.lower, texts))]
    numbers = [name for name in cells if name in marks or (name not in words and any(cells[name]))]
    for key, label in itertools.product(cells, words):
        keys, labels = cells[key], words[label]
        is_repeating = len(set(labels)) <= len(set(keys)) <= len(keys) / 2
        if key != label and is_repeating and len(set(zip(keys, labels, strict=True))) == len(keys):
            varying = [name for name in numbers if len(set(zip(keys, cells[name], strict=True))) > len(set(keys))]
            varying = [name for name in varying if name != label]
            likely = [name for name in varying if any(map(_POSITION.fullmatch, words_of(name)))] or varying
            if len(likely) == 1:
                yield f"--id {flag_value([key])} --long {flag_value([label, *likely])}"
