"""Ask a model for lists, predictions or whole rankings, and hand them to the metrics."""

from collections.abc import Callable
from inspect import signature
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from .. import engine
from ..models.base import Model
from ..models.given import GivenLists
from ..models.ids import as_ids, as_list, positions
from ..models.lists import Scores, warn_of_empty_lists
from ..models.own import Recommender
from ..rules import check_count
from ..table import PAIR, stars_of
from .holdout import Holdout, Lists
from .metrics import ERROR_METRICS, LIST_METRICS, Ratio, mae, mean_over_rows, mean_over_users, rmse

Metric = str | Callable[[pd.DataFrame, pd.DataFrame], Any]
Measures = dict[str, Ratio | float]


def name_of(metric: Metric) -> str:
    return metric if isinstance(metric, str) else getattr(metric, "__name__", type(metric).__name__)


def chosen_metrics(metrics: Any, models: list[Model]) -> list[Metric]:
    """By default, rating models are judged by their errors, and any other company by its lists."""
    if metrics is None:
        return list(ERROR_METRICS if all(map(predicts_ratings, models)) else LIST_METRICS)
    metrics, built_in = list(as_list(metrics)), [*LIST_METRICS, "ranking_score", *ERROR_METRICS]
    if unknown := [metric for metric in metrics if not callable(metric) and metric not in built_in]:
        raise ValueError(f"There is no metric {unknown[0]!r}. Choose from {built_in}, or pass a function.")
    if len(set(map(name_of, metrics))) < len(set(metrics)):
        raise ValueError("Two metrics have the same name. Give each function a name of its own, with def.")
    return metrics


def predicts_ratings(model: Model) -> bool:
    """A model that also writes `score` may have a `predict` for some other purpose, so the parameter's name counts."""
    predict, scores = getattr(model, "predict", None), getattr(type(model), "score", Recommender.score)
    return callable(predict) and (scores is Recommender.score or "pairs" in signature(predict).parameters)


def measure(
    model: Model, test: Holdout, lengths: list[int], metrics: list[Metric], catalog: Any = None
) -> list[Measures]:
    """The metrics at each list length, doing only the work that they need."""
    lengths = [check_count("n", n) for n in lengths]
    shared = rating_measures(model, test) if set(metrics) & set(ERROR_METRICS) else {}
    if "ranking_score" in metrics:
        shared["ranking_score"] = mean_position(model, test, catalog)
    longest = lists_of(model, test, max(lengths)) if set(metrics) - set(shared) else None

    def one(metric: Metric, lists: Any) -> Ratio | float:
        if callable(metric):
            return own_measure(metric, lists, test)
        return shared[metric] if metric in shared else LIST_METRICS[metric](lists, test)

    each_length = [longest and longest.first(n) for n in lengths]
    return [{name_of(metric): one(metric, lists) for metric in metrics} for lists in each_length]


def lists_of(model: Model, test: Holdout, n: int) -> Lists:
    asked = test.users if isinstance(model, GivenLists) else test.users[test.rows >= 0]
    lists = test.judge(model.recommend(asked, n=n), n)
    if cold := len(test.users) - len(asked):
        warn_of_empty_lists(test.data, len(test.users), int((lists.ranks == 1).sum()), cold)
    return lists


def own_measure(metric: Callable[..., Any], lists: Lists, test: Holdout) -> Ratio | float:
    result = metric(lists.table.assign(hit=lists.is_hit), test.table.copy())
    if isinstance(result, Real):
        return float(result)
    if not isinstance(result, pd.Series) or result.index.name != "user_id":
        raise TypeError(f"{name_of(metric)} must return a number, or a Series by user_id as groupby('user_id') makes.")
    return mean_over_users(result.reindex(test.users).astype(float).fillna(0).to_numpy())


def rating_measures(model: Any, test: Holdout) -> Measures:
    name = type(model).__name__
    if not callable(getattr(model, "predict", None)):
        raise TypeError(f"{name} predicts no ratings. Use cf.evaluate, or give it a method predict(self, pairs).")
    truth, pairs = stars_of(test.table, "Measuring errors"), test.table.drop(columns="rating").reset_index(drop=True)
    result = model.predict(pairs.copy())
    if isinstance(result, pd.Series) and len(result) == len(pairs) and result.index.isin(pairs.index).all():
        result = result.sort_index() if result.index.is_unique and result.index.name is None else result
    if isinstance(result, pd.DataFrame) and {*PAIR, "prediction"} <= set(result):
        result = result if result[PAIR].equals(pairs[PAIR]) else pairs[PAIR].merge(result, "left", on=PAIR)
    elif np.shape(result) in ((), (len(pairs),)) and result is not None:
        result = pairs.assign(prediction=np.asarray(result, float))
    else:
        raise ValueError(f"{name}.predict must return a number per pair, or pairs.assign(prediction=...).")
    predictions = result["prediction"].to_numpy(float, na_value=np.nan)
    if len(result) != len(pairs) or not np.isfinite(predictions).all():
        raise ValueError(
            f"{name}.predict must give each of the {len(pairs):,} pairs one number, but gave "
            f"{np.isfinite(predictions).sum():,}. For a new user or item, fall back on the mean rating."
        )
    errors = predictions - truth
    fallback = result["fallback"].to_numpy(float) if "fallback" in result else np.full(len(pairs), np.nan)
    measures = rmse(errors, test), mae(errors, test), mean_over_rows(errors, test), mean_over_rows(fallback, test)
    return dict(zip(ERROR_METRICS, measures))


def mean_position(model: Model, test: Holdout, catalog: Any) -> Ratio:
    """The ranking score. An item that the model has never heard of scores 0, and one that it leaves out comes last."""
    catalog = test.items if catalog is None else as_ids(catalog, "item").unique()
    place_of_row = positions(catalog, pd.Index(test.table["item_id"]), "item")
    if len(outside := test.table["item_id"][place_of_row < 0]):
        raise ValueError(f"The catalog lacks the test item {outside.tolist()[0]!r}. It must hold every test item.")
    by_user = np.split(place_of_row[np.argsort(test.user_of_row, kind="stable")], np.cumsum(test.sizes)[:-1])
    warm = np.flatnonzero(test.rows >= 0)

    def position_sums(block: slice, scores: Scores) -> list[float]:
        values = engine.rounded(np.nan_to_num(engine.dense(scores.matrix), nan=-1e300, neginf=-1e300))
        values[engine.row_of_each(scores.seen), scores.seen.indices] = np.inf
        values = np.hstack([values, np.zeros((len(values), 1))]).take(positions(scores.items, catalog, "item"), axis=1)
        sums = []
        for user, row, ordered in zip(warm[block], values, np.sort(values)):
            own, unseen = row[by_user[user]], ordered.searchsorted(np.inf)
            middle_ranks = unseen - (ordered.searchsorted(own, "left") + ordered.searchsorted(own, "right") - 1) / 2
            sums.append(middle_ranks.sum() / unseen)
        return sums

    sums = test.sizes * (len(catalog) + 1) / 2 / len(catalog)  # for a cold user, everything ties
    if len(warm):
        sums[warm] = np.concatenate(model.map_scores(position_sums, test.data.histories(test.users[warm])))
    return Ratio(sums, test.sizes)
