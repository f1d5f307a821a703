"""Turn a wide table, with a row per person and a column per item, into a row per rating."""

import re
from typing import Any

import numpy as np
import pandas as pd

from .columns import IS_DATE, Cells, Chosen, Row, candidates, column_of, is_sure, named_header, plain
from .files import count, say
from .values import NO_RATINGS, Column, listed, refuse_totals

ABOUT_THE_PERSON = re.compile(
    r"(user|student|respondent|response|member|customer)?id|(your)?(age|year|semester|gender|sex)|total(points|score)?"
    r"|average|mean|index|unnamed0|序号|编号|学号|年龄|年级|性别|总分"
)
GRID_QUESTION = re.compile(r".*\[(.+)\]", re.DOTALL)  # Google Forms writes "Rate these films [Alien]"
LABELED_ANSWER = r"^(\d\d?) ?(?:[-–=(:] ?[^\d\s].*|[Ss]tars?|[分星])$"  # "5 - Loved it"
CODES_FOR_BLANK = [0, -1, 99]
MOST_NAMED = 100  # a longer table is no survey
FEWEST_TO_COMPARE = 4  # among fewer people, any film may have been seen by all


def wide_cells(table: pd.DataFrame, chosen: Chosen, blank: Any, ignore: Row, keep: Row) -> tuple[Cells, list[str]]:
    """The cells of each role, and which columns served as what."""
    header, body = list(table.columns), table.set_axis(range(table.shape[1]), axis="columns")
    if unknown := [name for name in ignore + keep if name not in header]:
        raise ValueError(f"it has no column {unknown[0]!r}, only {header[:20]}.")
    if named_header([header], dict.fromkeys(chosen)) == 0 and (len(header) < 4 or candidates(header, "rating", chosen)):
        raise ValueError("it has a user and an item column, and so a row per rating. Pass wide=False.")
    texts = body.astype("string").fillna("").apply(lambda column: column.str.strip())
    texts = texts[texts.ne("").any(axis="columns")]
    if texts.empty:
        raise ValueError(NO_RATINGS)
    for at in texts.columns[:3]:
        refuse_totals(texts[at].rename(header[at]))
    blanks = ["", *(re.sub(LABELED_ANSWER, r"\1", str(word)) for word in listed(blank))]
    texts = texts.replace(LABELED_ANSWER, r"\1", regex=True)
    numbers = texts.apply(lambda column: pd.to_numeric(column.str.replace(",", "."), "coerce")).astype(float)
    free = [at for at, name in enumerate(header) if name not in ignore + keep and texts[at].ne("").any()]
    dates = [at for at in free if all(map(IS_DATE, texts[at])) or is_sure(header[at], "timestamp")]
    time = next(iter(dates), None) if chosen["timestamp"] is None else column_of("timestamp", header, chosen)
    free = [at for at in free if at not in (*dates, time)]

    row_role, column_role = ("user", "item") if chosen["item"] is None else ("item", "user")
    is_given = chosen[row_role] is not None
    name = column_of(row_role, header, chosen) if is_given else _user_column(header, texts[free], numbers[free], chosen)
    free = [at for at in free if at != name and not ABOUT_THE_PERSON.fullmatch(plain(header[at]))]
    rated = ~texts.apply(lambda column: Column(column).holds(blanks))
    numbers = numbers.where(rated)
    items = [at for at in free if numbers[at].notna().any()]
    if has_numbers := bool(items) and (chosen["rating"] is not False or 2 * len(items) >= len(free)):
        if blank is None and table.index.name == "line":  # a DataFrame's maker could have written NaN
            _refuse_codes(numbers[items], rated[items])
        _refuse_odd_columns(header, numbers[items], ignore, keep)
    else:
        items = _ticked_columns(texts[free].where(rated), chosen, blank)
    items = sorted(items + [header.index(name) for name in keep])
    if not items or (len(items) == 1 and is_sure(header[items[0]], "rating")):
        raise ValueError("found no column for each item. If it has a row per rating, pass wide=False.")

    rows, columns = np.nonzero(rated[items].to_numpy(bool))
    lines = texts.index[rows]
    if unrated := len(texts) - lines.nunique():
        say(f"Left out {count(unrated, 'row')} with no ratings.")
    labels = [grid[1] if (grid := GRID_QUESTION.fullmatch(str(header[at]))) else header[at] for at in items]
    labels = labels if len(set(labels)) == len(labels) else [header[at] for at in items]
    if "" in labels or len(set(labels)) < len(labels):
        raise ValueError(f"each column of ratings needs a name of its own, but they are {labels[:20]}. Rename them.")
    cells = {
        row_role: pd.Series(rows + 1, lines) if name is None else body[name].loc[lines].rename(header[name]),
        column_role: pd.Series(labels).iloc[columns].set_axis(lines),
    }
    if has_numbers:  # read even under rating=False, so that a word for "not seen" cannot pass for seen
        cells["rating"] = pd.Series(texts[items].to_numpy()[rows, columns], lines)
    served = [f"{'the row number' if name is None else repr(header[name])} as the {row_role}"]
    named = labels if len(labels) <= MOST_NAMED else f"from {labels[0]!r} to {labels[-1]!r}"
    served.append(f"the {len(labels)} columns {named} as the {column_role}s")
    if time is not None:
        cells["timestamp"] = body[time].loc[lines].rename(header[time])
        served.append(f"{header[time]!r} as the timestamp")
    if unused := [label for at, label in enumerate(header) if at not in (*items, name, time) and label != ""]:
        served.append(f"not {unused[:10]}")
    return cells, served


