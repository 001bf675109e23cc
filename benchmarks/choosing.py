"""How well the regret learner chooses, and what it costs.

    python benchmarks/choosing.py scenarios [CSV]    ASlib's 20, beside the best published figures
    python benchmarks/choosing.py tables FOLDER      three tables of values, beside the blend
    python benchmarks/choosing.py rows               the time as the rows grow

Targets: a mean gap closed of at least .68, in 25 CPU minutes and 2 GB; at most .03 less than the blend on each table;
ten times the rows in at most twelve times the time.
"""

import csv
import resource
import sys
import time
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

import numpy as np
from commands import timed

from lrml_weka.rankers.regret.ranker import RegretRanker

#: The best published gap closed, from the result tables of alexandertornede/as_on_a_meta_level and the llama pages of
#: coseal/aslib-r. The learner was designed on the first half alone.
PUBLISHED = {
    "first ten": {
        "asp-potassco": 0.822,
        "cpmp-2015": 0.281,
        "csp-minizinc-time-2016": 0.696,
        "maxsat-pms-2016": 0.592,
        "maxsat12-pms": 0.890,
        "qbf-2011": 0.862,
        "qbf-2016": 0.748,
        "sat11-indu": 0.395,
        "sat12-hand": 0.764,
        "sat15-indu": 0.531,
    },
    "other ten": {
        "bnsl-2016": 0.866,
        "csp-2010": 0.831,
        "gluhack-2018": 0.562,
        "maxsat-wpms-2016": 0.751,
        "maxsat15-pms-indu": 0.747,
        "qbf-2014": 0.825,
        "sat11-hand": 0.760,
        "sat11-rand": 0.913,
        "sat12-indu": 0.415,
        "sat18-exp": 0.511,
    },
}
TABLES = {
    "arylation-ligands": "--values scores",
    "isa-classifiers": "--values costs",
    "uk-2017-census": "--values scores --unlisted absent",
}
VALUES = ("oracle_value", "best_single_value", "chosen_value")


def compared(*arguments: object) -> list[dict[str, Any]]:
    command = [sys.executable, "-m", "lrml_weka", "compare", *arguments, "--measure", "gap_closed"]
    return list(timed([*command, "--no-cache", "--json"])[1]["results"])


def with_error(numbers: list[float]) -> str:
    return f"{fmean(numbers):.3f} ± {stdev(numbers) / len(numbers) ** 0.5:.3f}"


def scenarios(out: str | None = None) -> None:
    results = {result["dataset"]: result for result in compared("all-aslib", "--learner", "regret")}
    print("| Scenarios | Gap closed | Best published | Difference |\n|---|---|---|---|")
    for half, published in {**PUBLISHED, "all 20": PUBLISHED["first ten"] | PUBLISHED["other ten"]}.items():
        ours = [results[name]["gap_closed"] for name in published]
        leads = [own - other for own, other in zip(ours, published.values(), strict=True)]
        print(f"| {half} | {with_error(ours)} | {fmean(published.values()):.3f} | {with_error(leads)} |")
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{(used.ru_utime + used.ru_stime) / 60:.1f} CPU minutes; {used.ru_maxrss / 2**20:.2f} GB in one process")
    if out:
        with Path(out).open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(["scenario", "half", *VALUES, "gap_closed", "best_published_gap_closed"])
            for half, published in PUBLISHED.items():
                for name, gap in published.items():
                    values = [round(results[name][key], 1) for key in VALUES]
                    writer.writerow([name, half, *values, round(results[name]["gap_closed"], 3), gap])


def tables(folder: str) -> None:
    print("| Table | regret | blend |\n|---|---|---|")
    for name, layout in TABLES.items():
        data = Path(folder, f"{name}.csv"), "--labels", "value:*", *layout.split()
        results = compared(*data, "--learner", "regret,blend", "--repeats", 5)
        gaps = {result["ranker"]: result["gap_closed"] for result in results}
        print(f"| {name} | {gaps['regret']:.3f} | {gaps['blend']:.3f} |", flush=True)


def rows() -> None:
    print("| Rows | CPU seconds to fit and predict | Ratio |\n|---|---|---|")
    random, before = np.random.default_rng(1), None
    for count in (50, 500, 5000, 50_000):
        x = random.random((count, 20))
        costs = np.exp(np.sin(x @ random.normal(size=(20, 10))) + random.normal(0, 0.3, (count, 10)))
        started = time.process_time()
        RegretRanker().fit(x, costs).predict(x)
        seconds = time.process_time() - started
        print(f"| {count:,} | {seconds:.1f} | {f'{seconds / before:.1f}' if before else ''} |", flush=True)
        before = seconds


if __name__ == "__main__":
    PARTS: dict[str, Any] = {"scenarios": scenarios, "tables": tables, "rows": rows}
    if len(sys.argv) < 2 or sys.argv[1] not in PARTS:
        sys.exit(__doc__)
    PARTS[sys.argv[1]](*sys.argv[2:])
