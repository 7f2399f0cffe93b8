"""What the store skips when one more page comes changes no result: it equals resolving and merging from scratch."""

import random
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

import pytest
from pyoxigraph import NamedNode
from support.readings import SCI, deadline, document, event, extended_science, member, place, reading, science, topic

from ontoextract.claims.claims import make_claims
from ontoextract.identity.clusters import ClusterConstraint
from ontoextract.identity.merge import merge_members
from ontoextract.identity.placements import Placement
from ontoextract.identity.record_edits import CorrectionError
from ontoextract.identity.resolution import resolve_entities
from ontoextract.page.model import Link, Page
from ontoextract.rdf.facts import local
from ontoextract.rdf.namespaces import WEB
from ontoextract.store.curation.corrector import Corrector
from ontoextract.store.db import codecs
from ontoextract.store.db.reading_tables import ReadingTable
from ontoextract.store.entities import grouping, members
from ontoextract.store.entities.members import open_members
from ontoextract.store.writer import open_writer

HOSTS = [f"{letter}.example/" for letter in "abcdef"]
PLACES = [*HOSTS, "a.example/cfp.html", "b.example/cfp.html", "g.example/2026/", "mail1", "mail2", "mail3"]


def put(writer, where, values, kind=WEB.Content, hours=0):
    """Store a page at an address, or else a mail."""
    url = f"https://{where}" if "/" in where else None
    source = document(url or where, repr((values, kind)).encode())
    source = replace(source, path=None, url=url, retrieved=source.retrieved + timedelta(hours=hours))
    page = Page("a page", (), (Link(0, 0, url.rpartition("/")[0] + "/"),) if url else (), url=url)
    writer.store_page(source, make_claims(source, page, reading(event(**values), kind=kind), science()), science())


@pytest.fixture
def writer(tmp_path):
    with open_writer(tmp_path / "store") as opened:
        opened.remember_domain(science())
        yield opened


def namesake(rng):
    options = {
        "acronym": ["QUILL"] * 5 + [None],
        "year": [2027] * 5 + [None],
        "name": ["Conference on Quill Systems", "Conference on Ink Flow", "Conference on Nib Craft", None],
        "startDate": ["2027-06-14", "2027-09-01", None],
        "location": [place(city="Porto"), place(city="Oslo"), None, None],
    }
    return {key: rng.choice(values) for key, values in options.items()}


def correct(ledger, rng):
    """Merge two entities, or split a page off one."""
    entities, corrector = ledger.members.entities_of_domain("science"), Corrector(open_members(ledger, "science"), None)
    with suppress(CorrectionError), ledger.transaction():
        if len(entities) > 1 and rng.random() < 0.5:
            corrector.merge(*rng.sample(entities, 2))
        elif entities:
            entity = rng.choice(entities)
            corrector.split(entity, [ledger.members.get(rng.choice(ledger.members.of_entity(entity))).source], "a page")


def constraints(ledger, ids):
    sides = defaultdict(lambda: defaultdict(list))
    for profile, member_id in ids.items():
        for pin in ledger.pins.of_member(member_id):
            sides[pin.correction][pin.side].append(profile)
    return [ClusterConstraint(tuple(map(tuple, sides[number].values()))) for number in sorted(sides, reverse=True)]


@pytest.mark.parametrize("seed", range(12))
def test_the_entities_are_those_of_resolving_all_records_at_once(writer, seed):
    rng, table = random.Random(seed), writer.ledger.members
    for _ in range(16):
        put(writer, rng.choice(PLACES), namesake(rng), rng.choice([WEB.Content] * 4 + [WEB.Auxiliary]))
        if rng.random() < 0.3:
            continue
        writer.merge()
        if seed % 3 == 2 and rng.random() < 0.3:
            correct(writer.ledger, rng)
        repository = open_members(writer.ledger, "science")
        ids = {repository.profile(member_id): member_id for member_id in table.of_domain("science")}
        expected = resolve_entities(ids, constraints(writer.ledger, ids))
        assert sorted(map(table.of_entity, table.entities_of_domain("science"))) == sorted(
            sorted(map(ids.get, cluster)) for cluster in expected.clusters
        )
        for profile, member_id in ids.items():
            assert table.placement(member_id) == expected.placements.get(profile, Placement())


