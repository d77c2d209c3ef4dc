"""The parts of a GIF file, as bytes. Pillow would keep every frame in memory until the end."""

import struct
from typing import IO

import numpy as np
from PIL import GifImagePlugin, Image

from visualiser.export.palette import UNCHANGED

END = b";"
OVER_THE_LAST_FRAME = 0b101  # flags: the last frame stays, and one colour is transparent
ANY_COLOURS = bytes(3 * 256)
BEFORE_THE_PIXELS = 13 + len(ANY_COLOURS) + 10  # bytes: the header, the colours and the rectangle


def header(size: tuple[int, int], colours: np.ndarray) -> bytes:
    image = Image.new("P", size)
    image.putpalette(colours.tobytes().ljust(3 * 256, b"\xff"))
    return b"".join(GifImagePlugin.getheader(image, info={"loop": 0, "optimize": False})[0])


def frame(patch: np.ndarray, corner: tuple[int, int], delay: int, scratch: IO[bytes]) -> bytes:
    """`patch` holds a colour's index for each pixel. `delay` is in hundredths of a second."""
    timing = b"!\xf9\x04" + struct.pack("<BHBx", OVER_THE_LAST_FRAME, delay, UNCHANGED)
    rectangle = b"," + struct.pack("<4Hx", *corner, patch.shape[1], patch.shape[0])
    return timing + rectangle + _compressed(patch, scratch)


def _compressed(patch: np.ndarray, scratch: IO[bytes]) -> bytes:
    """Save the patch as a GIF of its own, and take the pixels from that.

    Pillow lets other threads run only while it writes to a real file.
    """
    image = Image.fromarray(patch)
    image.putpalette(ANY_COLOURS)
    scratch.seek(0)
    scratch.truncate()
    image.save(scratch, "GIF", optimize=False, interlace=False)
    scratch.seek(BEFORE_THE_PIXELS)
    return scratch.read().removesuffix(END)
