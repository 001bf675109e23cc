"""Model files: a JSON manifest and typed parts in a zip file. Nothing in them is a Python pickle."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from lrml_weka import checks
from lrml_weka.archive import Archive, Content, write_archive
from lrml_weka.data.limits import check_size
from lrml_weka.data.schema import Schema
from lrml_weka.models.manifest import FORMAT, FORMAT_VERSION, opened
from lrml_weka.rankers.base import Ranker
from lrml_weka.rankers.provenance import library_versions
from lrml_weka.rankers.saving import check_can_be_saved, fitted_entry, fitted_ranker
from lrml_weka.rankers.settings import short_name
from lrml_weka.rankers.shared.novelty import Familiar
from lrml_weka.rankers.shared.seen_rows import SeenRows
from lrml_weka.rankers.shared.text import HASHES
from lrml_weka.rankers.training import details_of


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
        "ranker": short_name(ranker),
        "details": details_of(ranker),
        "versions": library_versions(ranker),
        **ranker.schema_.to_json(),
        "model": fitted_entry(ranker, "model", members),
    }
    if familiar := getattr(ranker, "familiar_", None):
        manifest["familiar"] = _familiar_entry(familiar, members)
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
        ranker = fitted_ranker(archive.manifest["model"], archive, schema)
        if archive.manifest.get("familiar"):
            ranker.familiar_ = _familiar(archive, len(schema.features))
        return ranker


def _familiar_entry(familiar: Familiar, members: dict[str, Content]) -> dict[str, Any] | bool:
    """Return the manifest's entry, and add the arrays to `members`. A model that was of format 4 has only True."""
    parts = {**vars(familiar), **(vars(familiar.rows) if familiar.rows else {})}
    members |= {f"familiar/{name}": part for name, part in parts.items() if isinstance(part, np.ndarray)}
    return {name: part for name, part in parts.items() if isinstance(part, int | float | str)} or True


def _familiar(archive: Archive, features: int) -> Familiar:
    def array(name: str, *shape: int | None) -> Any:
        return checks.array(archive.member(f"familiar/{name}"), *shape)

    found = Familiar(array("ranges", features, 2), array("words", None), array("usually_unknown", features))
    if found.words.dtype.kind != "i" or not ((found.words >= 0) & (found.words < HASHES)).all():
        raise ValueError("the words are none that were seen")
    if (entry := archive.manifest["familiar"]) is True:
        return found
    sampled, repeating = float(entry["sampled"]), float(entry["repeating"])
    rows = SeenRows(array("marks", None), int(entry["rows"]), sampled, repeating, str(entry["digest"]))
    if rows.marks.dtype != np.uint8 or not (len(rows.marks) and rows.rows > 0 < sampled <= 1 and 0 <= repeating <= 1):
        raise ValueError("the marks are none that rows left")
    return replace(found, usually_empty=array("usually_empty", features), rows=rows)
