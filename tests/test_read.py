"""read_ratings gives the right values, or an error that names the place and the fix."""

import bz2
import gzip
import io
import lzma
import random
import re
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from cfrec_helpers import read_ratings, write_csv
from cfrec_helpers.engine import memory
from cfrec_helpers.reading import files

INPUTS = Path(__file__).parent / "inputs"
CLEAN = pd.DataFrame(
    {
        "user_id": [1, 1, 2, 2, 3, 3, 3],
        "item_id": [10, 25, 10, 31, 25, 31, 907],
        "rating": [4.5, 3.0, 2.5, 5.0, 0.5, 4.0, 3.5],
        "timestamp": range(1700000000, 1700540001, 90000),
    }
)
CLEAN_TEXT = CLEAN.to_csv(index=False, lineterminator="\n")
JANUARY_31 = 1706659200  # 2024, at midnight in UTC


@pytest.fixture
def read(tmp_path):
    def read(content, name="my.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_ratings(tmp_path / name, **options)

    return read


def rows(table):
    return list(table.itertuples(index=False, name=None))


@pytest.mark.parametrize(
    "name",
    [
        *["clean.csv", "colons.dat", "tabs-no-header.tsv", "spaces-mixed-line-ends.txt", "other-order.csv"],
        *["spreadsheet-export.csv", "chinese-header.csv", "iso-dates.csv", "milliseconds.csv"],
    ],
)
def test_the_same_ratings_in_many_forms(name):
    assert_frame_equal(read_ratings(INPUTS / name), CLEAN)


@pytest.mark.parametrize(
    ("name", "options", "said"),
    [
        ("clean.csv", {}, "^$"),
        ("colons.dat", {}, "column 0 as the user, column 1 as the item.*7 rows, 3 users, 4 items"),
        ("item-first.csv", {}, "column 0 as the user.*4 rows, 2 users, 3 items"),
        ("item-first.csv", {"user": 1, "item": 0}, r"(?s)Left out the columns \[2, 3\].*3 users, 2 items"),
        ("spreadsheet-export.csv", {}, "Left out 1 line above the table"),
        ("shop-with-guests.csv", {}, "(?s)Left out 1 row with no user, from line 4.*'Quantity' as the rating"),
        ("reviews.jsonl", {}, "'parent_asin' as the item"),
        ("russian.csv", {}, "1251.*Иван"),
        (
            "form-id-and-age.csv",
            {"wide": True},
            r"'Name' as the user.*'Dumbo'.*not \['ID', 'Age'\]: 15 rows, 5 users, 6 items",
        ),
    ],
)
def test_what_was_assumed_or_left_out_is_said(name, options, said, capsys):
    read_ratings(INPUTS / name, **options)
    assert re.search(said, capsys.readouterr().out)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace(",", "|"),
        lambda text: text.replace(",", " , "),
        lambda text: text.replace(",", "   ").replace("\n", " \n "),
        lambda text: text.replace("\n", ",\n"),
        lambda text: text.replace("0\n", "0,\n"),
        lambda text: text.replace("\n", "\n\n  \n").upper(),
        lambda text: text.replace("\n1,", "\n1.0,"),
        lambda text: '"' + text.strip().replace(",", '", "').replace("\n", '"\n"') + '"',
        lambda text: "sep=;\n" + text.replace(",", ";"),
        lambda text: "Movie ratings by user\nExported,today\n\n" + text,
        lambda text: f"```csv\n{text}```\n",
        lambda text: text.partition("\n")[2].replace(",", ";").replace(".", ","),
        lambda text: "Our club\n\n" + text.partition("\n")[2],
        lambda text: text.replace("user_id,item_id,rating", "Customer ID,productId,Stars (1-5)"),
    ],
)
def test_dialects(read, change):
    assert_frame_equal(read(change(CLEAN_TEXT)), CLEAN)


