"""Train one ranker on all rows, and save it."""

import warnings
from pathlib import Path

from lrml_weka.data.reading.assembly import Loaded
from lrml_weka.data.repeats import repeats_warning
from lrml_weka.errors import HeapError, LrmlWarning
from lrml_weka.experiments.runner import warn_of_a_needless_wait
from lrml_weka.experiments.runs import top_count
from lrml_weka.files import prepare_folder, refuse_overwriting
from lrml_weka.models.model_file import save_model
from lrml_weka.rankers.auto import resolved
from lrml_weka.rankers.base import Ranker
from lrml_weka.rankers.folds import workload
from lrml_weka.rankers.saving import check_can_be_saved
from lrml_weka.rankers.settings import short_name
from lrml_weka.rankers.training import check_can_learn, train_to_keep, training_warnings


def train_and_save(ranker: Ranker, read: Loaded, top: str | None, path: Path) -> Ranker:
    """Return the fitted ranker. All that can be refused is refused before the training."""
    refuse_overwriting([path], read.data.files)
    data = read.data.top(top_count(top, len(read.data.labels)))
    ranker = resolved(ranker, data)
    check_can_learn(ranker, data)
    check_can_be_saved(ranker)
    prepare_folder(path.parent)
    for text in filter(None, [repeats_warning(data), *training_warnings(ranker, data)]):
        warnings.warn(text, LrmlWarning, stacklevel=2)
    warn_of_a_needless_wait([workload(ranker, data)])
    try:
        train_to_keep(ranker, data)
        save_model(ranker, path)
    except HeapError as error:
        raise HeapError(f"{data.name}, {short_name(ranker)}: {error}") from error
    return ranker
