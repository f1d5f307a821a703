"""Every exercise's check accepts right answers and no others. Choose one lesson with -k lesson03.

tests/answers/lessonNN.py adds answers written from the prompt alone, in three dicts by the exercise's name:
RIGHT and WRONG list functions or classes, and EQUIVALENT lists parts of the mutated lines that change nothing.
"""

import runpy
from fractions import Fraction
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from mutants import mutants

from cfrec_course import definitions
from cfrec_course.exercises import ModelExercise
from cfrec_course.exercises.registry import all_exercises, by_lesson, find
from cfrec_course.notebooks import exercise_names, lesson_paths, read_lesson, solution_code, tags

TESTS = Path(__file__).parent
RELEASED = runpy.run_path(str(TESTS / "inputs" / "solutions-0.1.0.txt"), run_name="released")
RELEASED = {name: value for name, value in RELEASED.items() if getattr(value, "__module__", "") == "released"}
LESSON_OF = {name: f"lesson{number:02}" for number, found in enumerate(by_lesson(), 1) for name in found}
FRESH_SEED = 2026


@cache
def cells_of(number):
    (path,) = [path for path in lesson_paths() if path.name.startswith(number)]
    return read_lesson(path).cells


def stubs():
    for number in (path.name[:2] for path in lesson_paths()):
        for place, cell in enumerate(cells_of(number)):
            for name in exercise_names(cell) if "exercise" in tags(cell) else []:
                yield pytest.param(name, number, place, id=f"lesson{number}-{name}")


STUBS = list(stubs())
each_exercise = pytest.mark.parametrize("name, number, place", STUBS)


@cache
def statements_before(number, place):
    """What a learner has run who solved every earlier exercise."""
    cells = [cell for cell in cells_of(number)[:place] if "claim" not in tags(cell)]
    sources = [
        solution_code(c) for c in cells if c.cell_type == "code" or "```python" in c.source * ("solution" in tags(c))
    ]
    return [statement for source in sources for statement in definitions.statements_of(source)]


def defined(name, number, place, source):
    namespace = {"__name__": "lesson"}
    statements = statements_before(number, place) + definitions.statements_of(source)
    definitions.run(definitions.needed_for(name, statements), namespace)
    return namespace[name]


def solution(number, place):
    return solution_code(next(cell for cell in cells_of(number)[place:] if "solution" in tags(cell)))


@cache
def answers(number):
    path = TESTS / "answers" / f"lesson{number}.py"
    return runpy.run_path(str(path)) if path.exists() else {}


def listed(kind, name, number):
    return answers(number).get(kind, {}).get(name, [])


def test_checks_and_exercises_pair_up():
    in_lessons = [each.values[0] for each in STUBS]
    assert len(set(in_lessons)) == len(in_lessons)
    assert sum(map(len, by_lesson())) == len(all_exercises())
    assert set(all_exercises()) == {*in_lessons, *RELEASED}


@pytest.mark.parametrize("name", RELEASED, ids=lambda name: f"{LESSON_OF[name]}-{name}")
def test_a_released_solution_is_still_right(name):
    result = find(name).result(RELEASED[name])
    assert result.status == "right", str(result)


@each_exercise
def test_right_answers_pass(name, number, place):
    worked = defined(name, number, place, solution(number, place))
    for answer, seed in [(worked, 0), (worked, FRESH_SEED), *((each, 0) for each in listed("RIGHT", name, number))]:
        result = find(name).result(answer, seed)
        assert result.status == "right", f"{answer.__name__}, seed {seed}: {result}"


@pytest.mark.parametrize("name, seed", [("share_changed", 1019), ("two_stage_scores", 1013), ("MyFactorization", 2034)])
def test_right_answers_pass_on_seeds_that_draw_an_awkward_sample(name, seed):
    for answer in listed("RIGHT", name, LESSON_OF[name][-2:]):
        assert find(name).accepts(answer, seed)


@pytest.mark.parametrize("name, seed", [("cosine", 1000), ("pooled_recall", 1004)])
def test_a_wrong_answer_gains_nothing_from_a_lucky_seed(name, seed):
    assert not find(name).accepts(listed("WRONG", name, LESSON_OF[name][-2:])[0], seed)


def test_no_discounted_scores_tie():
    rng = np.random.default_rng(0)
    for _ in range(100):
        scores, _, discount, _ = find("varied_list").inputs(rng, 120)
        assert discount == 1 or not np.isclose(scores.to_numpy()[:, None] * discount, scores, 0, 1e-9).any()


def test_no_ratio_of_hits_can_land_on_the_share_of_boldest_lam():
    shares = [case.arguments[-1] for case in find("boldest_lam").cases()]
    assert {Fraction(str(share)).denominator for share in shares} == {1, 10_000}


@each_exercise
def test_the_stub_and_wrong_answers_fail(name, number, place):
    exercise = find(name)
    stub = defined(name, number, place, cells_of(number)[place].source)
    assert exercise.result(stub).status == ("untouched" if "..." in cells_of(number)[place].source else "wrong")
    for answer in listed("WRONG", name, number):
        assert not exercise.accepts(answer), answer.__name__
    if not isinstance(exercise, ModelExercise):
        for case in exercise.cases():
            assert not exercise.accepts(lambda *_, pasted=case.wanted: pasted)


@each_exercise
def test_each_known_mistake_gets_its_own_hint(name, number, place):
    exercise = find(name)
    assert exercise.mistakes
    for hint, mistake in exercise.mistakes.items():
        result = exercise.mark(list(exercise.run(mistake)))
        assert (result.status, result.hint) == ("wrong", hint), str(result)


@each_exercise
def test_a_mutated_solution_fails(name, number, place):
    survivors = []
    for line, source in mutants(solution(number, place)):
        if find(name).accepts(defined(name, number, place, source)):
            survivors.append(line)
    equivalent = listed("EQUIVALENT", name, number)
    assert [line for line in survivors if not any(part in line for part in equivalent)] == []
    assert [part for part in equivalent if not any(part in line for line in survivors)] == []
