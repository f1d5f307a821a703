"""Predict stars from who is generous and which items are good."""

import numpy as np
import pandas as pd
from numpy import ndarray
from scipy.sparse import csr_array

from ..engine import with_values
from ..rules import Count, Penalty
from ..table import check_table
from .base import Model
from .interactions import Histories


class BiasBaseline(Model):
    """Some people are generous and some films are good (Koren 2010).

    With μ the mean rating and d a number of ratings, the two biases are found in turn, `passes` times::

        prediction[u, i] = μ + b_u + b_i
        b_i = Σ_u (r[u, i] - μ - b_u) / (item_penalty + d_i)
        b_u = Σ_i (r[u, i] - μ - b_i) / (user_penalty + d_u)

    An infinite penalty holds its bias at 0.
    """

    user_penalty: Penalty = 15.0
    item_penalty: Penalty = 10.0
    passes: Count = 10
    _threaded = True

    def learn(self) -> None:
        stars = self.data.stars("BiasBaseline")
        self.mean, self.scale = stars.data.mean(), (stars.data.min(), stars.data.max())
        item_sums = stars.sum(axis=0) - self.mean * self.item_degrees
        self.user_biases = np.zeros(len(self.users))
        for _ in range(self.passes):
            self.item_biases = (item_sums - self.A_T @ self.user_biases) / (self.item_penalty + self.item_degrees)
            self.user_biases = self.biases_of(stars)

    def biases_of(self, stars: csr_array) -> ndarray:
        """b_u for each row of ratings."""
        left_over = with_values(stars, stars.data - self.mean - self.item_biases[stars.indices])
        return left_over.sum(axis=1) / (self.user_penalty + np.diff(stars.indptr))

    def centers(self, stars: csr_array) -> ndarray:
        """μ + b_u + b_i for each row of ratings and every item."""
        return self.mean + (self.biases_of(stars)[:, None] + self.item_biases)

    def centers_at(self, rows: ndarray, columns: ndarray) -> ndarray:
        """The same for some pairs. Position -1 finds the appended 0: nothing is known of a new user or item."""
        return self.mean + (np.append(self.user_biases, 0)[rows] + np.append(self.item_biases, 0)[columns])

    def residuals(self, stars: csr_array) -> csr_array:
        """Each rating less its center."""
        biases = np.repeat(self.biases_of(stars), np.diff(stars.indptr)) + self.item_biases[stars.indices]
        return with_values(stars, stars.data - self.mean - biases)

    def scores(self, histories: Histories) -> ndarray:
        return np.clip(self.centers(histories.stars), *self.scale)

    def predict(self, pairs: pd.DataFrame) -> pd.DataFrame:
        """The rows of `pairs`, in order, with `prediction` and `fallback`: True for a new user or item."""
        check_table(pairs, "pairs to predict")
        rows, columns = self.data.locate(pairs)
        prediction = np.clip(self.centers_at(rows, columns), *self.scale)
        return pairs.assign(prediction=prediction, fallback=(rows < 0) | (columns < 0))
