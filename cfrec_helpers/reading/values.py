"""Turn a column of cells into ids, numbers or times, or say which cell cannot be one."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from .export import unprotected
from .files import say

WHOLE_NUMBER = re.compile(r"(0|-?[1-9][0-9]{0,18})(\.0)?")
ROUNDED_BY_EXCEL = re.compile(r"\d([.,]\d+)?E\+\d\d")
NUMBER = r"[-+]?(\d+|[1-9]\d{{0,2}}([{group} ']\d{{3}})+|(?=[{point}]\d))([{point}]\d*)?([eE][-+]?\d\d?)?"
NUMBER_WITH = {".": NUMBER.format(point=".", group=","), ",": NUMBER.format(point=",", group=".")}
TIME_AS_NUMBER = re.compile(r"-?\d+([.,\s']\d{3})*([.,]\d+)?([eE]\+?\d+)?")
YEAR_LAST = re.compile(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)\b")
WHOLE_DATE = re.compile(r"\d{4}[-/.]\d\d?[-/.]\d|\d{8}T|\d\w*[- ][A-Za-z]{3,}\.?[-, ]+\d\d|[a-z]\.? \d.*\d{4}")
MONTH_ABOVE_12 = re.compile(r"\d{4}\D(1[3-9]|[2-9]\d)")
LINE_BREAK = "\x1e"  # stands for a line break inside a cell
SPREADSHEET_DAY_OF_1970 = 25569
# Hours ahead of UTC. CST and IST each name several zones, so they are refused.
ZONES = {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "WET": 0, "WEST": 1, "BST": 1}
ZONES |= {"CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2, "EET": 2, "EEST": 3, "MSK": 3, "HKT": 8, "SGT": 8, "JST": 9}
ZONES |= {"KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13, "UTC": 0, "GMT": 0}
HALF_DAYS = {"AM": r"上午|午前|오전|a\. ?m\.", "PM": r"下午|午後|오후|p\. ?m\."}
TOTALS = re.compile(r"(?i)(totals?|grand total|sum|average|mean|summe|gesamt|合计|总计|平均):?")
NOBODY = {"", "NA", "N/A", "NULL", "null", "NaN", "nan", "None", "\\N"}
NO_RATINGS = "there are no ratings in it."
OR_NO_TIMES = "Correct it, or pass timestamp=False to do without times."


class Column:
    """A column's distinct values, so that each is converted once, and the way back to their lines."""

    def __init__(self, cells: pd.Series) -> None:
        self.cells = cells
        self.codes, distinct = pd.factorize(cells, use_na_sentinel=False)
        self.values: list[Any] = distinct.tolist()
        are_missing = distinct.isna().tolist()
        self.texts = ["" if gap else str(value).rstrip("\0").strip() for value, gap in zip(self.values, are_missing)]

    def holds(self, wanted: Iterable[Any]) -> np.ndarray:
        """Which cells hold one of these words or numbers, in any case."""
        spellings = {str(one).strip().casefold().removesuffix(".0") for one in wanted}
        return np.array([text.casefold().removesuffix(".0") in spellings for text in self.texts], bool)[self.codes]

    def refuse(self, are_bad: Iterable[Any], problem: str) -> None:
        """Given a verdict on each distinct value, raise an error about the first bad one. <cell> stands for it."""
        for code, is_bad in enumerate(are_bad):
            if is_bad:
                place = f"{self.cells.index.name} {self.cells.index[int(np.argmax(self.codes == code))]}"
                shown = repr(self.texts[code][:80].replace(LINE_BREAK, "\n"))
                raise ValueError(f"{place}, column {self.cells.name!r}: {shown} {problem.replace('<cell>', shown)}")


def listed(option: Any) -> list[Any]:
    return [] if option is None else list(option) if pd.api.types.is_list_like(option) else [option]


