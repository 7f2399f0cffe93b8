"""The rules for all tests: which of them are slow, that none is skipped in CI, and where their cache is."""

import os
from tempfile import TemporaryDirectory

import pytest
from hypothesis import is_hypothesis_test

SLOW_NAMES = {
    *("ontoextract", "follow", "subprocess"),
    *("serving", "hosting", "web", "client", "endpoint", "server", "oxigraph", "virtuoso", "lab"),
    *("browser", "cluster", "models"),
}
"""The helpers and fixtures that start a process, a server, a browser or a cluster, or that load a spaCy model."""

SLOW_PATHS = (
    "tests/api/test_store_methods.py",
    "tests/authoring/learning/test_learn.py",
    "tests/authoring/test_check.py",
    "tests/claims/test_owl_dl.py",
    "tests/cli/test_commands.py",
    "tests/compatibility/",
    "tests/events/test_calendar.py",
    "tests/events/test_unconfirmed.py",
    "tests/events/test_feed.py",
    "tests/identity/test_site_grouping.py",
    "tests/science/test_competency.py",
    "tests/science/test_extension.py",
    "tests/search/test_stored_pages.py",
    "tests/sources/test_fetcher.py",
    "tests/store/db/test_migrations.py",
    "tests/store/test_",
    "tests/web/endpoint/",
    "tests/web/pages/test_linked_data.py",
    "tests/workers/test_executors.py",
    "tests/workers/test_pool.py",
)
"""The modules in which most tests build a store or a domain of their own, or start many processes."""

QUICK_PATHS = ("tests/store/test_entities.py",)
"""The exceptions to `SLOW_PATHS`."""


def pytest_configure(config):
    """Keep out of the user's cache. A fixture would come too late for modules that load a domain on import."""
    folder = TemporaryDirectory(prefix="ontoextract-cache-")
    config.add_cleanup(folder.cleanup)
    os.environ["ONTOEXTRACT_CACHE"] = folder.name


@pytest.fixture(autouse=True)
def no_terminal_width(monkeypatch):
    """pytest-xdist hands its workers the terminal's width, at which tables would wrap."""
    monkeypatch.delenv("COLUMNS", raising=False)


def is_slow(item):
    names = {*item.fixturenames, *item.function.__code__.co_names}
    if names & SLOW_NAMES or is_hypothesis_test(item.function):
        return True
    return item.nodeid.startswith(SLOW_PATHS) and not item.nodeid.startswith(QUICK_PATHS)


def pytest_collection_modifyitems(items):
    for item in items:
        if is_slow(item):
            item.add_marker("slow")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI a missing part is a failure, never a skip."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
    return report
