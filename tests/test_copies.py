"""The learner's copy and homework: what they hold, and what opening them again does."""

import json
import shutil
import subprocess
import sys
import tomllib
from hashlib import sha256
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from packaging.requirements import Requirement

from cfrec_course import copies, homework, hosting
from cfrec_course.cli import main
from cfrec_course.folders import RECORD, files_in
from cfrec_course.links import relink
from cfrec_course.notebooks import lesson_paths, read_lesson, tags

LESSON = "03_item_cf.ipynb"


@pytest.fixture(autouse=True)
def launches(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JUPYTER_PATH", "")  # the command changes it
    monkeypatch.setattr("cfrec_course.lab.WARM_UP", "")
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", (launches := []).append)
    return launches


@pytest.fixture
def two_lessons(monkeypatch):
    monkeypatch.setattr(copies, "lesson_paths", lambda: lesson_paths()[0:3:2])


def text(source, *labels):
    return new_markdown_cell(source, metadata={"tags": list(labels)})


def code(source, *labels):
    result = new_output("execute_result", {"text/plain": "SECRET"}, execution_count=1)
    return new_code_cell(source, metadata={"tags": list(labels)}, outputs=[result], execution_count=1)


def dead_links(folder):
    pages = [(path, path.read_text("utf-8")) for path in folder.glob("docs/*.md")]
    for path in lesson_paths(folder):
        pages += [(path, cell.source) for cell in read_lesson(path).cells if cell.cell_type == "markdown"]
    links = []
    for page, source in pages:
        relink(source, lambda target, folder=page.parent: links.append(folder / target))
    assert links
    return [link for link in links if not link.exists()]


def gives_answers_away(folder):
    files = files_in(folder)
    return [name for name in files if "teaching" in name or b"<summary>Solution" in files[name]]


@pytest.mark.usefixtures("two_lessons")
@pytest.mark.parametrize(
    ("words", "folder", "options"),
    [([], "cfrec-lessons", []), (["--port", "1"], "cfrec-lessons", ["--port", "1"]), (["a b", "-y"], "a b", ["-y"])],
)
def test_lab_passes_options_on(words, folder, options, tmp_path, launches):
    main(["lab", *words])
    root, start, *rest = launches[0]
    assert root.endswith(str(tmp_path / folder)) and start.endswith(lesson_paths()[0].name)
    assert rest == options and (tmp_path / folder / LESSON).is_file()


def test_the_learners_copy_has_no_claims_and_no_results(tmp_path, launches):
    main(["copy", "."])
    assert not launches and not dead_links(tmp_path) and not list(tmp_path.rglob("*worked*"))
    for path in lesson_paths():
        cells = read_lesson(tmp_path / path.name).cells
        assert [c.id for c in cells] == [c.id for c in read_lesson(path).cells if "claim" not in tags(c)]
        for cell in cells:
            assert not cell.get("execution_count")
            assert not cell.get("outputs") or cell.source.startswith("%%needs")
            assert cell.metadata.get("jupyter", {}).get("source_hidden", False) == ("hide-input" in tags(cell))


@pytest.mark.parametrize("present", [False, True])
def test_a_cell_that_needs_a_download_keeps_its_result_unless_that_spoils_a_prediction(present, monkeypatch):
    monkeypatch.setattr("cfrec_helpers.has_data", lambda name: present)
    needs = "%%needs gowalla\n1"
    cells = [code(needs), text("?", "predict"), text("Hint"), code("1"), code(needs), text("So."), code(needs)]
    lesson = copies.learners_copy(new_notebook(cells=cells))
    nbformat.validate(lesson)
    assert [len(cell.outputs) for cell in lesson.cells if "outputs" in cell] == [1, 0, 0 if present else 1, 1]


@pytest.mark.usefixtures("two_lessons")
def test_a_copy_that_was_cut_short_is_mended_unless_it_holds_work(tmp_path, capsys):
    main(["copy", "."])
    first, third = lesson_paths(tmp_path)
    whole = first.read_bytes()
    first.write_bytes(whole[:5000])
    third.write_text('{"cells": [{"source": "my wo')
    main(["copy", "."])
    assert first.read_bytes() == whole and third.read_text().endswith("my wo")
    assert f"{LESSON} is damaged" in capsys.readouterr().out


def test_homework_lacks_only_solutions_and_claims_and_has_room_for_answers(tmp_path):
    main(["homework", "--out", "."])
    assert not dead_links(tmp_path) and not gives_answers_away(tmp_path)
    for path in lesson_paths():
        cells = read_lesson(tmp_path / path.name).cells
        wanted = [cell.id for cell in read_lesson(path).cells if not {"solution", "claim"} & set(tags(cell))]
        assert [cell.id for cell in cells if "answer" not in tags(cell)] == wanted
        assert ["answer" in tags(cell) for cell in cells[1:]] == ["open-question" in tags(cell) for cell in cells[:-1]]


def test_homework_holds_the_chosen_lessons_and_lab_restores_no_others(tmp_path, launches):
    main(["homework", "--out", ".", "1", "2"])
    main(["homework", "--out", ".", "3", "04"])
    assert [path.name[:2] for path in lesson_paths(tmp_path)] == ["03", "04"] and not dead_links(tmp_path)
    before = files_in(tmp_path)
    (tmp_path / LESSON).unlink()
    main(["lab", "."])
    assert files_in(tmp_path) == before and launches[0][1].endswith(LESSON)


@pytest.mark.parametrize("place", [".", "week 3"])
@pytest.mark.parametrize("loss", ["nothing", "metadata", "note"])
def test_one_file_of_homework_gains_nothing(place, loss, tmp_path):
    main(["homework", "--out", "made", "3"])
    lesson = read_lesson(tmp_path / "made" / LESSON)
    if loss == "metadata":
        lesson.metadata.clear()
    elif loss == "note":
        del lesson.cells[0]
    (tmp_path / "given" / place).mkdir(parents=True)
    nbformat.write(lesson, tmp_path / "given" / place / "Ana's copy.ipynb")
    main(["lab", "given"])
    assert len(files_in(tmp_path / "given")) == 1


def test_lab_with_no_folder_opens_the_homework_that_it_stands_in(tmp_path, launches):
    main(["homework", "--out", ".", "3"])
    (tmp_path / RECORD).unlink()
    main(["lab"])
    assert launches[0][0].endswith(str(tmp_path)) and not gives_answers_away(tmp_path)


def test_homework_with_a_record_of_format_1_is_restored_without_solutions(tmp_path, monkeypatch):
    monkeypatch.setattr(homework, "lesson_paths", lambda folder=None: [] if folder else lesson_paths()[2:4])
    (tmp_path / LESSON).write_text("as handed out")
    (tmp_path / RECORD).write_text(f"{sha256(b'as handed out').hexdigest()}\nhomework")
    main(["lab", "."])
    assert len(lesson_paths(tmp_path)) == 2 and not gives_answers_away(tmp_path)
    assert (tmp_path / LESSON).read_text() == "as handed out"
    (tmp_path / LESSON).unlink()
    main(["lab", "."])
    assert len(lesson_paths(tmp_path)) == 2 and not gives_answers_away(tmp_path)


@pytest.mark.usefixtures("two_lessons")
def test_homework_does_not_mix_with_lessons_that_have_solutions(tmp_path):
    main(["copy", "."])
    before = files_in(tmp_path)
    with pytest.raises(SystemExit, match="Choose a new folder"):
        main(["homework", "--out", "."])
    assert files_in(tmp_path) == before


def test_an_instructors_own_notebook_of_an_older_format(tmp_path):
    cells = [code("x = 1"), code("SECRET", "solution"), text("![a](a.png)?", "open-question"), text("SECRET", "answer")]
    notebook = new_notebook(cells=cells, metadata={"widgets": {"state": "SECRET"}})
    notebook.nbformat_minor = 2
    for cell in notebook.cells:
        del cell["id"]
    Path("第 1 周.ipynb").write_text(json.dumps(notebook))
    main(["homework", "--out", "out", "第 1 周.ipynb"])
    copy = tmp_path / "out" / "第 1 周.ipynb"
    nbformat.validate(json.loads(copy.read_bytes()))
    assert b"SECRET" not in copy.read_bytes()
    assert [c.source for c in read_lesson(copy).cells] == [
        homework.NOTE,
        "x = 1",
        "![a](a.png)?",
        homework.ANSWER,
    ]


def test_a_solution_without_its_tag_is_refused():
    nbformat.write(new_notebook(cells=[text("<details><summary><b>Solution</b></summary>42</details>")]), "a.ipynb")
    with pytest.raises(SystemExit, match="lacks the tag"):
        main(["homework", "--out", "out", "a.ipynb"])


def test_the_worked_capstone_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(homework, "LESSONS", tmp_path / "notebooks")
    (tmp_path / "instructor").mkdir()
    shutil.copy(lesson_paths()[0], "instructor/worked.ipynb")
    with pytest.raises(SystemExit, match="for instructors"):
        main(["homework", "--out", "out", "instructor/worked.ipynb"])


def test_homework_for_a_repository(tmp_path):
    main(["homework", "--out", ".", "3", "--repo", "https://github.com/a/b.git@v1", "--branch", "week3"])
    links = (tmp_path / "README.md").read_text("utf-8")
    assert f"(https://colab.research.google.com/github/a/b/blob/week3/{LESSON})" in links
    assert f"(https://mybinder.org/v2/gh/a/b/week3?labpath={LESSON})" in links
    assert "(https://codespaces.new/a/b/tree/week3)" in links
    assert (tmp_path / "requirements.txt").read_text() == "cfrec @ git+https://github.com/a/b.git@v1\n"
    setup = next(cell.source for cell in read_lesson(tmp_path / LESSON).cells if cell.cell_type == "code")
    assert '"git+https://github.com/a/b.git@v1"' in setup
    untouched = "import sys; path = sys.path[:]; sys.executable = None\n{}\nassert sys.path == path"
    subprocess.run([sys.executable, "-c", untouched.format(setup)], check=True)  # where the course is installed


@pytest.mark.parametrize(
    "url", ["a/b", "git@github.com:a/b.git", "https://me:secret@github.com/a/b", "https://github.com/a/b/tree/main"]
)
def test_an_address_that_students_could_not_use_is_refused(url):
    with pytest.raises(SystemExit, match="--repo takes"):
        main(["homework", "--out", ".", "--repo", url])


def test_colab_gets_the_versions_that_the_course_asks_for():
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))
    listing = (Path(__file__).parent / "system" / "colab.txt").read_text("ascii")
    colab = dict(line.split("==") for line in listing.splitlines() if "==" in line)
    needs = {line: Requirement(line) for line in project["project"]["dependencies"]}
    unmet = {line for line, need in needs.items() if colab.get(need.name, "0") not in need.specifier}
    for_commands = {"jupyterlab", "latex2mathml"}
    assert {line for line in unmet if needs[line].name not in for_commands} == set(hosting.NOT_ON_COLAB)


def test_relink_leaves_code_and_addresses_alone():
    fixed = "`f[a](b)` [c](https://example.org) [d](#here)\n```\nf[a](b)\n```\n"
    assert (
        relink(fixed + "[`e`](old.md#part) [f](gone) ![g](gone.png)", {"old.md": "new.md"}.get)
        == fixed + "[`e`](new.md#part) f g"
    )
