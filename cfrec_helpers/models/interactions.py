"""A ratings table as sparse matrices, and the histories of the people whom a model is asked about."""

from collections.abc import Hashable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from scipy.sparse import coo_array, csr_array

from .. import engine
from ..table import check_table, drop_repeats, require_same_ids, stars_of, time_order
from .ids import as_ids, known_positions, numbered, positions

COPIES_ON_WRITE = int(pd.__version__.split(".")[0]) >= 3


class Interactions:
    """Rows and columns follow the sorted ids, so that ties go to the smaller id."""

    def __init__(self, ratings: pd.DataFrame, shares: bool = False) -> None:
        check_table(ratings, "training ratings")
        if not self._build(ratings):
            self._build(drop_repeats(ratings))
        self._shared: dict[Hashable, Any] | None = {} if shares else None

    def _build(self, ratings: pd.DataFrame) -> bool:
        """Make A and its transpose, and tell whether every pair came once."""
        self.table = ratings.copy(deep=not COPIES_ON_WRITE)
        self._rows, self.users = numbered(ratings["user_id"])
        self._columns, self.items = numbered(ratings["item_id"])
        self.A, self.A_T = map(engine.pattern, self._both_ways(np.ones(len(ratings), bool)))
        self.user_degrees = np.diff(self.A.indptr).astype(float)
        self.item_degrees = np.diff(self.A_T.indptr).astype(float)
        for shared in self.user_degrees, self.item_degrees:  # a sweep gives these to every model
            shared.flags.writeable = False
        return self.A.has_canonical_format

    def _both_ways(self, values: ndarray) -> tuple[csr_array, csr_array]:
        entries = coo_array((values, (self._rows, self._columns)), shape=(len(self.users), len(self.items)))
        entries.has_canonical_format = True  # skips scipy's slow sort: each transposition sorts for free
        by_user = entries.tocsr()
        by_item = by_user.T.tocsr()
        return csr_array(by_user if by_user.has_sorted_indices else by_item.T), by_item

    def stars(self, needed_by: str = "This model") -> csr_array:
        """A, with the ratings in place of its 1s."""
        if "_stars" not in vars(self):
            self._stars = self._both_ways(stars_of(self.table, needed_by))[0]
        return self._stars

    @cached_property
    def age(self) -> csr_array:
        """A, with 0 at each user's latest item, 1 at the one before, and so on. Equal times go by row order."""
        if "timestamp" not in self.table:
            raise ValueError(
                "This model needs to know the order, and the data has no timestamps. If the rows are in order of "
                "time, say so: ratings.assign(timestamp=range(len(ratings)))."
            )
        order = time_order(self.table)
        order = order[np.argsort(self._rows[order], kind="stable")]
        age = np.empty(len(order))
        age[order] = self.A.indptr[self._rows[order] + 1] - 1 - np.arange(len(order))
        return self._both_ways(age)[0]

    def shared(self, key: Hashable) -> dict[Any, Any] | None:
        """In a sweep, a place to leave work for the next fit, if that has the same key. Otherwise None."""
        if self._shared is None:
            return None
        self._shared = {key: (place := self._shared.get(key, {}))}
        return place

    def item_columns(self, ids: Any) -> ndarray:
        return known_positions(self.items, ids, "item", "Choose items that someone rated in the training data.")

    def locate(self, table: pd.DataFrame) -> tuple[ndarray, ndarray]:
        """The row and column of each pair, or -1 for a user or item that is new."""
        users, items = pd.Index(table["user_id"]), pd.Index(table["item_id"])
        return positions(self.users, users, "user"), positions(self.items, items, "item")

    def histories(self, users: Any = None) -> "Histories":
        """Of some training users, or of all."""
        if users is None:
            return Histories(self, np.arange(len(self.users)))
        advice = "For someone new, use recommend_for(their items)."
        return Histories(self, known_positions(self.users, users, "user", advice))

    def newcomer(self, items: Any) -> "Newcomer":
        """From a list of items, oldest first, or a dict of item → rating."""
        items = self._series_as_meant(items) if isinstance(items, pd.Series) else items
        ids = as_ids(list(items) if isinstance(items, Mapping) else items, "item")
        if len(ids) == 0:
            raise ValueError("Give at least one item. For someone with no history, show the most rated items.")
        columns = self.item_columns(ids.drop_duplicates(keep="last"))
        return Newcomer(self, columns, list(items.values()) if isinstance(items, Mapping) else None)

    def history_of(self, who: Any) -> "Histories":
        """From a user id, or from what `newcomer` takes."""
        return self.histories([who]) if isinstance(who, Hashable) and not isinstance(who, tuple) else self.newcomer(who)

    def _series_as_meant(self, series: pd.Series) -> list[Any] | dict[Any, Any]:
        """A Series may hold ids, or hold ratings under the ids."""
        require_same_ids(self.table, series)
        if series.index.name == "item_id" != series.name:
            return series.to_dict()
        is_id = series.index.isin(self.items) & (not series.index.equals(pd.RangeIndex(len(series))))
        may_be_ratings = series.name == "rating" or (is_id.any() if series.name is None else is_id.all())
        if may_be_ratings and series.name != "item_id" and len(series):
            raise TypeError("Does this Series hold item ids, or ratings? Pass its .tolist() or its .to_dict() to say.")
        return series.tolist()

    def marked(self, table: pd.DataFrame) -> pd.DataFrame:
        """The table, with the name of the training table's data set, so that with_titles can tell."""
        table.attrs = self.table.attrs
        return table

    def labeled(self, matrix: csr_array, users: pd.Index, blank: float = 0.0) -> pd.DataFrame:
        """Some users' rows as a dense table."""
        what = f"A table of {len(users):,} users by {len(self.items):,} items"
        engine.require_memory(9 * len(users) * len(self.items), what, "Use the sparse self.A, or try cf.k_core.")
        values = np.full(matrix.shape, blank) if blank else np.zeros(matrix.shape)
        values[engine.row_of_each(matrix), matrix.indices] = matrix.data
        return pd.DataFrame(values, index=users.rename("user_id"), columns=self.items.rename("item_id"), copy=False)


