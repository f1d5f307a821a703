"""The inner loops, compiled by numba. products.py feeds them blocks of rows and the arrays to work in.

A sparse matrix arrives as (starts, columns, values): row r is positions starts[r] to starts[r + 1] of the
other two. Indices are unsigned, which spares a test for negative ones. No values means all ones.
The loops share one file because numba's cache only notices edits to a function's own file.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numba
import numpy as np
from numpy import ndarray

from .instructions import LANES, prefetch, sum_rows

Sparse = tuple[ndarray, ndarray, ndarray]
Shortlist = tuple[ndarray, ndarray, ndarray]  # columns, their values, and room to work
RowDivisor = tuple[float, ndarray, float, float]  # one row's part of a products.Divisor

FORMULAS = ["cosine", "pearson", "msd", "likes"]
COSINE, PEARSON, MSD, LIKES = range(4)
DUST = 1e-12  # a result this much smaller than its terms is rounding error
SMALLEST = float(np.finfo(float).tiny)
PADDING = 32  # spare places after a shortlist
SPARSE_ROW = 4  # a row with this many columns per addition is cheaper to track than to scan

_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}


def compiled(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """Compile on first use, free of Python's lock so that threads run side by side."""
    jit = partial(numba.njit, function, nogil=True, **_OPTIONS, **options)
    try:
        return jit(cache=True)
    except RuntimeError:  # nowhere to write: compile in every process
        return jit()


