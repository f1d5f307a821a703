"""Checks for 17_graph_networks."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator
from scipy.spatial import distance
from scipy.special import expit

from . import Exercise, generate

Links = dict[str, list[str]]
Batch = tuple[ndarray, ndarray, ndarray]


def _values_and_links(rng: Generator, size: int) -> tuple[dict[str, float], Links]:
    A = generate.seen(rng, size).rename(index="person {}".format, columns="film {}".format)
    links = {node: list(row.index[row == 1]) for side in (A, A.T) for node, row in side.iterrows()}
    return {node: float(rng.integers(-2, 5)) / 2 for node in generate.some(rng, links, len(links))}, links


def _layer(values: dict[str, float], links: Links, sender: float = 0.5, receiver: float = 0.5) -> dict[str, float]:
    """A layer that divides by these powers of the sender's and the receiver's degree."""
    sent = {node: values[node] / len(links[node]) ** sender for node in links}
    return {node: sum(sent[other] for other in links[node]) / len(links[node]) ** receiver for node in links}


def _embeddings(rng: Generator, size: int) -> tuple[ndarray]:
    E = rng.integers(-2, 4, (size, rng.integers(2, 6))) / 2
    E[~E.any(axis=1), 0] = 1  # a row of zeros has no direction
    return (E,)


def _training(rng: Generator, size: int) -> tuple[Any, ...]:
    while True:
        rows = generate.real_ratings(rng, size, size + 1, among=size + 20)
        if rows.item_id.nunique() > 1:  # with one film, every move is 0
            break
    A = pd.crosstab(rows.user_id, rows.item_id).to_numpy()
    person, film = A.nonzero()
    batches = []
    for drawn in rng.integers(len(person), size=(rng.integers(2, 4), size + 1)):
        batches.append((person[drawn], len(A) + film[drawn], len(A) + rng.integers(A.shape[1], size=len(drawn))))
    E = rng.normal(size=(sum(A.shape), rng.integers(2, 4))).round(1)
    return A, E, batches, size % 4, float(rng.choice([0.1, 0.3])), float(rng.choice([0.05, 0.2]))


def _trained(
    A: ndarray, E: ndarray, batches: list[Batch], layers: int, rate: float, l2: float, slip: str = ""
) -> ndarray:
    """LightGCN's final embeddings, or those with one step done wrong."""
    across = A / np.sqrt(A.sum(axis=1, keepdims=True) * A.sum(axis=0))

    def mixed(rows: ndarray) -> ndarray:
        stages = [rows]
        for _ in range(layers):
            stages.append(np.vstack([across @ stages[-1][len(A) :], across.T @ stages[-1][: len(A)]]))
        return stages[-1] if slip == "last layer" else np.sum(stages, axis=0) / (1 if slip == "sum" else len(stages))

    for person, liked, other in batches:
        final, moves = mixed(E), np.zeros(E.shape)
        gap = np.einsum("tk,tk->t", final[person], final[liked] - final[other])[:, None]
        push = expit(gap if slip == "sign" else -gap)
        for nodes, toward in [(person, final[liked] - final[other]), (liked, final[person]), (other, -final[person])]:
            if slip == "repeats":
                moves[nodes] += push * toward
            else:
                np.add.at(moves, nodes, push * toward)
        penalty = 0 if slip == "no penalty" else l2 * (final if slip == "final penalty" else E)
        E = E + rate * ((moves if slip == "direct" else mixed(moves)) - penalty)
    return {"starting": E, "stale": final}.get(slip, mixed(E))


def _slip(name: str) -> Callable[..., ndarray]:
    return partial(_trained, slip=name)


def _degrees(train: pd.DataFrame, hidden: pd.DataFrame) -> ndarray:
    return np.equal.outer(hidden.item_id.to_numpy(), train.item_id.to_numpy()).sum(axis=1)


EXERCISES = {
    "pass_messages": Exercise(
        inputs=_values_and_links,
        reference=lambda values, links: _layer(values, links),
        mistakes={
            "The messages arrive whole. Multiply each by the weight of its link.": partial(
                _layer, sender=0, receiver=0
            ),
            "This is lesson 6's water. Divide by the square root of both degrees.": partial(
                _layer, sender=1, receiver=0
            ),
            "This is lesson 6's heat. Divide by the square root of both degrees.": partial(
                _layer, sender=0, receiver=1
            ),
            "The square root is missing from the weight.": partial(_layer, sender=1, receiver=1),
            "This uses the receiver's own value. A message carries the sender's value.": (
                lambda values, links: {
                    node: values[node] * got for node, got in _layer(dict.fromkeys(links, 1), links).items()
                }
            ),
            "Each node keeps its old value here. Its new value is only what it receives.": (
                lambda values, links: {node: values[node] + got for node, got in _layer(values, links).items()}
            ),
        },
    ),
    "mean_cosine": Exercise(
        inputs=_embeddings,
        reference=lambda E: 1 - distance.pdist(E, "cosine").mean(),
        mistakes={
            "This includes each row's cosine with itself. Leave out the diagonal.": (
                lambda E: 1 - distance.cdist(E, E, "cosine").mean()
            ),
            "The diagonal is 0 now, but still counts in the mean. Divide by the number of other entries.": (
                lambda E: (1 - distance.pdist(E, "cosine").mean()) * (len(E) - 1) / len(E)
            ),
            "These are dot products. Divide each by the lengths of its two rows.": (
                lambda E: (E @ E.T)[np.triu_indices(len(E), 1)].mean()
            ),
        },
    ),
    "train_light_gcn": Exercise(
        inputs=_training,
        reference=lambda A, E, batches, layers, rate, l2: _trained(A, E, batches, layers, rate, l2),
        sizes=(2, 2, 3, 3, 4, 5, 6, 7, 13, 30),
        without=["LightGCN"],
        mistakes={
            "These are the starting embeddings. Pass them through the layers once more.": _slip("starting"),
            "These final embeddings are from before the last step. Compute them once more.": _slip("stale"),
            "The penalty goes through the layers here. Subtract l2 times the starting E.": _slip("final penalty"),
            "The moves belong to the final embeddings. Send them through the layers too.": _slip("direct"),
            "This uses only the last layer. Take the mean of the start and every layer.": _slip("last layer"),
            "This adds up the layers. Divide by their number, counting the start.": _slip("sum"),
            "The push is largest where the order is already right. Use 1 / (1 + np.exp(gap)).": _slip("sign"),
            "The penalty is missing. Each step also subtracts rate * l2 * E.": _slip("no penalty"),
            "moves[nodes] += ... counts a repeated node only once. Use a loop, or np.add.at.": _slip("repeats"),
        },
    ),
    "hidden_degree": Exercise(
        inputs=generate.split,
        reference=lambda train, hidden: np.median(_degrees(train, hidden)),
        mistakes={
            "This is the mean. Take the median.": lambda train, hidden: _degrees(train, hidden).mean(),
            "This leaves out the items that are not in train. Their degree is 0.": (
                lambda train, hidden: pd.Series(_degrees(train, hidden)).replace(0, np.nan).median()
            ),
            "This counts each item once. Count it once for each of its hidden rows.": (
                lambda train, hidden: np.median(_degrees(train, hidden.drop_duplicates("item_id")))
            ),
            "These degrees are counted in the hidden rows. Count them in train.": (
                lambda train, hidden: np.median(_degrees(hidden, hidden))
            ),
        },
    ),
}
