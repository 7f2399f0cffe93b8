import json
import tarfile
import zipfile
from pathlib import Path

import pytest
from support.quill_site import BASE, Keeper, front, save

from ontoextract.store.reader import open_ledger

ROLES = """SELECT ?who ?person ?body ?name ?country ?ror {
    [] sci:person ?person ; sci:affiliation ?body . ?person schema:name ?who . ?body schema:name ?name .
    OPTIONAL { ?body sci:basedIn ?country } OPTIONAL { ?body <http://www.w3.org/2002/07/owl#sameAs> ?ror } }"""
ORCID = "0000-0002-1825-0097"


def call(folder, acronym, *members):
    people = "<h2>Program Committee</h2><ul>" + "".join(f"<li>{member}" for member in members) + "</ul>"
    return save(folder / f"{acronym}.html", front(2028, acronym, f"{acronym.title()} Studies", people, menu=""))


def roles(keeper):
    rows = map(json.loads, keeper("query", "--format", "jsonl", ROLES).stdout.splitlines())
    return sorted(rows, key=lambda row: row["who"])


def groups(keeper):
    members = {}
    for row in roles(keeper):
        members.setdefault((row["body"], row["name"], row.get("country") or ""), set()).add(row["who"])
    return sorted((name, country, sorted(people)) for (_, name, country), people in members.items())


def ror_record(number, country, town, *names, initials=()):
    return {
        "id": f"https://ror.org/0abcdef{number}",
        "names": [{"value": name, "types": ["ror_display" if name == names[0] else "label"]} for name in names]
        + [{"value": name, "types": ["acronym"]} for name in initials],
        "locations": [{"geonames_details": {"country_code": country, "name": town}}],
        "status": "active",
    }


@pytest.fixture
def dump(tmp_path):
    records = [
        ror_record(11, "PT", "Porto", "Vellum University", "Universidade do Pergaminho"),
        ror_record(12, "US", "Boston", "Northeastern University"),
        ror_record(13, "CN", "Shenyang", "Northeastern University"),
    ]
    with zipfile.ZipFile(tmp_path / "ror.zip", "w") as archive:
        archive.writestr("ror-data.csv", "id,name")
        archive.writestr("ror-data.json", json.dumps([{"id": "https://ror.org/0abcdef11", "name": "In schema 1"}]))
        archive.writestr("ror-data_schema_v2.json", json.dumps(records))
    return tmp_path / "ror.zip"


def test_spellings_are_joined_in_any_order_and_records_keep_them(tmp_path):
    pages = [
        call(tmp_path, "NIB", "Ada Reed, Dept. of Ink, Univ. of Vellum", "Bo Wren, Northeastern University, China"),
        call(tmp_path, "PEN", "Ada Reed, Vellum University, Portugal", "Cy Lark, Northeastern University"),
        call(tmp_path, "WAX", "Di Dove, Northeastern University (USA)", "Ed Finch, Northeastern Univ., USA"),
    ]
    for name, order in (("forward", pages), ("backward", pages[::-1])):
        keeper = Keeper(tmp_path / name)
        for page in order:
            keeper("ingest", page)
        assert groups(keeper) == [
            ("Northeastern University", "", ["Cy Lark"]),
            ("Northeastern University", "CN", ["Bo Wren"]),
            ("Northeastern University", "US", ["Di Dove", "Ed Finch"]),
            ("Vellum University", "PT", ["Ada Reed"]),
        ]
        assert len({row["person"] for row in roles(keeper) if row["who"] == "Ada Reed"}) == 1
    record = json.loads(keeper("export", "--format", "jsonl").stdout.splitlines()[0])
    assert record["committee"][0]["affiliation"] == "Dept. of Ink, Univ. of Vellum"
    assert "Dept. of Ink" in record["evidence"]["committee"]["quote"]


