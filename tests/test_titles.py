"""Films are found in everyday spelling, and a doubtful query never gets a silent answer."""

from pathlib import Path

import pandas as pd
import pytest

import cfrec_helpers as cf
from cfrec_helpers import find_movies, load_movies, movie_id, with_titles


@pytest.fixture(scope="module")
def movies():
    return load_movies()


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        *[(query, 2571) for query in ("the matrix", "matrix", "Matrix, The (1999)", " THE MATRIX 1999 ")],
        *[(query, 260) for query in ("star wars 1977", "Star Wars (1977)", "a new hope")],
        *[(query, 47) for query in ("seven", "se7en")],
        ("Amélie", 4973),
        ("la vita e bella", 2324),
        ("beauty & the beast 1991", 595),
        ("the good the bad and the ugly", 1201),
        ("schindlers list", 527),
        ("spiderman", 5349),
        ("the godfather part 2", 1221),
        ("the empire strikes back", 1196),
        ("dr strangelove", 750),
        ("500 days of summer", 69757),
        ("2012", 72378),
        ("heat", 6),
        ("alien", 1214),
        ("the hunger games", 91500),
        ("the lord of the rings 1978", 2116),
        ("the heat", 103372),
    ],
)
def test_everyday_spelling(movies, query, expected):
    assert movie_id(query, movies) == expected
    assert find_movies(query, movies)["item_id"].tolist() == [expected]


def test_a_list_of_queries(movies):
    assert movie_id(["toy story", "jumanji"], movies) == [1, 2]


def test_films_with_one_title_are_all_shown(movies):
    assert find_movies("sabrina", movies)["year"].tolist() == [1995, 1954]
    assert movie_id("sabrina 1954", movies) == 915


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("sabrina", r"(?s)2 titles.*Sabrina \(1995\), id 7.*Sabrina \(1954\)"),
        ("star wars", "A New Hope"),
        ("The Lord of the Rings", r"(?s)\(1978\).*Fellowship"),
        ("the hobbit", "Unexpected Journey"),
        (99_999_999, "No item has the id"),
        ("the matirx", r"Did you mean:\n  Matrix, The"),
        ("shawshenk", "Shawshank Redemption"),
        ("alien 1980", "only part of a title"),
        ("jumanji 1996", r"Did you mean:\n  Jumanji \(1995\)"),
        ("blade runner 2049", "No title matches"),
        ("get out", "part of a title|matches"),  # the film of 2017 is not in this set
        ("", "No title matches"),
    ],
)
def test_doubt_is_an_error_with_candidates(movies, query, message):
    with pytest.raises(ValueError, match=message):
        movie_id(query, movies)


def test_a_typo_finds_nothing_but_suggests(movies, capsys):
    assert find_movies("pulp ficton", movies).empty
    assert "Pulp Fiction (1994)" in capsys.readouterr().out


def test_with_titles(movies):
    lists = pd.DataFrame({"rank": [1, 2, 3], "item_id": [2, -5, 1], "score": 0.5}, index=[7, 7, 3])
    titled = with_titles(with_titles(lists, movies), movies)
    assert list(titled) == ["rank", "item_id", "title", "score"]
    assert titled["title"].fillna("?").tolist() == ["Jumanji (1995)", "?", "Toy Story (1995)"]
    assert "title" not in lists


def test_every_candidate_can_be_given_as_the_error_says(movies):
    with pytest.raises(ValueError) as doubt:
        movie_id("The Lord of the Rings", movies)
    candidates = [line.strip().rsplit(", id ", 1) for line in str(doubt.value).splitlines()[1:]]
    assert len(candidates) == 4
    for title, item_id in candidates:
        assert movie_id([title, int(item_id), item_id, f"id {item_id}"], movies) == [int(item_id)] * 4


def test_all_typos_come_at_once_and_without_a_traceback(movies):
    with pytest.raises(ValueError, match=r"(?s)Matrix, The.*Pulp Fiction") as doubt:
        movie_id(["the matirx", "toy story", "pulp ficton"], movies)
    assert doubt.value._render_traceback_() == [str(doubt.value)]


