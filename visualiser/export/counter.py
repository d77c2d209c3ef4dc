"""Frames with the step and the cost stamped on.

matplotlib would spend longer on this one label than on the rest of the frame, so each letter is
drawn once and then copied.
"""

from functools import cache

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from visualiser.views import fonts, theme
from visualiser.views.scene import Pixels, Scene

ASCENT = 0.85  # of the font size, above the baseline


def counted_frame(scene: Scene, position: float) -> Pixels:
    pixels = scene.draw(position)
    size = max(round(theme.TEXT * scene.zoom), 4)
    words = np.hstack([_glyph(letter, size) for letter in scene.picture.counter(position)])
    right, baseline = (round(place * scene.zoom) for place in scene.header.counter_place)
    top = max(baseline - round(ASCENT * size), 0)
    words = words[:, -right:]
    pixels[top : top + len(words), right - words.shape[1] : right] = words
    return pixels


@cache
def _glyph(letter: str, size: int) -> Pixels:
    font = ImageFont.truetype(fonts.usual_path(), size)
    image = Image.new("RGBA", (round(font.getlength(letter)), round(1.2 * size)), "white")
    place = (0, round(ASCENT * size))
    ImageDraw.Draw(image).text(place, letter, ImageColor.getrgb(theme.INK), font, anchor="ls")
    return np.asarray(image).view(np.uint32)[..., 0]
