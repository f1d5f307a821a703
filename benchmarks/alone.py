"""cfrec by itself: how it scales, and how long a learner waits."""

import os
import subprocess
import sys
import tempfile
import threading
import timeit
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from statistics import median

import psutil

import cfrec_helpers as cf

SIZES = {
    "1M": (1_000_000, 6_000, 3_700),
    "10M": (10_000_000, 70_000, 10_000),
    "32M": (32_000_000, 200_000, 84_000),
    "very sparse": (3_000_000, 500_000, 500_000),
}
EVERY_KERNEL = """
import time, cfrec_helpers as cf
ratings = cf.synthetic_ratings(2000, 100, 100)
start = time.perf_counter()
for model in cf.ItemCF(), cf.UserCF(), cf.ResourceAllocation(), cf.EASE(), cf.RatingKNN():
    model.fit(ratings).recommend()
    print(time.perf_counter() - start)
"""


def scale_row(name: str) -> str:
    """ItemCF from DataFrame to metrics, with the process's peak memory, the DataFrames included."""
    cf.evaluate(cf.ItemCF().fit((small := cf.split_random(cf.load_movielens()))[0]), small[1])  # loads the kernels
    train, test = cf.split_random(cf.synthetic_ratings(*SIZES[name]))
    work = (train["user_id"].value_counts() ** 2).sum()
    before, memory, done = psutil.Process().memory_info().rss, [], threading.Event()

    def watch() -> None:
        while not done.wait(0.01):
            memory.append(psutil.Process().memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    seconds = median(timeit.repeat(lambda: cf.evaluate(cf.ItemCF(k=20).fit(train), test), number=1, repeat=5))
    done.set()
    ratings, users, items = SIZES[name]
    return (
        f"| {name}: {users:,} × {items:,} | {seconds:.3g} s | {seconds / work * 1e9:.2f} ns "
        f"| {max(memory) / 1e9:.2f} GB | {(max(memory) - before) / ratings:.0f} bytes |"
    )


def report_scale() -> None:
    print(
        "| ratings: users × items | time | per unit of Σ d² | peak memory | added per rating |\n|---|---|---|---|---|"
    )
    for name in SIZES:
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            print(fresh.submit(scale_row, name).result(), flush=True)


def report_waiting() -> None:
    def python(code: str, **variables: str) -> list[float]:
        output = subprocess.check_output([sys.executable, "-c", code], env=os.environ | variables)
        return [float(line) for line in output.split()]

    def milliseconds(work: partial, repeat: int) -> str:
        return f"{1000 * median(timeit.repeat(work, number=1, repeat=repeat)):.1f} ms"

    print("| wait | time |\n|---|---|")
    importing = "import time; start = time.perf_counter(); import cfrec_helpers; print(time.perf_counter() - start)"
    print(f"| `import cfrec_helpers` | {median(python(importing)[0] for _ in range(5)):.2f} s |")
    with tempfile.TemporaryDirectory() as empty:
        first, *_, total = python(EVERY_KERNEL, NUMBA_CACHE_DIR=empty)
    print(f"| first-ever compile: ItemCF; every model | {first:.1f} s; {total:.1f} s |")

    ratings = cf.load_movielens("ml-1m")
    train, test = cf.split_random(ratings)
    history = train[train["user_id"] == 100].set_index("item_id")["rating"].to_dict()
    models = [cf.ItemCF(), cf.UserCF(), cf.ResourceAllocation(), cf.RP3beta(), cf.EASE(), cf.ALS(), cf.NextItem()]
    for model in [*models, cf.RatingKNN(), cf.RatingKNN(between="items")]:
        model.fit(train)
        newcomer = history if hasattr(model, "predict") else list(history)
        calls = [partial(model.recommend, 100), partial(model.recommend_for, newcomer)]
        calls += [partial(model.explain, 100, 1)] if hasattr(model, "explain") else []
        name = f"{type(model).__name__} {getattr(model, 'between', '')}".strip()
        times = "; ".join(milliseconds(call, 9) for call in calls)
        print(f"| {name}, one user: `recommend`; `recommend_for`; `explain` | {times} |")
    jobs = [partial(measure, models[0], test) for measure in (cf.evaluate, cf.ranking_score, cf.intervals)]
    splitters = (cf.split_random, cf.split_kfold, cf.split_per_user, cf.split_leave_last, cf.split_by_time, cf.k_core)
    for job in jobs + [partial(split, ratings) for split in splitters]:
        print(f"| `{job.func.__name__}` | {milliseconds(job, 3)} |")
