"""The one place where ids become row numbers."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

LARGEST_EXACT_FLOAT = 2**53


class UnknownIdError(KeyError, ValueError):
    """An id that the training data does not have."""

    def __str__(self) -> str:
        return str(self.args[0])


def as_list(values: Any) -> list[Any] | pd.Series | pd.Index | ndarray:
    """One value or several, as several."""
    if isinstance(values, pd.Series | pd.Index | ndarray):
        return values
    return list(values) if isinstance(values, Iterable) and not isinstance(values, str | bytes) else [values]


def as_ids(ids: Any, what: str) -> pd.Index:
    """One id or several. A table, a mask or a Series of numbers about the ids is refused, as it could pass for ids."""
    column = f"{what}_id"
    if isinstance(ids, pd.DataFrame):
        raise TypeError(f"Give {what} ids, such as table.{column}, and not the whole table.")
    if isinstance(ids, pd.Series) and ids.index.name == column != ids.name:
        raise TypeError(f"This Series has {what} ids as its index. Pass its .index, after filtering it.")
    index = pd.Index(as_list(ids))
    if index.dtype.kind == "b":
        raise TypeError(f"Give {what} ids, and not True and False. Filter first: table.{column}[condition].")
    return index.astype(index.categories.dtype) if isinstance(index, pd.CategoricalIndex) else index


def numbered(ids: pd.Series) -> tuple[ndarray, pd.Index]:
    """Each id's number, and the sorted distinct ids."""
    if isinstance(ids.dtype, pd.CategoricalDtype):
        ids = ids.astype(ids.dtype.categories.dtype)
    if isinstance(ids.dtype, np.dtype) and ids.dtype.kind == "i":
        values = ids.to_numpy()
        if values.min() >= 0 and (largest := int(values.max())) < 4 * len(values):  # a table beats hashing
            present = np.zeros(largest + 1, bool)
            present[values] = True
            distinct, numbers = np.flatnonzero(present), np.empty(largest + 1, np.int32)
            numbers[distinct] = np.arange(len(distinct))
            return numbers.take(values), pd.Index(distinct, dtype=ids.dtype)
    codes, uniques = pd.factorize(ids, sort=True)
    return codes.astype(np.int32), uniques


def positions(known: pd.Index, ids: Any, what: str) -> ndarray:
    """Where each id stands among the known ones, or -1. Ids of the wrong type are an error, not newcomers."""
    asked = as_ids(ids, what)
    if asked.dtype == known.dtype != object:
        return known.get_indexer(asked)
    if "f" in (asked.dtype.kind, known.dtype.kind):
        for floats in asked, known:
            if floats.dtype.kind == "f" and (abs(floats) > LARGEST_EXACT_FLOAT).any():
                raise UnknownIdError(f"Some {what} ids are floats too large to be exact. Read them as whole numbers.")
    found = known.astype(object).get_indexer(asked.astype(object))  # pandas may compare two kinds of int as floats
    if len(missing := asked[found < 0].unique()):
        _refuse_other_types(known, missing, what)
    return found


def known_positions(known: pd.Index, ids: Any, what: str, advice: str) -> ndarray:
    """The same, where every id must be known."""
    ids = as_ids(ids, what)
    found = positions(known, ids, what)
    if (found < 0).any():
        raise _unknown(known, ids[found < 0], what, advice)
    return found


def extended(known: pd.Index, ids: Any, what: str) -> tuple[ndarray, pd.Index]:
    """Each id's number, and the known ids followed by the new ones."""
    ids = as_ids(ids, what)
    found = positions(known, ids, what)
    if (is_new := found < 0).any():
        numbers, new = pd.factorize(ids[is_new])
        found[is_new] = len(known) + numbers
        is_exact = known.append(new).dtype.kind != "f" or known.dtype.kind == "f"  # int64 and uint64 meet as floats
        known = known.append(new) if is_exact else known.astype(object).append(new.astype(object))
    return found, known


def _unknown(known: pd.Index, missing: pd.Index, what: str, advice: str) -> UnknownIdError:
    first, examples = missing.tolist()[0], ", ".join(map(repr, known[:3].tolist()))
    return UnknownIdError(f"The training data has no {what} {first!r}; its ids look like {examples}. {advice}")


def _refuse_other_types(known: pd.Index, missing: pd.Index, what: str) -> None:
    kinds = {"string": "text", "integer": "number", "floating": "number", "mixed-integer-float": "number"}
    ours, theirs = kinds.get(known.inferred_type), kinds.get(missing.inferred_type)
    if ours and ours == theirs:
        return
    advice = "Give ids the same type as in the training data."
    by_spelling = {_spelling(id_): id_ for id_ in known.tolist()}
    for id_ in missing.tolist():
        if isinstance(alike := by_spelling.get(_spelling(id_), id_), str) != isinstance(id_, str):
            raise UnknownIdError(
                f"There is no {what} {id_!r} ({type(id_).__name__}), but there is {alike!r} "
                f"({type(alike).__name__}). {advice}"
            )
    if ours and theirs:
        raise _unknown(known, missing, what, advice)


def _spelling(id_: Any) -> str:
    return str(id_).strip().removesuffix(".0").lstrip("0")
