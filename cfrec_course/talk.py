"""Turn a notebook into a talk: what goes on a slide, and what the speaker says. Tags and structure decide."""

import re
from dataclasses import dataclass, field
from itertools import takewhile

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from .notebooks import OPTION, lasting_outputs, tags, without_claims

# A block of Markdown: fenced code, a folded answer, a formula, a heading, or else a paragraph.
BLOCK = re.compile(r"^```.*?^```|<details.*?</details>|^\$\$.*?\$\$|^#+ [^\n]*|\S.*?(?=\n\n|\n\$\$|\Z)", re.M | re.S)
HEADING = re.compile(r"(#+) (.*)")
LIST = re.compile(r"([-*]|1\.) ")
EXHIBIT = re.compile(r"\||\$\$")  # a table or a formula
QUESTIONS = {"predict", "recall", "open-question"}
RESULTS = ("code", "output", "figure")
JOINS = {"slide-below", "slide-beside"}
MOST_LINES = 15  # on one slide
LINE_LENGTH = 80
MOST_ROWS, MOST_LEAD_LINES = 8, 5  # of the table and the paragraph that a prediction repeats


@dataclass
class Slide:
    kind: str  # its class in deck.css
    heading: str
    columns: list[list[NotebookNode]]
    notes: list[str] = field(default_factory=list)
    section: str = ""
    introduction: str = ""  # the paragraph that leads up to it, which is among the notes of the slide before


