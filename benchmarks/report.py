"""A measurement beside its peer and its target, and how they are printed."""

import os
import platform
from dataclasses import dataclass
from importlib.metadata import version

import numpy as np
import psutil
from threadpoolctl import threadpool_info

UNITS = {"s": 1, "ms": 1e-3, "µs": 1e-6, "kB": 1e3, "MB": 1e6, "kB/s": 1e3, "frames/s": 1, "": 1}


@dataclass(frozen=True)
class Row:
    """`ours` and `peer` are seconds, bytes or counts: one, or several to take the median of."""

    work: str
    unit: str
    ours: object
    peer: object = None
    peer_name: str = ""
    # The target, if there is one, is one of these.
    faster: float | None = None  # peer / ours is at least this
    within: float | None = None  # ours / peer is at most this
    at_least: float | None = None
    at_most: float | None = None

    @property
    def ratio(self):
        return np.median(self.ours) / np.median(self.peer)

    def target(self):
        """The target in words, and by what factor we fall short of it: 1 or less is met."""
        if self.faster is not None:
            return f"{self.faster}× faster", self.ratio * self.faster
        if self.within is not None:
            return f"within {self.within}×", self.ratio / self.within
        if self.at_least is not None:
            return f"≥ {self._amount(self.at_least)}", self.at_least / np.median(self.ours)
        if self.at_most is not None:
            ours = np.median(self.ours)
            return f"≤ {self._amount(self.at_most)}", ours and ours / max(self.at_most, 1e-9)
        return "", 0

    def cells(self):
        peer = ratio = ""
        if self.peer is not None:
            peer = f"{self.peer_name}: {self._amount(self.peer)}"
            is_ahead = self.ratio < 1 and self.within is None and self.unit in ("s", "ms", "µs")
            ratio = f"{rounded(1 / self.ratio)}× faster" if is_ahead else f"{rounded(self.ratio)}×"
        target, shortfall = self.target()
        result = target and ("met" if shortfall <= 1 else "**missed**")
        return self.work, self._amount(self.ours), peer, ratio, target, result

    def _amount(self, samples):
        median, tail = np.percentile(samples, [50, 95]) / UNITS[self.unit]
        words = f"{rounded(median)} {self.unit}".strip()
        return f"{words} (95%: {rounded(tail)})" if np.size(samples) >= 20 else words


def rounded(number):
    return f"{float(f'{number:.3g}'):,g}"


def table(rows):
    heading = [("Work", "Ours", "Peer", "Ratio", "Target", "Result"), ["---"] * 6]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in heading + [r.cells() for r in rows])


def ranked_gaps(rows):
    gaps = sorted(((row.target()[1], row.work) for row in rows), reverse=True)
    lines = [f"1. {work}: {rounded(gap)}× short" for gap, work in gaps if gap > 1]
    return "\n".join(["Gaps, worst first:", "", *lines]) if lines else "No target was missed."


def machine():
    packages = ", ".join(f"{name} {version(name)}" for name in ("numpy", "matplotlib", "voila"))
    # Which kernel the BLAS picks, or is told to by OPENBLAS_CORETYPE, sways the descent figures.
    blas = {f"{each['internal_api']} ({each.get('architecture')})" for each in threadpool_info()}
    return (
        f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, load {psutil.getloadavg()[1]:.1f}; "
        f"Python {platform.python_version()}, {', '.join([packages, *sorted(blas)])}."
    )
