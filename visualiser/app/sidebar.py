"""Where the controls go: a few in sight, the rest folded away, and in a lesson only its own."""

import ipywidgets

from visualiser.app.parts import Parts, heading

IN_SIGHT = {
    "Data": ("data", "upload", "y", "x", "positive"),
    "Descent": ("learning_rate", "iterations", "scaling", "pins"),
}
FOLDED = {
    "Model": ("model", "degree", "ridge", "new_case"),
    "Rule and start": ("rule", "batch_size", "start", "tolerance", "race", "by"),
    "View": ("surface", "gap", "show_exact", "pair", "side_by_side"),
    "Points": ("influence", "points", "preview"),
    "Export": ("export", "save_lesson"),
}


class Sidebar:
    def __init__(self, parts: Parts) -> None:
        self._named = parts.named
        self._folds = [parts.box("stack") for _ in FOLDED]
        self._accordion = parts.make(
            ipywidgets.Accordion, "more", children=self._folds, titles=tuple(FOLDED)
        )
        self._accordion.observe(parts.session.jobs.guarded(self._unfold), "selected_index")
        self._sections = [
            parts.box("stack", parts.html(value=heading(title)), *self._widgets(names))
            for title, names in IN_SIGHT.items()
        ]
        self._for_lesson = parts.box("stack for-lesson")
        self.widget = parts.box("card sidebar", *self._sections, self._accordion)

    def arrange(self, names: tuple[str, ...] | None) -> None:
        """Show just these controls or, given None, all of them."""
        self._for_lesson.children = self._widgets(names or ())
        everything = (*self._sections, self._accordion)
        self.widget.children = everything if names is None else (self._for_lesson,)

    def _unfold(self, change: ipywidgets.Widget) -> None:
        """A fold is filled when first opened, so that the page has less to draw at the start."""
        if change.new is not None:
            self._folds[change.new].children = self._widgets(list(FOLDED.values())[change.new])

    def _widgets(self, names: tuple[str, ...]) -> list[ipywidgets.Widget]:
        return [self._named[name] for name in names if name in self._named]
