import pytest
from support.quill_site import Keeper, save_site

from ontoextract.domain.domain import load_domain
from ontoextract.errors import StoreError
from ontoextract.services.event_exporter import EventExporter
from ontoextract.store.reader import open_snapshot


def test_without_the_ledger_the_calendar_keeps_its_sequence_and_the_feed_fails(tmp_path):
    keeper, no_ledger = Keeper(tmp_path / "store"), tmp_path / "elsewhere"
    keeper("ingest", save_site(tmp_path / "site"))
    keeper("correct", "set", "quill-2027", "submissionDeadline=2027-03-26")
    with open_snapshot(keeper.store) as snapshot:
        exporter = EventExporter(no_ledger, snapshot, load_domain("science"))
        events = list(exporter.events.values())
        assert b"SEQUENCE:1" in exporter.calendar(events)
        with pytest.raises(StoreError):
            exporter.feed(events)
