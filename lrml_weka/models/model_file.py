"""Model files: a JSON manifest and typed parts in a zip file. Nothing in them is a Python pickle."""

from pathlib import Path
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from lrml_weka.archive import Archive, Content, write_archive
from lrml_weka.data.limits import check_size
from lrml_weka.data.schema import Schema, Text, empty_rows
from lrml_weka.errors import InputError
from lrml_weka.models.manifest import FORMAT, FORMAT_VERSION, opened
from lrml_weka.rankers import registry
from lrml_weka.rankers.base import Ranker
from lrml_weka.rankers.registry import is_ours
from lrml_weka.rankers.shared import checks
from lrml_weka.rankers.shared.novelty import Familiar
from lrml_weka.rankers.shared.preparation import Preparation
from lrml_weka.rankers.shared.text import HASHES, Lexicon, Terms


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
    members: dict[str, Content] = {}
    manifest = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "ranker": ranker._short_name(),
        "details": ranker._reported_details(),
        "versions": ranker._library_versions(),
        **ranker.schema_.to_json(),
        "model": _fitted_entry(ranker, "model", members),
    }
    if familiar := getattr(ranker, "familiar_", None):
        members |= {f"familiar/{name}": array for name, array in vars(familiar).items()}
        manifest["familiar"] = True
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
        schema = Schema.from_json(archive.manifest)
        check_size(1, len(schema.labels))
        ranker = _fitted_ranker(archive.manifest["model"], archive, schema)
        if archive.manifest.get("familiar"):
            ranker.familiar_ = _familiar(archive, len(schema.features))
        return ranker


def _familiar(archive: Archive, features: int) -> Familiar:
    ranges, words, unknown = (archive.member(f"familiar/{name}") for name in ("ranges", "words", "usually_unknown"))
    found = Familiar(checks.array(ranges, features, 2), checks.array(words, None), checks.array(unknown, features))
    if found.words.dtype.kind != "i" or not ((found.words >= 0) & (found.words < HASHES)).all():
        raise ValueError("the words are none that were seen")
    return found


def check_can_be_saved(ranker: object) -> None:
    """Needs no fit, so that nobody trains in vain."""
    _unfitted_entry(ranker)


def _unfitted_entry(ranker: object) -> dict[str, Any]:
    if not (isinstance(ranker, Ranker) and is_ours(type(ranker)) and type(ranker).__name__ in registry.CLASSES):
        name = type(getattr(ranker, "estimator", ranker)).__name__
        raise InputError(f"only lrml_weka's own rankers can be saved, not a {name}: use pickle or joblib")
    settings = ranker._saved_settings()
    if settings.get("ranker") is not None:
        settings["ranker"] = _unfitted_entry(settings["ranker"])
    return {"class": type(ranker).__name__, "settings": settings}


def _unfitted_ranker(entry: dict[str, Any]) -> Ranker:
    settings = dict(entry["settings"])
    if settings.get("ranker") is not None:
        settings["ranker"] = _unfitted_ranker(settings["ranker"])
    found: Ranker = registry.ranker_class(registry.CLASSES[entry["class"]])(**settings)
    return found


def _fitted_entry(ranker: Ranker, folder: str, members: dict[str, Content]) -> dict[str, Any]:
    parts: dict[str, dict[str, Any]] = {}
    for name, part in ranker._export_parts().items():
        if isinstance(part, Ranker):
            parts[name] = {"model": _fitted_entry(part, f"{folder}/{name}", members)}
        elif isinstance(part, str):
            parts[name] = {"text": part}
        else:
            members[f"{folder}/{name}"] = part
            parts[name] = {"member": f"{folder}/{name}"}
    how = ranker.preparation_
    for at, lexicon in (how.terms.lexicons if how.terms else {}).items():
        members |= {f"{folder}/terms-{at}/{name}": array for name, array in vars(lexicon).items()}
    terms = {"terms": f"{folder}/terms"} if how.terms else {}
    return {**_unfitted_entry(ranker), "parts": parts, "unranked": how.unranked, **terms}


def _fitted_ranker(entry: dict[str, Any], archive: Archive, schema: Schema) -> Ranker:
    def read_part(part: dict[str, Any]) -> Any:
        if "model" in part:
            return _fitted_ranker(part["model"], archive, schema)
        return part["text"] if "text" in part else archive.member(part["member"])

    ranker = _unfitted_ranker(entry)
    ranker._keep_schema(schema, _preparation(entry, archive, schema))
    ranker._check_decoding()
    ranker._check_own_settings(len(schema.labels))
    ranker._restore_parts({name: read_part(part) for name, part in entry["parts"].items()})
    # One prediction shows that the parts fit the features and labels that the manifest lists.
    ranker._checked_bits(empty_rows(schema.features, 1))
    return ranker


def _preparation(entry: dict[str, Any], archive: Archive, schema: Schema) -> Preparation:
    """Formats 1 and 2 have no text and no unranked labels."""
    unranked = tuple(range(len(schema.labels))[at] for at in entry.get("unranked", ()))
    if "terms" not in entry:
        return Preparation(None, unranked)
    lexicons = {}
    for at in (at for at, feature in enumerate(schema.features) if isinstance(feature, Text)):
        hashes = checks.array(archive.member(f"{entry['terms']}-{at}/hashes"), None)
        effects = checks.array(archive.member(f"{entry['terms']}-{at}/effects"), len(hashes), len(schema.labels))
        if hashes.dtype.kind != "i" or not ((hashes >= 0) & (hashes < HASHES)).all() or not np.isfinite(effects).all():
            raise ValueError("the terms are none that were learnt")
        lexicons[at] = Lexicon(hashes, effects)
    return Preparation(Terms(schema.features, schema.labels, lexicons), unranked)
