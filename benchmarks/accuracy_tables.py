"""The tables of docs/accuracy.md, from the files of accuracy.py and incomplete.py, and the published figures."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

Json = dict[str, Any]


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(line)} |\n" for line in [header, ["---"] * len(header), *rows])


def _with_means(header: Sequence[str], rows: dict[str, list[float | None]]) -> str:
    columns = [[value for value in column if value is not None] for column in zip(*rows.values(), strict=True)]
    means = [
        fmean(column) if len(column) == len(rows) and name != "standard error" else None
        for name, column in zip(header[1:], columns, strict=True)
    ]
    lines = {**rows, "mean": means}.items()
    return table(header, ([name, *("" if at is None else f"{at:.3f}" for at in row)] for name, row in lines))


def _mean(by_dataset: Json, measure: str) -> str:
    return f"{fmean(scores[measure] for scores in by_dataset.values()):.3f}"


def _tau_and_completeness(*experiments: Json) -> list[list[str]]:
    return [
        [f"`{name}`", *(f"{_mean(at[name], 'kendall_tau')} ({_mean(at[name], 'completeness')})" for at in experiments)]
        for name in experiments[0]
    ]


def accuracy_blocks(blend: Json, forests: Json, published: Json) -> dict[str, str]:
    complete = {
        name: [best, found["score"], found["standard_error"], blend["repeats"].get(name, {}).get("score")]
        for name, best in published["complete"].items()
        if (found := blend["complete"][name])
    }
    (br,) = forests["ties"].values()
    tied = {
        name: [best, blend["ties"][f"ties-{name}"]["score"], br[f"ties-{name}"]["tau_x"]]
        for name, best in published["ties"].items()
    }
    missing = _tau_and_completeness(forests["30% missing"], forests["60% missing"])
    missing.append(["`blend decoder=total`", *(_mean(blend["missing"], share) for share in ("0.3", "0.6"))])
    top = _tau_and_completeness(forests["top label"], forests["top 25%"])
    calibration = {
        name: [best, *(blend["calibration"][name][ranker] for ranker in ("blend", "br", "br_100_trees"))]
        for name, best in published["calibration"].items()
    }
    return {
        "calibration": _with_means(["data set", "published", "blend", "BR", "BR, 100 trees"], calibration),
        "complete": _with_means(["data set", "published", "blend", "standard error", "five repeats"], complete),
        "tied": _with_means(["data set", "published", "blend", "BR, 100 trees"], tied),
        "missing": table(["ranker", "30% deleted", "60% deleted"], missing),
        "top": table(["ranker", "top label", "top 25%"], top),
    }