def test_text_ids_stay_as_typed():
    assert rows(read_ratings(INPUTS / "text-ids.csv")) == [
        ("ann", "007", 4),
        ("ann", "7", 0),
        ("bo", "NA", -1),
        ("bo", "Hour, The", 3),
        ("chloé", "007", 5),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("customer_id,product_id\nc1,p1\nc1,p2\n", [("c1", "p1"), ("c1", "p2")]),
        ("userID\tartistID\tweight\n2\t51\t13883\n2\t52\t90000\n", [(2, 51, 13883), (2, 52, 90000)]),
        ('"User-ID";"ISBN";"Book-Rating"\n"7";"034545104X";"0"\n', [(7, "034545104X", 0)]),
        ('"User-ID";"ISBN";"Book-Rating"\n"7";"0345\\"";"0"\n"8";"1";"5"\n', [(7, '0345"', 0), (8, "1", 5)]),
        ("user,item\n9007199254740993,99999999999999999999\n", [(9007199254740993, "9" * 20)]),
        ("user,item\n1,0x1F\n2,1e3\n", [(1, "0x1F"), (2, "1e3")]),
        ("user,item\n1,'71\n2,'Til Dawn\n", [(1, "'71"), (2, "'Til Dawn")]),
        ("user,item\nchloé,a b\nchloe\u0301,c\xa0d\n", [("chloé", "a b"), ("chloé", "c d")]),
        ("ann,Rock 'n' Roll,4\nbo,It's Up,2\n", [("ann", "Rock 'n' Roll", 4), ("bo", "It's Up", 2)]),
        ("Order ID,Customer Email,Product Name\n1,a@example.org,Mug\n", [("a@example.org", "Mug")]),
        ("1::Alien: Two, The::4\n", [(1, "Alien: Two, The", 4)]),
        ("name,userId,title,movieId,score\nann,1,Up,7,4\n", [(1, 7, 4)]),
        ('user,item,rating,review\n1,2,3,"good,\nreally"\n4,5,1,\n', [(1, 2, 3), (4, 5, 1)]),
        ("user,item,rating,date\n1,2,3,\n", [(1, 2, 3)]),
        (
            "user;item;plays\na;x;1.234,5\nb;x;12 000\nc;x;−1\n",
            [("a", "x", 1234.5), ("b", "x", 12e3), ("c", "x", -1)],
        ),
        ('user,item,rating\n1,"Up,3\n2,"Heroic" effort,4\n', [(1, '"Up', 3), (2, '"Heroic" effort', 4)]),
        ('[\n {"user": 1,\n "item": "a"}\n]', [(1, "a")]),
        ("user,item" + "\n" * 70 + "1,2\n", [(1, 2)]),
        ("user,item\n1,2\nNULL,3\n", [(1, 2)]),
        ('{"user": "007", "item": 9007199254740993, "tags": [1]}\n\n', [("007", 9007199254740993)]),
        ("user,item,rating\n1,2,4.125\n", [(1, 2, 4.125)]),
    ],
)
def test_values(read, text, expected):
    assert rows(read(text)) == expected


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("who,what,joy\na,b,3\n", {"user": "Who", "item": "what", "rating": "joy"}, ("a", "b", 3)),
        ("3,b,a,x,y\n", {"user": 2, "item": 1, "rating": 0}, ("a", "b", 3)),
        ("user,item,rating\na,b,good\n", {"rating": False}, ("a", "b")),
        ("user;item;rating\na;b;1.234\n", {"decimal": ","}, ("a", "b", 1234)),
        ("user;item;rating\na;b;1.234\n", {"decimal": "."}, ("a", "b", 1.234)),
        (",0,1\n0,7,10\n", {"header": True, "user": 1, "item": 2}, (7, 10)),
        ('user,item\n1,"Up"\n', {"quotes": False}, (1, '"Up"')),
        ("ann,Up,\nbo\n", {"lists": True}, ("ann", "Up")),
        ("user~item\na~b\n", {"separator": "~"}, ("a", "b")),
        ("user,item\nИван,Брат\n".encode("cp1251"), {"encoding": "cp1251"}, ("Иван", "Брат")),
        ("user,item,date\na,b,01/02/2024\n", {"day_first": True}, ("a", "b", JANUARY_31 + 86400)),
        ("user,item,date\na,b,02/01/2024\n", {"day_first": False}, ("a", "b", JANUARY_31 + 86400)),
    ],
)
def test_options(read, text, options, expected):
    assert rows(read(text, **options)) == [expected]


