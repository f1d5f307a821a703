"""Checks for 07_metric_comparison."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

import cfrec_helpers as cf

from . import Exercise, generate, same
from .checking import Case, Outcome

Entrant = tuple[Any, dict[str, Any]]  # a model and its grid
PAIR = ["user_id", "item_id"]


def _films_hidden_and_n(rng: Generator, size: int) -> tuple[list[int], set[int], int]:
    """The list may be short, and there may be more hidden films than places."""
    films = generate.ids(rng, 2 * size)
    return generate.some(rng, films, min(size, int(rng.integers(1, 2 * size)))), set(generate.some(rng, films)), size


def _ranks(films: list[int], hidden: set[int]) -> list[int]:
    return [rank for rank, film in enumerate(films, start=1) if film in hidden]


def _gain(ranks: Any) -> float:
    return sum(math.log(2, rank + 1) for rank in ranks)


def _precisions(ranks: Any) -> float:
    return sum(hits / rank for hits, rank in enumerate(ranks, start=1))


def _share_of_perfect(worth: Callable[[Any], float], most_hits: Callable[..., int]) -> Callable[..., float]:
    """nDCG and AP both divide what the hits' ranks are worth by what the first m ranks are worth."""

    def share(films: list[int], hidden: set[int], n: int) -> float:
        perfect = worth(range(1, most_hits(films, hidden, n) + 1))
        return worth(_ranks(films, hidden)) / perfect if perfect else 0

    return share


class _RankedList(Exercise):
    """A mistake is recognized whatever it does with an empty list, where most attempts also divide by 0."""

    def _alike(self, outcome: Outcome, other: Outcome, case: Case) -> bool:
        return not case.arguments[0] or super()._alike(outcome, other, case)


def _ranked_list_exercise(worth: Callable[[Any], float], mistakes: dict[str, Callable[..., float]]) -> Exercise:
    wrong_ms: dict[str, Callable[..., int]] = {
        "A perfect list cannot have more hits than there are hidden films.": lambda films, hidden, n: n,
        "Here m is always 2, as it was for Ana. Work it out from n and hidden.": lambda films, hidden, n: 2,
        "A perfect list cannot have more than n hits.": lambda films, hidden, n: len(hidden),
        "A short list still has n places. Take m from n, and not from the list's length.": (
            lambda films, hidden, n: min(len(films), len(hidden))
        ),
        "Here m is the number of hits that this list has. It should be the most hits possible.": (
            lambda films, hidden, n: len(_ranks(films, hidden))
        ),
    }
    right = _share_of_perfect(worth, lambda films, hidden, n: min(n, len(hidden)))
    all_but_empty: dict[str, Callable[..., float]] = {
        "Only the empty list is wrong. It should get 0. In NumPy, an empty is_hit needs dtype=bool.": (
            lambda films, hidden, n: right(films, hidden, n) if films else math.nan
        )
    }
    return _RankedList(
        inputs=_films_hidden_and_n,
        reference=right,
        examples=[(["Dumbo", "E.T.", "Fargo"], {"Dumbo", "Fargo"}, 3), ([], {"Dumbo"}, 2)],
        mistakes={hint: _share_of_perfect(worth, m) for hint, m in wrong_ms.items()} | mistakes | all_but_empty,
    )


