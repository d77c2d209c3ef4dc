"""Fixtures for the whole suite, and the rule that nothing may skip in CI."""

import os

import pytest
from playwright.sync_api import sync_playwright

import browsing


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        try:
            chromium = browsing.launch_chromium(playwright)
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
