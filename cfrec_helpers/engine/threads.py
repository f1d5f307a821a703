"""Long work goes in blocks, which gives us threads, a progress bar and a working interrupt."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")

PATIENCE = 1.0  # seconds before a progress bar appears
_threads_are_busy = ContextVar("threads_are_busy", default=False)


@cache
def _cores() -> int:
    from joblib import cpu_count  # it knows a container's quota

    return cpu_count()


@cache
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    """A forked process needs its own."""
    np.empty(2**25 - 2**17, np.uint8)  # once this is freed, glibc reuses a block's arrays instead of paging in new ones
    return ThreadPoolExecutor(threads, "cfrec")


def thread_count() -> int:
    """Every core that we may use, unless the environment variable CFREC_THREADS gives a number."""
    setting = os.environ.get("CFREC_THREADS") or str(_cores())
    if not setting.isdecimal() or int(setting) == 0:
        raise ValueError(f"CFREC_THREADS is {setting!r}. Set it to a whole number from 1 up, or unset it.")
    return int(setting)


def with_progress(steps: Iterable[T], total: int, label: str) -> Iterator[T]:
    """The steps, with a progress bar once they take a while. The bar is text, as a saved widget shows an error."""
    steps, deadline = iter(steps), time.monotonic() + PATIENCE
    for done, step in enumerate(steps, 1):
        yield step
        if time.monotonic() > deadline and done < total:  # even a hidden bar takes time to make
            from tqdm import tqdm

            stream = sys.stdout if "ipykernel" in sys.modules else sys.stderr  # Jupyter paints stderr red
            yield from tqdm(steps, label, total, leave=False, file=stream, initial=done)


def map_blocks(work: Callable[[slice], T], rows: int, size: int, label: str, threads: bool = True) -> list[T]:
    """Call `work` on each block of `size` rows, and return the results in order."""
    starts = range(0, max(rows, 1), size)
    waiting = {start: slice(start, min(start + size, rows)) for start in starts}
    if len(starts) == 1 or _threads_are_busy.get():
        return list(map(work, waiting.values()))
    results: dict[int, Any] = {}

    def take_blocks(starts: Iterable[int]) -> None:
        before = _threads_are_busy.set(threads)
        try:
            for start in starts:
                if block := waiting.pop(start, None):
                    results[start] = work(block)
        finally:
            waiting.clear()  # an error or an interrupt stops the other threads too
            _threads_are_busy.reset(before)

    count = min(thread_count(), len(starts)) if threads else 1
    pool = _pool(thread_count(), os.getpid())
    others = [pool.submit(take_blocks, starts) for _ in range(count - 1)]
    take_blocks(with_progress(starts, len(starts), label))
    for other in others:
        if not other.cancel():
            other.result()
    return [results[start] for start in starts]