@pytest.mark.parametrize(
    "date",
    [
        *["2024-01-31", "2024/1/31", "31/01/2024", "1/31/2024", "1/31/24", "31.01.2024", "31 Jan 2024"],
        *["31-Jan-24", "January 31, 2024", "2024年1月31日", "20240131", "20240131000000", "45322"],
        *["202401310000", "2024013100", "2024/01/30 7:00:00 PM EST", "2024/01/30 11:00:00 下午 GMT-1"],
        *["2024/01/31 上午 8:00:00 GMT+8", "2024. 1. 31 오전 9:00:00 KST", "Wed Jan 31 01:00:00 CET 2024"],
        *["2024-01-31T01:00:00+01:00", "2024-01-31T00:00:00.250Z", "2024/01/31 1:00:00 AM GMT+1"],
        *["1706659200", "1706659200.5", "1706659200000", "1706659200000000000", "1,706,659,200"],
    ],
)
def test_spellings_of_a_date(read, date):
    assert read(f'user,item,date\n1,2,"{date}"\n')["timestamp"].tolist() == [JANUARY_31]


@pytest.mark.parametrize("date", ["2024", "202401"])
def test_a_year_or_a_month_is_its_first_day(read, date):
    assert read(f"user,item,date\n1,2,{date}\n")["timestamp"].tolist() == [JANUARY_31 - 30 * 86400]


def test_one_clear_date_settles_the_others(read):
    times = read("user,item,date\n1,2,01/02/2024\n1,3,31/01/2024\n")["timestamp"]
    assert times.tolist() == [JANUARY_31 + 86400, JANUARY_31]


@pytest.mark.parametrize(
    ("encoding", "user", "item"),
    [
        *[(encoding, "José", "Ocean’s Eleven") for encoding in ("cp1252", "utf-8", "utf-16", "utf-16-le")],
        *[(encoding, "张三", "红楼梦") for encoding in ("gbk", "utf-8-sig", "utf-16")],
        ("cp1251", "Иван", "Брат"),
        ("cp932", "田中", "となりのトトロ"),
        ("cp949", "김민수", "기생충"),
        ("big5", "林志明", "悲情城市的故事"),
        ("cp1253", "Μαρία", "Κυνόδοντας"),
    ],
)
def test_encodings(read, encoding, user, item):
    assert rows(read(f"user,item,rating\r\n{user},{item},4\r\n".encode(encoding))) == [(user, item, 4)]


@pytest.mark.parametrize(
    ("encoding", "user", "item"),
    [
        *[("cp1250", "Małgorzata", "Miś"), ("cp1250", "Věra", "Kolja"), ("cp1250", "Čedomir", "Up")],
        *[("cp1250", "Anička", "Gdańsk"), ("cp1252", "Niccolò", "La vita è bella"), ("mac-roman", "Käthe", "Zoë")],
        *[("cp1254", "Ayşe", "Yol"), ("cp1252", "Þór", "Up"), ("cp932", "山田", "Up"), ("big5", "陳偉", "臥虎藏龍")],
    ],
)
def test_with_little_to_go_by_it_shows_each_spelling_and_asks(read, encoding, user, item):
    content = f"user;item\n{user};{item}\n".encode(encoding)
    with pytest.raises(ValueError, match=rf"encoding='{encoding}\w*' for .*'{user}'"):
        read(content)
    assert rows(read(content, encoding=encoding)) == [(user, item)]


NAMES = {
    "cp1252": "José Muñoz|François|Zoë|Søren|Niccolò|Inês|Jürgen|Le Mépris|La vita è bella|Guðrún|8½",
    "cp1250": "Łukasz|Jiří|Tomáš|Wałęsa|Győző|Đorđe|Zdeněk|Kraków|Ivančić",
    "mac-roman": "José Muñoz|François|Zoë|Jürgen|Hélène",
    "cp874": "สมชาย|มาลี|นภา|ฉลาดเกมส์โกง",
    "cp1254": "Çağla|Gökhan|İbrahim|Kış Uykusu|Yağmur",
    "cp1251": "Мария|Пётр|Сталкер|Ирония судьбы",
    "gb18030": "李四|王五|霸王别姬|活着|陈静",
    "big5hkscs": "陳怡君|林志明|臥虎藏龍|悲情城市",
    "cp932": "田中|鈴木|七人の侍|東京物語|さくら",
    "cp949": "이영희|올드보이|박지성|괴물",
}


