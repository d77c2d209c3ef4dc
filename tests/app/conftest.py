import pytest

from browsing import serving
from driving import Driver


@pytest.fixture(scope="module")
def server():
    with serving() as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """Opens the page in a new browser profile, and fails the test on any script error."""
    contexts, errors = [], []

    def open_page(fragment="", url=None, size=(1366, 768), **options):
        viewport = {"width": size[0], "height": size[1]}
        contexts.append(browser.new_context(viewport=viewport, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto((url or server.url) + (fragment and f"#{fragment}"))
        return Driver(page)

    yield open_page
    for context in contexts:
        for page in context.pages:
            page.goto("about:blank")  # as closing a tab does, this frees its kernel
        context.close()
    assert not errors
    assert "Traceback" not in server.output
