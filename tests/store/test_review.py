"""The review queue: what it lists, in what order, and what settles an entry."""

import csv
import io
from datetime import UTC, datetime

import pytest
from support.quill_site import Keeper, dates, front, mail, save, save_site

from ontoextract import Store
from ontoextract.domain.graph.review_rules import ReviewRules
from ontoextract.errors import KnowledgeError
from ontoextract.rdf.turtle import Triples
from ontoextract.store.reader import open_ledger
from ontoextract.store.snapshots.pointer import read_pointer
from ontoextract.store.snapshots.source_states import public_cause

ALL = 1.01
"""As `below`, this makes every value doubtful, so that no test depends on a fitted confidence."""


def queue(keeper, today="2027-01-10", **options):
    now = datetime.fromisoformat(today).replace(hour=12, tzinfo=UTC)
    return Store(keeper.store).review_queue(now=now, **{"below": 0} | options)


def with_dates(*lines, **options):
    return front(menu="", body="<h2>Important dates</h2><ul>" + "".join(f"<li>{line}" for line in lines), **options)


def ingest_page(keeper, tmp_path, text):
    keeper("ingest", save(tmp_path / "call.html", text))


@pytest.fixture(scope="module")
def two_events(tmp_path_factory):
    folder = tmp_path_factory.mktemp("review")
    keeper = Keeper(folder / "store")
    nib = with_dates("Paper submission: 1 February 2027", acronym="NIB", subject="Nib Design")
    keeper("ingest", save_site(folder / "site"), save(folder / "nib/nib.html", nib))
    keeper("ingest", save(folder / "call.eml", mail(2, "12 March")))
    return keeper


def test_coming_deadlines_lead_and_lists_are_on_request(two_events):
    entries = queue(two_events, below=ALL)
    sections = [entry.section for entry in entries]
    assert sections == sorted(sections, key=["due", "problems", "values"].index)
    assert {(entry.field, entry.due) for entry in entries if entry.section == "due"} == {
        ("submissionDeadline", "2027-02-01"),
        ("submissionDeadline", "2027-03-05"),
        ("notificationDate", "2027-04-20"),
    }
    assert {"acronym", "startDate"} <= {entry.field for entry in entries}
    on_request = {entry.field for entry in queue(two_events, below=ALL, everything=True) if not entry.is_queued}
    assert {"topics", "committee"} <= on_request - {entry.field for entry in entries}


def test_the_nearer_of_two_equally_unsure_deadlines_is_first(keeper, tmp_path):
    for acronym, due in [("ARK", "1 April"), ("NIB", "1 February")]:
        first = mail(2, due, acronym, f"{acronym.title()} Studies")
        second = first.replace(due, f"2{due}").replace("<2@", "<3@")
        keeper("ingest", save(tmp_path / f"{acronym}1.eml", first), save(tmp_path / f"{acronym}2.eml", second))
    assert [entry.path for entry in queue(keeper, below=ALL)[:2]] == ["event/nib-2027", "event/ark-2027"]


def test_a_rival_keeps_a_deadline_that_has_passed_among_the_coming(two_events):
    def sections(today):
        entries = queue(two_events, today, record="quill-2027", below=ALL)
        return [entry.section for entry in entries if entry.field == "submissionDeadline"]

    assert (sections("2027-03-08"), sections("2027-03-13"), sections("2027-06-18")) == (["due"], ["values"], [])


def test_a_sure_value_with_a_rival_is_only_in_the_full_listing(two_events):
    assert queue(two_events) == []
    assert [entry["concern"] for entry in two_events.lines("review", "--below", 0)] == ["conflict"]
    assert "--all lists 1" in two_events("review", "--below", 0).stderr
    shown = two_events("review", "--below", 0, "--all").stdout
    assert 'or 2027-03-12  "Paper submission deadline: 12 March 2027"' in shown


