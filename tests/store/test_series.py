import json
from itertools import permutations

import pytest
from pyoxigraph import Literal, NamedNode
from support.quill_site import BASE, front, save
from support.readings import SCI, science

from ontoextract.identity.name_variants import group_variants, names_of
from ontoextract.rdf.facts import Fact, Facts, local
from ontoextract.rdf.namespaces import EX, SCHEMA

SERIES_RULE = NamedNode("https://w3id.org/ontoextract/science/extractors#seriesOfEdition")
TOOLS = "Conference on Quill-Based Languages and Tools"
MODELS = "Conference on Quill-Based Modeling Languages and Tools"
BIRDS = "Conference on Quails in Lowland Lakes"
CHECKOUT = """- title: QUILL
  description: ACM Conference on Quill-Based Languages and Tools
  sub: SE
  rank: {ccf: B, core: A*, thcpl: N}
  dblp: quill
  confs:
    - {year: 2026, id: quill26, link: "https://quill.example/2026/"}
"""


def page(folder, year, name):
    return save(
        folder / str(year) / "index.html",
        front(year, body=f"<p>Paper submission: 5 March {year} (AoE)", menu="").replace(
            ": Conference on Quill Systems", name and f": {name}"
        ),
    )


def series_by_year(keeper):
    rows = keeper("query", "SELECT ?y ?s { ?e sci:year ?y ; sci:inSeries ?s }", "--format", "jsonl").stdout
    return {row["y"]: row["s"].removeprefix(BASE) for row in map(json.loads, rows.splitlines())}


def ranks(keeper):
    records = map(json.loads, keeper("export", "--format", "jsonl").stdout.splitlines())
    return {record["year"]: sorted(record["series"].get("ranks", [])) for record in records}


@pytest.mark.parametrize(
    ("series", "groups"),
    [
        ([("Q", TOOLS), ("Q", MODELS), ("Q", BIRDS)], ["01", "2"]),
        ([("Q", TOOLS), ("Q", MODELS), ("Q", None)], ["012"]),
        ([("Q", TOOLS), ("Q", BIRDS), ("Q", None)], ["0", "1", "2"]),
        ([("Q", TOOLS), (None, TOOLS), (None, TOOLS.replace("Conference", "Workshop"))], ["01", "2"]),
        ([("Q", TOOLS), ("R", TOOLS), (None, TOOLS)], ["0", "1", "2"]),
        ([("ICISS", "Information Systems Security"), ("ICISS", "Information Science and Security")], ["0", "1"]),
        ([("QBINK", "QB Ink Flow Design"), ("QBINK", "Quill Based Ink Flow Design")], ["01"]),
    ],
)
def test_which_names_are_one_series(series, groups):
    rule, node = science().identity.by_class[SCI.EventSeries], local("series")

    def names(*texts):
        values = zip((SCI.acronym, SCHEMA.name), texts, strict=True)
        return names_of(Facts(Fact(node, key, Literal(text)) for key, text in values if text), node, rule)

    for order in permutations(range(len(series))):
        found = group_variants({str(position): [names(*series[n])] for position, n in enumerate(order)}, rule.variants)
        assert sorted("".join(sorted(str(order[int(path)]) for path in group)) for group in found) == groups


def test_a_renamed_series_is_one_until_it_is_split(keeper, tmp_path):
    keeper("ingest", page(tmp_path, 2027, TOOLS), page(tmp_path, 2028, MODELS), page(tmp_path, 2029, BIRDS))
    assert series_by_year(keeper) == {2027: "series/quill", 2028: "series/quill", 2029: "series/quill-3"}
    assert not any("series/quill-2" in triple for triple in keeper.triples())
    keeper("correct", "split", "series/quill-2", "event/quill-2028")  # The variant's IRI still names the series.
    assert len(set(series_by_year(keeper).values())) == 3
    keeper("correct", "undo", 1)
    assert series_by_year(keeper)[2028] == "series/quill"


