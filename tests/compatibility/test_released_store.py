"""A store that the release made opens whole, and all that was said to it still holds."""

import json
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
from support.interface import CRAWLED_HOST
from support.little_web import hosting, listing
from support.quill_site import Keeper, committee, front, mail, save
from support.running import serving

from ontoextract.domain.domain import load_domain
from ontoextract.store.entities.merged_records import MergedRecords
from ontoextract.store.reader import open_ledger, open_snapshot
from ontoextract.store.store_files import locked

QUILL = "quill-2027"


def holds(found, expected):
    """Return whether `found` has all of `expected`. A later release may add keys, but not rows."""
    if isinstance(expected, dict):
        return isinstance(found, dict) and all(key in found and holds(found[key], expected[key]) for key in expected)
    if isinstance(expected, list):
        return isinstance(found, list) and len(found) == len(expected) and all(map(holds, found, expected))
    return found == expected


def without_assessments(statements):
    """Leave out how sure each value is, which the release did not state."""
    return {statement for statement in statements if "#confidence-" not in statement.split()[0]}


def in_released_terms(statements, released):
    """Leave out what an upgrade may add: properties that a subject did not have, and virtual locations."""
    stated = {tuple(statement.split()[:2]) for statement in released}
    kept = (statement for statement in statements if tuple(statement.split()[:2]) in stated)
    return {statement for statement in kept if "/virtual-location>" not in statement}


def unfolded_lines(text):
    """Versions of icalendar fold a long line at different places."""
    return set(text.replace("\r\n", "\n").replace("\n ", "").splitlines())


@pytest.mark.parametrize("is_backup", [False, True], ids=["whole folder", "ledger alone"])
def test_every_command_prints_what_it_did(keeper, outputs, is_backup):
    if is_backup:
        shutil.rmtree(keeper.store / "snapshots")
        (keeper.store / "current.json").unlink()
    for command, expected in outputs.items():
        found = keeper(*command.split()).stdout
        if command.endswith("jsonl"):
            rows = [[json.loads(line) for line in text.splitlines()] for text in (found, expected)]
            assert holds(*rows), command
        else:
            assert unfolded_lines(expected) <= unfolded_lines(found), command


def test_a_kill_at_any_moment_of_the_upgrade_loses_nothing(keeper, outputs, tmp_path):
    def versions(calendar):
        return re.findall(r"^(?:UID|SEQUENCE):\S+", calendar, re.MULTILINE)

    command = [sys.executable, "-m", "support.killed_upgrade", keeper.store, tmp_path / "copies", "8", "--shipped-only"]
    done = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["died"] * 8
    upgraded = keeper.quads(), keeper.lines("export"), keeper.lines("changes")
    for killed in map(Keeper, (tmp_path / "copies").glob("*-*")):
        assert (killed.quads(), killed.lines("export"), killed.lines("changes")) == upgraded
        assert versions(killed("export", "--format", "ics").stdout) == versions(outputs["export --format ics"])


def test_every_route_answers_as_it_did(keeper, released):
    with serving(keeper.store) as endpoint:
        for path, expected in released["routes"].items():
            response = httpx.get(endpoint.removesuffix("/sparql") + path, timeout=60)
            assert [response.status_code, response.headers["content-type"]] == expected, path


def test_iris_corrections_and_links_outlast_a_rebuild(keeper):
    def iris():
        return {triple.split()[0] for triple in without_assessments(keeper.triples())}

    before = iris()
    keeper("rebuild", "--all")
    assert iris() == before
    quill = keeper.events()[QUILL]
    assert (quill["venue"], quill["submissionDeadline"]) == ("Old Library", "2027-03-19")
    assert "Feather care" not in quill["topics"]
    assert any("series/quill>" in triple and "/Q42>" in triple for triple in keeper.triples())


def test_a_new_page_joins_the_stored_event_and_its_people(keeper, tmp_path):
    before = keeper.events()
    people = {triple for triple in keeper.triples() if triple.startswith("<https://events.example/person/")}
    body = "Camera-ready papers due: 9 May 2027\n\nProgram Committee\nAda Reed, University of Vellum\n"
    body += "Bo Wren, Parchment Institute\n"
    keeper("ingest", save(tmp_path / "new.eml", mail(8, "5 March", "QS", "Quill Science", body)))
    after = keeper.events()
    assert after.keys() == before.keys()
    assert after[QUILL]["cameraReadyDate"] == "2027-05-09"
    found = {triple.split()[0] for triple in keeper.triples() if triple.startswith("<https://events.example/person/")}
    assert found == {triple.split()[0] for triple in people}


