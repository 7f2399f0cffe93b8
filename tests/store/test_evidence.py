"""The evidence that the merge chooses, and the pages' text: stored once, and read without guessing or parsing."""

import pytest
from pyoxigraph import Literal
from support.quill_site import front, mail, save
from support.readings import event, extended_science, place, put, quill, science

from ontoextract.common.text import Span
from ontoextract.rdf.namespaces import WEB, XSD
from ontoextract.store import format_1
from ontoextract.store.entities.merged_records import MergedRecords
from ontoextract.store.reader import open_ledger, open_snapshot
from ontoextract.store.writer import open_writer
from ontoextract.web.pages.site_data import open_site_data


@pytest.fixture(autouse=True)
def _without_the_stand_ins_for_format_1(monkeypatch):
    monkeypatch.delattr(format_1, "claimed_facts")
    monkeypatch.delattr(format_1, "read_page")


def ingest(store, name, *records, **options):
    with open_writer(store) as writer:
        put(writer, name, *records, **options)


def records(store, domain=None):
    with open_snapshot(store) as snapshot:
        return list(MergedRecords(snapshot, domain or science()))


def texts(store):
    """The stored text of each source, or None."""
    with open_ledger(store) as ledger:
        return [ledger.readings.text(ledger.readings.get(reading).graph) for reading in ledger.readings.ids()]


def test_a_plain_value_has_the_most_confident_quote_that_states_it(tmp_path):
    # A value is less confident the later it comes on its page.
    ingest(tmp_path, "a", event(venue="Old Library", acronym="QUILL", year=2027, name="Quill Days"))
    ingest(tmp_path, "b", event(acronym="QUILL", year=2027, name="Quill Days", venue="Old Library"))
    ingest(tmp_path, "c", event(name="QUILL DAYS", acronym="QUILL", year=2027))
    ingest(tmp_path, "d", event(year=2027, acronym="QUILL", venue="Old Library", name="Quill Days"), day=2)
    (record,) = records(tmp_path)
    assert (record["name"], record["evidence"]["name"]["quote"]) == ("Quill Days", "name: Quill Days")
    assert record["evidence"]["name"]["confidence"] == 0.896


def test_events_of_one_list_each_have_their_own_quote_for_a_shared_place(tmp_path):
    listed = [event(acronym=acronym, year=2027, location=place(city="Porto", countryCode="PT")) for acronym in "AB"]
    ingest(tmp_path, "list", *listed, kind=WEB.List)
    first, second = (record["evidence"] for record in records(tmp_path))
    assert first["city"]["confidence"] > second["acronym"]["confidence"] > second["city"]["confidence"]


def test_a_shared_node_in_another_pages_spelling_keeps_this_pages_quote(tmp_path):
    for acronym, city in (("A", "Porto"), ("B", "PORTO")):
        ingest(tmp_path, acronym, event(acronym=acronym, year=2027, location=place(city=city, countryCode="PT")))
    first, second = records(tmp_path)
    assert first["city"] == second["city"]
    assert [record["evidence"]["city"]["quote"] for record in (first, second)] == ["city: Porto", "city: PORTO"]


def test_numbers_that_the_graph_rewrites_keep_their_quotes(tmp_path):
    view = '[] rec:of sci:ScientificEvent ; rec:field [ rec:key "fees" ; rec:path sci:fee ; rec:many true ] .'
    domain = extended_science(tmp_path / "mine", shapes=view)
    fees = [Literal(text, datatype=XSD.decimal) for text in ("1.50", "2.50")]
    ingest(tmp_path / "store", "a", quill(fee=fees), domain=domain)
    (record,) = records(tmp_path / "store", domain)
    assert [item["quote"] for item in record["evidence"]["fees"]["items"]] == ["fee: 1.50", "fee: 2.50"]


def test_a_reader_keeps_the_evidence_of_its_snapshot(keeper, tmp_path):
    def quote(snapshot):
        (record,) = MergedRecords(snapshot, science())
        return record["evidence"]["submissionDeadline"]["quote"]

    keeper("ingest", save(tmp_path / "call.eml", mail(1, "5 March")))
    triples, history = keeper.triples(), keeper.lines("changes")
    with open_snapshot(keeper.store) as old:
        keeper("ingest", save(tmp_path / "call.eml", mail(1, "March 5,")))
        with open_snapshot(keeper.store) as new:
            assert "5 March 2027" in quote(old)
            assert "March 5, 2027" in quote(new)
    assert (keeper.triples(), keeper.lines("changes")) == (triples, history)


def test_evidence_is_read_without_the_ledger_and_without_writing(tmp_path):
    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    ingest(tmp_path, "a", quill())
    expected = records(tmp_path)
    (tmp_path / "ledger.sqlite").unlink()
    before = files()
    assert records(tmp_path) == expected
    assert files() == before


def test_evidence_names_its_source_under_the_stores_base(keeper, tmp_path):
    keeper("ingest", save(tmp_path / "call.eml", mail(1, "5 March")))
    keeper("rebuild", "--base", "https://events.example/")
    with open_snapshot(keeper.store) as snapshot:
        merged = MergedRecords(snapshot, science())
        (entity,) = merged.entities
        graphs = {fact.evidence.graph for fact in merged.facts(entity) if fact.evidence}
        assert graphs == set(snapshot.source_graphs())


def test_the_stored_text_is_masked_and_gives_a_quote_its_context(keeper, tmp_path):
    body = "Questions go to ada@quill.example or bo [at] quill [dot] example.\nNotification: 20 April 2027"
    keeper("ingest", save(tmp_path / "call.eml", mail(1, "5 March", body=body)))
    (stored,) = texts(keeper.store)
    assert "quill.example" not in stored.text
    assert "[dot]" not in stored.text

    data = open_site_data(keeper.store, None)
    (merged,) = data.records.values()
    (entity,) = merged.entities
    evidence = next(fact.evidence for fact in merged.facts(entity) if fact.value.value == "2027-04-20")
    before, quote, _ = data.saved_text(evidence.graph).in_context(Span(evidence.start, evidence.end))
    assert quote == evidence.quote
    assert "Questions go to [mail address] or [mail address]." in before


def test_a_page_that_changed_gives_no_context_to_an_older_snapshot(keeper, tmp_path):
    keeper("ingest", save(tmp_path / "call.eml", mail(1, "5 March")))
    old = open_site_data(keeper.store, None)
    (graph,) = old.snapshot.source_graphs()
    keeper("ingest", save(tmp_path / "call.eml", mail(1, "19 March")))
    assert old.saved_text(graph) is None
    assert "19 March" in old.latest().saved_text(graph).text


def test_no_text_is_kept_of_a_page_that_names_a_forgotten_person(keeper, tmp_path):
    keeper("ingest", save(tmp_path / "a.html", front(body="<p>With thanks to Ada Reed.")))
    keeper("ingest", save(tmp_path / "b.html", front(acronym="NIB", subject="Nib Making")))
    keeper("forget", "--person", "Ada Reed")
    keeper("ingest", save(tmp_path / "c.html", front(acronym="PEN", subject="Pens", body="<p>Ask Ada Reed.")))
    assert [text is not None for text in texts(keeper.store)] == [False, True, False]
