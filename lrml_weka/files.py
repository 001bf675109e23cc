"""Where the package keeps files, and how it writes them."""

import errno
import hashlib
import os
import shutil
import stat
import sys
import tempfile
import threading
import uuid
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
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

    A symbolic link is followed, and a file keeps its permissions. Other hard links keep the old content.
    A pipe or a device is written to.
    """
    with _naming_failures(path):
        old = _writable_status(path)
        if old and not stat.S_ISDIR(old.st_mode) and _must_stay(old):
            with _scratch_in(Path(tempfile.gettempdir()), partial(Path.touch, mode=0o600, exist_ok=False)) as scratch:
                yield scratch
                _copy_into(path, old, scratch)
        else:
            target = Path(os.path.realpath(path))
            target.parent.mkdir(parents=True, exist_ok=True)
            create = partial(Path.touch, mode=0o600 if old else 0o666, exist_ok=False)
            with _scratch_in(target.parent, create) as scratch:
                yield scratch
                if old:
                    _inherit(scratch, old)
                scratch.replace(target)


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Yield a private folder that is gone afterwards. An error names its files as if they were the parent's."""
    with _naming_failures(parent), _scratch_in(parent, partial(Path.mkdir, mode=0o700)) as scratch:
        try:
            yield scratch
        except InputError as error:
            raise InputError(str(error).replace(str(scratch), str(parent))) from error


def move_together(moves: Mapping[Path, Path], removing: Iterable[Path] = ()) -> None:
    """Give finished files their names, and remove others. Ctrl-C waits until all of that is done."""
    for scratch, path in moves.items():
        with _naming_failures(path):
            if old := _writable_status(path):
                _inherit(scratch, old)
            path.parent.mkdir(parents=True, exist_ok=True)

    def move() -> None:
        with _creating:
            for scratch, path in moves.items():
                shutil.move(scratch, os.path.realpath(path), copy_function=shutil.copy)
            for path in removing:
                path.unlink(missing_ok=True)

    # Signals reach only the main thread, which waits for this one on its way out.
    with ThreadPoolExecutor(1) as pool:
        pool.submit(move).result()


@contextmanager
def without_scratch_files() -> Iterator[None]:
    """Clean up for a block that ends the process without unwinding its threads. They can start no further file."""
    is_held = _creating.acquire(timeout=5)
    try:
        for scratch in list(_scratch_files):
            _remove(scratch)
        yield
    finally:
        if is_held:
            _creating.release()


def is_among(path: Path, others: Iterable[Path]) -> bool:
    """Return whether the file is one of the others, under whatever name."""
    return path.is_file() and any(other.is_file() and path.samefile(other) for other in others)


def refuse_overwriting(outputs: Iterable[Path], inputs: Collection[Path]) -> None:
    for output in outputs:
        with _naming_failures(output):
            if is_among(output, inputs):
                raise InputError.at(output, None, "is an input of this command: write elsewhere")


@contextmanager
def _naming_failures(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError.at(path, None, f"cannot be written: {error.strerror or error}") from error


@contextmanager
def _scratch_in(folder: Path, create: Callable[[Path], None]) -> Iterator[Path]:
    scratch = folder / f".{uuid.uuid4().hex}.part"
    try:
        with _creating:
            _scratch_files.add(scratch)
            create(scratch)
        yield scratch
    finally:
        # After Ctrl-C, another thread may still be moving files out of it.
        with _creating:
            _remove(scratch)
            _scratch_files.discard(scratch)


def _remove(scratch: Path) -> None:
    with suppress(OSError):
        if scratch.is_dir():
            shutil.rmtree(scratch)
        else:
            scratch.unlink()


def _writable_status(path: Path) -> os.stat_result | None:
    """Return None for a file that does not exist yet."""
    try:
        old = path.stat()
    except FileNotFoundError:
        return None
    if not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    return old


def _must_stay(old: os.stat_result) -> bool:
    """Return whether this is a stream or an open file without a name, which a new file could not stand in for."""
    return not stat.S_ISREG(old.st_mode) or old.st_nlink == 0 or _standard_stream(old) is not None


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
