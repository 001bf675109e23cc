"""What the columns of a data set are. A fitted ranker keeps its schema, and every later input passes through it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lrml_weka.data.options import DEFAULTS, ReadOptions
from lrml_weka.orders.types import Bools

if TYPE_CHECKING:
    from lrml_weka.data.matching.new_rows import NewRows

#: Shape (rows, features). Floats, with NaN for a missing value; objects if a feature is text.
Rows: TypeAlias = NDArray[Any]


@dataclass(frozen=True)
class Feature:
    name: str
    #: A nominal feature's value names, in their declared order.
    values: tuple[str, ...] | None = None

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name, "values": self.values}


class Numeric(Feature):
    """A cell is a float."""


class Nominal(Feature):
    """A cell is its value's index."""

    values: tuple[str, ...]


class Text(Feature):
    """A cell is a `str`, which is empty where the text is missing."""

    def to_json(self) -> dict[str, Any]:
        return {**super().to_json(), "kind": "text"}


def feature_of(name: str, values: Sequence[str] | None = None) -> Feature:
    """Return a nominal feature with these values, or a numeric one if there is none."""
    return Nominal(name, tuple(values)) if values else Numeric(name)


def feature_from_json(stored: Mapping[str, Any]) -> Feature:
    if stored.get("kind") == "text":
        return Text(stored["name"])
    values = stored["values"]
    return Numeric(stored["name"]) if values is None else Nominal(stored["name"], distinct_names(values, 1))


def distinct_names(names: Any, at_least: int) -> tuple[str, ...]:
    """Return names from a model file, checked."""
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise ValueError("names are a list of texts")
    if not at_least <= len(names) == len(set(names)):
        raise ValueError("names are absent or repeated")
    return tuple(names)


def per_label_name(column: str, label: str) -> str:
    return f"{column}_{label}"


def per_label_names(columns: Sequence[str], labels: Sequence[str]) -> dict[str, tuple[str, ...]]:
    return {column: tuple(per_label_name(column, label) for label in labels) for column in columns}


def option_labels(count: int) -> tuple[str, ...]:
    """Return the labels that stand for options without names."""
    return tuple(f"option {place + 1}" for place in range(count))


def has_text(features: Sequence[Feature]) -> bool:
    return any(isinstance(feature, Text) for feature in features)


def empty_rows(features: Sequence[Feature], count: int) -> Rows:
    """Return rows in which every number is 0, every nominal value the first, and every text empty."""
    x: Rows = np.zeros((count, len(features)), object if has_text(features) else np.float64)
    for at, feature in enumerate(features):
        if isinstance(feature, Text):
            x[:, at] = ""
    return x


