"""Find films, artists or any other items by their titles in everyday spelling, and put titles beside ids."""

import difflib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ..table import require_same_ids

YEAR_IN_TITLE = r"\s*\((\d{4})[-–\d]*\)\s*$"
YEAR_IN_QUERY = r"(?<=\S)[\s,]+(\d{4})\s*$"
ARTICLE_AT_END = r"(?i)^(.*), (the|an?|l[aeo]s?|l'|el|il|i|der|die|das|de[nt]|une?|una|o)\s*$"
NUMERALS = {"ii": "2", "iii": "3", "iv": "4", "v": "5", "vi": "6", "vii": "7", "viii": "8", "ix": "9"}
MOST_SHOWN = 12
YEARS_TO_A_NEW_SERIES = 20
Titles: TypeAlias = pd.DataFrame | pd.Series | Mapping[Any, str]  # item_id and title, or from an id to its title
Index: TypeAlias = dict[str, dict[str, set[int]]]  # a kind of spelling → a spelling → the rows that have it


class TitleError(ValueError):
    def _render_traceback_(self) -> list[str]:
        """A notebook shows just the message: a typo is no fault in the code."""
        return [str(self)]


def find_movies(query: str, movies: Titles) -> pd.DataFrame:
    """The rows of `movies` that match best: whole titles if there are any, else titles with these words."""
    movies = _as_table(movies)
    rows, _ = _search(query, movies)
    if not rows:
        print(_no_match(query, movies))
    return movies.iloc[rows]


def match_titles(queries: Iterable[Any], movies: Titles) -> pd.DataFrame:
    """What each title or id was matched to: asked, item_id, title. Doubtful ones are printed and left out."""
    matched, problems = _matches([queries] if isinstance(queries, str) else queries, _as_table(movies))
    if matched.empty:
        raise TitleError("\n".join(problems) or "Give at least one title.")
    for problem in problems:
        print(f"Left out: {problem}")
    return matched.drop_duplicates("item_id", ignore_index=True)


def movie_id(query: Any, movies: Titles) -> Any:
    """The id of the one item that a title or an id names, or a list of ids for a list. Any doubt is an error."""
    is_list = pd.api.types.is_list_like(query)
    matched, problems = _matches(query if is_list else [query], _as_table(movies))
    if problems:
        raise TitleError("\n".join(problems))
    return matched["item_id"].tolist() if is_list else matched["item_id"].tolist()[0]


def exact_ids(queries: Iterable[str], movies: pd.DataFrame) -> list[Any]:
    """For each "Title (year)", the one film with that whole title, give or take a year. None where there is none."""
    index, ids, years = _index(tuple(movies["title"])), movies["item_id"].tolist(), _years(movies).fillna(0).tolist()
    found = []
    for query in queries:
        names = _spellings(re.sub(YEAR_IN_TITLE, "", query))["name"]
        rows = _rows(index, "name", names)
        if year := re.search(YEAR_IN_TITLE, query):  # then a part is enough too: "The Empire Strikes Back (1980)"
            tries = [(rows, 0), (rows, 1), (_rows(index, "part", names), 0)]
            near = ({row for row in some if abs(years[row] - int(year[1])) == gap} for some, gap in tries)
            rows = next(filter(None, near), set())
        found.append(ids[min(rows)] if len(rows) == 1 else None)
    return found


def with_titles(table: pd.DataFrame, movies: Titles) -> pd.DataFrame:
    """A copy of the table with a title column right after item_id. An unknown id gets no title."""
    if "item_id" not in table:
        raise ValueError("with_titles needs a table with an item_id column. If it is the index, use .reset_index().")
    movies = _as_table(movies)
    require_same_ids(table, movies)
    titled = table.drop(columns="title", errors="ignore")
    titles = titled["item_id"].map(movies.drop_duplicates("item_id").set_index("item_id")["title"])
    if len(table) and titles.isna().all() and table["item_id"].astype(str).isin(movies["item_id"].astype(str)).any():
        raise ValueError("The ids are text in one table and numbers in the other. Convert one with .astype.")
    titled.insert(list(titled.columns).index("item_id") + 1, "title", titles)
    return titled


