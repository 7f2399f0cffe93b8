import pytest
from support.quill_site import Keeper, save_site

from ontoextract.domain.domain import load_domain
from ontoextract.errors import StoreError
from ontoextract.services.event_exporter import EventExporter
from ontoextract.store.reader import open_snapshot


def test_only_the_server_goes_on_without_the_ledger(tmp_path):
    keeper, no_ledger = Keeper(tmp_path / "store"), tmp_path / "elsewhere"
    keeper("ingest", save_site(tmp_path / "site"))
    with open_snapshot(keeper.store) as snapshot:
        lenient = EventExporter(no_ledger, snapshot, load_domain("science"), require_ledger=False)
        events = list(lenient.events.values())
        assert b"SUMMARY:QUILL 2027: Submission" in lenient.calendar(events)
        assert b"<entry>" not in lenient.feed(events)
        with pytest.raises(StoreError):
            EventExporter(no_ledger, snapshot, load_domain("science")).calendar(events)
