"""The multi-label learners by name, and their sizes. `--help` and `inspect` read this without scikit-learn."""

#: These train one binary model after another, so the bridge's own engine can run them.
BINARY_LEARNERS = ("br", "cc", "clr")
MULAN_LEARNERS = (*BINARY_LEARNERS, "ecc", "lp", "rakel", "ps", "mlknn")
MEKA_PREFIX = "meka.classifiers."
ENGINES = ("mulan", "fast")

MAX_MODELS = 1_000_000
MAX_TREES = 100_000


def model_count(learner: str, labels: int) -> int:
    """Return the most base models that one training with default settings makes for so many binary labels."""
    counts = {
        "clr": labels * (labels + 1) // 2,
        "ecc": 10 * labels,
        "rakel": 2 * labels,
        "rpc": labels // 2,
        **dict.fromkeys(("lp", "ps", "mlknn"), 1),
    }
    return counts.get(learner, labels)
