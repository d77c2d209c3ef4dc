"""Work on several cores, with results that don't depend on how many there are.

BLAS is the library that multiplies matrices for numpy. With more threads it adds in another order,
and so rounds differently. Its threads also wait for each other, which is very slow on a busy
machine. So BLAS gets one thread, and we share out whole blocks of rows ourselves.
"""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ContextDecorator
from functools import cache
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

MOST_THREADS = 4  # more would mostly wait for memory, or for Python
BLOCKS_FOR_A_THREAD = 2  # with fewer, waking a thread takes longer than it saves
BLOCKS_AT_ONCE = 12  # their results wait in memory until they are added


@cache
def _blas_libraries() -> list[Any]:
    return ThreadpoolController().select(user_api="blas").lib_controllers


class _OneBlasThread(ContextDecorator):
    """The limit is for the whole process, so the first to enter sets it and the last lifts it."""

    def __init__(self) -> None:
        self._lock, self._entered = threading.Lock(), 0
        self.usual: list[int] = []  # each library's own number of threads

    def __enter__(self) -> None:
        with self._lock:
            if not self._entered:
                self.usual = [library.num_threads for library in _blas_libraries()]
                for library in _blas_libraries():
                    library.set_num_threads(1)
            self._entered += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._entered -= 1
            if not self._entered:
                for library, threads in zip(_blas_libraries(), self.usual, strict=True):
                    library.set_num_threads(threads)


one_blas_thread = _OneBlasThread()


@cache
def _helpers(process: int) -> ThreadPoolExecutor:
    """A forked process has none of its parent's threads, so each process gets its own."""
    return ThreadPoolExecutor(MOST_THREADS - 1, thread_name_prefix="visualiser")


def each_of(blocks: Sequence[Any], work: Callable[[Any], Any]) -> list[Any]:
    """`work(block)` for each block. An overflow gives ∞, with no warning.

    For a product with a small result, `work` should use `.dot`. With `@`, numpy keeps Python's
    lock, and the other threads wait.
    """
    results: list[Any] = [None] * len(blocks)
    job = (enumerate(blocks), work, results)
    with one_blas_thread:
        # Whoever has limited BLAS, as the server does for each visitor, has limited us too.
        allowed = min(one_blas_thread.usual or [os.cpu_count() or 1])
        threads = min(allowed, MOST_THREADS, len(blocks) // BLOCKS_FOR_A_THREAD)
        helpers = [_helpers(os.getpid()).submit(_take_turns, *job) for _ in range(threads - 1)]
        _take_turns(*job)
        for helper in helpers:
            if not helper.cancel():  # one that hasn't begun is not worth waiting for
                helper.result()
    return results


def sum_over(blocks: Sequence[Any], work: Callable[[Any], Any]) -> Any:
    """The sum of `each_of`, always in the same order."""
    if len(blocks) == 1:
        with one_blas_thread:
            return _quietly(work, blocks[0])
    total = 0
    for first in range(0, len(blocks), BLOCKS_AT_ONCE):
        total = sum(each_of(blocks[first : first + BLOCKS_AT_ONCE], work), total)
    return total


def _take_turns(waiting: Iterator[Any], work: Callable[[Any], Any], results: list[Any]) -> None:
    for place, block in waiting:  # each thread takes the next block when it is free
        results[place] = _quietly(work, block)


@np.errstate(all="ignore")
def _quietly(work: Callable[[Any], Any], block: Any) -> Any:
    return work(block)