def _user_column(header: Row, texts: pd.DataFrame, numbers: pd.DataFrame, chosen: Chosen) -> int | None:
    """A column that names everyone: under a known name, or before the first ratings. None numbers the rows."""
    full = [at for at in texts if texts[at].ne("").all() and (texts[at].nunique() > 1 or len(texts) == 1)]
    words = [at for at in full if numbers[at].isna().all()]
    ids = [at for at in full if plain(header[at]).endswith("id")]  # but numbers under "Player" may rate a film
    first = [at for at in texts.columns[:1] if at in full]
    known = [at for at in full if candidates([header[at]], "user", chosen) and at in words + first + ids]
    known = known or [at for at in words if re.search("name|姓名|昵称", plain(header[at]))]
    known.sort(key=lambda at: "mail" in plain(header[at]))
    leading = [at for at in words if numbers.loc[:, :at].iloc[:, 1:].isna().all(axis=None)]
    counters = [
        at for at in first if plain(header[at]) in ("", "id", "index", "序号", "编号") or numbers[at].max() > 10
    ]
    unique = [at for at in known or leading + counters if texts[at].is_unique]
    if not (likeliest := unique or known or [at for at in first if texts[at].is_unique]):
        return None
    label = header[likeliest[0]]
    if not known and candidates([label], "item", chosen):
        raise ValueError(f"if each row is an item, pass item={label!r}. If it is a person, pass user={label!r}.")
    if not unique:
        raise ValueError(
            f"the column {label!r} may not tell people apart. To number the rows, pass user=False. "
            f"To take each of its values as one person, pass user={label!r}."
        )
    return unique[0]


def _refuse_codes(numbers: pd.DataFrame, rated: pd.DataFrame) -> None:
    """Ask about a number at the end of the scale that is more common than an empty cell."""
    for code in CODES_FOR_BLANK:
        is_extreme = code in (numbers.min(axis=None), numbers.max(axis=None))
        if is_extreme and numbers.eq(code).sum().sum() > max(1, (~rated).sum().sum()):
            raise ValueError(f"does {code} mean not seen? If so, pass blank={code}. If it is a rating, pass blank=[].")


def _refuse_odd_columns(header: Row, numbers: pd.DataFrame, ignore: Row, keep: Row) -> None:
    """Ask about the few columns that have a trait of a question about the person, where most columns lack it."""
    is_full = numbers.notna().all() & (len(numbers) >= FEWEST_TO_COMPARE)
    traits = [
        is_full.cummin() | is_full[::-1].cummin(),  # everyone answered it, before or after the items
        numbers.median().gt(10) & numbers.notna().mean().gt(0.5),
        pd.Series({at: str(header[at]).endswith(("?", "？")) for at in numbers}),
        pd.Series({at: not GRID_QUESTION.fullmatch(str(header[at])) for at in numbers}),
    ]
    if names := [header[at] for at in numbers if any(trait[at] and trait.mean() < 0.5 for trait in traits)]:
        raise ValueError(
            f"the columns {names} are unlike the others. If they are about the person, pass "
            f"ignore={ignore + names}. If they are items, pass keep={keep + names}."
        )


def _ticked_columns(answers: pd.DataFrame, chosen: Chosen, blank: Any) -> list[int]:
    """Where the answers are words or ticks, the items are the columns that share them."""
    in_columns = pd.Series([word for at in answers for word in answers[at].dropna().unique()]).value_counts()
    words = in_columns.index[in_columns > 1].tolist()
    if words and chosen["rating"] is not False:
        raise ValueError(f"the answers {words[:9]} are not numbers. To count each as seen, pass rating=False.")
    if len(words) > 1 and blank is None:
        choices = " or ".join(f"blank={word!r}" for word in words[:9])
        raise ValueError(f"which answer means not seen? Pass {choices}, or a list of them, or blank=[] if none does.")
    return [at for at in answers if answers[at].isin(words).any()]
