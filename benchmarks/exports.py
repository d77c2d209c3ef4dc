"""GIF exports, beside matplotlib's own animation writers."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import matplotlib.pyplot as plt
from matplotlib.animation import FFMpegWriter, PillowWriter
from matplotlib.figure import Figure
from PIL import Image

import visualiser as gd
from benchmarks.cases import MILLION, Case
from benchmarks.measuring import in_turns, peak_resident, seconds, visualiser
from benchmarks.panels import animation
from benchmarks.report import Row

FRAMES, SIZE, FPS = 150, (1200, 400), 25
SHAPE = {"figsize": (SIZE[0] / 100, SIZE[1] / 100), "dpi": 100}
WRITERS = {"Pillow": PillowWriter, "ffmpeg": FFMpegWriter}

plt.switch_backend("agg")


def our_export(path, case, x, y, frames=FRAMES):
    gd.save(path, case.descend(x, y), frames=frames, size=SIZE, fps=FPS)


def peer_animation(case, x, y, frames=FRAMES, pyplot=True):
    figure = plt.figure("peer", clear=True, **SHAPE) if pyplot else Figure(**SHAPE)
    return animation(figure, case, x, y, frames)


def peer_gif(path, writer, case, x, y, **choices):
    peer_animation(case, x, y, **choices).save(path, WRITERS[writer](fps=FPS))


def gif(folder):
    """From arrays to the file: descent, figure and encoding, but not imports, on either side.

    A two-frame GIF from each loads the fonts first. Ours is timed before, between and after the
    peer's two writers, which take long enough to be timed once.

    On a pyplot figure, as in its manual, FuncAnimation draws each frame twice. On a bare Figure it
    doesn't, so the target is held against the quicker writer there.
    """
    case = Case()
    job = (case, *case.arrays())
    paths = {name: folder / f"{name}.gif" for name in ("ours", *WRITERS)}
    our_export(paths["ours"], *job, frames=2)
    peer_gif(paths["Pillow"], "Pillow", *job, frames=2)

    save = partial(our_export, paths["ours"], *job)
    ours, peers = [seconds(save)], {}
    for writer in WRITERS:
        peers[writer] = seconds(partial(peer_gif, paths[writer], writer, *job))
        ours += [seconds(save), seconds(save)]
    for path in paths.values():
        with Image.open(path) as image:
            assert (image.size, image.n_frames) == (SIZE, FRAMES), (path, image.n_frames)

    work = "GIF of 100 points, 150 frames, 1200×400"
    best, other = sorted(peers, key=peers.get)
    yield Row(work, "s", ours, peers[best], f"FuncAnimation, {best}")
    yield Row("The same", "s", ours, peers[other], f"FuncAnimation, {other}")
    bare, best = min(
        (seconds(partial(peer_gif, folder / "bare.gif", writer, *job, pyplot=False)), writer)
        for writer in WRITERS
    )
    yield Row("The same", "s", ours, bare, f"FuncAnimation, {best}, without pyplot", faster=35)
    sizes = (paths[name].stat().st_size for name in ("ours", "ffmpeg"))
    yield Row("That GIF's size", "kB", *sizes, "ffmpeg", within=2)


def gif_memory(folder):
    """The whole process's peak. Flat is taken to mean within a tenth."""
    command = ("gif", Case().write_csv(folder), "-o", folder / "out.gif", "--frames")
    peaks = (peak_resident(*command, frames) for frames in (10 * FRAMES, FRAMES))
    yield Row("Memory for a GIF of 1,500 frames", "MB", *peaks, "150 frames", within=1.1)


def gif_command(folder):
    """The whole command with its defaults, from starting Python, reading the CSV included."""
    for model, allowed in (("linear", 2), ("logistic", 4)):
        files = [replace(Case(model), rows=rows).write_csv(folder) for rows in (MILLION, 100)]
        commands = [partial(visualiser, "gif", file, "-o", folder / "out.gif") for file in files]
        work = f"`visualiser gif`, {model}, a million rows"
        yield Row(work, "s", *in_turns(*commands), "100 rows", within=allowed)


def rows():
    with TemporaryDirectory() as folder:
        for measure in (gif, gif_memory, gif_command):
            yield from measure(Path(folder))
