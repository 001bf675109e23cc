"""Taking rows and telling data apart, for any record whose arrays have one entry for each row."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

import numpy as np

from lrml_weka.orders.types import Ints

Record = TypeVar("Record")


def taken(record: Record, rows: Ints) -> Record:
    """A dataclass with these rows of all its arrays, also of those in dicts and in parts that have a `take`."""
    parts = {part.name: _taken(getattr(record, part.name), rows) for part in fields(record)}  # type: ignore[arg-type]
    return replace(record, **parts)  # type: ignore[type-var]


def _taken(part: Any, rows: Ints) -> Any:
    if isinstance(part, np.ndarray):
        return part[rows]
    if isinstance(part, dict):
        return {name: _taken(cells, rows) for name, cells in part.items()}
    return part.take(rows) if hasattr(part, "take") else part


def freeze(record: Any) -> None:
    for leaf in _leaves(record):
        if isinstance(leaf, np.ndarray):
            leaf.setflags(write=False)


def fingerprint(record: Any) -> str:
    """SHA-256 of everything in it."""
    digest = hashlib.sha256()
    for leaf in _leaves(record):
        if not isinstance(leaf, np.ndarray):
            digest.update(f"{leaf!r},".encode(errors="backslashreplace"))
            continue
        digest.update(f"{leaf.dtype.kind}{leaf.shape}".encode())
        digest.update(array_bytes(leaf))
    return digest.hexdigest()


def array_bytes(array: np.ndarray[Any, Any]) -> bytes:
    """The same on every machine, and for every kind of NaN."""
    match array.dtype.kind:
        case "b":
            return np.packbits(array).tobytes()
        case "f":
            return np.where(np.isnan(array), np.nan, array).astype("<f8").tobytes()
        case "i" | "u":
            return array.astype("<i8").tobytes()
    return json.dumps(array.tolist()).encode()


def _leaves(part: Any) -> Iterator[Any]:
    if is_dataclass(part):
        part = {"": type(part).__name__, **{one.name: getattr(part, one.name) for one in fields(part)}}
    if isinstance(part, Mapping):
        part = [*part.items()]
    if isinstance(part, list | tuple):
        yield len(part)
        for entry in part:
            yield from _leaves(entry)
    else:
        yield part
