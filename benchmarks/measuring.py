"""Clocks and memory gauges for work outside the browser."""

import subprocess
import sys
import time
import tracemalloc
from contextlib import suppress

import psutil


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def in_turns(*works, repeats=3):
    """Each work's times. They take turns, so that a busy moment falls on all alike."""
    return list(zip(*([seconds(work) for work in works] for _ in range(repeats)), strict=True))


def python(*arguments):
    """Run a new interpreter, and return what it prints."""
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def visualiser(*arguments):
    return python("-m", "visualiser", *arguments)


def peak_allocated(work):
    """The most bytes that Python and numpy hold for the work, beyond what they held before."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def peak_resident(*arguments):
    """The most memory that the command line uses, C libraries included, sampled every 5 ms."""
    command = [sys.executable, "-m", "visualiser", *map(str, arguments)]
    process, peak = psutil.Popen(command, stdout=subprocess.DEVNULL), 0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.005)
    assert process.returncode == 0
    return peak
