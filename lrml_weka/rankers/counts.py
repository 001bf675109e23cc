"""How many base models a learner trains. Apart from the rankers, so that `inspect` needs no scikit-learn."""

MAX_MODELS = 1_000_000
MAX_TREES = 100_000
ENSEMBLE_MEMBERS = 10


def base_models(learner: str, labels: int) -> int:
    """At most, in one training with default settings."""
    columns = labels * (labels - 1)
    counts = {
        "clr": columns * (columns + 1) // 2,
        "ecc": 10 * columns,
        "rakel": 2 * columns,
        "rpc": columns // 2,
        "ensemble": ENSEMBLE_MEMBERS * columns // 2,
        **dict.fromkeys(("lp", "ps", "mlknn"), 1),
    }
    return counts.get(learner, columns)
