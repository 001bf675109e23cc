"""What one training will take. Whoever plans many trainings needs to know no more of a ranker."""

from dataclasses import dataclass

from lrml_weka.errors import InputError
from lrml_weka.rankers.registry import MAX_MODELS


@dataclass(frozen=True)
class Workload:
    #: A rough estimate, for the order of work and the time left.
    seconds: float
    #: The number of base models, at most.
    models: int = 1
    #: Advice for someone who is about to wait long.
    quicker_way: str | None = None

    def times(self, trainings: float) -> "Workload":
        return Workload(trainings * self.seconds, int(trainings) * self.models, self.quicker_way)


def check_model_count(models: int, labels: int) -> None:
    if models > MAX_MODELS:
        raise InputError(
            f"{labels} labels need {models:,} models, over the limit of {MAX_MODELS:,}: "
            "use fewer labels, or a learner with one model for each pair, such as br"
        )
