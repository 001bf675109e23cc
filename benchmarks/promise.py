"""What a promise costs: the share of pairs stated on new rows, beside the best threshold in hindsight.

    python benchmarks/promise.py [LEARNER]

Each round holds 1,000 rows of cpu-small out for the promise, and 2,000 others for this check.
Target: at least three quarters of the best share, with 10% allowed.
"""

import sys
from statistics import fmean

import numpy as np

from lrml_weka import CertifiedRanker, InputError, completeness_score, error_score, load_dataset
from lrml_weka.orders.encoding import PairBits
from lrml_weka.rankers.base import Ranker
from lrml_weka.rankers.building import parse
from lrml_weka.rankers.settings import with_decoding

MAX_ERROR, HELD_OUT, NEW_ROWS, ROUNDS = 0.1, 1000, 2000, 5


def best_in_hindsight(ranker: Ranker, predicted: PairBits, truth: np.ndarray) -> float:
    said = (with_decoding(ranker, threshold=at).decode(predicted) for at in np.linspace(0.5, 1, 501))
    return max(completeness_score(truth, one) for one in said if not error_score(truth, one) > MAX_ERROR)


def main(learner: str = "blend") -> None:
    x, y = map(np.asarray, load_dataset("cpu-small"))
    print("| Round | Stated | Wrong | Best in hindsight | Ratio |\n|---|---|---|---|---|")
    ratios = []
    for seed in range(1, ROUNDS + 1):
        new, known = np.split(np.random.default_rng(seed).permutation(len(x)), [NEW_ROWS])
        try:
            certified = CertifiedRanker(parse(learner, {}), MAX_ERROR, held_out=HELD_OUT).fit(x[known], y[known])
        except InputError as refusal:
            print(f"| {seed} | {refusal} | | | 0 |")
            ratios.append(0.0)
            continue
        predicted = certified.predict_bits(x[new])
        said, best = certified.decode(predicted), best_in_hindsight(certified.ranker_, predicted, y[new])
        stated, wrong = completeness_score(y[new], said), error_score(y[new], said)
        ratios.append(stated / best)
        print(f"| {seed} | {stated:.3f} | {wrong:.3f} | {best:.3f} | {ratios[-1]:.2f} |", flush=True)
    print(f"| Mean | | | | **{fmean(ratios):.2f}** |")


if __name__ == "__main__":
    main(*sys.argv[1:])
