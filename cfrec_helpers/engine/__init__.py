"""Fast products of sparse matrices. Only this folder knows numba, and it knows nothing of ids or models."""

from .kernels import rounded
from .matrices import (
    Matrix,
    dense,
    identity,
    move_columns,
    one_per_row,
    ones,
    pattern,
    row_of_each,
    scaled,
    stack,
    take_rows,
    with_values,
)
from .memory import require_memory
from .products import (
    CELLS_PER_BLOCK,
    Divisor,
    cancelling_sum,
    corated_similarities,
    cosine,
    dense_product,
    follow_edges,
    jaccard,
    most_entries,
    neighbor_means,
    ranked,
    refine_factors,
    times_symmetric,
    top,
    top_product,
)
from .threads import map_blocks, thread_count, with_progress