class Histories:
    """Some people's histories, as three sparse matrices of people × items with the same entries."""

    has_stars, is_newcomer = True, False

    def __init__(self, data: Interactions, rows: ndarray) -> None:
        self.data = data
        self.rows = rows  # each person's row of A

    @cached_property
    def items(self) -> csr_array:
        """1 at each item of a history."""
        return engine.pattern(engine.take_rows(self.data.A, self.rows))

    @cached_property
    def stars(self) -> csr_array:
        """Its rating."""
        return engine.take_rows(self.data.stars(), self.rows)

    @cached_property
    def age(self) -> csr_array:
        """How many items came after it. The latest holds a stored 0, so work on `.data`."""
        return engine.take_rows(self.data.age, self.rows)

    @property
    def users(self) -> pd.Index:
        """The people's ids, or None for a newcomer."""
        return self.data.users[self.rows]

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, block: slice) -> "Histories":
        return self if block == slice(0, len(self)) else Histories(self.data, self.rows[block])

    def within(self, data: Interactions) -> "Histories":
        """Those of these people whom a model with other training rows knows, and as it knows them."""
        return data.histories(self.users[data.users.get_indexer(self.users) >= 0])

    def refuse_unread_stars(self, model: object) -> None:
        """Only a newcomer brings stars along with the question."""


class Newcomer(Histories):
    """One person who is not in the training data."""

    is_newcomer = True

    def __init__(self, data: Interactions, columns: ndarray, ratings: list[Any] | None) -> None:
        super().__init__(data, np.array([len(data.users)]))  # beyond A, so that no model takes it for a user's
        self._columns, self._ratings = columns, ratings  # both oldest first
        self.has_stars = ratings is not None
        self._unread = {"stars"} if self.has_stars else set()  # shared with the copies that `within` makes

    def _row(self, values: ndarray) -> csr_array:
        order = np.argsort(self._columns)
        return csr_array((values[order], self._columns[order], [0, len(order)]), shape=(1, len(self.data.items)))

    @cached_property
    def items(self) -> csr_array:
        return self._row(np.ones(len(self._columns)))

    @cached_property
    def stars(self) -> csr_array:
        if self._ratings is None:
            raise TypeError("This model needs a newcomer's ratings: give a dict of item → rating.")
        self._unread.clear()
        return self._row(stars_of(pd.DataFrame({"rating": self._ratings}), "This model"))

    @cached_property
    def age(self) -> csr_array:
        return self._row(np.arange(len(self._columns), dtype=float)[::-1])

    @property
    def users(self) -> pd.Index:
        return pd.Index([None])

    def within(self, data: Interactions) -> "Newcomer":
        columns = positions(data.items, self.data.items[self._columns], "item")
        ratings = self._ratings and [rating for rating, column in zip(self._ratings, columns) if column >= 0]
        other = Newcomer(data, columns[columns >= 0], ratings)
        other._unread = self._unread
        return other

    def refuse_unread_stars(self, model: object) -> None:
        if self._unread:
            raise TypeError(
                f"This {type(model).__name__} ignores a newcomer's stars, and would count an item with half a star "
                "as a favorite. Give a list of the items that they liked, or use cf.ItemCF(use_ratings=True)."
            )
