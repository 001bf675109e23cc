"""Model files: a JSON manifest and typed parts in a zip file. Nothing in them is a Python pickle."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from lrml_weka.archive import DAMAGE, Member, read_archive, write_archive
from lrml_weka.data.dataset import Feature
from lrml_weka.errors import InputError, RunError
from lrml_weka.rankers.base import Ranker
from lrml_weka.rankers.catalogue import BASELINES
from lrml_weka.rankers.multilabel import MultiLabelRanker
from lrml_weka.rankers.weka_ranker import WekaRanker

FORMAT = "lrml_weka model"
FORMAT_VERSION = 1
_Classes = Mapping[str, type[Ranker]]


def refuse_foreign(ranker: object) -> None:
    if not type(ranker).__module__.startswith("lrml_weka."):
        raise InputError(f"only lrml_weka's own rankers can be saved, not a {type(ranker).__name__}")


def write_model(ranker: Ranker, path: Path) -> None:
    members: dict[str, Member] = {}
    manifest = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "versions": ranker._versions(),
        "features": [vars(feature) for feature in ranker.features_],
        "named_features": hasattr(ranker, "feature_names_in_"),
        "labels": ranker.labels_,
        "model": _fitted_entry(ranker, "model", members),
    }
    write_archive(path, manifest, members)


def read_model(path: Path, classes: Iterable[type[Ranker]] = (MultiLabelRanker, *BASELINES.values())) -> Ranker:
    try:
        manifest, members = read_archive(path)
        if manifest["format"] != FORMAT:
            raise KeyError("format")
        if manifest["format_version"] > FORMAT_VERSION:
            raise InputError(f"has model format {manifest['format_version']}, which needs a newer lrml_weka")
        return _fitted_ranker(manifest["model"], manifest, members, {kind.__name__: kind for kind in classes})
    except (InputError, RunError) as error:
        raise InputError.at(path, None, str(error)) from error
    except DAMAGE as error:
        reason = getattr(error, "strerror", None)
        cause = f"cannot be read: {reason}" if reason else "is not a model file, or is damaged"
        raise InputError.at(path, None, cause) from error


def _unfitted_entry(ranker: Ranker) -> dict[str, Any]:
    refuse_foreign(ranker)
    settings = ranker._settings()
    if isinstance(ranker, WekaRanker):
        settings |= {"base": ranker._base_name(), "weka": ranker._weka_version()}
    if settings.get("ranker") is not None:
        settings["ranker"] = _unfitted_entry(settings["ranker"])
    return {"class": type(ranker).__name__, "settings": settings}


def _unfitted_ranker(entry: dict[str, Any], classes: _Classes) -> Ranker:
    settings = dict(entry["settings"])
    if settings.get("ranker") is not None:
        settings["ranker"] = _unfitted_ranker(settings["ranker"], classes)
    return classes[entry["class"]](**settings)


def _fitted_entry(ranker: Ranker, folder: str, members: dict[str, Member]) -> dict[str, Any]:
    parts: dict[str, dict[str, Any]] = {}
    for name, part in ranker._export().items():
        if isinstance(part, Ranker):
            parts[name] = {"model": _fitted_entry(part, f"{folder}/{name}", members)}
        elif isinstance(part, str):
            parts[name] = {"text": part}
        else:
            members[f"{folder}/{name}"] = part
            parts[name] = {"member": f"{folder}/{name}"}
    return {**_unfitted_entry(ranker), "parts": parts}


def _fitted_ranker(
    entry: dict[str, Any], manifest: dict[str, Any], members: dict[str, Member], classes: _Classes
) -> Ranker:
    def read_part(part: dict[str, Any]) -> Any:
        if "model" in part:
            return _fitted_ranker(part["model"], manifest, members, classes)
        return part["text"] if "text" in part else members[part["member"]]

    ranker = _unfitted_ranker(entry, classes)
    ranker._restore({name: read_part(part) for name, part in entry["parts"].items()})
    features = tuple(
        Feature(feature["name"], None if feature["values"] is None else tuple(feature["values"]))
        for feature in manifest["features"]
    )
    ranker._set_schema(features, tuple(manifest["labels"]), manifest["named_features"])
    return ranker
