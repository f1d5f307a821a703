"""From a notebook to slides, short of a browser: see tests/system/test_slides.py for that."""

import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from cfrec_course.cli import main
from cfrec_course.deck import page
from cfrec_course.notebooks import lesson_paths, read_lesson, tags
from cfrec_course.slides import LECTURE
from cfrec_course.talk import Talk

PICTURE = new_output("display_data", {"image/png": "AAAA"})


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JUPYTER_PATH", "")  # the command changes it


def text(source, *tags):
    return new_markdown_cell(source, metadata={"tags": list(tags)})


def code(source, *tags, prints="", figure=False):
    outputs = [new_output("stream", text=prints)] * bool(prints) + [PICTURE] * figure
    return new_code_cell(source, outputs=outputs, metadata={"tags": list(tags)})


def outline(*cells):
    """Each slide as its kind, heading, what each column shows, and notes."""

    def shown(cell):
        return "|".join(filter(None, [cell.source, *(out.get("text", "figure") for out in cell.get("outputs", []))]))

    slides = Talk(new_notebook(cells=list(cells))).slides
    return [(s.kind, s.heading, [list(map(shown, column)) for column in s.columns], s.notes) for s in slides]


def test_tags_decide_in_any_language():
    assert outline(
        text("Avant."),
        text("# Titre\n\nBonjour.\n\nVous saurez :\n\n- un but"),
        text("## Idée\n\nÀ dire."),
        text("$$x$$", "slide"),
        code("assert secret", "claim", "slide"),
        code("unseen", prints="0"),
        text("Combien ?", "predict"),
        code("answer", prints="42"),
        code("cosmetics", "hide-input", "slide", prints="1"),
        code("%%needs gowalla\nplot()", "slide", figure=True),
        text("> **Predict.** An English phrase alone does nothing."),
        text("### À vous\n\nÉcrivez f.", "exercise"),
        code("def f(x):\n    return ...\n\n\ncf.check(f)", "exercise", prints="Your turn"),
        text("secret", "solution"),
        text("La suite", "slide"),
    ) == [
        ("title", "Titre", [[]], ["Avant.", "Bonjour."]),
        ("text", "Titre", [["Vous saurez :\n\n- un but"]], ["Bonjour."]),
        ("text", "Idée", [["$$x$$"]], ["À dire."]),
        ("predict", "", [["0", "Combien ?"]], []),
        ("code", "Idée", [["answer|42"]], []),
        ("output", "Idée", [["1"]], []),
        ("code", "Idée", [["plot()"]], ["> **Predict.** An English phrase alone does nothing."]),
        ("figure", "", [["figure"]], ["> **Predict.** An English phrase alone does nothing."]),
        ("exercise", "À vous", [["Écrivez f.", "def f(x):\n    return ..."]], []),
        ("text", "Idée", [["La suite"]], []),
    ]


def test_a_slide_with_no_prose_below_it_borrows_from_its_own_section():
    def notes(*cells):
        return [slide[3] for slide in outline(*cells)]

    table, plot = code("t", "slide", prints="1"), code("p", "slide", figure=True)
    others = code("u", "slide"), text("## B"), code("v", "slide")
    assert notes(table, text("Old.\n\nNext."), *others) == [["Old.", "Next."], ["Next."], []]
    assert notes(text("Which?", "predict"), plot, text("A.")) == [["*After the guesses:* A."], ["A."], ["A."]]
    assert notes(text("Which?", "predict"), text("## B"), table, text("Other.")) == [[], ["Other."]]
    recall = text("Two?\n\n<details><summary>1</summary>✗ Less.</details><details><summary>2</summary>✓ Yes.</details>")
    recall.metadata.tags = ["recall"]
    assert notes(recall) == [["✗ <b>1</b><br>Less.", "✓ <b>2</b><br>Yes."]]


def test_a_cell_can_join_the_slide_before_it():
    cells = [text("Which?", "predict"), code("a", "slide-beside", figure=True), text("A key", "slide-below")]
    assert outline(*cells, code("b", prints="This one")) == [
        ("predict", "", [["Which?"], ["figure", "A key"]], []),
        ("code", "", [["b|This one"]], []),
    ]


def test_a_prediction_repeats_what_led_to_it():
    table, plot, ask = code("t", prints="1 2"), code("p", figure=True), text("Which?", "predict")

    def last(*cells):
        return outline(text("## A"), *cells)[-1][2]

    assert last(text("Old."), table, text("Set-up."), ask) == [["1 2", "Set-up.", "Which?"]]
    assert last(table, plot, ask) == [["Which?"], ["figure"]]
    assert last(plot, text("Old."), text("## B"), ask) == [["Which?"]]
    assert last(code("p", "for-predict", figure=True), text("## B"), table, ask) == [["Which?"], ["figure"]]
    assert last(code("a = 1", "for-predict"), ask) == [["a = 1", "Which?"]]
    assert last(text("See:\n\n| a |", "for-predict"), table, ask) == [["| a |", "Which?"]]
    true = new_code_cell("a == b", outputs=[new_output("execute_result", {"text/plain": "True"})])
    assert last(table, true, ask) == [["1 2", "Which?"]]
    assert last(plot, text("Said."), text("Which?", "predict", "slide")) == [["Which?"]]
    assert last(plot, ask, code("t", "slide-below", prints="3")) == [["Which?", "3"]]


