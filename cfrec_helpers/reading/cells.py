"""Cut a text or a spreadsheet into cells of text. Each row is labeled with its line number."""

import json
import re
import statistics
from collections import Counter
from pathlib import Path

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
    text = re.sub("(?m)^ +| +(?= |$)", "", text) if mark == " " else text.replace(separator, mark)
    width = statistics.mode(map(len, rows))
    if '"' in text and quotes is not False:
        text = _tidy_quotes(text + "\n", mark, [row for row in rows if len(row) == width], quotes)
    return _numbered(_parse(text, mark, width, quotes)), separator


def list_cells(text: str, separator: str | None) -> pd.DataFrame:
    """The pairs of a text in which each line is a user and then their items."""
    cut = re.compile(re.escape(separator) if separator else r"[\s,;]+")
    lines = [cut.split(line.strip()) for line in text.split("\n")]
    pairs = [
        (at, user, item) for at, (user, *items) in enumerate(lines, 1) for item in list(filter(None, items)) or [""]
    ]
    return pd.DataFrame(pairs, columns=["line", "user", "item"], dtype=object).set_index("line")


def json_cells(text: str) -> pd.DataFrame:
    """The cells of JSON objects, one on each line or all in one list, under their keys."""
    if not text.lstrip().startswith("["):
        text = "[" + ",\n".join(line.strip() or "{}" for line in text.split("\n")) + "]"
    try:
        records = json.loads(text, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno} is not one JSON object. Correct or delete it.") from None
    if not all(isinstance(record, dict) for record in records):
        raise ValueError("it holds JSON values other than objects. Correct or delete them.")
    return _numbered(pd.DataFrame(records, dtype=object).fillna("").astype("string[pyarrow]"))


def sheet_cells(path: Path, chosen: Chosen, sheet: str | int | None) -> pd.DataFrame:
    """The cells of the sheet that is asked for, or of the only one that can hold the ratings."""
    from python_calamine import CalamineError

    require_room(10 * path.stat().st_size)  # they are packed about tenfold
    try:
        sheets = pd.read_excel(path, None, header=None, dtype=str, na_filter=False, engine="calamine")
    except CalamineError as error:
        raise ValueError(f"it cannot be opened as a spreadsheet ({error}). Save it again, or as CSV.") from None
    names = [name for at, name in enumerate(sheets) if sheet in (None, name, at) and sheets[name].size]
    names = [name for name in names if named_header(top_rows(sheets[name]), chosen) is not None] or names
    if len(names) != 1:
        choices = " or ".join(f"sheet={name!r}" for name in names or sheets)
        raise ValueError(f"which sheet holds the ratings? Pass {choices}.")
    return _numbered(pd.DataFrame(sheets[names[0]].to_numpy(), dtype=object))


def _numbered(cells: pd.DataFrame) -> pd.DataFrame:
    return cells.set_axis(pd.RangeIndex(1, len(cells) + 1, name="line"))


def _parse(text: str, mark: str, width: int, quotes: bool | None) -> pd.DataFrame:
    """A row of cells for each line. The parser takes only lines of one width, so shorter ones are filled up."""
    import pyarrow as pa
    from pyarrow import csv

    misfits: dict[int, int] = {}

    def note(row: csv.InvalidRow) -> str:
        misfits[row.number] = row.actual_columns
        return "skip"

    names = list(map(str, range(width)))
    quote = False if quotes is False else '"'
    table = csv.read_csv(
        pa.BufferReader(text.encode()),
        csv.ReadOptions(column_names=names, use_threads=False, block_size=2**24),
        csv.ParseOptions(delimiter=mark, quote_char=quote, ignore_empty_lines=False, invalid_row_handler=note),
        csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
    )
    if not misfits:
        return table.to_pandas(types_mapper=lambda _: pd.StringDtype("pyarrow")).set_axis(range(width), axis=1)
    lines, widest = text.split("\n"), max(width, *misfits.values())
    for at, cells in misfits.items():
        if quotes is None and cells < width == lines[at - 1].count(mark) + 1:
            raise ValueError(f"quotation marks make line {at} shorter than the others. {ABOUT_QUOTES}")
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
        cell = found["cell"] or ""
        if found["stray"]:
            cell = '"' + cell.replace('"', '""') + '"'
        elif found["escaped"]:
            cell = cell.replace('\\"', '""')
        elif "\n" in cell and quotes is None:
            first, last = found.start("cell"), text.index("\n", found.end("cell"))
            if any(map(is_row, text[first:last].split("\n")[1:])):
                start, end = text.count("\n", 0, first) + 1, text.count("\n", 0, last) + 1
                raise ValueError(f"a quotation mark on line {start} is closed only on line {end}. {ABOUT_QUOTES}")
        return found["sound"] + cell.replace("\n", LINE_BREAK) + found["end"]

    ends = re.escape(mark) + r"\n"
    pattern = rf"""
        (?P<sound>(?:(?:"(?:[^"\n]++|"")*+"|(?![ ]*")[^{ends}]*+)[{ends}])*+)  # any run of ordinary cells, and then
        [ ]*(?P<cell>
            (?P<escaped>"(?:[^"\\\n]|\\"?+)*+")  # one with a backslash before a mark, as databases write it,
            |{QUOTED}  # one over several lines, or with spaces around it,
            |(?P<stray>[^{ends}]+)  # or one whose mark is only text
        )?[ ]*?(?P<end>[{ends}]|\Z)"""
    text = re.sub(pattern, mend, text, flags=re.VERBOSE)
    # An empty line makes up for each break inside a cell, so that the lines below keep their numbers.
    return re.sub(f"{LINE_BREAK}.*", lambda rest: rest[0] + "\n" * rest[0].count(LINE_BREAK), text)
