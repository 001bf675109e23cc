"""Put the pinned jars, the compiled bridge and the bundled data into the package."""

import json
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

JAVA = Path(__file__).resolve().parent
ROOT = JAVA.parent
sys.path.insert(0, str(JAVA))

import maven  # noqa: E402


def build() -> None:
    folder = ROOT / "lrml_weka" / "_jars"
    jars = {name: maven.fetch_pinned(name, folder) for name in maven.pinned_libraries()}
    jars["lrml:lrml-bridge"] = build_bridge(list(jars.values()), folder)
    for stale in set(folder.glob("*.jar")) - set(jars.values()):
        stale.unlink()
    index = [{"coordinates": name, "file": jar.name, "sha256": maven.sha256_of(jar)} for name, jar in jars.items()]
    (folder / "jars.json").write_text(json.dumps(index, indent=1), encoding="utf-8")
    shutil.copy(JAVA / "NOTICE.md", folder)
    bundled = ROOT / "lrml_weka" / "_arff"
    shutil.rmtree(bundled, ignore_errors=True)
    shutil.copytree(ROOT / "arff", bundled)


def build_bridge(libraries: list[Path], folder: Path) -> Path:
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        classes, jar = Path(scratch, "classes"), Path(scratch, "lrml-bridge.jar")
        maven.compile_java(JAVA / "src" / "main" / "java", libraries, classes, ROOT / "build" / "tools")
        # Sorted, undated and uncompressed, so that every machine builds the same bytes.
        with zipfile.ZipFile(jar, "w") as archive:
            for name in sorted(path.relative_to(classes).as_posix() for path in classes.rglob("*.class")):
                entry = zipfile.ZipInfo(name)
                entry.create_system = 3
                archive.writestr(entry, (classes / name).read_bytes())
        return jar.replace(folder / jar.name)


class JavaBuildHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        try:
            build()
        except maven.BuildError as error:
            raise SystemExit(str(error)) from None


if __name__ == "__main__":
    build()