def test_each_correction_can_be_undone(keeper):
    for number in (7, 5, 4, 3, 2, 1):
        keeper("correct", "undo", number)
    events = keeper.events()
    assert "qs-2027" in events
    assert "venue" not in events[QUILL]
    assert "Feather care" in events[QUILL]["topics"]
    assert not any("Q42" in triple for triple in keeper.triples())


def test_what_was_forgotten_stays_out(keeper, tmp_path):
    save(tmp_path / "again/private.eml", mail(5, "2 April", "WAX", "Wax Seals"))
    save(tmp_path / "again/pen.html", front(acronym="PEN", subject="Pen Design", menu="", body=committee()))
    keeper("ingest", tmp_path / "again")
    events = keeper.events()
    assert "wax-2027" not in events
    assert [member["name"] for member in events["pen-2027"]["committee"]] == ["Ada Reed", "Bo Wren"]


def test_the_saved_search_runs_again_and_is_not_saved_twice(keeper):
    (answer,) = keeper.lines("search", "--again", 1)
    assert answer["passages"]
    keeper(
        "search", "original research papers -poster", "--lang", "en", "--limit", 5, "--where", "country=PT", "--save"
    )
    assert len(keeper.lines("search", "--list")) == 1


def test_a_refresh_keeps_the_filters_of_the_crawl(keeper):
    with hosting(*CRAWLED_HOST) as host:
        host.pages["/"] = listing("/nib/", "/private/", "/private/new", "/pen/")
        host.pages["/nib/"] = front(2027, "NIB", "Nib Making", menu="")
        host.pages["/pen/"] = front(2027, "PEN", "Pen Design", menu="")
        keeper("refresh", "--all", "--delay", 0)
    assert "/pen/" in host.asked()
    assert not any(path.startswith("/private") for path in host.asked())
    assert [request.status for request in host.requests if request.path == "/nib/"] == [304]


@contextmanager
def not_upgradable(store):
    """Keep commands from writing to the store, and check that none did. Permissions would not stop the superuser."""

    def files():
        paths = (path for path in store.rglob("*") if path.is_file() and not path.name.endswith(("-shm", "-wal")))
        return {path: path.read_bytes() for path in paths}

    before = files()
    with locked(store):
        yield
    assert files() == before


def quotes_on_the_pages(keeper):
    with serving(keeper.store) as endpoint:
        root = endpoint.removesuffix("sparql")
        pages = [httpx.get(f"{root}event/{event}", timeout=60).text for event in keeper.events()]
    return [quote for page in pages for quote in re.findall(r"<blockquote>(.*?)</blockquote>", page, re.DOTALL)]


def test_it_gives_the_same_records_and_quotes_before_and_after_the_upgrade(keeper, outputs):
    expected = [json.loads(line) for line in outputs["export --format jsonl"].splitlines()]
    with not_upgradable(keeper.store):
        assert keeper.lines("export") == expected
        quads, history, quotes = keeper.quads(), keeper.lines("changes"), quotes_on_the_pages(keeper)
    assert any(not quote.startswith("<mark>") for quote in quotes), "some quotes have context"

    assert "upgrading the store" in keeper("export").stderr
    assert holds(keeper.lines("export"), expected)
    assert in_released_terms(keeper.quads(), quads) == set(quads)
    assert (keeper.lines("changes"), quotes_on_the_pages(keeper)) == (history, quotes)


def test_the_upgrade_stores_all_evidence_and_the_text_of_every_saved_page(keeper):
    with open_snapshot(keeper.store) as snapshot, open_ledger(keeper.store) as ledger:
        entities = MergedRecords(snapshot, load_domain("science")).entities
        assert entities
        assert all(snapshot.evidence.cited_facts(entity) for entity in entities)
        graphs = {ledger.readings.get(reading).graph for reading in ledger.readings.ids()}
        kept = {reading.graph for reading in ledger.readings.kept()}
        assert {graph for graph in graphs if ledger.readings.text(graph)} == kept
        assert set() < kept < graphs, "the pages that name the forgotten person are not kept"
