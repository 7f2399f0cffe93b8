"""A watched series on loopback, night by night, with the clock passed in."""

import json
import subprocess
from datetime import UTC, date, datetime

import icalendar
import pytest
from support.little_web import hosting
from support.quill_site import Keeper, front
from support.running import COMMAND, ontoextract

from ontoextract import Store
from ontoextract.common.days import LAST_ZONE

MENU = '<nav><a href="./">Home</a> <a href="dates.html">Important dates</a></nav>'
NEXT_YEAR = date.today().year + 1


def edition(year, due=None, more=""):
    """Return an edition's front page and its page of dates."""
    submission = f"<li>Paper submission: {due} {year} (AoE)" if due else ""
    dates = f"""<title>Important dates - QUILL {year}</title>{MENU}<h1>Important dates</h1>
        <ul>{submission}<li>Notification: 20 May {year}</ul>"""
    return {f"/{year}/": front(year, menu=MENU, body=more), f"/{year}/dates.html": dates}


def down(pages):
    return dict.fromkeys([*pages, "/robots.txt"], (503, {}, b""))


class Lab:
    """A folder with a watch list of one series, whose site is on loopback."""

    def __init__(self, folder, web):
        self.web, self.keeper = web, Keeper(folder / "store")
        self.list, self.corrections = folder / "watch.yml", folder / "corrections.yml"
        self.alerts = []

    def watch(self, year):
        self.list.write_text(f"series:\n  - acronym: QUILL\n    url: {self.web.address}/{year}/\n")

    def night(self, day, pages=None, **options):
        """Serve these pages from now on, run the nightly job, and return the kinds of its alerts."""
        self.web.pages = self.web.pages if pages is None else pages
        self.web.requests.clear()
        now = datetime.fromisoformat(day).replace(hour=3, tzinfo=UTC)
        self.alerts = Store(self.keeper.store).watch(self.list, now=now, delay=0, page_timeout=None, **options).alerts
        return [alert.alert for alert in self.alerts]

    def entries(self):
        text = self.keeper("export", "--format", "ics").stdout
        return {str(entry["summary"]): entry for entry in icalendar.Calendar.from_ical(text).events}

    def calendar(self):
        """Return the day of each entry, in the call's own time zone."""
        return {summary: _day(entry.start).isoformat() for summary, entry in self.entries().items()}


def _day(start):
    return start.astimezone(LAST_ZONE).date() if isinstance(start, datetime) else start


def entries_of(year, due=None):
    entries = {f"QUILL {year}": f"{year}-06-14", f"QUILL {year}: Notification": f"{year}-05-20"}
    return entries | ({f"QUILL {year}: Submission": f"{year}-{due}"} if due else {})


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.setattr("ontoextract.crawl.politeness.RETRY_PAUSES_SECONDS", (0, 0))
    with hosting() as web:
        lab = Lab(tmp_path, web)
        lab.watch(2027)
        yield lab


