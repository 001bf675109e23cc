"""The ranking methods. A pickle names its classes' modules, so those that have moved stay importable."""

import sys
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any

_MOVED = {
    **{name: f"baselines.{name}" for name in ("consensus", "ensemble", "label_forest", "mallows", "plackett_luce")},
    **{name: f"pairs.{name}" for name in ("multilabel", "pairwise", "plan")},
    "certified": "guarantees.certified",
    "neighbours": "baselines.local",
    "preparation": "shared.preparation",
    "scikit_models": "pairs.scikit",
    "terms": "shared.text",
    "blend.consensus": "blend.member",
    "blend.inputs": "shared.scaling",
}


def _from_new_module(module: str, name: str) -> Any:
    if name.startswith("__"):  # Tools that scan all modules must not set off an import.
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{module}"), name)


for _old, _new in _MOVED.items():
    sys.modules[f"{__name__}.{_old}"] = ModuleType(f"{__name__}.{_old}")
    vars(sys.modules[f"{__name__}.{_old}"])["__getattr__"] = partial(_from_new_module, _new)
