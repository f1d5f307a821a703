"""Lopsided data under a memory cap, and an install that cannot be written to."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import cfrec_helpers as cf
from cfrec_course.lab import WARM_UP

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="sets a memory cap and file modes as Linux does")

UNDER_A_CAP = """
import resource, sys, time, warnings
import numpy as np, pandas as pd, psutil
import cfrec_helpers as cf

warnings.simplefilter("ignore")
for model in cf.ItemCF(), cf.EASE(), cf.ResourceAllocation(), cf.RatingKNN():  # loads the libraries
    model.fit(cf.synthetic_ratings(5000, 300, 300)).recommend()
resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + 1_500_000_000,) * 2)

many = np.arange(100_000)
users, items = {
    "shared item": (np.tile(many, 2), np.append(0 * many, 1 + many % 500)),
    "heavy user": (np.append(0 * many[:50_000], 1 + many[:5000] // 5), np.append(many[:50_000], many[:5000] * 7 % 900)),
    "rated once": (np.arange(1_000_000) // 10, np.arange(1_000_000)),
}[sys.argv[1]]
ratings = pd.DataFrame({"user_id": users, "item_id": items, "rating": 1.0 + (users + items) % 5})
for model in sys.argv[2:]:
    started = time.monotonic()
    try:
        lists = eval("cf." + model).fit(ratings).recommend(np.unique(users)[1:301])
        print("listed" if len(lists) else "empty")
    except MemoryError as error:
        assert " GB" in str(error) and "k_core" in str(error) and time.monotonic() - started < 20, error
        print("refused")
"""

SPARSE_MODELS = ["MostPopular()", "ItemCF()", "UserCF()", "ResourceAllocation()", "RP3beta()"]
OUTCOMES = {
    "shared item": dict.fromkeys([*SPARSE_MODELS, "RatingKNN()", "EASE()"], "listed") | {"UserCF(k=None)": "refused"},
    "heavy user": dict.fromkeys([*SPARSE_MODELS, "RatingKNN()"], "listed") | {"ItemCF(k=None)": "refused"},
    "rated once": dict.fromkeys(SPARSE_MODELS, "empty") | {"MostPopular()": "listed", "EASE()": "refused"},
}
OUTCOMES["shared item"]["UserCF()"] = "empty"  # everyone's nearest neighbors have the very same two items


@pytest.mark.parametrize("shape", OUTCOMES)
def test_lopsided_data_fits_or_is_refused(shape):
    command = [sys.executable, "-c", UNDER_A_CAP, shape, *OUTCOMES[shape]]
    printed = subprocess.check_output(command, text=True, env=os.environ | {"CFREC_THREADS": "2"})
    assert dict(zip(OUTCOMES[shape], printed.split())) == OUTCOMES[shape]


def test_an_install_with_nowhere_to_keep_compiled_code(tmp_path):
    package = tmp_path / "cfrec_helpers"
    shutil.copytree(Path(cf.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    # Modes do not stop root, so a file also stands wherever a cache folder would go.
    for blocker in (package / "engine" / "__pycache__", tmp_path / "home"):
        blocker.touch()
    for folder in (package, package / "engine"):
        folder.chmod(0o555)
    code = "import cfrec_helpers as cf; print(cf.__file__, cf.ItemCF(2).fit(cf.toy_ratings()).recommend().item_id[0])"
    printed = subprocess.check_output([sys.executable, "-Bc", code], cwd=tmp_path, env={"HOME": str(tmp_path / "home")})
    assert printed.decode().split() == [str(package / "__init__.py"), "E.T."]
    assert not list(tmp_path.rglob("*.nbi"))


def test_after_the_labs_warm_up_the_first_models_compile_nothing(tmp_path):
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    subprocess.run([sys.executable, "-c", WARM_UP], env=env, check=True)
    stored = sorted(tmp_path.rglob("*.nbc"))
    code = "import cfrec_helpers as cf\nfor M in cf.ItemCF, cf.UserCF, cf.ResourceAllocation:\n"
    subprocess.run([sys.executable, "-c", code + " M().fit(cf.load_movielens()).recommend()"], env=env, check=True)
    assert stored and sorted(tmp_path.rglob("*.nbc")) == stored
