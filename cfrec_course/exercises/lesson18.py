"""Checks for 18_two_stages."""

from collections import Counter
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

import cfrec_helpers as cf

from . import Exercise, generate, same

PAIR = ["user_id", "item_id"]
Retrievers = dict[str, cf.Model]


def _pairs(table: pd.DataFrame) -> list[tuple[Any, Any]]:
    return list(zip(table.user_id, table.item_id))


def _candidates_and_hidden(rng: Generator, size: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    rows = generate.ratings(rng, size + 1)
    candidates = rows[PAIR].sample(len(rows), replace=True, random_state=rng)
    return candidates, rows.iloc[: len(rows) // 2 + 1]


def _found(candidates: pd.DataFrame, hidden: pd.DataFrame) -> int:
    return len(set(_pairs(candidates)) & set(_pairs(hidden)))


def _mean_over_people(candidates: pd.DataFrame, hidden: pd.DataFrame) -> float:
    return float(np.mean([_found(candidates, rows) / len(rows) for _, rows in hidden.groupby("user_id")]))


def _scores_genres_and_discount(rng: Generator, size: int) -> tuple[pd.Series, pd.Series, float, int]:
    films = generate.ids(rng, size + 4)
    genre = pd.Series(rng.choice(["Drama", "Comedy", "Horror"], len(films)), films)
    shortlist = generate.some(rng, films, size + 2)
    thousandths = np.setdiff1d(range(1000), range(0, 1000, 100))  # once discounted, 0.1 could tie with 0.031
    scores = pd.Series(rng.choice(thousandths, len(shortlist), replace=False) / 1000, shortlist)
    return scores, genre, float(rng.choice([0.31, 0.53, 0.79, 1])), int(rng.integers(2, size + 4))


def _one_at_a_time(scores: pd.Series, genre: pd.Series, discount: float, n: int, most: int = 1000) -> list[int]:
    left, used = scores.to_dict(), Counter[str]()
    chosen: list[int] = []
    while left and len(chosen) < n:
        best = max(left, key=lambda film: left[film] * discount ** min(used[genre[film]], most))
        chosen.append(best)
        used[genre[best]] += 1
        del left[best]
    return chosen


def _unsorted(scores: pd.Series, genre: pd.Series, discount: float, n: int) -> list[int]:
    return list((scores * discount ** scores.groupby(genre).cumcount()).nlargest(n).index)


def _lists_train_and_least(rng: Generator, size: int) -> tuple[pd.DataFrame, pd.DataFrame, int]:
    train = generate.ratings(rng, size + 2)
    lists = generate.lists(rng, train, 3)
    if lists.empty:
        return _lists_train_and_least(rng, size)
    return lists, train, int(generate.some(rng, train.item_id.value_counts(), 1)[0])


def _popular_places(lists: pd.DataFrame, train: pd.DataFrame, least: int) -> float:
    degree = Counter(train.item_id)
    return sum(degree[film] >= least for film in lists.item_id) / len(lists)


class SmallRanker:
    """A quick classifier whose answers do not depend on the order of the rows or of the columns."""

    def fit(self, features: Any, labels: Any) -> Self:
        X = self._inputs(features)
        self.weights = np.linalg.solve(X.T @ X + np.eye(X.shape[1]), X.T @ np.asarray(labels, float).ravel())
        return self

    def predict_proba(self, features: Any) -> ndarray:
        chance = 1 / (1 + np.exp(2 - 5 * self._inputs(features) @ self.weights))
        return np.column_stack([1 - chance, chance])

    def _inputs(self, features: Any) -> ndarray:
        return np.nan_to_num(1 / (1 + np.asarray(features, float)))

    def __repr__(self) -> str:
        return "a small classifier"


def _rows_retrievers_and_ranker(rng: Generator, size: int) -> tuple[pd.DataFrame, Retrievers, SmallRanker]:
    rows = generate.real_ratings(rng, size, 90, among=200)
    # No ties in time and no short history, so that "the last five rows" has one meaning.
    rows = rows.assign(timestamp=rows.timestamp.min() + rows.timestamp.rank(method="first").astype(int))
    rows = rows[rows.groupby("user_id").item_id.transform("size") > 5]
    k = int(rng.integers(2, 5))
    if rows.empty or any(
        cf.ItemCF(k=k).fit(past).recommend().empty for past in (rows, cf.split_leave_last(rows, 5)[0])
    ):
        return _rows_retrievers_and_ranker(rng, size)  # a retriever with no lists might give no column of ranks
    return rows, {"MostPopular": cf.MostPopular(), "ItemCF": cf.ItemCF(k=k)}, SmallRanker()


def _ranks(rows: pd.DataFrame, retrievers: Retrievers) -> dict[tuple[Any, Any], list[float]]:
    ranks: dict[tuple[Any, Any], list[float]] = {}
    for column, model in enumerate(retrievers.values()):
        lists = model.fit(rows).recommend(n=60)
        for pair, rank in zip(_pairs(lists), lists["rank"]):
            ranks.setdefault(pair, [np.nan] * len(retrievers))[column] = rank
    return ranks


def _two_stages(rows: pd.DataFrame, retrievers: Retrievers, ranker: SmallRanker, slip: str = "") -> pd.DataFrame:
    early, answers = cf.split_leave_last(rows, 5)
    practice = _ranks(rows if slip == "no split" else early, retrievers)
    today = _ranks(early if slip == "stale" else rows, retrievers)
    watched = set(_pairs(answers))
    ranker.fit(list(practice.values()), [pair in watched for pair in practice])
    chances = ranker.predict_proba(list(today.values()))[:, 0 if slip == "column" else 1]
    return pd.DataFrame(list(today), columns=PAIR).assign(score=chances)


def _same_scores(got: pd.DataFrame, wanted: pd.DataFrame, *_: Any) -> bool:
    if not set(PAIR) <= set(got.columns):
        got = got.reset_index()
    return same(got.set_index(PAIR).score, wanted.set_index(PAIR).score)


def _in_order(answer: Any, *given: Any) -> Any:
    result = answer(*given)
    if isinstance(result, pd.DataFrame) and {*PAIR, "score"} <= set(result.columns):
        return result[[*PAIR, "score"]].sort_values(PAIR, ignore_index=True)
    return result


EXERCISES = {
    "candidate_recall": Exercise(
        inputs=_candidates_and_hidden,
        reference=lambda candidates, hidden: _found(candidates, hidden) / len(hidden),
        mistakes={
            "A pair that two models found counts twice here. Count each hidden row once.": (
                lambda candidates, hidden: len(hidden.merge(candidates)) / len(hidden)
            ),
            "This counts a film that was retrieved for someone else. Match the person too.": (
                lambda candidates, hidden: hidden.item_id.isin(candidates.item_id).mean()
            ),
            "This looks for the person and the film separately. They must be in the same row.": (
                lambda candidates, hidden: hidden[PAIR].isin(candidates[PAIR].to_dict("list")).all(axis=1).mean()
            ),
            "This divides by the number of candidates. Divide by the number of hidden rows.": (
                lambda candidates, hidden: _found(candidates, hidden) / len(candidates)
            ),
            "This averages over people. Take one share of all the hidden rows.": _mean_over_people,
            "This is a count. Divide it by the number of hidden rows.": _found,
        },
    ),
    "varied_list": Exercise(
        inputs=_scores_genres_and_discount,
        reference=lambda scores, genre, discount, n: _one_at_a_time(scores, genre, discount, n),
        mistakes={
            "These are the best scores, with no discount.": lambda scores, genre, _, n: list(scores.nlargest(n).index),
            "The discount applies only once here. The third film of a genre gets it twice.": (
                lambda scores, genre, discount, n: _one_at_a_time(scores, genre, discount, n, most=1)
            ),
            "This cuts to n films first. Discount them all, and cut afterward.": (
                lambda scores, genre, discount, n: _one_at_a_time(scores.nlargest(n), genre, discount, n)
            ),
            "This counts the earlier films of a genre, and not the better ones. Sort the scores first.": _unsorted,
            "This returns every film. Keep the first n.": (
                lambda scores, genre, discount, n: _one_at_a_time(scores, genre, discount, len(scores))
            ),
        },
    ),
    "popular_exposure": Exercise(
        inputs=_lists_train_and_least,
        reference=_popular_places,
        mistakes={
            "A film with exactly `least` ratings counts too.": (
                lambda lists, train, least: _popular_places(lists, train, least + 1)
            ),
            "Each film counts once here. Count it in every list where it appears.": (
                lambda lists, train, least: _popular_places(lists.drop_duplicates("item_id"), train, least)
            ),
            "This counts a film's places in the lists. Its ratings are in train.": (
                lambda lists, train, least: _popular_places(lists, lists, least)
            ),
        },
    ),
    "two_stage_scores": Exercise(
        inputs=_rows_retrievers_and_ranker,
        reference=lambda rows, retrievers, ranker: _two_stages(rows, retrievers, ranker),
        use=_in_order,
        judge=_same_scores,
        sizes=(6, 20),
        mistakes={
            "The ranker practices on candidates from all the rows, so none is an answer. Use the early rows.": (
                lambda rows, retrievers, ranker: _two_stages(rows, retrievers, ranker, "no split")
            ),
            "These are the practice candidates. After training the ranker, retrieve again from all the rows.": (
                lambda rows, retrievers, ranker: _two_stages(rows, retrievers, ranker, "stale")
            ),
            "This is the chance of not being watched. Take column 1 of predict_proba.": (
                lambda rows, retrievers, ranker: _two_stages(rows, retrievers, ranker, "column")
            ),
        },
    ),
}