def test_long_code_is_cut_at_blank_lines():
    paragraph = "\n".join(["x = 1"] * 9)
    assert [slide[2] for slide in outline(code(f"{paragraph}\n\n{paragraph}", "slide"))] == [[[paragraph]]] * 2


@pytest.mark.parametrize("path", [*lesson_paths(), LECTURE], ids=lambda path: path.stem)
def test_a_deck_has_every_figure_and_question_and_no_solution_or_claim(path):
    lesson = read_lesson(path)
    for cell in lesson.cells:
        if {"solution", "claim"} & set(tags(cell)):
            cell.source += "\n\nSECRET"
    html = page(Talk(lesson).slides, "", path.parent)
    outputs = [output for cell in lesson.cells for output in cell.get("outputs", [])]
    assert all(output.data["image/png"].strip() in html for output in outputs if "image/png" in output.get("data", {}))
    for tag in ("predict", "recall", "open-question"):
        assert html.count(f'"slide {tag}-slide"') == sum(tag in tags(cell) for cell in lesson.cells)
    assert not re.search(r"</summary>\s*</details>", html)  # a reason that fell out of its option
    assert not re.search(r'SECRET|%%needs(?!</code>)|bad-math|(src|<link[^>]*href)="(?!data:)', html)
    assert not re.findall(r"<m[io][^>]*>\\[a-zA-Z]+", html)  # a LaTeX command that was not understood


def test_your_own_notebook_takes_its_pictures_along_and_spares_your_files(tmp_path, capsys):
    (tmp_path / "dot.png").write_bytes(b"dot")
    cells = [text("# A & B"), text("![a dot](dot.png) [more](other.ipynb) $x^2$ $\\left($", "slide")]
    nbformat.write(new_notebook(cells=[*cells, code("x", "slide-output", prints="<b>id</b>")]), "mine.ipynb")
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "mine.html").write_text("my own page")
    main(["slides", "--out", "out", "--offline", "mine.ipynb"])
    assert (tmp_path / "out" / "mine.html").read_text() == "my own page" and "Kept" in capsys.readouterr().out
    assert {path.name for path in tmp_path.glob("out/[!.]*")} == {"mine.html", "mine.new.html"}
    html = (tmp_path / "out" / "mine.new.html").read_text("utf-8")
    for part in ["<title>A &amp; B", "data:image/png;base64,ZG90", "<msup>", "bad-math", "&lt;b&gt;id"]:
        assert part in html
    assert "other.ipynb" not in html


@pytest.mark.parametrize("content", [None, "not a notebook", "[]", nbformat.writes(new_notebook())])
def test_a_notebook_that_cannot_be_shown_is_named(tmp_path, content):
    if content:
        (tmp_path / "mine.ipynb").write_text(content)
    with pytest.raises(SystemExit, match=r"mine\.ipynb"):
        main(["slides", "--out", "out", "mine.ipynb"])
    assert not (tmp_path / "out").exists()


def test_the_lecture_has_notes_of_its_own_on_every_slide_and_options_in_every_vote(monkeypatch):
    monkeypatch.setattr(Talk, "_fill_empty_notes", lambda self: None)
    slides = Talk(read_lesson(LECTURE)).slides
    assert [slide.heading for slide in slides if not slide.notes] == []
    votes = [slide.columns[0][0].source for slide in slides if slide.kind == "predict"]
    assert len(votes) > 5 and all("**A**" in vote and "**B**" in vote for vote in votes)


def test_the_lecture_shows_no_term_before_the_slide_that_defines_it():
    """A term is defined where it stands in bold."""
    slides = Talk(read_lesson(LECTURE)).slides
    pages = [re.search(r"<section.*<aside", page([slide], "", LECTURE.parent), re.S)[0] for slide in slides]
    pages = [re.sub(r'base64,[^"]*|<style.*?</style>', "", html, flags=re.S) for html in pages]
    terms = ["hit", "precision", "coverage", "validation", "MostPopular", "cosine", "neighbors", "ItemCF", "UserCF"]
    for term in [*terms, "ResourceAllocation", "heat", "interval", "test rows"]:
        first = next(html for html in pages if re.search(rf"\b{term}s?\b", html, re.I))
        assert re.search(rf"<strong>[^<]*{term}", first, re.I), term
