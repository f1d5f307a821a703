"""Checks for 10_modern_baselines."""

from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

import cfrec_helpers as cf

from . import Exercise, ModelExercise, generate


def _table_person_and_steps(rng: Generator, size: int) -> tuple[ndarray, int, int]:
    A = generate.seen(rng, size).to_numpy()
    return A, int(rng.integers(len(A))), int(rng.choice([1, 3, 5, 7]))


def _walk(A: ndarray, person: int, rounds: int) -> ndarray:
    """The chances on the films after a first step, and `rounds` trips to a person and back."""
    there_and_back = (A / A.sum(axis=0)).T @ (A / A.sum(axis=1, keepdims=True))
    return A[person] / A[person].sum() @ np.linalg.matrix_power(there_and_back, rounds)


def _walk_with_one_table(A: ndarray, person: int, steps: int) -> ndarray:
    to_film = A / A.sum(axis=1, keepdims=True)
    return to_film[person] @ np.linalg.matrix_power(to_film.T @ to_film, steps // 2)


def _two_films_and_penalty(rng: Generator, size: int) -> tuple[ndarray, ndarray, float]:
    table = generate.seen(rng, size + 1)
    x, y = (table[film].to_numpy() for film in generate.some(rng, table.columns, 2))
    return x, y, float(rng.choice([0, 0.5, 1, 3, 10]))


def _best_weight(x: ndarray, y: ndarray, l2: float) -> float:
    """The penalty is the squared error of one more, made-up person."""
    return np.linalg.lstsq(np.append(x, l2**0.5)[:, None], np.append(y, 0))[0].item() + 0.0  # never -0.0


def _table_weights_and_penalty(rng: Generator, size: int) -> tuple[ndarray, ndarray, float]:
    A = generate.seen(rng, size).to_numpy()
    W = rng.integers(-5, 10, (A.shape[1], A.shape[1])) / 10
    if rng.random() < 0.7:  # the prompt also has the learner try weights on the diagonal
        np.fill_diagonal(W, 0)
    return A, W, float(rng.choice([0.5, 1, 2, 10]))


def _squares(matrix: ndarray) -> float:
    return float(np.linalg.norm(matrix) ** 2)


def _weights(ratings: pd.DataFrame, l2: float) -> ndarray:
    W = cf.EASE(l2=l2).fit(ratings).weights().to_numpy()
    return W[~np.eye(len(W), dtype=bool)]


class _Slip(cf.Recommender):
    """EASE with one step done wrong."""

    l2: float = 300
    slip: str = ""

    def score(self, seen: pd.DataFrame) -> ndarray:
        A = self.seen().to_numpy(float)
        penalty = {"fixed l2": 300, "no l2": 1}.get(self.slip, self.l2) * np.eye(A.shape[1])
        M = A.T @ A + penalty
        P = M if self.slip == "no inverse" else np.linalg.inv(M)
        divisor = {"rows": np.diag(P)[:, None], "undivided": 1}.get(self.slip, np.diag(P))
        return seen.to_numpy() @ (P / divisor) * (1 if self.slip == "sign" else -1)


class _Unlabeled(cf.Recommender):
    """Multiplies a labeled table by an array, which numbers the columns from 0."""

    l2: float = 300

    def score(self, seen: pd.DataFrame) -> pd.DataFrame:
        return seen @ np.ones((len(self.items), len(self.items)))


def _slip(name: str) -> Any:
    return lambda l2: _Slip().with_settings(l2=l2, slip=name)


EXERCISES = {
    "long_walk": Exercise(
        inputs=_table_person_and_steps,
        reference=lambda A, person, steps: _walk(A, person, steps // 2),
        mistakes={
            "These are amounts of resource. The first step shares one chance among the person's films.": (
                lambda A, person, steps: _walk(A, person, steps // 2) * A[person].sum()
            ),
            "This walks too far. Going to a person and back to a film is two steps.": _walk,
            "This walks too far. After the first step, each trip to a person and back uses two.": (
                lambda A, person, steps: _walk(A, person, steps - 1)
            ),
            "This has a row for everybody. Return the row of `person`.": (
                lambda A, person, steps: np.array([_walk(A, each, steps // 2) for each in range(len(A))])
            ),
            "The step from a film to a person needs its own table. Divide each row of A.T by its sum.": (
                _walk_with_one_table
            ),
            "This always takes three steps. Repeat the last two until `steps` are used up.": (
                lambda A, person, steps: _walk(A, person, 1)
            ),
        },
    ),
    "ridge_weight": Exercise(
        inputs=_two_films_and_penalty,
        reference=_best_weight,
        mistakes={
            "This predicts x from y. Divide by the degree of x.": lambda x, y, l2: _best_weight(y, x, l2),
            "The penalty is missing. Add l2 to the degree.": lambda x, y, l2: _best_weight(x, y, 0),
            "The penalty is always 1 here. Use l2.": lambda x, y, l2: _best_weight(x, y, 1),
            "This adds l2 after dividing. Put parentheses around the whole divisor.": (
                lambda x, y, l2: _best_weight(x, y, 0) + l2
            ),
        },
    ),
    "ease_cost": Exercise(
        inputs=_table_weights_and_penalty,
        reference=lambda A, W, l2: _squares(A - A @ W) + l2 * _squares(W),
        mistakes={
            "This is the error alone. Add the penalty on the weights.": lambda A, W, l2: _squares(A - A @ W),
            "The penalty has to be multiplied by l2.": lambda A, W, l2: _squares(A - A @ W) + _squares(W),
            "These are norms. The formula has their squares, so take no square root.": (
                lambda A, W, l2: np.linalg.norm(A - A @ W) + l2 * np.linalg.norm(W)
            ),
            "This squares each matrix's sum. Square the entries first, and then add them up.": (
                lambda A, W, l2: (A - A @ W).sum() ** 2 + l2 * W.sum() ** 2
            ),
            "This takes means. The formula adds the squared entries up.": (
                lambda A, W, l2: ((A - A @ W) ** 2).mean() + l2 * (W**2).mean()
            ),
        },
    ),
    "MyEASE": ModelExercise(
        reference=cf.EASE,
        settings=[{"l2": 0.5}, {"l2": 20}],
        without=["ease"],
        mistakes={
            "Every score has the wrong sign. The weights are minus P, divided by its diagonal.": _slip("sign"),
            "This divides each row of P by its diagonal entry. Divide each column.": _slip("rows"),
            "Each column of P still has to be divided by its diagonal entry.": _slip("undivided"),
            "Your table has lost the films' names. Return a plain array, as seen.to_numpy() @ W does.": _Unlabeled,
            "The inverse is missing.": _slip("no inverse"),
            "The penalty is always 300 here. Use self.l2.": _slip("fixed l2"),
            "The penalty is always 1 here. Multiply np.eye by self.l2.": _slip("no l2"),
        },
    ),
    # Saved copies of version 0.1.0's lesson have this exercise.
    "share_negative": Exercise(
        inputs=lambda rng, size: (generate.real_ratings(rng, 10 * size, size, among=200), size / 4),
        reference=lambda ratings, l2: (_weights(ratings, l2) < 0).mean(),
        sizes=(12, 15, 20, 30),
        mistakes={
            "The diagonal is counted among the weights. With m films there are m × (m - 1) others.": (
                lambda ratings, l2: (_weights(ratings, l2) < 0).sum() / ratings.item_id.nunique() ** 2
            ),
            "This is the share of positive weights.": lambda ratings, l2: (_weights(ratings, l2) > 0).mean(),
            "This counts the negative weights. Divide by the number of weights.": (
                lambda ratings, l2: (_weights(ratings, l2) < 0).sum()
            ),
            "The model has its default penalty. Pass l2 to cf.EASE.": (
                lambda ratings, l2: (_weights(ratings, cf.EASE().l2) < 0).mean()
            ),
        },
    ),
}
