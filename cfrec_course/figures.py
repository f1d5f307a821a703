"""The comparison figures. A title says what is plotted and not who wins, so it is true of any data."""

from collections.abc import Iterator
from multiprocessing.pool import ThreadPool
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import cfrec_helpers as cf
from cfrec_helpers.plotting.style import INK, NEUTRAL, plain

from .folders import files_in, write_folder

KS = [5, 10, 20, 40, 80, 160]
FIXED_K, FIXED_N = 40, 10
LENGTHS = [1, 2, 5, 10, 20, 50]
LAMS = [0, 0.2, 0.4, 0.6, 0.8]  # and 1, the default
METRICS = ["precision", "recall", "coverage", "popularity"]
FEW_ROWS = 500
NEAR_CHANCE = 4  # chance is drawn unless a model's precision is this many times as high
CHANCE_LINE: dict[str, Any] = {"color": INK, "linestyle": ":", "linewidth": 2}

Drawn = tuple[str, pd.DataFrame, Axes]


def write_figures(folder: Path, data: str, options: dict[str, Any]) -> str:
    """Each figure as PNG and PDF, with its numbers as CSV."""
    train, test = cf.split_random(_ratings(data, options))
    plt.switch_backend("agg")
    cf.use_style()
    source = f"{Path(data).name}: {len(train):,} training and {len(test):,} test rows, at random. Untuned models"
    with TemporaryDirectory() as scratch:
        for number, (name, table, ax) in enumerate(_figures(train, test), 1):
            bands = ". Bands: 95% intervals" if table.columns.str.endswith("_low").any() else ""
            chance = ". Chance: the average of random lists" if "Chance" in set(table["model"]) else ""
            path = Path(scratch, f"{number}_{name}")
            _save(cast(Figure, ax.figure), source + bands + chance, path)
            cf.write_csv(table.round(6), path.with_suffix(".csv"))
        note = write_folder(folder, "figures", files_in(Path(scratch)))
    caution = f" With {len(test):,} test rows, most differences in them are luck." if len(test) < FEW_ROWS else ""
    return f"Wrote {number} figures to {folder}.{caution}{note}"


def _ratings(data: str, options: dict[str, Any]) -> pd.DataFrame:
    if data.lower().startswith("ml-") and not (Path(data).is_file() or Path(data).suffix or options):
        return cf.load_movielens(data)
    if unknown := options.keys() - (known := cf.read_ratings.__kwdefaults__ or {}):
        raise ValueError(f"--read has no option {unknown.pop()!r}. Choose from {', '.join(known)}.")
    try:
        return cf.read_ratings(data, **options)
    except ValueError as error:
        hint = " Here such an option goes after --read, as in --read wide=True." if "=" in str(error) else ""
        raise ValueError(f"{error}{hint}") from None


def _save(figure: Figure, footnote: str, path: Path) -> None:
    figure.supxlabel(plain(footnote), x=0.01, ha="left", size=9, color=NEUTRAL, wrap=True)
    cast(Any, figure.get_layout_engine()).execute(figure)
    with plt.rc_context({"figure.constrained_layout.use": False}):  # laid out once is enough
        figure.set_layout_engine(None)
        figure.savefig(path.with_suffix(".png"), dpi=200, pil_kwargs={"compress_level": 3})
        figure.savefig(path.with_suffix(".pdf"), metadata={"CreationDate": None})
    plt.close(figure)


def _figures(train: pd.DataFrame, test: pd.DataFrame) -> Iterator[Drawn]:
    with ThreadPool(1) as background:  # drawing uses one core, so the slowest sweep runs meanwhile
        errors = background.apply_async(_errors, (train, test))
        yield from _list_figures(train, test)
        table = errors.get()
    if table is not None:
        title = "Rating error against the number of neighbors"
        yield "rmse_against_k", table, _curves(table, "k", "rmse", title, len(test) < FEW_ROWS)


