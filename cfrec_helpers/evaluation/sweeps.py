"""Many models and settings in one table, and the honest way to choose among them."""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import pandas as pd

from ..engine import with_progress
from ..models.base import Model, shortcut
from ..models.ids import as_list
from ..models.interactions import Interactions
from ..rules import check_count
from ..splitting import Split, split_per_user
from .bootstrap import bounds, resampled
from .holdout import Holdout
from .judging import check_model, totals
from .measuring import Measures, Metric, chosen_metrics, measure, name_of, predicts_ratings
from .metrics import ERROR_METRICS, LIST_METRICS, LOWER_IS_BETTER, Ratio

Row = dict[str, Any]
Family = list[tuple[Row, Model]]  # labeled variants of a model that one fit can serve


def sweep(
    models: Mapping[str, Model] | Sequence[Model] | Model,
    train: pd.DataFrame | None = None,
    test: pd.DataFrame | None = None,
    *,
    folds: Sequence[Split] | None = None,
    n: int | Sequence[int] = 10,
    metrics: Any = None,
    intervals: bool = False,
    catalog: Any = None,
    **grid: Any,
) -> pd.DataFrame:
    """Fit and measure every model at every setting: a row per model and setting, a column per metric.

    The models that you pass stay as they are. Independent fits go through joblib, so that
    `joblib.parallel_config` can spread them.

    :param folds: (train, test) pairs, in place of one; adds a `fold` column.
    :param n: the list length, or several.
    :param metrics: as for evaluate. By default the list metrics, or the errors if all models predict ratings.
    :param intervals: add the ends of 95% bootstrap intervals, as `precision_low`, `precision_high` and so on.
    :param catalog: for "ranking_score".
    :param grid: values to try, such as k=[5, 10]. A model without that setting is measured once, with the
        cell left empty. k=None shows as inf.
    """
    from joblib import Parallel, delayed

    named = _named(models)
    if (folds is None) == (train is None) or (train is None) != (test is None):
        raise ValueError("Give train and test, or else folds=cf.split_kfold(ratings).")
    splits = [(train, test)] if folds is None else list(folds)
    lengths = [check_count("n", length) for length in as_list(n)]
    grid = {name: list(as_list(values)) for name, values in grid.items()}
    if empty := [name for name, values in (grid | {"n": lengths}).items() if not values]:
        raise ValueError(f"Give {empty[0]} at least one value to try.")
    if unknown := [name for name in grid if not any(model.has_setting(name) for model in named.values())]:
        raise ValueError(f"None of the models has a setting called {unknown[0]!r}. Check the spelling.")
    metrics = chosen_metrics(metrics, list(named.values()))
    families = [family for name, model in named.items() for family in _families(name, model, grid)]

    def rows_for(family: Family, fold: Row, train: pd.DataFrame, holdout: Holdout) -> list[Row]:
        labels, variants = zip(*family)
        models = _fitted(variants, train, holdout.data)
        if models[0].data is not holdout.data:
            holdout = Holdout(models[0].data, holdout.table)
        results = [measures for model in models for measures in measure(model, holdout, lengths, metrics, catalog)]
        rows = [label | fold | {"n": length} for label in labels for length in lengths]
        ends = _intervals(results) if intervals else [{}] * len(rows)
        return [row | totals(result) | holdout.head_count() | end for row, result, end in zip(rows, results, ends)]

    def jobs() -> Iterator[Any]:
        for fold, (train, test) in enumerate(splits):
            holdout = Holdout(Interactions(train, shares=True), test)
            for family in families:
                yield delayed(rows_for)(family, {} if folds is None else {"fold": fold}, train, holdout)

    results = with_progress(Parallel(return_as="generator")(jobs()), len(splits) * len(families), "Sweeping")
    return _as_table([row for rows in results for row in rows], ["model", *grid])


@dataclass(repr=False)
class Tuning:
    """What cf.tune found."""

    model: Model  # with the best settings, fitted on all the training rows
    settings: dict[str, Any]
    table: pd.DataFrame  # every setting's results on the validation rows
    metric: str = ""  # the one that chose
    edges: tuple[str, ...] = ()  # the settings whose winner is the smallest or the largest value tried

    def __repr__(self) -> str:
        chosen = ", ".join(f"{name}={value}" for name, value in self.settings.items()) or "As given"
        warning = f" At the edge of the grid: {', '.join(self.edges)}. Try values beyond it." if self.edges else ""
        return f"{chosen}: the best of {len(self.table)} by {self.metric} on validation rows.{warning}"


