"""Find a model's columns in a new table. A match that is not exact comes with a warning."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from lrml_weka.data.options import ReadOptions
from lrml_weka.data.tables.table import Column, Table, folded, quoted, shown, tidy
from lrml_weka.errors import InputError, warn


class Matcher:
    """A survey's column is known by its question, and any other by its name.

    A name may differ in case or spaces only where no other column of the training file was spelled so too.
    """

    def __init__(self, table: Table, remembered: ReadOptions, known: Sequence[str]) -> None:
        """`known` are the model's features and labels."""
        self._table, header = table, remembered.header
        self._questions = header.questions if header else {}
        self._times_asked = Counter(map(folded, self._questions.values()))
        # An older model lacks the header, but its flags name some of the columns.
        flagged = (remembered.id, remembered.ignore, remembered.labels, remembered.long, remembered.pairs)
        others = header.columns if header else [remembered.group or "", *(n for names in flagged for n in names or ())]
        self._spellings: dict[str, set[str]] = defaultdict(set)
        for name in (*known, *others):
            self._spellings[folded(name)].add(name)
        self._named: dict[str, list[int]] = defaultdict(list)
        self._asking: dict[str, list[int]] = defaultdict(list)
        for at, column in enumerate(table.columns):
            self._named[folded(column.name)].append(at)
            self._asking[folded(column.caption)].append(at)

    def columns(self, names: Sequence[str]) -> dict[str, int]:
        """Return the column of each of those names that the table has."""
        found = {name: at for name in names if (at := self._column(name)) is not None}
        table, columns = self._table, self._table.columns
        if len(owners := {at: name for name, at in found.items()}) < len(found):
            name, at = next((name, at) for name, at in found.items() if owners[at] != name)
            raise table.header_error(f"{shown(columns[at].name)} could be {shown(name)} or {shown(owners[at])}", at)
        if renamed := [name for name, at in found.items() if tidy(columns[at].name) != tidy(name)]:
            why = "which ask the same" if any(name in self._questions for name in renamed) else "but for the spelling"
            taken = quoted([columns[found[name]].name for name in renamed])
            warn(f"{table.path}: took {taken} for the model's {quoted(renamed)}, {why}")
        coded = [name for name, at in found.items() if _is_code(columns[at])]
        if unchecked := [name for name in coded if name not in self._questions]:
            warn(
                f"{table.path}: matched {quoted(unchecked)} by name alone, since the model does not know the survey's "
                "questions. Check that they are the same; a model fitted now on the survey's export checks them"
            )
        return found

    def absence(self, names: Sequence[str], advice: str = "") -> InputError:
        present = quoted([column.name for column in self._table.columns])
        cause = f"no column is named {quoted(names)}; the columns are {present}"
        if alike := [(name, self._table.columns[at]) for name in names for at in self._named[folded(name)]]:
            name, column = alike[0]
            if column.kind in ("position", "order"):
                cause = f"{shown(column.name)} is headed as a ranking, so the feature {shown(name)} is absent"
            elif twins := sorted(self._spellings[folded(name)] - {name}):
                cause += f". {shown(column.name)} is not taken for it, since the training file had {quoted(twins)} too"
        return self._table.header_error(cause + advice)

    def _column(self, name: str) -> int | None:
        at, question = self._by_name(name), self._questions.get(name)
        asked = "" if at is None else self._table.columns[at].caption
        if not question or (at is not None and folded(asked) in ("", folded(question))):
            return at
        if len(moved := self._asking[folded(question)]) == 1 == self._times_asked[folded(question)]:
            return moved[0]
        if at is None:
            return None
        cause = (
            f"column {shown(self._table.columns[at].name)} asks {asked!r}, but the model's asked {question!r}. "
            "If only the wording has changed, put the old one into this file's header"
        )
        raise self._table.header_error(cause, at)

    def _by_name(self, name: str) -> int | None:
        columns = self._table.columns
        alike = [at for at in self._named[folded(name)] if columns[at].kind not in ("position", "order")]
        if exact := [at for at in alike if columns[at].name == name]:
            return exact[0]
        return alike[0] if len(alike) == 1 and self._spellings[folded(name)] <= {name} else None


def _is_code(column: Column) -> bool:
    """Return whether a survey's column has a name that another question could have too."""
    return column.caption not in ("", column.name) and not column.is_bookkeeping


_NUMBERED = re.compile(r"A?([0-9]{1,4})")


def name_columns(table: Table, features: Sequence[str], labels: Sequence[str], remembered: ReadOptions) -> None:
    """Name a headerless table's columns: as the training file's, those without the rankings, or the features."""
    width, shapes = len(table.columns), {"the model's features alone": list(features)}
    if remembered.no_header:
        columns, rankings = _training_columns(features, remembered)
        # Empty columns at the end are not in the table, but they show that none is absent before them.
        if len(columns) in (width, width + table.empty_columns) and (remembered.header or width < len(columns)):
            return
        if not remembered.header and width >= len(columns):
            unknown = "the model does not know how many columns its training file had"
            warn(f"{table.path}: took the columns to stand as in the training file. Check that, since {unknown}")
            return
        shapes["the training file's"] = columns
        shapes["those without the rankings"] = [name for name in columns if name not in rankings]
        if remembered.long or (remembered.pairs and len(rankings) == 3):
            shapes["those without the outcome"] = [name for name in columns if name != rankings[-1]]
    fitting = [(shape, names) for shape, names in shapes.items() if len(names) == width]
    if not fitting:
        counts = {len(names): shape for shape, names in reversed(shapes.items())}
        needed = " or ".join(f"{count} ({shape})" for count, shape in sorted(counts.items()))
        cause = f"has {width} columns; without a header it needs {needed}. The features are {quoted(features)}"
        raise table.header_error(cause)
    shape, names = fitting[0]
    _refuse_orders(table, labels, shape)
    table.columns = [replace(column, name=name) for column, name in zip(table.columns, names, strict=True)]
    warn(f"{table.path}: has no header, so its columns are taken for {shape}, in the order {quoted(names)}")


def _training_columns(features: Sequence[str], remembered: ReadOptions) -> tuple[list[str], list[str]]:
    """Return the training file's columns, and its rankings'. For an older model, the fewest it can have had."""
    if header := remembered.header:
        # Those that --per-label made are not in the file.
        return [name for name in header.columns if re.fullmatch("A[0-9]+", name)], list(header.rankings)

    def numbers(names: Sequence[str]) -> list[int]:
        return [int(match[1]) for match in map(_NUMBERED.fullmatch, names) if match]

    others = numbers([*features, *(remembered.id or ()), *(remembered.ignore or ()), remembered.group or ""])
    rankings = numbers(remembered.labels or remembered.long or remembered.pairs or ())
    rankings = rankings or [min(set(range(1, len(others) + 2)) - set(others))]
    return [f"A{at + 1}" for at in range(max(*others, *rankings, 0))], [f"A{number}" for number in rankings]


def _refuse_orders(table: Table, labels: Sequence[str], shape: str) -> None:
    """Refuse a table that still has its rankings, since then another column is absent."""
    for index in range(len(table.columns)):
        text = table.first_text(index)
        if len({name.strip() for name in re.split("[>≻=;]", text)}.intersection(labels)) > 1:
            cause = f"has as many columns as {shape}, but column {index + 1} holds rankings such as {shown(text)}"
            raise table.header_error(f"{cause}, so another is absent. Without a header, they cannot be told apart")
