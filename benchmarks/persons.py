"""Whether persons that nobody declared flatter `describe` and `evaluate`, beside `--group` and `--group none`.

    python benchmarks/persons.py [SAMPLES]

In each sample 40 people rank four dishes ten times, each by a taste of their own. Their column is text or numbers, and
is named like a person or not. Targets: with no flag, a false effect and a false "features help" each in at most 10% of
the samples, and a true effect found about as often as with `--group`.
"""

import sys
import warnings

import numpy as np
import pandas as pd

from lrml_weka import LrmlWarning, describe, evaluate, read_dataset

PEOPLE, TIMES, DISHES = 40, 10, ["soup", "salad", "pie", "stew"]


def sample(seed: int, effect: float) -> pd.DataFrame:
    """Return rankings in which age draws people to soup by `effect`. The persons' column comes first."""
    random = np.random.default_rng(seed)
    age, town = random.integers(18, 80, PEOPLE), random.choice(["north", "south", "east"], PEOPLE)
    taste = random.normal(scale=1.5, size=(PEOPLE, len(DISHES)))
    taste[:, 0] += effect * (age - age.mean()) / age.std()
    who = np.repeat(np.arange(PEOPLE), TIMES)
    appeal = taste[who] + random.gumbel(size=(len(who), len(DISHES)))
    heading, cells = ("person", "code")[seed % 2], (who, [f"p{one}" for one in who])[seed // 2 % 2]
    frame = pd.DataFrame(
        {heading: cells, "age": age[who], "town": town[who], "hunger": random.integers(10, size=len(who))}
    )
    return frame.join(pd.DataFrame((-appeal).argsort().argsort() + 1, columns=DISHES))


def claims(frame: pd.DataFrame, group: str | None) -> tuple[bool, bool, bool]:
    """Return whether any effect is found, whether that of age is, and whether the features are said to help."""
    data = read_dataset(frame, labels=DISHES, group=group)
    effects = {effect.feature for effect in describe(data).effects}
    result = evaluate("logit", data, curve=False, jobs=1, cache=False, progress=False)
    return bool(effects), "age" in effects, "The features help" in str(result.conclusion)


def main(samples: int = 40) -> None:
    warnings.simplefilter("ignore", LrmlWarning)
    print(f"Of {samples} samples   false effect  false help  true effect  true help")
    for title in ("no flag", "--group", "--group none"):
        shares = []
        for effect in (0, 1.2):
            frames = [sample(seed, effect) for seed in range(samples)]
            found = [claims(one, {"--group": one.columns[0], "--group none": "none"}.get(title)) for one in frames]
            any_effect, of_age, helps = np.mean(found, axis=0)
            shares += [of_age if effect else any_effect, helps]
        print(f"{title:<14}", *(f"{share:>12.0%}" for share in shares), flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
