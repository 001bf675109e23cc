"""Put a whole report into a folder, in the place of the earlier one and beside the user's own files."""

import json
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lrml_weka import files
from lrml_weka.errors import InputError

PAGE = "report.html"
#: Names each file of the report with its SHA-256, so that the next run can tell them from the user's.
CONTENTS = ".lrml-report.json"
FORMAT_VERSION = 1


@contextmanager
def report_folder(folder: Path, inputs: Collection[Path] = ()) -> Iterator[Path]:
    """Yield an empty folder whose files reach `folder` only if the block finishes. `inputs` are never touched."""
    files.prepare_folder(folder)
    with files.scratch_folder(folder) as draft:
        yield draft
        written = sorted(path for path in draft.rglob("*") if path.is_file())
        new = {path.relative_to(draft).as_posix(): files.sha256_of(path) for path in written}
        check_folder(folder, new, inputs)
        outdated = [
            folder / name
            for name, checksum in _earlier_files(folder).items()
            if name not in new and _is_unchanged(folder / name, checksum) and not files.is_among(folder / name, inputs)
        ]
        files.write_text(draft / CONTENTS, json.dumps({"format_version": FORMAT_VERSION, "files": new}, indent=1))
        files.move_together({draft / name: folder / name for name in (*new, CONTENTS)}, removing=outdated)
    for emptied in {path.parent for path in outdated} - {folder}:
        with suppress(OSError):
            emptied.rmdir()


def check_folder(folder: Path | None, names: Iterable[str], inputs: Collection[Path] = ()) -> None:
    """Refuse a folder in which files of these names cannot be written, or would replace an input or a user's file."""
    if folder is None:
        return
    files.prepare_folder(folder)
    taken = [name for name in names if (folder / name).exists()]
    files.refuse_overwriting([folder / name for name in taken], inputs)
    earlier = _earlier_files(folder)
    # A report without its list of contents is known by its page.
    is_unlisted_report = not earlier and (folder / PAGE).is_file()
    for name in taken:
        if not (folder / name).is_file() or not (name in earlier or is_unlisted_report):
            raise InputError.at(folder / name, None, "is no file of an earlier report: move it, or name another folder")


def _earlier_files(folder: Path) -> dict[str, str]:
    try:
        listed = json.loads((folder / CONTENTS).read_bytes())["files"].items()
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return {}
    return {name: checksum for name, checksum in listed if not Path(name).anchor and ".." not in Path(name).parts}


def _is_unchanged(path: Path, checksum: str) -> bool:
    """A file that the user has edited is theirs."""
    return path.is_file() and files.sha256_of(path) == checksum
