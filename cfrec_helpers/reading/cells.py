"""Cut a text or a spreadsheet into cells of text. Each row is labeled with its line number."""

import json
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

from .columns import ABOUT_LISTS, TOP, Chosen, Row, is_number, named_header, top_rows
from .files import require_room
from .values import LINE_BREAK

ONE_CHARACTER = "\x1f"  # stands in for a longer separator such as "::", which the parser does not take
SEPARATORS = ["::", "\t", ";", ",", "|", " "]  # where several fit equally, the earlier one wins
QUOTED = r'"(?:[^"]++|"")*+"'
ABOUT_QUOTES = "If those marks are only text, pass quotes=False. If they enclose one cell, pass quotes=True."


def text_cells(text: str, chosen: Chosen, separator: str | None, quotes: bool | None) -> tuple[pd.DataFrame, str]:
    """Every line's cells, and the separator."""
    top = "\n".join(text[: 2**20].lstrip("\n").split("\n", TOP)[:TOP])
    separator = separator or _best_separator(top, chosen)
    rows = _preview(top.replace('"', "") if quotes is False else top, separator)
    if chosen["user"] is None and _looks_like_lists(top, rows):
        raise ValueError(f"its lines hold ids in varying number. {ABOUT_LISTS}")
    mark = separator if len(separator.encode()) == 1 else ONE_CHARACTER
    text = text.replace(separator, mark)
    if mark == " ":
        text = re.sub("(?m)^ +| +(?= |$)", "", text)
    width = Counter(map(len, rows)).most_common(1)[0][0]
    if '"' in text:
        text = _tidy_quotes(text + "\n", mark, [row for row in rows if len(row) == width], quotes)
    cells = _parse(text, mark, width, quotes)
    lines = np.arange(len(cells)) + 1
    if LINE_BREAK in text:
        breaks = np.array([row.count(LINE_BREAK) for row in text.split("\n")[: len(cells)]])
        lines += breaks.cumsum() - breaks
    return cells.set_axis(pd.Index(lines, name="line")), separator


def list_cells(text: str, separator: str | None) -> pd.DataFrame:
    """The pairs of a text in which each line is a user and then their items."""
    cut = re.compile(re.escape(separator) if separator else r"[\s,;]+")
    lines = [cut.split(line.strip()) for line in text.split("\n")]
    pairs = [(at, user, item) for at, (user, *items) in enumerate(lines, 1) for item in items or [""]]
    return pd.DataFrame(pairs, columns=["line", "user", "item"], dtype=object).set_index("line")


