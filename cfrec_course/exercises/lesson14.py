"""Checks for 14_learning_to_rank."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator
from scipy.optimize import approx_fprime
from scipy.special import log_expit
from scipy.stats import mannwhitneyu

import cfrec_helpers as cf

from . import Exercise, ModelExercise, generate


def _vectors(rng: Generator, *shape: int) -> ndarray:
    return rng.integers(-10, 11, shape) / 10


def _clicks_and_vectors(rng: Generator, size: int) -> tuple[ndarray, ndarray, ndarray, float, float]:
    A, factors = generate.seen(rng, size).to_numpy(), int(rng.integers(1, 4))
    U, V = (_vectors(rng, count, factors) for count in A.shape)
    return A, U, V, float(rng.choice([1, 2.5, 3, 10])), float(rng.choice([0.5, 1, 4]))


def _loss(A: ndarray, U: ndarray, V: ndarray, confidence: float, l2: float, blank: float = 1) -> float:
    scores = U @ V.T
    errors = confidence * np.sum((1 - scores[A == 1]) ** 2) + blank * np.sum(scores[A == 0] ** 2)
    return errors + l2 * np.linalg.norm(np.vstack([U, V])) ** 2


def _scores_and_row(rng: Generator, size: int) -> tuple[ndarray, ndarray]:
    a = rng.permutation([0, 1, *(rng.random(size) < 0.3)])
    return (rng.integers(-3, 4, len(a)) + a) / 10, a


def _auc(scores: ndarray, a: ndarray) -> float:
    seen, unseen = scores[a == 1], scores[a == 0]
    return mannwhitneyu(seen, unseen, method="asymptotic").statistic / (len(seen) * len(unseen))


def _pair(rng: Generator, size: int) -> tuple[Any, ...]:
    return *_vectors(rng, 3, min(size, 20)), float(rng.choice([0.05, 0.1, 0.5])), float(rng.choice([0, 0.1, 0.3]))


def _step(u: ndarray, v_seen: ndarray, v_unseen: ndarray, rate: float, l2: float) -> list[ndarray]:
    """A step along slopes that are measured by finite differences."""

    def loss(numbers: ndarray) -> float:
        person, seen, unseen = np.split(numbers, 3)
        return -log_expit(person @ (seen - unseen)) + l2 * (numbers @ numbers) / 2

    numbers = np.concatenate([u, v_seen, v_unseen])
    return np.split(numbers - rate * approx_fprime(numbers, loss), 3)


def _step_with_penalty(penalty: Any) -> Any:
    return lambda u, seen, unseen, rate, l2: _step(u, seen, unseen, rate, penalty(rate, l2))


def _step_with_push(push: float, u: ndarray, seen: ndarray, unseen: ndarray, rate: float, l2: float) -> list[ndarray]:
    return [x + rate * (push * way - l2 * x) for x, way in [(u, seen - unseen), (seen, u), (unseen, -u)]]


def _step_with_new_person(u: ndarray, seen: ndarray, unseen: ndarray, rate: float, l2: float) -> list[ndarray]:
    push, new_u = 1 / (1 + np.exp(u @ (seen - unseen))), _step(u, seen, unseen, rate, l2)[0]
    return [new_u, *_step_with_push(push, new_u, seen, unseen, rate, l2)[1:]]


def _step_with_growing_unseen(u: ndarray, seen: ndarray, unseen: ndarray, rate: float, l2: float) -> list[ndarray]:
    return [*_step(u, seen, unseen, rate, l2)[:2], _step(u, seen, unseen, rate, -l2)[2]]


def _small_tables(rng: Generator) -> list[pd.DataFrame]:
    return [cf.toy_ratings(), generate.ratings(rng, 7)]


class _StuckAtZero(cf.ALS):
    def learn(self) -> None:
        super().learn()
        self.item_factors *= 0


def _als_with(**changes: Any) -> Any:
    """cf.ALS, with a function applied to some of its settings."""
    return lambda **given: cf.ALS(**given | {name: change(given[name]) for name, change in changes.items()})


EXERCISES = {
    "click_loss": Exercise(
        inputs=_clicks_and_vectors,
        reference=lambda A, U, V, confidence, l2: _loss(A, U, V, confidence, l2),
        mistakes={
            "This skips the blanks. The error in a blank counts once.": partial(_loss, blank=0),
            "Every cell counts once here. A seen cell counts `confidence` times.": (
                lambda A, U, V, confidence, l2: _loss(A, U, V, 1, l2)
            ),
            "A seen cell counts `confidence` times in all, and not 1 + confidence.": (
                lambda A, U, V, confidence, l2: _loss(A, U, V, 1 + confidence, l2)
            ),
            "This squares the confidence too. Square the errors first, and then multiply.": (
                lambda A, U, V, confidence, l2: _loss(A, U, V, confidence**2, l2)
            ),
            "Every cell counts `confidence` times here. A blank counts once.": (
                lambda A, U, V, confidence, l2: _loss(A, U, V, confidence, l2, blank=confidence)
            ),
            "The confidence is always 3 here. Use the argument `confidence`.": (
                lambda A, U, V, confidence, l2: _loss(A, U, V, 3, l2)
            ),
            "l2 multiplies only the squares of U here. Put both sums in parentheses.": (
                lambda A, U, V, confidence, l2: _loss(A, U, V, confidence, l2) + (1 - l2) * np.sum(V**2)
            ),
            "The penalty is missing.": lambda A, U, V, confidence, l2: _loss(A, U, V, confidence, 0),
            "The penalty has to be multiplied by l2.": lambda A, U, V, confidence, l2: _loss(A, U, V, confidence, 1),
            "This is half of the loss. This lesson's formula has no half.": lambda *given: _loss(*given) / 2,
        },
    ),
    "auc_of": Exercise(
        inputs=_scores_and_row,
        reference=_auc,
        examples=[(np.array([0.3001, 0.3, 0.3002]), np.array([1, 0, 0])), (np.array([2.0, 0.0]), np.array([1, 0]))],
        mistakes={
            "A tie counts as wrong here. It should count as half.": lambda scores, a: _auc(scores - 1e-9 * a, a),
            "A tie counts as right here. It should count as half.": lambda scores, a: _auc(scores + 1e-9 * a, a),
            "scores[a] reads the 0s and 1s as positions. Pick the seen films with scores[a == 1].": (
                lambda scores, a: _auc(np.append(scores[a], scores[1 - a]), np.repeat([1, 0], len(a)))
            ),
            "This is the share of pairs in the wrong order.": lambda scores, a: 1 - _auc(scores, a),
            "This counts the pairs in the right order. Divide by the number of pairs.": (
                lambda scores, a: _auc(scores, a) * a.sum() * (1 - a).sum()
            ),
        },
    ),
    "bpr_step": Exercise(
        inputs=_pair,
        reference=_step,
        mistakes={
            "The penalty is missing.": _step_with_penalty(lambda rate, l2: 0),
            "This penalty makes the vectors grow. Subtract it.": _step_with_penalty(lambda rate, l2: -l2),
            "The penalty has to be multiplied by the rate too.": _step_with_penalty(lambda rate, l2: l2 / rate),
            "This pushes hardest on the pairs that are already right. The push has exp(gap), with no minus sign.": (
                lambda u, seen, unseen, *rest: _step_with_push(
                    1 / (1 + np.exp(u @ (unseen - seen))), u, seen, unseen, *rest
                )
            ),
            "The films move by the new u here. Use u as it was before the step.": _step_with_new_person,
            "The penalty makes the unseen film's vector grow here. Check its signs.": _step_with_growing_unseen,
            "The push is missing: every pair gets a full step.": lambda *given: _step_with_push(1, *given),
        },
    ),
    "MyALS": ModelExercise(
        reference=cf.ALS,
        settings=[
            {"factors": 1, "l2": 0.5, "confidence": 2, "passes": 60},
            {"factors": 6, "l2": 2, "confidence": 5, "passes": 100},
        ],
        tables=_small_tables,
        tolerance=0.02,
        mistakes={
            "Every cell counts once here. A seen cell counts self.confidence times.": _als_with(confidence=lambda _: 1),
            "A seen cell counts self.confidence times in all, and not one time more.": (
                _als_with(confidence=lambda confidence: confidence + 1)
            ),
            "Every score is 0. Vectors that start at 0 stay there, so start from small random numbers.": _StuckAtZero,
            "The confidence is always 3 here. Use self.confidence.": _als_with(confidence=lambda _: 3),
            "The penalty is always 1 here. Use self.l2.": _als_with(l2=lambda _: 1),
        },
    ),
}
