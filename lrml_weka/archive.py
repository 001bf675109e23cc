"""A zip file of one JSON manifest, arrays and bytes: the container of models and stored results."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lrml_weka.files import replacing

Member = NDArray[Any] | bytes
#: What reading a damaged archive, or using what it held, can raise.
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    TypeError,
    ValueError,
    NotImplementedError,
    RuntimeError,
    OSError,
)
_MANIFEST = "manifest.json"


def plain_json(value: object) -> str:
    """JSON in which numpy's numbers and arrays, and ranges, count as Python's."""
    return json.dumps(value, sort_keys=True, default=lambda other: np.asarray(other).tolist())


def write_archive(path: Path, manifest: Mapping[str, Any], members: Mapping[str, Member]) -> None:
    with (
        replacing(path) as scratch,
        zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as out,
    ):
        out.writestr(_MANIFEST, plain_json(manifest))
        for name, member in members.items():
            if isinstance(member, bytes):
                out.writestr(f"{name}.bin", member)
            else:
                with out.open(f"{name}.npy", "w", force_zip64=True) as stream:
                    np.lib.format.write_array(stream, member, allow_pickle=False)


def read_archive(path: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    """The manifest and the members. Zip's checksums catch damage."""
    members: dict[str, Member] = {}
    with zipfile.ZipFile(path) as archive:
        manifest = json.loads(archive.read(_MANIFEST))
        for file in archive.namelist():
            name, _, kind = file.rpartition(".")
            if kind == "bin":
                members[name] = archive.read(file)
            elif kind == "npy":
                members[name] = np.lib.format.read_array(io.BytesIO(archive.read(file)), allow_pickle=False)
    return manifest, members
