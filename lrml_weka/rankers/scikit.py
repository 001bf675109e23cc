"""scikit-learn on demand: importing it takes longer than a small run that has no use for it."""

import importlib
import importlib.metadata
import threading
from functools import cache
from typing import Any

# Its modules import each other, so two threads could each get a half-made one.
_importing = threading.Lock()


def module(name: str) -> Any:
    with _importing:
        return importlib.import_module(f"sklearn.{name}")


@cache
def version() -> str:
    return importlib.metadata.version("scikit-learn")