def step(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """Compile a part of a kernel. Python never calls it and it makes no arrays, which saves time to say."""
    options |= {"no_cpython_wrapper": True, "_nrt": False}
    return numba.njit(function, **_OPTIONS, **options)


def _round(value: Any) -> Any:
    stretched = value * 8193.0
    return stretched - (stretched - value)


def rounded(values: ndarray) -> ndarray:
    """Round to 12 digits (Veltkamp's split), so that 1/√2 and 3/√18 tie as they do on paper."""
    with np.errstate(over="ignore", invalid="ignore"):
        result = _round(values)
    return np.where(np.isnan(result), values, result) if np.isnan(result).any() else result  # too large to stretch


_round_one = step(_round)


@step
def _rounded(value: float) -> float:
    result = _round_one(value)
    return result if result == result else value


@step
def _kth_largest(values: ndarray, count: int, k: int) -> float:
    """Quickselect over values[:count], which it overwrites. It counts rather than branches, for speed."""
    while True:
        pivot = values[count // 2]
        above = below = 0
        for p in range(count):
            above += values[p] > pivot
            below += values[p] < pivot
        if above < k <= count - below:
            return pivot
        side = 1.0
        if k > above:
            side, k = -1.0, k - (count - below)
        kept = 0
        for p in range(count):
            value = values[p]
            values[np.uint64(kept)] = value
            kept += side * value > side * pivot
        count = kept


@step
def _bar(values: ndarray, count: int, k: int, low: float, high: float, guesses: int) -> tuple[float, float]:
    """Close in on the k-th largest of values[:count] by halving a range, of which k values always reach `low`."""
    padded = (count + PADDING - 1) // PADDING * PADDING  # whole vectors leave no slow remainder
    for p in range(count, padded):
        values[np.uint64(p)] = -np.inf
    for _ in range(guesses):
        middle = 0.5 * low + 0.5 * high if low > 0 else high / 4
        reached = 0
        for p in range(padded):
            reached += values[p] >= middle
        low, high = (middle, high) if reached >= k else (low, middle)
        if reached == k:
            break
    return low, high


@step
def _below(bar: float) -> float:
    """A little lower, to let in what ties with the bar once rounded."""
    return bar * (1 - 10 * DUST if bar > 0 else 1 + 10 * DUST)


@step
def _largest(values: ndarray, count: int) -> float:
    """Or 0, if all are negative. Positive floats have the order of their bits, which compare faster."""
    bits = np.int64(0)
    for p in range(count):
        bits = max(bits, np.float64(values[p]).view(np.int64))
    return np.int64(bits).view(np.float64)


@step
def _lowest_bit(marks: Any) -> Any:
    """Its place, read from its exponent as a float."""
    return (np.float64(abs(np.float64(marks & -marks))).view(np.int64) >> 52) - 1023


@step
def _keep_reaching(columns: ndarray, values: ndarray, count: int, bar: float) -> Any:
    """Move the entries that reach the bar to the front. Marking 64 at a time spares a branch for each of the others."""
    kept = np.uint64(0)
    for start in range(0, count, 64):
        marks = np.int64(0)
        for j in range((min(count - start, 64) + PADDING - 1) // PADDING * PADDING):
            marks |= np.int64(values[np.uint64(start + j)] >= bar) << j
        if count - start < 64:
            marks &= ~(-1 << (count - start))
        if marks == -1 and kept == start:  # all stay where they are
            kept, marks = kept + np.uint64(64), np.int64(0)
        while marks:
            p = np.uint64(start + _lowest_bit(marks))
            columns[kept], values[kept] = columns[p], values[p]
            kept, marks = kept + np.uint64(1), marks & (marks - 1)
    return np.int64(kept)


@step
def _keep_best(columns: ndarray, values: ndarray, count: int, k: int, floor: float, spare: ndarray) -> int:
    """Move the k largest of `count` entries to the front, in their old order. Ties go to the smaller column."""
    low, high = floor, _largest(values, count) if count > k else 0.0
    for guesses in (7, 7):  # guessing at a bar is quick, and leaves little but ties for the exact way
        if count > k:
            low, high = _bar(values, count, k, low, high, guesses)
        count, before = (
            _keep_reaching(columns, values, count, max(_below(low), SMALLEST if floor == 0 else floor)),
            count,
        )
        if count <= k:
            return count
        if count == before:
            break
    for p in range(count):
        spare[p] = _rounded(values[p])
    cut = _kth_largest(spare, count, k)
    places, tied = k, 0
    for p in range(count):
        places -= _rounded(values[p]) > cut
        spare[np.uint64(tied)] = -1.0 * columns[p]
        tied += _rounded(values[p]) == cut
    out_of_order = 0
    for p in range(1, tied):
        out_of_order += spare[np.uint64(p)] > spare[np.uint64(p - 1)]
    last_tied = -(_kth_largest(spare, np.int64(tied), places) if out_of_order else spare[np.uint64(places - 1)])
    kept = 0
    for p in range(count):
        column, value = columns[p], values[p]
        columns[np.uint64(kept)], values[np.uint64(kept)] = column, value
        kept += (_rounded(value) > cut) | ((_rounded(value) == cut) & (column <= last_tied))
    return kept


@step
def _quotient(overlap: float, divisor: RowDivisor, other: float) -> float:
    """Cosine and Jaccard in one formula, as a branch would keep the loops around it from using vectors."""
    times, _, plus, less = divisor
    return overlap / (times * other + plus - less * overlap)


@step
def _divided(overlap: float, divisor: RowDivisor, column: int) -> float:
    return _quotient(overlap, divisor, divisor[1][column]) if len(divisor[1]) else overlap * 1.0


@step
def _note_best(row: ndarray, divisor: RowDivisor, start: int, best: ndarray) -> None:
    """best = the larger of best and row[start:] / divisor."""
    others = divisor[1]
    if len(others):
        for p in range(len(best)):
            value, before = _quotient(row[np.uint64(start + p)], divisor, others[np.uint64(start + p)]), best[p]
            best[p] = value if value > before else before
    else:
        for p in range(len(best)):
            value, before = row[np.uint64(start + p)] * 1.0, best[p]
            best[p] = value if value > before else before


@step
def _shortlist(row: ndarray, divisor: RowDivisor, k: int, floor: float, room: Shortlist) -> int:
    """Copy out a few entries of row / divisor that are above `floor`, among which are the k largest.

    Deal the row into piles like cards, and note each pile's best. The k-th best of those is a bar that
    at least k entries reach, and only the piles that reach it need a second look.
    """
    columns, values, spare = room
    width, piles, count = len(row), int((k * len(row)) ** 0.5) // PADDING * PADDING + PADDING, 0
    if 4 * k > width or piles > width:
        for column in range(width):
            value = _divided(row[column], divisor, column)
            columns[np.uint64(count)], values[np.uint64(count)] = column, value
            count += value > floor
        return count

    for pile in range(piles):
        values[pile] = floor
    for start in range(0, width, piles):
        _note_best(row, divisor, start, values[: piles if start + piles <= width else width - start])
    for pile in range(piles):
        spare[pile] = values[pile]
    bar = _below(_kth_largest(spare, piles, k))

    good = 0
    for pile in range(piles):
        spare[np.uint64(good)] = pile
        good += (values[pile] >= bar) & (values[pile] > floor)
    for start in range(0, width, piles):
        for p in range(good):
            place = np.uint64(start + int(spare[p]))
            if place < np.uint64(width):
                value = _divided(row[place], divisor, place)
                columns[np.uint64(count)], values[np.uint64(count)] = place, value
                count += (value >= bar) & (value > floor)
    return count


@step
def _write_best(room: Shortlist, count: int, k: int, floor: float, out: Sparse, r: int) -> None:
    columns, values, spare = room
    out_starts, out_columns, out_values = out
    count, at = _keep_best(columns, values, count, k, floor, spare), out_starts[r]
    for j in range(count):
        out_columns[np.uint64(at + j)], out_values[np.uint64(at + j)] = columns[j], values[j]
    out_starts[r + 1] = at + count


@step
def _add_at(row: ndarray, columns: ndarray, weight: float, soon: ndarray) -> None:
    """row[columns] += weight, where most of all the time is spent. Meanwhile it fetches the columns needed `soon`."""
    for p in range(len(columns) // 4):  # four at a time wait less for memory
        prefetch(soon, 4 * p, 64)
        a, b, c, d = columns[4 * p], columns[4 * p + 1], columns[4 * p + 2], columns[4 * p + 3]
        row[a] += weight
        row[b] += weight
        row[c] += weight
        row[d] += weight
    for p in range(len(columns) // 4 * 4, len(columns)):
        row[columns[np.uint64(p)]] += weight
    for p in range(len(columns) + 64, len(soon), 16):
        prefetch(soon, p, 0)


@step
def _add_values_at(row: ndarray, columns: ndarray, values: ndarray, weight: float) -> None:
    """row[columns] += weight × values, in the same way."""
    for p in range(len(columns) // 4):
        a, b, c, d = columns[4 * p], columns[4 * p + 1], columns[4 * p + 2], columns[4 * p + 3]
        w, x, y, z = values[4 * p], values[4 * p + 1], values[4 * p + 2], values[4 * p + 3]
        row[a] += weight * w
        row[b] += weight * x
        row[c] += weight * y
        row[d] += weight * z
    for p in range(len(columns) // 4 * 4, len(columns)):
        row[columns[np.uint64(p)]] += weight * values[np.uint64(p)]


@step
def _add_product_row(left: Sparse, r: int, right: Sparse, row: ndarray) -> None:
    """Add row r of left @ right, a weighted sum of rows of `right`, to `row`."""
    left_starts, left_columns, left_values = left
    right_starts, right_columns, right_values = right
    last = np.int64(left_starts[r + 1]) - 1
    for p in range(left_starts[r], left_starts[r + 1]):
        ahead = left_columns[np.uint64(min(np.int64(p) + 4, last))]
        soon = right_starts[ahead]
        for offset in range(0, 64, 16):
            prefetch(right_columns, soon, offset)
        if len(right_values):
            for offset in range(0, 3 * LANES, LANES):
                prefetch(right_values, soon, offset)
        weight = row.dtype.type(left_values[p] if len(left_values) else 1.0)
        start, stop = right_starts[left_columns[p]], right_starts[left_columns[p] + 1]
        if len(right_values):
            _add_values_at(row, right_columns[start:stop], right_values[start:stop], weight)
        else:
            _add_at(row, right_columns[start:stop], weight, right_columns[soon : right_starts[ahead + 1]])


@step
def _retrace(left: Sparse, r: int, right: Sparse, row: ndarray, divisor: RowDivisor, room: Shortlist) -> Any:
    """Move a sparse row's entries out, by visiting the same places again. A second visit finds 0."""
    left_starts, left_columns, _ = left
    right_starts, right_columns, _ = right
    columns, values, sizes = room
    others, count = divisor[1], np.uint64(0)
    for p in range(left_starts[r], left_starts[r + 1]):
        for q in range(right_starts[left_columns[p]], right_starts[left_columns[p] + 1]):
            column = right_columns[q]
            columns[count], values[count], row[column] = column, row[column], 0
            if len(others):
                sizes[count] = others[column]
            count += np.uint64(1)
    for j in range(count if len(others) else np.uint64(0)):
        values[j] = _quotient(values[j], divisor, sizes[j])
    return np.int64(count)


@compiled
def count_additions(left: Sparse, right_starts: ndarray, most: int, out: ndarray) -> None:
    """How many additions each row of left @ right takes, up to `most`."""
    left_starts, left_columns, _ = left
    for r in range(len(out)):
        total = 0
        for p in range(left_starts[r], left_starts[r + 1]):
            total += int(right_starts[left_columns[p] + 1]) - int(right_starts[left_columns[p]])
            if total >= most:
                break
        out[r] = total if total < most else most


@compiled
def product(left: Sparse, right: Sparse, out: ndarray) -> None:
    """Add left @ right to a dense matrix."""
    for r in range(len(out)):
        _add_product_row(left, r, right, out[r])


@compiled
def top_of_product(
    left: Sparse,
    right: Sparse,
    divisor: tuple[ndarray, ndarray, float, bool],
    drop: Sparse,
    additions: ndarray,
    k: int,
    row: ndarray,
    room: Shortlist,
    out: Sparse,
) -> None:
    """For each row of left @ right: divide, drop some entries, and keep the k largest of the positive ones."""
    drop_starts, drop_columns, _ = drop
    rows, others, shrink, is_jaccard = divisor
    for r in range(len(additions)):
        own = rows[r] if len(rows) else 1.0
        row_divisor = (1.0, others, own + shrink, 1.0) if is_jaccard else (own, others, shrink, 0.0)
        _add_product_row(left, r, right, row)
        for p in range(drop_starts[r], drop_starts[r + 1]):
            row[drop_columns[p]] = 0
        if SPARSE_ROW * additions[r] < len(row):
            count = _retrace(left, r, right, row, row_divisor, room)
        else:
            count = _shortlist(row, row_divisor, k, 0.0, room)
            for j in range(len(row)):
                row[j] = 0
        _write_best(room, np.int64(count), k, 0.0, out, r)


@compiled
def top_of_rows(
    scores: ndarray, drop: Sparse, k: int, floor: float, row: ndarray, room: Shortlist, out: Sparse
) -> None:
    """For each row of a dense matrix: drop some entries, and keep the k largest of those above `floor`."""
    drop_starts, drop_columns, _ = drop
    for r in range(len(scores)):
        for j in range(len(row)):
            row[j] = scores[r, j]
        for p in range(drop_starts[r], drop_starts[r + 1]):
            row[drop_columns[p]] = floor
        _write_best(room, _shortlist(row, (1.0, row[:0], 0.0, 0.0), k, floor, room), k, floor, out, r)


@compiled
def order_rows(starts: ndarray, columns: ndarray, values: ndarray, order: ndarray) -> None:
    """An entry's place in its row is the number of entries that beat it. In short rows, counting beats sorting."""
    for r in range(len(starts) - 1):
        for p in range(starts[r], starts[r + 1]):
            value, column, place = values[p], columns[p], np.int64(starts[r])
            for q in range(starts[r], starts[r + 1]):
                place += (values[q] > value) | ((values[q] == value) & (columns[q] < column))
            order[place] = p


@compiled
def gather(amounts: ndarray, sources: Sparse, before: ndarray, after: ndarray, room: ndarray, out: ndarray) -> None:
    """out[:, j] = after[j] × the sum of those columns of amounts × before that sources[j] names.

    LANES rows go at once, turned so that each column's values lie side by side.
    """
    starts, columns, _ = sources
    panel, total = room[:-1], room[-1]
    for first in range(0, len(amounts), LANES):
        rows, lanes = amounts[first : first + LANES], min(LANES, len(amounts) - first)
        for i in range(len(panel)):
            factor = before[i]
            for lane in range(LANES):
                panel[i, lane] = factor * rows[np.uint64(min(lane, lanes - 1)), i]
        for j in range(len(starts) - 1):
            sum_rows(panel, columns[starts[j] : starts[j + 1]], total)
            factor = after[j]
            for lane in range(lanes):
                out[np.uint64(first + lane), j] = factor * total[lane]


@compiled
def cancelling_sum(first: ndarray, second: ndarray, weight: float, out: ndarray) -> None:
    for p in range(len(out)):
        total = first[p] + weight * second[p]
        out[p] = total if abs(total) > DUST * first[p] else 0.0


@compiled
def corated_similarities(
    left: Sparse,
    right: Sparse,
    itself: ndarray,
    settings: tuple[int, float, int],
    likes: tuple[ndarray, ndarray],
    sums: ndarray,
    out: Sparse,
) -> None:
    """The positive similarities of the rows of `left` to the columns of `right`.

    x and y are two raters' values for something that both rated, and m counts such things.
    """
    left_starts, left_columns, left_values = left
    right_starts, right_columns, right_values = right
    kind, shrink, min_overlap = settings
    left_likes, right_likes = likes
    out_starts, out_columns, out_values = out

    for r in range(len(left_starts) - 1):
        kept = met = np.int64(out_starts[r])
        for p in range(left_starts[r], left_starts[r + 1]):
            own = left_values[p]
            for q in range(right_starts[left_columns[p]], right_starts[left_columns[p] + 1]):
                other, x, y = right_columns[q], own, right_values[q]
                if sums[other, 0] == 0:
                    out_columns[met] = other
                    met += 1
                    sums[other, 6], sums[other, 7] = x, y
                sums[other, 0] += 1.0
                if kind in (MSD, LIKES):
                    sums[other, 1] += (x - y) ** 2 if kind == MSD else x * y
                    continue
                if kind == PEARSON:  # measured from this pair's first values, so that the sums stay small
                    x, y = x - sums[other, 6], y - sums[other, 7]
                    sums[other, 4] += x
                    sums[other, 5] += y
                sums[other, 1] += x * y
                sums[other, 2] += x * x
                sums[other, 3] += y * y

        for at in range(kept, met):
            other = out_columns[at]
            m, xy, xx, yy = sums[other, 0], sums[other, 1], sums[other, 2], sums[other, 3]
            x, y = sums[other, 4], sums[other, 5]
            for j in range(6):
                sums[other, j] = 0.0
            if kind == MSD:
                similarity = 1 / (1 + xy / m)
            elif kind == LIKES:
                similarity = xy / (left_likes[r] * right_likes[other]) ** 0.5
            else:  # Pearson; with x and y left at 0 it is the cosine
                similarity = (m * xy - x * y) / ((m * xx - x * x) * (m * yy - y * y)) ** 0.5
            if shrink > 0:
                similarity *= (m - 1) / (m - 1 + shrink)
            out_columns[kept], out_values[kept] = other, similarity
            kept += (similarity > DUST) & (m >= min_overlap) & (other != itself[r])  # 0/0 fails too
        out_starts[r + 1] = kept


@compiled
def neighbor_means(similar: Sparse, wanted: Sparse, raters: Sparse, ks: ndarray, row: ndarray, room: Shortlist) -> None:
    """Fill in wanted[r, t] for ever smaller k: the weighted mean of raters[t, v] over the k raters v most like r."""
    similar_starts, similar_columns, similar_values = similar
    wanted_starts, targets, means = wanted
    rater_starts, rater_columns, rater_values = raters
    places, values, spare = room

    for r in range(len(similar_starts) - 1):
        for p in range(similar_starts[r], similar_starts[r + 1]):
            row[similar_columns[p]] = similar_values[p]
        for p in range(wanted_starts[r], wanted_starts[r + 1]):
            count = 0
            for q in range(rater_starts[targets[p]], rater_starts[targets[p] + 1]):
                similarity = row[rater_columns[q]]
                places[np.uint64(count)], values[np.uint64(count)] = q, similarity
                count += similarity > 0
            for which in range(len(ks)):
                count = _keep_best(places, values, np.int64(count), ks[which], 0.0, spare)
                total = weight = 0.0
                for j in range(count):
                    total += values[j] * rater_values[places[j]]
                    weight += values[j]
                means[p, which] = total / weight if weight else np.nan
        for p in range(similar_starts[r], similar_starts[r + 1]):
            row[similar_columns[p]] = 0.0


@partial(step, fastmath=True)
def _apply_system(columns: ndarray, others: ndarray, extra: float, target: float, x: ndarray, out: ndarray) -> None:
    """out = x + Σ (extra · y·x − target) y, over the rows y of `others` that `columns` names, four at a time."""
    for j in range(len(x)):
        out[j] = x[j]
    last = len(columns) - 1
    for p in range(0, len(columns), 4):
        a, b, c, d = columns[p], columns[min(p + 1, last)], columns[min(p + 2, last)], columns[min(p + 3, last)]
        w_a = w_b = w_c = w_d = x.dtype.type(0)
        for j in range(len(x)):
            w_a += others[a, j] * x[j]
            w_b += others[b, j] * x[j]
            w_c += others[c, j] * x[j]
            w_d += others[d, j] * x[j]
        w_a, w_b = extra * w_a - target, (extra * w_b - target) * (p + 1 <= last)
        w_c, w_d = (extra * w_c - target) * (p + 2 <= last), (extra * w_d - target) * (p + 3 <= last)
        for j in range(len(x)):
            out[j] += (w_a * others[a, j] + w_b * others[b, j]) + (w_c * others[c, j] + w_d * others[d, j])


@partial(step, fastmath=True)
def _dot(x: ndarray, y: ndarray) -> float:
    total = x.dtype.type(0)
    for j in range(len(x)):
        total += x[j] * y[j]
    return total


@compiled
def conjugate_gradient(
    rated: Sparse, others: ndarray, confidence: float, steps: int, work: ndarray, out: ndarray
) -> None:
    """Move each row x of `out` toward the solution of (I + (confidence − 1) Σ y yᵀ) x = confidence Σ y."""
    starts, columns, _ = rated
    error, direction, change, number = work[0], work[1], work[2], out.dtype.type
    for r in range(len(out)):
        x, mine = out[r], columns[starts[r] : starts[r + 1]]
        _apply_system(mine, others, number(confidence - 1), number(confidence), x, error)
        for j in range(len(x)):
            direction[j] = error[j]
        size = _dot(error, error)
        for _ in range(steps):
            if size <= DUST * _dot(x, x):
                break
            _apply_system(mine, others, number(confidence - 1), number(0), direction, change)
            stride = size / _dot(direction, change)
            for j in range(len(x)):
                x[j] -= stride * direction[j]
                error[j] -= stride * change[j]
            size, before = _dot(error, error), size
            for j in range(len(x)):
                direction[j] = error[j] + size / before * direction[j]
