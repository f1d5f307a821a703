"""Read a ratings file of your own: cells → columns → values → one row per user and item."""

import re
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..table import PAIR, drop_repeats
from .cells import json_cells, list_cells, sheet_cells, text_cells
from .columns import Cells, Chosen, Row, find_header, find_roles, is_sure, lacks_names, refuse_contradictions, top_rows
from .files import count, read_text, require_room, say
from .survey import wide_cells
from .values import NO_RATINGS, Column, as_ids, as_numbers, as_seconds, lacks_id, listed

SPREADSHEETS = [".xlsx", ".xlsm", ".xls", ".ods"]
PARQUET = [".parquet", ".pq"]


def read_ratings(
    source: str | PathLike[str] | pd.DataFrame,
    *,
    user: str | int | None = None,
    item: str | int | None = None,
    rating: str | int | None = None,
    timestamp: str | int | None = None,
    header: bool | None = None,
    blank: Any = None,
    repeats: Literal["latest", "count"] = "latest",
    wide: bool = False,
    ignore: Any = None,
    keep: Any = None,
    lists: bool = False,
    day_first: bool | None = None,
    decimal: Literal[".", ","] | None = None,
    separator: str | None = None,
    quotes: bool | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
) -> pd.DataFrame:
    """Read text or JSON lines (also zipped), a spreadsheet, parquet or a DataFrame into a ratings table.

    It has user_id and item_id, and rating and timestamp where the source has them. Whatever was assumed or left out
    is printed. The options are for what a file cannot say; an error names the one that it needs.

    :param user: a column's name, or its position from 0. In a wide table, False numbers the rows.
    :param item: a column's name, or its position.
    :param rating: likewise; False leaves the column out.
    :param timestamp: likewise; False leaves the column out.
    :param header: whether the first row names the columns.
    :param blank: the rating that means "not seen", such as 0 or "Not seen", or a list of them.
    :param repeats: for a pair that occurs again, keep the "latest" row, or "count" the rows as the rating.
    :param wide: the table has a row per user and a column per item, as a survey does.
    :param ignore: in a wide table, the names of columns that are not items.
    :param keep: in a wide table, the names of columns that are items, though they do not look it.
    :param lists: each line is a user and then their items.
    :param day_first: whether 03/04/2024 is in April.
    :param decimal: the decimal mark, where 1,234 could be either.
    :param separator: such as ";".
    :param quotes: whether quotation marks can join lines and cells, as in CSV, or are only text.
    :param encoding: such as "cp1250".
    :param sheet: such as "Sheet2".
    """
    if repeats not in ("latest", "count") or decimal not in (None, ".", ","):
        raise ValueError('repeats must be "latest" or "count", and decimal must be "." or ",".')
    if (ignore or keep) and not wide:
        raise ValueError("ignore= and keep= choose among the columns of a wide table. Pass wide=True too.")
    chosen = {"user": user, "item": item, "rating": False if repeats == "count" else rating, "timestamp": timestamp}
    name = "DataFrame" if isinstance(source, pd.DataFrame) else Path(source).name
    try:
        table, separator = open_table(source, chosen, wide, lists, separator, quotes, encoding, sheet)
        table = under_header(table, chosen, wide, header)
        labels = list(table.columns)  # a DataFrame's may be numbers, which then win over positions
        chosen = {role: labels.index(at) if type(at) is int and at in labels else at for role, at in chosen.items()}
        if wide:
            cells, served = wide_cells(table, chosen, blank, listed(ignore), listed(keep))
        else:
            cells, served = _long_cells(table, chosen)
        users, items = Column(cells["user"]), Column(cells["item"])
        if not (stays := _complete_rows(users, items, cells.get("rating"), listed(blank))).all():
            cells = {role: column[stays] for role, column in cells.items()}
            users, items = Column(cells["user"]), Column(cells["item"])
        _refuse_second_header(users, items)
        values: dict[str, Any] = {"user_id": as_ids(users), "item_id": as_ids(items)}
        marks = decimal or (".,?" if separator == ";" else ".,")  # with semicolons, 1.234 may well be thousands
        if "rating" in cells:
            more = f"[{repr(listed(blank))[1:-1]}, <cell>]" if listed(blank) else "<cell>"
            advice = f"Correct it. If it means not seen, pass blank={more}."
            advice += "" if wide else " To do without ratings, pass rating=False."
            values["rating"] = as_numbers(cells["rating"], marks, advice)
        if "timestamp" in cells:
            values["timestamp"] = as_seconds(cells["timestamp"], marks, day_first)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    if chosen["rating"] is False:
        values.pop("rating", None)
    ratings = _one_row_per_pair(pd.DataFrame(values), repeats)
    if served:
        scale = f", ratings from {ratings.rating.min():g} to {ratings.rating.max():g}" if "rating" in ratings else ""
        sizes = {"row": len(ratings), "user": ratings.user_id.nunique(), "item": ratings.item_id.nunique()}
        counts = ", ".join(count(size, thing) for thing, size in sizes.items())
        say(f"{name}: took {', '.join(served)}: {counts}{scale}.")
    return ratings


