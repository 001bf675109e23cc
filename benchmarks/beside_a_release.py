"""The same commands under this checkout and under another installation, at the same time, in CPU seconds.

    python benchmarks/beside_a_release.py PATH/TO/OTHER/bin/lrml [start-up|replicate|blend]

Target beside the latest release: no command is slower.
"""

import os
import subprocess
import sys
from pathlib import Path
from statistics import median

#: Each part's commands, and how often each is run.
PARTS = {
    "start-up": (["--help", "inspect iris", "evaluate iris --engine fast --jobs 1 --no-cache"], 15),
    "replicate": (
        ["replicate --datasets segment,vowel,cpu-small,pendigits --tables 2,3 --engine fast --jobs 1 --no-cache"],
        1,
    ),
    "blend": ([f"evaluate {name} --learner blend --folds 3 --jobs 1 --no-cache" for name in ("glass", "stock")], 3),
}


def cpu_seconds(programs: list[Path], command: str) -> list[float]:
    started = [subprocess.Popen([program, *command.split()], stdout=subprocess.DEVNULL) for program in programs]
    seconds = []
    for process in started:
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{process.args!r} failed")
        seconds.append(usage.ru_utime + usage.ru_stime)
    return seconds


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    both = [Path(sys.argv[1]), Path(sys.executable).with_name("lrml")]
    print("| Command | The other | This one | Ratio |\n|---|---|---|---|")
    for commands, rounds in (PARTS[name] for name in sys.argv[2:] or PARTS):
        for words in commands:
            other, ours = map(median, zip(*(cpu_seconds(both, words) for _ in range(rounds)), strict=True))
            print(f"| `{words}` | {other:.2f} s | {ours:.2f} s | {ours / other:.2f} |", flush=True)