@pytest.mark.parametrize("encoding", NAMES)
def test_no_name_is_garbled(read, encoding):
    rng = random.Random(0)
    for _ in range(12):
        names = rng.sample(NAMES[encoding].split("|"), rng.randint(1, 4))
        pairs = [(name, f"f{at}") for at, name in enumerate(rng.choices(names, k=rng.choice([3, 30])))]
        try:
            assert rows(read("\n".join(map(",".join, [("user", "item"), *pairs])).encode(encoding))) == pairs
        except ValueError as error:
            assert f"encoding='{encoding}'" in str(error)


def test_a_guess_of_big5_is_reported(read, capsys):
    assert rows(read("user,item\n林志明,悲情城市的故事\n".encode("big5"))) == [("林志明", "悲情城市的故事")]
    assert "big5" in capsys.readouterr().out


def test_an_accent_far_down_and_the_guess_is_reported(read, capsys):
    text = "user,item\n" + "".join(f"u{number},film\n" for number in range(30_000)) + "Zoë,Léon\n"
    assert rows(read(text.encode("cp1252")).tail(1)) == [("Zoë", "Léon")]
    assert "1252" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("bad-rating.csv", "bad-rating.csv: line 3, column 'rating': 'great'"),
        ("ambiguous-dates.csv", "line 2.*03/04/2024.*day from month.*day_first=True"),
        ("wide-survey.csv", "'name', 'Alien', 'Up', 'Heat'.*wide=True"),
        ("header-only.csv", "no ratings"),
    ],
)
def test_refused_files(name, message):
    with pytest.raises(ValueError, match=message):
        read_ratings(INPUTS / name)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no ratings"),
        (",,\n,,\n", "no ratings"),
        ("user,item,rating\n,,\n", "no ratings"),
        ("Title\n\nuser,item,rating\n1,2,3\n\n1,3,NaN\n", "line 6.*'NaN'"),
        ('user,item,rating,review\n1,2,3,"a\nb"\n1,3,,c\n', "line 4.*rating=False"),
        ('user,item,a,b\n1,2,"x\ny",z\n1,3,x,y\n1,4,"x,y"\n', "make line 5 shorter"),
        ("user,item,rating\n,3,4\n", "no ratings"),
        ('{"user": 1, "item": 2}\n{"user": 1, "it', "line 2 is not one JSON"),
        ("user,item,rating\n1,2,3\n1,3,4,5\n", "line 3.*'5'.*beyond"),
        ('user,item,rating\n1,"Up,3\n2,Heat",4\n', "quotation mark on line 2"),
        ("user,item,rating\n1,2,3\nTotal,2,3\n", "line 3.*totals"),
        ("user,item\n1,2\nuser,item\n3,4\n", "line 3.*repeats the header"),
        ("user;item;date\n1;2;1,70675E+12\n", "line 2.*rounded"),
        ("user,isbn\n1,9.78044E+12\n", "line 2.*rounded"),
        ('user,item,plays\n1,2,"1,234"\n', "line 2.*'1,234'.*decimal="),
        ("user;item;plays\n1;2;1.234\n", "line 2.*'1.234'.*decimal="),
        ("user;item;rating\n1;2;4.5\n1;3;4,5\n", "line 3.*'4,5'"),
        ("user,item,date\n1,2,13/01/2024\n1,3,01/13/2024\n", "day_first"),
        ("user,item,date\n1,2,24/01/12\n", "day_first"),
        ("user,item,date\n1,2,2024-13-01\n", "line 2.*not a date"),
        ("user,item,date\n1,2,2024-02-30\n", "line 2.*not a date"),
        ("user,item,time\n1,2,12:30\n", "line 2.*timestamp=False"),
        ("user,item,score,stars\n1,2,3,4\n", "'score', 'stars'.*rating="),
        ("who,what\na,b\n", "'who', 'what'"),
        ("who,10,25\n1,4,5\n2,3,1\n", "wide=True"),
        ("0,1,2\n5,6,3\n", "header=False"),
        (",0,1,2\n0,7,10,4\n1,7,11,3\n", "numbers the columns"),
        ("0 10 11 12\n1 11 15 17\n2 10 12 15\n", "lists=True"),
        ("ann Alien Up Heat\nbo Up\ncy Heat Alien\n", "lists=True"),
        ("1,2024-01-31,4\n1,2024-02-01,3\n", "item.*look like times"),
        ("1,4.5,10\n1,3.0,11\n", "item.*look like ratings"),
        ("user,item,rating\n1,2,1260759144\n", "look like times"),
        ("user,item,date\n1,2,2024/01/31 9:00 AM CST\n", "time zone"),
        ("1,2,1700000000\n", "timestamp=2"),
    ],
)
def test_nothing_is_guessed(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_a_column_that_may_be_the_rating_is_pointed_out(read, capsys):
    assert rows(read("user,item,joy\n1,2,3\n")) == [(1, 2)]
    assert "['joy']" in capsys.readouterr().out


def test_ids_that_look_alike_stay_apart_and_are_pointed_out(read, capsys):
    assert rows(read("user,item\nann,Up\nAnn,Up\n")) == [("ann", "Up"), ("Ann", "Up")]
    assert "'ann' and 'Ann'" in capsys.readouterr().out


def test_names_are_reported_on_an_output_that_cannot_show_them(monkeypatch):
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(io.BytesIO(), "ascii"))
    assert rows(read_ratings(INPUTS / "russian.csv"))[0] == ("Иван", "Брат", 5)


