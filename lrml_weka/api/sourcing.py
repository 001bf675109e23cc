"""Whatever `evaluate` and `compare` are given as data, as data sets."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lrml_weka.data.catalogue import benchmarks
from lrml_weka.data.catalogue.sources import is_file
from lrml_weka.data.dataset import Dataset, only_features, with_facts
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.reading.datasets import load, load_test
from lrml_weka.data.schema import Schema, Text
from lrml_weka.errors import InputError

#: The options that say where the rankings are. Giving one of them replaces all that a model remembers.
_LAYOUT = {"labels", "long", "pairs"}


def load_all(sources: Iterable[str], options: ReadOptions, data_dir: Path | None) -> list[Dataset]:
    """The options are for the files among them, since the catalogue's sets need none."""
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

    def __call__(self, train: Dataset) -> Dataset:
        return load_test(self.source, self.options, train.schema, self.data_dir)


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
        """Arrays of groups or weights belong to the training rows, but columns are in both."""
        if test is None or isinstance(test, TestFile):
            return test
        columns = self._columns()
        if isinstance(test, str | os.PathLike):
            return TestFile(os.fspath(test), self._options(), self.data_dir)
        data = Sources(columns.get("groups"), columns.get("weights"), None, self.data_dir).dataset(test)
        return lambda train: data

    def test_file(self, source: "str | os.PathLike[str] | TestFile", schema: Schema) -> Dataset:
        """Return a file for a saved model, read as its training file was wherever nothing else is said."""
        file = source if isinstance(source, TestFile) else TestFile(os.fspath(source), self._options(), self.data_dir)
        given = file.options.given()
        kept = {"header": None, "sheet": None}
        if given.keys() & _LAYOUT:
            kept |= dict.fromkeys(_LAYOUT)
        options = replace(schema.reading, **kept | given) if is_file(file.source) else file.options  # type: ignore[arg-type]
        return load_test(file.source, options, schema, file.data_dir)

    def dataset(self, data: Any) -> Dataset:
        columns = self._columns()
        if isinstance(data, str | os.PathLike):
            data = load(os.fspath(data), self._options(), self.data_dir)
        elif not isinstance(data, Dataset):
            if not (isinstance(data, tuple | list) and len(data) == 2):
                raise InputError(f"data is a Dataset, a catalogue name, a path or (X, y), not a {type(data).__name__}")
            data = Dataset(*data)
        for role, name in columns.items():
            data = _with_role(data, role, name)
        return with_facts(data, **{role: getattr(self, role) for role in ("groups", "weights") if role not in columns})

    def _options(self) -> ReadOptions:
        columns = self._columns()
        return ReadOptions(group=columns.get("groups"), weight=columns.get("weights"), folds=columns.get("folds"))

    def _columns(self) -> dict[str, str]:
        return {role: name for role in ("groups", "weights", "folds") if isinstance(name := getattr(self, role), str)}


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
