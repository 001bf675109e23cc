"""Let a command take a dataclass of flags as one argument."""

import dataclasses
import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

#: Ends the titles of the help's last panels.
RARE = ": less common"


def with_flag_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Typer sees each field of such an argument as a flag of its own."""
    signature = inspect.signature(command)
    groups = {name: p.annotation for name, p in signature.parameters.items() if dataclasses.is_dataclass(p.annotation)}
    flags = [
        flag.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for name, parameter in signature.parameters.items()
        for flag in (inspect.signature(groups[name]).parameters.values() if name in groups else [parameter])  # type: ignore[arg-type]
    ]

    flags.sort(key=_is_rare)

    @wraps(command)
    def gathering(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{field.name: values.pop(field.name) for field in dataclasses.fields(group)})  # type: ignore[operator]
        command(**values)

    gathering.__signature__ = signature.replace(parameters=flags)  # type: ignore[attr-defined]
    gathering.__annotations__ = {flag.name: flag.annotation for flag in flags}
    return gathering


def _is_rare(flag: inspect.Parameter) -> bool:
    panels = (getattr(note, "rich_help_panel", None) for note in getattr(flag.annotation, "__metadata__", ()))
    return any(str(panel).endswith(RARE) for panel in panels)
