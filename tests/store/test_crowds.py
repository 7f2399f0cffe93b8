"""An event of many pages."""

import pytest
from support.quill_site import Keeper, committee, dates, front, mail, save, save_site

import ontoextract
from ontoextract.domain.domain import load_domain
from ontoextract.services import pipeline
from ontoextract.sources.source_reader import read_sources
from ontoextract.store.entities import descriptions as entities
from ontoextract.store.writer import open_writer

NAMES = ("FERN", "MOSS", "REED", "SEDGE", "VETCH", "YEW")


@pytest.fixture
def mails(tmp_path):
    for day in range(1, 9):
        save(tmp_path / f"mails/{day}.eml", mail(day, f"{day} March"))
    return tmp_path / "mails"


def test_it_is_merged_once_and_comes_out_the_same(keeper, mails, tmp_path, monkeypatch):
    sizes, merge = [], entities.merge_members
    monkeypatch.setattr(entities, "merge_members", lambda *given: sizes.append(len(given[1])) or merge(*given))
    keeper("ingest", mails)
    assert sizes == [8]
    monkeypatch.undo()
    page_by_page = Keeper(tmp_path / "other")
    for file in sorted(mails.iterdir()):
        page_by_page("ingest", file)
    assert keeper.triples() == page_by_page.triples()


def test_a_changed_page_leaves_history(keeper, mails):
    keeper("ingest", mails)
    keeper("ingest", save(mails / "8.eml", mail(8, "19 March")))
    change = keeper.lines("changes")[-1]
    assert (change["old"], change["new"], change["source"]) == ("2027-03-08", "2027-03-19", str(mails / "8.eml"))


def test_forgetting_many_of_its_pages_merges_once(keeper, mails, monkeypatch):
    keeper("ingest", mails)
    sizes, merge = [], entities.merge_members
    monkeypatch.setattr(entities, "merge_members", lambda *given: sizes.append(len(given[1])) or merge(*given))
    keeper("forget", *(mails / f"{day}.eml" for day in range(3, 9)))
    assert (sizes, keeper.event()["submissionDeadline"]) == ([2], "2027-03-02")


def test_an_interrupted_ingest_leaves_no_page_unmerged(keeper, mails):
    def interrupted():
        with open_writer(keeper.store) as writer:
            list(pipeline.ingest(read_sources([str(mails)]), load_domain(), writer))
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert "8 unchanged" in keeper("ingest", mails).stderr
    assert keeper.event()["submissionDeadline"] == "2027-03-08"


def test_a_fault_in_one_merge_fails_that_page_alone_until_it_is_mended(keeper, mails, tmp_path, monkeypatch):
    other = save(tmp_path / "nib.html", "<h1>NIB 2027: Conference on Nibs</h1><p>Paper submission: 2 March 2027")
    merge = entities.merge_members

    def faulty(entity, *given):
        if "nib" in entity.value:
            raise ZeroDivisionError
        return merge(entity, *given)

    monkeypatch.setattr(entities, "merge_members", faulty)
    pages = ontoextract.open_store(keeper.store, create=True).ingest(mails, other)
    assert [page.outcome for page in pages] == ["new"] * 8 + ["failed"]
    assert pages[-1].problems == ("a fault in ontoextract stopped this page: ZeroDivisionError()",)
    assert keeper.event()["submissionDeadline"] == "2027-03-08"
    result = keeper("ingest", mails, other, status=1)
    assert "nib.html: a fault in ontoextract" in result.stderr
    assert "9 pages: 8 unchanged, 1 failed." in result.stderr
    monkeypatch.undo()
    assert "holds 2 records" in keeper("ingest", other).stderr


def ingest_unmerged(writer, folder):
    return list(pipeline.ingest(read_sources([str(folder)]), load_domain(), writer))


def test_a_site_that_turns_to_its_next_edition_within_one_run_keeps_both(keeper, tmp_path):
    with open_writer(keeper.store) as writer:
        ingest_unmerged(writer, save_site(tmp_path / "site"))
        save(tmp_path / "site/index.html", front(2028), day=2)
        save(tmp_path / "site/committee.html", committee(["Di Finch, Nib College", "Ed Rook, Wax Labs"]), day=2)
        ingest_unmerged(writer, tmp_path / "site")
    committees = {name: {one["name"] for one in event["committee"]} for name, event in keeper.events().items()}
    assert committees == {"quill-2027": {"Ada Reed", "Bo Wren", "Cy Lark"}, "quill-2028": {"Di Finch", "Ed Rook"}}


def test_the_ledger_can_be_read_while_pages_wait_to_be_merged(keeper, tmp_path):
    listing = "<title>Upcoming conferences</title><h1>Upcoming conferences</h1><ul>{}</ul>"
    entry = '<li><a href="https://{0}.example/">{0} 2027</a>: Conference on {0}s, {1} May 2027, Oslo, Norway'
    entries = [entry.format(name, day) for day, name in enumerate(NAMES, start=1)]
    keeper("ingest", save_site(tmp_path / "site"), save(tmp_path / "list.html", listing.format("".join(entries))))
    assert len(keeper.events()) == 1 + len(NAMES)
    with open_writer(keeper.store) as writer:
        ingest_unmerged(writer, save(tmp_path / "list.html", listing.format("".join(entries[1:])), day=2))
        ingest_unmerged(writer, save(tmp_path / "site/dates.html", dates("19 March"), day=2))
        ingest_unmerged(writer, save(tmp_path / "nib.html", front(acronym="NIB", subject="Nibs", menu="")))
        assert "nib.html" not in keeper("review", "--all", "--format", "jsonl").stdout
        assert "fern-2027" not in keeper("review", "--all", "--format", "jsonl").stdout
        assert "2027-03-19" in keeper("explain", "quill-2027").stdout
        assert "no longer published" in keeper("explain", "fern-2027", status=2).stderr
