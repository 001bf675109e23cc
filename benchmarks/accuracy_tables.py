"""The tables of docs/accuracy.md, from the files of accuracy.py and incomplete.py."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

# The best figures that we could find; docs/accuracy.md names the sources.
PUBLISHED = {
    **{"authorship": 0.949, "bodyfat": 0.287, "calhousing": 0.491, "cpu-small": 0.519, "elevators": 0.803},
    **{"fried": 0.999, "glass": 0.910, "housing": 0.833, "iris": 0.976, "pendigits": 0.976, "segment": 0.977},
    **{"stock": 0.926, "vehicle": 0.887, "vowel": 0.914, "wine": 0.956, "wisconsin": 0.633},
}
PUBLISHED_WITH_TIES = {
    **{"authorship": 0.854, "blocks": 0.956, "breast": 0.822, "ecoli": 0.815, "glass": 0.824, "iris": 0.933},
    **{"letter": 0.738, "libras": 0.726, "pendigits": 0.847, "satimage": 0.896, "segment": 0.918},
    **{"vehicle": 0.840, "vowel": 0.785, "wine": 0.903, "yeast": 0.821},
}
Json = dict[str, Any]


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(line)} |\n" for line in [header, ["---"] * len(header), *rows])


def _with_means(header: Sequence[str], rows: dict[str, list[float | None]]) -> str:
    columns = [[value for value in column if value is not None] for column in zip(*rows.values(), strict=True)]
    means = [fmean(column) if len(column) == len(rows) else None for column in columns]
    lines = {**rows, "mean": means}.items()
    return table(header, ([name, *("" if at is None else f"{at:.3f}" for at in row)] for name, row in lines))


def _mean(by_dataset: Json, measure: str) -> str:
    return f"{fmean(scores[measure] for scores in by_dataset.values()):.3f}"


def accuracy_blocks(blend: Json, forests: Json) -> dict[str, str]:
    complete = {
        name: [published, found["score"], found["standard_error"], blend["repeats"].get(name, {}).get("score")]
        for name, published in PUBLISHED.items()
        if (found := blend["complete"][name])
    }
    (br,) = forests["ties"].values()
    tied = {
        name: [published, blend["ties"][f"ties-{name}"]["score"], br[f"ties-{name}"]["tau_x"]]
        for name, published in PUBLISHED_WITH_TIES.items()
    }
    deleted = forests["30% missing"], forests["60% missing"]
    missing = [
        [f"`{name}`", *(f"{_mean(at[name], 'kendall_tau')} ({_mean(at[name], 'completeness')})" for at in deleted)]
        for name in deleted[0]
    ]
    missing.append(["`blend decoder=total`", *(_mean(blend["missing"], share) for share in ("0.3", "0.6"))])
    kept = forests["top label"], forests["top 25%"]
    top = [
        [f"`{name}`", *(f"{_mean(at[name], 'kendall_tau')} ({_mean(at[name], 'completeness')})" for at in kept)]
        for name in kept[0]
    ]
    return {
        "complete": _with_means(["data set", "published", "blend", "standard error", "five repeats"], complete),
        "tied": _with_means(["data set", "published", "blend", "BR, 100 trees"], tied),
        "missing": table(["ranker", "30% deleted", "60% deleted"], missing),
        "top": table(["ranker", "top label", "top 25%"], top),
    }
