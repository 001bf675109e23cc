"""A zip file of one JSON manifest, arrays and bytes: the container of models and stored results."""

import io
import json
import math
import zipfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from lrml_weka.errors import InputError
from lrml_weka.files import replacing

Content = NDArray[Any] | bytes
#: What reading a damaged archive, or using what it held, can raise.
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    AttributeError,
    TypeError,
    ValueError,
    ArithmeticError,
    RuntimeError,
    OSError,
)
_MANIFEST = "manifest.json"
MAX_MANIFEST_BYTES = 64 << 20
#: Past this size, a file may unpack to at most `MAX_INFLATION` times its own. The writer keeps to that.
FREELY_UNPACKED_BYTES = 256 << 20
MAX_INFLATION = 50


def plain_json(value: object) -> str:
    """JSON in which numpy's numbers and arrays, and ranges, count as Python's."""
    return json.dumps(value, sort_keys=True, default=lambda other: np.asarray(other).tolist())


def write_archive(path: Path, manifest: Mapping[str, Any], members: Mapping[str, Content]) -> None:
    with replacing(path) as scratch:
        for compression in (zipfile.ZIP_DEFLATED, zipfile.ZIP_STORED):
            with zipfile.ZipFile(scratch, "w", compression, compresslevel=1) as out:
                out.writestr(_MANIFEST, plain_json(manifest))
                for name, member in members.items():
                    if isinstance(member, bytes):
                        out.writestr(f"{name}.bin", member)
                    else:
                        with out.open(f"{name}.npy", "w", force_zip64=True) as stream:
                            np.lib.format.write_array(stream, member, allow_pickle=False)
            if not _inflates_too_much(out.infolist()):
                return


def is_archive(path: Path) -> bool:
    """A workbook is a zip file too, but has no manifest. A pipe is not opened, since it can be read only once."""
    with suppress(*DAMAGE):
        if path.is_file():
            with zipfile.ZipFile(path) as archive:
                return _MANIFEST in archive.namelist()
    return False


class Archive:
    """Unpacks only the members that are asked for, each once. Zip's checksums catch damage."""

    def __init__(self, path: Path) -> None:
        self._zip = zipfile.ZipFile(path)
        try:
            self._unread = {file.filename.rpartition(".")[0]: file for file in self._zip.infolist()}
            self._read: list[zipfile.ZipInfo] = []
            if self._zip.getinfo(_MANIFEST).file_size > MAX_MANIFEST_BYTES:
                raise InputError(f"its manifest is over the limit of {MAX_MANIFEST_BYTES >> 20} MiB")
            self.manifest: dict[str, Any] = json.loads(self._unpacked(self._zip.getinfo(_MANIFEST)))
        except BaseException:
            self._zip.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._zip.close()

    def member(self, name: str) -> Any:
        file = self._unread.pop(name)
        self._read.append(file)
        if _inflates_too_much(self._read):
            raise InputError(
                f"it unpacks to over {FREELY_UNPACKED_BYTES >> 20} MiB and over {MAX_INFLATION} times its size. "
                "If you trust it, pack it again without compression, as with `zip -0`"
            )
        return self._unpacked(file) if file.filename.endswith(".bin") else _array(self._unpacked(file))

    def _unpacked(self, file: zipfile.ZipInfo) -> bytes:
        with self._zip.open(file) as stream:
            return stream.read(file.file_size + 1)


def _inflates_too_much(files: list[zipfile.ZipInfo]) -> bool:
    unpacked, packed = sum(file.file_size for file in files), sum(file.compress_size for file in files)
    return unpacked > max(FREELY_UNPACKED_BYTES, MAX_INFLATION * packed)


def _array(content: bytes) -> NDArray[Any]:
    """numpy would allocate whatever size a header claims."""
    stream = io.BytesIO(content)
    if np.lib.format.read_magic(stream) != (1, 0):
        raise ValueError("not an array as we write them")
    shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
    if math.prod(shape) * dtype.itemsize > len(content):
        raise ValueError("an array is cut short")
    stream.seek(0)
    return np.lib.format.read_array(stream, allow_pickle=False)