def test_a_year(lab, capfd):
    def night(day, pages, alerts, calendar):
        assert (lab.night(day, pages), lab.calendar()) == (alerts, calendar), day
        return lab.alerts[0] if alerts else None

    # The site is up, and then its call appears.
    night("2026-11-01", edition(2027), ["no-deadline"], entries_of(2027))
    night("2026-11-02", None, [], entries_of(2027))
    alert = night("2026-12-10", edition(2027, "5 March"), ["new"], entries_of(2027, "03-05"))
    assert alert.as_json() == {
        "alert": "new",
        "series": "QUILL",
        "message": "QUILL 2027: Submission is due on 5 Mar 2027 AoE",
        "id": "http://localhost:8000/event/quill-2027",
        "deadline": "http://localhost:8000/event/quill-2027/submission",
        "new": "5 Mar 2027 AoE",
        "quote": "Paper submission: 5 March 2027 (AoE)",
        "source": f"{lab.web.address}/2027/dates.html",
    }
    first = lab.entries()["QUILL 2027: Submission"]
    night("2026-12-11", None, [], entries_of(2027, "03-05"))

    # It is extended on the day after it has passed.
    alert = night("2027-03-07", edition(2027, "19 March"), ["moved"], entries_of(2027, "03-19"))
    assert (alert.old, alert.new, alert.earlier) == ("5 Mar 2027 AoE", "19 Mar 2027 AoE", False)
    night("2027-03-08", None, [], entries_of(2027, "03-19"))

    # It is corrected.
    lab.corrections.write_text("QUILL 2027:\n  submissionDeadline: 2027-03-26\n  note: Mail from the chair\n")
    night("2027-03-10", None, [], entries_of(2027, "03-26"))
    night("2027-03-11", None, [], entries_of(2027, "03-26"))

    # The site overtakes the correction, which holds until it is deleted.
    alert = night("2027-03-15", edition(2027, "9 April"), ["correction-outdated"], entries_of(2027, "03-26"))
    assert (alert.old, alert.new) == ("2027-03-26 AoE", "2027-04-09 AoE")
    assert alert.quote == "Paper submission: 9 April 2027 (AoE)"
    night("2027-03-16", None, [], entries_of(2027, "03-26"))
    lab.corrections.write_text("")
    night("2027-03-17", None, ["moved"], entries_of(2027, "04-09"))

    # It goes down, and comes back.
    night("2027-03-20", down(edition(2027)), ["unreachable"], entries_of(2027, "04-09"))
    night("2027-03-21", None, [], entries_of(2027, "04-09"))
    night("2027-03-22", edition(2027, "9 April"), [], entries_of(2027, "04-09"))
    last = lab.entries()["QUILL 2027: Submission"]
    assert (last["uid"], last["sequence"] - first["sequence"]) == (first["uid"], 3)

    # The call closes, the event is held, and the next edition follows. Then the old site is taken down.
    night("2027-04-10", None, [], entries_of(2027, "04-09"))
    night("2027-07-01", None, [], entries_of(2027, "04-09"))
    both = entries_of(2027, "04-09") | entries_of(2028, "03-03")
    alert = night("2027-10-01", edition(2027, "9 April") | edition(2028, "3 March"), ["new"], both)
    assert alert.message == "QUILL 2028: Submission is due on 3 Mar 2028 AoE"
    night("2027-10-02", None, [], both)
    night("2027-11-15", edition(2028, "3 March"), [], both)

    # It is taken off the list.
    lab.list.write_text("series: []\n")
    night("2027-12-01", edition(2028, "17 March"), [], both)
    assert lab.web.requests == []
    assert capfd.readouterr() == ("", "")


def test_each_outage_is_told_once_and_an_earlier_date_is_called_so(lab):
    assert lab.night("2027-03-19", edition(2027, "9 April")) == ["new"]
    assert lab.night("2027-03-20", down(edition(2027))) == ["unreachable"]
    assert lab.night("2027-03-21", {}) == []
    assert lab.night("2027-03-22", edition(2027, "9 April")) == []
    assert lab.night("2027-03-23", {}) == ["unreachable"]
    assert lab.night("2027-03-24", edition(2027, "2 April")) == ["moved"]
    assert lab.alerts[0].message == "QUILL 2027: Submission has moved earlier, from 9 Apr 2027 AoE to 2 Apr 2027 AoE"
    assert lab.calendar() == entries_of(2027, "04-02")


def test_the_first_night_tells_only_what_is_coming(lab):
    lab.watch(2026)
    assert lab.night("2027-01-10", edition(2026, "6 March") | edition(2027, "5 March")) == ["new"]
    assert lab.calendar() == entries_of(2026, "03-06") | entries_of(2027, "03-05")


