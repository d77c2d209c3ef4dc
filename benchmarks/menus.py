"""Changing the example, model or scaling with an arrow key, to the paint of the whole run.

The peer is one ipympl redraw, as the slider group times it on the opening scene.
"""

from benchmarks.browser import chromium, log_at_rest, our_page, reset
from benchmarks.report import Row
from benchmarks.slider import opening_scene
from visualiser.data.examples import EXAMPLES


def press(ui, menu, keys):
    delays = []
    ui.field(menu).focus()
    for key in keys:
        reset(ui.page)
        ui.page.keyboard.press(f"Arrow{key}")
        log = log_at_rest(ui.page)
        delays.append(log.delay(log.paints[-1]))
    return delays


def rows():
    redraw = opening_scene()[1]
    others = len(EXAMPLES) - 1
    with chromium() as browser, our_page(browser) as (ui, _):
        delays = {"scaling": press(ui, "Scaling", ["Up", "Up", "Down", "Down"] * 3)}
        delays["example"] = press(ui, "Example", ["Down"] * others + ["Up"] * others)
        ui.choose("Example", EXAMPLES["renewals"].title)  # either model can fit two labels
        ui.unfold("Model")
        log_at_rest(ui.page, quiet=1)
        delays["model"] = press(ui, "Model", ["Up", "Down"] * 6)
    for menu, times in delays.items():
        yield Row(f"Changing the {menu}", "ms", times, redraw, "ipympl", within=1)
    yield Row("Changing the example, slowest", "ms", max(delays["example"]), redraw, "ipympl")