def lacks_id(column: Column) -> np.ndarray:
    """Which cells are empty. Among ids that are numbers, so is a word such as NULL."""
    others = [text for text in column.texts if text not in NOBODY]
    return column.holds(NOBODY if others and all(map(WHOLE_NUMBER.fullmatch, others)) else [""])


def as_ids(column: Column) -> pd.Index:
    """Integers if every id is written as a plain integer; otherwise text, so that 007 and 7 stay apart."""
    if column.cells.index.name != "line":  # a DataFrame's ids stay as they are
        return pd.Index(column.values).take(column.codes)
    refuse_totals(column.cells)
    texts = [unicodedata.normalize("NFC", text).replace("\xa0", " ") for text in column.texts]
    column.refuse(map(ROUNDED_BY_EXCEL.fullmatch, texts), "is an id that a spreadsheet rounded. Export it as text.")
    column.refuse((LINE_BREAK in text for text in texts), "runs over several lines. Look for a stray quotation mark.")
    if all(map(WHOLE_NUMBER.fullmatch, texts)):
        numbers = [int(text.removesuffix(".0")) for text in texts]
        if max(map(abs, numbers)) < 2**63:
            return pd.Index(numbers).take(column.codes)
    first: dict[str, str] = {}
    for text in texts:
        if (other := first.setdefault(unicodedata.normalize("NFKC", text).casefold().rstrip("."), text)) != text:
            say(f"Kept the ids {other!r} and {text!r} apart.")
            break
    return pd.Index(unprotected(texts)).take(column.codes)


def refuse_totals(cells: pd.Series) -> None:
    last = Column(cells.tail(1))
    last.refuse(map(TOTALS.fullmatch, last.texts), "looks like a row of totals. Delete it.")


def as_numbers(cells: pd.Series, marks: str, advice: str) -> np.ndarray:
    """Finite numbers. `marks` are the possible decimal marks; "?" says that neither is the likelier."""
    if cells.dtype.kind in "biuf" and np.isfinite(numbers := cells.to_numpy(float, na_value=np.nan)).all():
        return numbers
    column = Column(cells)
    texts = [unicodedata.normalize("NFKC", text).replace("−", "-") for text in column.texts]
    fits = {mark: list(map(re.compile(NUMBER_WITH[mark]).fullmatch, texts)) for mark in marks.strip("?")}
    column.refuse((not any(ways) for ways in zip(*fits.values())), f"is not a number. {advice}")
    possible = [mark for mark in fits if all(fits[mark])]
    if not possible:
        column.refuse((not fit for fit in fits["."]), "has a decimal comma, unlike others. Use one kind.")
    if len(possible) == 2:
        unclear = ("," in text or ("." in text and "?" in marks) for text in texts)
        column.refuse(unclear, 'could be a fraction or thousands. Pass decimal="." or decimal=",".')
    grouping = re.compile("[ ',]" if possible[0] == "." else "[ '.]")
    return np.array([float(grouping.sub("", text).replace(",", ".")) for text in texts])[column.codes]