class Talk:
    def __init__(self, lesson: NotebookNode) -> None:
        self.slides: list[Slide] = []
        self.heading = self.section = ""  # an exercise's heading ends with the exercise
        self.early_notes: list[str] = []  # prose above the first slide
        self.owes_answer = False  # the first output after a prediction settles it
        self.exhibit: NotebookNode | None = None  # the section's latest figure or table
        self.picked: NotebookNode | None = None  # the one tagged `for-predict`
        self.set_up = ""  # the section's latest paragraph since then
        for cell in without_claims(lesson).cells:
            if "solution" in tags(cell) or cell.cell_type == "raw":
                continue
            if "exercise" not in tags(cell):
                self.heading = self.section
            if JOINS.intersection(tags(cell)) and self.slides:
                self._join(cell)
            elif cell.cell_type == "code":
                self._code(cell)
            else:
                self._markdown(cell)
            if "exercise" not in tags(cell):
                self._remember(cell)
        self._fill_empty_notes()

    def _fill_empty_notes(self) -> None:
        """Prose goes to the slide above it, so a slide with none below it borrows the nearest that is about it."""
        for place, slide in enumerate(self.slides):
            if slide.notes:
                continue
            reach = 2 if slide.kind == "predict" else 1  # an answer may take a slide of code, and then a figure
            results = takewhile(lambda each: each.kind in RESULTS, self.slides[place + 1 :][:reach])
            comment = next((each.notes[:1] for each in results if each.notes and each.section == slide.section), [])
            if slide.kind == "recall":
                options = OPTION.findall(slide.columns[0][0].source)
                slide.notes = [f"{mark} <b>{option.strip()}</b><br>{reason}" for option, mark, reason in options]
            elif slide.kind == "predict":
                slide.notes = [f"*After the guesses:* {paragraph}" for paragraph in comment]
            elif slide.kind in (*RESULTS, "text"):
                slide.notes = [slide.introduction] if slide.introduction else comment

    def _remember(self, cell: NotebookNode) -> None:
        outputs = lasting_outputs(cell)[-1:] if cell.cell_type == "code" else []
        if "for-predict" in tags(cell) and cell.cell_type == "code":
            self.picked = _shown(cell, "" if outputs else _source(cell), outputs)
        elif "for-predict" in tags(cell):
            blocks = BLOCK.findall(cell.source)
            self.picked = new_markdown_cell("\n\n".join(filter(EXHIBIT.match, blocks)) or cell.source)
        elif outputs and not _is_bare_value(outputs[0]):
            self.exhibit, self.set_up = _shown(cell, "", outputs) if _is_small(outputs[0]) else None, ""

    def _remind(self) -> None:
        """A class cannot scroll up, so a prediction's slide repeats what led to it."""
        columns = self.slides[-1].columns
        exhibit = self.picked or self.exhibit
        beside = exhibit and any(map(_is_figure, exhibit.get("outputs", [])))
        if self.set_up and not self.picked and _lines(self.set_up) <= (2 if beside else MOST_LEAD_LINES):
            columns[0].insert(0, new_markdown_cell(self.set_up, metadata={"reminder": True}))
        if exhibit:
            exhibit.metadata.reminder = True
            if beside:
                columns.append([exhibit])
            else:
                columns[0].insert(0, exhibit)

    def _add(self, kind: str, *cells: NotebookNode) -> None:
        """Start a slide. It takes the place of a bare heading just before it, unless it would hide that heading."""
        notes, self.early_notes = self.early_notes, []
        headless = kind in QUESTIONS or kind == "figure"  # a heading may give the answer away; a figure has a title
        if self._last_is("section") and not self.slides[-1].columns[0] and kind not in ("title", "section"):
            notes = [] if headless else self.slides.pop().notes
        above = self.slides[-1].notes[-1:] if self.slides and self.slides[-1].section == self.section else []
        heading = "" if headless else self.heading
        self.slides.append(Slide(kind, heading, [list(cells)], notes, self.section, "".join(above)))

    def _last_is(self, *kinds: str) -> bool:
        return bool(self.slides) and self.slides[-1].kind in kinds

    def _join(self, cell: NotebookNode) -> None:
        slide = self.slides[-1]
        if slide.kind == "section":
            slide.kind = "text"
        if slide.kind == "predict":  # the author's choice takes the place of ours
            kept = [[each for each in column if "reminder" not in each.metadata] for column in slide.columns]
            slide.columns = [column for column in kept if column]
        if "slide-beside" in tags(cell) and slide.columns[-1]:
            slide.columns.append([])
        if cell.cell_type == "code":
            cell = _shown(cell, _source(cell) if "slide" in tags(cell) else "", lasting_outputs(cell))
            self.owes_answer &= slide.kind == "predict"
        slide.columns[-1].append(cell)

    def _code(self, cell: NotebookNode) -> None:
        if "exercise" in tags(cell):
            stub = re.split(r"\n(?:\w+\.)?check\(", cell.source)[0].strip()
            for part in _in_parts(stub.split("\n\n")):
                if not self._last_is("exercise") or _height(self.slides[-1]) + _lines(part) > MOST_LINES + 3:
                    self._add("exercise")
                self.slides[-1].columns[0].append(new_code_cell(part))
            return
        outputs = lasting_outputs(cell)
        figures = [output for output in outputs if _is_figure(output)]
        others = [output for output in outputs if not _is_figure(output)]
        answers = self.owes_answer and others and not figures
        wanted = answers or {"slide", "slide-output"}.intersection(tags(cell))
        code = _source(cell)
        explains_answer = answers and _lines(code) <= 3 and "slide-output" not in tags(cell)
        if code and ("slide" in tags(cell) or explains_answer):
            texts = [code, *(output.get("text") or output.get("data", {}).get("text/plain", "") for output in others)]
            if sum(len(text.splitlines()) + 1 for text in texts) <= MOST_LINES:
                self._add("code", _shown(cell, code, others))
                others = []
            else:
                for part in _in_parts(code.split("\n\n")):
                    self._add("code", new_code_cell(part))
        if others and wanted:
            self._add("output", *map(new_markdown_cell, self._lead_in()), _shown(cell, "", others))
        for figure in figures:
            pictured = "<img" in figure.data.get("text/html", "<img")
            self._add("figure" if pictured else "output", _shown(cell, "", [figure]))
        self.owes_answer &= not outputs

    def _markdown(self, cell: NotebookNode) -> None:
        kind = next((tag for tag in tags(cell) if tag in QUESTIONS or tag == "exercise"), "text")
        on_slide = kind != "text" or "slide" in tags(cell)
        waiting: list[str] = []
        for block in BLOCK.findall(cell.source):
            if heading := HEADING.fullmatch(block):
                self._show(kind, waiting, cell)
                waiting, self.heading, self.owes_answer = [], heading[2], False
                self.section = self.section if kind == "exercise" else self.heading
                self._add("title" if heading[1] == "#" else "section")
                if kind != "exercise":
                    self.exhibit, self.set_up = None, ""
            elif block.startswith("<details") and kind != "recall":  # a hint or an answer
                self._say(re.sub(r"</?(details|summary)[^>]*>", " ", block).strip())
            elif on_slide:
                waiting.append(block)
            elif LIST.match(block) and self._last_is("title", "section"):  # a lesson's aims, or its summary
                self._show("text", [*self._lead_in(), block], cell)
            else:
                self._say(block)
            if kind == "text" and EXHIBIT.match(block):
                self.exhibit, self.set_up = new_markdown_cell(block) if _lines(block) <= MOST_ROWS else None, ""
            elif kind == "text" and not block.startswith(("#", "<details", "```", "![")):
                self.set_up = block
        self._show(kind, waiting, cell)
        if kind == "predict":
            if "slide" not in tags(cell) and self._last_is("predict"):
                self._remind()
            self.exhibit, self.picked, self.set_up = None, None, ""
        self.owes_answer |= kind == "predict"

    def _show(self, kind: str, blocks: list[str], cell: NotebookNode) -> None:
        for part in ["\n\n".join(blocks)] * bool(blocks) if kind in QUESTIONS else _in_parts(blocks):
            text = new_markdown_cell(part, attachments=cell.get("attachments", {}))
            if self._last_is("title") and "slide" in tags(cell) and _lines(part) <= 4 and kind == "text":  # a subtitle
                self.slides[-1].columns[0].append(text)
            else:
                self._add(kind, text)

    def _lead_in(self) -> list[str]:
        """A short paragraph that ends in a colon belongs with what follows it, so it leaves the notes."""
        notes = self.slides[-1].notes if self.slides else []
        return [notes.pop()] if notes and notes[-1].endswith(":") and _lines(notes[-1]) <= 2 else []

    def _say(self, block: str) -> None:
        (self.slides[-1].notes if self.slides else self.early_notes).append(block)


