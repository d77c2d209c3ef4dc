"""One step as PNG, SVG or PDF."""

from typing import BinaryIO

from visualiser.export.job import Job, Progress
from visualiser.views import theme


def write(format: str, job: Job, file: BinaryIO) -> Progress:
    figure = job.scene.freeze(job.picture.position_of(job.step))
    with theme.applied():
        figure.savefig(file, format=format)
    yield 1.0
