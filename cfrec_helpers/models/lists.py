"""From what a model's `scores` returns to ranked tables."""

import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy import ndarray
from scipy import sparse
from scipy.sparse import csr_array

from .. import engine
from ..rules import check_count
from ..table import PAIR
from .ids import extended, numbered, positions
from .interactions import Histories, Interactions


class Scores(NamedTuple):
    """A block of people's scores."""

    matrix: Any  # people × items, dense or sparse
    items: pd.Index  # the training items, and any others that the model has scored
    seen: csr_array  # the histories, in the same columns

    def only(self, among: Any, exclude: Any) -> "Scores":
        """Without the columns that these two filters rule out."""
        if among is None and exclude is None:
            return self
        allowed = np.append(np.full(len(self.items), among is None), False)  # an unknown id lands on the last place
        for ids, verdict in (among, True), (exclude, False):
            if ids is not None:
                allowed[positions(self.items, ids, "item")] = verdict
        kept = np.flatnonzero(allowed[:-1])
        return Scores(self.matrix[:, kept], self.items[kept], self.seen[:, kept])

    def top(self, n: int, floor: float) -> "Scores":
        return self._replace(matrix=engine.top(self.matrix, n, self.seen, floor) if len(self.items) else self.seen)

    def standardized(self) -> pd.DataFrame:
        """Each person's unseen scores, shifted and stretched to a mean of 0 and a standard deviation of 1."""
        values = engine.dense(self.matrix)
        has_none = ~(values > -np.inf)
        has_none[engine.row_of_each(self.seen), self.seen.indices] = True
        values, counts = engine.rounded(np.clip(values, -1e100, 1e100, dtype=float)), (~has_none).sum(axis=1)
        values -= values[np.arange(len(values)), has_none.argmin(axis=1), None]  # equal scores become exactly 0
        values[has_none] = 0
        values -= (values.sum(axis=1) / np.maximum(counts, 1))[:, None]
        values[has_none] = 0
        spread = np.sqrt(np.einsum("ij,ij->i", values, values) / np.maximum(counts, 1))
        values /= np.where(spread > 0, spread, 1)[:, None]
        values[has_none] = np.nan
        return pd.DataFrame(values, columns=self.items, copy=False)


def checked_scores(result: Any, histories: Histories) -> Scores:
    """Line up a model's result with the people and the items, or say what is wrong with it."""
    items, seen = histories.data.items, histories.items
    if isinstance(result, pd.DataFrame) and not result.index.equals(histories.users):
        result = _rows_for(histories, result)
    if isinstance(result, pd.Series | pd.DataFrame):
        if (labels := result.axes[-1]).equals(items) and labels.name != "user_id":
            result = _as_floats(result)
        else:
            _check_labels(labels, items, items, "item_id")
            result, items, seen = _with_other_items(_as_floats(result), labels, histories)
    if sparse.issparse(result) and result.shape == seen.shape:
        return Scores(csr_array(result, dtype=float), items, seen)
    result = result.toarray() if sparse.issparse(result) else result
    if np.shape(result) not in (seen.shape, seen.shape[1:]):
        raise ValueError(
            f"A model's scores must have a row per person and a column per item, here the shape {seen.shape}, or be "
            f"one score per item. This is a {type(result).__name__} of shape {np.shape(result)}."
        )
    result = np.asarray(result, float)
    return Scores(result if result.ndim == 2 else np.tile(result, (len(histories), 1)), items, seen)


def _as_floats(table: pd.Series | pd.DataFrame) -> ndarray:
    is_plain = table.ndim == 2 and (table.dtypes == np.float64).all()  # these need no copy
    return table.to_numpy() if is_plain else table.to_numpy(float, na_value=np.nan)


def _check_labels(labels: pd.Index, asked: pd.Index, known: pd.Index, name: str) -> None:
    """Refuse the other kind of id, and the 0, 1, 2… that pandas puts on a bare array."""
    is_bare = isinstance(labels, pd.RangeIndex) and labels.name is None and labels.start == 0
    is_by_position = is_bare and (len(labels) == len(asked) or not labels.isin(known).all())
    is_foreign = labels.name in PAIR or (len(labels) > 0 and not labels.isin(asked).any())
    if is_by_position or (is_foreign and labels.name != name):
        raise ValueError(f"score() must label its result by {name}, as `seen` is, not {labels[:3].tolist()}.")
    if not labels.is_unique:
        raise ValueError(f"score() gave two scores to the {name} {labels[labels.duplicated()].tolist()[0]!r}.")


