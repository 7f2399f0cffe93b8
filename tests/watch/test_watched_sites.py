from datetime import UTC, datetime

import pytest
from support.little_web import hosting

from ontoextract import Store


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
