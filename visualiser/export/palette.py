"""One set of 255 colours for a whole GIF, so that nothing flickers or is dithered."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from visualiser.views.scene import Pixels

SIZE = 255
UNCHANGED = SIZE  # the one index that is left over
KEPT_EXACTLY = 48


class Palette:
    def __init__(self, sample: Pixels) -> None:
        """Flat areas keep their exact colours. The rest is spent on the blends along edges."""
        colours, counts = np.unique(sample, return_counts=True)
        commonest = colours[np.argsort(-counts)[:KEPT_EXACTLY]]
        blends = Image.fromarray(_channels(colours)[None]).quantize(SIZE - KEPT_EXACTLY)
        reduced = np.array(blends.getpalette(), np.uint8).reshape(-1, 3)
        self.colours = np.vstack([_channels(commonest), reduced])[:SIZE]
        # By 24-bit colour: its index plus one, or 0 if not yet met. Untouched memory costs nothing.
        self._known = np.zeros(1 << 24, np.uint8)

    def indices(self, pixels: Pixels) -> NDArray[np.uint8]:
        """The nearest colour to each pixel."""
        keys = pixels & 0xFFFFFF
        found = self._known[keys]
        if not found.all():
            new = np.unique(keys[found == 0])
            ours = self.colours.astype(np.float32)
            # |a − b|² = |a|² − 2a·b + |b|², and the first is the same for every candidate.
            distances = (ours**2).sum(axis=1) - 2 * _channels(new).astype(np.float32) @ ours.T
            self._known[new] = distances.argmin(axis=1) + 1
            found = self._known[keys]
        return found - np.uint8(1)


def _channels(colours: Pixels) -> NDArray[np.uint8]:
    return np.ascontiguousarray(colours.view(np.uint8).reshape(-1, 4)[:, :3])
