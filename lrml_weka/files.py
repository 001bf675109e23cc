"""Where the package keeps files, and how it writes them."""

import errno
import hashlib
import itertools
import os
import shutil
import stat
import sys
import tempfile
import threading
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

from lrml_weka.errors import InputError

_scratch_files: set[Path] = set()
# Re-entrant, because a signal's handler can interrupt the thread that holds it.
_creating = threading.RLock()


def cache_dir() -> Path:
    chosen = os.environ.get("LRML_CACHE_DIR")
    return Path(chosen).expanduser().absolute() if chosen else platformdirs.user_cache_path("lrml_weka")


def optional_path(path: str | Path | None) -> Path | None:
    return None if path is None else Path(path)


def sha256_of(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path whose content reaches `path` only if the block finishes.

    A link is followed, and a file keeps its permissions. A pipe or a device is written to.
    """
    try:
        old = _status(path)
        if old and not os.access(path, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        if old and not stat.S_ISDIR(old.st_mode) and _must_stay(old):
            with _scratch_in(Path(tempfile.gettempdir()), mode=0o600) as scratch:
                yield scratch
                _copy_into(path, old, scratch)
        else:
            target = Path(os.path.realpath(path))
            target.parent.mkdir(parents=True, exist_ok=True)
            with _scratch_in(target.parent, mode=0o600 if old else 0o666) as scratch:
                yield scratch
                if old:
                    _inherit(scratch, old)
                scratch.replace(target)
    except OSError as error:
        raise InputError.at(path, None, f"cannot be written: {error.strerror or error}") from error


def remove_scratch_files() -> None:
    """For a process that is about to end without unwinding its threads. They can start no further file."""
    _creating.acquire(timeout=1)
    for scratch in list(_scratch_files):
        with suppress(OSError):
            scratch.unlink()


def refuse_overwriting(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    for output, source in itertools.product(outputs, inputs):
        with suppress(OSError):
            if output.is_file() and output.samefile(source):
                raise InputError.at(output, None, "is an input of this command: write to another file")


@contextmanager
def _scratch_in(folder: Path, mode: int) -> Iterator[Path]:
    scratch = folder / f".{uuid.uuid4().hex}.part"
    try:
        with _creating:
            _scratch_files.add(scratch)
            scratch.touch(mode, exist_ok=False)
        yield scratch
    finally:
        scratch.unlink(missing_ok=True)
        _scratch_files.discard(scratch)


def _status(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except FileNotFoundError:
        return None


def _must_stay(old: os.stat_result) -> bool:
    """Whether a new file of this name would not reach those who know the old one."""
    return not stat.S_ISREG(old.st_mode) or old.st_nlink != 1 or _standard_stream(old) is not None


def _standard_stream(file: os.stat_result) -> int | None:
    """`/dev/stdout` can lead to a file that the shell has opened, perhaps to append to it."""
    for descriptor in (1, 2):
        with suppress(OSError):
            if file.st_ino and os.path.samestat(file, os.fstat(descriptor)):
                return descriptor
    return None


def _copy_into(path: Path, old: os.stat_result, scratch: Path) -> None:
    descriptor = _standard_stream(old)
    with scratch.open("rb") as source, os.fdopen(os.dup(descriptor), "wb") if descriptor else path.open("wb") as sink:
        shutil.copyfileobj(source, sink)


def _inherit(scratch: Path, old: os.stat_result) -> None:
    if sys.platform != "win32":
        for owner in (-1, old.st_uid):  # Only root may give a file away, but anyone may keep its group.
            with suppress(OSError):
                os.chown(scratch, owner, old.st_gid)
    with suppress(PermissionError):  # Some file systems have no permissions.
        scratch.chmod(stat.S_IMODE(old.st_mode))


def write_text(path: Path, text: str) -> None:
    """Write UTF-8 with the same line ends on every platform, all or nothing."""
    with replacing(path) as scratch:
        scratch.write_bytes(text.encode("utf-8"))


def prepare_folder(folder: Path | None) -> None:
    """Find out now, rather than after a long run, that the results cannot be written."""
    try:
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"{folder}: cannot be written to as a folder: {error.strerror}") from error
