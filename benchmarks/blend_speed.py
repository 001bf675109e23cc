"""`blend` in this checkout beside another one: whole commands on all cores with no store, then equal confidences.

    python benchmarks/blend_speed.py PATH/TO/OTHER/CHECKOUT [time|equal]

Target beside the checkout of version 0.4.0, on two idle cores: each command is at least twice as fast.
"""

import os
import resource
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent.parent
COMMANDS = ("iris", "examples/survey.csv --id respondent --weight weight")
ROUNDS = 3
#: Few and many rows, labels and features; ties; weights; and duels, which are held as a sparse matrix.
DIGESTS = """
import hashlib
import numpy as np
from lrml_weka import BlendRanker, RegretRanker, load_dataset, read_dataset

def show(name, ranker, X, *y):
    confidences = ranker.fit(X, *y).predict_pair_confidences(X)
    print(f"{type(ranker).__name__} on {name}:", hashlib.sha256(np.ascontiguousarray(confidences)).hexdigest())

for name in ("iris", "wine", "glass", "bodyfat", "authorship", "vowel", "wisconsin", "segment"):
    show(name, BlendRanker(), *load_dataset(name))
survey = read_dataset("examples/survey.csv", id="respondent", weight="weight")
show("the survey", BlendRanker(), survey)
show("the survey", RegretRanker(), survey)
random = np.random.default_rng(0)
X = random.normal(size=(3000, 4))
costs = X @ random.normal(size=(4, 40)) + random.normal(size=(3000, 40))
show("ties", BlendRanker(), X[:300], (costs[:300, :4] > 0) + 1.0)
duels = np.where(random.random(costs.shape).argsort(axis=1) < 2, costs.argsort(axis=1).argsort(axis=1) + 1.0, np.nan)
show("duels", BlendRanker(), X, duels)
"""


def run(checkout: Path, *arguments: str) -> str:
    environment = {**os.environ, "PYTHONPATH": str(checkout)}
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=checkout, env=environment, check=True, capture_output=True, text=True).stdout


def seconds(checkout: Path, data: str) -> tuple[float, float]:
    """Return the time on the clock, and that of the processors."""
    started, used = time.monotonic(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    run(checkout, "-m", "lrml_weka", "evaluate", *data.split(), "--learner", "blend", "--no-cache")
    return time.monotonic() - started, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used


def compare_times(other: Path) -> None:
    print("| Data | The other | Its CPU time | This one | Its CPU time | Gain |\n|---|---|---|---|---|---|")
    for data in COMMANDS:
        times = np.median([[seconds(checkout, data) for checkout in (other, HERE)] for _ in range(ROUNDS)], axis=0)
        cells = " | ".join(f"{one:.1f} s" for one in times.ravel())
        print(f"| {data.split()[0]} | {cells} | {times[0, 0] / times[1, 0]:.2f}× |", flush=True)


def compare_confidences(other: Path) -> None:
    theirs, ours = (run(checkout, "-c", DIGESTS).splitlines() for checkout in (other, HERE))
    for their, our in zip(theirs, ours, strict=True):
        print(f"{our.partition(':')[0]}: {'equal to the last bit' if their == our else 'DIFFERENT'}")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    parts = {"time": compare_times, "equal": compare_confidences}
    for part in sys.argv[2:] or parts:
        parts[part](Path(sys.argv[1]).resolve())
