"""Checks for 13_matrix_factorization."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator
from scipy.optimize import approx_fprime, minimize

from . import Exercise
from .checking import Case, Function, Outcome

STARS_OFF = 0.15  # how far the noise of gradient descent may leave a typical prediction from the best one


def _vectors(rng: Generator, *shape: int) -> ndarray:
    return rng.integers(-15, 16, shape) / 10


def _person_films_and_mean(rng: Generator, size: int) -> tuple[ndarray, ndarray, float]:
    factors = int(rng.integers(1, size + 2))
    return _vectors(rng, factors), _vectors(rng, size, factors), rng.integers(25, 40) / 10


def _one_rating(rng: Generator, size: int) -> tuple[ndarray, ndarray, float, float, float]:
    u, v = _vectors(rng, 2, min(size, 20))
    return u, v, rng.integers(1, 11) / 2, rng.integers(25, 40) / 10, float(rng.choice([0.02, 0.1, 0.5]))


def _step(u: ndarray, v: ndarray, stars: float, mu: float, rate: float) -> tuple[ndarray, ndarray]:
    """A step along slopes that are measured by finite differences."""
    both = np.concatenate([u, v])
    slopes = approx_fprime(both, lambda x: (mu + x[: len(u)] @ x[len(u) :] - stars) ** 2 / 2)
    new_u, new_v = np.split(both - rate * slopes, 2)
    return new_u, new_v


def _step_with_new_person(u: ndarray, v: ndarray, stars: float, mu: float, rate: float) -> tuple[ndarray, ndarray]:
    new_u = _step(u, v, stars, mu, rate)[0]
    return new_u, v - rate * (mu + u @ v - stars) * new_u


def _curve_and_patience(rng: Generator, size: int) -> tuple[list[float], int]:
    hundredths = 95 + rng.choice([-2, -1, -1, 0, 1, 1], min(size + 2, 40)).cumsum()
    return (hundredths / 100).tolist(), int(rng.integers(1, 5))


def _passes_made(errors: list[float], patience: int) -> int:
    stops = (made for made in range(1, len(errors) + 1) if np.argmin(errors[:made]) < made - patience)
    return next(stops, len(errors))


def _best_pass(errors: list[float], patience: int) -> int:
    return int(np.argmin(errors[: _passes_made(errors, patience)])) + 1


def _best_pass_by_counting(errors: list[float], patience: int, slip: str) -> int:
    best = failures = 0
    for place in range(1, len(errors)):
        if errors[place] < errors[best] or (slip == "ties" and errors[place] == errors[best]):
            best, failures = place, failures if slip == "no reset" else 0
        elif (failures := failures + 1) == patience:
            break
    return best + 1


def _ratings_and_settings(rng: Generator, size: int) -> tuple[pd.DataFrame, dict[str, float]]:
    """Six people and seven films, with biases, a strong taste and a weaker one. Each person has one blank."""
    strong = np.outer([1, 1, 1, -1, -1, -1], [1, 1, 1, -1, -1, -1, 0.5])
    weak = np.outer([1, -1, 0, 1, -1, 0], [1, -1, 0, -1, 1, 0, 1])
    biases = rng.permutation(np.linspace(-0.6, 0.6, 6))[:, None] + rng.permutation(np.linspace(-0.6, 0.6, 7))
    stars = (2 * (rng.uniform(2.6, 3.2) + biases + 1.2 * strong + 0.7 * weak)).round().clip(1, 10) / 2
    stars[np.arange(6), rng.permutation(7)[:6]] = np.nan
    people, films = (np.sort(rng.choice(30, count, replace=False)) + 1 for count in stars.shape)
    table = pd.DataFrame(stars, pd.Index(people, name="user_id"), pd.Index(films, name="item_id"))
    train = table.stack().dropna().rename("rating").reset_index().sample(frac=1, random_state=rng)
    # The steps suffice from a start of 0.001. With less penalty, a single factor can get stuck on the weaker taste.
    return train, {
        1: {"factors": 1, "l2": 0.2, "rate": 0.04, "passes": 200},
        2: {"factors": 5, "l2": 0.2, "rate": 0.04, "passes": 300},
        3: {"factors": 2, "l2": 2.0, "rate": 0.005, "passes": 100},
        4: {"factors": 1, "l2": 0.1, "rate": 0.0001, "passes": 9},
    }[size]


def _all_pairs(train: pd.DataFrame) -> pd.DataFrame:
    """Every person with every film, and one of each that is unknown."""
    ids = {column: [*sorted(train[column].unique()), 99] for column in ("user_id", "item_id")}
    return pd.MultiIndex.from_product(list(ids.values()), names=list(ids)).to_frame(index=False)


def _as_table(train: pd.DataFrame, stars: Any) -> pd.DataFrame:
    clipped = np.clip(np.asarray(stars, float).ravel(), train.rating.min(), train.rating.max())
    return _all_pairs(train).assign(stars=clipped.round(2)).pivot(index="user_id", columns="item_id", values="stars")


def _predictions(answer: Function, train: pd.DataFrame, settings: dict[str, float]) -> pd.DataFrame:
    if not isinstance(answer, type):  # a known mistake
        return answer(train, settings)
    predicted = answer().with_settings(**settings).fit(train).predict(_all_pairs(train))
    return _as_table(train, predicted.prediction if isinstance(predicted, pd.DataFrame) else predicted)


def _at_lowest_loss(train: pd.DataFrame, settings: dict[str, Any], slip: str = "") -> pd.DataFrame:
    """Where gradient descent must arrive from any start, as found by SciPy's optimizer."""
    people, films = (np.unique(train[column], return_inverse=True)[1] for column in ("user_id", "item_id"))
    stars, count = train.rating.to_numpy(), people.max() + 2
    if settings["rate"] * settings["passes"] < 0.001:  # too little to leave the start
        return _as_table(train, np.full(len(_all_pairs(train)), stars.mean()))
    shape = count + films.max() + 2, 1 + settings["factors"]  # a row has a bias, then a vector
    used, penalty = np.ones(shape), np.full(shape[1], settings["l2"])
    used[[count - 1, -1]] = 0  # the unknown person and film
    used[:, 0] *= slip != "no biases"
    used[:, 1:] *= slip != "no vectors"
    penalty[0] *= slip != "free biases"

    def table(numbers: ndarray) -> ndarray:
        U, V = np.split(numbers.reshape(shape) * used, [count])
        return stars.mean() + U[:, :1] + V[:, 0] + U[:, 1:] @ V[:, 1:].T

    def loss(numbers: ndarray) -> float:
        costs = numbers.reshape(shape) ** 2 @ penalty
        return ((table(numbers)[people, films] - stars) ** 2 + costs[people] + costs[count + films]).sum()

    start = np.random.default_rng(0).normal(0, 0.1, used.size)
    return _as_table(train, table(minimize(loss, start, method="L-BFGS-B", tol=1e-6).x))