def tune(
    model: Model,
    train: pd.DataFrame,
    *,
    metric: Metric | None = None,
    minimize: bool | None = None,
    n: int = 10,
    split: Callable[[pd.DataFrame], Split] = split_per_user,
    **grid: Any,
) -> Tuning:
    """Choose settings on validation rows that `split` takes out of `train`. It never sees test rows.

    The result has `model`, `settings`, `table`, `metric` and `edges`, and shows as a sentence.

    :param metric: a name or a function. By default "rmse" for a model that predicts ratings, and else "ndcg".
    :param minimize: by default true for errors, the ranking score, Gini and popularity.
    """
    check_model(model)
    check_count("n", n)
    grid = {name: list(as_list(values)) for name, values in grid.items()}
    metric = metric or ("rmse" if predicts_ratings(model) else "ndcg")
    metrics = next((list(kind) for kind in (LIST_METRICS, ERROR_METRICS) if metric in kind), [metric])
    table = sweep(model, *split(train), n=n, metrics=metrics, **grid)
    results = table[name_of(metric)].abs() if metric == "bias" else table[name_of(metric)]
    minimize = metric in LOWER_IS_BETTER | {"bias"} if minimize is None else minimize
    settings = _combinations(model, grid)[results.idxmin() if minimize else results.idxmax()]
    edges = tuple(name for name, best in settings.items() if _is_on_edge(model, name, best, grid[name]))
    return Tuning(model.with_settings(**settings).fit(train), settings, table, name_of(metric), edges)


def _is_on_edge(model: Model, name: str, best: Any, tried: list[Any]) -> bool:
    """Is the winner an end of a range of numbers, beyond which the setting could have gone?"""
    numbers = {math.inf if value is None else value for value in tried if value is None or isinstance(value, Real)}
    if len(numbers) < 2 or isinstance(best, bool) or best not in {min(numbers), max(numbers)} - {math.inf}:
        return False
    step = 1 if all(isinstance(value, Integral) for value in numbers - {math.inf}) and best else 1e-9
    try:
        model.with_settings(**{name: best + step if best == max(numbers) else best - step})
    except ValueError:
        return False
    return True


def _named(models: Any) -> dict[str, Model]:
    listed = list(models.values() if isinstance(models, Mapping) else as_list(models))
    for model in listed or [None]:
        check_model(model)
    names = list(models) if isinstance(models, Mapping) else [type(model).__name__ for model in listed]
    if len(set(names)) < len(names):
        raise ValueError('Two models are of one kind. Name them: {"plain": cf.ItemCF(), "iuf": cf.ItemCF(iuf=True)}.')
    return dict(zip(names, listed))


def _combinations(model: Model, grid: dict[str, list[Any]]) -> list[Row]:
    """The model's settings to try, with k varying fastest."""
    names = sorted((name for name in grid if model.has_setting(name)), key=lambda name: name == "k")
    return [dict(zip(names, values)) for values in itertools.product(*(grid[name] for name in names))]


def _families(name: str, model: Model, grid: dict[str, list[Any]]) -> list[Family]:
    """Variants that differ only in k are one family, if the model can prune."""
    variants = [({"model": name, **each}, model.with_settings(**each)) for each in _combinations(model, grid)]
    size = len(grid["k"]) if "k" in grid and model.has_setting("k") and shortcut(model, "pruned") else 1
    return [variants[start : start + size] for start in range(0, len(variants), size)]


def _fitted(variants: Sequence[Any], train: pd.DataFrame, data: Interactions) -> list[Model]:
    """One fit at the largest k, pruned for each variant."""
    widest = variants[0] if len(variants) == 1 else max(variants, key=lambda model: model.k or math.inf)
    has_own_fit = type(widest).fit is not Model.fit  # it expects a table, and may change it
    fitted = widest.with_settings().fit(train.copy() if has_own_fit else data)
    return [fitted] if len(variants) == 1 else [fitted.pruned(model.k) for model in variants]


def _intervals(results: list[Measures]) -> list[Row]:
    """The low and high columns for each result. They all share one redrawing of the users."""
    names = [name for name, value in results[0].items() if isinstance(value, Ratio)]
    columns = [f"{name}_{end}" for name in names for end in ("low", "high")]
    ends = bounds(resampled([result[name] for result in results for name in names]))  # type: ignore[misc]
    return [dict(zip(columns, row)) for row in ends.T.reshape(len(results), len(columns))]


def _as_table(rows: list[Row], first: list[str]) -> pd.DataFrame:
    for row in rows:
        if "k" in row and row["k"] is None:
            row["k"] = math.inf
    table = pd.DataFrame(rows)
    for name in first:  # an empty cell should not turn 5 into 5.0
        if table[name].hasnans and all(type(row.get(name, 0)) is int for row in rows):
            table[name] = table[name].astype("Int64")
    return table[first + [name for name in table if name not in first]]
