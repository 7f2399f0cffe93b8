"""The shortcuts of entity resolution change no result, and leave few pairs to compare."""

import random
from dataclasses import replace
from itertools import product

import pytest
from support.readings import SCI, science

from ontoextract.claims.page_location import PageLocation
from ontoextract.identity import name_variants
from ontoextract.identity.clusters import ClusterConstraint
from ontoextract.identity.match_profiles import MatchProfile
from ontoextract.identity.resolution import resolve_entities
from ontoextract.identity.value_index import Compared, ValueIndex
from ontoextract.rdf.namespaces import REC

WORDS = ["feather", "ink", "nib", "quill", "vellum"]


def event_rule():
    return science().identity.for_classes((SCI.ScientificEvent,))


def variant_matches():
    return [match for rule in science().identity.by_class.values() for match in rule.variants]


def comparators_of(matches):
    groups = (group for match in matches for group in (match.equal, match.agrees, match.without, *match.vetoes))
    return list({comparator.name: comparator for group in groups for comparator in group}.values())


def values_for(comparators, title, choose=lambda values: values[0]):
    def value(comparator):
        if comparator.method == REC.Words:
            return title
        return choose(["2027-06-14", "2027-06-15", "2027-11-01"] if comparator.within_days else ["a", "a", "a", "b"])

    return {comparator.name: [value(comparator)] for comparator in comparators}


def random_values(rng, comparators):
    values = values_for(comparators, " ".join(sorted(rng.sample(WORDS, rng.randint(1, 4)))), rng.choice)
    return {name: found for name, found in values.items() if rng.random() < 0.75}


def record(number, values, language="en", is_primary=True):
    return MatchProfile(f"{number:04}", event_rule(), values, language, is_primary, PageLocation())


def random_records(seed, count):
    rng, comparators = random.Random(seed), comparators_of(event_rule().matches)
    return [
        record(number, random_values(rng, comparators), rng.choice(["en", "en", "pt"]), rng.random() < 0.9)
        for number in range(count)
    ]


def test_the_index_finds_every_record_that_matches():
    records = random_records(0, 60)
    index = ValueIndex([(one, Compared(one.values, one.language)) for one in records])
    for match, ours in product(event_rule().matches, records):
        matching = {
            other for other in records if ours.satisfies(other, match) and not ours.is_vetoed(other, match.vetoes)
        }
        assert matching <= index.candidates(match, Compared(ours.values, ours.language))


def test_the_index_finds_every_variant():
    rng, matches = random.Random(0), variant_matches()
    nodes = [random_values(rng, comparators_of(matches)) for _ in range(60)]
    index = ValueIndex(list(enumerate(map(Compared, nodes))))
    for match, ours in product(matches, nodes):
        matching = {number for number, other in enumerate(nodes) if name_variants.is_match(match, ours, other)}
        assert matching <= index.candidates(match, Compared(ours))


def random_constraints(seed, records):
    rng = random.Random(seed)
    sides = ([tuple(rng.sample(records, 2)) for _ in range(rng.randint(1, 2))] for _ in range(seed % 3))
    return [ClusterConstraint(tuple(some)) for some in sides]


def test_the_clusters_are_the_same_without_reasons():
    for seed in range(300):
        records = random_records(seed, 8)
        given = records, random_constraints(seed, records)
        assert resolve_entities(*given, with_reasons=False).clusters == resolve_entities(*given).clusters


def contradicting_calls(seed, count):
    """Return calls for one event that give one of two days and cities, or none. They are entries of lists."""
    rng, known = random.Random(seed), {"shape:acronym": ["quill"], "sci:year": ["2027"], "shape:title": ["quill"]}
    options = {"schema:startDate": ["2027-06-14", "2027-11-01"], "shape:city": ["porto", "oslo"]}
    chosen = ({name: rng.choice([*values, values[0], None]) for name, values in options.items()} for _ in range(count))
    return [
        replace(
            record(number, known | {name: [one] for name, one in values.items() if one}), list_location=PageLocation()
        )
        for number, values in enumerate(chosen)
    ]


def test_calls_that_contradict_each_other_are_clustered_the_same_without_reasons():
    for seed in range(200):
        records = contradicting_calls(seed, 7)
        assert resolve_entities(records, with_reasons=False).clusters == resolve_entities(records).clusters


def test_one_wrong_call_and_one_that_says_little_need_no_edge_for_each_pair(monkeypatch):
    vague = {"shape:acronym": ["quill"], "sci:year": ["2027"], "shape:title": ["quill"]}
    usual = vague | {"schema:startDate": ["2027-06-14"], "shape:city": ["porto"]}
    wrong = vague | {"schema:startDate": ["2027-11-01"], "shape:city": ["oslo"]}
    records = [record(number, values) for number, values in enumerate([*[usual] * 200, wrong, vague])]
    tried, satisfies = [], MatchProfile.satisfies
    monkeypatch.setattr(MatchProfile, "satisfies", lambda *given: tried.append(given) or satisfies(*given))
    assert len(resolve_entities(records, with_reasons=False).clusters) == 1
    assert len(tried) < 30 * len(records)


def test_two_records_match_if_a_match_holds_in_either_direction():
    for ours, theirs in product(random_records(1, 30), repeat=2):
        holds = (
            one.satisfies(other, match) and not one.is_vetoed(other, match.vetoes)
            for one, other in ((ours, theirs), (theirs, ours))
            for match in event_rule().matches
        )
        assert ours.matches(theirs) == any(holds)


@pytest.mark.parametrize("sides", [0, 1, 2], ids=["no title", "merged", "split"])
def test_the_calls_for_one_event_need_no_edge_for_each_pair(monkeypatch, sides):
    values = values_for(comparators_of(event_rule().matches), "quill")
    del values["shape:title"]
    records = [record(number, values) for number in range(100)]
    constraints = [ClusterConstraint((tuple(records[:50]), tuple(records[50:]))[:sides])] if sides else []
    tried, satisfies = [], MatchProfile.satisfies
    monkeypatch.setattr(MatchProfile, "satisfies", lambda *given: tried.append(given) or satisfies(*given))
    assert len(resolve_entities(records, constraints, with_reasons=False).clusters) == max(sides, 1)
    assert len(tried) < 10 * len(records)


@pytest.mark.parametrize(("title", "entities"), [("quill", 1), ("a{0} b{0}", 100)], ids=["one event", "namesakes"])
def test_a_record_is_compared_with_few_others(monkeypatch, title, entities):
    comparators = [one for one in comparators_of(event_rule().matches[:1]) if not one.within_days]
    records = [record(number, values_for(comparators, title.format(number))) for number in range(100)]
    tried, satisfies = [], MatchProfile.satisfies
    monkeypatch.setattr(MatchProfile, "satisfies", lambda *given: tried.append(given) or satisfies(*given))
    assert len(resolve_entities(records, with_reasons=False).clusters) == entities
    assert len(tried) < 10 * len(records)


def test_series_of_one_acronym_are_compared_with_few_others(monkeypatch):
    matches = variant_matches()
    nodes = {str(number): [values_for(comparators_of(matches), f"a{number} b{number}")] for number in range(100)}
    tried, is_match = [], name_variants.is_match
    monkeypatch.setattr(name_variants, "is_match", lambda *given: tried.append(given) or is_match(*given))
    assert len(name_variants.group_variants(nodes, matches)) == len(nodes)
    assert len(tried) < 10 * len(nodes)
