"""Small moves on sparse matrices that scipy lacks, or makes slowly."""

from typing import TypeAlias

import numpy as np
from numpy import ndarray
from scipy import sparse
from scipy.sparse import csr_array

Matrix: TypeAlias = ndarray | csr_array


def ones(count: int) -> ndarray:
    """The values of a 0/1 matrix: a single 1.0, seen `count` times. The kernels know it, and skip multiplying."""
    return np.broadcast_to(1.0, count)


def identity(size: int) -> csr_array:
    return one_per_row(np.arange(size), size)


def one_per_row(columns: ndarray, width: int) -> csr_array:
    """The 0/1 matrix whose row r has its only 1 at columns[r]."""
    starts = np.arange(len(columns) + 1, dtype=np.int32)
    return csr_array((ones(len(columns)), columns.astype(np.int32), starts), shape=(len(columns), width))


def with_values(matrix: csr_array, values: ndarray) -> csr_array:
    """The same entries with other values."""
    return csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def pattern(matrix: csr_array) -> csr_array:
    """1 at every entry, even one that holds 0."""
    return with_values(matrix, ones(matrix.nnz))


def scaled(matrix: csr_array, factors: ndarray) -> csr_array:
    """Each column times its factor."""
    return with_values(matrix, matrix.data * factors.take(matrix.indices))


def row_of_each(matrix: csr_array) -> ndarray:
    """The row number of every entry."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def take_rows(matrix: csr_array, rows: ndarray) -> csr_array:
    """matrix[rows], with no copy where the rows follow one another."""
    if len(rows) == 0 or (np.diff(rows) != 1).any():
        if matrix.data.strides == (0,):  # scipy would first write out all the 1s
            return pattern(with_values(matrix, matrix.indices)[rows])
        return matrix[rows]
    starts = matrix.indptr[rows[0] : rows[-1] + 2]
    part = csr_array((len(rows), matrix.shape[1]))  # the constructor would copy a short slice of a long array
    entries = slice(starts[0], starts[-1])
    part.data, part.indices, part.indptr = matrix.data[entries], matrix.indices[entries], starts - starts[0]
    return part


def move_columns(matrix: csr_array, places: ndarray, width: int) -> csr_array:
    """Column j becomes column places[j] of a wider matrix."""
    return csr_array((matrix.data, places[matrix.indices], matrix.indptr), shape=(matrix.shape[0], width))


def stack(blocks: list[csr_array]) -> csr_array:
    return blocks[0] if len(blocks) == 1 else sparse.vstack(blocks, format="csr")


def dense(matrix: Matrix) -> ndarray:
    return matrix if isinstance(matrix, ndarray) else matrix.toarray()
