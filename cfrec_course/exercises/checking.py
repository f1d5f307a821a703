"""Try a learner's function on generated inputs, and name the likely mistake."""

import contextlib
import copy
import inspect
import io
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from types import CodeType, FunctionType
from typing import Any, Literal, NamedTuple

import numpy as np

from .comparing import same, shown

Function = Callable[..., Any]
Arguments = tuple[Any, ...]
Status = Literal["right", "wrong", "untouched"]

RIGHT, WRONG = "✓ Right", "✗ Not yet."
UNTOUCHED = "Your turn: replace the ... with your code, and run this cell again."
SIZES = (2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 5, 5, 5, 6, 6, 8, 8, 10, 12, 16, 24, 40, 120)


@dataclass(frozen=True)
class Result:
    """What a check found. Printed, it is what the learner reads."""

    status: Status
    passed: int = 0
    tried: int = 0
    hint: str = ""
    example: str = ""  # the smallest input that fails, with both results

    def __str__(self) -> str:
        if self.status == "right":
            return f"{RIGHT} on all {self.tried} inputs."
        if self.status == "untouched":
            return UNTOUCHED
        return f"{WRONG} {self.hint}".strip() + f"\n\n{self.example}".rstrip()


class Outcome(NamedTuple):
    """What came of one call."""

    value: Any = None
    error: str = ""
    printed: bool = False


class Case(NamedTuple):
    arguments: Arguments
    wanted: Any


@dataclass(repr=False, eq=False, kw_only=True)
class Check:
    """What a function's check and a model's have in common. Running and marking are apart, for grading."""

    mistakes: Mapping[str, Function] = field(default_factory=dict)
    without: Sequence[str] = ()
    _cases: dict[int, list[Case]] = field(default_factory=dict, init=False)

    def make_cases(self, rng: np.random.Generator) -> Iterator[Case]:
        raise NotImplementedError

    def call(self, answer: Function, arguments: Arguments) -> Any:
        raise NotImplementedError

    def agrees(self, got: Any, case: Case) -> bool:
        raise NotImplementedError

    def describe(self, outcome: Outcome, case: Case) -> str:
        raise NotImplementedError

    def cases(self, seed: int = 0) -> list[Case]:
        """Seed 0 gives those of cf.check. Another adds its own, so that no luck can pass what cf.check refuses."""
        if seed not in self._cases:
            usual = self.cases() if seed else []
            with warnings.catch_warnings(action="ignore"):
                self._cases[seed] = [*usual, *self.make_cases(np.random.default_rng(seed))]
        return self._cases[seed]

    def result(self, answer: Function, seed: int = 0) -> Result:
        """Judge an answer. Another seed adds other inputs."""
        return self.objection(answer) or self.mark(list(self.run(answer, seed)), is_unfinished(answer), seed)

    def accepts(self, answer: Function, seed: int = 0) -> bool:
        """Whether the answer is right. Quicker than `result`, since it stops at the first failure."""
        return not self.objection(answer) and all(map(self._passes, self.run(answer, seed), self.cases(seed)))

    def objection(self, answer: Function) -> Result | None:
        """What is wrong with an answer whatever it returns."""
        for name in _names_used(answer).intersection(self.forbidden()):
            return Result("wrong", hint=f"Write it without {name}, which would do the exercise for you.")
        return None

    def forbidden(self) -> set[str]:
        return set(self.without)

    def run(self, answer: Function, seed: int = 0) -> Iterator[Outcome]:
        for case in self.cases(seed):
            arguments, screen = copy.deepcopy(case.arguments), io.StringIO()
            try:
                with warnings.catch_warnings(action="ignore"), contextlib.redirect_stdout(screen):
                    value = self.call(answer, arguments)
                    outcome = Outcome(list(value) if isinstance(value, Iterator) else value, "", screen.tell() > 0)
            except (Exception, SystemExit) as error:  # a wrong answer must not stop Run All
                outcome = Outcome(error=f"{type(error).__name__}: {error}"[:600])
            yield outcome

    def mark(self, outcomes: Sequence[Outcome], unfinished: bool = False, seed: int = 0) -> Result:
        cases = self.cases(seed)
        failures = [pair for pair in zip(outcomes, cases, strict=True) if not self._passes(*pair)]
        counts = len(cases) - len(failures), len(cases)
        if not failures:
            return Result("right", *counts)
        if unfinished and all(each.error or each.value is None or each.value is ... for each in outcomes):
            return Result("untouched", *counts)
        example = min((self.describe(*pair) for pair in failures[:8]), key=len)
        return Result("wrong", *counts, self._hint(outcomes, seed), example)

    def _passes(self, outcome: Outcome, case: Case) -> bool:
        try:
            return not outcome.error and bool(self.agrees(outcome.value, case))
        except Exception:  # a judge need not foresee every shape of a wrong result
            return False

    def _hint(self, outcomes: Sequence[Outcome], seed: int) -> str:
        if all(each.value is None and not each.error for each in outcomes):
            if any(each.printed for each in outcomes):
                return "Your function prints its result. Hand it back with return instead."
            return "Your function returns nothing. End it with return and the result."
        for hint, mistake in self.mistakes.items():
            if all(map(self._alike, outcomes, self.run(mistake, seed), self.cases(seed))):
                return hint
        return ""

    def _alike(self, outcome: Outcome, other: Outcome, case: Case) -> bool:
        if outcome.error or other.error:
            return outcome.error == other.error
        return same(outcome.value, other.value)


