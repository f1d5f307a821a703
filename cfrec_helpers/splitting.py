"""Step 2, split: choose the rows to learn from and the rows to hide.

Every function drops repeated pairs first, keeps the rows' order and index, and leaves its input unchanged.
"""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from .rules import check_count
from .table import check_table, drop_repeats, stars_of, time_order

Split = tuple[pd.DataFrame, pd.DataFrame]


def keep_likes(ratings: pd.DataFrame, min_rating: float = 4) -> pd.DataFrame:
    """The rows with a rating of `min_rating` or more."""
    ratings = _distinct(ratings)
    return ratings[stars_of(ratings, "keep_likes") >= min_rating]


def k_core(ratings: pd.DataFrame, k: int = 10) -> pd.DataFrame:
    """Drop users and items with fewer than k ratings, again and again until none is left to drop."""
    check_count("The k of a k-core", k)
    ratings = _distinct(ratings)
    users, items = pd.factorize(ratings["user_id"])[0], pd.factorize(ratings["item_id"])[0]
    kept = np.arange(len(ratings))
    while not (enough := (np.bincount(users)[users] >= k) & (np.bincount(items)[items] >= k)).all():
        users, items, kept = users[enough], items[enough], kept[enough]
    return ratings.iloc[kept]


def split_random(ratings: pd.DataFrame, test_size: float = 0.2, seed: int = 0) -> Split:
    """Hide ceil(test_size × rows) rows, chosen at random. Returns train, test."""
    ratings = _distinct(ratings)
    return _split(ratings, _shuffled(len(ratings), seed) < _share(test_size, len(ratings)))


def split_kfold(ratings: pd.DataFrame, folds: int = 5, seed: int = 0) -> list[Split]:
    """A (train, test) pair per fold, such that every row is hidden exactly once."""
    check_count("folds", folds, smallest=2)
    ratings = _distinct(ratings)
    fold_of_row = _shuffled(len(ratings), seed) % folds
    return [_split(ratings, fold_of_row == fold) for fold in range(folds)]


def split_per_user(ratings: pd.DataFrame, test_size: float = 0.2, seed: int = 0) -> Split:
    """Hide ceil(test_size × their rows) of each user's rows at random, leaving everyone at least one."""
    ratings = _distinct(ratings)
    places, totals = _places_within_user(ratings, _shuffled(len(ratings), seed))
    return _split(ratings, places < np.minimum(_share(test_size, totals), totals - 1))


def split_leave_last(ratings: pd.DataFrame, last: int = 1) -> Split:
    """Hide each user's `last` latest rows, leaving everyone at least one."""
    check_count("last", last)
    ratings = _distinct(ratings)
    places, totals = _places_within_user(ratings, _in_time(ratings))
    return _split(ratings, places >= np.maximum(totals - last, 1))


def split_by_time(ratings: pd.DataFrame, test_size: float | None = None, *, at: Any = None) -> Split:
    """One cut for everybody: hide the latest share of rows (0.2 by default), or all from a date `at` on."""
    ratings = _distinct(ratings)
    order = _in_time(ratings)
    if at is None:
        is_test = np.zeros(len(ratings), bool)
        is_test[order[-_share(0.2 if test_size is None else test_size, len(ratings)) :]] = True
        return _split(ratings, is_test)
    if test_size is not None:
        raise ValueError("Give test_size or at, not both.")
    times = ratings["timestamp"]
    times = pd.to_datetime(times, utc=True, unit=None if times.dtype.kind == "M" else "s")
    cut = pd.to_datetime(at, utc=True, unit="s" if isinstance(at, Real) else None)
    if not times.min() < cut <= times.max():
        raise ValueError(
            f"at={at!r} means {cut:%Y-%m-%d}, and the ratings run from {times.min():%Y-%m-%d} to "
            f'{times.max():%Y-%m-%d}. A number counts seconds; write a date as "2015-01-01".'
        )
    return _split(ratings, (times >= cut).to_numpy())


def _distinct(ratings: pd.DataFrame) -> pd.DataFrame:
    check_table(ratings)
    return drop_repeats(ratings)


def _split(ratings: pd.DataFrame, is_test: ndarray) -> Split:
    if is_test.all() or not is_test.any():
        raise ValueError(
            f"This split leaves no {'training' if is_test.any() else 'test'} rows out of {len(ratings):,}. "
            "Use more data, another cut, or another kind of split."
        )
    return ratings.take(np.flatnonzero(~is_test)), ratings.take(np.flatnonzero(is_test))


def _share(test_size: float, rows: Any) -> Any:
    if not isinstance(test_size, Real) or not 0 < test_size < 1:
        raise ValueError(f"test_size is a share between 0 and 1, such as 0.2, not {test_size!r}.")
    return np.ceil(test_size * rows * (1 - 1e-12)).astype(int)  # in floating point, 0.07 × 100 is a hair over 7


def _shuffled(rows: int, seed: int) -> ndarray:
    check_count("seed", seed, smallest=0)
    return np.random.default_rng(seed).permutation(rows)


def _in_time(ratings: pd.DataFrame) -> ndarray:
    if "timestamp" not in ratings or ratings["timestamp"].hasnans:
        raise ValueError("This split needs a timestamp on every row. Without one, use cf.split_per_user.")
    return time_order(ratings)


def _places_within_user(ratings: pd.DataFrame, order: ndarray) -> tuple[ndarray, ndarray]:
    """Going through the rows in `order`: each row's place among its user's rows, and their number."""
    users = pd.factorize(ratings["user_id"])[0]
    places = np.empty(len(users), int)
    places[order] = pd.Series(order).groupby(users[order], sort=False).cumcount()
    return places, np.bincount(users)[users]