def test_a_namesake_is_grouped_without_the_others(writer, monkeypatch):
    def put_namesake(number):
        name = f"Conference on {'bcdfghjklm'[number]}ink {'bcdfghjklm'[number]}nib"
        put(writer, f"{number}.example/", {"acronym": "QUILL", "year": 2027, "name": name})

    for number in range(9):
        put_namesake(number)
    assert writer.count_records() == 9
    sizes = []
    monkeypatch.setattr(
        grouping, "resolve_entities", lambda *given, **options: sizes.append(len(given[0])) or resolve_entities(*given)
    )
    put_namesake(9)
    assert (writer.count_records(), sizes) == (10, [1])


def test_namesakes_get_their_iris_in_the_order_of_their_pages(writer):
    for letter in "bcdfgh":
        put(writer, f"{letter}.example/", {"acronym": "QUILL", "year": 2027, "name": f"Conference on {letter}ink"})
    writer.merge()
    table = writer.ledger.members
    paths = [table.entity(member_id) for member_id in sorted(table.of_domain("science"))]
    assert paths == ["event/quill-2027", *(f"event/quill-2027-{number}" for number in range(2, 7))]


def call(rng):
    """Return one of a few calls for one event, which repeat and contradict each other."""
    due, track = rng.choice([("2027-03-05", "main")] * 3 + [("2027-03-19", "main"), ("2027-03-05", "posters")])
    return {
        "acronym": "QUILL",
        "name": "Conference on Quill Systems",
        "year": 2027,
        "startDate": "2027-06-14",
        "venue": rng.choice(["Old Library", "Old Library", "New Library"]),
        "url": rng.choice([NamedNode("https://0.example/"), None, None]),
        "deadline": [deadline("Submission", due, track), deadline("Notification", "2027-04-20", track)],
        "topic": [topic("Ink flow"), topic(rng.choice(["Nib design", "Ink flow", "INK FLOW"]))],
        "committeeRole": [member("Ada Reed", "University of Vellum") | {"roleKind": rng.choice([SCI.Chair, None])}],
    }


def outcome(merged, entity):
    parts = {fact.subject: fact.subject for fact in merged.facts if fact.subject != entity}
    winners = [(slot, candidates[0].member.node) for slot, candidates in merged.slots.items()]
    evidence = codecs.encode_evidence(merged.cited_facts(entity, parts))
    return list(merged.facts), winners, merged.assessments, evidence, merged.withheld


@pytest.fixture(scope="module")
def older_wins(tmp_path_factory):
    shapes = 'shape:anyValue ex:reweighs [ ex:signal "newest" ; ex:weight -20 ] .'
    return extended_science(tmp_path_factory.mktemp("domain"), shapes=shapes)


@pytest.mark.parametrize("seed", range(4))
def test_a_merge_without_the_repeats_equals_one_with_them(writer, seed, older_wins, monkeypatch):
    monkeypatch.setattr(members, "MIN_PAGES_FOR_WORDINGS", 2)
    rng = random.Random(seed)
    for _ in range(3):
        for _ in range(20):
            number = rng.randrange(70)  # Some pages come again, with other values.
            where = f"mail{number}" if seed % 2 and number % 5 else f"{number}.example/cfp.html"
            put(writer, where, call(rng), hours=rng.choice([0, 24, 48, 72, 72]) + rng.randrange(3))
        assert writer.count_records() == 1
        (path,), repository = (
            writer.ledger.members.entities_of_domain("science"),
            open_members(writer.ledger, "science"),
        )
        entity = local(path)
        for domain in (science(), older_wins):
            short = merge_members(entity, repository.members(path, with_wordings=True), domain)
            full = merge_members(entity, repository.members(path), domain)
            assert outcome(short, entity) == outcome(full, entity)
    assert len(short.scores) < len(full.scores)


def test_the_pages_that_only_repeat_others_are_not_loaded(writer, monkeypatch):
    values = call(random.Random(0)) | {"url": None}
    for number in range(30):
        put(writer, f"{number}.example/cfp.html", values)
    assert writer.count_records() == 1
    loaded, facts = [], ReadingTable.facts
    monkeypatch.setattr(ReadingTable, "facts", lambda *given: loaded.append(given) or facts(*given))
    put(writer, "30.example/cfp.html", values)
    assert writer.count_records() == 1
    assert 0 < len(loaded) < 10
