"""Where the panels go, in pixels from the top left."""

import math
from typing import NamedTuple


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    def inset(self, left: float, top: float, right: float, bottom: float) -> "Box":
        width, height = self.width - left - right, self.height - top - bottom
        return Box(self.left + left, self.top + top, max(width, 10), max(height, 10))


def cells(area: Box, count: int) -> list[Box]:
    """Of a few arrangements, the one whose worst panel is nearest to a pleasant shape."""
    arrangements = [_grid(area, count, columns) for columns in range(count, 0, -1)]
    if (
        count == 3 and area.width > 1.4 * area.height
    ):  # the first panel large, and the others stacked beside it
        large = area._replace(width=0.54 * area.width)
        arrangements.append([large, *_grid(area.inset(large.width, 0, 0, 0), 2, 1)])
    return min(arrangements, key=lambda boxes: max(map(_awkwardness, boxes)))


def height_for(width: float, count: int, window_height: float) -> int:
    """A good height for a picture that must fit this width, in a page that can scroll."""
    columns = max(min(int(width // 240), count), 1)
    columns = math.ceil(count / math.ceil(count / columns))
    if columns == count:
        return round(max(min(max(0.395 * width, 380), 500, window_height - 170), 320))
    return 50 + 320 * math.ceil(count / columns)


def _grid(area: Box, count: int, columns: int) -> list[Box]:
    """Rows of panels. If the rows are unequal, the first has the fewer, and so the wider, ones."""
    rows = math.ceil(count / columns)
    lengths = [count - columns * (rows - 1)] + [columns] * (rows - 1)
    height = area.height / rows
    return [
        Box(
            area.left + place * area.width / length,
            area.top + row * height,
            area.width / length,
            height,
        )
        for row, length in enumerate(lengths)
        for place in range(length)
    ]


def _awkwardness(box: Box) -> float:
    cramped = max(250 / box.width, 220 / box.height, 1) - 1
    return abs(math.log(box.width / box.height / 1.1)) + 4 * cramped
