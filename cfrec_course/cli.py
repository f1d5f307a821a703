"""The `cfrec` command line. Each command imports only what it needs, to start quickly."""

import argparse
import ast
import itertools
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from cfrec_helpers.reading.movielens import SHIPPED

COMMANDS = {
    "lab": "copy the lessons to a folder and open them in JupyterLab",
    "copy": "copy the lessons to a folder, as lab does, and open nothing",
    "figures": "write the comparison figures as PNG and PDF, with their numbers as CSV",
    "lecture": "write the 90-minute lecture as one deck",
    "slides": "write a slide deck per lesson, or for a notebook of your own",
    "homework": "copy the lessons without their solutions",
    "grade": "grade handed-in notebooks on fresh inputs; this runs their code, and is no sandbox",
    "quiz": "export the recall questions for a learning platform",
    "site": "build the course as a web site",
    "refresh": "run the lessons and store their outputs (for authors)",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See {self.prog} --help.\n")


def setting(text: str) -> tuple[str, Any]:
    """NAME=VALUE, where a value that is no Python literal is text."""
    name, value = text.split("=", 1)
    with suppress(ValueError, SyntaxError):
        return name, ast.literal_eval(value)
    return name, value


def parser() -> Parser:
    top = Parser(prog="cfrec", description="A course on collaborative filtering.")
    commands = top.add_subparsers(dest="command", metavar="COMMAND", required=True)
    sub = {name: commands.add_parser(name, help=text, description=text) for name, text in COMMANDS.items()}
    for name in ("lab", "copy"):
        sub[name].add_argument("out", nargs="?", type=Path, metavar="DIR", help="default: cfrec-lessons")
    sub["homework"].add_argument("lessons", nargs="*", metavar="NN_OR_FILE", help="lessons or notebooks; default: all")
    for name in ("homework", "site"):
        sub[name].add_argument("--repo", metavar="URL", help="the course's repository, for Colab, Binder or Codespaces")
        sub[name].add_argument("--branch", default=f"cfrec-{name}", help="where DIR will go; default: %(default)s")
    sub["lab"].epilog = "Options after DIR go to JupyterLab, such as --no-browser or --port 8890."
    for name in ("figures", "lecture", "slides", "homework", "site"):
        sub[name].add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to write to")
    for name in ("slides", "refresh"):
        sub[name].add_argument("lessons", nargs="*", metavar="NN_OR_FILE", help="lessons or notebooks; default: all")
    sub["figures"].add_argument("--data", default=SHIPPED, metavar="NAME_OR_FILE", help="such as ml-1m or mine.csv")
    reading = "options of cf.read_ratings, such as wide=True user=Name"
    sub["figures"].add_argument(
        "--read", nargs="+", action="extend", type=setting, default=[], metavar="NAME=VALUE", help=reading
    )
    sub["slides"].add_argument("--data", default=SHIPPED, metavar="NAME", help="re-run on this MovieLens set")
    sub["slides"].add_argument("--offline", action="store_true", help="changes nothing: no deck needs the network")
    add_marking_options(sub["grade"], sub["quiz"])
    return top


def add_marking_options(grade: argparse.ArgumentParser, quiz: argparse.ArgumentParser) -> None:
    for command in (grade, quiz):
        command.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to write to")
    quiz.add_argument("lessons", nargs="*", metavar="NN_OR_FILE", help="lesson numbers or notebooks; default: all")
    grade.add_argument("submissions", type=Path, metavar="SUBMISSIONS", help="a folder, or a zip of one")
    which = "a lesson's number or your own notebook; may be repeated; default: what most students handed in"
    grade.add_argument("--lesson", action="append", default=[], metavar="NN_OR_FILE", help=which)
    grade.add_argument("--seconds", type=float, default=60, help="for each answer; default: %(default)s")
    grade.add_argument("--megabytes", type=int, default=2000, help="for each answer; default: %(default)s")
    grade.add_argument("--seed", type=int, help="repeat the inputs of an earlier run; default: new ones")


def run(args: argparse.Namespace, lab_options: list[str]) -> None:
    if args.command == "figures":
        from .figures import write_figures

        print(write_figures(args.out, args.data, dict(args.read)))
        return

    from .hosting import Repository
    from .notebooks import chosen_lessons, prefer_own_kernel, refresh

    prefer_own_kernel()
    match args.command:
        case "lab" | "copy":
            from .lab import learners_folder, open_lab, prepare

            folder = learners_folder(args.out)
            print(prepare(folder), flush=True)
            if args.command == "lab":
                open_lab(folder, lab_options)
        case "homework":
            from .homework import write_homework

            repository = Repository(args.repo, args.branch) if args.repo else None
            print(write_homework(args.out, chosen_lessons(args.lessons), repository))
        case "lecture":
            from .slides import write_lecture

            print(write_lecture(args.out))
        case "slides":
            from .slides import write_slides

            print(write_slides(args.out, chosen_lessons(args.lessons), args.data))
        case "site":
            from .site import write_site

            print(write_site(args.out, Repository(args.repo, args.branch, "lessons/") if args.repo else None))
        case "grade":
            from .grading.grade import grade

            lessons = chosen_lessons(args.lesson) if args.lesson else []
            print(grade(args.submissions, args.out, lessons, args.seconds, args.megabytes, args.seed))
        case "quiz":
            from .quiz import write_quizzes

            print(write_quizzes(args.out, chosen_lessons(args.lessons)))
        case "refresh":
            for path in chosen_lessons(args.lessons):
                print(f"{path.name}: {refresh(path)}", flush=True)


def main(argv: list[str] | None = None) -> None:
    words = ours = sys.argv[1:] if argv is None else argv
    if words[:1] == ["lab"]:  # argparse would take the 8890 of "--port 8890" for the folder
        ours = list(itertools.takewhile(lambda word: word[:1] != "-" or word in ("-h", "--help"), words))
    args = parser().parse_args(ours or ["--help"])
    try:
        run(args, words[len(ours) :])
    except (OSError, ValueError, MemoryError) as error:
        plain = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else error
        sys.exit(f"cfrec {args.command}: {' '.join(str(plain).split())}")
    except KeyboardInterrupt:
        sys.exit(130)
