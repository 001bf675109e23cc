"""Set a replication beside the `replication.json` of an earlier one."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lrml_weka.errors import InputError
from lrml_weka.experiments.results import Json
from lrml_weka.thesis.plan import THESIS_SEED

#: Version 1 called a corrected cell that is not the printed one "differs", and had one seed.
FORMAT_VERSION = 2
#: These follow from what was asked for, and say nothing of the machine or the build.
_NOT_COMPARED = ("command", "kernels")
_WANTED = "against (--against) takes a replication.json, as --out writes it"


@dataclass(frozen=True)
class Place:
    """Where a figure stands: in a numbered table, or in "11.6", "ridge", "quoted" or "slides"."""

    table: int | str
    dataset: str
    learner: str
    measure: str
    protocol: str
    seed: int = THESIS_SEED


@dataclass(frozen=True)
class Difference(Place):
    earlier: float | None = None
    measured: float | None = None


@dataclass(frozen=True)
class Against:
    """What differs from an earlier run. A figure that only one of the two has is no difference."""

    file: str
    compared: int
    only_earlier: int
    only_now: int
    differences: list[Difference]
    #: For each part of the environment that both recorded and that differs, the earlier and the present value.
    environment: dict[str, list[str]]

    @property
    def agrees(self) -> bool:
        return self.compared > 0 and not self.differences


@dataclass(frozen=True)
class Earlier:
    path: Path
    figures: Mapping[Place, float | None]
    environment: Mapping[str, str]

    @classmethod
    def read(cls, path: Path) -> "Earlier":
        try:
            result = json.loads(path.read_bytes())
        except OSError as error:
            raise InputError.at(path, None, f"cannot be read: {error.strerror}. {_WANTED}") from error
        except (ValueError, RecursionError) as error:
            raise InputError.at(path, getattr(error, "lineno", None), f"is not valid JSON. {_WANTED}") from error
        try:
            if (version := result["format_version"]) > FORMAT_VERSION and "cells" in result:
                raise InputError.at(path, None, f"has format {version}, from a later lrml_weka: upgrade to read it")
            return cls(path, dict(_figures(result)), dict(_environment(result)))
        except InputError:
            raise
        except (LookupError, TypeError, AttributeError, ValueError) as error:
            raise InputError.at(path, None, f"is not the whole result of a replication. {_WANTED}") from error

    def beside(self, result: Json) -> Against:
        now, environment = dict(_figures(result)), dict(_environment(result))
        shared = [place for place in now if place in self.figures]
        return Against(
            str(self.path),
            compared=len(shared),
            only_earlier=len(self.figures) - len(shared),
            only_now=len(now) - len(shared),
            differences=[
                Difference(**vars(place), earlier=self.figures[place], measured=now[place])
                for place in shared
                if self.figures[place] != now[place]
            ],
            environment={
                name: [self.environment[name], value]
                for name, value in environment.items()
                if self.environment.get(name, value) != value
            },
        )


def _figures(result: Json) -> Iterator[tuple[Place, float | None]]:
    """Yield every measured figure that a report prints, at the four decimals that it prints."""
    for cell in result["cells"]:
        if cell["verdict"] not in ("failed", "not-run"):
            named = {name: cell[name] for name in ("table", "dataset", "learner", "measure", "protocol")}
            for seed, value in enumerate([cell["measured"], *cell.get("by_seed", [])[1:]], start=THESIS_SEED):
                yield Place(**named, seed=seed), _rounded(value)
    for pair in result["abstentions"]["pairs"] if result["abstentions"] else ():
        measure = "abstentions on {}, {}".format(*pair["labels"])
        yield Place("11.6", "vowel", "cc", measure, result["selection"]["protocols"][0]), _rounded(pair["measured"])
    for run in result["ridge"]:
        for measure in ("correctness", "completeness"):
            place = Place("ridge", run["dataset"], run["learner"], f"{measure} at {run['ridge']:g}", run["protocol"])
            yield place, _rounded(run[measure])
    for table, entries in (("quoted", result["reimplementations"]), ("slides", result["slides"])):
        for entry in entries:
            if entry["completeness"] is not None:
                measure = f"{entry['measure']} at {entry['threshold']:g}" if entry["threshold"] else entry["measure"]
                yield (
                    Place(table, entry["dataset"], entry["learner"], measure, "corrected"),
                    _rounded(entry["measured"]),
                )


def _rounded(value: Any) -> float | None:
    return None if value is None else round(float(value), 4)


def _environment(result: Json) -> Iterator[tuple[str, str]]:
    for name, value in result["environment"].items():
        if isinstance(value, dict):
            yield from ((f"{part} ({name})", str(checksum)) for part, checksum in value.items())
        elif name not in _NOT_COMPARED:
            yield name, ", ".join(value) if isinstance(value, list) else str(value)
