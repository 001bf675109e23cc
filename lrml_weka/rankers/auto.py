"""The default learner, which stands for another one that the kind of data decides."""

from sklearn.base import clone

from lrml_weka.data.dataset import Dataset
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.types import Floats
from lrml_weka.rankers import registry
from lrml_weka.rankers.answering import checked_bits
from lrml_weka.rankers.base import Ranker
from lrml_weka.rankers.settings import all_settings
from lrml_weka.rankers.shared import preparation
from lrml_weka.rankers.training import train
from lrml_weka.rankers.wrapper import Wrapper


def learner_for(data: Dataset) -> str:
    """Return the learner that suits this kind of data. No score is looked at."""
    if data.schema.nameless_options:
        return "logit"
    if data.truth.values and not data.truth.values.mark_one_choice:
        return "regret"
    return "blend" if data.features else "logit"


class AutoRanker(Ranker):
    """Carries the settings until the data are known. `resolved` then puts the learner itself in its place."""

    uses = (*Wrapper.uses, preparation.WEIGHTS, preparation.COUNTS)

    def __init__(
        self,
        *,
        seed: int = 1,
        n_jobs: int | None = None,
        decoder: str = "acyclic",
        threshold: float | None = None,
        protocol: str = "corrected",
    ) -> None:
        super().__init__(decoder=decoder, threshold=threshold, protocol=protocol)
        self.seed = seed
        self.n_jobs = n_jobs

    def learn(self, data: Dataset) -> None:
        self.ranker_ = train(resolved(self, data), data)

    def predict_bits(self, x: Floats) -> PairBits:
        return checked_bits(self.ranker_, x)


def resolved(ranker: Ranker, data: Dataset) -> Ranker:
    """Return the ranker with the data's learner in the place of auto, also inside a guarantee or an ensemble."""
    if isinstance(ranker, Wrapper) and isinstance(ranker.ranker, Ranker):
        inner = resolved(ranker.ranker, data)
        return ranker if inner is ranker.ranker else clone(ranker).set_params(ranker=inner)
    if not isinstance(ranker, AutoRanker):
        return ranker
    learner, settings = learner_for(data), all_settings(ranker)
    # Only blend judges each pair by itself. The others order the labels by one number, which leaves no circle to cut.
    if learner != "blend" and ranker.decoder == "acyclic":
        del settings["decoder"]
    chosen: Ranker = registry.ranker_class(registry.LEARNERS[learner])()
    return chosen.set_params(**{name: settings[name] for name in settings.keys() & chosen.get_params().keys()})  # type: ignore[no-any-return]
