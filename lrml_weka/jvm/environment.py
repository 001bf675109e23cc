"""The record of what really ran."""

import platform
from dataclasses import dataclass
from functools import cache
from typing import Any

from lrml_weka.jvm import jars
from lrml_weka.jvm.calls import ClassFinder, call
from lrml_weka.version import __version__


@dataclass(frozen=True)
class Arithmetic:
    """Which `exp` and `log` the JVM has: Java leaves their last bit to the processor."""

    #: "thesis", "fdlibm", or "other-" and a digest of their results.
    name: str
    is_thesis: bool


@cache
def arithmetic() -> Arithmetic:
    name = call("thesis", lambda find: str(find("lrml.fast.math.Arithmetic").name()))
    return Arithmetic(name, is_thesis=name == "thesis")


def describe_python() -> dict[str, Any]:
    return {
        "lrml_weka": __version__,
        "python": platform.python_version(),
        "platform": f"{platform.system()} {platform.machine()}",
    }


@cache
def describe_java(weka: str) -> dict[str, Any]:
    def ask(find: ClassFinder) -> tuple[str, str, str]:
        source = find("weka.core.Instances").class_.getProtectionDomain().getCodeSource().getLocation()
        return (
            str(find("java.lang.System").getProperty("java.version")),
            str(source.getPath()).rpartition("/")[2],
            str(find("weka.core.Version").VERSION).strip(),
        )

    java, loaded_jar, own_name = call(weka, ask)
    versions = {parts[1]: parts[2] for jar in jars.class_path(weka) if len(parts := jar.coordinates.split(":")) == 3}
    return {
        "java": java,
        "arithmetic": arithmetic().name,
        # The published 3.7.10 jar calls itself 3.7.11-SNAPSHOT, so it goes by its coordinates.
        "weka": versions["weka-dev"] if loaded_jar.startswith("weka-dev-") else own_name,
        **{library: versions[library] for library in ("mulan", "meka") if library in versions},
        "jars": jars.checksums(weka),
    }


def held_bytes() -> int:
    """What is left on the heap after a full collection."""

    def collect(find: ClassFinder) -> int:
        java = find("java.lang.Runtime").getRuntime()
        java.gc()
        return int(java.totalMemory() - java.freeMemory())

    return call("thesis", collect)


def heap_bytes() -> int:
    return call("thesis", lambda find: int(find("java.lang.Runtime").getRuntime().maxMemory()))
