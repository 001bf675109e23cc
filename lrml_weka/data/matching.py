"""Find a model's columns in a new table: exactly, or else aloud."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from lrml_weka.data.notes import warn
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.tables.table import Column, Table, folded, listed, shown, tidy
from lrml_weka.errors import InputError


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
        """Of those names that the table has."""
        found = {name: at for name in names if (at := self._column(name)) is not None}
        table, columns = self._table, self._table.columns
        if len(owners := {at: name for name, at in found.items()}) < len(found):
            name, at = next((name, at) for name, at in found.items() if owners[at] != name)
            raise table.header_error(f"{shown(columns[at].name)} could be {shown(name)} or {shown(owners[at])}", at)
        if renamed := [name for name, at in found.items() if tidy(columns[at].name) != tidy(name)]:
            why = "which ask the same" if any(name in self._questions for name in renamed) else "but for the spelling"
            taken = listed([columns[found[name]].name for name in renamed])
            warn(f"{table.path}: took {taken} for the model's {listed(renamed)}, {why}")
        coded = [name for name, at in found.items() if _is_code(columns[at])]
        if unchecked := [name for name in coded if name not in self._questions]:
            warn(
                f"{table.path}: matched {listed(unchecked)} by name alone, since the model does not know the survey's "
                "questions. Check that they are the same; a model fitted now on the survey's export checks them"
            )
        return found

    def absence(self, names: Sequence[str], advice: str = "") -> InputError:
        present = listed([column.name for column in self._table.columns])
        cause = f"no column is named {listed(names)}; the columns are {present}"
        if alike := [(name, self._table.columns[at]) for name in names for at in self._named[folded(name)]]:
            name, column = alike[0]
            if column.kind in ("position", "order"):
                cause = f"{shown(column.name)} is headed as a ranking, so the feature {shown(name)} is absent"
            elif twins := sorted(self._spellings[folded(name)] - {name}):
                cause += f". {shown(column.name)} is not taken for it, since the training file had {listed(twins)} too"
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
    """Whether a survey's column has a name that another question could have too."""
    return column.caption not in ("", column.name) and not column.is_bookkeeping
