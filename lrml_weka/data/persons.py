"""Find a column of persons that nobody declared. One person's rows are alike, so they must be kept together."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from lrml_weka.data.columns import holds_dates
from lrml_weka.data.dataset import Dataset, only_features
from lrml_weka.data.repeats import row_kinds
from lrml_weka.data.schema import Nominal, Numeric
from lrml_weka.data.tables.advice import words_of
from lrml_weka.data.tables.numbers import read_numbers
from lrml_weka.data.tables.table import Table, shown
from lrml_weka.errors import InputError
from lrml_weka.orders.types import Bools, Floats, Ints

_PERSON = re.compile(
    r"(?:person|respondent|resp|participant|subject|subj|individual|household|hh|user|customer|client|consumer|shopper"
    r"|voter|judge|rater|annotator|assessor|panell?ist|taster|reviewer|worker|patient|student|farmer|member)"
    r"(?:id|no|nr|num|number|code|key|name)?|[pu]?id"
)
#: The fewest persons in a column that is named so, which fill ten folds, and in one that only behaves so.
_LEAST_NAMED, _LEAST_UNNAMED = 10, 20
#: With fewer rows that repeat a value, a feature can agree in all of them by chance.
_LEAST_REPEATS = 30
#: Values with more rows each that only fall into wider categories are places or kinds, as counties are in regions.
_MOST_ROWS_EACH = 50


@dataclass(frozen=True, eq=False)
class Candidate:
    """A column that may name persons."""

    name: str
    #: Each row's place among `texts`, or -1 for an empty cell.
    codes: Ints
    texts: Sequence[str]
    #: What the texts come to, if all are numbers.
    numbers: Floats | None = None

    @classmethod
    def of(cls, table: Table, index: int) -> "Candidate":
        texts, codes = table.coded(index)
        is_filled = np.array([text not in (None, "?") for text in texts])
        codes, numbers = np.where(is_filled, is_filled.cumsum() - 1, -1)[codes], None
        with suppress(InputError):
            firsts = np.unique(codes[codes >= 0], return_index=True)[1]
            numbers = read_numbers(table, index)[codes >= 0][firsts]
        return cls(table.columns[index].name, codes, [text for text in texts if text and text != "?"], numbers)

    @property
    def repeats(self) -> int:
        """How many rows have the value of an earlier one."""
        return int((self.codes >= 0).sum()) - len(self.texts)

    @property
    def is_only_a_name(self) -> bool:
        """Whether it tells nothing but who is who. An income can also tell persons apart, and stays a feature."""
        if self.numbers is None or is_named_like_a_person(self.name):
            return True
        return bool(np.ptp(self.numbers) < 1.25 * len(self.texts) or "id" in words_of(self.name))


def is_named_like_a_person(heading: str) -> bool:
    """Return true for `person`, `Respondent ID` and `user_id`, but not for `household_size`."""
    return bool(_PERSON.fullmatch("".join(words_of(heading))))


def candidates_in(table: Table, columns: Iterable[int]) -> list[Candidate]:
    return [Candidate.of(table, index) for index in columns if not holds_dates(table, index)]


def named_persons(candidates: Iterable[Candidate]) -> Candidate | None:
    """Return the column that is named like a person and has many values that recur: households before their members."""
    fitting = (
        one
        for one in candidates
        if is_named_like_a_person(one.name)
        and len(one.texts) >= _LEAST_NAMED
        and one.repeats >= max(5, len(one.codes) / 10)
    )
    return min(fitting, key=lambda one: len(one.texts), default=None)


def with_found_persons(data: Dataset, others: Sequence[Candidate] = ()) -> Dataset:
    """Return the data set with its persons as groups, if one of its features or of the `others` names them."""
    if data.groups is not None or data.is_published:
        return data
    candidates = [*others, *_features_that_recur(data)]
    if not (found := named_persons(candidates)):
        fitting = [one for one in candidates if _has_features_of_its_own(one, data)]
        found = max(fitting, key=lambda one: (one.is_only_a_name, len(one.texts)), default=None)
    if found and found.is_only_a_name:
        data = only_features(data, [at for at, feature in enumerate(data.features) if feature.name != found.name])
    return with_persons(data, found) if found else data


def with_persons(data: Dataset, persons: Candidate) -> Dataset:
    """Return the data set with these persons as its groups. A row that names none stands alone."""
    is_blank = persons.codes < 0
    groups = np.where(is_blank, len(persons.texts) + is_blank.cumsum() - 1, persons.codes)
    schema = replace(data.schema, persons=persons.name, roles={**data.schema.roles, "groups": persons.name})
    return replace(data, schema=schema, groups=groups, group_names=(*persons.texts, *[""] * int(is_blank.sum())))


def persons_sentence(data: Dataset) -> str | None:
    """Return what to say first of data whose persons were found, and not declared."""
    if data.schema.persons is None or data.groups is None:
        return None
    return (
        f"The column {shown(data.schema.persons)} seems to tell {len(np.unique(data.groups)):,} people or cases apart, "
        'so the rows of each are kept together; group="none" (--group none) undoes that.'
    )


def _features_that_recur(data: Dataset) -> Iterator[Candidate]:
    """Yield the categories and the whole numbers that have many values."""
    for at in data.schema.row_columns():
        feature = data.features[at]
        if not isinstance(feature, Nominal | Numeric) or feature.name in data.schema.dates:
            continue
        cells = data.x[:, at].astype(np.float64)
        if (cells[:100] % 1 > 0).any():
            continue
        values = np.unique(cells[~np.isnan(cells)])
        if len(values) >= _LEAST_NAMED and not (values % 1).any():
            codes = np.where(np.isnan(cells), -1, np.searchsorted(values, cells))
            if isinstance(feature, Nominal):
                yield Candidate(feature.name, codes, [feature.values[int(value)] for value in values])
            else:
                yield Candidate(feature.name, codes, [f"{value:.0f}" for value in values], values)


def _has_features_of_its_own(column: Candidate, data: Dataset) -> bool:
    """Return whether some feature never varies within the column's values, as a person's age does not."""
    if len(column.texts) < _LEAST_UNNAMED or column.repeats < max(_LEAST_REPEATS, len(data) / 4):
        return False
    if column.numbers is not None and (column.numbers % 1).any():
        return False
    rows = np.flatnonzero(column.codes >= 0)
    firsts = rows[np.unique(column.codes[rows], return_index=True)[1]]
    peers = firsts[column.codes[rows]]
    rows, peers = rows[rows != peers], peers[rows != peers]
    # The first rows alone rule most features out.
    agree = _are_equal(data.x[rows[:100]], data.x[peers[:100]]).all(axis=0)
    constant = [at for at in np.flatnonzero(agree) if _are_equal(data.x[rows, at], data.x[peers, at]).all()]
    if len(constant) == len(data.features) and not _rankings_differ(data, rows, peers):
        return False  # These are copies of rows, as counts are when written out.
    own = [at for at in data.schema.row_columns() if at in constant and data.features[at].name != column.name]
    if column.repeats > _MOST_ROWS_EACH * len(column.texts):
        own = [at for at in own if isinstance(data.features[at], Numeric)]
    return any(_is_a_trait(data.x[firsts, at], column.numbers) for at in own)


def _are_equal(cells: Floats, others: Floats) -> Bools:
    return np.asarray((cells == others) | ((cells != cells) & (others != others)))


def _rankings_differ(data: Dataset, rows: Ints, peers: Ints) -> bool:
    return bool((data.truth.take(rows[:200]).dense.relations != data.truth.take(peers[:200]).dense.relations).any())


def _is_a_trait(cells: Floats, numbers: Floats | None) -> bool:
    """Return whether a feature, with one cell for each value of a column, differs between them as persons do."""
    kinds = row_kinds(cells[:, None])
    if np.bincount(kinds).max() > 0.9 * len(cells):
        return False
    if numbers is None:
        return True
    # What is worked out from a number, as a band or a square is from an age, seldom turns as the number grows.
    sizes = kinds if isinstance(cells[0], str) else cells.astype(np.float64)
    steps = np.sign(np.diff(sizes[numbers.argsort()]))
    steps = steps[(steps == 1) | (steps == -1)]
    return bool((steps[1:] != steps[:-1]).sum() >= len(cells) / 5)
