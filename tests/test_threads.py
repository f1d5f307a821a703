import subprocess
import sys
import time

import pytest

from cfrec_helpers.engine import threads


def test_an_interrupt_drops_the_blocks_not_yet_started(monkeypatch):
    monkeypatch.setenv("CFREC_THREADS", "2")
    started = []

    def work(block):
        started.append(block)
        time.sleep(0.01)
        if block.start == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        threads.map_blocks(work, 1000, 1, "Working")
    assert 4 <= len(started) < 200


@pytest.mark.parametrize("pause, disable, is_shown", [(0, "", False), (0.15, "", True), (0.15, "1", False)])
def test_only_long_work_shows_a_progress_bar(pause, disable, is_shown, monkeypatch):
    monkeypatch.setenv("TQDM_DISABLE", disable)
    code = "import time; from cfrec_helpers.engine import threads; threads.PATIENCE = 0.1\n"
    code += f"threads.map_blocks(lambda block: time.sleep({pause}), 8, 2, 'Working')"
    assert (
        "Working" in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    ) == is_shown


def test_importing_the_helper_leaves_the_slow_libraries_for_later():
    code = "import sys, cfrec_helpers; print({'matplotlib', 'pooch', 'joblib', 'ipywidgets'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
