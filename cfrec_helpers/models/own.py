"""A model of your own, in labeled pandas tables."""

import inspect
from typing import Any

import numpy as np
import pandas as pd

from .base import Model
from .interactions import Histories


class Recommender(Model):
    """Write `score`, and your model works with recommend, evaluate, sweep, tune and the plots::

        class BestRated(cf.Recommender):
            min_ratings = 50  # a class attribute is a setting: BestRated(min_ratings=20)

            def score(self, seen):
                films = self.train.groupby("item_id").rating.agg(["mean", "size"])
                return films["mean"][films["size"] >= self.min_ratings]

    Work to be done once per fit goes in `learn`. It is a `Model`, and has all that a Model has.
    """

    _has_shortcuts = False  # `top`, `pruned` and `scores` are free names here

    def score(self, seen: pd.DataFrame) -> Any:
        """Scores for the people in `seen`, a 0/1 table with a row per user_id and a column per item_id.

        Return a table like it, or one Series by item_id for everybody. Higher is better. Any item with a score
        is a candidate, rated or not, unless the person has seen it. A newcomer's row has the label None.

        Name a parameter `stars` or `age` to get a table like `seen`, with each item's rating or with how many
        items came after it, and NaN where unseen.
        """
        raise NotImplementedError(
            f"{type(self).__name__} needs a method score(self, seen). For scores(self, histories), subclass cf.Model."
        )

    def seen(self) -> pd.DataFrame:
        """The training data as a 0/1 table, with a row per user_id and a column per item_id."""
        return self.data.labeled(self.data.A, self.data.users)

    def _scores(self, histories: Histories) -> Any:
        users, labeled = histories.users, self.data.labeled
        asked_for = [name for name in list(inspect.signature(self.score).parameters)[1:] if name in ("stars", "age")]
        extras = {name: labeled(getattr(histories, name), users, np.nan) for name in asked_for}
        return self.score(labeled(histories.items, users), **extras)
