"""Checks for 03_item_cf."""

from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator
from scipy.spatial import distance

import cfrec_helpers as cf

from . import Exercise, ModelExercise, generate


def _two_films(rng: Generator, size: int) -> tuple[ndarray, ...]:
    table = generate.seen(rng, size + 1)
    return tuple(table[film].to_numpy() for film in generate.some(rng, table.columns, 2))


def _history_and_weights(rng: Generator, size: int) -> tuple[list[int], pd.DataFrame]:
    W = generate.weights(rng, size)
    return generate.some(rng, W.index), W


def _scores(history: list[int], W: pd.DataFrame) -> pd.Series:
    return (W.index.isin(history) @ W)[~W.columns.isin(history)]


def _history_candidate_and_weights(rng: Generator, size: int) -> tuple[list[int], int, pd.DataFrame]:
    W = generate.weights(rng, size + 1)
    candidate, *history = generate.some(rng, W.index, size // 2 + 2)
    W.loc[generate.some(rng, history, 1), candidate] += 0.1  # it was recommended, so it has a vote
    return history, candidate, W


def _is_a_loudest_voter(got: Any, wanted: int, history: list[int], candidate: int, W: pd.DataFrame) -> bool:
    return got in history and W.at[got, candidate] == W.at[wanted, candidate]


def _train_and_two_ks(rng: Generator, size: int) -> tuple[pd.DataFrame, int, int]:
    train = generate.real_ratings(rng, 3 * size, 4 * size, among=300)
    while len(listed := _favorites(train, 2)) < train.user_id.nunique():  # the prompt promises everyone a list
        if listed.empty:
            return _train_and_two_ks(rng, size)
        train = train[train.user_id.isin(listed.index)]
    k1, k2 = generate.some(rng, [int(rng.integers(2, 5)), int(rng.integers(6, 4 * size))], 2)
    return train, k1, k2


def _favorites(train: pd.DataFrame, k: int) -> pd.Series:
    return cf.ItemCF(k=k).fit(train).recommend(n=1).set_index("user_id").item_id


def _changed(train: pd.DataFrame, k1: int, k2: int) -> pd.Series:
    return _favorites(train, k1).ne(_favorites(train, k2))


def _share_with_another_row(train: pd.DataFrame, k1: int, k2: int) -> float:
    first, second = (cf.ItemCF(k=k).fit(train).recommend(n=1) for k in (k1, k2))
    return 1 - len(first.merge(second)) / len(first)


class _Slip(cf.Recommender):
    """ItemCF with one step done wrong."""

    k: int = 20
    slip: str = ""

    def score(self, seen: pd.DataFrame) -> ndarray:
        A = self.seen().to_numpy(float)
        d, overlap = A.sum(axis=0), A.T @ A
        W = overlap / {"overlap": 1, "no root": np.outer(d, d)}.get(self.slip, np.sqrt(np.outer(d, d)))
        if self.slip != "diagonal":
            np.fill_diagonal(W, 0)
        if self.slip != "unpruned":
            order = np.argsort(W if self.slip == "smallest" else -W, axis=1, kind="stable")
            dropped = order[:, 20 if self.slip == "fixed k" else self.k :]
            np.put_along_axis(W, dropped, np.nan if self.slip == "NaN" else 0, axis=1)
        return seen.to_numpy() @ (W.T if self.slip == "columns" else W)


def _slip(name: str) -> Any:
    return lambda k: _Slip(k=k, slip=name)


EXERCISES = {
    "cosine": Exercise(
        inputs=_two_films,
        reference=lambda x, y: 1 - distance.cosine(x, y),
        examples=[(np.array([1, 0, 0]), np.array([0, 1, 1])), (np.array([1, 0, 1]), np.array([1, 0, 1]))],
        mistakes={
            "This divides by the first film's length twice. Use each film once.": lambda x, y: x @ y / x.sum(),
            "This divides by the second film's length twice. Use each film once.": lambda x, y: x @ y / y.sum(),
            "The square root is missing: a film's cosine with itself should be 1.": (
                lambda x, y: x @ y / (x.sum() * y.sum())
            ),
            "This divides by the number of all people. A film's degree is the number of its 1s.": (
                lambda x, y: x @ y / len(x)
            ),
            "This has one number per person. Add up x * y to get the overlap.": (
                lambda x, y: x * y / np.sqrt(x.sum() * y.sum())
            ),
            "This is the overlap. Now divide by the two lengths.": lambda x, y: x @ y,
            "This is Jaccard. Cosine divides by the square roots of the two degrees.": (
                lambda x, y: x @ y / (x | y).sum()
            ),
            "This overlap also counts the people who saw neither film.": (
                lambda x, y: (x == y).sum() / np.sqrt(x.sum() * y.sum())
            ),
            "This multiplies by the second length. Put parentheses around the whole divisor.": (
                lambda x, y: x @ y / x.sum() ** 0.5 * y.sum() ** 0.5
            ),
        },
    ),
    "item_cf_scores": Exercise(
        inputs=_history_and_weights,
        reference=_scores,
        mistakes={
            "The films of the history are still among the candidates. Drop them.": lambda seen, W: W.loc[seen].sum(),
            "Rows and columns are swapped. The history picks rows, and the candidates are columns.": (
                lambda seen, W: _scores(seen, W.T)
            ),
            "This averages the votes. ItemCF adds them.": lambda seen, W: _scores(seen, W) / len(seen),
            "This takes the largest vote. ItemCF adds them all.": lambda seen, W: W.loc[seen].max().drop(seen),
            "Every film votes here. Only those of the history should.": lambda seen, W: W.sum().drop(seen),
            "Only the last film of the history counts here. Add to each score instead of replacing it.": (
                lambda seen, W: W.loc[seen[-1]].drop(seen)
            ),
        },
    ),
    "because_you_watched": Exercise(
        inputs=_history_candidate_and_weights,
        reference=lambda history, candidate, W: max(history, key=W[candidate].get),
        judge=_is_a_loudest_voter,
        mistakes={
            "This looks at every film. The reason must be in the history.": lambda seen, j, W: W[j].idxmax(),
            "This is the size of the largest vote. Return the film that cast it.": (
                lambda seen, j, W: W.loc[seen, j].max()
            ),
            "These are the candidate's votes for the history. Read its column, and not its row.": (
                lambda seen, j, W: W.loc[j, seen].idxmax()
            ),
            "This is a Series with the right film in it. Return only its label.": (
                lambda seen, j, W: W.loc[seen, j].nlargest(1)
            ),
            "This is a position in the history. Return the film that stands there.": (
                lambda seen, j, W: W.loc[seen, j].argmax()
            ),
        },
    ),
    "share_changed": Exercise(
        inputs=_train_and_two_ks,
        reference=lambda train, k1, k2: _changed(train, k1, k2).mean(),
        sizes=(5, 6, 9, 14, 20),
        mistakes={
            "This is the share of users whose favorite stays the same.": lambda *given: 1 - _changed(*given).mean(),
            "This counts the users. Divide by their number to get a share.": lambda *given: _changed(*given).sum(),
            "This also compares the scores, which change with k. Compare only item_id.": _share_with_another_row,
            "No change at all: check that the two models get different values of k.": lambda *given: 0,
        },
    ),
    "MyItemCF": ModelExercise(
        reference=cf.ItemCF,
        settings=[{"k": 2}, {"k": 10}, {"k": 500}],
        mistakes={
            "Each film is its own nearest neighbor here, which uses up one of its k places.": _slip("diagonal"),
            "These weights are plain overlaps. Divide them by the two lengths.": _slip("overlap"),
            "The square root is missing from the divisor.": _slip("no root"),
            "Every weight is kept. Prune each row to its self.k largest.": _slip("unpruned"),
            "This keeps 20 neighbors whatever k is. Use self.k.": _slip("fixed k"),
            "This keeps the smallest weights of each row. Rank from the largest down.": _slip("smallest"),
            "The pruned weights are NaN, and so is any sum with them. Give where a second value, 0.": _slip("NaN"),
            "This prunes each candidate's column. Prune each row.": _slip("columns"),
        },
    ),
}