def test_a_deadline_vanishes_and_its_page_breaks(lab):
    pages, dates = edition(2027, "5 March"), "/2027/dates.html"
    assert lab.night("2027-01-10", pages) == ["new"]
    assert lab.night("2027-01-11", pages | {dates: (404, {}, b"")}) == ["unreachable"]
    assert [(page.text, page.source) for page in lab.alerts[0].details] == [
        ("HTTP 404 Not Found", lab.web.address + dates)
    ]
    assert lab.night("2027-01-12", pages | {dates: "<p>This domain is for sale."}) == ["vanished"]
    assert lab.calendar() == entries_of(2027, "03-05")
    assert lab.night("2027-01-13", pages) == []
    assert lab.night("2027-01-14", edition(2027)) == ["vanished"]
    assert (lab.night("2027-01-15"), lab.calendar()) == ([], entries_of(2027))


def test_pages_that_disagree_give_an_unsure_date(lab):
    rival = "<h2>Important dates</h2><ul><li>Paper submission: 12 March 2027 (AoE)</ul>"
    assert lab.night("2027-01-10", edition(2027, "5 March", rival)) == ["new", "unsure"]
    unsure = lab.alerts[1]
    assert "the pages disagree" in unsure.message
    quotes = {unsure.quote, *(detail.quote for detail in unsure.details)}
    assert quotes == {f"Paper submission: {day} March 2027 (AoE)" for day in (5, 12)}
    assert lab.night("2027-01-11") == []


@pytest.mark.parametrize("removal", [["submissionDeadline"], []])
def test_what_a_person_removes_has_not_vanished(lab, removal):
    assert lab.night("2027-01-10", edition(2027, "5 March")) == ["new"]
    lab.keeper("correct", "remove", "quill-2027", *removal)
    assert lab.night("2027-01-11") == lab.night("2027-01-12") == []


def test_a_site_with_no_call_and_one_that_needs_javascript(lab):
    assert lab.night("2027-01-10", {"/2027/": "<p>Welcome to our web server."}) == ["no-deadline"]
    shell = '<title>QUILL</title><div id="root"></div><script src="app.js"></script>'
    assert lab.night("2027-01-11", {"/2027/": shell}) == ["needs-javascript"]
    assert lab.night("2027-01-12") == []


def test_a_forgotten_site_leaves_nothing_among_what_was_told(lab):
    lab.night("2027-01-10", edition(2027, "5 March"))
    lab.keeper("forget", *(lab.web.address + path for path in lab.web.pages))
    assert b"5 Mar 2027" not in b"".join(file.read_bytes() for file in lab.keeper.store.glob("ledger.sqlite*"))


def test_alerts_that_were_not_printed_are_given_again_and_then_all_is_quiet(lab):
    lab.watch(NEXT_YEAR)
    lab.web.pages = edition(NEXT_YEAR, "5 March")
    arguments = ["watch", str(lab.list), "--delay", "0", "--store", str(lab.keeper.store)]
    with subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.PIPE) as unheard:
        unheard.stdout.close()
    done = ontoextract(*arguments, "--format", "jsonl")
    assert (done.returncode, done.stderr, json.loads(done.stdout)["alert"]) == (0, "", "new")
    for format_ in ("table", "markdown", "jsonl"):
        assert lab.keeper(*arguments[:4], "--format", format_).output == ""


@pytest.mark.parametrize(
    ("format_", "lines"),
    [
        ("table", ["new  {message}", '       "{quote}"  {link}']),
        ("markdown", ["### QUILL", "", "- **new** {message}", "  - `{quote}` · <{link}>"]),
    ],
)
def test_a_format_has_the_quote_and_the_link(lab, format_, lines):
    lab.watch(NEXT_YEAR)
    lab.web.pages = edition(NEXT_YEAR, "5 March")
    expected = "".join(f"{line}\n" for line in lines).format(
        message=f"QUILL {NEXT_YEAR}: Submission is due on 5 Mar {NEXT_YEAR} AoE",
        quote=f"Paper submission: 5 March {NEXT_YEAR} (AoE)",
        link=f"{lab.web.address}/{NEXT_YEAR}/dates.html",
    )
    assert lab.keeper("watch", lab.list, "--delay", 0, "--format", format_).output == expected
