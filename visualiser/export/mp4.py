"""An MP4 that browsers and slide programs play: H.264 in 4:2:0, through ffmpeg."""

import shutil
import subprocess
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from visualiser.errors import InputError
from visualiser.export.counter import counted_frame
from visualiser.export.order import HOLD, Order, Progress


def write(order: Order, file: BinaryIO) -> Progress:
    ffmpeg = shutil.which("ffmpeg")
    if ffmpeg is None:
        raise InputError(
            "MP4 needs the program ffmpeg on the PATH. Install it (apt install ffmpeg, "
            "brew install ffmpeg or winget install ffmpeg), or save a .gif or .html instead."
        )
    with TemporaryDirectory() as folder:
        video, log = Path(folder, "video.mp4"), Path(folder, "log")
        with log.open("wb") as errors:
            command = [ffmpeg, *_arguments(order), str(video)]
            encoder = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=errors)
        assert encoder.stdin
        try:
            with suppress(BrokenPipeError), encoder.stdin as frames:  # then its log says why
                for count, position in enumerate(order.positions, 1):
                    frames.write(counted_frame(order.scene, position).data)
                    yield count / order.frames
            if encoder.wait():
                raise InputError(f"ffmpeg failed: {log.read_text(errors='replace').strip()}")
        finally:
            encoder.kill()
            encoder.wait()
        with video.open("rb") as finished:
            shutil.copyfileobj(finished, file)


def _arguments(order: Order) -> list[str]:
    filters = [
        "pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white",  # 4:2:0 needs even sides
        "scale=out_color_matrix=bt709",
        "format=yuv420p",
        f"tpad=stop_mode=clone:stop_duration={HOLD}",
    ]
    return (
        f"-loglevel error -f rawvideo -pix_fmt rgba -s {order.size[0]}x{order.size[1]} "
        f"-r {order.fps} -i - -vf {','.join(filters)} -c:v libx264 -preset veryfast -crf 17 "
        "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -movflags +faststart"
    ).split()
