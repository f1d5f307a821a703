"""Find the header, and which column holds the users, the items, the ratings and the times."""

import re
import unicodedata
from typing import Any

import pandas as pd

from .values import LINE_BREAK

Row = list[Any]
Chosen = dict[str, Any]  # the caller's options: role → a name, a position, None (find it) or False (skip it)
Cells = dict[str, pd.Series]  # role → its column

TOP = 60  # a header is looked for in this many lines
ROLES = ["user", "item", "rating", "timestamp"]
# For each role, the usual names and then the names that count only if no usual one is there.
NAMES = {
    "user": (
        "user u customer cust client member reviewer rater visitor viewer listener reader person student "
        "player buyer respondent profile benutzer nutzer kunde utilisateur usuario utente cliente "
        "用户 会员 客户 顾客 买家 пользователь ユーザー 사용자",
        "name yourname nickname username email emailaddress 姓名 昵称 用户名 имя 名前 氏名 이름",
    ),
    "item": (
        "item i movie film product artist book song track album game anime article video business recipe "
        "joke show course isbn asin sku stockcode artikel produkt produit producto pelicula "
        "电影 物品 商品 产品 项目 图书 歌曲 影片 фильм товар 映画 영화 상품",
        "title titel titre titulo 片名 电影名 电影名称 商品名称 书名 название タイトル 제목",
    ),
    "rating": (
        "rating ratings rate score stars star overall bookrating movierating starrating "
        "bewertung calificacion puntuacion voto 评分 打分 分数 星级 оценка 評価 평점",
        "weight count plays playcount listencount quantity value grade note nota 播放次数 次数",
    ),
    "timestamp": (
        "timestamp ts datetime date unixtime unixreviewtime ratedat createdat daterated ratingdate "
        "reviewdate invoicedate orderdate purchasedate eventtime datum zeitstempel fecha "
        "时间戳 日期 评分时间 дата 日付 날짜",
        "time reviewtime zeit 时间",
    ),
}
# These win over the usual names, which then mean a product's size or color, or everyone's average.
PREFERRED = {"item": ["parentasin"], "rating": ["userrating", "yourrating", "myrating", "userscore", "myscore"]}
IS_DATE = re.compile(r"\d{1,4}[-/.年] ?(\d\d?|[A-Z][a-z]{2})[-/.月] ?\d{1,4}(?![\d-]|\.\d)").match
ABOUT_LISTS = "If each line is a user and then their items, pass lists=True."
ONE_PERSON = """one person's films, with no user column. To get their recommendations:
  mine = cf.read_history(file, movies)
  model.recommend_for(mine.item_id[mine.liked], exclude=mine.item_id)"""


def is_number(cell: str) -> bool:
    return re.fullmatch(r"[-+]?\d[\d.,]*", cell) is not None


def plain(name: Any) -> str:
    """'User ID', 'user_id:token' and 'userId (anonymous)' all become 'userid'."""
    letters = re.sub(r"\(.*\)|:(token|float)$|[\W_]", "", unicodedata.normalize("NFKD", str(name)).casefold())
    return unicodedata.normalize("NFC", letters)


def top_rows(cells: pd.DataFrame) -> list[Row]:
    return [[str(cell).strip().replace(LINE_BREAK, " ") for cell in row] for row in cells.head(TOP).to_numpy().tolist()]


def lacks_names(cells: pd.DataFrame) -> bool:
    return cells.index.name == "line" and isinstance(cells.columns, pd.RangeIndex)


def candidates(header: Row, role: str, chosen: Chosen) -> list[int]:
    """The positions of the columns whose names fit the role best. A position never counts as a name."""
    if isinstance(chosen[role], str):
        exact = [at for at, name in enumerate(header) if name == chosen[role]]
        return exact or [at for at, name in enumerate(header) if plain(name) == plain(chosen[role])]
    taken = [plain(name) for name in chosen.values() if isinstance(name, str)]
    names = list(map(plain, header))
    usual, last_resort = (names.split() for names in NAMES[role])
    for wanted in (
        [f"{role}id"],
        PREFERRED.get(role, []),
        [name + ending for name in usual for ending in ("id", "编号")],
        [role],
        usual,
        last_resort + [name + ending for name in usual for ending in ("name", "title", "email")],
    ):
        if found := [at for at, name in enumerate(names) if name in wanted and name not in taken]:
            return found
    return []


def is_sure(name: Any, role: str) -> bool:
    """Whether the name leaves no doubt about the column's role."""
    return re.sub("(id|编号)$", "", plain(name)) in NAMES[role][0].split()


def named_header(rows: list[Row], chosen: Chosen) -> int | None:
    """The first row that names a user and an item column."""
    return next((at for at, row in enumerate(rows) if all(candidates(row, role, chosen) for role in ROLES[:2])), None)


def find_header(rows: list[Row], chosen: Chosen, wide: bool, header: bool | None) -> tuple[int, bool]:
    """The row at which the table starts, below any titles, and whether that row is a header."""
    if header is not False and not wide and (named := named_header(rows, chosen)) is not None:
        return named, True
    if wide or header or any(isinstance(name, str) for name in chosen.values()):
        filled = [sum(map(bool, row[1:])) for row in rows]  # a first column of labels often has no name
        return filled.index(max(filled)), True
    start = next((at for at, row in enumerate(rows) if sum(map(bool, row)) > 1), 0)
    if header is False:
        return start, False
    first, *below = rows[start:]
    numeric = [all(is_number(row[at]) for row in below) for at in range(len(first))]
    kinds = {is_number(cell) for cell, is_numeric in zip(first, numeric) if cell and is_numeric and below}
    if type(chosen["user"]) is int:  # then only words above every column of numbers, or a known name, make a header
        return start, kinds == {False} or (not kinds and any(is_sure(cell, r) for cell in first for r in ROLES[:2]))
    if list(filter(None, first))[:3] == ["0", "1", "2"]:
        raise ValueError(
            "if the line 0, 1, 2 numbers the columns, pass header=True. If it is a row, pass header=False."
        )
    return start, False in kinds or not any(map(is_number, first))


