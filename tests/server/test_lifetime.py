"""Starting and stopping."""

import json
import signal
import sys
import sysconfig
from pathlib import Path

import psutil
import pytest

import browsing
from visiting import Visitor
from visualiser.app.server import address, serve
from visualiser.errors import InputError


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"port": 70_000}, "no port 70000"),
        ({"host": ""}, "host is empty"),
        ({"host": "two..dots"}, "Can't listen on two..dots"),
        ({"visitors": 0}, "at least 1 visitor"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        serve({}, **options)


def test_a_busy_port_is_refused_if_asked_for_and_otherwise_passed_over():
    [first] = address.listen("127.0.0.1", None)
    [second] = address.listen("127.0.0.1", None)
    with first, second:
        busy = first.getsockname()[1]
        assert 8866 <= busy < second.getsockname()[1]
        with pytest.raises(InputError, match=f"Port {busy} is in use"):
            serve({}, port=busy)


@pytest.mark.parametrize(
    "stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda stop: stop.name
)
def test_stopping_leaves_no_kernel(stop, tmp_path):
    with (
        browsing.serving(environment={"TMPDIR": str(tmp_path)}) as server,
        Visitor(server.url) as visitor,
    ):
        assert visitor.open_page().connect().widgets()
        kernels = server.descendants()
        assert kernels
        server.process.send_signal(stop)
        status = server.process.wait(browsing.PATIENCE)
        if stop == signal.SIGKILL:
            browsing.wait_until(lambda: not any(map(browsing.alive, kernels)))
        else:
            assert not any(map(browsing.alive, kernels))
            assert status == 0
            assert server.output.splitlines() == [f"Open {server.url}", "Ctrl-C stops it."]
            assert not list(tmp_path.iterdir())


def test_ctrl_c_while_a_class_warms_up_leaves_no_kernel():
    with browsing.serving("--host", "0.0.0.0") as server, Visitor(server.url) as early:
        early.http.request("GET", f"/?{early.link.query}")
        kernels = browsing.wait_until(server.descendants)
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(browsing.PATIENCE) == 0
        assert not any(map(browsing.alive, kernels))
        assert "Traceback" not in server.output


@pytest.mark.parametrize(
    "command",
    [[Path(sysconfig.get_path("scripts"), "visualiser")], [sys.executable, "-m", "visualiser"]],
    ids=["script", "module"],
)
def test_nothing_in_the_folder_or_the_users_jupyter_is_run_and_the_browser_gets_the_token(
    tmp_path, command
):
    mark = tmp_path / "ran"
    trap = f"open({str(mark)!r}, 'w')"
    kernel = {"argv": [sys.executable, "-c", trap], "display_name": "Mine", "language": "python"}
    files = {
        "voila.py": trap,
        "jupyter_server_config.py": trap,
        "ipywidgets.py": trap,
        "profile_default/startup/mine.py": trap,
        "kernels/python3/kernel.json": json.dumps(kernel),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    settings = dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_PATH", "IPYTHONDIR"], str(tmp_path))
    settings["BROWSER"] = "echo browser opened %s"

    with browsing.running([*command], cwd=tmp_path, environment=settings) as server:
        link = server.wait_to_print(r"(?<=browser opened )\S+(?=\s)")
        with Visitor(link) as visitor:
            assert visitor.open_page().connect().widgets()
            # By default it is for this machine alone, and only under this machine's own names.
            assert visitor.request(f"/?{visitor.link.query}", Host="another.invalid")[0] == 403
        sockets = psutil.Process(server.process.pid).net_connections()
        assert [each.laddr.ip for each in sockets if each.status == "LISTEN"] == ["127.0.0.1"]
    assert not mark.exists()
