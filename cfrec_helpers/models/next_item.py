"""What comes next: count what follows what, with a fading memory."""

import numpy as np
from scipy.sparse import csr_array

from ..engine import Matrix, row_of_each, top_product, with_values
from ..rules import Count, Number, Share
from .interactions import Histories
from .item_to_item import ItemToItem


class NextItem(ItemToItem):
    """A Markov chain that looks further than one step.

    With d an item's number of ratings, over every time that j came `gap` steps after i, up to `window`::

        w[i, j] = Σ decay^(gap - 1) / (d_i^(1 - alpha) · d_j^alpha)
        score[u, j] = Σ decay^age · w[i, j] over u's last `window` items i, the latest having age 0

    The order is that of the timestamps. Where they tie, it is that of the rows.

    :param decay: what one more step leaves of a weight. 0 counts only the very next item.
    :param window: the most steps that count.
    :param alpha: more penalizes popular candidates.
    """

    decay: Share = 0.8
    window: Count = 20
    alpha: Number = 0.3
    _threaded = True

    def learn(self) -> None:
        age, d = self.data.age, self.item_degrees
        sequence = np.empty(age.nnz, np.int32)  # one user after another, each with the latest item first
        sequence[age.indptr[row_of_each(age)] + age.data.astype(int)] = age.indices
        events = age.T.tocsr()  # a row per item i, with its age in each history that has it
        places = age.indptr[events.indices] + events.data.astype(int)  # where those stand in the sequence

        follows = csr_array((len(d), len(d)))
        for gap in range(1, min(self.window, int(events.data.max())) + 1):
            j = sequence.take(places - gap, mode="clip")
            weights = self.decay ** (gap - 1) * (events.data >= gap)  # 0 where the history ends sooner
            follows += csr_array((weights, j, events.indptr), shape=follows.shape)  # repeats add up
        divisors = (d ** (1 - self.alpha))[row_of_each(follows)] * (d**self.alpha)[follows.indices]
        self.W = with_values(follows, follows.data / divisors)

    def votes(self, histories: Histories) -> csr_array:
        age = histories.age.copy()
        age.data = np.where(age.data < self.window, self.decay**age.data, 0)
        age.eliminate_zeros()
        return age

    def scores(self, histories: Histories) -> Matrix:
        return self.votes(histories) @ self.W

    def top(self, histories: Histories, n: int) -> csr_array:
        return top_product(self.votes(histories), self.W, n, drop=histories.items)
