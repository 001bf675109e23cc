"""The public rankers, and their model files."""

from pathlib import Path
from typing import cast

from sklearn.utils.validation import check_is_fitted

from lrml_weka.estimators.base import Estimator
from lrml_weka.rankers import ensemble, label_forest, mallows, multilabel, pairwise, plackett_luce
from lrml_weka.rankers.model_file import read_model, refuse_foreign, write_model


class MultiLabelRanker(Estimator, multilabel.MultiLabelRanker):
    pass


class PairwiseRanker(Estimator, pairwise.PairwiseRanker):
    pass


class LabelRankingForest(Estimator, label_forest.LabelRankingForest):
    pass


class EnsembleRanker(Estimator, ensemble.EnsembleRanker):
    pass


class PlackettLuceRanker(Estimator, plackett_luce.PlackettLuceRanker):
    pass


class MallowsRanker(Estimator, mallows.MallowsRanker):
    pass


ESTIMATORS = (MultiLabelRanker, PairwiseRanker, LabelRankingForest, EnsembleRanker, PlackettLuceRanker, MallowsRanker)


def save_model(ranker: Estimator, path: str | Path) -> None:
    """Write a fitted ranker. An existing file is replaced only once the new one is whole."""
    refuse_foreign(ranker)
    check_is_fitted(ranker)
    write_model(ranker, Path(path))


def load_model(path: str | Path) -> Estimator:
    """Read a model file. Java objects in it pass through an allow-list of classes."""
    return cast(Estimator, read_model(Path(path), ESTIMATORS))