def open_table(
    source: str | PathLike[str] | pd.DataFrame,
    chosen: Chosen,
    wide: bool = False,
    lists: bool = False,
    separator: str | None = None,
    quotes: bool | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
) -> tuple[pd.DataFrame, str | None]:
    """The source's cells, and the separator of a text. Cells that are only text have an index called "line"."""
    if isinstance(source, pd.DataFrame):
        return _with_index_as_column(source, wide), None
    if not (path := Path(source).expanduser()).is_file():
        raise FileNotFoundError(f"There is no file {path.absolute()}. Check the name, or give the whole path.")
    if path.suffix.lower() in PARQUET:
        from pyarrow.parquet import read_metadata

        shape = read_metadata(path)
        require_room(max(path.stat().st_size, 4 * shape.num_rows * shape.num_columns))
        return _with_index_as_column(pd.read_parquet(path), wide), None
    if path.suffix.lower() in SPREADSHEETS:
        return sheet_cells(path, chosen, sheet), None
    if not (text := read_text(path, encoding)) or text.isspace():
        raise ValueError(NO_RATINGS)
    if re.match(r'\s*\[?\s*\{\s*"', text):
        return json_cells(text), None
    return (list_cells(text, separator), None) if lists else text_cells(text, chosen, separator, quotes)


def under_header(cells: pd.DataFrame, chosen: Chosen, wide: bool, header: bool | None) -> pd.DataFrame:
    """The rows of data, under the columns' names. With no header, the columns stay numbered."""
    if cells.index.name == "line":
        cells = _without_empty_rows(cells)
    if len(cells) and lacks_names(cells):
        rows = top_rows(cells)
        start, has_header = find_header(rows, chosen, wide, header)
        if start:
            say(f"Left out {count(start, 'line')} above the table, from {max(rows[0], key=len)[:40]!r}.")
        shaping = [rows[start]] if has_header else rows[start:]
        width = max(at + 1 for row in shaping for at, cell in enumerate(row) if cell)
        cells = cells.iloc[start + has_header :]
        for extra in (Column(cells[at]) for at in cells.columns[width:]):
            extra.refuse(extra.texts, "stands beyond the last column. Name it, or quote cells that hold a separator.")
        cells = cells.iloc[:, :width].set_axis(rows[start][:width] if has_header else range(width), axis="columns")
    if cells.empty:
        raise ValueError(NO_RATINGS)
    return cells


def _with_index_as_column(table: pd.DataFrame, wide: bool) -> pd.DataFrame:
    is_named = any(name is not None and name not in table for name in table.index.names)
    if is_named or (wide and not table.index.equals(pd.RangeIndex(len(table)))):
        table = table.reset_index(allow_duplicates=True)
    return table.reset_index(drop=True).rename_axis("row")


def _without_empty_rows(cells: pd.DataFrame) -> pd.DataFrame:
    empty = cells
    for name in cells:
        empty = empty[(empty[name] == "") | empty[name].str.isspace()]
    return cells.drop(empty.index) if len(empty) else cells


def _long_cells(table: pd.DataFrame, chosen: Chosen) -> tuple[Cells, list[str]]:
    """The cells of each role, from a table with a row per rating; and what served as what, if that was assumed."""
    roles, labels = find_roles(table, chosen), list(table.columns)
    roles = {role: at for role, at in roles.items() if role in ("user", "item") or not table.iloc[:, at].eq("").all()}
    cells = {role: table.iloc[:, at].rename(labels[at]) for role, at in roles.items()}
    unused = [label for at, label in enumerate(labels) if at not in roles.values() and label != ""]
    refuse_contradictions(cells, roles, chosen, bool(unused))
    missing = [role for role in ("rating", "timestamp") if role not in roles and chosen[role] is not False]
    if unused and missing:
        hint = f"If one is the {' or the '.join(missing)}, pass it as {'= or '.join(missing)}=."
        say(f"Left out the columns {unused[:10]}. {hint}")
    is_plain = all(chosen[role] is not None or is_sure(cells[role].name, role) for role in roles)
    served = [f"{'column ' if lacks_names(table) else ''}{cells[role].name!r} as the {role}" for role in roles]
    return cells, [] if is_plain and int not in map(type, chosen.values()) else served


def _complete_rows(users: Column, items: Column, ratings: pd.Series | None, blank: Row) -> np.ndarray:
    """Which rows have a user, an item and no blank rating. The others are counted aloud."""
    reasons = {"no user": lacks_id(users), "no item": lacks_id(items)}
    if blank and ratings is not None:
        reasons["a blank rating"] = Column(ratings).holds(blank)
    stays = np.ones(len(users.cells), bool)
    for reason, applies in reasons.items():
        if len(lines := users.cells.index[applies & stays]):
            say(f"Left out {count(len(lines), 'row')} with {reason}, from {lines.name} {lines[0]}.")
        stays &= ~applies
    if not stays.any():
        raise ValueError(NO_RATINGS)
    return stays


def _refuse_second_header(users: Column, items: Column) -> None:
    if items.cells.name in items.texts:
        beside = Column(users.cells[items.holds([items.cells.name])])
        beside.refuse((text == users.cells.name for text in beside.texts), "repeats the header. Delete that line.")


def _one_row_per_pair(ratings: pd.DataFrame, repeats: str) -> pd.DataFrame:
    rule = 'The latest stands; repeats="count" counts them.'
    if repeats == "count":
        ratings.insert(2, "rating", ratings.groupby(PAIR, sort=False)["user_id"].transform("size").astype(float))
        rule = "The rating is the number of rows."
    kept = drop_repeats(ratings).reset_index(drop=True)
    if merged := len(ratings) - len(kept):
        say(f"Merged {count(merged, 'row')} with a repeated user and item. {rule}")
    return kept.astype({"timestamp": "int64"}) if "timestamp" in kept else kept
