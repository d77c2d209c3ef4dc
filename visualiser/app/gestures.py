"""The pointer sets the start, moves points, the line and the threshold, and turns the surface."""

from collections.abc import Callable
from typing import Any

import numpy as np

from visualiser.app.controls import points
from visualiser.app.projector import Projector
from visualiser.app.session import Reframe, Session
from visualiser.data.dataset import Array
from visualiser.engine.solution import Solution
from visualiser.text import number
from visualiser.views.contour import Contour
from visualiser.views.fit import Fit
from visualiser.views.fit_boundary import BoundaryFit
from visualiser.views.fit_curve import CurveFit
from visualiser.views.fit_labels import RegionFit
from visualiser.views.panel import Panel

GRAB_DISTANCE = {False: 9, True: 22}  # layout pixels, for a mouse and for a finger
TREMOR = 3  # a press that moves less than this is a click, and moves nothing
DEGREES_A_PIXEL = 0.4

Drag = Callable[[Array], dict[str, Any]]  # from the pointer's pixel to the settings that it chooses


class Gestures:
    def __init__(self, session: Session, projector: Projector) -> None:
        self.session, self.projector = session, projector
        self._drag: Drag | None = None
        self._pressed_at: Array | None = None  # until the pointer has really moved
        self._has_changed = False
        self._added: tuple[object, int] | None = None  # a gesture, and the point that it made

    async def hear(self, event: dict[str, Any]) -> None:
        if self.projector.film is None:
            return
        scene = self.projector.film.scene
        pixel = np.array([event["x"], event["y"]], float) * scene.size
        panel = scene.panel_at(*pixel)
        if panel and not self.projector.takes_pointer(panel):
            panel = None
        match event["phase"]:
            case "hover" if isinstance(panel, Contour) and not panel.can_turn:
                probe = Solution(panel.problem, _theta_at(panel, pixel))
                self.projector.send_preview(probe, self._caption(panel, probe))
            case "down":
                self._drag, self._pressed_at, self._has_changed = None, pixel, False
                if event["twice"] and self._added and self._added[0] == self.session.gesture:
                    await self._remove(self._added[1])  # its first click added that point
                elif panel:
                    await self._press(panel, pixel, bool(event["touch"]), bool(event["twice"]))
            case "drag" | "up" as phase if self._drag:
                if self._pressed_at is None or np.hypot(*pixel - self._pressed_at) > TREMOR:
                    self._pressed_at = None
                    await self._follow(self._drag(pixel))
                if phase == "up":
                    self._drag = None
                    if self._has_changed:
                        await self.session.change()

    async def _follow(self, changes: dict[str, Any]) -> None:
        settings = self.session.settings
        if any(getattr(settings, name) != value for name, value in changes.items()):
            self._has_changed = True
            is_new_problem = settings.changed(**changes).degree != settings.degree
            await self.session.change(Reframe.NOW if is_new_problem else Reframe.NOT_YET, **changes)

    async def _press(self, panel: Panel, pixel: Array, is_touch: bool, is_twice: bool) -> None:
        acts_at_once = True
        if panel.can_turn:
            self._drag, acts_at_once = self._turning(pixel), False
        elif isinstance(panel, Contour):
            self._drag = lambda pixel: self._start_at(panel, pixel)
        elif isinstance(panel, CurveFit | BoundaryFit | RegionFit):
            distance = GRAB_DISTANCE[is_touch]
            row = _row_near(panel, self.session, pixel, distance)
            if is_twice:
                if row is not None:
                    await self._remove(points.key_of(self.session, row))
                return
            if row is None and isinstance(panel, RegionFit):
                return  # a click doesn't say which label a new point should have
            on_the_line = self._grab_line(panel, pixel, distance) if row is None else None
            self._drag = on_the_line or self._moving_point(panel, pixel, row)
            acts_at_once = row is None and not on_the_line
        else:
            self._drag = lambda pixel: self._chosen(panel, pixel)
        if acts_at_once:
            await self._follow(self._drag(pixel))

    async def _remove(self, key: int) -> None:
        await self.session.change(edits=points.edited(self.session, {key: None}))

    def _chosen(self, panel: Panel, pixel: Array) -> dict[str, Any]:
        return panel.chosen_at(self.session.picture, *_place_at(panel, pixel))

    def _turning(self, start: Array) -> Drag:
        before = np.array(self.session.settings.viewpoint)

        def drag(pixel: Array) -> dict[str, Any]:
            turn, tilt = (before + DEGREES_A_PIXEL * (pixel - start) * [1, -1]).round().tolist()
            return {"viewpoint": ((turn + 180) % 360 - 180, min(max(tilt, -60), 60))}

        return drag

    def _start_at(self, panel: Contour, pixel: Array) -> dict[str, Any]:
        problem, theta = self.session.run.problem, _theta_at(panel, pixel)
        if panel.problem.terms != problem.terms:
            return {}
        # The point may be on another problem's contour. It names a line, which ours can draw.
        if panel.problem is not problem:
            theta = problem.from_standard @ panel.problem.to_standard @ theta
        return {"start": tuple(theta.tolist())}

    def _grab_line(self, panel: Fit, pixel: Array, distance: float) -> Drag | None:
        """A classifier's threshold, or a straight line, if the pointer is on it."""
        session, problem = self.session, self.session.run.problem
        fit = Solution(problem, session.picture.traces[0].theta_at(session.position))
        around = pixel + distance * np.array([[1, 0], [-1, 0], [0, 1], [0, -1]])
        places = panel.axes.transData.inverted().transform(around)
        predictions = fit.predict(places[:, : len(problem.data.x_names)])
        if problem.labels:
            levels = [predictions, places[:, 1]] if isinstance(panel, CurveFit) else [predictions]
            is_near = any(each.min() < session.picture.cut < each.max() for each in levels)
            return (lambda pixel: self._chosen(panel, pixel)) if is_near else None
        gaps = predictions - places[:, 1]
        if problem.degree > 1 or not gaps.min() < 0 < gaps.max():
            return None

        # Held near an end, the line turns about its other end. Held in the middle, it only shifts.
        (left, right), held = panel.framing.x.limits, _place_at(panel, pixel)[0]
        share = (held - left) / (right - left)
        pivot = right if share < 0.35 else left if share > 0.65 else None
        heights = fit.predict([held, left if pivot is None else pivot])

        def drag(pixel: Array) -> dict[str, Any]:
            height = _place_at(panel, pixel)[1]
            other = heights[1] + (height - heights[0] if pivot is None else 0)
            X = problem.features.columns(np.array([[held], [left if pivot is None else pivot]])).T
            count = len(problem.terms)
            theta = np.linalg.lstsq(X[:count], np.array([height, other])[:count])[0]
            return {"start": tuple(float(f"{each:.5g}") for each in theta), "step": 0}

        return drag

    def _moving_point(self, panel: Fit, pixel: Array, row: int | None) -> Drag:
        session, data = self.session, self.session.computation.data
        key = points.new_key(session) if row is None else points.key_of(session, row)
        if row is None:
            self._added = session.gesture, key
        # A point that is grabbed off-centre shouldn't jump to the pointer.
        grip = 0 if row is None else _pixels_of(panel, session, np.array([row]))[0] - pixel

        def drag(pixel: Array) -> dict[str, Any]:
            across, up = _place_at(panel, pixel + grip)
            if isinstance(panel, BoundaryFit | RegionFit):
                y = points.y_of_new_points(session) if row is None else float(data.y[row])
                values: tuple[float, ...] = (across, up, y)
            else:
                y = points.y_for(session, up >= 0.5) if session.run.problem.labels else up
                values = (across, y)
            return {"edits": {**session.settings.edits, key: values}}

        return drag

    def _caption(self, panel: Contour, probe: Solution) -> str:
        notation, problem = self.session.picture.notation, panel.problem
        values = [
            f"{notation.parameter(problem, j)} = {number(probe.theta[j], 4)}"
            for j in panel.plane.pair
        ]
        return (
            f"At {' and '.join(values)}, the cost is {number(probe.cost, 4)}. Click to start here."
        )


def _pixels_of(panel: Fit, session: Session, rows: np.ndarray) -> Array:
    return panel.axes.transData.transform(np.column_stack(panel.places(session.picture, rows)))


def _row_near(panel: Fit, session: Session, pixel: Array, distance: float) -> int | None:
    distances = np.hypot(*(_pixels_of(panel, session, panel.rows) - pixel).T)
    return int(panel.rows[distances.argmin()]) if distances.min() <= distance else None


def _place_at(panel: Panel, pixel: Array) -> tuple[float, ...]:
    """Rounded to about a thousandth of the axis, so that a link stays short."""
    place, values = panel.axes.transData.inverted().transform(pixel), []
    for value, scale in zip(place, (panel.framing.x, panel.framing.y), strict=True):
        inside = float(np.clip(value, *scale.limits))
        decimals = 3 - int(np.floor(np.log10(np.ptp(scale.limits))))
        values.append(round(inside, decimals) if scale.kind == "linear" else inside)
    return tuple(values)


def _theta_at(panel: Contour, pixel: Array) -> Array:
    """The other parameters are those of the map, so a click starts where the hover said."""
    place = np.array([_place_at(panel, pixel)])
    return panel.plane.thetas(panel.problem, panel.through, place)[0]
