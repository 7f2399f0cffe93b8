"""An event's page says when its site was last read."""

from datetime import UTC, date, datetime

from parsel import Selector
from support.quill_site import front, save

from ontoextract.web.pages.site_data import open_site_data

YEAR = date.today().year + 1


def shown_time(keeper, folder, record):
    keeper("export", "--site", folder)
    page = Selector((folder / "event" / record / "index.html").read_text(encoding="utf-8"))
    return page.css("#last-read::attr(datetime)").get()


def test_a_refresh_that_changes_nothing_counts_and_one_that_fails_does_not(web, keeper, tmp_path):
    web.pages = {"/": front(YEAR, menu="")}
    keeper("crawl", web.address, "--delay", 0)
    keeper("ingest", save(tmp_path / "nib.html", front(YEAR, "NIB", "Nibs", menu="")))
    served, start = open_site_data(keeper.store, None), datetime.now(UTC)
    keeper("refresh", "--delay", 0)
    read = served.last_read(f"event/quill-{YEAR}")
    assert served.latest() is served
    assert start < read < datetime.now(UTC)

    web.pages = {}
    keeper("refresh", "--delay", 0, status=2)
    assert served.last_read(f"event/quill-{YEAR}") == read
    assert shown_time(keeper, tmp_path / "site", f"quill-{YEAR}") == read.isoformat(timespec="seconds")
    assert shown_time(keeper, tmp_path / "site", f"nib-{YEAR}") is None