def test_the_latest_of_a_repeated_pair_stands(capsys):
    assert_frame_equal(read_ratings(INPUTS / "rated-twice.csv"), CLEAN)
    said = capsys.readouterr()
    assert said.out.startswith("Merged 1 row ") and "/" not in said.out and not said.err


def test_counting_repeats(read, capsys):
    log = "customer,product,date\na,x,5\nb,x,6\na,x,9\na,x,7\n"
    assert rows(read(log, repeats="count")) == [("b", "x", 1, 6), ("a", "x", 3, 9)]
    assert "Merged 2 rows" in capsys.readouterr().out


def test_wide_tables(read):
    expected = [("ann", "Alien", 5), ("ann", "Heat", 3), ("bo", "Alien", 4), ("bo", "Up", 2)]
    assert rows(read_ratings(INPUTS / "wide-survey.csv", wide=True)) == expected
    assert rows(read("Our poll;;\nAlien;Up;Heat;Name\n5;;3;ann\n4;2;;bo\n", wide=True)) == expected
    form = "Timestamp,Who are you?,Time,Up\n2024-01-31,ann,0,\n"
    assert rows(read(form, wide=True)) == [("ann", "Time", 0, JANUARY_31)]
    with pytest.raises(ValueError, match=r"line 4.*totals"):
        read("Course,Name,Up,Heat\na,ann,1,2\nb,bo,3,\nTotal,,4,2\n", wide=True)
    with pytest.raises(ValueError, match="no ratings"):
        read("Name,Up,Heat\n,,\n", wide=True)
    with pytest.raises(ValueError, match="no ratings"):
        read_ratings(pd.DataFrame({"Name": [None], "Up": [None]}), wide=True)
    pivoted = CLEAN.pivot(index="user_id", columns="item_id", values="rating")
    assert_frame_equal(read_ratings(pivoted, wide=True), CLEAN.drop(columns="timestamp"))
    assert read_ratings(pivoted.set_axis([7, 12, 30]), wide=True)["user_id"].unique().tolist() == [7, 12, 30]


@pytest.mark.parametrize("blank", [0, "0 - not seen"])
def test_a_labeled_answer_can_be_the_blank(read, blank):
    assert rows(read("Name,Up,Heat\nann,5 - great,0 - not seen\n", wide=True, blank=blank)) == [("ann", "Up", 5)]


def test_a_person_who_rated_nothing_is_counted(read, capsys):
    assert rows(read("Name,Up,Heat\nann,5,\nbo,,\n", wide=True)) == [("ann", "Up", 5)]
    assert "Left out 1 row with no ratings" in capsys.readouterr().out


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_text(read, suffix, module):
    packed = module.compress(CLEAN_TEXT.encode())
    assert_frame_equal(read(packed, f"my.csv.{suffix}"), CLEAN)
    with pytest.raises(ValueError, match="cannot be unpacked"):
        read(packed[:-20], f"my.csv.{suffix}")


