"""Run each answer in a process of its own, under limits, and judge what it returned in another.

This keeps accidents apart. It is no sandbox: the code can do whatever its user can.
"""

import multiprocessing
import os
import pickle
import secrets
import shutil
import subprocess
import sys
import time
from collections import deque
from collections.abc import Mapping, Set
from contextlib import chdir, suppress
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import psutil
from IPython.display import display

from ..definitions import imported_by, needed_for, run
from ..exercises.checking import Outcome, Result, is_unfinished
from ..exercises.registry import find
from .submissions import read_notebook

PASSED_ON = ("PATH", "SYSTEMROOT", "CFREC_DATA", "NUMBA_CACHE_DIR")
ONE_THREAD = dict.fromkeys(("CFREC_THREADS", "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
POLL_SECONDS = 0.01
MEGABYTE = 10**6


class Attempt(NamedTuple):
    exercise: str
    sources: list[str]  # the statements that the answer needs
    modules: dict[str, Path]


class Rules(NamedTuple):
    lessons: list[Path]
    exercises: list[str]
    seed: int
    seconds: float
    megabytes: int
    jobs: int


def results_of(attempts: list[Attempt], rules: Rules, scratch: Path) -> list[Result]:
    """A result for each attempt. The work is done in a new Python that has none of this one's environment."""
    order = scratch / "order.pickle"
    order.write_bytes(pickle.dumps((attempts, rules)))
    environment = {name: os.environ[name] for name in PASSED_ON if name in os.environ} | ONE_THREAD
    environment |= dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(scratch))
    environment |= {"MPLBACKEND": "agg", "TQDM_DISABLE": "1", "PYTHONPATH": str(Path(__file__).parents[2])}
    command = [sys.executable, "-c", f"from {__name__} import supervise; supervise()"]
    ended = subprocess.run(command, cwd=scratch, env=environment, capture_output=True, text=True, errors="replace")
    if ended.returncode:
        raise ValueError((ended.stderr.strip().splitlines() or ["The grading process was stopped."])[-1])
    return pickle.loads((scratch / "results.pickle").read_bytes())


def supervise() -> None:
    scratch = Path.cwd()
    attempts, rules = pickle.loads((scratch / "order.pickle").read_bytes())
    load_own_checks(tuple(rules.lessons))
    for name in rules.exercises:  # made once here, and inherited by every fork
        if not (exercise := find(name)):
            sys.exit(f"The lesson checks {name}, but no exercise of that name is registered. See docs/grading.md.")
        try:
            exercise.cases(rules.seed)
        except Exception as error:
            sys.exit(
                f"The check of {name} failed to make its inputs or right results with seed {rules.seed}: {error!r}"
            )
    folders = [scratch / secrets.token_hex(8) for _ in attempts]
    stopped = _run_all(attempts, folders, rules)
    results = [stopped.get(place) or _judge(each, folders[place], rules) for place, each in enumerate(attempts)]
    (scratch / "results.pickle").write_bytes(pickle.dumps(results))


@cache
def load_own_checks(lessons: tuple[Path, ...]) -> None:
    """Run the instructor's calls of `register`, and their imports of files beside the notebook."""
    for path in lessons:
        statements = read_notebook(path).statements
        beside = {file.stem for file in path.parent.glob("*.py")}
        wanted = [each for each in statements if "register(" in each.source or imported_by(each) & beside]
        sys.path.insert(0, str(path.parent))
        for each in wanted:
            with_name = [*statements[: statements.index(each)], each._replace(binds={"it"})]
            with chdir(path.parent):
                run(needed_for("it", with_name), {"__name__": "__main__"})
        sys.path.pop(0)


def _run_all(attempts: list[Attempt], folders: list[Path], rules: Rules) -> dict[int, Result]:
    """Run them, a few at a time. Returns, by place, the results of those that had to be stopped."""
    # Forking saves the seconds that importing takes, but is safe only on Linux.
    context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    waiting, stopped = deque(enumerate(attempts)), {}
    running: dict[int, tuple[Any, float]] = {}
    while waiting or running:
        while waiting and len(running) < rules.jobs:
            place, attempt = waiting.popleft()
            process = context.Process(target=_attempt, args=(attempt, folders[place], rules))
            process.start()
            running[place] = process, time.monotonic() + rules.seconds
        time.sleep(POLL_SECONDS)
        for place, (process, deadline) in list(running.items()):
            if process.is_alive():
                if not (reason := _limit_passed(process.pid, deadline, rules)):
                    continue
                stopped[place] = Result("wrong", hint=reason)
                _end_children(process.pid)
                process.kill()
            process.join()
            process.close()
            shutil.rmtree(folders[place], ignore_errors=True)
            del running[place]
    return stopped


def _limit_passed(pid: int, deadline: float, rules: Rules) -> str:
    if time.monotonic() > deadline:
        return f"It was stopped after {rules.seconds:g} seconds. Is there a loop that never ends?"
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        used = sum(each.memory_info().rss for each in [process, *process.children(recursive=True)])
        if used > rules.megabytes * MEGABYTE:
            return f"It was stopped for using more than {rules.megabytes:,} MB of memory."
    return ""


def _end_children(pid: int) -> None:
    with suppress(psutil.Error):
        for child in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                child.kill()


def _attempt(attempt: Attempt, folder: Path, rules: Rules) -> None:
    """In the student's process: define the answer, call it on each input, and save what it returned."""
    load_own_checks(tuple(rules.lessons))
    exercise = find(attempt.exercise)
    assert exercise
    folder.mkdir()
    os.chdir(folder)
    sys.path.append(str(folder))
    for name, module in attempt.modules.items():
        shutil.copy(module, folder / name)
    silence = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(silence, stream)

    # As in a notebook, the code is the main module and has a file. A process pool and Numba's cache need that.
    ours, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    namespace = vars(sys.modules["__main__"])
    namespace["display"] = display  # a notebook needs no import for it
    errors = []
    for number, source in enumerate(attempt.sources):
        file = folder / f"statement-{number}.py"
        file.write_text(source, "utf-8")
        try:
            exec(compile(source, file, "exec"), namespace)
        except (Exception, SystemExit) as error:  # as in a notebook, the next cell can still be run
            errors.append(f"`{source.splitlines()[0][:80]}` raised {type(error).__name__}: {error}"[:400])
    answer: Any = namespace.get(attempt.exercise)
    objection = exercise.objection(answer) if callable(answer) else Result("wrong", hint="It could not be defined.")
    outcomes = [] if objection else list(exercise.run(answer, rules.seed))
    sys.modules["__main__"] = ours  # so that nothing is pickled by a name that the judge would not find
    report = objection, list(map(_portable, outcomes)), is_unfinished(answer), errors
    folder.with_suffix(".pickle").write_bytes(pickle.dumps(report))
    _end_children(os.getpid())
    os._exit(0)  # without waiting for a thread that the answer left running


def _portable(outcome: Outcome) -> Outcome:
    try:
        return outcome._replace(value=_picklable(outcome.value))
    except Exception:
        return Outcome(error=f"TypeError: a {type(outcome.value).__name__} of this kind cannot be graded")


def _picklable(value: Any) -> Any:
    """A container that does not pickle, such as a defaultdict with a lambda, becomes a plain one."""
    try:
        pickle.dumps(value)
    except Exception:
        if isinstance(value, Mapping):
            return {_picklable(key): _picklable(each) for key, each in value.items()}
        for kind, plain in [(Set, set), (tuple, tuple), (list, list)]:
            if isinstance(value, kind):
                return plain(map(_picklable, value))
        raise
    return value


def _judge(attempt: Attempt, folder: Path, rules: Rules) -> Result:
    exercise = find(attempt.exercise)
    assert exercise
    try:
        objection, outcomes, unfinished, errors = pickle.loads(folder.with_suffix(".pickle").read_bytes())
        result = objection or exercise.mark(outcomes, unfinished, rules.seed)
    except FileNotFoundError:
        return Result("wrong", hint="It crashed or ended Python before giving a result.")
    except Exception as error:
        return Result("wrong", hint=f"Its result could not be read: {type(error).__name__}: {error}")
    if errors and result.status == "wrong":
        return Result("wrong", result.passed, result.tried, f"{result.hint} First, {errors[0]}".strip(), result.example)
    return result
