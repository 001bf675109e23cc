"""How much work a ranker is, for the order of work, the time left, and refusing what is too much."""

from lrml_weka.data.dataset import Dataset
from lrml_weka.rankers.hooks import AnyRanker, Hook


@Hook
def model_count(ranker: AnyRanker, labels: int) -> int:
    """The number of base models in one training, at most."""
    return 1


@Hook
def cost(ranker: AnyRanker, data: Dataset) -> float:
    """Roughly the seconds of one training."""
    return 0.01 + 1e-6 * len(data) * (len(data.features) + len(data.labels) ** 2)


@Hook
def quicker_way(ranker: AnyRanker) -> str | None:
    """What to tell someone who is about to wait long for this ranker."""
    return None
