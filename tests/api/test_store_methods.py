"""Each method of `Store` does what the command of its name does."""

from dataclasses import asdict
from datetime import UTC, date, datetime, timedelta

import pytest
from support.little_web import hosting, listing
from support.quill_site import BASE, front, mail, save

from ontoextract import NotFoundError, OntoextractError, QueryError, SourceError, UsageError

QUILL = "quill-2027"
NEXT_YEAR = date.today().year + 1


def call(acronym, due="5 March", more=""):
    return front(NEXT_YEAR, acronym, acronym * 2, f"<p>Paper submission deadline: {due} {NEXT_YEAR}{more}", menu="")


def test_crawl_then_refresh(empty_store, command):
    with hosting() as web:
        web.pages = {"/": listing("/ink", "/nib", "/gone"), "/ink": call("INK"), "/nib": call("NIB")}
        first = empty_store.crawl(web.address, delay=0, max_pages=1, skip_paths="/nib")
        assert (first.outcomes, first.waiting, first.records) == ({"list": 1}, 3, 0)
        rest = empty_store.crawl(web.address, f"{web.address}/none", delay=0, skip_paths=["/nib"])
        assert (rest.outcomes, rest.waiting, rest.records) == ({"content": 1, "failed": 2}, 0, 1)
        assert [failure.source for failure in rest.failures] == [f"{web.address}/none"]
        assert "/nib" not in web.asked()
        web.pages["/ink"] = call("INK", "19 March")
        (change,) = empty_store.refresh(delay=0, page_timeout=None).changes
    assert (change.old, change.new) == (f"{NEXT_YEAR}-03-05", f"{NEXT_YEAR}-03-19")
    states = [(row["url"], row["state"]) for row in command.lines("addresses")]
    assert [(address.url, address.state) for address in empty_store.addresses()] == states


def test_crawl_and_refresh_limit_the_time_for_a_page(empty_store, command):
    slow = call("INK", more="<p>Papers due: 5 March 2027" * 3000)
    with hosting() as web:
        web.pages = {"/": call("INK"), "/a": slow, "/b": slow}
        empty_store.ingest(f"{web.address}/")
        (failure,) = empty_store.crawl(f"{web.address}/a", delay=0, page_timeout=0.01).failures
        assert "time limit" in failure.cause
        limits = ("--delay", 0, "--page-timeout", 0.01)
        assert "time limit" in command("crawl", f"{web.address}/b", *limits, status=2).stderr
        web.pages["/"] = slow
        failures = empty_store.refresh(delay=0, page_timeout=0.01).failures
        assert f"{web.address}/" in [failure.source for failure in failures if "time limit" in failure.cause]
        assert f"{web.address}/: not read within the time limit" in command("refresh", *limits, status=2).stderr
    assert len(empty_store.records()) == 1


@pytest.mark.parametrize("format_", ["jsonl", "csv", "turtle", "ntriples", "nquads", "rdfxml", "ai-deadlines"])
def test_export_gives_what_the_command_prints(store, command, format_):
    text = store.export(format_).text
    assert "QUILL" in text
    assert text.splitlines() == command("export", "--format", format_).stdout.splitlines()


def test_export_with_filters_and_to_files(store, tmp_path):
    assert "BEGIN:VEVENT" in store.export("ics", country="PT", until=date(2027, 12, 31)).text
    assert "BEGIN:VEVENT" not in store.export("ics", from_=date(2028, 1, 1)).text
    tracker = save(tmp_path / "out" / "tracker.yml", "# ours\n- title: NIB\n  year: 2026\n  id: nib26\n")
    assert store.export("ai-deadlines", merge=tracker, to=tracker).files == 1
    merged = tracker.read_text()
    assert all(text in merged for text in ("# ours", "NIB", "QUILL"))
    with pytest.raises(UsageError):
        store.export("turtle", merge=tracker, to=tracker)
    assert (tracker.read_text(), list(tracker.parent.iterdir())) == (merged, [tracker])
    assert store.export(site=tmp_path / "public").files > 1
    assert (tmp_path / "public" / "index.html").is_file()


def test_validate(store, tmp_path):
    report = store.validate()
    assert (report.conforms, report.triples) == (True, len(store.graph()))
    bad = store.validate(save(tmp_path / "bad.ttl", store.export().text.replace("2027-06-14", "2027-02-30")))
    assert not bad.conforms
    assert ("violation", f"<{BASE}event/{QUILL}>", "schema:startDate") in [
        (issue.severity, issue.focus, issue.path) for issue in bad.issues
    ]
    with pytest.raises(SourceError):
        store.validate(tmp_path / "absent.ttl")


def test_a_query_stops_at_its_time_limit(store):
    assert store.query("events", timeout=60) == store.query("events") != []
    endless = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?o ?p . ?q ?r ?s }"
    with pytest.raises(QueryError, match=r"0\.2"):
        store.query(endless, timeout=0.2)


