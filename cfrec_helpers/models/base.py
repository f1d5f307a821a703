"""The contract of every model, ours and yours: write `learn` and `scores`, and inherit the rest."""

import inspect
from collections.abc import Callable
from functools import cached_property, partial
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
    """

    positive_only: ClassVar[bool] = False  # list only scores above 0?
    threaded: ClassVar[bool] = False  # may several threads call `scores` at once?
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

    def top(self, histories: Histories, n: int) -> csr_array | None:
        """Optional: the scores of each person's n best unseen items alone, where that is quicker than `scores`."""
        return None

    def pruned(self, k: int | None) -> Self | None:
        """Optional: this fitted model with a smaller k, where that is quicker than fitting again."""
        return None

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
        scores = partial(self._scoring(), self)
        if not (self._is_ours() or "_is_independent" in vars(self)):
            require_independence(scores, self.data, type(self).__name__)
            self._is_independent = True

        def work(block: slice) -> T:
            return use(block, checked_scores(scores(people := histories[block]), people))

        threads = vars(type(self)).get("threaded", False)  # a subclass has to say so again
        return engine.map_blocks(work, len(histories), self.block_size(), "Scoring", threads)

    def block_size(self) -> int:
        """How many people are scored at once."""
        most = max(engine.CELLS_PER_BLOCK // len(self.data.items), 1)
        return min(most // 32 * 8 or min(most, 8), 128) if self.threaded else most  # the kernels take 8 at a time

    def keeping_what_it_learned(self, **settings: Any) -> Self:
        """A copy with other settings and the same learned attributes, for `pruned` to start from."""
        other = self.with_settings(**settings)
        vars(other).update(vars(self) | vars(other))
        return other

    @property
    def data(self) -> Interactions:
        """The training data, as matrices."""
        if self._data is None:
            raise RuntimeError(
                f"This {type(self).__name__} is not fitted, or a setting has changed since. Call .fit(train) first."
            )
        return self._data

    def __init_subclass__(cls, **kwargs: Any) -> None:
        """A shortcut fits the class that wrote it. A subclass that replaces one of its methods goes the long way."""
        super().__init_subclass__(**kwargs)
        for shortcut in "top", "pruned":
            author = next(parent for parent in cls.__mro__ if shortcut in vars(parent))
            below = [name for parent in cls.__mro__[: cls.__mro__.index(author)] for name in vars(parent)]
            if any(name[0] != "_" and inspect.isfunction(getattr(author, name, None)) for name in below):
                setattr(cls, shortcut, getattr(Model, shortcut))

    def _best(self, histories: Histories, n: int, among: Any, exclude: Any) -> list[Scores]:
        n, floor = check_count("n", n), 0.0 if self.positive_only else -np.inf
        if len(histories) == 0:
            return [Scores(histories.items, self.data.items, histories.items)]
        if among is None and exclude is None and (best := self._shortcut(histories, n)) is not None:
            return [Scores(best, self.data.items, histories.items)]
        return self.map_scores(lambda _, scores: scores.only(among, exclude).top(n, floor), histories)

    def _scoring(self) -> Callable[..., Any]:
        return type(self).scores

    def _shortcut(self, histories: Histories, n: int) -> csr_array | None:
        return type(self).top(self, histories, n)

    def _is_ours(self) -> bool:
        return type(self).__module__.startswith(f"{__package__}.")

    def _fit_afresh(self, fit: Callable[[], Any]) -> Self:
        try:
            super()._fit_afresh(fit)
        except BaseException:  # an interrupted fit must not leave half a model
            vars(self).pop("_data", None)
            raise
        if self._data is None:
            raise TypeError(f"{type(self).__name__}.fit must call super().fit(ratings). Or write learn(self) instead.")
        return self

    __getstate__, __setstate__ = saving.state_of, saving.restore
