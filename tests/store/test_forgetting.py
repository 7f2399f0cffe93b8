import re
import shutil
import sqlite3
import zlib
from contextlib import closing, suppress

import pytest
from support.quill_site import BASE, committee, dates, front, mail, save

from ontoextract.store.reader import open_snapshot


def traces(keeper, word):
    """Where the word is still to be found: in any file's bytes, in the databases' packed values, or in the graph."""
    texts = {str(path): path.read_bytes() for path in keeper.store.rglob("*") if path.is_file()}
    for path in [keeper.store / "ledger.sqlite", *keeper.store.glob("snapshots/*/evidence.sqlite")]:
        with closing(sqlite3.connect(path)) as database:
            for (table,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
                cells = (cell for row in database.execute(f"SELECT * FROM {table}") for cell in row)
                for number, cell in enumerate(cells):
                    with suppress(zlib.error, TypeError):
                        texts[f"{path} {table} {number}"] = zlib.decompress(cell)
    texts["graph"] = "".join(keeper.quads()).encode()
    return [name for name, text in texts.items() if word.encode() in text.lower()]


def test_a_forgotten_source_leaves_no_trace_and_does_not_come_back(keeper, site, tmp_path):
    before = keeper.triples()
    people = "\nProgram Committee\nZelda Zebrafish, Zebrafish Institute\nDi Dove, Ink Labs\n"
    secret = save(tmp_path / "zebrafish.eml", mail(2, "1 March", "ZEBRAFISH", "Zebrafish Stripes", people))
    keeper("ingest", secret)
    keeper("ingest", save(secret, secret.read_text().replace("1 March", "2 March")))
    keeper("correct", "set", "zebrafish-2027", "venue=Zebrafish Hall")
    assert len(traces(keeper, "zebrafish")) > 3
    with open_snapshot(keeper.store):
        assert "backups" in keeper("forget", secret).stderr
        assert traces(keeper, "zebrafish") == []
    assert keeper.triples() == before
    copy = shutil.copy(secret, tmp_path / "copy.eml")
    assert "2 forgotten" in keeper("ingest", save(secret, mail(3, "9 March")), copy).stderr
    keeper("ingest", save(tmp_path / "other.eml", mail(2, "1 March", "ZEBRAFISH", "Zoology")))
    assert list(keeper.events()) == ["quill-2027", "zebrafish-2027-2"]


def test_forgetting_one_page_keeps_the_event_and_lets_the_next_value_win(keeper, site, tmp_path):
    keeper("ingest", save(site / "dates.html", dates("7 March"), day=2), save(tmp_path / "a.eml", mail(2, "1 March")))
    keeper("correct", "set", "quill-2027", "submissionDeadline=2027-03-26")
    keeper("correct", "undo", 1)
    keeper("forget", site / "dates.html")
    assert keeper.events()["quill-2027"]["submissionDeadline"] == "2027-03-01"
    assert traces(keeper, "2027-03-05") == traces(keeper, "2027-03-07") == []


@pytest.mark.parametrize("by_iri", [False, True])
def test_a_forgotten_person_leaves_no_trace_and_does_not_come_back(keeper, site, by_iri):
    others = ["Bo Wren, Parchment Institute", "Cy Lark, Ink Labs"]
    prose = "<p>Send papers to Zelda Zébrafish by the submission deadline, 5 March 2027."
    save(site / "index.html", front(body=prose), day=2)
    keeper("ingest", site, save(site / "committee.html", committee(["Zelda Zebrafish, Ink Labs", *others]), day=2))
    keeper("correct", "set", "quill-2027", "committee.name=Zelda Zebrafish", "committee.role=Chair")
    (iri,) = re.findall(rf'<({BASE}person/\w+)> \S+ "Zelda', "\n".join(keeper.triples()))
    keeper("forget", *([iri] if by_iri else ["--person", "zebrafish, zelda"]))
    assert traces(keeper, "zelda") == traces(keeper, iri.removeprefix(BASE)) == []
    assert "2 not kept" in keeper("rebuild", "--all").stderr
    keeper("ingest", site, save(site / "committee.html", committee(["ZELDA ZEBRAFISH, Wax Works", *others]), day=3))
    assert traces(keeper, "zelda") == []
    event = keeper.event()
    assert [person["name"] for person in event["committee"]] == ["Bo Wren", "Cy Lark"]
    assert (event["submissionDeadline"], len(event["topics"])) == ("2027-03-05", 3)


@pytest.mark.parametrize(("arguments", "said"), [(["nowhere.html"], "no source"), (["--person", "Ada"], "full name")])
def test_a_mistaken_request_forgets_nothing(keeper, site, arguments, said):
    before = keeper.quads()
    assert said in keeper("forget", site / "dates.html", *arguments, status=2).stderr
    assert keeper.quads() == before


def test_a_split_does_not_keep_the_name_of_a_forgotten_file(keeper, site):
    keeper("correct", "split", "quill-2027", site / "dates.html", site / "committee.html")
    keeper("forget", site / "dates.html")
    assert "dates.html" not in keeper("correct", "list", "--format", "jsonl").stdout


def test_a_file_whose_name_is_not_utf8_can_be_forgotten(keeper, tmp_path):
    path = save(tmp_path / "caf\udce9.eml", mail(3, "2 March"))
    keeper("ingest", path)
    keeper("forget", path)
    assert keeper.events() == {}
