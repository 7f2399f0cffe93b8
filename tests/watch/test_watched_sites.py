from datetime import UTC, datetime

import pytest
from support.little_web import hosting

from ontoextract import Store, UsageError
from ontoextract.sources.browser.chromium import find_chromium


def front(year, acronym="FERN", more=""):
    title = f"{acronym} {year}: International Conference on {acronym.title()} Research"
    menu = '<nav><a href="cfp.html">Call for Papers</a> <a href="photos.html">Photos</a></nav>'
    return f"<title>{title}</title>{menu}<h1>{title}</h1><p>14-17 June {year}, Porto, Portugal</p>{more}"


def call(year, acronym="FERN", due="5 March"):
    dates = f"<li>Paper submission deadline: {due} {year}<li>Notification: 20 April {year}"
    return f"<title>{acronym} {year}</title><h1>Call for Papers</h1><h2>Important dates</h2><ul>{dates}</ul>"


def site(folder, year, acronym="FERN", more=""):
    pages = {"": front(year, acronym, more), "cfp.html": call(year, acronym), "photos.html": "<p>Nothing to see yet."}
    return {folder + name: page for name, page in pages.items()}


class Tracker:
    def __init__(self, folder, web):
        self.store, self.list, self.web = Store(folder / "store"), folder / "watch.yml", web

    def write(self, *entries):
        lines = (f"  - {{{entry.replace('@', self.web.address)}}}\n" for entry in entries)
        self.list.write_text("series:\n" + "".join(lines) if entries else "series: []")

    def night(self, day="2027-01-10"):
        self.web.requests.clear()
        now = datetime.fromisoformat(day).replace(tzinfo=UTC)
        return self.store.watch(self.list, now=now, delay=0, page_timeout=None)

    def events(self):
        return {record["id"].rpartition("/")[2]: record for record in self.store.records()}


@pytest.fixture
def tracker(tmp_path):
    with hosting() as web:
        yield Tracker(tmp_path, web)


def test_a_site_is_crawled_within_its_folder_and_a_quiet_night_reads_nothing(tracker):
    web = tracker.web
    web.pages = site("/2027/", 2027, more='<a href="/moss/">Call for papers of MOSS</a>') | site("/moss/", 2027, "MOSS")
    tracker.write("acronym: FERN, url: '@/2027/'")
    (status,) = tracker.night().series
    assert (status.editions, status.unreachable) == ({2027: "event/fern-2027"}, None)
    assert web.asked() == ["/2027/", "/2027/cfp.html", "/2027/photos.html", "/2028/"]

    report = tracker.night("2027-01-11")
    assert report.crawl.outcomes == {"unchanged": 2}
    assert web.asked() == ["/2027/", "/2027/cfp.html", "/2028/"]
    assert report.series[0].last_read == datetime(2027, 1, 11, tzinfo=UTC)

    web.pages["/2027/cfp.html"] = call(2027, due="19 March")
    tracker.night("2027-01-20")
    assert tracker.events()["fern-2027"]["submissionDeadline"] == "2027-03-19"
    assert "/2027/photos.html" in web.asked()


def test_a_site_with_render_is_read_through_the_browser(tracker):
    try:
        find_chromium()
    except UsageError as error:
        pytest.skip(str(error))
    script = f"<body><script>document.write({front(2027) + call(2027)!r})</script>"
    tracker.web.pages = {"/fern/": script, "/moss/": script.replace("FERN", "MOSS")}
    tracker.write("acronym: FERN, url: '@/fern/', render: true", "acronym: MOSS, url: '@/moss/'")
    report = tracker.night()
    assert [status.events for status in report.series] == [["event/fern-2027"], []]
    assert report.crawl.needs_javascript == [f"{tracker.web.address}/moss/"]


def uids(store):
    return sorted(line for line in store.export("ics").text.splitlines() if line.startswith("UID"))


