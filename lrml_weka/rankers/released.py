"""Methods that `Ranker` had in earlier releases. They can still be called and overridden.

Each is now a function of the same name in the module that does that job. A new ranker needs none of them.
"""

from typing import Any

from lrml_weka.rankers import decoding, effort, fitting, fold_work, identities, naming, parameters, storing
from lrml_weka.rankers.hooks import Hook, is_ours

#: A subclass must not inherit these, since they would pass by its code or share its parent's folds.
_NOT_INHERITED: tuple[Hook[..., Any], ...] = (fold_work.sharing_key, fold_work.answer_fold, fold_work.answer_folds)


class ReleasedMethods:
    _only_forwards = True

    settings = parameters.settings.ours
    used_settings = parameters.used_settings.ours
    read_with = parameters.read_with.ours
    unfitted = parameters.unfitted.ours
    with_threads = parameters.with_threads.ours

    check = fitting.check.ours
    fit_dataset = fitting.fit_dataset.ours
    set_schema = fitting.set_schema.ours
    predict_checked = fitting.predict_checked.ours
    truth_of = fitting.truth_of.ours

    check_reading = decoding.check_reading.ours
    states_ties = decoding.states_ties.ours
    curve_thresholds = decoding.curve_thresholds.ours

    model_count = effort.model_count.ours
    cost = effort.cost.ours
    quicker_way = effort.quicker_way.ours

    identity = identities.identity.ours
    versions = identities.versions.ours
    describe = naming.describe.ours

    sharing_key = fold_work.sharing_key.ours
    answer_fold = fold_work.answer_fold.ours
    answer_folds = fold_work.answer_folds.ours
    reader_of = fold_work.reader_of.ours

    export_parts = storing.export_parts.ours
    restore_parts = storing.restore_parts.ours
    saved_settings = storing.saved_settings.ours

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if not is_ours(cls):
            for name, plain in {"version": None, **{h.default.__name__: h.default for h in _NOT_INHERITED}}.items():
                if name not in vars(cls):
                    setattr(cls, name, plain)

    def __dir__(self) -> list[str]:
        """Keeps them out of completion."""
        return [
            name
            for name in super().__dir__()
            if name[0] == "_" or name not in vars(ReleasedMethods) or name in vars(self)
        ]
