"""Two models that know nothing about you. A real model has to beat both."""

import numpy as np
from numpy import ndarray
from scipy.sparse import csr_array

from ..engine import one_per_row, top_product
from ..rules import Seed
from .base import Model
from .interactions import Histories


class Random(Model):
    """score[u, j] is a random number between 0 and 1, the same each time for the same seed and data."""

    seed: Seed = 0
    positive_only = _threaded = True

    def scores(self, histories: Histories) -> ndarray:
        generators = (np.random.default_rng([self.seed, (row + 1) % (len(self.users) + 1)]) for row in histories.rows)
        return 1 - np.array([generator.random(len(self.items)) for generator in generators])


class MostPopular(Model):
    """score[u, j] = d_j, the number of users who rated item j."""

    positive_only = _threaded = True

    def learn(self) -> None:
        self.by_degree = np.argsort(-self.item_degrees, kind="stable")

    def scores(self, histories: Histories) -> ndarray:
        return np.tile(self.item_degrees, (len(histories), 1))

    def top(self, histories: Histories, n: int) -> csr_array:
        first = self.by_degree[: n + int(np.diff(histories.items.indptr).max())]  # no list reaches further down
        degrees = csr_array((self.item_degrees[first], first, [0, len(first)]), shape=(1, len(self.items)))
        return top_product(one_per_row(np.zeros(len(histories)), 1), degrees, n, drop=histories.items)
