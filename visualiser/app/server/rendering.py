"""Runs the notebook in a new kernel, and has Voila write the page that talks to it."""

import asyncio
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from jupyter_server.services.kernels.kernelmanager import MappingKernelManager
from voila.configuration import VoilaConfiguration
from voila.notebook_renderer import NotebookRenderer
from voila.utils import get_page_config

from visualiser import notebooks

NOTEBOOK = Path(notebooks.__file__).with_name("app.ipynb")
TEMPLATES = Path(__file__).with_name("templates")

# The browser would otherwise load every JupyterLab extension that happens to be installed.
EXTENSIONS = [
    "@jupyter-widgets/jupyterlab-manager",
    "@voila-dashboards/widgets-manager8",
    "anywidget",
]
# Voila always loads a MathJax. We have no LaTeX, and a "$" in a column's name must stay a "$".
NO_MATHJAX = {"mathjax_url": "data:text/javascript,//"}


@dataclass(frozen=True)
class Page:
    kernel_id: str
    html: str


class Renderer(NotebookRenderer):
    async def load_notebook(self, path: str) -> nbformat.NotebookNode:
        # Voila reads through Jupyter's file browser, which we neither have nor want.
        return nbformat.read(path, as_version=4)


async def render(kernels: MappingKernelManager, base_url: str, **launch: Any) -> Page:
    """`launch` is passed to the kernel manager: `env`, for instance."""
    configuration = VoilaConfiguration(extension_allowlist=EXTENSIONS)
    renderer = Renderer(
        voila_configuration=configuration,
        notebook_path=str(NOTEBOOK),
        template_paths=[str(TEMPLATES)],
        base_url=base_url,
        page_config=get_page_config(base_url, NO_MATHJAX, kernels.log, configuration),
    )
    await renderer.initialize()
    starting = asyncio.create_task(kernels.start_kernel(kernel_name="python3", **launch))
    try:
        # Interrupted halfway, the manager would lose track of the process.
        kernel_id = await asyncio.shield(starting)
        html = await renderer.generate_content_str(kernel_id, kernels.get_kernel(kernel_id))
    except BaseException:
        await kernels.shutdown_kernel(await starting, now=True)
        raise
    return Page(kernel_id, html)
