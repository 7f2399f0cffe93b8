from datetime import UTC, datetime, timedelta

import httpx
import pytest
from support.quill_site import Keeper, save_site
from support.running import serving

from ontoextract.domain.domain import load_domain
from ontoextract.errors import StoreError
from ontoextract.events.calendar_selection import under_way_until
from ontoextract.events.event_filter import EventFilter
from ontoextract.services.event_exporter import EventExporter
from ontoextract.store.reader import open_snapshot


def test_without_the_ledger_the_calendar_keeps_its_sequence_and_the_feed_fails(tmp_path):
    keeper, no_ledger = Keeper(tmp_path / "store"), tmp_path / "elsewhere"
    keeper("ingest", save_site(tmp_path / "site"))
    keeper("correct", "set", "quill-2027", "submissionDeadline=2027-03-26")
    with open_snapshot(keeper.store) as snapshot:
        exporter = EventExporter(no_ledger, snapshot, load_domain("science"))
        events = list(exporter.events.values())
        assert b"SEQUENCE:1" in exporter.filtered_calendar(EventFilter(), datetime.now(UTC))
        with pytest.raises(StoreError):
            exporter.feed(events)


def test_a_calendar_is_kept_until_the_clock_or_the_settings_change_it(tmp_path):
    keeper = Keeper(tmp_path / "store")
    keeper("ingest", save_site(tmp_path / "site"))
    with open_snapshot(keeper.store) as snapshot:
        exporter = EventExporter(keeper.store, snapshot, load_domain("science"))

        def calendar(now, only_path="", **conditions):
            return exporter.filtered_calendar(EventFilter(**conditions), now, only_path)

        end = under_way_until(exporter.events["event/quill-2027"])
        before, after = end - timedelta(days=200), end + timedelta(seconds=1)
        assert calendar(before) is calendar(after)
        assert calendar(before, is_open=True) is calendar(end, is_open=True)
        assert b"VEVENT" in calendar(end, is_open=True)
        for empty in (calendar(after, is_open=True), calendar(end, country="NO"), calendar(end, "event/other")):
            assert b"VEVENT" not in empty
        keeper("settings", "title=Inks")
        assert b"X-WR-CALNAME:Inks" in calendar(before)


def test_a_polling_client_gets_304_until_a_deadline_moves(tmp_path):
    keeper = Keeper(tmp_path / "store")
    keeper("ingest", save_site(tmp_path / "site"))
    with serving(keeper.store) as endpoint:
        url = endpoint.removesuffix("sparql") + "deadlines.ics?country=PT"
        held = {"If-None-Match": httpx.get(url).headers["ETag"]}
        assert httpx.get(url, headers=held).status_code == 304
        keeper("correct", "set", "quill-2027", "submissionDeadline=2027-03-26")
        assert "26 Mar" in httpx.get(url, headers=held).text
