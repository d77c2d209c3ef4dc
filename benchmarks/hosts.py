"""A notebook of one cell, shown by Voila as it comes or by JupyterLab."""

import socket
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import nbformat

from benchmarks.browser import reset, tab
from browsing import free_port, jupyterlab, running, wait_until

# Voila's page asks a CDN for styles and MathJax, and would be slowed by waiting for them.
OFFLINE = "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:"
WIDGETS = ["@jupyter-widgets/jupyterlab-manager", "@voila-dashboards/widgets-manager8"]


def write_cell(folder, code):
    """The notebook runs a file, so that its code can change while it is open."""
    root = str(Path(__file__).parents[1])
    (folder / "cell.py").write_text(f"import sys\nsys.path.append({root!r})\n{code}", "utf-8")


def write_notebook(folder):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("%run cell.py")])
    notebook.metadata.kernelspec = {
        "name": "python3",
        "display_name": "Python",
        "language": "python",
    }
    nbformat.write(notebook, folder / "one.ipynb")


@contextmanager
def voila(folder, *arguments, extensions=()):
    """Like our own server, it loads only the browser extensions that the page needs."""
    write_notebook(folder)
    port = free_port()
    command = [
        *(sys.executable, "-m", "voila", "one.ipynb", "--no-browser", f"--port={port}"),
        *("--Voila.ip=127.0.0.1", "--Voila.log_level=ERROR"),
        "--Voila.mathjax_url=data:text/javascript,//",
        f"--Voila.tornado_settings={ {'headers': {'Content-Security-Policy': OFFLINE}} }",
        *(f"--VoilaConfiguration.extension_allowlist={name}" for name in (*WIDGETS, *extensions)),
    ]
    with running([*command, *arguments], cwd=folder) as server:
        server.url = f"http://127.0.0.1:{port}/"
        wait_until(lambda: _listens(port))
        yield server


def _listens(port):
    with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


@contextmanager
def lab(browser, folder, density=1):
    """Gives a function that runs the cell afresh, and returns the page."""
    write_notebook(folder)
    with jupyterlab(folder) as server, tab(browser, density, height=1400) as page:
        page.goto(server.url.replace("/lab?", "/lab/tree/one.ipynb?"))
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        page.wait_for_function(f"{kernel}?.status === 'idle'")

        def run_cell():
            page.evaluate("jupyterapp.commands.execute('notebook:clear-all-cell-outputs')")
            reset(page)
            page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
            return page

        yield run_cell
