from lxml import etree, html
from support.quill_site import BASE, Keeper, committee, dates, save, save_site

from ontoextract.events.catalog import find_events_domain, read_events
from ontoextract.events.event import Event
from ontoextract.events.feed import MAX_FEED_ENTRIES, write_feed
from ontoextract.store.entities.history import Change, changes
from ontoextract.store.reader import open_ledger, open_snapshot
from ontoextract.store.store_domains import store_domains

EVENT = Event("event/q", "Conference", acronym="Q", year=2027)


def texts(content, name):
    return [element.text for element in etree.fromstring(content).iterfind(f"{{*}}entry/{{*}}{name}")]


def stored_feed(store):
    with open_snapshot(store) as snapshot, open_ledger(store) as ledger:
        events = read_events(snapshot, find_events_domain(store_domains(store)))
        return write_feed(events, list(changes(ledger)), BASE, "Calls", "Us")


def renamed(new, year=2027, entity="event/q"):
    return Change(f"{year}-01-01T00:00:00+00:00", "science", entity, entity, "name", "Old", new, new, "/private")


def test_what_changes_at_one_time_is_one_entry(tmp_path):
    keeper, site = Keeper(tmp_path / "store"), save_site(tmp_path / "site")
    keeper("ingest", site)
    first = stored_feed(keeper.store)
    save(site / "dates.html", dates("12 March"), day=2)
    save(site / "committee.html", committee(("Ada Reed, Ink Labs", "Di Fox, Ink Labs", "Ed Owl, Ink Labs")), day=2)
    keeper("ingest", site)
    content = stored_feed(keeper.store)
    assert texts(content, "title") == [
        "QUILL 2027: Submission moved from 5 Mar 2027 AoE to 12 Mar 2027 AoE, and 1 more",
        "QUILL 2027: new conference",
    ]
    assert "Committee: 2 added, 1 changed, 2 removed" in texts(content, "content")[0]
    assert texts(content, "id")[1:] == texts(first, "id") != texts(content, "id")[:1]
    assert content == stored_feed(keeper.store)
    assert str(tmp_path).encode() not in content


def test_only_the_newest_changes_of_the_given_events():
    history = [renamed(f"N{year}", year) for year in range(2000, 2150)] + [renamed("Other", 2200, "event/other")]
    titles = texts(write_feed([EVENT], history, BASE, "Calls", "Us"), "title")
    assert (len(titles), titles[0]) == (MAX_FEED_ENTRIES, "Q 2027: Name changed from Old to N2149")


def test_text_stays_text():
    content = write_feed([EVENT], [renamed("<script>x</script>]]>\x00\uffff")], BASE, "\x1b", "")
    shown = html.fromstring(texts(content, "content")[0])
    assert "<script>x</script>" in shown.text_content()
    assert not shown.xpath("//script")


def test_an_empty_feed_has_what_atom_requires():
    root = etree.fromstring(write_feed([], [], BASE, "Calls", "Us"))
    assert all(root.findtext(f"{{*}}{name}") for name in ("id", "title", "updated", "author/{*}name"))
    assert root.find("{*}link[@rel='self']").get("href") == BASE + "changes.atom"
