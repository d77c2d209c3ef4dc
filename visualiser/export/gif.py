"""A looping GIF, streamed a frame at a time. Each frame holds only the pixels that changed.

Compressing a frame takes about as long as drawing one, so a second thread does it meanwhile.
"""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from tempfile import TemporaryFile
from typing import BinaryIO

import numpy as np

from visualiser.export import gif_format
from visualiser.export.changes import Changes
from visualiser.export.counter import counted_frame
from visualiser.export.palette import UNCHANGED, Palette
from visualiser.export.request import HOLD, ExportRequest, Progress

FASTEST = 50  # frames a second; browsers play any shorter delay as a tenth of a second
MOST_WAITING = 8  # frames that are drawn but not yet written


def write(request: ExportRequest, file: BinaryIO) -> Progress:
    palette, changes = _palette(request), Changes()
    file.write(gif_format.header(request.size, palette.colours))
    shown = np.full(request.size[0] * request.size[1], UNCHANGED, np.uint8)
    waiting: deque[Future[bytes]] = deque()
    with TemporaryFile(buffering=0) as scratch, ThreadPoolExecutor(1) as thread:
        for count, (position, delay) in enumerate(
            zip(request.positions, _delays(request), strict=True), 1
        ):
            places, pixels = changes.in_frame(counted_frame(request.scene, position))
            indices = palette.indices(pixels)
            visibly = indices != shown[places]
            places, indices = places[visibly], indices[visibly]
            shown[places] = indices
            patch, corner = _patch(places, indices, request.size[0])
            waiting.append(thread.submit(gif_format.frame, patch, corner, delay, scratch))
            if len(waiting) > MOST_WAITING:
                file.write(waiting.popleft().result())
            yield count / request.frames
        file.writelines(frame.result() for frame in waiting)
    file.write(gif_format.END)


def _palette(request: ExportRequest) -> Palette:
    changes = Changes()
    moments = request.positions[[0, request.frames // 8, request.frames // 2, -1]]
    return Palette(
        np.concatenate(
            [changes.in_frame(counted_frame(request.scene, each))[1] for each in moments]
        )
    )


def _delays(request: ExportRequest) -> list[int]:
    """In hundredths of a second, as GIF counts them. Rounding is carried forward."""
    times = np.floor(np.arange(request.frames + 1) * 100 / min(request.fps, FASTEST) + 0.5)
    delays = np.diff(times).astype(int).tolist()
    return [*delays[:-1], delays[-1] + round(100 * HOLD)]


def _patch(
    places: np.ndarray, indices: np.ndarray, width: int
) -> tuple[np.ndarray, tuple[int, int]]:
    """The smallest rectangle round the changes, and its top left corner."""
    if not len(places):
        return np.full((1, 1), UNCHANGED, np.uint8), (0, 0)
    rows, columns = np.divmod(places, width)
    left, top = int(columns.min()), int(rows[0])
    patch = np.full((rows[-1] + 1 - top, columns.max() + 1 - left), UNCHANGED, np.uint8)
    patch[rows - top, columns - left] = indices
    return patch, (left, top)
