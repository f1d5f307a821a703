"""Predict stars from the neighbors who have rated."""

from collections.abc import Callable, Hashable
from functools import partial
from math import inf
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy import ndarray
from scipy.sparse import csr_array

from .. import engine
from ..engine import dense
from ..rules import Count, Neighbors, NotNegative, NumberOrNone
from ..table import check_table
from .base import Model
from .bias import BiasBaseline
from .interactions import Histories
from .lists import neighbor_table

MOST_STORED = 40_000_000  # similarities. Beyond this they are found anew whenever they are needed
# The similarities of some members; each pair's member; its other side; and the residuals, as other sides × members.
Oriented = tuple[Callable[[ndarray], csr_array], ndarray, ndarray, csr_array]


class RatingKNN(Model):
    """Neighborhood rating prediction (Resnick et al. 1994; Sarwar et al. 2001; Koren 2010).

    Over the k users v most similar to u, among those who rated i and have s[u, v] > 0::

        prediction[u, i] = center[u, i] + Σ s[u, v] (r[v, i] - center[v, i]) / Σ s[u, v]

    With no such neighbor the prediction is the center, marked as a fallback.

    :param between: "users", or "items" for the mirror image.
    :param k: the most neighbors to ask; None asks all.
    :param similarity: over the m co-rated items, "pearson" (with the baseline center, the cosine of the
        residuals), "cosine", or "msd" = 1 / (1 + mean squared difference); or "likes", the cosine of the
        whole 0/1 vectors of ratings above `like_above`.
    :param center: "none", "mean" (the user's, or the item's between items) or "baseline" (see BiasBaseline).
    :param shrink: multiplies a similarity by (m - 1) / (m - 1 + shrink).
    :param min_overlap: a similarity is 0 where m is smaller.
    :param like_above: by default the rating nearest the middle of the scale, which is 3 on MovieLens.
    """

    between: Literal["users", "items"] = "users"
    k: Neighbors = 40
    similarity: Literal["pearson", "cosine", "msd", "likes"] = "pearson"
    center: Literal["none", "mean", "baseline"] = "mean"
    shrink: NotNegative = 0.0
    min_overlap: Count = 1
    like_above: NumberOrNone = None

    def learn(self) -> None:
        stars = self.data.stars("RatingKNN")
        self.baseline = baseline_for(self.center, self.between).fit(self.data)
        self.threshold = middle_of_scale(stars.data) if self.like_above is None else self.like_above
        self.compares_residuals = (self.similarity, self.center) == ("pearson", "baseline")
        self.residuals_by_item = self.baseline.residuals(stars).T.tocsr()
        compared = self.compared(stars)
        # From here on, a "member" is a user or an item: whichever has neighbors.
        self.members = compared if self.between == "users" else compared.T.tocsr()
        self.members_T = compared.T.tocsr() if self.between == "users" else compared
        self.S = None
        if self.between == "items" and engine.most_entries(self.members, self.members_T) <= MOST_STORED:
            every = np.arange(len(self.items))  # one list needs every item's similarities, so keep them
            self.S = engine.stack(engine.map_blocks(lambda b: self.similarities(every[b]), len(every), 64, "Comparing"))
        self.ks = [self.k]  # this model shares these two with its pruned copies
        self.answers: dict[Hashable, ndarray] = {}

    def compared(self, stars: csr_array) -> csr_array:
        """The values whose similarity is taken."""
        if self.similarity == "likes":
            return engine.with_values(stars, (stars.data > self.threshold).astype(float))
        return self.baseline.residuals(stars) if self.compares_residuals else stars

    def similarities(self, members: ndarray, values: csr_array | None = None) -> csr_array:
        """The positive similarities of some members to all members. A new user brings their own `values`."""
        if self.S is not None:
            return engine.take_rows(self.S, members)
        values = engine.take_rows(self.members, members) if values is None else values
        formula = "cosine" if self.compares_residuals else self.similarity
        return engine.corated_similarities(values, self.members_T, members, formula, self.shrink, self.min_overlap)

    def oriented(self, histories: Histories, people: ndarray, columns: ndarray) -> Oriented:
        """Pairs of a person and an item, turned so that one formula serves between users and between items."""
        if self.between == "users":
            values = self.compared(histories.stars) if histories.is_newcomer else None
            similar_users = lambda some: self.similarities(histories.rows[some], values)  # noqa: E731
            return similar_users, people, columns, self.residuals_by_item
        residuals = self.baseline.residuals(histories.stars)
        if residuals.nnz >= len(self.items) or len(columns) == 1:
            return self.similarities, columns, people, residuals
        rated = np.unique(residuals.indices)  # a few histories: only their items can be neighbors, and S is symmetric
        to_rated = engine.move_columns(self.similarities(rated).T.tocsr(), rated, len(self.items))
        return partial(engine.take_rows, to_rated), columns, people, residuals

    def scores(self, histories: Histories) -> ndarray:
        centers = self.baseline.centers(histories.stars)
        people, columns = np.indices(centers.shape, np.int32).reshape(2, -1)
        (deviations,) = engine.neighbor_means(*self.oriented(histories, people, columns), [self.k])
        return np.clip(centers + np.nan_to_num(deviations).reshape(centers.shape), *self.baseline.scale)

    def predict(self, pairs: pd.DataFrame) -> pd.DataFrame:
        """The rows of `pairs`, in order, with `prediction` and `fallback`: True where evidence was lacking."""
        check_table(pairs, "pairs to predict")
        rows, columns = self.data.locate(pairs)
        deviations = np.full(len(pairs), np.nan)
        if (known := (rows >= 0) & (columns >= 0)).any():
            deviations[known] = self.deviations(rows[known], columns[known])
        prediction = np.clip(self.baseline.centers_at(rows, columns) + np.nan_to_num(deviations), *self.baseline.scale)
        return pairs.assign(prediction=prediction, fallback=np.isnan(deviations))

    def deviations(self, rows: ndarray, columns: ndarray) -> ndarray:
        """For each pair, the weighted mean of k neighbors' residuals, or NaN. One pass serves every k of a sweep."""
        pairs = rows.tobytes() + columns.tobytes()
        if (self.k, pairs) not in self.answers:
            means = engine.neighbor_means(*self.oriented(self.data.histories(), rows, columns), self.ks)
            self.answers.clear()
            self.answers.update({(k, pairs): mean for k, mean in zip(self.ks, means)})
        return self.answers.pop((self.k, pairs))

    def pruned(self, k: int | None) -> Self:
        smaller = self.copy_to_prune(k)
        self.ks.append(smaller.k)
        return smaller

    def similar_users(self, user: Hashable, n: int = 10) -> pd.DataFrame:
        """The n users most like this one: rank, user_id, similarity."""
        self._require_between("users")
        person = self.data.history_of(user)
        values = self.compared(person.stars) if person.is_newcomer else None
        return neighbor_table(self.data, "user", self.similarities(person.rows, values), n)

    def similar_items(self, item: Hashable, n: int = 10) -> pd.DataFrame:
        """The n items most like this one: rank, item_id, similarity."""
        self._require_between("items")
        return neighbor_table(self.data, "item", self.similarities(self.data.item_columns([item])), n)

    def explain(self, user: Any, item: Hashable) -> pd.DataFrame:
        """The terms that sum to one prediction: the center, each neighbor, and any clipping."""
        person, column = self.data.history_of(user), self.data.item_columns([item])
        center = self.baseline.centers(person.stars)[0, column[0]]
        similarities, member, other, residuals = self.oriented(person, np.array([0]), column)
        residuals = engine.take_rows(residuals, other)
        best = engine.ranked(engine.top(dense(similarities(member)) * dense(engine.pattern(residuals)), self.k))
        terms = best.data / best.data.sum() * dense(residuals)[0, best.indices]
        if self.between == "users":
            name, ids, stars = "user_id", self.users, self.data.stars()[best.indices, column.repeat(best.nnz)]
        else:
            name, ids, stars = "item_id", self.items, dense(person.stars)[0, best.indices]

        clipping = np.clip(center + terms.sum(), *self.baseline.scale) - center - terms.sum()
        table = {
            "term": ["center", *["neighbor"] * best.nnz, "clipping"],
            name: pd.Series([np.nan, *ids[best.indices].tolist(), np.nan], dtype=object),
            "similarity": [np.nan, *best.data, np.nan],
            "rating": [np.nan, *dense(stars).ravel(), np.nan],
            "contribution": [center, *terms, clipping],
        }
        return self.data.marked(pd.DataFrame(table)[: None if abs(clipping) > 1e-12 else -1])

    def _require_between(self, between: str) -> None:
        if self.between != between:
            raise ValueError(f'This model compares {self.between}. Fit one with between="{between}".')


def baseline_for(center: str, between: str) -> BiasBaseline:
    """Each center is a case of μ + b_u + b_i. The same center for all is as good as none."""
    if center == "baseline":
        return BiasBaseline()
    penalties = {"user_penalty": inf, "item_penalty": inf}
    if center == "mean":
        penalties["user_penalty" if between == "users" else "item_penalty"] = 0
    return BiasBaseline(**penalties, passes=1)


def middle_of_scale(stars: ndarray) -> float:
    """The rating nearest the middle of the scale, leaving out the wildest thousandth at each end."""
    levels = pd.Series(stars).value_counts().sort_index(ascending=False)
    above = levels.cumsum().to_numpy()
    scale = levels.index[(above > len(stars) // 1000) & (above - levels.to_numpy() < len(stars) - len(stars) // 1000)]
    choices = scale[1:] if len(scale) > 1 else scale  # something has to be above the middle
    return choices[np.argmin(abs(choices - (scale[0] + scale[-1]) / 2))]