def _lists_and_train(rng: Generator, size: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    while True:
        train = generate.ratings(rng, size)
        if len(lists := generate.lists(rng, train, int(rng.integers(1, 4)))):
            return lists, train


def _shares_seen(lists: pd.DataFrame, train: pd.DataFrame) -> pd.Series:
    """For each place on the lists, the share of the users who have seen its film."""
    return lists.item_id.map(train.groupby("item_id").user_id.nunique()) / len(set(train.user_id))


def _bits(shares: Any) -> float:
    return -np.log2(shares).mean()


def _counts(lists: pd.DataFrame, train: pd.DataFrame) -> list[int]:
    return [(lists.item_id == film).sum() for film in set(train.item_id)]


def _gini(counts: Any) -> float:
    """From the area under the Lorenz curve, with no table of gaps."""
    running_share = np.sort(counts).cumsum() / np.sum(counts)
    return 1 - (2 * running_share.sum() - 1) / len(counts)


def _train_and_known_test(rng: Generator, size: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Every test user has training rows, and some test rows tie with their user's latest."""
    while True:
        train, test = generate.split(rng, size)
        if len(test := test[test.user_id.isin(train.user_id)]):
            return train, test.assign(timestamp=test.timestamp.mask(rng.random(len(test)) < 0.2, _latest(train, test)))


def _latest(train: pd.DataFrame, test: pd.DataFrame) -> pd.Series:
    return test.user_id.map(lambda user: train.timestamp[train.user_id == user].max())


def _lists_test_and_head(rng: Generator, size: int) -> tuple[pd.DataFrame, pd.DataFrame, list[int]]:
    while True:
        train, test = generate.split(rng, size)
        head = train.item_id.value_counts().index[: size // 3 + 1].tolist()
        lists = generate.lists(rng, train, size // 2 + 1)
        if len(lists) and len(_tail(test, head)):
            return lists, test, head


def _tail(rows: pd.DataFrame, head: list[int]) -> pd.DataFrame:
    return rows[~rows.item_id.isin(head)]


def _is_listed(rows: pd.DataFrame, lists: pd.DataFrame) -> ndarray:
    return rows.set_index(PAIR).index.isin(lists.set_index(PAIR).index)


def _ratings_and_entrants(rng: Generator, size: int) -> tuple[pd.DataFrame, Entrant, Entrant]:
    """The settings are close, so that the choice among them depends on how it is made."""
    item_cf = cf.ItemCF(), {"k": [6, 8, 11, 15, 20, 30]}
    user_cf = cf.UserCF(), {"k": [15, 20, 25, 30], "iif": [False, True]}
    pairs: list[tuple[Entrant, Entrant]] = [(item_cf, user_cf), (user_cf, (cf.MostPopular(), {})), (user_cf, item_cf)]
    return generate.real_ratings(rng, size, 120, among=300), *pairs[size % 3]


def _contest(ratings: pd.DataFrame, first: Entrant, second: Entrant, slip: str = "") -> tuple[float, float, float]:
    """The fair contest, or the same with one step done wrong."""
    known, test = cf.split_random(ratings)
    train, validation = cf.split_per_user(known) if slip == "split" else cf.split_random(known)
    metric = "precision" if slip == "metric" else "ndcg"
    ndcgs = []
    for model, grid in (first, second):
        if grid and slip != "untuned":
            tries = cf.sweep(model, *((known, test) if slip == "peek" else (train, validation)), metrics=metric, **grid)
            model = model.with_settings(**tries[list(grid)].to_dict("records")[tries[metric].argmax()])
        model = model.with_settings().fit(train if slip == "no refit" else known)
        ndcgs.append(cf.evaluate_users(model, test, metrics="ndcg").ndcg.to_numpy())
    leads = ndcgs[0] - ndcgs[1]
    means = np.random.default_rng(0).choice(leads, (5000, len(leads))).mean(axis=1)
    low, high = np.quantile(means, [0.025, 0.975])
    return leads.mean(), low, high


def _is_the_same_contest(got: Any, wanted: tuple[float, float, float], *_: Any) -> bool:
    """Other redraws give slightly other ends, so the interval's width and middle may be off by a seventh of it."""
    lead, low, high = np.ravel(list(got))  # each may be a column of cf.compare's one row
    width = wanted[2] - wanted[1]
    errors = high - low - width, (low + high - wanted[1] - wanted[2]) / 2
    return same(lead, wanted[0]) and max(map(abs, errors)) <= width / 7


class _Contest(Exercise):
    """A mistake, like a right answer, is recognized whichever redraws it made."""

    def _alike(self, outcome: Outcome, other: Outcome, case: Case) -> bool:
        return not other.error and self._passes(outcome, Case(case.arguments, other.value))


def _reversed_contest(ratings: pd.DataFrame, first: Entrant, second: Entrant) -> tuple[float, float, float]:
    return _contest(ratings, second, first)


EXERCISES = {
    "ndcg_of_list": _ranked_list_exercise(
        _gain,
        {
            "This is the sum of the gains. Divide it by what a perfect list would earn.": (
                lambda films, hidden, n: _gain(_ranks(films, hidden))
            )
        },
    ),
    "average_precision": _ranked_list_exercise(
        _precisions,
        {
            "This is the sum. Divide it by m.": lambda films, hidden, n: _precisions(_ranks(films, hidden)),
            "This adds the precision at every place. Add it only at the hits.": (
                lambda films, hidden, n: (
                    sum(len(_ranks(films[:rank], hidden)) / rank for rank in range(1, len(films) + 1))
                    / min(n, len(hidden))
                )
            ),
            "Each hit adds 1 / rank here. It should add the hits so far / rank.": (
                lambda films, hidden, n: sum(1 / rank for rank in _ranks(films, hidden)) / min(n, len(hidden))
            ),
        },
    ),
    "novelty_of_lists": Exercise(
        inputs=_lists_and_train,
        reference=lambda lists, train: _bits(_shares_seen(lists, train)),
        without=["evaluate", "evaluate_lists"],
        mistakes={
            "This uses the natural logarithm. Bits need np.log2.": (
                lambda lists, train: _bits(_shares_seen(lists, train)) * math.log(2)
            ),
            "The fraction is upside down. Divide the number of users by the degree.": (
                lambda lists, train: -_bits(_shares_seen(lists, train))
            ),
            "A film that is listed twice counts twice.": (
                lambda lists, train: _bits(_shares_seen(lists.drop_duplicates("item_id"), train))
            ),
            "This counts the users who have a list. Count those of train.": (
                lambda lists, train: _bits(
                    _shares_seen(lists, train) * train.user_id.nunique() / lists.user_id.nunique()
                )
            ),
            "This counts the rows of train. Count its different users.": (
                lambda lists, train: _bits(_shares_seen(lists, train) * train.user_id.nunique() / len(train))
            ),
            "A film's degree comes from train, and not from the lists.": (
                lambda lists, train: _bits(lists.item_id.map(lists.item_id.value_counts()) / train.user_id.nunique())
            ),
        },
    ),
    "gini_of_lists": Exercise(
        inputs=_lists_and_train,
        reference=lambda lists, train: _gini(_counts(lists, train)),
        without=["evaluate", "evaluate_lists"],
        mistakes={
            "The films that are never listed are missing. Each has a count of 0.": (
                lambda lists, train: _gini(lists.item_id.value_counts())
            ),
            "This is twice too large. Divide by twice the mean count.": (
                lambda lists, train: 2 * _gini(_counts(lists, train))
            ),
            "A film comes once for each of its ratings here. Take each training film once.": (
                lambda lists, train: _gini(lists.item_id.value_counts().reindex(train.item_id, fill_value=0))
            ),
            "This multiplies by the mean count. Put the whole divisor in parentheses.": (
                lambda lists, train: _gini(_counts(lists, train)) * np.mean(_counts(lists, train)) ** 2
            ),
            "This counts each film's ratings. Count its places on the lists.": (
                lambda lists, train: _gini(train.item_id.value_counts())
            ),
            "The mean gap includes each film's gap to itself, which is 0.": (
                lambda lists, train: _gini(_counts(lists, train)) / (1 - 1 / train.item_id.nunique())
            ),
        },
    ),
    "share_backdated": Exercise(
        inputs=_train_and_known_test,
        reference=lambda train, test: (test.timestamp < _latest(train, test)).mean(),
        mistakes={
            "This uses the latest training row of anybody. Find each user's own.": (
                lambda train, test: (test.timestamp < train.timestamp.max()).mean()
            ),
            "This takes each user's last row in the table, but the table is not in order of time.": (
                lambda train, test: (
                    test.timestamp < test.user_id.map(train.groupby("user_id").timestamp.last())
                ).mean()
            ),
            "A row from the very same second is not older. Use <, not <=.": (
                lambda train, test: (test.timestamp <= _latest(train, test)).mean()
            ),
            "The comparison is reversed: an older row has the smaller timestamp.": (
                lambda train, test: (test.timestamp > _latest(train, test)).mean()
            ),
            "This counts the rows. Divide by the number of test rows.": (
                lambda train, test: (test.timestamp < _latest(train, test)).sum()
            ),
        },
    ),
    "reciprocal_rank": Exercise(
        inputs=lambda rng, size: _films_hidden_and_n(rng, size)[:2],
        reference=lambda films, hidden: 1 / min(_ranks(films, hidden), default=math.inf),
        examples=[([1, 2], {3}), (list(range(1, 121)), {120})],
        mistakes={
            "Python counts from 0, but ranks count from 1.": (
                lambda films, hidden: next((1 / (rank - 1) for rank in _ranks(films, hidden)), 0)
            ),
            "This is the rank itself. Return 1 divided by it.": (
                lambda films, hidden: min(_ranks(films, hidden), default=0)
            ),
            "This adds up every hit. Stop at the first.": (
                lambda films, hidden: sum(1 / rank for rank in _ranks(films, hidden))
            ),
            "This uses the last hit. Stop at the first.": (
                lambda films, hidden: min((1 / rank for rank in _ranks(films, hidden)), default=0)
            ),
            "This gives up after the first film. Return 0 only after the loop has ended.": (
                lambda films, hidden: float(films[0] in hidden)
            ),
            "A list with no hit should get 0.": (
                lambda films, hidden: next((1 / rank for rank in _ranks(films, hidden)), None)
            ),
        },
    ),
    "tail_recall": Exercise(
        inputs=_lists_test_and_head,
        reference=lambda lists, test, head: _is_listed(_tail(test, head), lists).mean(),
        mistakes={
            "This is the recall of all films. Drop the head's test rows first.": (
                lambda lists, test, head: _is_listed(test, lists).mean()
            ),
            "This divides by all test rows. Divide by those of the tail.": (
                lambda lists, test, head: _is_listed(_tail(test, head), lists).sum() / len(test)
            ),
            "This counts a film that is in anybody's list. A hit must match the user too.": (
                lambda lists, test, head: _tail(test, head).item_id.isin(lists.item_id).mean()
            ),
            "This divides by the recommendations, as precision does. Divide by the tail's test rows.": (
                lambda lists, test, head: _is_listed(_tail(test, head), lists).sum() / len(lists)
            ),
        },
    ),
    "fair_contest": _Contest(
        inputs=_ratings_and_entrants,
        reference=_contest,
        judge=_is_the_same_contest,
        sizes=(90, 121, 152),
        mistakes={
            "The validation rows come from cf.tune's usual split here. Pass it split=cf.split_random.": (
                partial(_contest, slip="split")
            ),
            "These settings were chosen on the test rows.": partial(_contest, slip="peek"),
            "These models have their default settings. Tune each on its grid.": partial(_contest, slip="untuned"),
            "These settings were chosen by precision. Choose by the metric that you report.": (
                partial(_contest, slip="metric")
            ),
            "Once the settings are chosen, fit again on the training and validation rows together.": (
                partial(_contest, slip="no refit")
            ),
            "The sign is reversed. Subtract the second model from the first.": _reversed_contest,
        },
    ),
}