def _is_figure(output: NotebookNode) -> bool:
    data = output.get("data", {})
    return any(kind.startswith("image/") for kind in data) or "cfrec-slider" in data.get("text/html", "")


def _is_bare_value(output: NotebookNode) -> bool:
    """Such as True or 0.42, which mean nothing without their code."""
    data = output.get("data", {})
    return list(data) == ["text/plain"] and "\n" not in data["text/plain"]


def _is_small(output: NotebookNode) -> bool:
    """Whether it can share a slide with a question."""
    data = output.get("data", {})
    if _is_figure(output):
        return "cfrec-slider" not in data.get("text/html", "")
    return 0 < _lines(output.get("text") or data.get("text/plain", "")) <= MOST_ROWS


def _source(cell: NotebookNode) -> str:
    return "" if "hide-input" in tags(cell) else re.sub(r"\A%%needs .*\n", "", cell.source).strip()


def _shown(cell: NotebookNode, source: str, outputs: list[NotebookNode]) -> NotebookNode:
    return new_code_cell(source, outputs=outputs, metadata={"alt": cell.metadata.get("alt", "")})


def _lines(text: str) -> int:
    """About how many lines the text fills. A formula counts as three, and a table's row as one."""
    if text.startswith("$$") and text.endswith("$$") and text.count("$$") == 2:
        return 3
    return sum(1 if line.startswith("|") else 1 + len(line) // LINE_LENGTH for line in text.splitlines())


def _height(slide: Slide) -> int:
    return sum(_lines(cell.source) + 1 for cell in slide.columns[0])


def _in_parts(paragraphs: list[str]) -> list[str]:
    """The paragraphs, joined into as few slides as can hold them."""
    parts: list[str] = []
    used = 0
    for paragraph in paragraphs:
        used += _lines(paragraph) + 1
        if parts and used <= MOST_LINES + 1:
            parts[-1] += f"\n\n{paragraph}"
        else:
            parts.append(paragraph)
            used = _lines(paragraph) + 1
    return parts