def json_cells(text: str) -> pd.DataFrame:
    """The cells of a text with one JSON object on each line, under their keys."""
    lines = {at: line for at, line in enumerate(text.split("\n"), 1) if line.strip()}
    is_one_list = text.lstrip().startswith("[")
    try:
        text = text if is_one_list else "[" + ",\n".join(lines.values()) + "]"
        records = json.loads(text, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        line = error.lineno if is_one_list else list(lines)[error.lineno - 1]
        raise ValueError(f"line {line} is not one JSON object. Correct or delete it.") from None
    if not all(isinstance(record, dict) for record in records):
        raise ValueError("it holds JSON values other than objects. Correct or delete them.")
    numbers = list(lines) if len(lines) == len(records) else range(1, len(records) + 1)
    return pd.DataFrame(records, pd.Index(numbers, name="line"), dtype=object).fillna("").astype("string[pyarrow]")


def sheet_cells(path: Path, chosen: Chosen, sheet: str | int | None) -> pd.DataFrame:
    """The cells of the sheet that is asked for, or of the only one that can hold the ratings."""
    from python_calamine import CalamineError

    try:
        sheets = pd.read_excel(path, None, header=None, dtype=str, na_filter=False, engine="calamine")
    except CalamineError as error:
        raise ValueError(f"it cannot be opened as a spreadsheet ({error}). Save it again, or as CSV.") from None
    names = [name for at, name in enumerate(sheets) if sheet in (None, name, at) and sheets[name].size]
    names = [name for name in names if named_header(top_rows(sheets[name]), chosen) is not None] or names
    if len(names) != 1:
        choices = " or ".join(f"sheet={name!r}" for name in names or sheets)
        raise ValueError(f"which sheet holds the ratings? Pass {choices}.")
    cells = pd.DataFrame(sheets[names[0]].to_numpy(), dtype=object)
    return cells.set_axis(pd.Index(cells.index + 1, name="line"))


def _parse(text: str, mark: str, width: int, quotes: bool | None) -> pd.DataFrame:
    """A row of cells for each line. The parser takes only lines of one width, so shorter ones are filled up."""
    import pyarrow as pa
    from pyarrow import csv

    misfits: dict[int, int] = {}

    def note(row: csv.InvalidRow) -> str:
        misfits[row.number] = row.actual_columns
        return "skip"

    names = list(map(str, range(width)))
    table = csv.read_csv(
        pa.BufferReader(text.encode()),
        csv.ReadOptions(column_names=names, use_threads=False, block_size=2**24),
        csv.ParseOptions(delimiter=mark, ignore_empty_lines=False, invalid_row_handler=note),
        csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
    )
    if not misfits:
        return table.to_pandas(types_mapper=lambda _: pd.StringDtype("pyarrow")).set_axis(range(width), axis=1)
    lines, widest = text.split("\n"), max(width, *misfits.values())
    for at, cells in misfits.items():
        if quotes is None and cells < width == lines[at - 1].count(mark) + 1:
            raise ValueError(f"quotation marks make row {at} shorter than the others. {ABOUT_QUOTES}")
    require_room(widest * len(lines))
    filled = (line and line + mark * (widest - misfits.get(at, width)) for at, line in enumerate(lines, 1))
    return _parse("\n".join(filled), mark, widest, quotes)


def _preview(top: str, separator: str) -> list[Row]:
    """The first lines, cut roughly: enough to tell the separator and the table's shape."""
    cut = re.escape(separator)
    top = re.sub(rf"(?m)(^|{cut}) *({QUOTED})", lambda cell: cell[1] + re.sub(f'{cut}|["\n]', "", cell[2]), top)
    lines = [line.strip(" ") for line in top.split("\n") if line.strip()]
    return [[cell.strip() for cell in re.split(f"{cut} *", line)] for line in lines]


def _looks_like_lists(top: str, rows: list[Row]) -> bool:
    """Whether the lines hold only ids, in varying number."""
    lines = [re.findall(r"[^\s,;]+", line) for line in top.split("\n") if line.strip()]
    has_columns = len(set(map(len, rows))) == 1 and len(rows[0]) > 2
    if has_columns or not all(re.fullmatch(r"\w*\d\w*", word) for line in lines for word in line):
        return False
    return len(set(map(len, lines))) > (1 if len({line[0] for line in lines if line}) == len(lines) else 2)


def _best_separator(top: str, chosen: Chosen) -> str:
    """The one that reveals a header, or else that cuts the most lines into the same number of cells."""

    def fit(separator: str) -> tuple[bool, float]:
        rows = _preview(top, separator)
        alike = max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)
        if separator == " ":  # any title or review has spaces
            return False, alike / 2
        return named_header(rows, chosen) is not None, alike

    best = max(SEPARATORS, key=fit)
    if not fit(best)[1]:
        raise ValueError(f"found no columns in the text that starts {top[:60]!r}. Pass what parts them as separator=.")
    return best


def _tidy_quotes(text: str, mark: str, rows: list[Row], quotes: bool | None) -> str:
    """The text with each row on one line, and with no stray quotation mark that could swallow the lines below."""
    numeric = [at for at, column in enumerate(zip(*rows)) if 2 * sum(map(is_number, column)) >= len(rows)]

    def is_row(line: str) -> bool:
        cells = [cell.strip(' "') for cell in line.split(mark)]
        return len(cells) >= len(rows[0]) and all(is_number(cells[at] or "0") for at in numeric)

    def mend(found: re.Match[str]) -> str:
        if not found["end"]:
            return found["sound"]
        if found["long"] and quotes is None:
            first, last = found.start("long"), text.index("\n", found.end("long"))
            if any(map(is_row, text[first:last].split("\n")[1:])):
                start, end = text.count("\n", 0, first) + 1, text.count("\n", 0, last) + 1
                raise ValueError(f"a quotation mark on line {start} is closed only on line {end}. {ABOUT_QUOTES}")
        if found["stray"]:
            cell = '"' + found["stray"].replace('"', '""') + '"'
        else:
            cell = found["padded"] or (found["long"] or found["escaped"].replace('\\"', '""')).replace("\n", LINE_BREAK)
        return found["sound"] + cell + found["end"]

    ends = re.escape(mark) + r"\n"
    outside = ends if quotes is False else r"\n"  # what an ordinary pair of quotation marks cannot hold
    ordinary = rf'"(?:[^"{outside}]++|"")*+"'
    pattern = rf"""
        (?P<sound>(?:(?:{ordinary}|(?![ ]*")[^{ends}]*+)[{ends}])*+)  # any run of ordinary cells, and then
        (?:\Z|[ ]*(?:
            (?P<padded>{ordinary})  # one with spaces outside its quotes,
            |(?P<escaped>"(?:[^"\\{outside}]|\\"?+)*+")  # one with a backslash before a mark, as databases write it,
            |(?P<long>{"(?!)" if quotes is False else QUOTED})  # one over several lines,
            |(?P<stray>[^{ends}]+)  # or one whose mark is only text
        )[ ]*?(?P<end>[{ends}]))"""
    return re.sub(pattern, mend, text, flags=re.VERBOSE)
