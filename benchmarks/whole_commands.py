"""BR with 30 trees as whole commands: `--engine mulan --jobs 1` beside `--engine fast --jobs 2`.

Target: 20 times as fast wherever Mulan takes over three minutes.
"""

import argparse

from commands import timed_evaluate

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", nargs="*", default=["cpu-small", "calhousing", "pendigits", "fried", "elevators"])
    parser.add_argument("--folds", type=int, default=10)
    arguments = parser.parse_args()
    print("| Data set | Folds | Mulan | Fast | Gain |\n|---|---|---|---|---|")
    for name in arguments.datasets:
        shared = name, "--trees", 30, "--folds", arguments.folds
        stock, expected = timed_evaluate(*shared, "--engine", "mulan", "--jobs", 1)
        fast, result = timed_evaluate(*shared, "--engine", "fast", "--jobs", 2)
        if result["folds"] != expected["folds"]:
            raise SystemExit(f"{name}: the engines disagree")
        print(f"| {name} | {arguments.folds} | {stock:.0f} s | {fast:.1f} s | {stock / fast:.1f}× |", flush=True)
