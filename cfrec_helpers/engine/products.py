"""The one operation behind most models: multiply two sparse matrices, divide, and keep each row's largest.

Item neighbors are AᵀA, user neighbors AAᵀ, ItemCF's lists A·W and UserCF's lists W·A. The product is made
one row at a time and never stored whole.
"""

import itertools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray
from scipy.sparse import csr_array

from . import kernels
from .kernels import Sparse
from .matrices import Matrix, dense, identity, scaled
from .memory import require_memory
from .threads import map_blocks, thread_count

CELLS_PER_BLOCK = 4_000_000  # 32 MB of scores
BEYOND_CACHE = 500_000  # entries
SHORT_ROW = 256  # entries
BYTES_PER_ENTRY = 24  # a column and a value, and room for one copy
_NOTHING = np.empty(0)


class Divisor(NamedTuple):
    """What divides the entry at [r, j] of a product. See `cosine` and `jaccard`."""

    rows: ndarray = _NOTHING
    columns: ndarray = _NOTHING
    shrink: float = 0.0
    is_jaccard: bool = False


def cosine(rows: ndarray, columns: ndarray, shrink: float = 0.0) -> Divisor:
    """rows[r] × columns[j] + shrink"""
    return Divisor(rows, columns, float(shrink))


def jaccard(rows: ndarray, columns: ndarray, shrink: float = 0.0) -> Divisor:
    """rows[r] + columns[j] − the entry + shrink"""
    return Divisor(rows, columns, float(shrink), True)


