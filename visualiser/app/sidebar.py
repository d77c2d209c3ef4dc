"""Where the controls go: a few in sight, the rest folded away, and in a lesson only its own."""

from functools import partial

import ipywidgets

from visualiser.app.parts import Parts, set_class
from visualiser.markup import heading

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
    def __init__(self, parts: Parts, elsewhere: tuple[str, ...] = ()) -> None:
        self._named = {name: each for name, each in parts.named.items() if name not in elsewhere}
        # Buttons, because ipywidgets' Accordion can't be reached from the keyboard.
        self._folds = {
            title: (
                parts.button(title, partial(self._toggle, title), "fold"),
                parts.box("stack folded"),
            )
            for title in FOLDED
        }
        self._everything = [
            *(
                parts.box("stack", parts.html(value=heading(title)), *self._widgets(names))
                for title, names in IN_SIGHT.items()
            ),
            parts.box("more", *(widget for fold in self._folds.values() for widget in fold)),
        ]
        self._for_lesson = parts.box("stack for-lesson")
        self.widget = parts.box("card sidebar", *self._everything)

    def arrange(self, names: tuple[str, ...] | None) -> None:
        """Show just these controls or, given None, all of them."""
        self._for_lesson.children = self._widgets(names or ())
        self.widget.children = self._everything if names is None else [self._for_lesson]
        set_class(self.widget, "hidden", names is not None and not self._for_lesson.children)

    def _toggle(self, chosen: str) -> None:
        """One fold is open at a time. The others are empty, so the page has less to draw."""
        for title, (button, contents) in self._folds.items():
            is_open = title == chosen and not contents.children
            contents.children = self._widgets(FOLDED[title] if is_open else ())
            set_class(button, "open", is_open)

    def _widgets(self, names: tuple[str, ...]) -> list[ipywidgets.Widget]:
        return [self._named[name] for name in names if name in self._named]