def test_zips(tmp_path):
    with zipfile.ZipFile(tmp_path / "my.zip", "w") as archive:
        archive.writestr("folder/my.csv", CLEAN_TEXT)
        archive.writestr("__MACOSX/._my.csv", "x")
    assert_frame_equal(read_ratings(tmp_path / "my.zip"), CLEAN)
    with zipfile.ZipFile(tmp_path / "my.zip", "a") as archive:
        archive.writestr("other.csv", CLEAN_TEXT)
    with pytest.raises(ValueError, match=r"other\.csv"):
        read_ratings(tmp_path / "my.zip")


def test_spreadsheets(tmp_path):
    path = tmp_path / "my.xlsx"
    dated = CLEAN.assign(timestamp=pd.to_datetime(CLEAN["timestamp"], unit="s"))
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"Read me": ["Hello"]}).to_excel(book, sheet_name="Notes")
        dated.to_excel(book, sheet_name="May", startrow=2, startcol=1, index=False)
    assert_frame_equal(read_ratings(path), CLEAN)
    with pd.ExcelWriter(path, mode="a") as book:
        pd.DataFrame({"user": ["NA"], "item": ["007"], "rating": ["bad"]}).to_excel(book, sheet_name="June")
    assert rows(read_ratings(path, sheet="June", rating=False)) == [("NA", "007")]
    with pytest.raises(ValueError, match="sheet='May'"):
        read_ratings(path)
    with pytest.raises(ValueError, match="line 2, column 'rating': 'bad'"):
        read_ratings(path, sheet=2)


def test_dataframes_and_parquet(tmp_path):
    times = pd.to_datetime(CLEAN["timestamp"], unit="s", utc=True).dt.tz_convert("Asia/Tokyo")
    mine = CLEAN.assign(timestamp=times).rename(columns={"user_id": "User"}).astype({"item_id": "category"})
    before = mine.copy()
    mine.to_parquet(tmp_path / "my.parquet")
    for source in (mine, mine.set_index(["User", "item_id"]), tmp_path / "my.parquet"):
        assert_frame_equal(read_ratings(source), CLEAN)
    assert_frame_equal(mine, before)
    assert rows(read_ratings(pd.DataFrame({"user": ["1"], "item": [" x"], "rating": ["4,5"]}))) == [("1", " x", 4.5)]
    assert rows(read_ratings(pd.DataFrame([[7, 8, 3]]), user=0, item=1, rating=2)) == [(7, 8, 3)]
    with pytest.raises(ValueError, match="row 1, column 'rating'"):
        read_ratings(CLEAN.assign(rating=[1, None, 1, 1, 1, 1, 1]))


def test_the_result_is_a_table_of_its_own():
    mine = CLEAN.copy()
    ratings = read_ratings(mine)
    ratings.loc[0, ["user_id", "rating", "timestamp"]] = 9
    mine.loc[1, "rating"] = 9
    assert mine.rating[0] == 4.5 and ratings.rating[1] == 3


def test_missing_file(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"nowhere\.csv"):
        read_ratings(tmp_path / "nowhere.csv")


def test_size_limits(read, monkeypatch):
    packed = gzip.compress(b"1,2,3\n" * 2_000_000, 1)
    monkeypatch.setattr(memory, "free_bytes", lambda: 10**7)
    with pytest.raises(MemoryError, match=r"needs about 0\.2 GB.*part of the file"):
        read(packed, "my.csv.gz")
    monkeypatch.setattr(files, "MOST_BYTES", 100)
    with pytest.raises(MemoryError, match="The limit is"):
        read(CLEAN_TEXT)


@pytest.mark.parametrize(
    "ids",
    [
        ["=1+1", "+1", "-x", "@a", "'=1", "\tx", "<b>x</b>", "$5 and $6", "007", "7", "'71", "3-4", "1E+10"],
        ["chloé", "红楼梦", 'a "b", c', "a;b", "NA"],
        ["1", "2"],
        [-1, 2],
    ],
)
def test_exported_ids_come_back(tmp_path, ids):
    table = pd.DataFrame({"user_id": ids, "item_id": ids[::-1], "rating": -1.5})
    write_csv(table, tmp_path / "out.csv")
    assert_frame_equal(read_ratings(tmp_path / "out.csv"), table)


def test_what_a_spreadsheet_sees(tmp_path):
    write_csv(pd.DataFrame({"=a": ["=1+1", "é"], "score": [-1, 2]}, index=["@x", "007"]), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().decode() == "\ufeffindex,'=a,score\r\n'@x,'=1+1,-1\r\n'007,é,2\r\n"
