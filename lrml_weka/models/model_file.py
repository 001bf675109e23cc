"""Model files: a JSON manifest and typed parts in a zip file. Nothing in them is a Python pickle."""

from pathlib import Path
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from lrml_weka.archive import Archive, Member, write_archive
from lrml_weka.data.limits import check_size
from lrml_weka.data.schema import distinct_names, feature_from_json
from lrml_weka.errors import InputError
from lrml_weka.models.manifest import FORMAT, FORMAT_VERSION, opened
from lrml_weka.rankers import identities, registry
from lrml_weka.rankers.base import Ranker


def save_model(ranker: Ranker, path: str | Path) -> None:
    """Write a fitted ranker, in a format that later releases open.

    An existing file is replaced only once the new one is whole. A model file never names code to import,
    so a foreign ranker or a scikit-learn base is refused: save those with pickle or joblib.
    """
    check_can_be_saved(ranker)
    check_is_fitted(ranker)
    members: dict[str, Member] = {}
    manifest = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "ranker": ranker.describe(),
        "details": ranker.details(),
        "versions": ranker.versions(),
        "features": [feature.to_json() for feature in ranker.features_],
        "named_features": hasattr(ranker, "feature_names_in_"),
        "labels": ranker.labels_,
        "named_labels": hasattr(ranker, "label_names_in_"),
        "reading": getattr(ranker, "reading_", None),
        "model": _fitted_entry(ranker, "model", members),
    }
    write_archive(Path(path), manifest, members)


def load_model(path: str | Path) -> Ranker:
    """Read a file of `save_model` or `lrml fit`. Java objects in it pass through an allow-list of classes."""
    with opened(Path(path)) as archive:
        ranker = _fitted_ranker(archive.manifest["model"], archive)
        ranker.reading_ = archive.manifest.get("reading")
        return ranker


def check_can_be_saved(ranker: object) -> None:
    """Needs no fit, so that nobody trains in vain."""
    _unfitted_entry(ranker)


def _unfitted_entry(ranker: object) -> dict[str, Any]:
    if not (
        isinstance(ranker, Ranker) and identities.is_ours(type(ranker)) and type(ranker).__name__ in registry.CLASSES
    ):
        name = type(getattr(ranker, "estimator", ranker)).__name__
        raise InputError(f"only lrml_weka's own rankers can be saved, not a {name}: use pickle or joblib")
    settings = ranker.saved_settings()
    if settings.get("ranker") is not None:
        settings["ranker"] = _unfitted_entry(settings["ranker"])
    return {"class": type(ranker).__name__, "settings": settings}


def _unfitted_ranker(entry: dict[str, Any]) -> Ranker:
    settings = dict(entry["settings"])
    if settings.get("ranker") is not None:
        settings["ranker"] = _unfitted_ranker(settings["ranker"])
    return registry.ranker_class(registry.CLASSES[entry["class"]])(**settings)


def _fitted_entry(ranker: Ranker, folder: str, members: dict[str, Member]) -> dict[str, Any]:
    parts: dict[str, dict[str, Any]] = {}
    for name, part in ranker.export_parts().items():
        if isinstance(part, Ranker):
            parts[name] = {"model": _fitted_entry(part, f"{folder}/{name}", members)}
        elif isinstance(part, str):
            parts[name] = {"text": part}
        else:
            members[f"{folder}/{name}"] = part
            parts[name] = {"member": f"{folder}/{name}"}
    return {**_unfitted_entry(ranker), "parts": parts}


def _fitted_ranker(entry: dict[str, Any], archive: Archive) -> Ranker:
    def read_part(part: dict[str, Any]) -> Any:
        if "model" in part:
            return _fitted_ranker(part["model"], archive)
        return part["text"] if "text" in part else archive.member(part["member"])

    ranker, manifest = _unfitted_ranker(entry), archive.manifest
    features = tuple(map(feature_from_json, manifest["features"]))
    distinct_names([feature.name for feature in features], 1)
    labels = distinct_names(manifest["labels"], 2)
    check_size(1, len(labels))
    # Format 1 does not say whether the labels had names, but only numbers them where they had none.
    numbered = labels == tuple(f"L{at + 1}" for at in range(len(labels))) and not manifest["named_features"]
    ranker.set_schema(features, labels, manifest["named_features"], manifest.get("named_labels", not numbered))
    ranker.check_reading()
    ranker.check_settings(len(labels))
    ranker.restore_parts({name: read_part(part) for name, part in entry["parts"].items()})
    # One prediction shows that the parts fit the features and labels that the manifest lists.
    ranker.predict_checked(np.zeros((1, len(features))))
    return ranker
