"""Answers to lesson 14's exercises other than the worked ones."""

import numpy as np
from sklearn.metrics import roc_auc_score

import cfrec_helpers as cf


def loss_by_loops(A, U, V, confidence, l2):
    total = l2 * sum(vector @ vector for vector in [*U, *V])
    for (person, film), a in np.ndenumerate(A):
        total += (confidence if a else 1) * (U[person] @ V[film] - a) ** 2
    return total


def step_as_one_array(u, seen, unseen, rate, l2):
    push = 1 - 1 / (1 + np.exp(u @ unseen - u @ seen))
    return (1 - rate * l2) * np.array([u, seen, unseen]) + rate * push * np.array([seen - unseen, u, -u])


def step_with_the_new_person(u, seen, unseen, rate, l2):
    push = 1 / (1 + np.exp(u @ (seen - unseen)))
    u += rate * (push * (seen - unseen) - l2 * u)
    return u, seen + rate * (push * u - l2 * seen), unseen - rate * (push * u + l2 * unseen)


class FilmsFirst(cf.Recommender):
    """Starts from random people, which are not small, and counts every blank."""

    factors, l2, confidence, passes = 2, 1, 3, 10

    def counts(self, row):
        return np.diag(1 + (self.confidence - 1) * row)

    def best(self, rows, other):
        penalty = self.l2 * np.eye(self.factors)
        return np.array(
            [np.linalg.inv(other.T @ self.counts(a) @ other + penalty) @ other.T @ self.counts(a) @ a for a in rows]
        )

    def learn(self):
        A = self.seen().to_numpy()
        self.U = np.random.default_rng(7).random((len(A), self.factors))
        for _ in range(self.passes):
            self.V = self.best(A.T, self.U)
            self.U = self.best(A, self.V)

    def score(self, seen):
        return self.best(seen.to_numpy(), self.V) @ self.V.T


class WithoutBlanks(FilmsFirst):
    def counts(self, row):
        return np.diag(self.confidence * row)


class OnlyForKnownPeople(FilmsFirst):
    def score(self, seen):
        return self.U[self.users.get_indexer(seen.index)] @ self.V.T


class WithOnePass(FilmsFirst):
    def learn(self):
        vars(self)["passes"] = 1
        super().learn()


class WithoutConfidenceOnTheRight(FilmsFirst):
    def best(self, rows, other):
        return super().best(rows, other) / self.confidence


RIGHT = {
    "click_loss": [loss_by_loops],
    "auc_of": [
        lambda scores, a: roc_auc_score(a, scores),
        lambda scores, a: (np.sign(scores[a == 1][:, None] - scores[a == 0]).mean() + 1) / 2,
    ],
    "bpr_step": [step_as_one_array],
    "MyALS": [FilmsFirst],
}
WRONG = {
    "click_loss": [lambda A, U, V, confidence, l2: loss_by_loops(A, U, V, confidence, 0) + l2 * (U**2).sum()],
    "auc_of": [lambda scores, a: (scores[a == 1] > scores[a == 0].mean()).mean()],
    "bpr_step": [step_with_the_new_person],
    "MyALS": [WithoutBlanks, OnlyForKnownPeople, WithOnePass, WithoutConfidenceOnTheRight],
}
EQUIVALENT = {"MyALS": [".normal("]}  # another random start
