"""Read one person's films, as Letterboxd and IMDb export them."""

from os import PathLike
from pathlib import Path

import pandas as pd

from .columns import ROLES, plain
from .files import say
from .ratings import open_table, under_header
from .titles import exact_ids, with_titles
from .values import as_numbers

# For each column, its names from the best to the last resort.
NAMES = {
    "title": ["title", "name", "film", "movie"],
    "original": ["originaltitle"],
    "year": ["year"],
    "rating": ["yourrating", "myrating", "rating", "stars", "score"],
    "date": ["watcheddate", "daterated", "date"],
    "kind": ["titletype"],
}
LIKED_FROM = 3.5  # stars out of five, or 7 out of 10
MOST_LISTED = 30


def read_history(path: str | PathLike[str], movies: pd.DataFrame, *, encoding: str | None = None) -> pd.DataFrame:
    """One person's films that `movies` has, oldest first: item_id, title, rating (out of 5) and liked.

    A film is liked if it has 3.5 stars or more, or no rating. Films that are not found are printed and left out::

        mine = cf.read_history("ratings.csv", movies)
        model.recommend_for(mine.item_id[mine.liked], exclude=mine.item_id)
    """
    chosen = dict.fromkeys(ROLES)
    try:
        table = under_header(open_table(path, chosen, encoding=encoding)[0], chosen, wide=False, header=True)
        header = list(map(plain, table.columns))
        found = {column: [header.index(name) for name in NAMES[column] if name in header] for column in NAMES}
        if not found["title"]:
            raise ValueError(f"found no column of titles among {list(table.columns)[:20]}. Call it Title.")
        films = pd.DataFrame({column: table.iloc[:, at[0]] if at else "" for column, at in found.items()})
        films = films.astype(str).apply(lambda column: column.str.strip()).query("title != ''")
        stars = as_numbers(films["rating"].replace("", "-1"), ".,", "Correct it.")
    except ValueError as error:
        raise ValueError(f"{Path(path).name}: {error}") from None
    out_of_ten = "const" in header or stars.max(initial=0) > 5
    films["rating"] = pd.Series(stars / (2 if out_of_ten else 1), films.index).where(stars >= 0)
    years = " (" + films["year"] + ")"
    asked = films["title"] + years.where(films["year"] != "", "")
    ids = zip(exact_ids(asked, movies), exact_ids(films["original"] + years, movies), films["kind"])
    is_series = ("series", "episode", "game")  # these may share a film's title and year
    matched = [
        None if plain(kind).endswith(is_series) else second if first is None else first for first, second, kind in ids
    ]
    films["item_id"] = pd.Series(matched, films.index, dtype=object)
    missing = asked[films["item_id"].isna()].tolist()
    halved = " Ratings out of 10 were halved." if out_of_ten else ""
    say(f"Found {len(films) - len(missing):,} of your {len(films):,} films.{halved}")
    if missing:
        say(f"Not found: {'; '.join(missing[:MOST_LISTED])}{'; ...' if len(missing) > MOST_LISTED else ''}")
    films = films.dropna(subset="item_id").astype({"item_id": movies["item_id"].dtype})
    films = films.sort_values(
        "date", kind="stable", key=lambda dates: pd.to_datetime(dates, "coerce", format="ISO8601")
    )
    mine = films.drop_duplicates("item_id", keep="last")[["item_id", "rating"]].reset_index(drop=True)
    mine = with_titles(mine.assign(liked=~mine["rating"].lt(LIKED_FROM)), movies)
    mine.attrs["not_found"] = missing
    return mine
