"""Check that an installation can do its work."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec

from joblib import cpu_count

from lrml_weka.data.catalogue import benchmarks
from lrml_weka.data.reading.datasets import load
from lrml_weka.errors import LrmlError
from lrml_weka.files import cache_dir, write_text
from lrml_weka.jvm.environment import arithmetic, describe_java, describe_python, heap_bytes
from lrml_weka.rankers.pairs.multilabel import MultiLabelRanker


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    detail: str


def examine() -> list[Check]:
    tests: dict[str, Callable[[], str]] = {
        "package": lambda: ", ".join(f"{name} {value}" for name, value in describe_python().items()),
        "cache": _cache,
        "java": lambda: f"{describe_java('thesis')['java']}, heap {heap_bytes() >> 20:,} MiB, {cpu_count()} cores",
        "thesis weka": lambda: _trains("thesis", "br"),
        "current weka": lambda: _trains("current", "meka.classifiers.multilabel.BR"),
        "data sets": lambda: ", ".join(name for name in benchmarks.CATALOGUE if benchmarks.locate(name)),
        "dask": lambda: "installed" if find_spec("distributed") else "not installed; only --scheduler needs it",
        "arithmetic": _arithmetic,
    }
    checks = []
    for name, test in tests.items():
        try:
            checks.append(Check(name, True, test()))
        except LrmlError as error:
            checks.append(Check(name, False, str(error)))
    return checks


def _arithmetic() -> str:
    if arithmetic().is_thesis:
        return "thesis: Java's exp and log give the thesis's numbers"
    return f"{arithmetic().name}: Java's exp and log differ from the thesis's in the last bit, so use --engine fast"


def _cache() -> str:
    probe = cache_dir() / "doctor.txt"
    write_text(probe, "")
    probe.unlink(missing_ok=True)
    return f"{cache_dir()} is writable"


def _trains(weka: str, learner: str) -> str:
    MultiLabelRanker(learner, weka=weka, engine="mulan").fit(load("iris"))
    found = describe_java(weka)
    versions = ", ".join(f"{name} {found[name]}" for name in ("weka", "mulan", "meka") if name in found)
    return f"{versions}; trains on iris"