def _rows_for(histories: Histories, table: pd.DataFrame) -> pd.DataFrame:
    """The table's rows in the order of the people. Someone who has none gets no scores."""
    if histories.is_newcomer and len(table) and not table.index.hasnans:
        raise ValueError(
            "score() has no row for the newcomer. Score the people in `seen`, and label the rows as it does. "
            "self.seen() holds the training users alone."
        )
    if len(table):
        _check_labels(table.index, histories.users, histories.data.users, "user_id")
    return table.reindex(histories.users)


def _with_other_items(values: ndarray, labels: pd.Index, histories: Histories) -> Scores:
    """Scores for any items, under the sorted ids of those and of the training items."""
    columns, everything = extended(histories.data.items, labels, "item")
    places, items = numbered(pd.Series(everything))
    matrix = np.full((*values.shape[:-1], len(items)), np.nan)
    matrix[..., places[columns]] = values
    return Scores(matrix, items, engine.move_columns(histories.items, places, len(items)))


def require_independence(scores: Callable[[Histories], Any], data: Interactions, model: str) -> None:
    """Score one person alone, and in the company of others who share an item. The ranking must be the same."""
    fans = data.A_T[[int(data.item_degrees.argmax())]].indices
    company = Histories(data, fans[np.argsort(data.user_degrees[fans], kind="stable")[len(fans) // 4 :][:8]])

    def first_row(people: Histories) -> pd.Series:
        return checked_scores(scores(people), people).standardized().iloc[0].dropna()

    def agree(a: pd.Series, b: pd.Series) -> bool:
        return a.index.equals(b.index) and np.allclose(a, b, atol=1e-3)

    alone = first_row(company[0:1])
    if not agree(alone, first_row(company)) and agree(alone, first_row(company[0:1])):  # else it is random
        raise ValueError(
            f"{model} gives user {company.users.tolist()[0]!r} other scores alone than among others. `seen` holds only "
            "the few people who are being asked about. Whatever needs everyone, such as overlaps or degrees, must "
            "come from self.seen() or self.A."
        )


def as_table(data: Interactions, parts: list[Scores], users: pd.Index | None = None) -> pd.DataFrame:
    """Blocks of people's best scores as one table, by person and then by rank."""
    if all(part.items is parts[0].items for part in parts):
        parts = [parts[0]._replace(matrix=engine.stack([part.matrix for part in parts]))]
    best = [engine.ranked(part.matrix) for part in parts]
    lengths = np.concatenate([np.diff(matrix.indptr) for matrix in best])
    items = [part.items.take(matrix.indices) for part, matrix in zip(parts, best)]
    columns = {} if users is None else {"user_id": users.repeat(lengths)}
    columns["rank"] = np.arange(1, lengths.sum() + 1) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    columns["item_id"] = items[0].append(items[1:]) if items[1:] else items[0]
    columns["score"] = np.concatenate([matrix.data for matrix in best])
    return data.marked(pd.DataFrame(columns, copy=False))


def neighbor_table(data: Interactions, what: str, weights: engine.Matrix, n: int) -> pd.DataFrame:
    """One row of similarities to users or items, as a table of its n largest."""
    best, ids = engine.ranked(engine.top(weights, check_count("n", n))), getattr(data, f"{what}s")
    columns = {"rank": np.arange(best.nnz) + 1, f"{what}_id": ids[best.indices], "similarity": best.data}
    return data.marked(pd.DataFrame(columns))


def contribution_table(data: Interactions, what: str, places: ndarray, contributions: ndarray) -> pd.DataFrame:
    """The terms of a score, one per user or item, largest first and without the zeros."""
    order = np.argsort(-engine.rounded(contributions), kind="stable")
    order, ids = order[contributions[order] != 0], getattr(data, f"{what}s")
    return data.marked(pd.DataFrame({f"{what}_id": ids[places[order]], "contribution": contributions[order]}))


def warn_of_empty_lists(data: Interactions, people: int, served: int, cold: int = 0) -> None:
    empty, causes = people - served, []
    if people < 20 or empty <= people / 2:
        return
    if cold:
        causes.append(
            f"{cold:,} of {people:,} test users have no training rows, so they get an empty list and "
            "count as misses. cf.split_per_user leaves everyone a history."
        )
    if empty > cold:
        causes.append(
            f"{empty - cold:,} of {people - cold:,} {'other ' if cold else ''}users get an empty list. Users have "
            f"{data.user_degrees.mean():.1f} training ratings on average, of {len(data.items):,} items, and a "
            "recommendation needs someone who shares one of your items and has another. Try cf.k_core to keep the "
            "connected part, or cf.MostPopular()."
        )
    warnings.warn(" ".join(causes), stacklevel=5 if cold else 4)
