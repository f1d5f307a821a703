"""Test rows and lists, numbered to line up with a model's training data."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy import ndarray
from scipy.sparse import csr_array

from ..engine import row_of_each, with_values
from ..models.ids import extended, numbered, positions
from ..models.interactions import Interactions
from ..table import check_table, drop_repeats


class Lists(NamedTuple):
    """Everyone's lists, with one entry per recommendation, by user and then by rank."""

    n: int  # the length asked for
    users: ndarray  # numbered as in Holdout.users
    ranks: ndarray  # from 1
    items: ndarray  # numbered: the training items, and then any others
    is_hit: ndarray
    table: pd.DataFrame  # the same rows, as recommend gives them

    def first(self, n: int) -> "Lists":
        """A shorter list is the start of a longer one."""
        kept = self.ranks <= n
        return self if n == self.n else Lists(n, *(part[kept] for part in self[1:]))


class Holdout:
    """Every user with a test row, whether or not the model knows them."""

    def __init__(self, data: Interactions, test: pd.DataFrame) -> None:
        check_table(test, "test ratings")
        self.data = data
        if not self._number(test):
            self._number(drop_repeats(test))
        users, items = row_of_each(self._hidden), self._hidden.indices
        if len(leaked := np.flatnonzero(_has_entries(data.A, self.rows[users], items))):
            user, item = users[leaked[0]], items[leaked[0]]
            raise ValueError(
                f"{len(leaked):,} test rows were trained on, such as user {self.users.tolist()[user]!r} with item "
                f"{self.items.tolist()[item]!r}. Split first, fit on the training rows alone, and test on the rest."
            )

    def _number(self, test: pd.DataFrame) -> bool:
        """Number the test rows' users and items, and tell whether every pair came once."""
        self.table = test
        self.user_of_row, self.users = numbered(test["user_id"])
        self.sizes = np.bincount(self.user_of_row)  # each user's number of test rows
        self.rows = positions(self.data.users, self.users, "user")  # in the training data; -1 for a cold user
        self.item_of_row, self.items = extended(self.data.items, pd.Index(test["item_id"]), "item")
        places = self.user_of_row, self.item_of_row.astype(np.int32)
        self._hidden = csr_array((np.ones(len(test), bool), places), (len(self.users), len(self.items)))
        return self._hidden.nnz == len(test)

    def head_count(self) -> dict[str, int]:
        """An unreachable row's user or item has no training row, so no model of the ratings alone can find it."""
        is_unreachable = (self.rows[self.user_of_row] < 0) | (self.item_of_row >= len(self.data.items))
        counts = len(self.users), (self.rows < 0).sum(), len(self.table), is_unreachable.sum()
        return dict(zip(["users", "cold_users", "test_rows", "unreachable"], map(int, counts)))

    def judge(self, table: pd.DataFrame, n: int) -> Lists:
        """Mark the hits in a table from recommend. A row's rank is its place among its user's rows."""
        users = positions(self.users, pd.Index(table["user_id"]), "user")
        if (np.diff(users) < 0).any():
            order = np.argsort(users, kind="stable")
            table, users = table.iloc[order], users[order]
        lengths = np.bincount(users, minlength=len(self.users))
        ranks = np.arange(1, len(users) + 1) - (np.cumsum(lengths) - lengths)[users]
        items, _ = extended(self.items, pd.Index(table["item_id"]), "item")
        return Lists(-1, users, ranks, items, _has_entries(self._hidden, users, items), table).first(n)

    def per_user(self, users: ndarray, values: ndarray | None = None) -> ndarray:
        """Add up values (or count) for each test user."""
        return np.bincount(users, values, len(self.users))


def _has_entries(matrix: csr_array, rows: ndarray, columns: ndarray) -> ndarray:
    """For each row and column. They may lie outside the matrix."""
    found = (rows >= 0) & (columns < matrix.shape[1])
    if found.any():
        inside = rows[found].astype(np.int32), columns[found].astype(np.int32)  # or scipy widens the whole matrix
        found[found] = with_values(matrix, np.ones(matrix.nnz, bool))[inside]
    return found