def top_product(
    left: csr_array, right: csr_array, k: int | None, drop: csr_array | None = None, divisor: Divisor | None = None
) -> csr_array:
    """The k largest positive entries in each row of left @ right / divisor, leaving out those of `drop`."""
    (height, width), divisor = _shape_of_product(left, right), divisor or Divisor()
    k = width if k is None else min(int(k), width)
    lefts, rights, dropped = _arrays(left), _arrays(right), _dropped(drop, height, width)
    additions = _additions(lefts, rights, width)
    places = np.append(0, np.cumsum(np.minimum(additions, k)))  # each row has room from here on
    what = f"Keeping up to {k:,} entries for each of {height:,} rows"
    require_memory(BYTES_PER_ENTRY * places[-1], what, "Try a smaller k or n, or thin the data with cf.k_core.")
    columns, values = np.empty(places[-1], np.uint32), np.empty(places[-1])
    # Small numbers keep more of the work in the processor's cache.
    is_count = len(lefts[2]) == len(rights[2]) == 0 and np.diff(left.indptr).max(initial=0) < 2**16
    if width <= 2**16 and BEYOND_CACHE < right.nnz < additions.sum() / 4:
        rights = rights[0], rights[1].astype(np.uint16), rights[2]

    def work(block: slice) -> Sparse:
        first, row = places[block.start], np.zeros(width, np.uint16 if is_count else float)
        out = np.zeros(block.stop - block.start + 1, np.uint32), columns[first:], values[first:]
        matrices = _rows(lefts, block), rights, (divisor.rows[block], *divisor[1:]), _rows(dropped, block)
        kernels.top_of_product(*matrices, additions[block], k, row, _shortlist(width), out)
        return out

    # Enough blocks to keep every thread busy, each large enough to pay for its set-up and small enough to stop.
    size = min(max(height // (4 * thread_count()) + 1, 128), max(1024, width // 64))
    return _joined(map_blocks(work, height, size, "Multiplying"), width)


def top(scores: Matrix, k: int | None, drop: csr_array | None = None, floor: float = 0.0) -> csr_array:
    """The k largest entries above `floor` in each row of a ready matrix. NaN is never among them."""
    height, width = scores.shape
    if floor == 0 and not isinstance(scores, ndarray):
        return top_product(identity(height), scores, k, drop)
    k = width if k is None else min(int(k), width)
    scores, out = np.ascontiguousarray(dense(scores), float), _room_for(height, k)
    kernels.top_of_rows(scores, _dropped(drop, height, width), k, floor, np.empty(width), _shortlist(width), out)
    return _joined([out], width)


def ranked(best: csr_array) -> csr_array:
    """Each row's entries from the largest to the smallest, rounded, with ties to the smaller column."""
    (starts, columns, _), values, order = _arrays(best), kernels.rounded(best.data), np.empty(best.nnz, int)
    if np.diff(best.indptr).max(initial=0) <= SHORT_ROW:
        kernels.order_rows(starts, columns, values, order)
    else:
        for start, stop in itertools.pairwise(best.indptr):
            order[start:stop] = start + np.lexsort((columns[start:stop], -values[start:stop]))
    return csr_array((values.take(order), best.indices.take(order), best.indptr), shape=best.shape)


def times_symmetric(rows: csr_array, symmetric: ndarray) -> ndarray:
    """rows @ symmetric, several times faster than scipy where there are many rows of 0s and 1s."""
    if rows.nnz < 8 * len(symmetric) or len(_arrays(rows)[2]):
        return rows @ symmetric
    return np.ascontiguousarray(_gather(symmetric, rows, np.ones(len(symmetric)), np.ones(rows.shape[0])).T)


def dense_product(left: csr_array, right: csr_array) -> ndarray:
    """left @ right as a dense matrix."""
    out, lefts, rights = np.zeros(_shape_of_product(left, right)), _arrays(left), _arrays(right)
    map_blocks(lambda block: kernels.product(_rows(lefts, block), rights, out[block]), len(out), 128, "Multiplying")
    return out


def follow_edges(amounts: Matrix, edges: csr_array, reverse: csr_array, leaving: ndarray, arriving: ndarray) -> Matrix:
    """((amounts × leaving) @ edges) × arriving, for 0/1 `edges` whose transpose is `reverse`, and amounts from 0 up.

    The result stays sparse while that pays.
    """
    height, width = amounts.shape[0], edges.shape[1]
    if not isinstance(amounts, ndarray):
        additions = np.diff(edges.indptr).take(amounts.indices).sum(dtype=int)
        if kernels.SPARSE_ROW * additions < height * width:
            return scaled(top_product(scaled(amounts, leaving), edges, None), arriving)
        if 6 * additions < max(height, 16) * edges.nnz:
            out = dense_product(scaled(amounts, leaving), edges)
            return out if (arriving == 1).all() else np.multiply(out, arriving, out=out)
    return _gather(dense(amounts), reverse, leaving, arriving)


def cancelling_sum(first: Matrix, second: Matrix, weight: float) -> Matrix:
    """first + weight × second. Where they cancel it is exactly 0, as rounding error must not pass for a score."""
    if not isinstance(second, ndarray):
        total = first + weight * second
        return total * (abs(total) > kernels.DUST * first)
    kernels.cancelling_sum(dense(first).ravel(), second.ravel(), float(weight), out := np.empty(second.size))
    return out.reshape(second.shape)


def corated_similarities(
    left: csr_array, right: csr_array, itself: ndarray, formula: str, shrink: float, min_overlap: int
) -> csr_array:
    """The positive similarities, over co-rated entries, of left's rows to right's columns other than `itself`."""
    (height, width), kind = _shape_of_product(left, right), kernels.FORMULAS.index(formula)
    likes = (left.sum(axis=1), right.sum(axis=0)) if formula == "likes" else (_NOTHING, _NOTHING)
    out, settings = _room_for(height, width), (kind, float(shrink), int(min_overlap))
    matrices = _arrays(left, valued=True), _arrays(right, valued=True)
    kernels.corated_similarities(*matrices, itself.astype(np.int64), settings, likes, _cache_lines(width), out)
    return _joined([out], width)


def neighbor_means(
    similarities: Callable[[ndarray], csr_array], askers: ndarray, targets: ndarray, raters: csr_array, ks: list[Any]
) -> list[ndarray]:
    """For each k, asker and target: the weighted mean of raters[target, v] over the k raters v most like the asker."""
    width, counts, order = raters.shape[1], np.bincount(askers), np.argsort(askers, kind="stable")
    limits, which = np.unique([-min(k or width, width) for k in ks], return_inverse=True)  # the largest first
    distinct, rated = np.flatnonzero(counts), _arrays(raters, valued=True)
    in_order, means = np.empty((2, len(order), len(limits)))
    wanted = np.append(0, np.cumsum(counts[distinct])).astype(np.uint32), targets[order].astype(np.uint32), in_order

    def work(block: slice) -> None:
        similar = _arrays(similarities(distinct[block]), valued=True)
        kernels.neighbor_means(similar, _rows(wanted, block), rated, -limits, np.zeros(width), _shortlist(width))

    size = 32 if raters.nnz > width else len(distinct)  # with so few ratings there is little to share out
    map_blocks(work, len(distinct), max(min(size, CELLS_PER_BLOCK // min(width, raters.nnz)), 1), "Comparing")
    means[order] = in_order
    return [means[:, column] for column in which]


def most_entries(left: csr_array, right: csr_array) -> int:
    """A bound on the size of left @ right."""
    return _additions(_arrays(left), _arrays(right), right.shape[1]).sum()


def refine_factors(rated: csr_array, others: ndarray, confidence: float, start: ndarray, steps: int) -> ndarray:
    """Steps from each row x of `start` toward (I + (confidence − 1) YᵀY) x = confidence Yᵀ1, for Y = others[rated]."""
    out, others, rows = np.array(start, others.dtype, order="C"), np.ascontiguousarray(others), _arrays(rated)
    if _shape_of_product(rated, others) != out.shape:
        raise ValueError(f"Expected a row of factors for each of {rated.shape[0]:,} rows, not {out.shape}.")

    def work(block: slice) -> None:
        room = np.empty((3, out.shape[1]), out.dtype)
        kernels.conjugate_gradient(_rows(rows, block), others, float(confidence), steps, room, out[block])

    map_blocks(work, len(out), max(len(out) // (4 * thread_count()) + 1, 128), "Solving")
    return out


def _gather(amounts: ndarray, sources: csr_array, before: ndarray, after: ndarray) -> ndarray:
    out, room = np.empty(_shape_of_product(amounts, sources.T)), _cache_lines(amounts.shape[1] + 1)
    kernels.gather(np.ascontiguousarray(amounts, float), _arrays(sources), before, after, room, out)
    return out


def _cache_lines(count: int) -> ndarray:
    """Rows of zeros, each of which fills exactly one line of the processor's cache."""
    room = np.zeros((count + 1) * kernels.LANES)
    return room[-room.ctypes.data // 8 % kernels.LANES :][: count * kernels.LANES].reshape(count, -1)


def _shape_of_product(left: Matrix, right: Matrix) -> tuple[int, int]:
    if left.shape[1] != right.shape[0]:  # the kernels check nothing, and would read beyond the arrays
        raise ValueError(f"A matrix of shape {left.shape} cannot multiply one of shape {right.shape}.")
    return left.shape[0], right.shape[1]


def _arrays(matrix: csr_array, valued: bool = False) -> Sparse:
    """A matrix as the kernels take it. Unless it must be `valued`, a 0/1 matrix goes without values."""
    if matrix.format != "csr":
        matrix = csr_array(matrix)
    starts, columns = (part.astype(np.int32, copy=False).view(np.uint32) for part in (matrix.indptr, matrix.indices))
    values = matrix.data
    all_ones = not valued and (values[:8] == 1).all() and (values.strides == (0,) or (values == 1).all())
    return starts, columns, _NOTHING if all_ones else np.require(values, float, ["C", "W"])


def _dropped(drop: csr_array | None, height: int, width: int) -> Sparse:
    if drop is None:
        return np.zeros(height + 1, np.uint32), np.empty(0, np.uint32), _NOTHING
    if drop.shape != (height, width):
        raise ValueError(f"Expected scores of shape {drop.shape}, not {(height, width)}.")
    return *_arrays(drop)[:2], _NOTHING


def _rows(matrix: Sparse, block: slice) -> Sparse:
    return matrix[0][block.start : block.stop + 1], matrix[1], matrix[2]


def _additions(left: Sparse, right: Sparse, width: int) -> ndarray:
    kernels.count_additions(left, right[0], width, out := np.empty(len(left[0]) - 1, np.int64))
    return out


def _shortlist(width: int) -> kernels.Shortlist:
    return np.empty(width + 1, np.uint32), np.empty(width + kernels.PADDING), np.empty(width + 1)


def _room_for(rows: int, per_row: int) -> Sparse:
    return np.zeros(rows + 1, np.uint32), np.empty(rows * per_row + 1, np.uint32), np.empty(rows * per_row + 1)


def _joined(blocks: list[Sparse], width: int) -> csr_array:
    """Close the gaps between blocks that were written into the first one's arrays."""
    (_, columns, values), filled = blocks[0], 0
    for starts, own_columns, own_values in blocks:
        count = int(starts[-1])
        columns[filled : filled + count], values[filled : filled + count] = own_columns[:count], own_values[:count]
        filled += count
    starts = np.cumsum(np.concatenate([[0], *(np.diff(block[0]) for block in blocks)]), dtype=np.int32)
    return csr_array((values[:filled], columns.view(np.int32)[:filled], starts), shape=(len(starts) - 1, width))
