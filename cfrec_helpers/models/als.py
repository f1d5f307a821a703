"""Matrix factorization for clicks: alternating least squares."""

import numpy as np
from numpy import ndarray
from scipy.sparse import csr_array

from ..engine import refine_factors
from ..rules import Count, Positive, Seed
from .base import Model
from .interactions import Histories

STEPS_PER_PASS = 2  # of conjugate gradient, from the last pass's answer
STEPS_FROM_NOTHING = 50  # at most: they stop once the answer has six digits


class ALS(Model):
    """Implicit-feedback matrix factorization (Hu, Koren and Volinsky 2008).

    Each user gets a vector x and each item a vector y, chosen to make this small::

        Σ c[u, i] (a[u, i] - x_u · y_i)² + l2 (Σ |x_u|² + Σ |y_i|²),  where c is `confidence` if rated, else 1
        score[u, j] = x_u · y_j

    With the items' vectors held still, each user's is a ridge regression, and the other way round.

    :param factors: the length of a vector.
    :param l2: the ridge penalty.
    :param confidence: how many blanks one rated cell outweighs.
    :param passes: how often each side is solved.
    :param seed: for the items' first vectors.
    """

    factors: Count = 64
    l2: Positive = 30.0
    confidence: Positive = 3.0
    passes: Count = 15
    seed: Seed = 0
    _threaded = True

    def learn(self) -> None:
        X = np.zeros((len(self.users), self.factors), np.float32)
        Y = 0.1 * np.random.default_rng(self.seed).standard_normal((len(self.items), self.factors), np.float32)
        for _ in range(self.passes):
            X = Ridge(Y, self.l2, self.confidence).improve(self.A, X, STEPS_PER_PASS)
            Y = Ridge(X, self.l2, self.confidence).improve(self.A_T, Y, STEPS_PER_PASS)
        self.item_factors, self.ridge = Y.astype(float), Ridge(Y, self.l2, self.confidence)
        self.user_factors = self.ridge.solve(self.A)

    def scores(self, histories: Histories) -> ndarray:
        X = self.ridge.solve(histories.items) if histories.is_newcomer else self.user_factors[histories.rows]
        return X @ self.item_factors.T


class Ridge:
    """Each row's best x, given the other side's vectors Y and the rows Y_rated of them that it has rated::

        (YᵀY + l2 · I + (confidence - 1) Y_ratedᵀ Y_rated) x = confidence · Σ Y_rated

    The first two terms are the same for every row. In coordinates where they are I, the rest takes few steps.
    """

    def __init__(self, Y: ndarray, l2: float, confidence: float) -> None:
        root = np.linalg.cholesky((Y.T @ Y).astype(float) + l2 * np.eye(Y.shape[1]))
        self.there, self.back = root.astype(Y.dtype), np.linalg.inv(root).astype(Y.dtype)
        self.Y, self.confidence = Y @ self.back.T, confidence

    def improve(self, rated: csr_array, X: ndarray, steps: int) -> ndarray:
        return refine_factors(rated, self.Y, self.confidence, X @ self.there, steps) @ self.back

    def solve(self, rated: csr_array) -> ndarray:
        start = np.zeros((rated.shape[0], self.Y.shape[1]))
        return refine_factors(rated, self.Y, self.confidence, start, STEPS_FROM_NOTHING) @ self.back.astype(float)
