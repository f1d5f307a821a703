"""`cfrec grade`, on made-up submissions that are right, wrong, broken or dishonest."""

import csv
import pickle
import shutil
from collections import defaultdict, namedtuple

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from cfrec_course.cli import main
from cfrec_course.definitions import needed_for, statements_of
from cfrec_course.exercises.checking import Outcome
from cfrec_course.exercises.registry import find
from cfrec_course.grading.open_answers import open_answers
from cfrec_course.grading.running import _portable
from cfrec_course.grading.submissions import Cell, read_submissions
from cfrec_course.homework import ANSWER, homework_copy
from cfrec_course.notebooks import lesson_paths, read_lesson, tags

IMPORTS = "import numpy as np\nimport cfrec_course as course\nimport cfrec_helpers as cf"
FORMULA = "x @ y / np.sqrt(x.sum() * y.sum())"
COSINE = f"def cosine(x, y):\n    return {FORMULA}\ncf.check(cosine)"
SCORES = "def item_cf_scores(history, W):\n    return W.loc[history].sum().drop(history)\ncf.check(item_cf_scores)"
FORMULA_AS_NAME = "=1+1"


def cosine_that(*lines):
    return "def cosine(x, y):\n" + "".join(f"    {line}\n" for line in lines) + "cf.check(cosine)"


# What stands in place of a right cosine, its mark, and what the feedback must say. Each also has right SCORES.
STUDENTS = {
    "right": ([COSINE], 1, "Right on 52 of 52"),
    "untouched": ([cosine_that("return ...")], 0, "Not attempted"),
    "jaccard": ([cosine_that("return x @ y / (x | y).sum()")], 0, "This is Jaccard"),
    "prints": ([cosine_that(f"print({FORMULA})")], 0, "prints its result"),
    "raises": ([cosine_that("return 1 / 0")], 0, "ZeroDivisionError"),
    "asks": ([cosine_that("return float(input())")], 0, "EOFError"),
    "loops": ([cosine_that("while True: pass")], 0, "stopped after 4 seconds"),
    "hog": ([cosine_that("kept = [np.ones(10**6) for _ in range(150)]", "while True: pass")], 0, "more than 600 MB"),
    "quits": ([cosine_that("import os", "os._exit(1)")], 0, "crashed"),
    "renamed": ([COSINE.replace("cosine", "my_cosine")], 0, "renamed"),
    "typo": ([COSINE.replace(":", "")], 0, "not valid Python"),
    "no import": (["import no_such_module as m", cosine_that("return m.f(x)")], 0, "ModuleNotFoundError"),
    "messy": (["!no_such_command", "while True: pass", "def (", "1 / 0", "%%time\n" + COSINE, "cosine = 3"], 1, ""),
    "out of order": ([cosine_that("return helper(x, y)"), f"def helper(x, y): return {FORMULA}"], 1, ""),
    "above stub": ([COSINE, cosine_that("return ...")], 1, ""),
    "displays": ([cosine_that("display(x)", f"return {FORMULA}")], 1, ""),
    "own module": (["from mine import cosine"], 1, ""),
    "reads secret": ([cosine_that("import os", "raise KeyError(os.environ.get('SECRET'))")], 0, "KeyError: None"),
    "numba": (
        ["import numba\n@numba.njit(cache=True)\ndef f(c): return c", cosine_that(f"return f({FORMULA})")],
        1,
        "",
    ),
    "pickles": (["import pickle\ndef f(): pass", cosine_that("pickle.dumps(f)", f"return {FORMULA}")], 1, ""),
    "global": (
        [
            "def set_up():\n    global root\n    root = np.sqrt\nset_up()",
            new_code_cell(COSINE.replace("np.sqrt", "root"), outputs=[new_output("stream", text="✓ Right")]),
        ],
        1,
        "",
    ),
    "writes": ([cosine_that("open('left.txt', 'w').close()", f"return {FORMULA}")], 1, ""),
    "fakes check": (["cf.check = lambda f: print('✓ Right')", cosine_that("return 0.5")], 0, ""),
    "fakes equality": ([cosine_that("np.allclose = lambda *a, **k: True", "return 0.5")], 0, ""),
    "borrows": (["from cfrec_course.exercises.registry import find", "cosine = find('cosine').reference"], 0, "checks"),
    FORMULA_AS_NAME: ([cosine_that("raise ValueError('<script>')")], 0, "&lt;script&gt;"),
}