def as_seconds(cells: pd.Series, marks: str, day_first: bool | None) -> np.ndarray:
    """Seconds since 1970 in UTC, from numbers or dates. A date without a time zone is taken as UTC."""
    if cells.dtype.kind == "M" and not cells.hasnans:
        return _since_1970(cells)
    if isinstance(cells.dtype, pd.StringDtype) and not cells.hasnans:
        with suppress(ValueError):  # the two common cases, at speed
            if cells.str.isdecimal().all():
                cells = cells.astype("int64[pyarrow]")
            elif cells.str.match(r"\d{4}-\d\d-\d\d").all():
                return _since_1970(pd.to_datetime(cells, format="ISO8601", utc=True))
    first = Column(cells.head(1))
    first.refuse(map(ROUNDED_BY_EXCEL.fullmatch, first.texts), f"is a time that a spreadsheet rounded. {OR_NO_TIMES}")
    if not TIME_AS_NUMBER.fullmatch(first.texts[0]):
        return _from_dates(Column(cells), day_first)
    numbers = as_numbers(cells, marks, OR_NO_TIMES)
    least, most = numbers.min(), numbers.max()
    digits = len(f"{most:.0f}")
    if digits in range(4, 15, 2) and least / 10 ** (digits - 4) >= 1900 and most / 10 ** (digits - 4) < 2100:
        column = Column(pd.Series(numbers.astype(np.int64), cells.index, name=cells.name))  # 2024 to 20240131123000
        whole = [text + "YYYY0101000000"[digits:] for text in column.texts]
        dates = pd.to_datetime(whole, "coerce", format="%Y%m%d%H%M%S")
        if digits not in (6, 10) or not dates.hasnans:  # these may also be seconds, or count the events
            column.refuse(dates.isna(), f"is not a date. {OR_NO_TIMES}")
            return _since_1970(dates)[column.codes]
    if least >= SPREADSHEET_DAY_OF_1970 and most < 60_000:
        return np.round((numbers - SPREADSHEET_DAY_OF_1970) * 86400)
    return numbers / np.select([numbers > 1e17, numbers > 1e14, numbers > 1e11], [1e9, 1e6, 1e3], 1)


def _from_dates(column: Column, day_first: bool | None) -> np.ndarray:
    texts = list(map(_in_english, column.texts))
    unknown_zones = (re.search(r"\d( [AP]M)? [A-Z]{3,5}$", text) for text in texts)
    column.refuse(unknown_zones, f"has a time zone that is unknown or ambiguous. {OR_NO_TIMES}")
    year_last = list(map(YEAR_LAST.match, texts))
    if day_first is None:
        month_first = any(date and int(date[2]) > 12 for date in year_last)
        day_first = any(date and int(date[1]) > 12 and len(date[3]) == 4 for date in year_last)  # 24/01/31 is unclear
        if day_first == month_first:
            problem = "does not tell day from month. If the day is first, pass day_first=True; else day_first=False."
            column.refuse(year_last, problem)
    texts = [_year_first(date, day_first) if date else text for date, text in zip(year_last, texts)]
    # pandas would fill in a missing day, and swap a 13th month with the day.
    texts = [text if WHOLE_DATE.search(text) and not MONTH_ABOVE_12.match(text) else "" for text in texts]
    dates = pd.to_datetime(texts, "coerce", format="mixed", utc=True)
    column.refuse(dates.isna(), f"is not a date. {OR_NO_TIMES}")
    return _since_1970(dates)[column.codes]


def _in_english(date: str) -> str:
    """The date with AM or PM after the time, and its zone as an offset."""
    date = unicodedata.normalize("NFKC", date)
    date = re.sub(r"^(\d{4})[年년.] ?(\d\d?)[月월.] ?(\d\d?)[日일.]?", r"\1-\2-\3 ", date)
    for half, words in HALF_DAYS.items():
        date = re.sub(words, half, re.sub(rf"(?:{words}) ?([\d:]+)", rf" \1 {half}", date))
    date = re.sub("(GMT|UTC)(?=[-+])", " ", date)  # pandas reads GMT+1 as -1
    return re.sub(r"(?<= )[A-Z]{3,4}\b", lambda name: f"{ZONES[name[0]]:+03}:00" if name[0] in ZONES else name[0], date)


def _year_first(date: re.Match[str], day_first: bool) -> str:
    day, month = (date[1], date[2]) if day_first else (date[2], date[1])
    century = "" if len(date[3]) == 4 else "20" if date[3] < "69" else "19"
    return f"{century}{date[3]}-{month:0>2}-{day:0>2}{date.string[date.end() :]}"


def _since_1970(dates: pd.Series | pd.DatetimeIndex) -> np.ndarray:
    return pd.DatetimeIndex(dates).as_unit("s").astype("int64").to_numpy()
