"""Two models' scores as one."""

import numpy as np
import pandas as pd

from ..rules import Share
from .base import Model
from .interactions import Histories


class Blend(Model):
    """score = weight × first + (1 - weight) × second, once each person's scores have a mean of 0 and a spread of 1.

    Fitting a blend fits copies of both models. An item that only one of them scores gets that one's score alone.
    To tune a part, try several: cf.tune(blend, train, first=[cf.EASE(100), cf.EASE(500)]).
    """

    weight: Share = 0.5

    def __init__(self, first: Model, second: Model, weight: float = 0.5) -> None:
        if not isinstance(first, Model) or not isinstance(second, Model):
            raise TypeError("Blend takes two models, as in cf.Blend(cf.ItemCF(), cf.UserCF(), weight=0.5).")
        self.first, self.second, self.weight = first.with_settings(), second.with_settings(), weight
        self._given |= {"first": self.first, "second": self.second}  # a pickle must not carry their earlier rows

    def learn(self) -> None:
        self.parts = [model.with_settings().fit(self.train) for model in (self.first, self.second)]

    def scores(self, histories: Histories) -> pd.DataFrame:
        if self.weight in (0, 1):
            return standardized_scores(self.parts[self.weight == 0], histories)
        first, second = pd.DataFrame.align(*(standardized_scores(model, histories) for model in self.parts))
        a, b = first.to_numpy(), second.to_numpy()
        blended = self.weight * a + (1 - self.weight) * b
        np.copyto(blended, a, where=np.isnan(b))
        np.copyto(blended, b, where=np.isnan(a))
        return pd.DataFrame(blended, first.index, first.columns, copy=False)


def standardized_scores(model: Model, histories: Histories) -> pd.DataFrame:
    people = histories.within(model.data)
    blocks = model.map_scores(lambda _, scores: scores.standardized(), people) if len(people) else []
    table = pd.concat(blocks).set_axis(people.users) if blocks else pd.DataFrame(dtype=float)
    if not table.index.equals(histories.users):  # this model does not know them all
        table = table[~table.index.duplicated()].reindex(histories.users)
    return table.rename_axis(columns="item_id")
