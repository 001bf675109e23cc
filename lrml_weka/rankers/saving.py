"""A fitted ranker as plain settings and arrays, and back. `models` puts those into a file."""

from typing import Any

import numpy as np

from lrml_weka import checks
from lrml_weka.archive import Archive, Content
from lrml_weka.data.schema import Schema, Text, empty_rows
from lrml_weka.errors import InputError
from lrml_weka.rankers import registry
from lrml_weka.rankers.answering import checked_bits
from lrml_weka.rankers.base import Ranker
from lrml_weka.rankers.guarantees.base import Guarded
from lrml_weka.rankers.pairs.ranker import PairModelRanker
from lrml_weka.rankers.registry import is_ours
from lrml_weka.rankers.shared.preparation import Preparation
from lrml_weka.rankers.shared.text import HASHES, Lexicon, Terms
from lrml_weka.rankers.training import check_settings, keep_schema


def check_can_be_saved(ranker: object) -> None:
    """Refuse a ranker that no model file can hold. It need not be fitted, so nobody trains in vain."""
    _unfitted_entry(ranker)


def _unfitted_entry(ranker: object) -> dict[str, Any]:
    if not (isinstance(ranker, Ranker) and is_ours(type(ranker)) and type(ranker).__name__ in registry.CLASSES):
        name = type(getattr(ranker, "estimator", ranker)).__name__
        raise InputError(f"only lrml_weka's own rankers can be saved, not a {name}: use pickle or joblib")
    settings = _saved_settings(ranker)
    if settings.get("ranker") is not None:
        settings["ranker"] = _unfitted_entry(settings["ranker"])
    return {"class": type(ranker).__name__, "settings": settings}


def _saved_settings(ranker: Ranker) -> dict[str, Any]:
    settings = dict(ranker.get_params(deep=False))
    if isinstance(ranker, Guarded):
        # Its way of decoding is that of the ranker inside.
        settings["ranker"] = ranker._wrapped()
    if isinstance(ranker, PairModelRanker):
        if ranker._weka() is None:
            raise InputError(
                f"a model file holds only plain data and Weka's objects, not a {type(ranker.base).__name__}: "
                "save this ranker from Python, with pickle or joblib"
            )
        settings |= {"base": ranker._base_name(), "weka": ranker._weka()}
    return settings


def _unfitted_ranker(entry: dict[str, Any]) -> Ranker:
    settings = dict(entry["settings"])
    if settings.get("ranker") is not None:
        settings["ranker"] = _unfitted_ranker(settings["ranker"])
    if entry["class"] == "MultiLabelRanker":
        settings.setdefault("unranked", "abstain")  # Format 1 knew no other way.
    found: Ranker = registry.ranker_class(registry.CLASSES[entry["class"]])(**settings)
    return found


def fitted_entry(ranker: Ranker, folder: str, members: dict[str, Content]) -> dict[str, Any]:
    """Return the ranker's entry in a manifest, and add the arrays that it names to `members`."""
    parts: dict[str, dict[str, Any]] = {}
    for name, part in ranker._export_parts().items():
        if isinstance(part, Ranker):
            parts[name] = {"model": fitted_entry(part, f"{folder}/{name}", members)}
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


def fitted_ranker(entry: dict[str, Any], archive: Archive, schema: Schema) -> Ranker:
    def read_part(part: dict[str, Any]) -> Any:
        if "model" in part:
            return fitted_ranker(part["model"], archive, schema)
        return part["text"] if "text" in part else archive.member(part["member"])

    ranker = _unfitted_ranker(entry)
    keep_schema(ranker, schema, _preparation(entry, archive, schema))
    check_settings(ranker, len(schema.labels))
    ranker._restore_parts({name: read_part(part) for name, part in entry["parts"].items()})
    # One prediction shows that the parts fit the features and labels that the manifest lists.
    checked_bits(ranker, empty_rows(schema.features, 1))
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
