"""Long work, cut into slices so that newer input is heard between them."""

import asyncio
import logging
import threading
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from functools import wraps
from typing import Any, TypeVar

from IPython import get_ipython

from visualiser.errors import InputError

Job = Generator[float | None, None, None]  # yields how many seconds to wait, or None for no wait
Result = TypeVar("Result")

BREATH = 0.002  # long enough for the kernel to take in a waiting message

log = logging.getLogger("visualiser")


class Jobs:
    """Runs every callback and every slice: one at a time, and with any error reported."""

    def __init__(self, report: Callable[[str], None]) -> None:
        self._report = report
        self._lock = threading.RLock()  # some JupyterLab versions call widgets on several threads
        self._current: dict[str, Job] = {}

    def guarded(self, action: Callable[..., Any]) -> Callable[..., None]:
        @wraps(action)
        def run(*arguments: Any) -> None:
            with self._lock:
                try:
                    action(*arguments)
                except InputError as error:
                    self._report(str(error))
                except MemoryError:
                    self._report("There is not enough memory for that. Try fewer rows or terms.")
                except Exception as error:
                    log.exception("A fault in the visualiser")
                    self._report(f"That didn't work, through a fault of ours ({error!r}).")

        return run

    def start(self, name: str, job: Job) -> None:
        """Run the first slice now. An earlier job of this name is dropped."""
        self.cancel(name)
        self._current[name] = job
        self._resume(name, job)

    def cancel(self, name: str) -> None:
        if (job := self._current.pop(name, None)) and not job.gi_running:  # type: ignore[attr-defined]
            job.close()

    def cancel_all(self) -> None:
        for name in list(self._current):
            self.cancel(name)

    def is_running(self, name: str) -> bool:
        return name in self._current

    def _resume(self, name: str, job: Job) -> None:
        loop = _kernels_loop()
        waiting = False
        try:
            while self._current.get(name) is job and not waiting:
                pause = next(job)
                if loop:
                    loop.call_later(pause or BREATH, self.guarded(self._resume), name, job)
                    waiting = True
        except StopIteration:
            pass
        finally:
            if not waiting and self._current.get(name) is job:
                del self._current[name]


def in_background(action: Callable[[], Result]) -> Generator[float, None, Result]:
    """For work that can't be sliced. If its job is dropped, it ends unheeded on its own thread."""
    if not _kernels_loop():
        return action()
    pool = ThreadPoolExecutor(1)
    outcome = pool.submit(action)
    pool.shutdown(wait=False)
    while not outcome.done():
        yield 0.01
    return outcome.result()


def _kernels_loop() -> asyncio.AbstractEventLoop | None:
    """Outside a kernel there is no input to wait for, so a job just runs to its end."""
    try:
        return asyncio.get_running_loop() if get_ipython() else None
    except RuntimeError:
        return None
