"""Which jars make up each Weka version. Nothing here starts the JVM."""

import importlib.metadata
import json
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from lrml_weka.errors import InputError, RunError
from lrml_weka.files import sha256_of

WEKA_VERSIONS = ("thesis", "current")
_FOLDER = Path(__file__).parents[1] / "_jars"
_ARTIFACTS = {
    "thesis": ("weka-dev", "pentaho-package-manager", "java-cup", "mulan", "lrml-bridge"),
    "current": ("mulan", "meka", "mst", "lrml-bridge"),
}
_WRAPPER = "python-weka-wrapper3"


@dataclass(frozen=True)
class Jar:
    coordinates: str
    path: Path
    sha256: str


def wrapper_jar_paths() -> list[Path]:
    # Found through the metadata, since importing the wrapper would configure root logging.
    return sorted(Path(str(importlib.metadata.distribution(_WRAPPER).locate_file("weka/lib"))).glob("*.jar"))


@cache
def class_path(weka: str) -> tuple[Jar, ...]:
    wrapper = f"{_WRAPPER}:{importlib.metadata.version(_WRAPPER)}"
    current = [] if weka == "thesis" else wrapper_jar_paths()
    return (
        *(Jar(wrapper, path, sha256_of(path)) for path in current),
        *(_shipped(artifact) for artifact in _ARTIFACTS[weka]),
        *_extra(),
    )


def checksums(weka: str) -> dict[str, str]:
    return {jar.path.name: jar.sha256 for jar in class_path(weka)}


def _shipped(artifact: str) -> Jar:
    try:
        index = json.loads((_FOLDER / "jars.json").read_text(encoding="utf-8"))
        entry = next(entry for entry in index if entry["coordinates"].split(":")[1] == artifact)
        jar = Jar(entry["coordinates"], _FOLDER / entry["file"], sha256_of(_FOLDER / entry["file"]))
    except OSError as error:
        raise RunError(f"{error.filename} is missing: install lrml_weka again") from error
    if jar.sha256 != entry["sha256"]:
        raise RunError(f"{jar.path} is damaged: install lrml_weka again")
    return jar


def _extra() -> list[Jar]:
    paths = [Path(name).absolute() for name in os.environ.get("LRML_EXTRA_JARS", "").split(os.pathsep) if name]
    for path in paths:
        if not path.is_file():
            raise InputError.at(path, None, "is named in LRML_EXTRA_JARS, but is not a file")
    return [Jar("extra", path, sha256_of(path)) for path in paths]
