"""User neighbors: recommend what people like you have."""

from collections.abc import Hashable
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ..engine import cosine, dense, jaccard, one_per_row, scaled, take_rows, top, top_product
from ..rules import Neighbors, NotNegative, Switch
from .base import Model
from .interactions import Histories
from .lists import contribution_table, neighbor_table


class UserCF(Model):
    """User-based collaborative filtering (Resnick et al. 1994; Breese et al. 1998).

    With c[u, v] the number of items that both users rated, and d a user's number of ratings::

        cosine    w[u, v] = c / (√(d_u · d_v) + shrink)
        jaccard   w[u, v] = c / (d_u + d_v - c + shrink)
        score[u, j] = Σ w[u, v] over those of u's k nearest users v who rated j

    :param k: the neighbors that each user keeps; None keeps all.
    :param similarity: "cosine" or "jaccard".
    :param iif: an item adds 1 / ln(1 + its number of ratings) to c, in place of 1.
    :param shrink: damps similarities between users with few ratings.
    :param use_ratings: multiply each term of the score by v's rating of j.
    """

    k: Neighbors = 40
    similarity: Literal["cosine", "jaccard"] = "cosine"
    iif: Switch = False
    shrink: NotNegative = 0.0
    use_ratings: Switch = False
    positive_only = _threaded = True

    def learn(self) -> None:
        self.votes = self.data.stars("use_ratings=True") if self.use_ratings else self.A
        self.W = self.nearest(self.data.histories(), self.k)

    def nearest(self, histories: Histories, k: int | None) -> csr_array:
        """Each person's k largest similarities to the training users. Nobody is their own neighbor."""
        seen, own, d = histories.items, np.diff(histories.items.indptr).astype(float), self.user_degrees
        if self.iif:
            seen = scaled(seen, 1 / np.log1p(self.item_degrees))
        if self.similarity == "jaccard":
            divisor = jaccard(own, d, self.shrink)
        else:
            divisor = cosine(np.sqrt(own), np.sqrt(d), self.shrink)
        themselves = None if histories.is_newcomer else one_per_row(histories.rows, len(d))
        return top_product(seen, self.A_T, k, drop=themselves, divisor=divisor)  # AAᵀ: the overlaps

    def neighbors(self, histories: Histories) -> csr_array:
        return self.nearest(histories, self.k) if histories.is_newcomer else take_rows(self.W, histories.rows)

    def scores(self, histories: Histories) -> csr_array:
        return self.neighbors(histories) @ self.votes

    def top(self, histories: Histories, n: int) -> csr_array:
        return top_product(self.neighbors(histories), self.votes, n, drop=histories.items)

    def pruned(self, k: int | None) -> Self:
        smaller = self.copy_to_prune(k)
        smaller.W = top(self.W, smaller.k)
        return smaller

    def similar_users(self, user: Hashable, n: int = 10) -> pd.DataFrame:
        """The n users most like this one: rank, user_id, similarity."""
        similarities = self.nearest(person := self.data.history_of(user), None)
        person.refuse_unread_stars(self)
        return neighbor_table(self.data, "user", similarities, n)

    def explain(self, user: Any, item: Hashable) -> pd.DataFrame:
        """What each neighbor adds to this item's score: user_id, contribution.

        `user` is an id, or a newcomer's items as recommend_for takes them.
        """
        neighbors = self.neighbors(person := self.data.history_of(user))
        person.refuse_unread_stars(self)
        votes = self.votes[neighbors.indices, self.data.item_columns([item]).repeat(neighbors.nnz)]
        return contribution_table(self.data, "user", neighbors.indices, neighbors.data * dense(votes).ravel())
