"""The contract of every model, ours and yours: write `learn` and `scores`, and inherit the rest."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, ClassVar, Self, TypeVar

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from .. import engine
from ..rules import check_count
from . import saving
from .interactions import Histories, Interactions
from .lists import Scores, as_table, checked_scores, require_independence, warn_of_empty_lists
from .settings import Configurable

T = TypeVar("T")


class FromData:
    """self.A stands for self.data.A, unless a model has its own use for the name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, model: Any, owner: type) -> Any:
        return self if model is None else getattr(model.data, self.name)


class Model(Configurable):
    """Write `scores`, and your model works with recommend, evaluate, sweep, tune and the plots::

        class Paths(cf.Model):
            power = 1.0  # a class attribute is a setting: Paths(power=0.5)

            def learn(self):
                self.A_weighted = self.A * self.item_degrees**-self.power

            def scores(self, histories):
                return histories.items @ self.A_T @ self.A_weighted

    For scores in labeled pandas tables, subclass `Recommender`. To predict ratings, add `predict(pairs)`.

    Two shortcuts are optional. `top(histories, n)` gives a sparse matrix of each person's n best unseen scores, or
    None. `pruned(k)` gives this fitted model with a smaller k, so that a sweep fits once.
    """

    positive_only: ClassVar[bool] = False  # list only scores above 0?
    _threaded = False  # may several threads call `scores` at once? Only ever for our own classes
    _has_shortcuts = True
    _data: Interactions | None = None

    A = FromData()  # sparse, users × items, with 1 for "rated"
    A_T = FromData()  # its transpose, stored by rows
    users, items = FromData(), FromData()  # the ids of A's rows and columns
    user_degrees, item_degrees = FromData(), FromData()

    @cached_property
    def train(self) -> pd.DataFrame:
        """A copy of the table that fit was given, without repeated pairs."""
        return self.data.table.copy()

    @cached_property
    def stars(self) -> csr_array:
        """A, with the ratings in place of its 1s."""
        return self.data.stars(type(self).__name__).copy()

    # What a model writes.

    def learn(self) -> None:
        """Called once by fit. `self.train`, `self.A`, `self.stars` and the degrees are ready."""

    def scores(self, histories: Histories) -> Any:
        """A row per person and a column per item of `self.items`, dense or sparse. Higher is better, and NaN is none.

        A DataFrame's columns may name other items too. A person's row must not depend on who else is asked.
        """
        raise NotImplementedError(f"{type(self).__name__} needs a method scores(self, histories).")

    # What it inherits.

    def fit(self, ratings: pd.DataFrame | Interactions) -> Self:
        """Learn from a table with user_id and item_id columns, and return the model."""
        self._data = ratings if isinstance(ratings, Interactions) else Interactions(ratings)
        self.learn()
        return self

    def recommend(self, users: Any = None, n: int = 10, *, among: Any = None, exclude: Any = None) -> pd.DataFrame:
        """The n best unseen items for one user, a list of users, or everyone: user_id, rank, item_id, score.

        `among` names the only items to consider, and `exclude` items to leave out.
        """
        histories = self.data.histories(users)
        parts = self._best(histories, n, among, exclude)
        served = sum(int(np.count_nonzero(np.diff(part.matrix.indptr))) for part in parts)
        warn_of_empty_lists(self.data, len(histories), served)
        return as_table(self.data, parts, histories.users)

    def recommend_for(self, items: Any, n: int = 10, *, among: Any = None, exclude: Any = None) -> pd.DataFrame:
        """A list for someone new, from their items, oldest first, or a dict of item → rating: rank, item_id, score."""
        newcomer = self.data.newcomer(items)
        parts = self._best(newcomer, n, among, exclude)
        newcomer.refuse_unread_stars(self)
        return as_table(self.data, parts)

    def map_scores(self, use: Callable[[slice, Scores], T], histories: Histories) -> list[T]:
        """Call `use` on the checked scores of one block of people after another."""
        if not (self._is_ours() or "_is_independent" in vars(self)):
            require_independence(self._scores, self.data, type(self).__name__)
            self._is_independent = True

        def work(block: slice) -> T:
            return use(block, checked_scores(self._scores(people := histories[block]), people))

        return engine.map_blocks(
            work, len(histories), self._block_size(), "Scoring", self._threaded and self._is_ours()
        )

    def copy_to_prune(self: Any, k: int | None) -> Any:
        """A copy with a smaller k and the same learned attributes, for `pruned` to start from."""
        smaller = self.with_settings(k=k)
        if (smaller.k or np.inf) > (self.k or np.inf):
            raise ValueError(f"A fit with k={self.k} cannot serve k={k}. Fit again.")
        vars(smaller).update(vars(self) | vars(smaller))
        return smaller

    @property
    def data(self) -> Interactions:
        """The training data, as matrices."""
        if self._data is not None:
            return self._data
        name = type(self).__name__
        if self._has_learned:
            raise TypeError(f"{name}.fit must first call super().fit(ratings). Or write learn(self) instead.")
        raise RuntimeError(f"This {name} is not fitted, or a setting has changed since. Call .fit(train) first.")

    def _best(self, histories: Histories, n: int, among: Any, exclude: Any) -> list[Scores]:
        n, floor = check_count("n", n), 0.0 if self.positive_only else -np.inf
        if len(histories) == 0:
            return [Scores(histories.items, self.data.items, histories.items)]
        top = shortcut(self, "top") if among is None and exclude is None else None
        if top and (best := top(self, histories, n)) is not None:
            return [Scores(best, self.data.items, histories.items)]
        return self.map_scores(lambda _, scores: scores.only(among, exclude).top(n, floor), histories)

    def _scores(self, histories: Histories) -> Any:
        return type(self).scores(self, histories)  # `learn` may have assigned self.scores

    def _block_size(self) -> int:
        """How many people are scored at once."""
        most = max(engine.CELLS_PER_BLOCK // len(self.data.items), 1)
        return min(most // 32 * 8 or min(most, 8), 128) if self._threaded else most  # the kernels take 8 at a time

    def _is_ours(self) -> bool:
        return type(self).__module__.startswith(f"{__package__}.")

    __getstate__, __setstate__ = saving.state_of, saving.restore


def shortcut(model: Model, name: str) -> Any:
    """The model's `top` or `pruned`, or None. Each fits the class that wrote it, so a subclass's method voids it."""
    author = next(cls for cls in type(model).__mro__ if any(hasattr(each, "__get__") for each in vars(cls).values()))
    method = vars(author).get(name)
    return method if model._has_shortcuts and callable(method) else None