def test_the_next_edition_is_found_at_the_next_address_by_a_link_and_at_the_same_address(tracker):
    web = tracker.web
    web.pages = site("/2027/", 2027) | {"/2028/": front(2027)}  # Some servers answer any address with a page.
    tracker.write("acronym: FERN, url: '@/2027/'")
    assert tracker.night().series[0].events == ["event/fern-2027"]
    assert "/2028/cfp.html" not in web.asked()

    web.pages |= site("/2028/", 2028, more='<p><a href="/next/">FERN 2029</a>')
    (status,) = tracker.night("2027-07-01").series
    assert (list(status.editions), status.url) == ([2027, 2028], f"{web.address}/2028/")

    web.pages |= site("/next/", 2029)
    assert list(tracker.night("2028-07-01").series[0].editions) == [2027, 2028, 2029]
    assert not [path for path in web.asked() if path.startswith("/2027")]

    web.pages |= site("/next/", 2030)
    tracker.night("2029-07-01")
    due = {name: event["submissionDeadline"] for name, event in tracker.events().items()}
    assert due == {f"fern-{year}": f"{year}-03-05" for year in range(2027, 2031)}


def test_the_list_gives_the_iri_the_ranks_and_the_tags(tracker, tmp_path):
    tracker.web.pages = site("/a/", 2027, "FERN") | site("/b/", 2027, "MOSS")
    # Each site's own acronym asks for the IRI that the list gives to the other.
    moss = "acronym: FERN, url: '@/b/'"
    tracker.write("acronym: MOSS, url: '@/a/', dblp: moss, rank: {core: A*, ccf: B}, tags: [ink]", moss)
    tracker.night()
    event = tracker.events()["moss-2027"]
    assert (event["acronym"], event["homePage"]) == ("MOSS", f"{tracker.web.address}/a/")
    assert (event["series"]["dblp"], sorted(event["series"]["ranks"])) == ("conf/moss", ["CCF B", "CORE A*"])
    deadlines = tracker.store.query("SELECT ?d { [] sci:deadline ?d }")
    assert {row["d"].partition("event/")[2] for row in deadlines} == {
        f"{name}-2027/{kind}" for name in ("fern", "moss") for kind in ("submission", "notification")
    }
    for condition in ({"rank": "a*"}, {"rank": "CCF A, CCF B"}, {"tag": "Ink"}, {"dblp": "moss"}):
        calendar = tracker.store.export("ics", **condition).text
        assert ("SUMMARY:MOSS" in calendar, "SUMMARY:FERN" in calendar) == (True, False)
    assert "SUMMARY" not in tracker.store.export("ics", rank="A").text
    assert (tracker.store.validate().conforms, tracker.store.corrections()) == (True, [])

    changes = tracker.store.changes()
    tracker.night()
    assert tracker.store.changes() == changes

    again = Tracker(tmp_path / "again", tracker.web)
    again.list.parent.mkdir()
    again.write(moss, "acronym: MOSS, url: '@/a/'")
    again.night()
    assert uids(again.store) == uids(tracker.store)

    tracker.write(moss)
    tracker.night()
    assert not [path for path in tracker.web.asked() if path.startswith("/a/")]
    assert tracker.events()["moss-2027"]["series"].keys() == {"acronym", "name"}


def test_a_broken_site_does_not_stop_the_others(tracker):
    tracker.web.pages = site("/fern/", 2027) | site("/moss/", 2027, "MOSS")
    tracker.write("acronym: FERN, url: '@/fern/'", "acronym: MOSS, url: '@/moss/'")
    tracker.night()
    tracker.web.pages |= {"/fern/": (403, {}, b""), "/moss/cfp.html": call(2027, "MOSS", "19 March")}
    fern, moss = tracker.night("2027-01-11").series
    assert ("403" in fern.unreachable, fern.last_read.day, fern.events) == (True, 10, ["event/fern-2027"])
    assert (moss.unreachable, tracker.events()["moss-2027"]["submissionDeadline"]) == (None, "2027-03-19")
    assert "/fern/cfp.html" not in tracker.web.asked()