def _list_figures(train: pd.DataFrame, test: pd.DataFrame) -> Iterator[Drawn]:
    users, items = train["user_id"].nunique(), train["item_id"].nunique()
    ks = {"ItemCF": _ks_among(items), "UserCF": _ks_among(users)}
    fixed = {name: max(k for k in values if k <= FIXED_K) for name, values in ks.items()}
    item_k, user_k = fixed.values()
    with_k = f"k = {item_k}" if item_k == user_k else f"k = {item_k} items or {user_k} users"
    models = [cf.ItemCF(k=item_k), cf.UserCF(k=user_k), cf.ResourceAllocation(), cf.MostPopular()]

    # A list that holds all of a person's unseen items is the same for every model.
    unseen = items - train["user_id"].value_counts().median()
    n = max(length for length in LENGTHS if length <= max(1, min(FIXED_N, unseen / 2)))
    lengths = LENGTHS[:2] + [length for length in LENGTHS[2:] if length <= items / 2]
    # What the sweep over n measures at that length serves the other figures too.
    by_n = cf.sweep(models, train, test, n=lengths, metrics=METRICS, intervals=True)
    by_n.insert(1, "k", by_n["model"].map(fixed).astype("Int64"))
    points = by_n[by_n["n"] == n]
    by_k = pd.concat([_sweep_k(models[:2], ks, train, test, n=n, metrics=METRICS), points.iloc[2:]])
    chance = _chance(train, test, [n])
    small = len(test) < FEW_ROWS or by_k["precision"].max() < NEAR_CHANCE * chance["precision"].item()

    for metric in METRICS:
        table = _columns(pd.concat([by_k, chance]) if small and metric in chance else by_k, metric)
        title = f"{metric.capitalize()} against the number of neighbors"
        yield f"{metric}_against_k", table, _curves(table, "k", metric, title, small and f"{metric}_low" in table)

    table = _columns(pd.concat([by_n, _chance(train, test, lengths)]) if small else by_n, "precision")
    title = f"Precision against list length, with {with_k}"
    yield "precision_against_n", table, _curves(table, "n", "precision", title, small)

    path = cf.sweep(cf.ResourceAllocation(), train, test, lam=LAMS, n=n, metrics=["precision", "coverage"])
    table = pd.concat([points.iloc[:2], path, points.iloc[[2]].assign(lam=1), points.iloc[3:]], ignore_index=True)
    table = table[["model", "k", *path.columns[1:]]]
    ax = cf.plot_tradeoff(table, along="lam", title=f"Precision against coverage, with {with_k}")
    if small:
        table = pd.concat([table, chance.drop(columns="recall")], ignore_index=True)
        ax.axhline(chance["precision"].item(), **CHANCE_LINE)
        ax.text(0.01, chance["precision"].item(), "Chance", va="bottom", transform=ax.get_yaxis_transform())
    yield "precision_against_coverage", table, ax


def _columns(table: pd.DataFrame, metric: str) -> pd.DataFrame:
    return table.filter(regex=f"^(model|k|n|{metric}.*)$").reset_index(drop=True)


def _errors(train: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame | None:
    if "rating" not in train or train["rating"].nunique() < 2 or train["rating"].isna().any():
        return None
    predictors = {
        "RatingKNN, users": cf.RatingKNN(),
        "RatingKNN, items": cf.RatingKNN(between="items", similarity="likes", center="baseline"),
        "BiasBaseline": cf.BiasBaseline(),
    }
    ks = {f"RatingKNN, {side}s": _ks_among(train[f"{side}_id"].nunique()) for side in ("user", "item")}
    return _sweep_k(predictors, ks, train, test)


def _ks_among(count: int) -> list[int]:
    """The numbers of neighbors that one of `count` users or items can have."""
    return KS if count > KS[-1] else [k for k in [1, 2, *KS] if k < count or k == 1]


def _sweep_k(models: Any, ks: dict[str, list[int]], train: pd.DataFrame, test: pd.DataFrame, **more: Any) -> Any:
    """A sweep in which each model has only its own values of k."""
    table = cf.sweep(models, train, test, k=sorted(set().union(*ks.values())), intervals=True, **more)
    return table[[name not in ks or k in ks[name] for name, k in zip(table["model"], table["k"])]]


def _chance(train: pd.DataFrame, test: pd.DataFrame, lengths: list[int]) -> pd.DataFrame:
    """The expected results of lists drawn at random from the training items that a user has not seen."""
    findable = test["item_id"].isin(train["item_id"].unique()).groupby(test["user_id"]).sum()
    seen = train["user_id"].value_counts().reindex(findable.index)  # a user with no history gets no list
    unseen = train["item_id"].nunique() - seen
    hits = np.array([(findable * np.minimum(n, unseen) / unseen).sum() for n in lengths])
    precision = hits / (np.array(lengths) * len(findable))
    return pd.DataFrame({"model": "Chance", "n": lengths, "precision": precision, "recall": hits / len(test)})


def _curves(table: pd.DataFrame, x: str, y: str, title: str, apart: bool) -> Axes:
    """All the models in one plot, or else a panel each, since wide bands would merge."""
    if not apart:
        return cf.plot_sweep(table, x, y, title=title)
    chance, table = table[table["model"] == "Chance"], table[table["model"] != "Chance"]
    ends = table[x].min(), table[x].max()
    figure, axes = plt.subplots(1, table["model"].nunique(), figsize=(11, 4.8), sharey=True)
    for ax, (name, rows) in zip(axes, table.groupby("model", sort=False)):
        level = rows[x].isna().all()
        cf.plot_sweep(pd.concat([rows.assign(**{x: end}) for end in ends]) if level else rows, x, y, ax=ax)
        ax.set_title(str(name), color=ax.lines[0].get_color(), size=13)
        if level:
            ax.lines[0].set(marker="", linestyle="--")
            ax.set(xticks=[], xlabel=f"has no {x}")
        if len(chance):
            ax.plot(*((chance[x], chance[y]) if len(chance) > 1 else (ends, [chance[y].item()] * 2)), **CHANCE_LINE)
        ax.label_outer()
    if len(chance):
        axes[0].legend(axes[0].lines[-1:], ["Chance"], loc="lower left")
        axes[0].set_ylim(bottom=0)
    figure.suptitle(title, x=0.01, ha="left", size=15, weight="bold")
    return axes[0]