def column_of(role: str, labels: Row, chosen: Chosen) -> int | None:
    """The position of the one column that is given for the role, or else is named like it."""
    if (given := chosen[role]) is False:
        return None
    positions = [at for at in chosen.values() if type(at) is int]
    found = [given] if type(given) is int else [at for at in candidates(labels, role, chosen) if at not in positions]
    if given is not None and not (found and 0 <= found[0] < len(labels)):
        raise ValueError(f"it has no column {given!r}, only {labels[:20]}. Positions count from 0.")
    if len(names := [labels[at] for at in found]) > 1:
        choices = " or ".join(f"{role}={name!r}" for name in (names if len(set(names)) > 1 else found))
        raise ValueError(f"each of {names} could be the {role}. Pass {choices}.")
    return next(iter(found), None)


def find_roles(table: pd.DataFrame, chosen: Chosen) -> dict[str, int]:
    """Each role's position: as given, else by its name. With no names and no positions, in the order of ROLES."""
    labels = list(table.columns)
    if lacks_names(table) and len(labels) <= len(ROLES) and chosen["user"] is chosen["item"] is None:
        taken = [at for at in chosen.values() if type(at) is int]
        chosen = chosen | {role: at for role, at in zip(ROLES, labels) if chosen[role] is None and at not in taken}
    for role in ("item", "user"):
        if column_of(role, labels, chosen) is None:
            raise ValueError(_how_to_name(role, top_rows(table)[0] if lacks_names(table) else labels))
    roles = {role: at for role in ROLES if (at := column_of(role, labels, chosen)) is not None}
    if len(set(roles.values())) < len(roles):
        raise ValueError("one column cannot serve twice. Give each option a column of its own.")
    return roles


def _how_to_name(role: str, first_row: Row) -> str:
    names = set(map(plain, first_row))
    if names & {"letterboxduri", "const"} or names >= {"name", "year", "rating"}:
        return f"this is {ONE_PERSON}"
    advice = f"found no {role} column among {[cell for cell in first_row[:20] if cell != '']}. "
    advice += "Pass user=, item= and any rating= and timestamp=: names if those are a header, else positions from 0."
    if role == "user" and names & {"title", "film", "movie"}:
        return f"{advice} Or it may be {ONE_PERSON}"
    if len(first_row) > 2 and not any(is_sure(name, role) for name in first_row for role in ("item", "rating")):
        return f"{advice} If each item has a column of its own, pass wide=True instead. {ABOUT_LISTS}"
    return advice


def refuse_contradictions(cells: Cells, roles: dict[str, int], chosen: Chosen, has_more: bool) -> None:
    """Stop where what a column holds speaks against the role that it was taken for."""
    top = {role: [str(cell).strip() for cell in column.head(1000)] for role, column in cells.items()}
    top = {role: [text for text in texts if text] or [""] for role, texts in top.items()}
    numbers = {role: pd.to_numeric(pd.Series(texts).str.replace(",", "."), "coerce") for role, texts in top.items()}
    found = [role for role in roles if chosen[role] is None]
    assumed = [role for role in found if not is_sure(cells[role].name, role)]

    def stop(role: str, problem: str, likelier: dict[str, int] | None = None, or_else: str = "") -> None:
        these, those = (", ".join(f"{role}={at}" for role, at in some.items()) for some in (roles, likelier or {}))
        raise ValueError(
            f"column {cells[role].name!r} was taken as the {role}, but {top[role][:3]} {problem}. "
            f"If so, pass {those or f'the right column as {role}='}. If it is the {role}, pass {these}.{or_else}"
        )

    for role in (role for role in assumed if role in ("user", "item")):
        if all(map(IS_DATE, top[role])) or numbers[role].between(8e8, 2e9).all():
            stop(role, "look like times")
        if numbers[role].between(0, 10).all() and (numbers[role] % 1).any():
            stop(role, "look like ratings")
    is_counter = numbers["user"].nunique() == len(top["user"]) > 2 and cells["user"][cells["user"] != ""].is_unique
    if "user" in assumed and len(roles) > 2 and is_counter:
        stop("user", "may only count the rows", dict(zip(ROLES, list(roles.values())[1:])), f" {ABOUT_LISTS}")
    if "rating" in found and (all(map(IS_DATE, top["rating"])) or numbers["rating"].ge(1e7).all()):
        swapped = {{"rating": "timestamp", "timestamp": "rating"}.get(role, role): at for role, at in roles.items()}
        stop("rating", "look like times", swapped)
    if "rating" in found and has_more and (numbers["rating"] % 0.5).any():
        by_item = cells["rating"].head(1000).groupby(cells["item"].head(1000))
        if by_item.size().max() > 1 and by_item.nunique().max() == 1:
            stop("rating", "never differ within an item, and may be its average")
    if "timestamp" in assumed and numbers["timestamp"].lt(10_000).all():
        stop("timestamp", "are small for times, and may be something else", {**roles, "timestamp": False})
