"""From a folder of submissions to a result for each student and exercise."""

import html
import re
import secrets
import zipfile
from collections import Counter, defaultdict
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import joblib

from ..definitions import Statement, defines_a_function, needed_for
from ..exercises.checking import Result
from ..folders import recorded_names, write_folder
from ..notebooks import exercise_names, lesson_paths, read_lesson, tags
from .open_answers import open_answers
from .report import Marked, page_names, report_files
from .running import Attempt, Rules, results_of
from .submissions import MOODLE, Notebook, Submission, entries_of, read_notebook, read_submissions

CHECKS_OWN_CODE = re.compile(r"\b(cfrec_\w+|course|cf)(\.| import .*)exercises\b")


def grade(source: Path, out: Path, lessons: list[Path], seconds: float, megabytes: int, seed: int | None) -> str:
    """Grade the submissions in a folder or a zip, and write the marks and pages. Returns what happened."""
    if not (seconds > 0 and megabytes > 0 and (seed or 0) >= 0):
        raise ValueError("--seconds and --megabytes must be above 0, and --seed may not be negative.")
    seed = secrets.randbelow(10**9) + 1 if seed is None else seed
    with TemporaryDirectory(prefix="cfrec-grade-", ignore_cleanup_errors=True) as scratch:
        submissions = read_submissions(_unpacked(source, Path(scratch, "unpacked")), out, Path(scratch))
        if not submissions:
            raise ValueError(f"{source} has no submissions.")
        lessons = [path.resolve() for path in lessons or _lessons_handed_in(submissions)]
        names = list(dict.fromkeys(name for path in lessons for name in exercises_of(path)))
        if not names:
            raise ValueError(f"{lessons[0].name} has no exercises: no cell tagged `exercise` calls cf.check.")
        _protect_other_marks(out, submissions, lessons)
        rules = Rules(lessons, names, seed, seconds, megabytes, joblib.cpu_count())
        marked = _mark(submissions, rules, Path(scratch))
    graded = ", ".join(path.name for path in lessons)
    note = write_folder(out, "grade", report_files(marked, f"{graded}, with seed {seed}"))
    flagged = sum(bool(each.problems) for each in marked)
    look = f" {flagged} of them need a look: see {out / 'index.html'}." if flagged else ""
    return f"Graded {len(marked)} submissions of {graded} into {out / 'grades.csv'}.{look}{note}"


def exercises_of(lesson: Path) -> list[str]:
    return [name for cell in read_lesson(lesson).cells if "exercise" in tags(cell) for name in exercise_names(cell)]


def _protect_other_marks(out: Path, submissions: list[Submission], lessons: list[Path]) -> None:
    """Grading again replaces the marks, which is right only for the same class and the same homework."""
    earlier = {name for name in recorded_names(out) if name.startswith("feedback/") and ".new." not in name}
    if not earlier or not (out / "index.html").is_file():
        return
    index = html.unescape((out / "index.html").read_text("utf-8", "replace"))
    graded = re.search(r"submissions of (.*), with seed (\d+)", index)
    again = earlier.intersection(page_names([each.student for each in submissions]))
    if graded and (2 * len(again) <= len(earlier) or not any(path.name in graded[1] for path in lessons)):
        raise ValueError(
            f"{out} holds the marks of other students or another lesson, and they would be lost. "
            f"Choose a new folder. For a late submission, --seed {graded[2]} gives the same inputs."
        )


def _unpacked(source: Path, folder: Path) -> Path:
    if not source.is_file():
        return source.absolute()
    try:
        with zipfile.ZipFile(source) as archive:
            folder.mkdir()
            archive.extractall(folder)
    except zipfile.BadZipFile:
        raise ValueError(f"{source} is neither a folder of submissions nor a whole zip of them.") from None
    match entries_of(folder):
        case [only] if only.is_dir() and not MOODLE.match(only.name):  # the folder itself was zipped
            return only
    return folder


def _lessons_handed_in(submissions: list[Submission]) -> list[Path]:
    """The lesson that most students handed in, and any that at least half as many did."""
    lesson_of = {name: path for path in lesson_paths() for name in exercises_of(path)}
    counts: Counter[Path] = Counter()
    for submission in submissions:
        statements = [each for notebook in submission.notebooks for each in notebook.statements]
        checked = {name for each in statements for name in each.reads if f"check({name})" in each.source}
        names = checked or {name for each in statements for name in each.binds}
        counts.update({lesson_of[name] for name in names & lesson_of.keys()})
    if not counts:
        raise ValueError("No submission has an exercise of the course. Name the lesson or your notebook with --lesson.")
    return sorted(path for path, count in counts.items() if 2 * count >= max(counts.values()))


