"""Item neighbors: recommend what is like the things you have."""

from collections.abc import Hashable
from typing import Literal, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from .. import engine
from ..engine import Divisor, Matrix, cosine, jaccard, scaled, top, top_product
from ..rules import Neighbors, NotNegative, Number, Switch
from .interactions import Histories
from .item_to_item import ItemToItem
from .lists import neighbor_table

Side = Literal["history", "candidate"]


class ItemCF(ItemToItem):
    """Item-based collaborative filtering (Sarwar et al. 2001; Deshpande and Karypis 2004).

    With c[i, j] the number of users who rated both items, and d an item's number of ratings::

        cosine    w[i, j] = c / (d_i^(1 - alpha) · d_j^alpha + shrink)
        jaccard   w[i, j] = c / (d_i + d_j - c + shrink)
        score[u, j] = Σ w[i, j] over the items i of u's history

    :param k: the neighbors that each item keeps; None keeps all.
    :param similarity: "cosine" or "jaccard".
    :param iuf: a user adds 1 / ln(1 + their number of ratings) to c, in place of 1.
    :param normalize: after pruning, divide each row w[i, :] by its largest entry.
    :param alpha: 0.5 is plain cosine; more penalizes popular candidates. Jaccard ignores it.
    :param shrink: damps similarities between items with few ratings.
    :param use_ratings: multiply each term of the score by u's rating of i.
    :param neighbors_of: "history" keeps each history item's k nearest; "candidate" keeps each candidate's.
    """

    k: Neighbors = 20
    similarity: Literal["cosine", "jaccard"] = "cosine"
    iuf: Switch = False
    normalize: Switch = False
    alpha: Number = 0.5
    shrink: NotNegative = 0.0
    use_ratings: Switch = False
    neighbors_of: Side = "history"
    _threaded = True

    def learn(self) -> None:
        A, A_T, d = self.A, self.A_T, self.item_degrees
        if self.use_ratings:
            self.data.stars("ItemCF")  # fails now if there are none
        if self.iuf:
            A_T = scaled(A_T, 1 / np.log1p(self.user_degrees))
        if self.similarity == "jaccard":
            divisor = jaccard(d, d, self.shrink)
        else:
            divisor = cosine(d ** (1 - self.alpha), d**self.alpha, self.shrink)
        self.similarities = Similarities(A_T, A, divisor)  # AᵀA holds the overlaps
        self.neighbors = self.similarities.nearest(self.k, self.neighbors_of)  # prune
        self.W = as_weights(self.neighbors, self.neighbors_of, self.normalize)

    def votes(self, histories: Histories) -> csr_array:
        return histories.stars if self.use_ratings and histories.has_stars else histories.items

    def scores(self, histories: Histories) -> Matrix:
        return self.votes(histories) @ self.W

    def top(self, histories: Histories, n: int) -> csr_array:
        return top_product(self.votes(histories), self.W, n, drop=histories.items)

    def pruned(self, k: int | None) -> Self:
        smaller = self.copy_to_prune(k)
        smaller.neighbors = top(self.neighbors, smaller.k)
        smaller.W = as_weights(smaller.neighbors, self.neighbors_of, self.normalize)
        return smaller

    def similar_items(self, item: Hashable, n: int = 10) -> pd.DataFrame:
        """The n items most like this one, before pruning, so that n may exceed k: rank, item_id, similarity."""
        return neighbor_table(self.data, "item", self.similarities.row(self.data.item_columns([item])[0]), n)


class RP3beta(ItemToItem):
    """A three-step random walk with a penalty on popular items (Paudel et al. 2016).

    With a[u, i] = 1 where u rated i, and d the number of ratings of a user or an item::

        w[i, j] = Σ_u (a[u, i] / d_i)^alpha · (a[u, j] / d_u)^alpha / d_j^beta
        score[u, j] = Σ w[i, j] over the items i of u's history

    The diagonal is 0. `k`, `normalize` and `neighbors_of` prune W as they do in ItemCF.
    """

    k: Neighbors = 100
    alpha: Number = 1.0
    beta: Number = 0.6
    normalize: Switch = False
    neighbors_of: Side = "history"
    _threaded = True

    def learn(self) -> None:
        A, A_T, d = self.A, scaled(self.A_T, self.user_degrees**-self.alpha), self.item_degrees
        self.similarities = Similarities(A_T, A, cosine(d**self.alpha, d**self.beta))
        self.neighbors = self.similarities.nearest(self.k, self.neighbors_of)
        self.W = as_weights(self.neighbors, self.neighbors_of, self.normalize)

    scores, top, pruned, similar_items = ItemCF.scores, ItemCF.top, ItemCF.pruned, ItemCF.similar_items


class Similarities(NamedTuple):
    """left @ right / divisor, for a symmetric product. It is worked out a row at a time, and never stored whole."""

    left: csr_array
    right: csr_array
    divisor: Divisor

    def nearest(self, k: int | None, neighbors_of: str) -> csr_array:
        """A row per item, with its k largest as a history item or as a candidate. Nothing is its own neighbor."""
        divisor = self.divisor
        if neighbors_of == "candidate":
            divisor = divisor._replace(rows=divisor.columns, columns=divisor.rows)
        return top_product(self.left, self.right, k, drop=engine.identity(self.left.shape[0]), divisor=divisor)

    def row(self, i: int) -> csr_array:
        itself, divisor = engine.one_per_row(np.array([i]), self.left.shape[0]), self.divisor
        divisor = divisor._replace(rows=divisor.rows[[i]])
        return top_product(engine.take_rows(self.left, itself.indices), self.right, None, drop=itself, divisor=divisor)


def as_weights(neighbors: csr_array, neighbors_of: str, normalize: bool) -> csr_array:
    """W, with a row per history item."""
    W = neighbors.T.tocsr() if neighbors_of == "candidate" else neighbors
    if normalize:
        W = engine.with_values(W, W.data / W.max(axis=1).toarray().ravel()[engine.row_of_each(W)])
    return W