def test_ror_joins_organisations_and_people_now_and_later_until_it_is_undone(keeper, tmp_path, dump):
    keeper("ingest", call(tmp_path, "NIB", "Ada Reed, Vellum University", "Cy Lark, Northeastern University"))
    keeper("ingest", *(call(tmp_path, name, "Ada Reed, Universidade do Pergaminho") for name in ("PEN", "WAX")))
    links = f"name,affiliation,orcid\nAda Reed,Universidade do Pergaminho,{ORCID}"
    keeper("link", save(tmp_path / "links.csv", links))
    before = roles(keeper)

    assert "1 organisation found in ROR. `ontoextract review` lists 1 more" in keeper("link", "--ror", dump).stderr
    assert "undo" not in keeper("link", "--ror", dump).stderr
    (ada,) = {(row["person"], row["body"], row["ror"]) for row in roles(keeper) if row["who"] == "Ada Reed"}
    assert ada[2] == "https://ror.org/0abcdef11"
    assert any(ada[0] in triple and ORCID in triple for triple in keeper.triples())
    with open_ledger(tmp_path / ".store") as ledger:
        for key, now in zip(("person", "body"), ada, strict=False):
            earlier = {row[key].removeprefix(BASE) for row in before if row["who"] == "Ada Reed"}
            assert len(earlier) == 2
            assert {BASE + ledger.iris.follow(path) for path in earlier} == {now}

    def unlinked():
        entries = map(json.loads, keeper("review", "--format", "jsonl").stdout.splitlines())
        return [entry["message"] for entry in entries if entry["concern"] == "unlinked"]

    (message,) = unlinked()
    assert "US (https://ror.org/0abcdef12) or Northeastern University, CN" in message
    keeper("link", save(tmp_path / "links.csv", "name,ror\nNortheastern University,0abcdef12"))
    assert not unlinked()

    dump.unlink()
    keeper("ingest", call(tmp_path, "INK", "Bo Wren, Northeastern Univ., China", "Di Dove, Northeastern Univ., USA"))
    identifiers = {row["who"]: row["ror"][-2:] for row in roles(keeper)}
    assert identifiers == {"Ada Reed": "11", "Bo Wren": "13", "Cy Lark": "12", "Di Dove": "12"}

    keeper("correct", "undo", 2)
    assert len({row["body"] for row in roles(keeper) if row["who"] == "Ada Reed"}) == 2
    assert not any("0abcdef11" in triple for triple in keeper.triples())


def test_an_iri_without_a_country_stays_when_the_page_gives_one(keeper, tmp_path):
    """This is what `rebuild` does to the organisations of release 0.1, which read no country."""
    keeper("ingest", call(tmp_path, "NIB", "Ada Reed, Vellum University"), call(tmp_path, "PEN", "Ada Reed, Ink Labs"))
    before = {(row["person"], row["body"]) for row in roles(keeper)}
    keeper("ingest", call(tmp_path, "NIB", "Ada Reed, Vellum University, Portugal"))
    assert {(row["person"], row["body"]) for row in roles(keeper)} == before
    assert ("Vellum University", "PT", ["Ada Reed"]) in groups(keeper)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "cannot be read"),
        ("id,name", "neither a whole zip nor JSON"),
        ('[{"id": "https://ror.org/0abcdef11", "name": "In schema 1"}]', "no record in ROR's schema 2"),
        ('[{"id": "https://ror.org/0abcdef11", "names": [1]}]', "not in ROR's schema 2"),
        (json.dumps([ror_record("> <x", "PT", "Porto", "Ink")]), "not the address of a ROR record"),
    ],
)
def test_a_dump_that_cannot_be_used_is_named(keeper, site, tmp_path, content, cause):
    file = save(tmp_path / "ror.json", content) if content else tmp_path / "ror.json"
    said = keeper("link", "--ror", file, status=2).stderr
    assert "ror.json" in said
    assert cause in said


def test_the_iris_that_the_release_minted_keep_resolving(tmp_path):
    with tarfile.open(Path(__file__).parents[1] / "compatibility/0.1/store.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    keeper = Keeper(tmp_path / "ontoextract-store")
    with open_ledger(keeper.store) as ledger:
        base = ledger.base
        minted = [path for path in ledger.mentions.used_paths() if path.startswith(("organization/", "person/"))]
    assert "organization/university-of-vellum" in minted

    keeper("ingest", call(tmp_path, "OAK", "Ada Reed, Dept. of Ink, Vellum Univ., Portugal"))
    keeper("rebuild", "--all")
    subjects = {triple.split()[0] for triple in keeper.triples()}
    with open_ledger(keeper.store) as ledger:
        assert {f"<{base}{ledger.iris.follow(path)}>" for path in minted} <= subjects
    assert {row["body"] for row in roles(keeper) if "Vellum" in row["name"]} == {
        f"{base}organization/university-of-vellum"
    }