def test_search_and_saved_searches(store, command, tmp_path):
    found = store.search("feather", lang="en", where={"country": "PT"}, save=True)
    assert [(passage.text, passage.record) for passage in found.passages] == [("Feather care", f"{BASE}event/{QUILL}")]
    assert [found.as_json()] == command.lines("search", "feather", "--lang", "en", "--where", "country=PT")
    assert store.search("feather", lang="en", where={"country": "ES"}).passages == []
    (saved,) = store.saved_searches()
    assert saved.id == found.saved_as
    assert store.search(again=saved.number).passages == found.passages
    store.unsave(saved.number)
    assert store.saved_searches() == []
    other = save(tmp_path / "other.txt", "A feather fell on the desk.")
    elsewhere = store.search("feather", lang="en", sources=[other, tmp_path / "absent.txt"])
    assert [passage.source for passage in elsewhere.passages] == [str(other)]
    assert "absent.txt" in elsewhere.notes[0]


def test_correct_changes_and_undo(store, command):
    report = store.correct(QUILL, {"submissionDeadline": date(2027, 3, 26), "topics": ["Vellum"]}, note="By mail")
    assert {change.new for change in report.changes} >= {"Vellum"}
    assert store.records()[0]["submissionDeadline"] == "2027-03-26"
    assert [change.as_json() for change in store.changes(QUILL)] == command.lines("changes", QUILL)
    assert store.changes(since=datetime.now(UTC) + timedelta(days=1)) == []
    assert store.changes(since="1h") == store.changes() != []
    store.correct(QUILL, remove="topics=Ink flow")
    assert sorted(store.records()[0]["topics"]) == ["Feather care", "Nib design", "Vellum"]
    store.undo(report.number)
    assert store.records()[0]["submissionDeadline"] == "2027-03-05"
    listed = [{key: value for key, value in asdict(row).items() if value} for row in store.corrections()]
    assert listed == command.lines("correct", "list")
    store.correct(QUILL, remove=True)
    assert store.records() == []


def test_review_split_and_merge(store, command, tmp_path):
    store.ingest(other := save(tmp_path / "call.eml", mail(5, "12 March")))
    entries = store.review(QUILL, below=0)
    assert [(entry.concern, len(entry.rivals)) for entry in entries] == [("conflict", 1)]
    assert [entry.as_json() for entry in entries] == command.lines("review", "--below", 0)
    store.correct(QUILL, split=other)
    first, second = (record["id"] for record in store.records())
    store.correct(first, merge=second)
    assert len(store.records()) == 1


def test_link(store, tmp_path):
    report = store.link(save(tmp_path / "links.csv", "name,ror\nInk Labs,0abcdef12\nNowhere College,0abcdef13\n"))
    assert (report.matched, report.added, len(report.failures)) == (1, 1, 1)
    assert "https://ror.org/0abcdef12" in store.export().text
    store.undo(report.number)
    assert "https://ror.org/0abcdef12" not in store.export().text


def test_link_ror(store, tmp_path):
    record = '[{"id": "https://ror.org/0abcdef12", "names": [{"value": "Ink Laboratories", "types": ["label"]}]}]'
    report = store.link_ror(save(tmp_path / "ror.json", record))
    assert (report.matched, report.doubtful) == (1, 0)
    assert "https://ror.org/0abcdef12" in store.export().text


def test_forget(store, tmp_path):
    report = store.forget(tmp_path / "site" / "dates.html", person="Ada Reed")
    assert (report.sources, report.people, report.has_copies) == (1, {"Ada Reed": 1}, False)
    text = store.export("nquads").text
    assert ("Ada Reed" in text, "2027-03-05" in text, "Bo Wren" in text) == (False, False, True)


def test_rebuild(store):
    assert store.rebuild() == []
    assert [page.outcome for page in store.rebuild(all=True, base="https://new.example/")] == ["changed"] * 3
    assert store.records()[0]["id"] == f"https://new.example/event/{QUILL}"


def test_settings_and_a_dry_run_of_publish(store):
    assert store.settings(title="Ink deadlines") == store.settings()
    assert store.settings()["title"] == "Ink deadlines"
    with hosting() as target:
        report = store.publish(f"{target.address}/sparql", dry_run=True)
    assert (report.added, report.removed, target.requests) == (len(store.graph()), 0, [])


def test_wrong_arguments_raise_and_change_nothing(store):
    before = store.export("nquads").text
    mistakes = [
        lambda: store.ingest(b"<p>Ink", workers=-1),
        lambda: store.ingest(b"<p>Ink", page_timeout=0),
        lambda: store.ingest(b"<p>Ink", first_test="some"),
        lambda: store.crawl(),
        lambda: store.refresh(max_pages=0),
        lambda: store.query("events", timeout=0),
        lambda: store.search(),
        lambda: store.search("ink", mode="fuzzy"),
        lambda: store.export("pdf"),
        lambda: store.export("turtle", country="PT"),
        lambda: store.changes(since="yesterday"),
        lambda: store.correct(QUILL),
        lambda: store.correct(QUILL, {"venue": None}),
        lambda: store.correct(QUILL, remove=[]),
        lambda: store.correct(QUILL, remove=iter([])),
        lambda: store.forget(),
    ]
    for mistake in mistakes:
        with pytest.raises(UsageError):
            mistake()
    with pytest.raises(NotFoundError):
        store.review("nib-2027")
    with pytest.raises(OntoextractError):
        store.correct(QUILL, {"endDate": date(2027, 1, 1)})
    assert sorted(store.export("nquads").text.splitlines()) == sorted(before.splitlines())
