"""A model file's manifest, which can be read without the rankers or the JVM."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lrml_weka.archive import DAMAGE, Archive
from lrml_weka.data.schema import feature_from_json
from lrml_weka.errors import HeapError, InputError, RunError

FORMAT = "lrml_weka model"
FORMAT_VERSION = 5


@contextmanager
def opened(path: Path) -> Iterator[Archive]:
    """Open a model file. Whatever goes wrong inside the block is blamed on the file."""
    try:
        with Archive(path) as archive:
            if archive.manifest["format"] != FORMAT:
                raise KeyError("format")
            if (version := archive.manifest["format_version"]) > FORMAT_VERSION:
                raise InputError(f"has model format {version}, which needs a newer lrml_weka")
            yield archive
    except HeapError:
        raise
    except (InputError, RunError) as error:
        raise InputError.at(path, None, str(error)) from error
    except DAMAGE as error:
        reason = getattr(error, "strerror", None)
        cause = f"cannot be read: {reason}" if reason else "is not a model file, or is damaged"
        raise InputError.at(path, None, cause) from error


def describe_model(path: Path) -> dict[str, Any]:
    """Return what `lrml inspect` shows. Format 1 lacks the ranker's name, the details and the way of reading."""
    with opened(path) as archive:
        manifest, model = archive.manifest, archive.manifest["model"]
        return {
            "model": str(path),
            "format_version": manifest["format_version"],
            "ranker": str(manifest.get("ranker", model["class"])),
            "settings": dict(model["settings"]),
            "features": [feature_from_json(one).to_json() for one in manifest["features"]],
            "labels": list(map(str, manifest["labels"])),
            **{name: dict(manifest.get(name) or {}) for name in ("reading", "details", "versions")},
        }
