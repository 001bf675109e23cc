"""Which features move which labels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lrml_weka.data.dataset import Dataset
from lrml_weka.description.conditions import Condition, conditions_on
from lrml_weka.description.contrasts import Contraster, Contrasts
from lrml_weka.description.inference import RISK
from lrml_weka.description.overall import Overall
from lrml_weka.description.results import Effect
from lrml_weka.experiments.significance import holm
from lrml_weka.orders.types import Floats

#: A number is tested at a few cuts. Once it is known to matter, the cut that shows this best is sought among many.
TESTED_PARTS, _FINE_PARTS = 6, 36
#: In positions. Enough rows make any shift more than chance, but one this small is no finding.
LEAST_SHIFT = 0.05


@dataclass(frozen=True, eq=False)
class Mover:
    """A feature that moves some label."""

    #: For each label, corrected for all that was tried.
    p_values: Floats
    conditions: list[Condition]
    contrasts: Contrasts

    def clearest(self, label: int) -> int:
        """Return the condition that shows the label's shift. One that suits all the moved labels is easier to read."""
        z = np.abs(self.contrasts.z).round(9)
        common = (z[self.p_values <= RISK] ** 2).sum(axis=0).argmax()
        return int(common if z[label, common] >= 0.9 * z[label].max() else z[label].argmax())


@dataclass(frozen=True, eq=False)
class Screening:
    """Every feature of some rows, tried on every label."""

    overall: Overall

    @property
    def data(self) -> Dataset:
        return self.overall.placings.data

    @cached_property
    def _contraster(self) -> Contraster:
        return Contraster(self.overall)

    def _try(self, column: int, parts: int) -> tuple[list[Condition], Contrasts] | None:
        cells = np.ascontiguousarray(self.data.x[:, column])
        feature = self.data.features[column]
        whole = Condition(feature, column, is_date=feature.name in self.data.schema.dates)
        conditions = conditions_on(whole, cells, self.overall.placings.row_count, parts)
        return (conditions, self._contraster(one.holds(cells) for one in conditions)) if conditions else None

    @cached_property
    def tried(self) -> dict[int, Floats]:
        """The labels' p-values, for each column that can divide the rows."""
        trials = ((column, self._try(column, TESTED_PARTS)) for column in self.data.schema.row_columns())
        return {column: trial[1].p_values for column, trial in trials if trial}

    @cached_property
    def movers(self) -> list[Mover]:
        each = np.array(list(self.tried.values()))
        return [
            Mover(p_values, *trial)
            for column, p_values in zip(self.tried, holm(each.ravel()).reshape(each.shape), strict=True)
            if p_values.min() <= RISK and (trial := self._try(column, _FINE_PARTS) or self._try(column, TESTED_PARTS))
        ]

    def effects(self) -> tuple[Effect, ...]:
        """Return at most one for a feature and a label, however slight."""
        found = []
        for mover in self.movers:
            for label in np.flatnonzero(mover.p_values <= RISK):
                way, contrasts = mover.clearest(int(label)), mover.contrasts
                effect = Effect(
                    mover.conditions[way].feature.name,
                    self.data.labels[label],
                    float(contrasts.size[label, way]),
                    str(mover.conditions[way]),
                    float(contrasts.share[label, way]),
                    float(mover.p_values[label]),
                )
                found.append((round(contrasts.strength[label, way], 9), effect.size > 0, effect))
        return tuple(effect for *_, effect in sorted(found, key=lambda entry: entry[:2], reverse=True))
