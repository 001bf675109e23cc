"""Taking rows, freezing and fingerprints, for any record whose arrays have one entry for each row."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from lrml_weka.orders.types import Ints

Record = TypeVar("Record")


def taken(record: Record, rows: Ints) -> Record:
    """Return a dataclass with these rows of all its arrays, also of those in dicts and in parts with a `take`."""
    parts = {part.name: _taken(getattr(record, part.name), rows) for part in fields(record)}  # type: ignore[arg-type]
    return replace(record, **parts)  # type: ignore[type-var]


def _taken(part: Any, rows: Ints) -> Any:
    if isinstance(part, np.ndarray):
        return part[rows]
    if isinstance(part, dict):
        return {name: _taken(cells, rows) for name, cells in part.items()}
    return part.take(rows) if hasattr(part, "take") else part


def read_only(part: Record) -> Record:
    """Return an array, a dict or a dataclass whose arrays cannot be written to. The caller's own stay as they are."""
    return cast(Record, _with_arrays(part, _read_only_view))


def writable_copy(part: Record) -> Record:
    """Return a copy of a dataclass, all of whose arrays can be written to."""
    return cast(Record, _with_arrays(part, np.array))


def _read_only_view(array: NDArray[Any]) -> NDArray[Any]:
    if array.flags.writeable:
        array = array.view()
        array.setflags(write=False)
    return array


def _with_arrays(part: Any, change: Callable[[NDArray[Any]], NDArray[Any]]) -> Any:
    if isinstance(part, np.ndarray):
        return change(part)
    if isinstance(part, dict):
        return {name: _with_arrays(cells, change) for name, cells in part.items()}
    if not (is_dataclass(part) and hasattr(part, "take")):
        return part
    parts = {one.name: _with_arrays(getattr(part, one.name), change) for one in fields(part)}
    if all(new is getattr(part, name) for name, new in parts.items()):
        return part
    # The constructor is passed over, since a data set's would make the arrays read-only again.
    other = object.__new__(type(part))
    vars(other).update(parts)
    return other


def fingerprint(record: Any) -> str:
    """Return the SHA-256 of everything in the record."""
    digest = hashlib.sha256()
    for leaf in _leaves(record):
        if not isinstance(leaf, np.ndarray):
            digest.update(f"{leaf!r},".encode(errors="backslashreplace"))
            continue
        digest.update(f"{leaf.dtype.kind}{leaf.shape}".encode())
        digest.update(array_bytes(leaf))
    return digest.hexdigest()


def array_bytes(array: NDArray[Any]) -> bytes:
    """Return bytes that are the same on every machine, and for every kind of NaN."""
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
        names = [one.name for one in fields(part) if one.compare]
        part = {"": type(part).__name__, **{name: getattr(part, name) for name in names}}
    if isinstance(part, Mapping):
        part = [*part.items()]
    if isinstance(part, list | tuple):
        yield len(part)
        for entry in part:
            yield from _leaves(entry)
    else:
        yield part
