"""Answers to lesson 13's exercises other than the worked ones."""

import numpy as np

import cfrec_helpers as cf


def step_in_place(u, v, stars, mu, rate):
    miss, old = stars - mu - np.dot(u, v), u.copy()
    u += rate * miss * v
    v += rate * miss * old
    return [u, v]


def best_pass_by_counting(errors, patience, reset=True, ties=False):
    lowest, best, waited = float("inf"), 0, 0
    for place, error in enumerate(errors):
        if error < lowest or (ties and error == lowest):
            lowest, best, waited = error, place + 1, 0 if reset else waited
        elif (waited := waited + 1) == patience:
            break
    return best


class InOneBatch(cf.Recommender):
    """A larger random start than the lesson's, no shuffling, no clipping, and a table for a result."""

    factors, l2, rate, passes = 2, 0.1, 0.01, 10
    start = 0.1

    def rows(self, pairs):
        return self.users.get_indexer(pairs.user_id), self.items.get_indexer(pairs.item_id)

    def guess(self, u, i):
        U, V = self.U[u] * (u >= 0)[:, None], self.V[i] * (i >= 0)[:, None]
        return self.train.rating.mean() + U[:, 0] + V[:, 0] + (U[:, 1:] * V[:, 1:]).sum(axis=1)

    def learn(self):
        rng, (u, i) = np.random.default_rng(5), self.rows(self.train)
        self.U, self.V = (rng.normal(0, self.start, (len(ids), 1 + self.factors)) for ids in (self.users, self.items))
        self.U[:, 0] = self.V[:, 0] = 0
        for _ in range(self.passes):
            errors = (self.guess(u, i) - self.train.rating.to_numpy())[:, None]
            U, V = self.U[u], self.V[i]
            for table, rows, own, other in [(self.U, u, U, V), (self.V, i, V, U)]:
                slopes = errors * np.column_stack([np.ones(len(u)), other[:, 1:]]) + self.l2 * own
                self.subtract(table, rows, self.rate * slopes)

    def subtract(self, table, rows, amounts):
        np.subtract.at(table, rows, amounts)

    def predict(self, pairs):
        return pairs.assign(prediction=self.guess(*self.rows(pairs)))


class FromATinyStart(InOneBatch):
    start = 0.001


class LosingRepeatedRows(InOneBatch):
    def subtract(self, table, rows, amounts):
        table[rows] -= amounts


class TakingTheLastRowForUnknownIds(InOneBatch):
    def guess(self, u, i):
        return super().guess(u % len(self.U), i % len(self.V))


def ignoring(setting, value):
    class Ignoring(InOneBatch):
        def learn(self):
            vars(self)[setting] = value
            super().learn()

    return Ignoring


RIGHT = {
    "stars_from_factors": [lambda u, V, mu: [mu + np.dot(u, v) for v in V], lambda u, V, mu: (u * V).sum(1) + mu],
    "descent_step": [step_in_place],
    "best_pass": [best_pass_by_counting],
    "MyFactorization": [InOneBatch, FromATinyStart],
}
WRONG = {
    "stars_from_factors": [lambda u, V, mu: mu + V[:, :2] @ u[:2], lambda u, V, mu: mu + (u * V).mean(axis=1)],
    "descent_step": [lambda *given: step_in_place(*given)[::-1], lambda *given: step_in_place(*given[:4], 0.1)],
    "best_pass": [
        lambda *given: best_pass_by_counting(*given, reset=False),
        lambda *given: best_pass_by_counting(*given, ties=True),
    ],
    "MyFactorization": [
        LosingRepeatedRows,
        TakingTheLastRowForUnknownIds,
        *(ignoring(*each) for each in [("factors", 20), ("l2", 0), ("l2", 0.05), ("rate", 0.02), ("passes", 19)]),
    ],
}
EQUIVALENT = {"MyFactorization": ["default_rng(", ".normal("]}  # another random start
