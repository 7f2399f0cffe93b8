"""Every command that only reads gives the same in a read-only folder."""

import shutil
import subprocess

import httpx
import pytest
from support.quill_site import Keeper, dates, save, save_site
from support.running import serving
from support.unprivileged import make_read_only, unprivileged_command

from ontoextract.store.curation.curator import open_curator
from ontoextract.store.writer import open_writer


@pytest.fixture(scope="module")
def writable(tmp_path_factory):
    keeper, site = Keeper(tmp_path_factory.mktemp("writable")), save_site(tmp_path_factory.mktemp("site"))
    keeper("ingest", site)
    keeper("ingest", save(site / "dates.html", dates("12 March"), day=2))
    return keeper


@pytest.fixture
def store(writable, tmp_path):
    shutil.copytree(writable.store, tmp_path / "store", ignore=shutil.ignore_patterns("*-wal", "*-shm", "passages.*"))
    return tmp_path / "store"


def run(store, *arguments):
    make_read_only(store)
    command = [*unprivileged_command(), *arguments, "--store", store]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("command", ["changes", "review --below 1", "search submission", "export --format ics"])
def test_a_reading_command_gives_the_same(writable, store, command):
    arguments = command.split() if "ics" in command else [*command.split(), "--format", "jsonl"]
    expected = writable(*arguments).stdout
    assert expected
    done = run(store, *arguments)
    assert (done.returncode, done.stdout) == (0, expected), done.stderr


def test_a_writing_command_names_the_cause(store):
    done = run(store, "rebuild")
    assert (done.returncode, "read-only" in done.stderr) == (2, True)


def test_what_a_killed_writer_left_in_the_log_is_read(store, tmp_path):
    with open_curator(store) as curator:
        curator.set("quill-2027", [("venue", "Old Library")])
    with open_writer(store) as writer:
        writer.ledger.corrections.set_texts(1, "venue=Old Library", "only in the log")
        shutil.copytree(store, tmp_path / "killed", ignore=shutil.ignore_patterns("*-shm"))
    assert "only in the log" in run(tmp_path / "killed", "correct", "list", "--format", "jsonl").stdout


@pytest.mark.parametrize("may_read_ledger", [True, False])
def test_the_server_keeps_the_sequence_and_never_gives_an_empty_feed(store, may_read_ledger):
    make_read_only(store)
    if not may_read_ledger:
        (store / "ledger.sqlite").chmod(0)
    with serving(store, command=unprivileged_command()) as endpoint:
        site = endpoint.removesuffix("sparql")
        calendar, feed = (httpx.get(site + path, timeout=60) for path in ("deadlines.ics", "changes.atom"))
    assert "SEQUENCE:1" in calendar.text
    assert (feed.status_code, "<entry>" in feed.text) == ((200, True) if may_read_ledger else (503, False))