def _results(
    submissions: list[Submission], stubs: set[str], rules: Rules, scratch: Path
) -> dict[tuple[str, str], list[Result]]:
    """For each student and exercise, a result from each notebook that answers it."""
    found: dict[tuple[str, str], list[Result]] = defaultdict(list)
    tried, attempts = [], []
    for submission, name in product(submissions, rules.exercises):
        for notebook in submission.notebooks:
            statements = _without_stub(name, notebook.statements, stubs)
            needed = needed_for(name, statements)
            if refusal := _refusal(name, needed, notebook):
                found[submission.student, name].append(refusal)
            elif needed:
                above = statements[: max(map(statements.index, needed)) + 1]
                deserves_more = name in notebook.told_right and not _refusal(name, above, notebook)
                attempts.append(Attempt(name, [each.source for each in needed], submission.modules))
                tried.append((submission.student, [each.source for each in above] if deserves_more else []))
    results = results_of(attempts, rules, scratch)

    # An answer that cf.check accepted may rest on something that its names do not show, such as a `global`.
    if doubtful := [at for at, (_, above) in enumerate(tried) if above and results[at].status != "right"]:
        again = results_of([attempts[at]._replace(sources=tried[at][1]) for at in doubtful], rules, scratch)
        for at, result in zip(doubtful, again):
            results[at] = result if result.status == "right" else results[at]
    for (student, _), attempt, result in zip(tried, attempts, results, strict=True):
        found[student, attempt.exercise].append(result)
    return found


def _mark(submissions: list[Submission], rules: Rules, scratch: Path) -> list[Marked]:
    """Of several notebooks that answer one exercise, the best counts."""
    given = [read_notebook(path) for path in rules.lessons]
    lesson = [cell for notebook in given for cell in notebook.cells]
    found = _results(submissions, {each.source for notebook in given for each in notebook.stubs}, rules, scratch)
    marked = []
    for submission in submissions:
        results, problems = {}, list(submission.problems)
        for name in rules.exercises:
            absent = Result("wrong", hint=f"Nothing called {name} was handed in. Was it renamed, or deleted?")
            results[name] = max(found[submission.student, name], key=_merit, default=absent)
        if submission.notebooks and not any(found[submission.student, name] for name in rules.exercises):
            files = ", ".join(notebook.path.name for notebook in submission.notebooks)
            problems.append(f"None of the exercises is in {files}. Is it the wrong file?")
        elif submission.notebooks:
            problems += [f"{name}: {each.hint}" for name, each in results.items() if not each.tried]
        for name, result in results.items():
            if result.status != "right" and any(name in notebook.told_right for notebook in submission.notebooks):
                problems.append(f"{name}: The saved notebook shows it as right, but it failed here.")
        if any(sum(each.status != "untouched" for each in found[submission.student, name]) > 1 for name in results):
            problems.append("Several notebooks answer the same exercise, and the best answer was counted.")
        answers = [pair for notebook in submission.notebooks for pair in open_answers(notebook.cells, lesson).items()]
        longest_last = sorted(answers, key=lambda pair: len(pair[1]))
        marked.append(Marked(submission.student, results, dict(answers) | dict(longest_last), problems))
    return marked


def _without_stub(name: str, statements: list[Statement], stubs: set[str]) -> list[Statement]:
    """An answer in a cell of its own counts, even if the untouched stub is still below it."""
    rest = [each for each in statements if not (name in each.binds and each.source in stubs)]
    return rest if any(name in each.binds and defines_a_function(each.node) for each in rest) else statements


def _refusal(name: str, needed: list[Statement], notebook: Notebook) -> Result | None:
    """Why an answer is not worth running."""
    for source, error in [] if needed else notebook.broken_cells:
        if re.search(rf"\b(def|class) +{name}\b", source):
            return Result("wrong", hint=f"Its cell is not valid Python. {error}")
    if any(CHECKS_OWN_CODE.search(each.source) for each in needed):
        return Result("wrong", hint="It uses the code of the checks, which holds the right results.")
    return None


def _merit(result: Result) -> tuple[bool, bool, int]:
    return result.status == "right", result.status == "wrong", result.passed
