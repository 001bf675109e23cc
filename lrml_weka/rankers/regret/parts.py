"""A fitted model's arrays by name, as a model file holds them."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from lrml_weka.rankers.regret.forest import Forest
from lrml_weka.rankers.regret.kernel import Kernel
from lrml_weka.rankers.shared.scaling import Encoder

_GROUPS = {"inputs": Encoder, "forest": Forest, "kernel": Kernel, "smooth": Forest}


def parts_of(model: Any) -> dict[str, Any]:
    parts: dict[str, Any] = {}
    for name, part in vars(model).items():
        if is_dataclass(part):
            parts |= {f"{name}/{inner}": array for inner, array in vars(part).items()}
        elif part is not None:
            parts[name] = part
    return parts


def from_parts(kind: type, parts: Mapping[str, Any]) -> Any:
    """Return the dataclass that `parts_of` took apart. What an earlier format lacks keeps its default."""
    parts = {name.replace("/reach", "/bandwidth"): part for name, part in parts.items()}  # Format 3's name.
    if not all(np.isfinite(part).all() for name, part in parts.items() if name != "inputs/scales"):
        raise ValueError("its numbers are not finite")
    present = {name.partition("/")[0] for name in parts}
    return kind(**{one.name: _part(one.name, parts) for one in fields(kind) if one.name in present})


def _part(name: str, parts: Mapping[str, Any]) -> Any:
    if name not in _GROUPS:
        return parts[name]
    return _GROUPS[name](*(parts[f"{name}/{inner.name}"] for inner in fields(_GROUPS[name])))