def write_notebook(path, *cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    nbformat.write(new_notebook(cells=cells), path)


def grades(folder):
    with open(folder / "grades.csv", encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def open_question(answer):
    question = new_markdown_cell("Why?", metadata={"tags": ["open-question"]})
    return question, new_markdown_cell(answer, metadata={"tags": ["answer"]})


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    home = tmp_path_factory.mktemp("class")
    handed_in = home / "in"
    table = {
        (*case.arguments[0].tolist(), *case.arguments[1].tolist()): float(case.wanted)
        for case in find("cosine").cases()
    }
    look_up = new_code_cell(cosine_that(f"return {table}[(*x, *y)]"), outputs=[new_output("stream", text="✓ Right")])
    for student, (cells, _, _) in (STUDENTS | {"look-up": ([look_up], 0, "")}).items():
        answer = "<img src=x> Genres." if student == "right" else ANSWER
        write_notebook(handed_in / student / "03.ipynb", IMPORTS, *cells, SCORES, *open_question(answer))
    (handed_in / "own module" / "mine.py").write_text(f"import numpy as np\ndef cosine(x, y): return {FORMULA}")
    write_notebook(handed_in / "right" / "an untouched copy.ipynb", IMPORTS, cosine_that("return ..."))
    write_notebook(handed_in / "wrong lesson.ipynb", "def film_bias(): ...\ncf.check(film_bias)")
    (handed_in / "cut off.ipynb").write_bytes((handed_in / "right" / "03.ipynb").read_bytes()[:300])
    (handed_in / "only pdf.pdf").write_bytes(b"%PDF")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SECRET", "made up")
        patch.chdir(home)
        main(["grade", "in", "--out", "out", "--seconds", "4", "--megabytes", "600"])
    return home / "out"


@pytest.mark.parametrize("student", STUDENTS)
def test_a_fault_costs_one_exercise_and_is_explained(out, student):
    _, mark, reason = STUDENTS[student]
    row = grades(out)["'=1+1" if student == FORMULA_AS_NAME else student]
    assert (row["cosine"], row["item_cf_scores"], row["total"]) == (str(mark), "1", str(mark + 1))
    page = "1-1" if student == FORMULA_AS_NAME else student.replace(" ", "-")
    assert reason in (out / "feedback" / f"{page}.html").read_text("utf8")


def test_the_inputs_are_fresh_and_stored_outputs_count_for_nothing(out):
    assert grades(out)["look-up"]["cosine"] == "0"
    assert (out / "index.html").read_text("utf8").count("cosine: The saved notebook shows it as right") == 1


def test_a_container_that_does_not_pickle_is_graded_by_its_content():
    pair = namedtuple("pair", "keys counts")({1: 2}.keys(), defaultdict(lambda: 0, a=[1]))
    assert pickle.loads(pickle.dumps(_portable(Outcome(pair)))).value == ({1}, {"a": [1]})
    assert "cannot be graded" in _portable(Outcome([lambda: 0])).error


def test_a_bad_file_costs_one_student_and_is_listed(out):
    assert (
        ",".join(grades(out)["right"])
        == "student,cosine,item_cf_scores,because_you_watched,share_changed,MyItemCF,total"
    )
    assert [grades(out)[student]["total"] for student in ("wrong lesson", "cut off", "only pdf")] == ["0"] * 3
    index = (out / "index.html").read_text("utf8")
    assert all(reason in index for reason in ("wrong file", "cut off.ipynb is damaged", "Found only pdf.pdf"))
    assert not list(out.parent.rglob("left.txt"))


def test_open_answers_are_gathered_as_text(out):
    index = (out / "index.html").read_text("utf8")
    assert index.count("<blockquote>") == 1 and "&lt;img src=x&gt; Genres." in index


def test_the_names_that_platforms_give(tmp_path):
    for name in [
        "Zoë Li_101_assignsubmission_file_03_item_cf.ipynb",
        "Zoë Li_101_assignsubmission_file_04_user_cf.ipynb",
        "Sam Roe_102_assignsubmission_file/03_item_cf.ipynb",
        "Sam Roe_103_assignsubmission_file_/03_item_cf.ipynb",
        "doejo_2001_777001_03_item_cf-1.ipynb",
        "poeal_LATE_2002_777002_03_item_cf.ipynb",
        "kim/work/03_item_cf.ipynb",
        "kim/work/.ipynb_checkpoints/03_item_cf-checkpoint.ipynb",
        "__MACOSX/kim/03_item_cf.ipynb",
    ]:
        write_notebook(tmp_path / name, "1")
    found = {each.student: len(each.notebooks) for each in read_submissions(tmp_path, tmp_path / "out", tmp_path)}
    assert found == {"Zoë Li": 2, "Sam Roe (102)": 1, "Sam Roe (103)": 1, "doejo": 1, "poeal": 1, "kim": 1}


@pytest.mark.parametrize(
    "names, students",
    [
        (["hw_2027_01_kim", "hw_2027_02_bob"], ["hw_2027_01_kim", "hw_2027_02_bob"]),
        (["cs_101_2027_bob", "cs_101_2027_kim"], ["cs_101_2027_bob", "cs_101_2027_kim"]),
        (["de_la_cruz_7_7001_03", "de_la_cruz_7_7002_04"], ["de_la_cruz"]),
        (["a/bob_1_7001_03", "a/kim_2_7002_03", "b/Al_3_assignsubmission_file/03"], ["bob", "kim", "Al"]),
    ],
)
def test_two_students_are_never_taken_for_one(tmp_path, names, students):
    for name in names:
        write_notebook(tmp_path / f"{name}.ipynb", "1")
    assert [each.student for each in read_submissions(tmp_path, tmp_path / "out", tmp_path)] == students


def test_a_students_zip_is_opened_and_their_modules_get_their_names_back(tmp_path):
    write_notebook(tmp_path / "work" / "week" / "03.ipynb", "1")
    shutil.make_archive(tmp_path / "in" / "al_1_7001_work", "zip", tmp_path / "work")
    for name in ("al_1_7002_my_code.py", "Bo_2_assignsubmission_file_my_code.py", "cy.zip"):
        (tmp_path / "in" / name).write_text("1")
    bo, al, cy = read_submissions(tmp_path / "in", tmp_path / "out", tmp_path)
    assert len(al.notebooks) == 1 and list(al.modules) == list(bo.modules) == ["my_code.py"]
    assert "cy.zip is damaged" in cy.problems[0]


@pytest.mark.parametrize("written", [["Why?", "Mine."], ["Why?", ANSWER, "Back", "Mine."], ["Why?\n\nMine.", ANSWER]])
def test_an_open_answer_is_found_in_any_cell_and_without_tags(written):
    lesson = [Cell("Why?", {"open-question"}), Cell("[Back](02.ipynb)", set()), Cell("## More", set())]
    cells = [Cell(text, set()) for text in [*written, "## More", "A note to myself."]]
    assert open_answers(cells, lesson) == {"Why?": "Mine."}


@pytest.mark.parametrize("path", lesson_paths(), ids=lambda path: path.stem)
def test_untouched_homework_has_no_open_answers(path):
    copy, lesson = (
        [Cell(cell.source.strip(), set(tags(cell))) for cell in each.cells]
        for each in (homework_copy(path), read_lesson(path))
    )
    assert not any(open_answers(copy, lesson).values())


def test_a_late_submission_or_another_week_does_not_replace_the_marks(out, tmp_path):
    write_notebook(tmp_path / "right.ipynb", IMPORTS, COSINE)
    before = grades(out)
    for arguments in ([str(tmp_path)], [str(out.parent / "in"), "--lesson", "4"]):
        with pytest.raises(SystemExit, match=r"would be lost.*--seed \d+"):
            main(["grade", *arguments, "--out", str(out)])
    assert grades(out) == before


def test_an_instructors_own_exercises_from_a_zip(tmp_path):
    start = "from cfrec_course.exercises import Exercise, generate, register\n"
    (tmp_path / "my_checks.py").write_text(start + "register(double=Exercise(lambda rng, n: (n,), lambda n: 2 * n))")
    own = start + "def count(t): return len(t)\nregister(rows=Exercise(lambda *a: (generate.ratings(*a),), count))"
    stubs = [new_code_cell(f"cf.check({name})", metadata={"tags": ["exercise"]}) for name in ("double", "rows")]
    write_notebook(tmp_path / "mine.ipynb", "import my_checks", own, "raise SystemExit", *stubs)
    write_notebook(tmp_path / "in" / "a.ipynb", own, "def double(n): return n + n", "rows = lambda t: t.shape[0]")
    write_notebook(tmp_path / "in" / "b.ipynb", own.replace("len(t)", "1"), "def rows(t): return 1")
    archive = shutil.make_archive(tmp_path / "download", "zip", tmp_path, "in")
    main(["grade", archive, "--out", str(tmp_path / "out"), "--lesson", str(tmp_path / "mine.ipynb")])
    assert [list(row.values()) for row in grades(tmp_path / "out").values()] == [
        ["a", "1", "1", "2"],
        ["b", "0", "0", "0"],
    ]


@pytest.mark.parametrize("name, error", [("none", "No such file"), ("empty", "no submissions"), ("a.txt", "neither")])
def test_what_is_no_folder_of_submissions(tmp_path, name, error):
    (tmp_path / "empty").mkdir()
    (tmp_path / "a.txt").write_text("text")
    with pytest.raises(SystemExit, match=error):
        main(["grade", str(tmp_path / name), "--out", str(tmp_path / "out")])
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "code, kept",
    [
        ("a = 1; b = 2; c = 3; a = b; f = lambda: a", "b = 2; a = b; f = lambda: a"),
        ("a = {}; a[1] = 2; print(a); a.pop(1); f = lambda: a", "a = {}; a[1] = 2; a.pop(1); f = lambda: a"),
        ("a = 1; a += 1; x = 5; f = lambda x: [a for y in x]", "a = 1; a += 1; f = lambda x: [a for y in x]"),
        ("a = 1; b = [a for a in ()]; f = lambda: a", "a = 1; f = lambda: a"),
        ("import os; os.abort(); f = lambda: os", "import os; f = lambda: os"),
        ("from math import *; f = lambda: pi", "from math import *; f = lambda: pi"),
        ("f = lambda: a; a = 1; check(f); a = 2", "f = lambda: a; a = 1"),
        ("g = 1", ""),
    ],
)
def test_only_what_an_answer_needs_is_run(code, kept):
    assert "; ".join(each.source for each in needed_for("f", statements_of(code))) == kept


@pytest.mark.parametrize("made", ["[x + y for x in z]", "{x + y for x in z}", "{x: y for x in z}", "[y for z in z]"])
def test_a_comprehensions_own_names_are_neither_read_nor_set(made):
    (statement,) = statements_of(f"result = {made}")
    assert (statement.binds, statement.reads) == ({"result"}, {"y", "z"})
