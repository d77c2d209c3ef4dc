"""A Jupyter Server extension that puts the page at /visualiser, for JupyterHub.

The hub says who the user is. Their own server runs the kernel, and Voila's extension, which is on
wherever Voila is installed, serves the scripts.
"""

from functools import partial

from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import url_path_join

from visualiser.app.server.handlers import PageHandler
from visualiser.app.server.pool import Pool
from visualiser.app.server.rendering import render

TABS = 10


def _load_jupyter_server_extension(server: ServerApp) -> None:
    kernels = server.kernel_manager
    # No spares: a user who never opens the page should pay nothing for it.
    pool = Pool(kernels, partial(render, kernels, server.base_url), visitors=TABS, spares=0)
    route = url_path_join(server.base_url, "visualiser/?")
    server.web_app.add_handlers(".*", [(route, PageHandler, {"pool": pool})])


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