class _Roughly(Exercise):
    """Tables of predictions that count as equal when they are close, for the hints too."""

    def agrees(self, got: Any, case: Case) -> bool:
        off = abs(got - case.wanted).to_numpy()
        for_unknown_ids = np.append(off[-1], off[:, -1])  # few cells, which a mean would hide
        return np.sqrt(np.mean(off**2)) < STARS_OFF and for_unknown_ids.max() < STARS_OFF

    def _alike(self, outcome: Outcome, other: Outcome, case: Case) -> bool:
        return self._passes(outcome, Case(case.arguments, other.value))


EXERCISES = {
    "stars_from_factors": Exercise(
        inputs=_person_films_and_mean,
        reference=lambda u, V, mu: np.array([mu + sum(u * v) for v in V]),
        mistakes={
            "These are the dot products. Add the mean, mu.": lambda u, V, mu: V @ u,
            "These are the products. Add up each film's products to get its dot product.": lambda u, V, mu: mu + V * u,
            "The mean is always 3.5 here. Use mu.": lambda u, V, mu: 3.5 + V @ u,
            "This adds up all the films. Each film needs its own sum.": lambda u, V, mu: mu + (V * u).sum(),
            "u @ V pairs u with the columns of V. The films are its rows, so put V first.": lambda u, V, mu: mu + u @ V,
            "These are clipped to the scale. Leave them as they are.": lambda u, V, mu: (mu + V @ u).clip(1, 5),
        },
    ),
    "descent_step": Exercise(
        inputs=_one_rating,
        reference=_step,
        mistakes={
            "This moves the wrong way. The error is the prediction minus the stars, and the gradient is subtracted.": (
                lambda u, v, stars, mu, rate: _step(u, v, stars, mu, -rate)
            ),
            "The film's step uses the person's new vector. Compute both steps before you change either.": (
                _step_with_new_person
            ),
            "The prediction is missing the mean, mu.": lambda u, v, stars, mu, rate: _step(u, v, stars, 0, rate),
            "The mean is always 3.5 here. Use mu.": lambda u, v, stars, mu, rate: _step(u, v, stars, 3.5, rate),
            "The film has not moved. Its gradient is the error times u.": lambda u, v, *rest: (
                _step(u, v, *rest)[0],
                v,
            ),
            "These steps are twice too long. Our loss is half the squared error, so the gradient has no 2.": (
                lambda u, v, stars, mu, rate: _step(u, v, stars, mu, 2 * rate)
            ),
            "Each gradient is the error times the other vector, and not its own.": (
                lambda u, v, stars, mu, rate: [x - rate * (mu + u @ v - stars) * x for x in (u, v)]
            ),
        },
    ),
    "best_pass": Exercise(
        inputs=_curve_and_patience,
        reference=_best_pass,
        examples=[
            ([0.9, 0.92, 0.91, 0.8], 2),
            ([0.9, 0.91, 0.85, 0.86, 0.8], 2),
            ([0.9, 0.9, 0.8], 1),
            ([0.9, 0.91, 0.92, 0.8], 3),
            ([1.2], 1),
        ],
        mistakes={
            "This counts from 0. The first pass is number 1.": lambda *given: _best_pass(*given) - 1,
            "This looks at the whole list. Stop when the patience runs out.": lambda errors, _: np.argmin(errors) + 1,
            "This is the pass at which you stop. Return the best one.": _passes_made,
            "An equal error counts as better here. It must get below the lowest.": (
                partial(_best_pass_by_counting, slip="ties")
            ),
            "The failures must be in a row. Count from 0 again after each new lowest error.": (
                partial(_best_pass_by_counting, slip="no reset")
            ),
            "This waits one pass too long.": lambda errors, patience: _best_pass(errors, patience + 1),
            "This is the lowest error. Return the number of its pass.": (
                lambda errors, patience: errors[_best_pass(errors, patience) - 1]
            ),
        },
    ),
    "MyFactorization": _Roughly(
        inputs=_ratings_and_settings,
        reference=_at_lowest_loss,
        use=_predictions,
        sizes=(1, 2, 3, 4),
        without=["Factorization", "Unpenalized", "Formulas"],
        mistakes={
            "These predictions come from the biases alone. Do the vectors start at random, and do they move?": (
                partial(_at_lowest_loss, slip="no vectors")
            ),
            "These predictions have no biases in them.": partial(_at_lowest_loss, slip="no biases"),
            "The penalty is missing from the steps of the biases.": partial(_at_lowest_loss, slip="free biases"),
        },
    ),
}