def test_an_entry_points_into_the_text_and_says_how_to_take_a_rival(keeper, tmp_path):
    keeper("ingest", save_site(tmp_path / "site"), save(tmp_path / "call.eml", mail(2, "12 March")))
    (entry,) = queue(keeper, everything=True)
    assert (entry.key, entry.item) == ("deadlines.date", {"deadlines.kind": "submission", "deadlines.trackKey": "main"})
    with open_ledger(keeper.store) as ledger:
        for value in (entry, *entry.rivals):
            assert (
                ledger.readings.text(value.graph.removeprefix(ledger.base)).text[value.start : value.end] == value.quote
            )
    keeper("correct", "set", entry.id, *map("=".join, entry.rivals[0].assignments.items()))
    assert keeper.event()["submissionDeadline"] == "2027-03-12"
    assert queue(keeper, everything=True) == []


def test_last_years_dates_are_listed_until_they_are_checked(keeper, tmp_path):
    ingest_page(keeper, tmp_path, with_dates("Paper submission: 10 April 2026", "Notification: 1 May 2026"))
    assert {(entry.concern, entry.kind, entry.field) for entry in queue(keeper)} == {
        ("implausible", "last-years-dates", "submissionDeadline"),
        ("implausible", "last-years-dates", "notificationDate"),
    }
    keeper("correct", "check", "quill-2027", "submissionDeadline")
    assert [entry.field for entry in queue(keeper)] == ["notificationDate"]


def test_a_hosted_event_of_many_days_is_asked_about(keeper, tmp_path):
    def kinds(days):
        page = f"""<h1>Workshop on Ink Flow (WIF 2027)</h1><p>Co-located with QUILL 2027
            <p>{days} June 2027, Porto, Portugal<h2>Call for papers</h2><p>Paper submission deadline: 5 March 2027"""
        ingest_page(keeper, tmp_path, page)
        return {entry.field for entry in queue(keeper) if entry.kind == "days-of-host"}

    assert kinds("14-18") == {"startDate", "endDate"}
    assert kinds("14-16") == set()


def test_a_call_with_no_deadline_is_listed_until_it_has_one_or_is_over(keeper, tmp_path):
    ingest_page(keeper, tmp_path, front())
    (entry,) = keeper.lines("review", "--queue", "--below", 0, "--today", "2027-06-17")
    assert (entry["concern"], entry["kind"], entry["key"]) == ("missing", "no-deadline", "submissionDeadline")
    assert queue(keeper, "2027-06-18") == []
    keeper("correct", "set", "quill-2027", "submissionDeadline=2027-03-05")
    assert queue(keeper) == []


@pytest.mark.parametrize(
    ("line", "kind", "value"),
    [
        ("Paper submission: 5 March 2027, 17:00 IST", "ambiguous-zone", "2027-03-05 17:00:00 IST"),
        ("Paper submission: Monday, 5 March 2027", "wrong-weekday", "2027-03-05"),
        ("Paper submission: 03/04/2027", "ambiguous-date", None),
    ],
)
def test_what_extract_warns_of_is_listed_until_it_is_corrected(keeper, tmp_path, line, kind, value):
    ingest_page(keeper, tmp_path, with_dates(line).replace("14-17 June 2027, Porto, Portugal", "June 2027"))
    (entry,) = [entry for entry in queue(keeper) if entry.concern == "ambiguous"]
    assert (entry.kind, entry.value) == (kind, value)
    assert entry.quote in line
    keeper("correct", "set", "quill-2027", "submissionDeadline=2027-03-04")
    assert queue(keeper) == []


def test_a_doubtful_value_gets_the_rivals_from_its_own_page(keeper, tmp_path):
    ingest_page(keeper, tmp_path, with_dates("Paper submission: 5 March 2027", "Paper submission: 9 March 2027"))
    (entry,) = [entry for entry in queue(keeper, below=ALL) if entry.field == "submissionDeadline"]
    (rival,) = entry.rivals
    assert {entry.value, rival.value} == {"2027-03-05", "2027-03-09"}
    assert (rival.graph, rival.assignments) == (entry.graph, {**entry.item, "deadlines.date": rival.value})


