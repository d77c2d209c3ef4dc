"""Fixtures and settings for the whole suite, and the rule that nothing may skip in CI."""

import gc
import os

import pytest
from playwright.sync_api import sync_playwright

import browsing

# These files start first, so that no worker is left with a long file when the others have finished.
SLOWEST_FILES = [
    "test_check_history.py",
    "test_tabs.py",
    "test_page.py",
    "test_install.py",
    "test_notebooks.py",
    "test_lifetime.py",
    "test_web_page.py",
    "test_hurrying.py",
    "test_jupyterlab.py",
    "test_phone.py",
    "test_other_systems.py",
    "test_guards.py",
    "test_publish.py",
    "test_lesson_pictures.py",
    "test_giving_a_lesson.py",
]


def pytest_configure(config):
    # The tests start Python over a hundred times. With no bytecode, each would compile everything.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # OpenBLAS's idle threads then sleep at once. By default, they first keep a core busy.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    # Keep our order. pytest-xdist would start with the files that have the most tests.
    config.option.loadscopereorder = False


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    place = {name: number for number, name in enumerate(SLOWEST_FILES)}
    items.sort(key=lambda test: place.get(test.path.name, len(place)))


def pytest_collection_finish():
    """Searching for garbage took a tenth of the time of the tests that draw."""
    gc.freeze()  # the modules stay to the end, so there is no need to search them
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        try:
            chromium = browsing.launch_lean_chromium(playwright)
        except browsing.NoBrowser as reason:
            pytest.skip(str(reason))
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """A tab on a laptop's screen, with cookies of its own."""
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        yield context.new_page()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return failed_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return failed_if_skipped_in_ci((yield))


def failed_if_skipped_in_ci(report):
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        *_, reason = report.longrepr
        report.outcome = "failed"
        report.longrepr = f"Nothing may skip in CI. {reason}"
    return report