def test_match_titles_shows_its_matches_and_goes_on(movies, capsys):
    matched = cf.match_titles(["toy story", "the matirx", 2, "Toy Story (1995)"], movies)
    assert matched.to_numpy().tolist() == [["toy story", 1, "Toy Story (1995)"], [2, 2, "Jumanji (1995)"]]
    assert "Left out: No title matches 'the matirx'" in capsys.readouterr().out
    with pytest.raises(ValueError, match="Did you mean"):
        cf.match_titles(["the matirx"], movies)


def test_things_that_are_not_films():
    bands = {"a": "The Beatles", "b": "Death From Above 1979", "c": "!!!", "d": "Hed (P.E.)", "e": 311, "f": None}
    assert movie_id(["beatles", "death from above 1979", "!!!", "311", "d"], bands) == list("abced")
    assert cf.short_titles(bands)["d"] == "Hed (P.E.)"
    assert with_titles(pd.DataFrame({"item_id": ["c"]}), bands)["title"].tolist() == ["!!!"]
    with pytest.raises(ValueError, match="item_id and title"):
        movie_id("x", pd.DataFrame({"id": [1], "name": ["x"]}))
    with pytest.raises(ValueError, match="text in one table and numbers"):
        with_titles(pd.DataFrame({"item_id": ["1"]}), {1: "x"})


def test_titles_of_another_data_set_are_refused(movies):
    ratings = cf.load_movielens().head(3000)
    ratings.attrs["dataset"] = "ml-100k"
    splits = (cf.split_random, cf.split_per_user, cf.split_by_time, cf.split_leave_last)
    tables = [part for split in splits for part in split(ratings)] + [cf.keep_likes(ratings), cf.k_core(ratings, 2)]
    for table in tables:
        with pytest.raises(ValueError, match=r"load_movies\('ml-100k'\)"):
            with_titles(table, movies)


def test_a_letterboxd_export_leads_to_recommendations(movies, capsys):
    file = Path(__file__).parent / "inputs/my-export.csv"
    with pytest.raises(ValueError, match="one person's films") as refusal:
        cf.read_ratings(file)
    reading, _ = (line.strip() for line in str(refusal.value).splitlines()[1:])
    names = {"cf": cf, "file": file, "movies": movies, "model": cf.ItemCF().fit(cf.load_movielens().head(20_000))}
    exec(reading, names)
    assert names["mine"][["item_id", "liked"]].to_numpy().tolist() == [[2571, True], [1214, True], [8957, False]]
    assert "Not found: Dune (2021)" in capsys.readouterr().out  # and not the Dune of 1984


def test_an_imdb_export(movies, tmp_path):
    (tmp_path / "my.csv").write_text(
        "Const,Your Rating,Date Rated,Title,Original Title,Title Type,IMDb Rating,Year\n"
        "tt1,4,2020-03-01,The Empire Strikes Back,,Movie,8.7,1980\n"
        "tt2,5,2019-01-01,Fargo,Fargo,TV Series,8.9,1996\n"
        "tt3,3,2018-01-01,Die Reise,Sen to Chihiro no kamikakushi,Movie,8.6,2001\n"
        "tt4,,2021-01-01,Casablanca,Casablanca,Movie,8.5,1943\n"
    )
    mine = cf.read_history(tmp_path / "my.csv", movies)
    assert mine[["item_id", "rating"]].fillna(0).to_numpy().tolist() == [[5618, 1.5], [1196, 2], [912, 0]]
    assert mine.attrs["not_found"] == ["Fargo (1996)"]


def test_a_long_title_keeps_its_subtitle_only_in_a_series(movies):
    short = dict(zip(movies.title, movies.item_id.map(cf.short_titles(movies))))
    assert short["Lagaan: Once Upon a Time in India (2001)"].startswith("Lagaan")
    assert short["Star Wars: Episode V - The Empire Strikes Back (1980)"] == "The Empire Strikes Back"