def stamped(table: pd.DataFrame, name: str) -> pd.DataFrame:
    """The sets number their items differently, so with_titles compares these stamps."""
    table.attrs["dataset"] = name
    return table


def years_of(titles: pd.Series) -> pd.Series:
    return pd.to_numeric(titles.str.extract(YEAR_IN_TITLE)[0]).astype("Int64")


def _years(movies: pd.DataFrame) -> pd.Series:
    return pd.to_numeric(movies["year"], "coerce") if "year" in movies else years_of(movies["title"])


def _as_table(movies: Titles) -> pd.DataFrame:
    if not isinstance(movies, pd.DataFrame):
        movies = pd.Series(movies).rename_axis("item_id").reset_index(name="title")
    if "item_id" not in movies or "title" not in movies:
        raise ValueError(f"Titles need the columns item_id and title, not {list(movies)}. Rename them, or pass a dict.")
    return movies.assign(title=movies["title"].astype(object).where(movies["title"].notna(), "").astype(str))


def _matches(queries: Iterable[Any], movies: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """A row for each query that surely names one item, and a message for each of the others."""
    asked, sure, problems, movies = [], [], [], movies.assign(year=_years(movies))
    for query in queries:
        rows, is_sure = _search(query, movies) if isinstance(query, str) else ([], False)
        if not is_sure and (is_id := movies["item_id"].astype(str) == str(query).removeprefix("id ")).any():
            rows, is_sure = [int(is_id.argmax())], True
        if len(rows) == 1 and is_sure:
            asked.append(query)
            sure.append(rows[0])
        elif rows:
            problem = f"matches {len(rows)} titles" if len(rows) > 1 else "is only part of a title"
            problems.append(f"{query!r} {problem}. Give one as it stands here, or its id:{_listing(movies, rows)}")
        else:
            problems.append(_no_match(query, movies) if isinstance(query, str) else f"No item has the id {query}.")
    matched = movies.iloc[sure][["item_id", "title"]].reset_index(drop=True)
    matched.insert(0, "asked", asked)
    return matched, problems


def _search(query: str, movies: pd.DataFrame) -> tuple[list[int], bool]:
    """The positions of the best matches, and whether the query says enough to trust a single one."""
    query, titles = str(query), movies["title"].tolist()
    if exact := [row for row, title in enumerate(titles) if title == query != ""]:
        return exact, True
    index, years = _index(tuple(titles)), _years(movies).astype(float).to_numpy()
    # Four digits at the end belong to the title if they can ("Dracula 2000"); else they are the year.
    readings = [] if re.search(YEAR_IN_TITLE, query) else [(_spellings(query), set(range(len(titles))), False)]
    if year := re.search(YEAR_IN_TITLE, query) or re.search(YEAR_IN_QUERY, query):
        readings.append((_spellings(query[: year.start()]), set(np.flatnonzero(years == int(year[1]))), True))
    for asked, rows, has_year in readings:
        if found := sorted(rows & _rows(index, "title", asked["title"]) or rows & _rows(index, "name", asked["name"])):
            series = sorted(_rows(index, "series", asked["name"]) - set(found))
            is_outgrown = len(series) > 1 and years[series].min() - years[found[0]] >= YEARS_TO_A_NEW_SERIES
            return found + (series if is_outgrown and not has_year else []), True
    for asked, rows, has_year in reversed(readings):
        if asked["word"] and (matching := rows.intersection(*(index["word"].get(word, ()) for word in asked["word"]))):
            parts = _rows(index, "part", asked["name"])
            found = sorted(matching, key=lambda row: (row not in parts, len(titles[row]), row))
            # "joker" must not pass for "Return of the Joker", nor "alien 1980" for "Alien Contamination (1980)".
            return found, (has_year or found[0] in parts) and not _rows(index, "name", asked["name"])
    return [], False


@lru_cache(maxsize=4)
def _index(titles: tuple[str, ...]) -> Index:
    index: Index = defaultdict(dict)
    for row, title in enumerate(titles):
        for kind, spellings in _spellings(re.sub(YEAR_IN_TITLE, "", title)).items():
            for spelling in spellings - {""}:
                index[kind].setdefault(spelling, set()).add(row)
    return index


def _rows(index: Index, kind: str, spellings: Iterable[str]) -> set[int]:
    return {row for spelling in spellings for row in index[kind].get(spelling, ())}


def _spellings(title: str) -> dict[str, set[str]]:
    """The ways to name one item, from the surest to the loosest."""
    # "Postman, The (Postino, Il)" has two names; "(500) Days of Summer" has one.
    names = [name.rstrip(") ").removeprefix("a.k.a. ") for name in title.split(" (")]
    spoken = [re.sub(ARTICLE_AT_END, r"\2 \1", name) for name in names]
    bare = [re.sub(ARTICLE_AT_END, r"\1", name) for name in names]
    parts = ["".join(_without_article(part)) for name in bare for part in re.split(r" or:|:| - ", name)]
    whole = "".join(_words(spoken[0]))
    return {
        "title": {whole},  # "thematrix"
        "name": {whole, *("".join(_without_article(name)) for name in spoken + bare)},  # "matrix", and other names
        "part": set(parts),  # what stands before or after a colon or a dash
        "series": {parts[0]} if len(parts) > len(names) else set(),
        "word": {word for name in spoken for word in _without_article(name)},
    }


def _words(text: str) -> list[str]:
    """Lowercase words without accents or punctuation."""
    plain = unicodedata.normalize("NFKD", text.casefold()).replace("&", " and ")
    plain = re.sub("['’\u0300-\u036f]", "", plain)
    return [NUMERALS.get(word, word) for word in re.findall(r"\w+", plain)]


def _without_article(text: str) -> list[str]:
    words = _words(text)
    return words[1:] if len(words) > 1 and words[0] in ("the", "a", "an") else words


def _no_match(query: str, movies: pd.DataFrame) -> str:
    index = _index(tuple(movies["title"]))
    known = {*index["name"], *index["part"], *(word for word in index["word"] if len(word) > 6)}
    asked = "".join(_without_article(re.sub(f"{YEAR_IN_TITLE}|{YEAR_IN_QUERY}", "", str(query))))
    close = difflib.get_close_matches(asked, known, n=4, cutoff=0.72)
    near = [row for name in close for kind in ("name", "part", "word") for row in sorted(_rows(index, kind, [name]))]
    if not near:
        return f"No title matches {query!r}. The data may lack it, or try fewer words."
    return f"No title matches {query!r}. Did you mean:{_listing(movies, list(dict.fromkeys(near)))}"


def _listing(movies: pd.DataFrame, rows: list[int]) -> str:
    shown = movies.iloc[rows[:MOST_SHOWN]]
    lines = [f"\n  {title}, id {item_id}" for title, item_id in zip(shown["title"], shown["item_id"])]
    return "".join(lines) + ("\n  ... cf.find_movies shows more" if len(rows) > MOST_SHOWN else "")


def short_titles(movies: Titles, width: int = 32) -> pd.Series:
    """A Series from item_id to title, in which "Matrix, The (1999)" has become "The Matrix"."""
    whole = _as_table(movies).drop_duplicates("item_id").set_index("item_id")["title"]
    is_film = years_of(whole).notna()  # in the name of a band or a product, what stands in parentheses matters
    titles = whole.str.replace(r"(?<=\S)\s+\(.*\)\s*$", "", regex=True).where(is_film, whole)
    titles = titles.str.replace(ARTICLE_AT_END, r"\2 \1", regex=True).str.replace(r"^L' ", "L'", regex=True)
    subtitles = titles.str.replace(r"^.*(?::| -) (?=\S+ \S+ \S)", "", regex=True)  # what tells sequels apart
    series = titles.str.replace(r"(:| -) .*", "", regex=True)
    is_sequel = is_film & (series.duplicated(keep=False) | titles.str.contains(": Episode "))
    titles = titles.where((titles.str.len() <= width) | ~is_sequel, subtitles)
    return titles.where(titles.str.len() <= width, titles.str[: width - 1].str.rstrip() + "…")
