"""Model files: a JSON manifest and typed parts in a zip file. Nothing in them is a Python pickle."""

from pathlib import Path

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
        ranker = fitted_ranker(archive.manifest["model"], archive, schema)
        if archive.manifest.get("familiar"):
            ranker.familiar_ = _familiar(archive, len(schema.features))
        return ranker


def _familiar(archive: Archive, features: int) -> Familiar:
    ranges, words, unknown = (archive.member(f"familiar/{name}") for name in ("ranges", "words", "usually_unknown"))
    found = Familiar(checks.array(ranges, features, 2), checks.array(words, None), checks.array(unknown, features))
    if found.words.dtype.kind != "i" or not ((found.words >= 0) & (found.words < HASHES)).all():
        raise ValueError("the words are none that were seen")
    return found
