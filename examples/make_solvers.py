"""Writes solvers.csv: invented running times, in seconds, of six solvers on 600 invented planning problems."""

from pathlib import Path

import numpy as np
import pandas as pd

ROWS = 600


def problems(random: np.random.Generator) -> pd.DataFrame:
    jobs, tightness = random.integers(20, 400, ROWS), random.random(ROWS).round(2)
    kind = random.choice(["routing", "rostering", "packing"], ROWS)
    size = np.log(jobs / 100)
    log_seconds = {
        "greedy": 1.5 + 0.5 * size + 6 * np.maximum(tightness - 0.35, 0),
        "exact": 3.2 + 1.8 * size - 1.5 * tightness,
        "anneal": 3.4 + 0.4 * size,
        "tabu": 3.7 + 0.5 * size - 1.6 * (kind == "routing"),
        "cuts": 4.2 + 0.9 * size - 1.8 * (kind == "packing") - 0.8 * tightness,
        "genetic": 4.3 + 0.3 * size,
    }
    seconds = {name: np.exp(mean + random.normal(0, 0.35, ROWS)).round(1) for name, mean in log_seconds.items()}
    names = [f"p{at + 1}" for at in range(ROWS)]
    return pd.DataFrame({"problem": names, "jobs": jobs, "tightness": tightness, "kind": kind, **seconds})


if __name__ == "__main__":
    problems(np.random.default_rng(1)).to_csv(Path(__file__).with_name("solvers.csv"), index=False, lineterminator="\n")
