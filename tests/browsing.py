"""Real servers and a real browser, for the tests and the benchmarks."""

import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from playwright.sync_api import Error as PlaywrightError

PATIENCE = 120  # seconds: generous, because it is only ever used up by a failure
BROWSERS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"]
# Chromium draws parts of its own toolbar as web pages, and keeps a spare process for the next tab.
UNUSED_FEATURES = [
    "InitialWebUI",
    "PreloadTopChromeWebUI",
    "SpareRendererForSitePerProcess",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxFullPopup",
    "WebUIOmniboxPopup",
    "WebUIReloadButton",
]


class NoBrowser(Exception):
    """Chromium is not installed and could not be downloaded."""


def launch_chromium(playwright, *flags):
    """Chromium or Chrome from PATH; failing that, Playwright's own, downloaded once."""
    for path in filter(None, map(shutil.which, BROWSERS)):
        with suppress(PlaywrightError):
            return playwright.chromium.launch(executable_path=path, args=list(flags))
    install = [sys.executable, "-m", "playwright", "install", "--only-shell", "chromium"]
    try:
        subprocess.run(install, check=True, capture_output=True, timeout=600)
        return playwright.chromium.launch(args=list(flags))
    except (subprocess.SubprocessError, PlaywrightError) as error:
        raise NoBrowser(
            "No Chromium or Chrome on PATH would start, nor would Playwright's own. "
            f"Install Chromium to run the browser tests. ({error})"
        ) from error


def launch_lean_chromium(playwright):
    """Without UNUSED_FEATURES, which cost a second of processor time for every new window."""
    # A second --disable-features would replace Playwright's own list. So ask for that list first.
    usual = launch_chromium(playwright)
    command = usual.new_browser_cdp_session().send("SystemInfo.getInfo")["commandLine"]
    usual.close()
    features = [*re.findall(r"--disable-features=([\w,]+)", command), *UNUSED_FEATURES]
    return launch_chromium(playwright, f"--disable-features={','.join(features)}")


@dataclass
class Server:
    process: subprocess.Popen
    log: Path
    url: str = ""

    @property
    def output(self):
        """Everything that it has printed so far, on either stream."""
        return self.log.read_text(errors="replace")

    def descendants(self):
        """The live processes that it started."""
        with suppress(psutil.NoSuchProcess):
            return list(filter(alive, psutil.Process(self.process.pid).children(recursive=True)))
        return []

    def wait_to_print(self, pattern):
        wait_until(lambda: re.search(pattern, self.output) or self.process.poll() is not None)
        match = re.search(pattern, self.output)
        assert match, f"The server stopped:\n{self.output}"
        return match.group()


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def wait_until(condition, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Still waiting after {seconds} s"
        time.sleep(0.05)
    return result


def wait_for_picture(page):
    """Wait for the widget's first paint, and return its canvas."""
    canvas = page.locator(".gd-canvas[data-painted]:not([data-painted='0'])").first
    canvas.wait_for(timeout=PATIENCE * 1000)
    return canvas


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running(command, cwd=None, environment=None):
    """Run a server away from the user's Jupyter settings, and leave nothing of it behind."""
    with tempfile.TemporaryDirectory() as scratch:
        folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
        isolated = {name: str(Path(scratch, name)) for name in folders}
        log = Path(scratch, "log")
        with log.open("w") as output:
            process = subprocess.Popen(
                list(map(str, command)),
                cwd=cwd,
                env=os.environ | isolated | (environment or {}),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
            )
        server = Server(process, log)
        try:
            yield server
        finally:
            descendants = server.descendants()
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(20)
            for leftover in [process, *descendants]:
                with suppress(psutil.NoSuchProcess):
                    leftover.kill()
            process.wait()
            print(server.output)  # pytest shows it beside a failure


@contextmanager
def serving(*cli_arguments, cwd=None, environment=None, python=sys.executable):
    """`visualiser serve` on a free port. The `.url` holds the token."""
    command = [python, "-m", "visualiser", "serve", "--no-browser", "--port", free_port()]
    with running([*command, *cli_arguments], cwd, environment) as server:
        link = server.wait_to_print(r"http://\S+token=\S+(?=\s)")
        # A class's link names this machine's address on the network. Tests stay on loopback.
        server.url = re.sub(r"//.*(?=:\d+/)", "//127.0.0.1", link)
        yield server


@contextmanager
def jupyter(program, folder, *arguments):
    """A Jupyter server on a folder. Its `.url` is its front page, with the token."""
    port, token = free_port(), secrets.token_hex()
    command = [
        *(sys.executable, "-m", program, "--no-browser", "--allow-root"),
        *("--ip=127.0.0.1", f"--port={port}", "--port-retries=0", *arguments),
    ]
    with running(command, folder, {"JUPYTER_TOKEN": token}) as server:
        server.wait_to_print("is running at")
        server.url = f"http://127.0.0.1:{port}/?token={token}"
        yield server


@contextmanager
def jupyterlab(folder):
    """JupyterLab on a folder. To open a notebook: `.url.replace("/lab?", "/lab/tree/a.ipynb?")`."""
    offline = [  # or it would ask the internet for news, updates and extensions
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    with jupyter("jupyterlab", folder, "--expose-app-in-browser", *offline) as server:
        server.url = server.url.replace("/?", "/lab?")
        yield server
