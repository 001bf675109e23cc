"""A fitted model's arrays by name, as a model file holds them."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from lrml_weka.rankers.regret.forest import Forest
from lrml_weka.rankers.regret.kernel import Kernel
from lrml_weka.rankers.shared.scaling import Encoder

_GROUPS = {"inputs": Encoder, "forest": Forest, "kernel": Kernel, "smooth": Forest}


def parts_of(model: Any, prefix: str = "") -> dict[str, Any]:
    """Return a dataclass's arrays, with the prefix before each name. None has no arrays."""
    parts: dict[str, Any] = {}
    for name, part in vars(model).items() if model else ():
        if is_dataclass(part):
            parts |= parts_of(part, f"{prefix}{name}/")
        elif part is not None:
            parts[prefix + name] = part
    return parts


def from_parts(kind: type, parts: Mapping[str, Any], prefix: str = "") -> Any:
    """Return the dataclass that `parts_of` took apart, or None. What an earlier format lacks keeps its default."""
    parts = {name.removeprefix(prefix): part for name, part in parts.items() if name.startswith(prefix)}
    if not parts:
        return None
    parts = {name.replace("/reach", "/bandwidth"): part for name, part in parts.items()}  # Format 3's name.
    if not all(np.isfinite(part).all() for name, part in parts.items() if not name.endswith("inputs/scales")):
        raise ValueError("its numbers are not finite")
    present = {name.partition("/")[0] for name in parts}
    return kind(**{one.name: _part(one.name, parts) for one in fields(kind) if one.name in present})


def _part(name: str, parts: Mapping[str, Any]) -> Any:
    if name not in _GROUPS:
        return parts[name]
    return _GROUPS[name](*(parts[f"{name}/{inner.name}"] for inner in fields(_GROUPS[name])))