@dataclass(repr=False, eq=False)
class Exercise(Check):
    """The check of a function.

    inputs(rng, size): the arguments of one call, as a tuple. `generate` has the usual ones.
    reference: gives the right result. Its parameters' names are shown with a failing input. State the truth in
        another way than the worked solution does, best through the helper or a library: each then tests the other.
    mistakes: hints, each with a function that deserves it. One is given only if the results match on every input.
    examples: fixed arguments to try as well, such as the film club, or a case too rare to be drawn.
    judge(got, wanted, *arguments): replaces `same` where several results are right, as with ties.
    use(answer, *arguments): replaces the plain call, as to fit a class and measure it.
    sizes: one input is drawn for each. Give fewer if a call is slow.
    without: names that the answer may not use, such as the helper that does the whole job.
    """

    inputs: Callable[[np.random.Generator, int], Arguments]
    reference: Function
    _: KW_ONLY
    examples: Sequence[Arguments] = ()
    judge: Callable[..., bool] | None = None
    use: Function | None = None
    sizes: Sequence[int] = SIZES

    def make_cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for arguments in [*self.examples, *(self.inputs(rng, size) for size in self.sizes)]:
            if not isinstance(arguments, tuple):
                raise TypeError("An exercise's inputs must be a tuple of arguments, such as (ratings,).")
            yield Case(arguments, self.reference(*copy.deepcopy(arguments)))

    def call(self, answer: Function, arguments: Arguments) -> Any:
        return self.use(answer, *arguments) if self.use else answer(*arguments)

    def agrees(self, got: Any, case: Case) -> bool:
        return self.judge(got, case.wanted, *case.arguments) if self.judge else same(got, case.wanted)

    def describe(self, outcome: Outcome, case: Case) -> str:
        names = [*inspect.signature(self.reference).parameters, *["..."] * len(case.arguments)]
        given = "".join(f"\n  {name} ={shown(value)}" for name, value in zip(names, case.arguments))
        yours = f"raised {outcome.error}" if outcome.error else f"gave{shown(outcome.value)}"
        right = "a right result" if self.judge else "the right result"
        return f"Given{given}\nyour function {yours}\nand {right} is{shown(case.wanted)}"


def is_unfinished(answer: Function) -> bool:
    """Whether a stub's ... is still there, or nothing has been written."""
    codes = [code for function in _functions_of(answer) for code in _with_inner_code(function.__code__)]
    blank = (lambda: None).__code__.co_code
    return all(code.co_code == blank for code in codes) or any(c is ... for code in codes for c in code.co_consts)


def _names_used(answer: Function) -> set[str]:
    """The names in an answer's code, and in that of the learner's other functions that it calls."""
    functions, names = _functions_of(answer), set[str]()
    for function in functions:  # grows as it goes
        new = {name for code in _with_inner_code(function.__code__) for name in code.co_names} - names
        names |= new
        called = [inner for name in new for inner in _functions_of(function.__globals__.get(name))]
        functions += [each for each in called if each.__module__ == function.__module__]
    return names


def _functions_of(answer: Any) -> list[FunctionType]:
    """The function itself, or the methods that the learner wrote for a class, without their decorators."""
    members = [answer]
    if isinstance(answer, type):
        members = [each for parent in answer.__mro__ for each in vars(parent).values()]
    functions = [inspect.unwrap(each) for each in members if callable(each) and not isinstance(each, type)]
    return [each for each in functions if isinstance(each, FunctionType) and each.__module__ == answer.__module__]


def _with_inner_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_inner_code(constant)
