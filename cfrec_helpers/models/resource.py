"""Network resource allocation: let taste flow from items to users and back."""

import numpy as np
from numpy import ndarray
from scipy.sparse import csr_array

from .. import engine
from ..engine import Matrix, cancelling_sum, cosine, dense, follow_edges, scaled, top_product
from ..rules import Number
from .interactions import Histories
from .item_to_item import ItemToItem

MOST_SHARED = 400e6  # bytes of scores that a sweep keeps from one value of `redundancy` to the next


class ResourceAllocation(ItemToItem):
    """Network-based inference and its sequels (Zhou et al. 2007, 2009, 2010).

    With a[u, i] = 1 where u rated i, and d the number of ratings of a user or an item::

        w[i, j] = d_i^(-lam) · d_j^(lam - 1) · Σ_u a[u, i] a[u, j] / d_u
        score = f · (W + redundancy · W²),  where f[i] = a[u, i] · d_i^beta

    W keeps its diagonal. Unless items are few it is never stored: resource moves along the graph's own edges.

    :param lam: 1 is ProbS, which conserves resource; 0 is HeatS, which averages it; between is the hybrid.
    :param beta: below 0, popular items of the history start with less resource.
    :param redundancy: below 0, subtracts a share of what a second round of the flow would bring.
    """

    lam: Number = 1.0
    beta: Number = 0.0
    redundancy: Number = 0.0
    _threaded = True

    def learn(self) -> None:
        d, (users, items) = self.item_degrees, self.A.shape
        self.leaving, self.arriving = d**-self.lam, d ** (self.lam - 1)
        self.is_sparse = d @ d < users**2 / 6 or d.mean() < 8  # most pairs of users share no item
        can_share = type(self) is ResourceAllocation and self.redundancy and 16 * users * items < MOST_SHARED
        self.rounds = self.data.shared(("rounds", self.lam, self.beta)) if can_share else None
        self.W = None
        if items**2 <= engine.CELLS_PER_BLOCK and 10 * items < users:
            self.W = dense(self.times_W(engine.identity(items)))

    def votes(self, histories: Histories) -> csr_array:
        return scaled(histories.items, self.item_degrees**self.beta)

    def flow(self, resource: Matrix, backward: bool = False) -> Matrix:
        """One round, for each row of resource: items → users → items."""
        A, A_T, d = self.A, self.A_T, self.user_degrees
        leaving, arriving = (self.arriving, self.leaving) if backward else (self.leaving, self.arriving)
        at_users = follow_edges(resource, A_T, A, leaving, np.ones(len(d)))
        return follow_edges(at_users, A, A_T, 1 / d, arriving)

    def times_W(self, rows: csr_array, backward: bool = False) -> Matrix:
        """rows · (W + redundancy · W²). Run backward, the flow multiplies by the transpose."""
        if self.W is not None:
            return rows @ (self.W.T if backward else self.W)
        once = self.flow(rows, backward)
        return cancelling_sum(once, self.flow(once, backward), self.redundancy) if self.redundancy else once

    def scores(self, histories: Histories) -> Matrix:
        if self.rounds is None or self.W is not None or histories.is_newcomer:
            return self.times_W(self.votes(histories))
        if (people := histories.rows.tobytes()) not in self.rounds:  # both rounds serve every redundancy of a sweep
            once = self.flow(self.votes(histories))
            self.rounds[people] = once, self.flow(once)
        once, twice = self.rounds[people]
        return cancelling_sum(once, twice, self.redundancy)

    def top(self, histories: Histories, n: int) -> csr_array | None:
        """On a sparse graph, the last step can keep each person's n best as it goes."""
        if self.redundancy or self.W is not None or not self.is_sparse:
            return None
        shares = cosine(np.ones(len(histories)), self.user_degrees)
        divisor = cosine(np.ones(len(histories)), 1 / self.arriving) if self.lam != 1 else None

        def best(block: slice) -> csr_array:
            people = histories[block]
            at_users = top_product(scaled(self.votes(people), self.leaving), self.A_T, None, divisor=shares)
            return top_product(at_users, self.A, n, drop=people.items, divisor=divisor)

        return engine.stack(engine.map_blocks(best, len(histories), 256, "Scoring"))

    def column_of_W(self, j: int) -> ndarray:
        return dense(self.times_W(engine.one_per_row(np.array([j]), len(self.items)), backward=True))[0]