@dataclass(frozen=True)
class Schema:
    features: tuple[Feature, ...]
    labels: tuple[str, ...]
    #: False where a Python caller gave an array, whose columns we only numbered.
    named_features: bool = True
    named_labels: bool = True
    #: Whether a Python caller gave the features as a data frame, which their own estimator then gets too.
    from_frame: bool = field(default=False, compare=False)
    #: The names of the columns that became the `groups`, `weights` or `folds`, by those words.
    roles: Mapping[str, str] = field(default_factory=dict, compare=False)
    #: In a survey, the question that each feature answers, by the feature's name.
    questions: Mapping[str, str] = field(default_factory=dict, compare=False)
    #: How the training table was read, without its paths. It has no header where the data were `X` and `y`.
    reading: ReadOptions = field(default=DEFAULTS, compare=False)
    #: For each column of `--per-label`: the features that it became, one for each label.
    per_label: Mapping[str, tuple[str, ...]] = field(default_factory=dict, compare=False)
    #: Whether the labels are only places in a row, as those of `--long chosen` are.
    nameless_options: bool = field(default=False, compare=False)
    #: The numeric features that hold milliseconds since 1970.
    dates: tuple[str, ...] = field(default=(), compare=False)
    #: Whether the labels' costs or scores were durations, and so are milliseconds.
    values_are_durations: bool = field(default=False, compare=False)
    #: The column whose persons became the groups, though nobody had declared it.
    persons: str | None = field(default=None, compare=False)
    #: The columns that the reader left out by itself, such as text that differs in nearly every row.
    set_aside: tuple[str, ...] = field(default=(), compare=False)

    def transform(
        self, source: Any, given: ReadOptions = DEFAULTS, unseen: str = "refuse", model: str = "the model"
    ) -> "NewRows":
        """Return new rows that are matched to these features, typed and checked, with their offers.

        `source` is a path, a data frame, an array or a data set. It is read as the training data were, as far as that
        fits; what is `given` for a file must fit. `unseen` is "refuse" or "missing", for a new nominal value.
        """
        from lrml_weka.data.matching.new_rows import matched  # It needs all the readers, which need this module.

        return matched(source, self, given, unseen, model)

    def label_columns(self) -> dict[str, list[int]]:
        """Return, for each column of `--per-label`, where each label's feature stands."""
        places = {feature.name: at for at, feature in enumerate(self.features)}
        whole = {name: made for name, made in self.per_label.items() if places.keys() >= set(made)}
        columns = {name: [places[one] for one in made] for name, made in whole.items()}
        # A model file keeps `per_label` in another order.
        return dict(sorted(columns.items(), key=lambda item: item[1]))

    def row_columns(self) -> list[int]:
        """Return where the features stand that describe a whole row, and not one label."""
        own = {at for columns in self.label_columns().values() for at in columns}
        return [at for at in range(len(self.features)) if at not in own]

    def without_unoffered(self, x: Rows, offered: Bools | None) -> Rows:
        """Return the rows in which a label that is not on offer has no features."""
        if offered is None or not self.per_label:
            return x
        x = x.copy()
        for columns in self.label_columns().values():
            x[:, columns] = np.where(offered, x[:, columns], np.nan)
        return x

    def with_options(self, count: int) -> "Schema":
        """Return a schema of nameless options that has at least so many. Their further features come last."""
        labels = option_labels(max(count, len(self.labels)))
        added = [
            replace(self.features[columns[0]], name=per_label_name(name, label))
            for name, columns in self.label_columns().items()
            for label in labels[len(self.labels) :]
        ]
        per_label = per_label_names(list(self.per_label), labels)
        return replace(self, features=(*self.features, *added), labels=labels, per_label=per_label)

    def with_options_in(self, headings: Collection[str]) -> "Schema":
        """Return a schema of nameless options that has all those whose features are among the headings."""
        count = len(self.labels)
        while any(per_label_name(name, option_labels(count + 1)[-1]) in headings for name in self.per_label):
            count += 1
        return self.with_options(count)

    def to_json(self) -> dict[str, Any]:
        """Return the part of a model file's manifest that describes the columns."""
        return {
            "features": [feature.to_json() for feature in self.features],
            "questions": dict(self.questions),
            "named_features": self.named_features,
            "labels": self.labels,
            "named_labels": self.named_labels,
            "reading": self.reading.to_json() or None,
            "per_label": dict(self.per_label),
            "nameless_options": self.nameless_options,
            "dates": self.dates,
            "persons": self.persons,
            "values_are_durations": self.values_are_durations,
        }

    @classmethod
    def from_json(cls, manifest: Mapping[str, Any]) -> "Schema":
        """Read a manifest of any format. Damage raises `ValueError`, `KeyError` or `TypeError`."""
        features, labels = tuple(map(feature_from_json, manifest["features"])), distinct_names(manifest["labels"], 2)
        names = distinct_names([feature.name for feature in features], 0)
        # Format 1 does not say whether the labels had names, but only numbers them where they had none.
        numbered = labels == tuple(f"L{at + 1}" for at in range(len(labels))) and not manifest["named_features"]
        per_label = {str(name): tuple(made) for name, made in dict(manifest.get("per_label", {})).items()}
        if any(len(made) != len(labels) or not set(made) <= set(names) for made in per_label.values()):
            raise ValueError("the labels' features are not among the features")
        reading = ReadOptions.from_json(manifest.get("reading"))
        return cls(
            features,
            labels,
            bool(manifest["named_features"]),
            bool(manifest.get("named_labels", not numbered)),
            questions={str(name): str(text) for name, text in dict(manifest.get("questions", {})).items()},
            reading=reading,
            per_label=per_label,
            nameless_options=bool(manifest.get("nameless_options")),
            dates=reading.header.dates if reading.header else tuple(map(str, manifest.get("dates", ()))),
            persons=str(manifest.get("persons") or "") or None,
            values_are_durations=bool(manifest.get("values_are_durations")),
        )
