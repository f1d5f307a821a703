"""Get a learner's folder ready, and open it in JupyterLab."""

import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

from .copies import copy_course
from .homework import is_homework, restore_homework
from .notebooks import lesson_paths

DEFAULT_FOLDER = Path("cfrec-lessons")
WARM_UP = """
import cfrec_helpers as cf
for ratings in cf.toy_ratings(), cf.load_movielens()[:20_000]:  # small and larger data take different loops
    for model in cf.ItemCF(), cf.Random(), cf.UserCF(), cf.RatingKNN(), cf.ResourceAllocation(redundancy=-0.5):
        model.fit(ratings).recommend()
"""


def learners_folder(named: Path | None) -> Path:
    """With no name, someone who stands in their homework means that, and not full lessons inside it."""
    if named is None and not DEFAULT_FOLDER.exists() and is_homework(Path(), nested=False):
        return Path()
    return named or DEFAULT_FOLDER


def prepare(folder: Path) -> str:
    return restore_homework(folder) if is_homework(folder) else copy_course(folder)


def open_lab(folder: Path, options: list[str]) -> None:
    """Serve `folder` until the user stops JupyterLab."""
    from jupyterlab.labapp import LabApp

    # Numba compiles and stores the inner loops while JupyterLab opens, so that no cell waits for them.
    subprocess.Popen([sys.executable, "-c", WARM_UP], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    print("Save with Ctrl+S (Cmd+S on a Mac). To stop, choose File > Shut Down, or press Ctrl+C twice.", flush=True)
    notebooks = lesson_paths(folder) or sorted(folder.glob("*.ipynb"))
    start = f"/lab/tree/{quote(notebooks[0].name)}" if notebooks else "/lab"
    LabApp.launch_instance([f"--ServerApp.root_dir={folder.resolve()}", f"--LabApp.default_url={start}", *options])
