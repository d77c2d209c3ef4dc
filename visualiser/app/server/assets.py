"""The scripts and styles of Voila's front end: the only files that the server reads out."""

import gzip
import mimetypes
from functools import cache
from pathlib import Path

from tornado import web
from voila.paths import collect_static_paths
from voila.utils import get_voila_labextensions_path

from visualiser.app.server.rendering import EXTENSIONS

# Python's own table. The system's may be wrong, and a browser is strict about scripts and styles.
TYPES = mimetypes.MimeTypes()


@cache
def assets() -> dict[str, Path]:
    """Files by their address. A request picks from this list, so it never becomes a path."""
    folders = [
        ("static", Path(path)) for path in collect_static_paths(["voila", "nbconvert"], "lab")
    ]
    folders += [
        (f"labextensions/{name}/static", Path(path, name, "static"))
        for path in get_voila_labextensions_path()
        for name in EXTENSIONS
    ]
    return {
        f"{prefix}/{file.name}": file
        for prefix, folder in reversed(folders)  # so that the first folder wins, as in Jupyter
        for file in folder.glob("*.*")
    }


@cache
def compressed(file: Path) -> bytes:
    return gzip.compress(file.read_bytes(), compresslevel=6)


class AssetHandler(web.RequestHandler):
    def initialize(self, compress: bool) -> None:
        self.compress = compress  # A class shares one network, and this saves it two thirds.

    def get(self, address: str) -> None:
        file = assets().get(address)
        if file is None:
            raise web.HTTPError(404)
        self.set_header("Content-Type", TYPES.guess_type(file)[0] or "application/octet-stream")
        self.set_header("Vary", "Accept-Encoding")
        if self.compress and "gzip" in self.request.headers.get("Accept-Encoding", ""):
            self.set_header("Content-Encoding", "gzip")
            self.write(compressed(file))
        else:
            self.write(file.read_bytes())
