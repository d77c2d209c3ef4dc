"""From asking for the page to its first picture, with an empty cache and an idle server.

The peer is a Voila page that imports matplotlib and shows one slider, timed until the slider shows.
Our server keeps a kernel heated, and Voila by default doesn't, so we compare like with like too.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.browser import chromium, log_once, tab, wait_until_idle
from benchmarks.hosts import voila, write_cell
from benchmarks.report import Row
from browsing import serving

REPEATS = 3
# Like ours, it doesn't heat the next kernel while this visitor's page is loading.
PREHEAT = ("--preheat_kernel=True", "--VoilaKernelManager.fill_delay=60")
ONE_SLIDER = "import ipywidgets, matplotlib.pyplot\ndisplay(ipywidgets.FloatSlider())"


def load(browser, server, sign):
    wait_until_idle(server)
    with tab(browser) as page:
        page.add_init_script(f"setTimeout(() => probe.watch({sign!r}))")
        page.goto(server.url, wait_until="commit")
        return log_once(page, "log.appeared").appeared / 1000


def ours(browser):
    """The first visitor takes the heated kernel. One who follows at once has to start another."""
    with serving() as server:
        return [load(browser, server, ".gd-canvas[data-painted]") for _ in range(2)]


def peer(browser, *arguments, loads=1):
    with TemporaryDirectory() as folder:
        write_cell(Path(folder), ONE_SLIDER)
        with voila(Path(folder), *arguments) as server:
            return [load(browser, server, ".noUi-handle") for _ in range(loads)]


def rows():
    with chromium() as browser:
        heated, cold = zip(*(ours(browser) for _ in range(REPEATS)), strict=True)
        peer_cold = peer(browser, loads=REPEATS)
        peer_heated = [peer(browser, *PREHEAT) for _ in range(REPEATS)]
    for name, times in {
        "each by default": (heated, peer_cold),
        "both preheated": (heated, peer_heated),
        "neither preheated": (cold, peer_cold),
    }.items():
        yield Row(f"Page load, {name}", "s", *times, "one slider", within=1.3)