def test_twins_are_listed_once_unless_a_person_has_split_them(keeper, tmp_path):
    other = save(tmp_path / "b.eml", mail(3, "5 March", subject="Other Things"))
    keeper("ingest", save(tmp_path / "a.eml", mail(2, "5 March")), other)
    (entry,) = queue(keeper)
    assert (entry.concern, entry.other) == ("twin", f"{entry.id}-2")
    assert [twin.concern for twin in queue(keeper, record="quill-2027-2")] == ["twin"]
    keeper("correct", "merge", entry.id, entry.other)
    keeper("correct", "undo", 1)
    assert len(queue(keeper)) == 1
    keeper("ingest", save(other, mail(3, "5 March")))
    keeper("correct", "split", "quill-2027", other)
    assert (len(keeper.events()), queue(keeper)) == (2, [])


def source_states(keeper):
    rows = csv.DictReader(io.StringIO(keeper("query", "sources", "--format", "csv").stdout))
    return [(row["state"], bool(row["cause"]), row["needsScriptFor"]) for row in rows]


def test_sources_in_trouble_are_listed_and_published_until_they_come_back(keeper, tmp_path):
    site = save_site(tmp_path / "secret site")
    shell = save(tmp_path / "app.html", '<title>App</title><div id="root"></div><script src="main.js"></script>')
    note = save(tmp_path / "note.html", "<p>Nothing of interest.")
    keeper("ingest", site, shell, note)
    save(site / "dates.html", "<title>Maintenance</title><h1>We will be back soon</h1>", day=2)
    note.unlink()
    keeper("ingest", site, note, status=1)
    assert {(entry.concern, entry.source) for entry in queue(keeper)} == {
        ("stale", str(site / "dates.html")),
        ("needs-javascript", str(shell)),
        ("failed", str(note)),
    }
    well = [("read", False, "")]
    assert sorted(source_states(keeper)) == [
        ("failed", True, ""),
        *well * 2,
        ("read", False, "page"),
        ("stale", False, ""),
    ]
    assert not any(tmp_path.name in quad or "note.html" in quad for quad in keeper.quads())

    before = read_pointer(keeper.store)
    keeper("ingest", site, note, status=1)
    assert read_pointer(keeper.store) == before

    keeper("ingest", save(site / "dates.html", dates(), day=3), save(note, "<p>Nothing of interest."))
    keeper("forget", shell)
    assert (source_states(keeper), queue(keeper)) == (well * 4, [])


@pytest.mark.parametrize(
    ("cause", "public"),
    [
        ("HTTP 503", "HTTP 503"),
        ("cannot open: '/home/ada/my calls/a.pdf': denied", "cannot open"),
        ("cannot open C:\\calls\\b.pdf", "cannot open"),
        ("the archive (my secret.pdf) is damaged", "the archive"),
    ],
)
def test_a_published_cause_holds_no_path(cause, public):
    assert public_cause(cause, "/home/ada/my secret.pdf") == public


@pytest.mark.parametrize(
    ("turtle", "message"),
    [
        (':C rec:missingIf :c . :c rec:select "SELECT ?this {}" .', "needs a rec:key"),
        (':C rec:missingIf :c . :c rec:key "k" ; rec:path :p ; rec:message "m" ; rec:select "SELEC" .', "valid"),
        (
            ':C rec:implausibleIf [ rec:key "k" ; rec:path :p ; rec:message "m" ; rec:select "SELECT ?this {}" ] .',
            "value",
        ),
        (":C rec:twinIf [ rec:unless ( :p ) ] .", "needs rec:equal"),
    ],
)
def test_a_mistake_in_the_rules_is_named(tmp_path, turtle, message):
    prefixes = "@prefix rec: <https://w3id.org/ontoextract/record#> . @prefix : <https://my.example/> . "
    with pytest.raises(KnowledgeError, match=message):
        ReviewRules(Triples([save(tmp_path / "review.ttl", prefixes + turtle)]), ontology=None)
