"""In a class, the visitors take turns at the work that can wait, such as drawing a run's frames.

There is one turn fewer than the server has cores. So a core is always left for someone's slider.
Each visitor has a process, and a turn is a lock on a file that all of them can see.
"""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from enum import Enum
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from visualiser.state.opening import CLASS_FOLDER

MOST_EXTRA_SECONDS = 0.3  # between tries, after a long wait


class Urgency(Enum):
    """Seconds between the first tries. Whoever tries more often gets a turn sooner."""

    ON_SCREEN = 0.03
    SOON = 0.06
    WHILE_PLAYING = 0.5
    IN_ADVANCE = 4.0  # it may never be needed


class Turns:
    def __init__(self) -> None:
        self._locks: list[BaseFileLock] = []
        self._had_to_wait = False
        if folder := os.environ.get(CLASS_FOLDER):
            count = max((os.cpu_count() or 1) - 1, 1)
            self._locks = [FileLock(Path(folder, f"turn-{each}.lock")) for each in range(count)]

    @property
    def are_shared(self) -> bool:
        return bool(self._locks)

    @asynccontextmanager
    async def take(self, urgency: Urgency) -> AsyncIterator[None]:
        """Outside a class there is nothing to wait for."""
        if self._had_to_wait and urgency.value > Urgency.SOON.value:
            await asyncio.sleep(urgency.value)  # others are probably waiting too
        self._had_to_wait, pause = False, urgency.value
        while not (lock := self._free_lock()) and self.are_shared:
            self._had_to_wait = True
            await asyncio.sleep(pause)
            # Each try wakes a process. If many kept trying often, they would use a whole core.
            pause = min(2 * pause, urgency.value + MOST_EXTRA_SECONDS)
        try:
            yield
        finally:
            if lock:
                lock.release()

    def _free_lock(self) -> BaseFileLock | None:
        for lock in self._locks:
            try:
                lock.acquire(blocking=False)
            except Timeout:
                continue
            return lock
        return None
