"""What a visitor to a class's server can't do."""

import gzip
import re
from urllib.parse import quote

import pytest
from websocket import WebSocketBadStatusException

import browsing
from visiting import Visitor
from visualiser.app.server import kernels

SECRET = "the marks for the exam"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lecturer")
    for name in ["marks.csv", "marks.png", "marks.ipynb"]:
        (folder / name).write_text(f"hours,{SECRET}\n1,50\n2,60\n3,80\n")
    return folder


@pytest.fixture(scope="module")
def server(folder):
    with browsing.serving("--host", "0.0.0.0", "--visitors", 2, cwd=folder) as server:
        server.wait_to_print("Ready for a class of 2")
        yield server


@pytest.fixture(scope="module")
def ada(server):
    with Visitor(server.url) as visitor:
        yield visitor.open_page().connect()


@pytest.fixture(scope="module")
def bob(server):
    with Visitor(server.url) as visitor:
        yield visitor.open_page()


def test_a_class_gets_one_link_and_a_warm_kernel_each_with_one_thread(server):
    assert len(re.findall("http://", server.output)) == 1
    assert "0.0.0.0" not in server.output
    assert [kernel.environ()["OPENBLAS_NUM_THREADS"] for kernel in server.descendants()] == [
        "1",
        "1",
    ]


def test_the_server_goes_before_a_classs_kernels(server):
    assert [kernel.nice() for kernel in server.descendants()] == [kernels.NICENESS] * 2


@pytest.mark.parametrize("path", ["/", "/?token=", "/?token=guess", "/api/kernels/{id}"])
def test_without_the_token_there_is_only_advice(server, ada, path):
    with Visitor(server.url) as stranger:
        status, body = stranger.request(path.format(id=ada.kernel_id))
    assert status == 403
    assert b"needs its full link" in body
    assert ada.link.query.removeprefix("token=").encode() not in body


def test_a_kernel_answers_only_to_its_own_visitor(server, ada, bob):
    path = f"/api/kernels/{ada.kernel_id}"
    assert bob.request(f"{path}?{bob.link.query}")[0] == 404
    assert bob.say_goodbye(ada.kernel_id) == 404
    with pytest.raises(WebSocketBadStatusException, match="404"):
        bob.connect(ada.kernel_id)
    with Visitor(server.url) as stranger, pytest.raises(WebSocketBadStatusException, match="403"):
        stranger.connect(ada.kernel_id)
    assert ada.request(path)[0] == 200


def test_another_site_cannot_use_a_visitors_cookie(bob):
    with pytest.raises(WebSocketBadStatusException, match="403"):
        bob.connect(origin="http://another.invalid")
    assert bob.request(f"/voila/api/shutdown/{bob.kernel_id}", "POST")[0] == 403


@pytest.mark.parametrize(
    "path",
    [
        "/api/kernels",
        "/api/sessions",
        "/api/kernelspecs",
        "/api/contents/marks.csv",
        "/files/marks.csv",
        "/marks.png",
        "/voila/api/contents/",
        "/voila/files/app.ipynb",
        "/voila/files/marks.png",
        "/voila/render/marks.ipynb",
        "/voila/render/tour.ipynb",
        "/voila/tree",
    ],
)
def test_nothing_is_listed_and_no_file_is_served(ada, path):
    assert ada.request(path)[0] == 404


@pytest.mark.parametrize(
    "route", ["static", "labextensions/anywidget/static", "templates/lab/static"]
)
def test_the_scripts_folders_lead_nowhere_else(ada, folder, route):
    file = str(folder / "marks.csv")
    climb = "../" * 20 + file.lstrip("/")
    for path in [file, climb, quote(climb, safe="")]:
        assert ada.request(f"/voila/{route}/{path}")[0] == 404


def test_scripts_are_compressed_for_the_class(ada):
    _, plain = ada.request("/voila/static/voila.js")
    _, packed = ada.request("/voila/static/voila.js", **{"Accept-Encoding": "gzip"})
    assert ada.response.headers["Content-Encoding"] == "gzip"
    assert gzip.decompress(packed) == plain


@pytest.mark.parametrize("encoding", ["identity", "gzip"])
def test_a_script_that_the_browser_has_is_checked_but_not_sent_again(ada, encoding):
    headers = {"Accept-Encoding": encoding}
    ada.request("/voila/static/voila.js", **headers)
    assert ada.response.headers["Cache-Control"] == "no-cache"
    headers["If-None-Match"] = ada.response.headers["ETag"]
    assert ada.request("/voila/static/voila.js", **headers) == (304, b"")


@pytest.mark.parametrize("path", ["/api/kernels", "/api/kernels/{id}/restart"])
def test_no_kernel_can_be_started_but_by_opening_the_page(ada, path):
    assert ada.request(f"{path.format(id=ada.kernel_id)}?{ada.link.query}", "POST")[0] == 405


@pytest.mark.parametrize("channel", ["shell", "control"])
@pytest.mark.parametrize(
    "kind", ["execute_request", "complete_request", "inspect_request", "debug_request"]
)
def test_code_never_reaches_the_kernel(ada, tmp_path, kind, channel):
    mark = tmp_path / "ran"
    content = {"code": f"open({str(mark)!r}, 'w')", "cursor_pos": 0, "silent": False}
    refused = ada.send(kind, content, channel=channel)
    answers = ada.answers_to(ada.send("kernel_info_request", {}, channel=channel))
    assert refused not in [message.parent_id for message in answers]
    assert not mark.exists()


@pytest.mark.parametrize("target", ["jupyter.widget", "os.getcwd"])
def test_a_browser_can_build_nothing_in_the_kernel(ada, target):
    widgets = ada.widgets()
    layout = next(state for state in widgets.values() if state["_model_name"] == "LayoutModel")
    ada.open_comm(target, "2.1.0", {"state": layout})
    assert ada.widgets().keys() == widgets.keys()


def test_a_kernel_says_when_it_has_finished_but_not_when_it_begins(ada):
    asked = ada.send("comm_info_request", {})
    states = [each.content.get("execution_state") for each in ada.answers_to(asked)]
    assert [state for state in states if state][-1:] == ["idle"]
    assert "busy" not in states


def test_a_scene_in_a_link_cannot_name_a_file(ada, folder):
    view = ada.wait_for("view", ada.say_hello(fragment=f"data={folder}/marks.csv"))
    assert SECRET not in str(view)
    view = view if view["error"] else ada.wait_for("view", ada.number)
    assert "must be one of the examples" in view["error"][1]
    assert SECRET not in str(view)


def test_past_the_limit_comes_a_polite_page_and_the_others_carry_on(server, ada, bob, page):
    assert page.goto(server.url).status == 503
    assert page.get_by_role("heading").inner_text() == "Sorry, the room is full"
    assert ada.widgets()
    assert len(server.descendants()) == 2

    assert bob.say_goodbye() == 204
    browsing.wait_for_picture(page)  # The page tries again by itself.
