"""Model files: a JSON manifest and typed parts in a zip file. Nothing in them is a Python pickle."""

from pathlib import Path
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from lrml_weka.archive import Archive, Member, write_archive
from lrml_weka.data.limits import check_size
from lrml_weka.data.schema import Schema, Text, distinct_names, empty_rows, feature_from_json
from lrml_weka.errors import InputError
from lrml_weka.models.manifest import FORMAT, FORMAT_VERSION, opened
from lrml_weka.rankers import checks, decoding, fitting, identities, naming, registry, storing
from lrml_weka.rankers.base import Ranker
from lrml_weka.rankers.hooks import call, is_ours
from lrml_weka.rankers.preparation import Preparation, preparation_of
from lrml_weka.rankers.terms import HASHES, Lexicon, Terms


def save_model(ranker: Ranker, path: str | Path) -> None:
    """Write a fitted ranker, in a format that later releases open.

    An existing file is replaced only once the new one is whole. A model file never names code to import,
    so a foreign ranker or a scikit-learn base is refused: save those with pickle or joblib.

    Parameters
    ----------
    ranker : Ranker
    path : str or path

    Returns
    -------
    None
    """
    check_can_be_saved(ranker)
    check_is_fitted(ranker)
    members: dict[str, Member] = {}
    manifest = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "ranker": naming.describe(ranker),
        "details": call(ranker, "details"),
        "versions": identities.versions(ranker),
        "features": [feature.to_json() for feature in ranker.schema_.features],
        "questions": dict(ranker.schema_.questions),
        "named_features": hasattr(ranker, "feature_names_in_"),
        "labels": ranker.labels_,
        "named_labels": hasattr(ranker, "label_names_in_"),
        "reading": getattr(ranker, "reading_", None),
        "model": _fitted_entry(ranker, "model", members),
    }
    write_archive(Path(path), manifest, members)


def load_model(path: str | Path) -> Ranker:
    """Read a file of `save_model` or `lrml fit`. Java objects in it pass through an allow-list of classes.

    Parameters
    ----------
    path : str or path

    Returns
    -------
    Ranker
        Fitted, as it was saved.
    """
    with opened(Path(path)) as archive:
        ranker = _fitted_ranker(archive.manifest["model"], archive)
        ranker.reading_ = archive.manifest.get("reading")
        return ranker


def check_can_be_saved(ranker: object) -> None:
    """Needs no fit, so that nobody trains in vain."""
    _unfitted_entry(ranker)


def _unfitted_entry(ranker: object) -> dict[str, Any]:
    if not (isinstance(ranker, Ranker) and is_ours(type(ranker)) and type(ranker).__name__ in registry.CLASSES):
        name = type(getattr(ranker, "estimator", ranker)).__name__
        raise InputError(f"only lrml_weka's own rankers can be saved, not a {name}: use pickle or joblib")
    settings = storing.saved_settings(ranker)
    if settings.get("ranker") is not None:
        settings["ranker"] = _unfitted_entry(settings["ranker"])
    return {"class": type(ranker).__name__, "settings": settings}


def _unfitted_ranker(entry: dict[str, Any]) -> Ranker:
    settings = dict(entry["settings"])
    if settings.get("ranker") is not None:
        settings["ranker"] = _unfitted_ranker(settings["ranker"])
    found: Ranker = registry.ranker_class(registry.CLASSES[entry["class"]])(**settings)
    return found


def _fitted_entry(ranker: Ranker, folder: str, members: dict[str, Member]) -> dict[str, Any]:
    parts: dict[str, dict[str, Any]] = {}
    for name, part in storing.export_parts(ranker).items():
        if isinstance(part, Ranker):
            parts[name] = {"model": _fitted_entry(part, f"{folder}/{name}", members)}
        elif isinstance(part, str):
            parts[name] = {"text": part}
        else:
            members[f"{folder}/{name}"] = part
            parts[name] = {"member": f"{folder}/{name}"}
    how = preparation_of(ranker)
    for at, lexicon in (how.terms.lexicons if how.terms else {}).items():
        members |= {f"{folder}/terms-{at}/{name}": array for name, array in vars(lexicon).items()}
    terms = {"terms": f"{folder}/terms"} if how.terms else {}
    return {**_unfitted_entry(ranker), "parts": parts, "unranked": how.unranked, **terms}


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
    fitting.set_schema(ranker, features, labels, manifest["named_features"], manifest.get("named_labels", not numbered))
    fitting.set_preparation(ranker, _preparation(entry, archive, ranker.schema_))
    decoding.check_reading(ranker)
    call(ranker, "check_settings", len(labels))
    storing.restore_parts(ranker, {name: read_part(part) for name, part in entry["parts"].items()})
    # One prediction shows that the parts fit the features and labels that the manifest lists.
    fitting.predict_checked(ranker, empty_rows(features, 1))
    return ranker


def _preparation(entry: dict[str, Any], archive: Archive, schema: Schema) -> Preparation:
    """Formats 1 and 2 have no text, unranked labels or questions."""
    questions = {str(name): str(text) for name, text in dict(archive.manifest.get("questions", {})).items()}
    unranked = tuple(range(len(schema.labels))[at] for at in entry.get("unranked", ()))
    if "terms" not in entry:
        return Preparation(None, unranked, questions)
    lexicons = {}
    for at in (at for at, feature in enumerate(schema.features) if isinstance(feature, Text)):
        hashes = checks.array(archive.member(f"{entry['terms']}-{at}/hashes"), None)
        effects = checks.array(archive.member(f"{entry['terms']}-{at}/effects"), len(hashes), len(schema.labels))
        if hashes.dtype.kind != "i" or not ((hashes >= 0) & (hashes < HASHES)).all() or not np.isfinite(effects).all():
            raise ValueError("the terms are none that were learnt")
        lexicons[at] = Lexicon(hashes, effects)
    return Preparation(Terms(schema.features, schema.labels, lexicons), unranked, questions)