def test_a_namesake_takes_back_an_edition_that_only_its_acronym_had_joined(keeper, tmp_path):
    keeper("ingest", page(tmp_path, 2027, TOOLS), page(tmp_path, 2028, ""))
    assert len(set(series_by_year(keeper).values())) == 1
    keeper("ingest", page(tmp_path, 2029, BIRDS))
    assert len(set(series_by_year(keeper).values())) == 3
    keeper("forget", tmp_path / "2029" / "index.html")
    assert len(set(series_by_year(keeper).values())) == 1


def test_a_checkout_gives_ranks_to_its_own_series_now_and_later(keeper, tmp_path):
    checkout = tmp_path / "ccf"
    file = save(checkout / "conference" / "SE" / "quill.yml", CHECKOUT)
    keeper("ingest", page(tmp_path, 2029, BIRDS))
    assert "0 of the store's series" in keeper("link", checkout).stderr
    keeper("ingest", page(tmp_path, 2027, MODELS))
    assert ranks(keeper) == {2027: ["CCF B", "CORE A*"], 2029: []}
    assert sum("https://dblp.org/streams/conf/quill" in triple for triple in keeper.triples()) == 1
    assert (
        keeper("link", checkout)
        .stderr.strip()
        .endswith("1 of the store's series found in the checkout, and 0 updated.")
    )
    calendar = keeper("export", "--format", "ics", "--rank", "CORE A*").stdout
    assert ("QUILL 2027" in calendar, "QUILL 2029" in calendar) == (True, False)

    file.write_text(CHECKOUT.replace("ccf: B", "ccf: A"))
    assert "1 updated" in keeper("link", checkout).stderr
    assert ranks(keeper)[2027] == ["CCF A", "CORE A*"]
    keeper("correct", "undo", 2)
    assert ranks(keeper)[2027] == ["CCF B", "CORE A*"]

    file.write_text(CHECKOUT.replace("  rank: {ccf: B, core: A*, thcpl: N}\n", ""))
    keeper("export", "--format", "ccf-deadlines", "--update", checkout, "--rank", "CORE A*")
    assert "core: A*" in file.read_text()
    keeper("correct", "undo", 1)
    assert ranks(keeper)[2027] == []


def test_a_series_with_another_dblp_key_gets_nothing_from_a_checkout(keeper, tmp_path):
    save(tmp_path / "ccf" / "conference" / "SE" / "quill.yml", CHECKOUT)
    keeper("ingest", page(tmp_path, 2027, TOOLS))
    keeper("link", save(tmp_path / "links.csv", "acronym,dblp\nQUILL,conf/other"))
    keeper("link", tmp_path / "ccf")
    assert ranks(keeper) == {2027: []}


@pytest.mark.parametrize(
    ("stated", "expected"),
    [
        ({"acronym": "INK SUMMIT XII"}, {"INK SUMMIT"}),
        ({"acronym": "QSS", "name": "Quill School 2027 Ink Flow"}, {"QSS", "Quill School Ink Flow"}),
        ({"acronym": "QS", "name": "Quill Society 9: Nibs of the North"}, {"QS", "Quill Society"}),
        ({"acronym": "QS", "name": "13-th Conference on Quills"}, {"QS", "Conference on Quills"}),
        ({"acronym": "NIB", "name": TOOLS, "hostAcronym": "QUILL/NIB"}, set()),
        ({"acronym": "QUILL", "name": "Special Track on Nibs"}, set()),
        ({"acronym": "NIB", "name": "Special Track on Nibs", "hostAcronym": "QUILL"}, {"NIB", "Special Track on Nibs"}),
        ({"acronym": "NIB", "hostAcronym": "NIBS"}, {"NIB"}),
    ],
)
def test_a_series_is_named_without_its_edition_or_its_host(stated, expected):
    (construct,) = science().triples.objects(SERIES_RULE, EX.construct)
    values = {"year": 2027} | stated
    facts = Facts(Fact(local("e"), (SCHEMA if key == "name" else SCI)[key], Literal(values[key])) for key in values)
    triples = facts.store.query(construct.value, prefixes=science().prefixes)
    assert {triple.object.value for triple in triples if isinstance(triple.object, Literal)} == expected
