"""The memory guard finds the tightest limit, and the engine runs without numba's compiler."""

import os
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import psutil
import pytest

import cfrec_helpers as cf
from cfrec_helpers.engine import memory

MB = 10**6
VERSIONS = {
    "0::/hub/ana/kernel": ("", "memory.max", "memory.current", "inactive_file", "max"),
    "3:cpu,cpuacct:/\n2:memory:/hub/ana/kernel": (
        "memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file", 2**63 - 4096,
    ),
}  # fmt: skip


@pytest.mark.skipif(not psutil.LINUX, reason="control groups are Linux's")
@pytest.mark.parametrize("groups", VERSIONS)
def test_a_limit_above_our_own_group_counts_with_everyones_use(groups, tmp_path, monkeypatch):
    controller, limit, use, cache, unlimited = VERSIONS[groups]
    for group, numbers in {"hub/ana/kernel": (unlimited, 200 * MB), "hub/ana": (2000 * MB, 1950 * MB)}.items():
        folder = tmp_path / controller / group
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in zip([limit, use, "memory.stat"], [*numbers, f"anon 1\n{cache} {50 * MB}"]):
            (folder / name).write_text(f"{content}\n")
    (tmp_path / "mine").write_text(groups)
    monkeypatch.setattr(memory, "MY_GROUPS", tmp_path / "mine")
    monkeypatch.setattr(memory, "ALL_GROUPS", tmp_path)
    assert memory.free_bytes() == 100 * MB
    with pytest.raises(MemoryError, match=r"needs about 0\.5 GB, and 0\.1 GB is free"):
        memory.require_memory(500 * MB, "This", "")


def test_a_hubs_limit_counts_the_other_kernels(monkeypatch):
    monkeypatch.setenv("JPY_PARENT_PID", str(os.getpid()))
    monkeypatch.setenv("MEM_LIMIT", str(memory._used_by_all_kernels() + 300 * MB))
    code = "import sys; held = b'x' * 200_000_000; print(flush=True); sys.stdin.read()"
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        assert 50 * MB < memory.free_bytes() < 110 * MB


def test_everything_runs_without_numbas_compiler():
    code = """if True:
        import cfrec_helpers as cf
        ratings = cf.synthetic_ratings(400, 20, 90)
        for model in cf.ItemCF(2), cf.ResourceAllocation(redundancy=-0.5), cf.RatingKNN(), cf.ALS(2, 1, passes=2):
            print(model.fit(ratings).recommend(n=2).score.round(3).tolist())"""
    plain, compiled = (
        subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"NUMBA_DISABLE_JIT": off})
        for off in "10"
    )
    assert plain == compiled


def test_memory_follows_the_lists_and_not_n():
    """20,000 users in pairs have one item to gain each, and one user has 2,000."""
    users = np.arange(20_000)
    pairs = pd.DataFrame({"user_id": np.tile(users, 2), "item_id": np.append(users // 2, users + 10_000)})
    hoarder = pd.DataFrame({"user_id": -1, "item_id": np.append(0, np.arange(40_000, 42_000))})
    model = cf.ItemCF(k=None).fit(pd.concat([pairs, hoarder]))
    model.recommend(0)  # compiling takes memory too
    tracemalloc.start()
    lists = model.recommend(n=2000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 22_000 <= len(lists) < 25_000 and peak < 30 * MB
