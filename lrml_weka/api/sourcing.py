"""Whatever `evaluate` and `compare` are given as data, as data sets."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lrml_weka.data.catalogue import benchmarks
from lrml_weka.data.catalogue.sources import is_file
from lrml_weka.data.dataset import Dataset, only_features, with_facts
from lrml_weka.data.options import NO_GROUP, OPTIONS, ReadOptions
from lrml_weka.data.persons import with_found_persons
from lrml_weka.data.reading.datasets import load, load_test
from lrml_weka.data.schema import Schema, Text
from lrml_weka.data.wording import python_wording
from lrml_weka.errors import InputError

#: The options that say where the rankings are. Giving one of them replaces all that a model remembers.
_LAYOUT = {"labels", "long", "pairs"}


def load_all(sources: Iterable[str], options: ReadOptions, data_dir: Path | None) -> list[Dataset]:
    """Return the data sets. The options are for the files among them, since the catalogue's sets need none."""
    names = benchmarks.expand(sources)
    # What was asked of the rows is never dropped in silence.
    return [
        load(name, options if is_file(name) or len(names) == 1 else options.row_facts(), data_dir) for name in names
    ]


@dataclass(frozen=True)
class TestFile:
    """It is read once the training data say which kind each column has."""

    source: str
    options: ReadOptions
    data_dir: Path | None
    is_from_python: bool = False

    def __call__(self, train: Dataset) -> Dataset:
        return self.read(self.options, train.schema)

    def read(self, options: ReadOptions, train: Schema) -> Dataset:
        with _as_keywords() if self.is_from_python else nullcontext():
            return load_test(self.source, options, train, self.data_dir)


@dataclass(frozen=True)
class Sources:
    """Each of the first three may name a column, which is then no feature."""

    groups: Any
    weights: Any
    folds: Any
    data_dir: Path | None

    def datasets(self, data: Any) -> list[Dataset]:
        if isinstance(data, Mapping):
            return [replace(self.dataset(one), name=str(name)) for name, one in data.items()]
        given = [data] if isinstance(data, str | os.PathLike | Dataset) or _is_x_and_y(data) else data
        sources = [name for one in given for name in (benchmarks.expand([one]) if isinstance(one, str) else [one])]
        return list(map(self.dataset, sources))

    def test_set(self, test: Any) -> Callable[[Dataset], Dataset] | None:
        """Return what gives the test rows. Arrays of groups or weights belong to the training rows alone."""
        if test is None or isinstance(test, TestFile):
            return test
        columns = self._columns()
        if isinstance(test, str | os.PathLike):
            return self._file(test)
        data = Sources(columns.get("groups"), columns.get("weights"), None, self.data_dir).dataset(
            test, finds_persons=False
        )
        return lambda train: data

    def test_file(self, source: "str | os.PathLike[str] | TestFile", schema: Schema) -> Dataset:
        """Return a file for a saved model, read as its training file was wherever nothing else is said."""
        file = source if isinstance(source, TestFile) else self._file(source)
        given = file.options.given()
        kept = {"header": None, "sheet": None}
        if given.keys() & _LAYOUT:
            kept |= dict.fromkeys(_LAYOUT)
        options = replace(schema.reading, **kept | given) if is_file(file.source) else file.options  # type: ignore[arg-type]
        return file.read(options, schema)

    def dataset(self, data: Any, finds_persons: bool = True) -> Dataset:
        """Return one data set. A `Dataset` has the groups that it was read with."""
        columns, is_x_and_y = self._columns(), not isinstance(data, str | os.PathLike | Dataset)
        if isinstance(data, str | os.PathLike):
            with _as_keywords():
                data = load(os.fspath(data), self._options(), self.data_dir)
        elif is_x_and_y:
            if not (isinstance(data, tuple | list) and len(data) == 2):
                raise InputError(f"data is a Dataset, a catalogue name, a path or (X, y), not a {type(data).__name__}")
            data = Dataset(*data)
        for role, name in columns.items():
            data = _without_groups(data) if (role, name) == ("groups", NO_GROUP) else _with_role(data, role, name)
        data = with_facts(data, **{role: getattr(self, role) for role in ("groups", "weights") if role not in columns})
        may_find = finds_persons and is_x_and_y and self.groups is None and data.schema.named_features
        return with_found_persons(data) if may_find else data

    def _file(self, source: "str | os.PathLike[str]") -> TestFile:
        return TestFile(os.fspath(source), self._options(), self.data_dir, is_from_python=True)

    def _options(self) -> ReadOptions:
        columns = self._columns()
        return ReadOptions(group=columns.get("groups"), weight=columns.get("weights"), folds=columns.get("folds"))

    def _columns(self) -> dict[str, str]:
        return {role: name for role in ("groups", "weights", "folds") if isinstance(name := getattr(self, role), str)}


@contextmanager
def _as_keywords() -> Iterator[None]:
    """Word the advice on a file for a caller in Python, who must take it to `read_dataset`."""
    try:
        with python_wording():
            yield
    except InputError as error:
        if re.search(rf"\b({'|'.join(OPTIONS)})=", str(error)):
            error.args = (f"{error}. Give such keywords to read_dataset, and pass on what it returns",)
        raise


def _without_groups(data: Dataset) -> Dataset:
    roles = {fact: name for fact, name in data.schema.roles.items() if fact != "groups"}
    return replace(data, schema=replace(data.schema, roles=roles, persons=None), groups=None, group_names=())


def _is_x_and_y(data: Any) -> bool:
    is_pair = isinstance(data, tuple) and len(data) == 2
    return is_pair and not any(isinstance(part, str | os.PathLike | tuple | Dataset) for part in data)


def _with_role(data: Dataset, role: str, name: str) -> Dataset:
    names = [feature.name for feature in data.features]
    if name not in names:
        if getattr(data, role) is not None and data.schema.roles.get(role, name).casefold() == name.casefold():
            return data
        if role == "groups" and name in (data.ids or {}):
            return with_facts(data, groups=(data.ids or {})[name])
        raise InputError(f"{data.name} has no column {name!r} to take the {role} from")
    place = names.index(name)
    feature, cells = data.features[place], data.x[:, place]
    rest = only_features(data, [at for at in range(len(names)) if at != place])
    if role == "weights":
        return with_facts(rest, weights=cells if feature.values is None else data.X[name].astype(str))
    if role == "groups" and feature.values:
        return with_facts(rest, groups=data.X[name])
    return with_facts(rest, **{role: cells if isinstance(feature, Text) else cells.astype(float)})
