import shutil
import sqlite3
from contextlib import closing

from support.little_web import hosting, listing, redirect

from ontoextract import extract_all, open_store
from ontoextract.store.store_files import LEDGER_FILE

RULE = b".dates .was {text-decoration: line-through}"
SHEET = (200, {"Content-Type": "text/css"}, RULE)


def call(*sheets, acronym="RUSH", more=""):
    links = "".join(f"<link rel=stylesheet href='{sheet}'>" for sheet in sheets)
    return f"""{links}<h1>{acronym} 2097: 5th Conference on {acronym.title()} Sensing</h1><p>October 4-6, 2097, Porto
        <p>We invite original papers.<h2>Important dates</h2>
        <ul class=dates><li>Paper submission deadline: 5 March 2097 <span class=was>19 March 2097</span></ul>{more}"""


def deadlines(store):
    return [record["submissionDeadline"] for record in store.records()]


def count_sheets(store):
    with closing(sqlite3.connect(store.folder / LEDGER_FILE)) as ledger:
        return ledger.execute("SELECT count(*) FROM style_sheets").fetchone()[0]


def test_saved_sheets_count_when_they_change_and_after_the_files_are_gone(tmp_path):
    site, store = tmp_path / "site", open_store(tmp_path / "store", create=True)
    site.mkdir()
    (site / "index.html").write_text(call("site.css"))
    (site / "site.css").write_text("p {color: red}")
    store.ingest(site)
    assert deadlines(store) == ["2097-03-19"]
    (site / "site.css").write_bytes(RULE)
    assert [page.outcome for page in store.ingest(site, site)] == ["changed", "unchanged"]
    shutil.rmtree(site)
    store.rebuild(all=True)
    assert (deadlines(store), count_sheets(store)) == (["2097-03-05"], 1)
    store.forget(site)
    assert count_sheets(store) == 0
    assert store.ingest(call("site.css").encode())[0].outcome == "forgotten"


def test_a_sheet_is_fetched_once_and_only_from_the_site(web):
    with hosting("127.0.0.2") as forbidden:
        page = call("/site.css", "/away.css", f"{forbidden.address}/other.css")
        web.pages = {"/a": page, "/b": page, "/site.css": SHEET, "/away.css": redirect(f"{forbidden.address}/x.css")}
        pages = list(extract_all(f"{web.address}/a", f"{web.address}/b"))
    assert [page.records[0]["submissionDeadline"] for page in pages] == ["2097-03-05"] * 2
    assert (sorted(web.asked()), forbidden.requests) == (["/a", "/away.css", "/b", "/site.css"], [])


def test_the_crawler_obeys_robots_txt_and_keeps_a_sheet_that_is_unavailable(web, tmp_path):
    sheets, store = ("/site.css", "/private/x.css"), open_store(tmp_path, create=True)
    web.pages = {
        "/": listing("/a", "/b"),
        "/a": call(*sheets),
        "/b": call(*sheets, acronym="SEDGE"),
        "/site.css": SHEET,
    }
    web.pages["/robots.txt"] = (200, {}, b"User-agent: *\nDisallow: /private/")
    store.crawl(web.address, delay=0)
    assert sorted(web.asked()) == ["/", "/a", "/b", "/site.css"]
    assert (deadlines(store), count_sheets(store)) == (["2097-03-05"] * 2, 1)
    web.pages |= {"/site.css": (503, {"Retry-After": 999}, b""), "/a": call(*sheets, more="<p>Welcome")}
    assert store.refresh(delay=0).outcomes["content"] == 1
    assert deadlines(store) == ["2097-03-05"] * 2
