"""Whose files are whose, and what their notebooks hold."""

import re
import warnings
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

import nbformat

from ..definitions import Statement, statements_of
from ..exercises.checking import RIGHT
from ..notebooks import exercise_names, tags

MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?")
CANVAS = re.compile(r"(?P<name>.+?)_(?:late_)?(?P<id>[1-9]\d*)_[1-9]\d{3,}_(?=.)", re.IGNORECASE)
NOTEBOOKS = (".ipynb", ".ipynb.json", ".ipynb.txt")  # browsers add such endings
MOST_BYTES = 100_000_000


class Cell(NamedTuple):
    source: str
    tags: set[str]


@dataclass
class Notebook:
    path: Path
    statements: list[Statement] = field(default_factory=list)
    stubs: list[Statement] = field(default_factory=list)  # those in cells tagged `exercise`
    broken_cells: list[tuple[str, str]] = field(default_factory=list)  # the source, and why it is not Python
    cells: list[Cell] = field(default_factory=list)
    told_right: set[str] = field(default_factory=set)  # by cf.check, if the stored outputs are to be believed


@dataclass
class Submission:
    student: str
    notebooks: list[Notebook] = field(default_factory=list)
    modules: dict[str, Path] = field(default_factory=dict)  # the student's .py files, by the names they gave them
    problems: list[str] = field(default_factory=list)


def read_submissions(folder: Path, leave_out: Path, scratch: Path) -> list[Submission]:
    """One submission for each folder in this one, or for each student that the files' names tell."""
    files: dict[tuple[str, str], list[Path]] = defaultdict(list)
    for entry, owner in _owners(folder, leave_out):
        files[owner] += _files_in(entry) if entry.is_dir() else [entry]
    namesakes = Counter(name for name, _ in files)
    submissions = []
    for (name, number), paths in files.items():
        submission = Submission(f"{name} ({number})" if namesakes[name] > 1 and number else name)
        _read_files(submission, paths, scratch)
        submissions.append(submission)
    return submissions


def entries_of(folder: Path) -> list[Path]:
    return [entry for entry in sorted(folder.iterdir()) if not _is_hidden(Path(entry.name))]


def _owners(folder: Path, leave_out: Path) -> Iterator[tuple[Path, tuple[str, str]]]:
    """Each student's file or folder, with their name and the platform's number for them."""
    entries = [entry for entry in entries_of(folder) if entry.resolve() != leave_out.resolve()]
    named = _platform_names(entries)
    for entry in entries:
        if entry in named:
            yield entry, named[entry]
        elif entry.is_dir() and _platform_names(entries_of(entry)):  # a whole download, or one section of a class
            yield from _owners(entry, leave_out)
        else:
            yield entry, (_printable(entry.name if entry.is_dir() else entry.stem), "")


def _platform_names(entries: list[Path]) -> dict[Path, tuple[str, str]]:
    """Canvas numbers every file, so a prefix that two files share, as in cs_101_2027_kim, is not from Canvas."""
    canvas = {entry: match for entry in entries if entry.is_file() and (match := CANVAS.match(entry.name))}
    uses = Counter(match[0] for match in canvas.values())
    matches = {entry: match for entry, match in canvas.items() if uses[match[0]] == 1}
    matches |= {entry: match for entry in entries if (match := MOODLE.match(entry.name))}
    return {entry: (_printable(match["name"]), match["id"]) for entry, match in matches.items()}


def _printable(name: str) -> str:
    return name.encode(errors="replace").decode()


def _files_in(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.rglob("*")) if path.is_file() and not _is_hidden(path.relative_to(folder))]


def _unzipped(path: Path, scratch: Path) -> list[Path]:
    """The notebooks and .py files in a student's zip."""
    folder = Path(mkdtemp(dir=scratch))
    with zipfile.ZipFile(path) as archive:
        wanted = [each for each in archive.infolist() if each.filename.lower().endswith((".py", *NOTEBOOKS))]
        if sum(each.file_size for each in wanted) > MOST_BYTES:
            raise ValueError(f"it holds more than {MOST_BYTES // 10**6} MB")
        archive.extractall(folder, wanted)
    return _files_in(folder)


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") or part in ("__MACOSX", "__pycache__") for part in path.parts)


def _read_files(submission: Submission, paths: list[Path], scratch: Path) -> None:
    for path in (waiting := list(paths)):  # grows as it goes
        try:
            if path.suffix == ".py":
                prefix = MOODLE.match(path.name) or CANVAS.match(path.name)
                submission.modules[path.name[prefix.end() if prefix else 0 :]] = path
            elif path.suffix.lower() == ".zip":
                waiting += _unzipped(path, scratch)
            elif path.name.lower().endswith(NOTEBOOKS):
                submission.notebooks.append(read_notebook(path))
        except Exception as error:  # a damaged file can fail in any way
            submission.problems.append(f"{path.name} is damaged, or is not a notebook: {str(error)[:120]}")
    if not submission.notebooks and not submission.problems:
        found = ", ".join(path.name for path in paths[:5]) or "nothing"
        submission.problems.append(f"There is no notebook (.ipynb). Found {found}.")


def read_notebook(path: Path) -> Notebook:
    """The code and the text, and what cf.check said."""
    if path.stat().st_size > MOST_BYTES:
        raise ValueError(f"it is larger than {MOST_BYTES // 10**6} MB")
    notebook = Notebook(path)
    with warnings.catch_warnings(action="ignore"):
        for cell in nbformat.reads(path.read_text("utf-8-sig"), as_version=4).cells:
            notebook.cells.append(Cell(cell.source.strip(), set(tags(cell))))
            if cell.cell_type == "code":
                if str(cell.get("outputs")).count(RIGHT) >= len(exercise_names(cell)):
                    notebook.told_right.update(exercise_names(cell))
                try:
                    statements = statements_of(cell.source)
                    notebook.statements += statements
                    notebook.stubs += statements if "exercise" in tags(cell) else []
                except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
                    notebook.broken_cells.append((cell.source, f"{type(error).__name__}: {error}"))
    return notebook
