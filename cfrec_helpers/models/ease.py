"""EASE: learn the item-to-item matrix by ridge regression, in place of choosing a similarity."""

import numpy as np
from numpy import ndarray
from scipy.sparse import csr_array

from .. import engine
from ..engine import dense, dense_product, scaled
from ..rules import NotNegative, Number
from .interactions import Histories
from .item_to_item import ItemToItem

ROUNDING_ERROR = 1e-14  # a weight or a score this small is 0


class EASE(ItemToItem):
    """Embarrassingly shallow autoencoder (Steck 2019).

    With A the 0/1 matrix of users × items::

        P = (AᵀA + l2 · I)⁻¹
        w[i, j] = -P[i, j] / P[j, j],  and w[j, j] = 0
        score[u, j] = Σ w[i, j] over the items i of u's history

    It is dense by nature: memory grows with items × the smaller of items and users.

    :param l2: the ridge penalty; more pulls the weights toward 0.
    :param user_discount: a user counts d_u^(-user_discount) in AᵀA, scaled to keep the number of ratings.
    :param popularity_l2: item j's penalty becomes l2 + popularity_l2 · AᵀA[j, j].
    """

    l2: NotNegative = 500.0
    user_discount: Number = 0.0
    popularity_l2: NotNegative = 0.0
    _threaded = True

    def learn(self) -> None:
        A, A_T, d = self.A, self.A_T, self.user_degrees
        users, items = A.shape
        if self.l2 == self.popularity_l2 == 0:
            raise ValueError("EASE needs a penalty to be solvable. Try l2=500.")
        engine.require_memory(
            (16 * users + 8 * users**2 / items if 2 * users < items else 9 * items) * items,
            f"EASE on {items:,} items and {users:,} users",
            "Keep the most rated items with cf.k_core, or try cf.RP3beta(), which stays sparse.",
        )
        counts = d**-self.user_discount
        counts *= d.sum() / (counts @ d)
        self.penalty = self.l2 + self.popularity_l2 * (A_T @ counts)

        if 2 * users >= items:
            self.P = inverse(self.overlaps(counts), self.penalty)
            self.P_diagonal = self.P.diagonal().copy()
        else:  # invert a users × users matrix instead (Woodbury): P = D⁻¹ - D⁻¹ Aᵀ M, for D = diag(penalty)
            A_over_D = scaled(A, 1 / self.penalty)
            self.M = np.ascontiguousarray((A_over_D.T @ inverse(dense_product(A_over_D, A_T), 1 / counts)).T)
            self.P_diagonal = (1 - A.multiply(self.M).sum(axis=0)) / self.penalty

    def overlaps(self, counts: ndarray) -> ndarray:
        """AᵀA, in which user u counts counts[u]. A sweep of penalties multiplies once."""
        if (shared := self.data.shared(("overlaps", self.user_discount))) is None:
            return dense_product(scaled(self.A_T, counts), self.A)
        if not shared:
            shared["AᵀA"] = dense_product(scaled(self.A_T, counts), self.A)
        engine.require_memory(shared["AᵀA"].nbytes, "A sweep of EASE", "Fit one model at a time.")
        return shared["AᵀA"].copy()

    def scores(self, histories: Histories) -> ndarray:
        return self.times_W(histories.items)

    def times_W(self, rows: csr_array) -> ndarray:
        scores = self.times_P(rows)
        scores /= -self.P_diagonal
        scores[engine.row_of_each(rows), rows.indices] += rows.data  # undoes the diagonal's -1
        scores[abs(scores) < ROUNDING_ERROR] = 0
        return scores

    def times_P(self, rows: csr_array) -> ndarray:
        if hasattr(self, "P"):
            return engine.times_symmetric(rows, self.P)
        rows_over_D = scaled(rows, 1 / self.penalty)
        return dense(rows_over_D) - dense_product(rows_over_D, self.A_T) @ self.M

    def _block_size(self) -> int:
        return min(engine.CELLS_PER_BLOCK // len(self.items) + 1, 1024)  # each block reads all of P

    def column_of_W(self, j: int) -> ndarray:
        unit = engine.one_per_row(np.array([j]), len(self.items))
        column = dense(unit)[0] - self.times_P(unit)[0] / self.P_diagonal[j]
        return np.where(abs(column) < ROUNDING_ERROR, 0, column)


def inverse(matrix: ndarray, penalty: ndarray) -> ndarray:
    """(matrix + diag(penalty))⁻¹, in the symmetric matrix's own memory."""
    from scipy.linalg import lapack  # linalg.inv(assume_a="pos") needs a newer scipy than Colab's

    matrix[np.diag_indices_from(matrix)] += penalty
    factor, failed = lapack.dpotrf(matrix.T, lower=True, overwrite_a=True, clean=False)
    if failed:
        raise ValueError("EASE's penalty is too small to solve for this data. Try a larger l2.")
    result = lapack.dpotri(factor, lower=True, overwrite_c=True)[0].T
    for row in range(1, len(result)):  # LAPACK fills in one triangle
        result[row, :row] = result[:row, row]
    return result
