"""The difference from one frame to the next: all that a GIF or a browser needs to be told."""

import zlib

import numpy as np

from visualiser.views.scene import Pixels


class Changes:
    """Remembers the last frame. Its patches must all be applied, in order."""

    def __init__(self) -> None:
        self._last = np.zeros(0, np.uint32)

    def in_frame(self, frame: Pixels) -> tuple[np.ndarray, Pixels]:
        """The changed pixels' places, counted row by row, and their new values."""
        pixels = frame.ravel()
        if len(pixels) != len(self._last):
            self._last = pixels.copy()
            return np.arange(len(pixels)), pixels.copy()
        places = np.flatnonzero(pixels != self._last)
        self._last[places] = values = pixels[places]
        return places, values

    def packed(self, frame: Pixels, effort: int = 1) -> bytes:
        """A patch for `Screen.apply` in player.js.

        It is zlib over 32-bit words: the number of runs of changed pixels, how many pixels to skip
        before each run, each run's length, and then the pixels.
        """
        places, values = self.in_frame(frame)
        firsts = np.flatnonzero(np.diff(places, prepend=-2) > 1)
        lengths = np.diff(firsts, append=len(places))
        skips = places[firsts] - np.append(0, places[firsts] + lengths)[:-1]
        runs = np.concatenate([[len(firsts)], skips, lengths]).astype(np.uint32)
        return zlib.compress(runs.tobytes() + values.tobytes(), effort)
