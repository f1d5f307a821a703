"""Lists that were made elsewhere, in the shape of a model."""

from typing import Any

import numpy as np
import pandas as pd

from ..rules import check_count
from ..table import PAIR, check_table
from .base import Model
from .ids import as_ids, positions
from .interactions import Histories


class GivenLists(Model):
    """Ready lists from any library, for evaluate, intervals and compare. Fit it on the rows that they were made from.

    `lists` has user_id, item_id, and rank (lowest first) or score (highest first). They are judged as they stand:
    an item that its user has already rated takes up a place, and a user without training rows may have a list.
    """

    def __init__(self, lists: pd.DataFrame) -> None:
        check_table(lists, "lists")
        by = "rank" if "rank" in lists else "score"
        if by not in lists or lists[by].dtype.kind not in "iuf" or lists[by].hasnans:
            raise ValueError("The lists need a rank or a score column, with a number in every row.")
        if (repeats := lists.duplicated(PAIR)).any():
            user, item = (lists[column][repeats].tolist()[0] for column in PAIR)
            raise ValueError(f"User {user!r} has item {item!r} twice. Give one model's lists, with each pair once.")
        ordered = lists.sort_values(["user_id", by, "item_id"], ascending=[True, by == "rank", True])
        self._lists = ordered.reindex(columns=["user_id", "rank", "item_id", "score"])

    def learn(self) -> None:
        self.data.locate(self._lists)  # refuses ids of another type

    def scores(self, histories: Histories) -> Any:
        raise TypeError("Given lists have no scores beyond their ends, so they cannot rank a whole catalog.")

    def recommend(self, users: Any = None, n: int = 10, *, among: Any = None, exclude: Any = None) -> pd.DataFrame:
        """The first n of each given list."""
        lists = self._lists
        for what, ids, wanted in ("user", users, True), ("item", among, True), ("item", exclude, False):
            if ids is not None:
                found = positions(as_ids(ids, what).unique(), pd.Index(lists[f"{what}_id"]), what)
                lists = lists[(found >= 0) == wanted]
        lists = lists.assign(rank=lists.groupby("user_id", observed=True).cumcount().to_numpy(np.int64) + 1)
        return self.data.marked(lists[lists["rank"] <= check_count("n", n)].reset_index(drop=True))
