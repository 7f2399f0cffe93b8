"""The signals by which values compete: their reasons, their weights in Turtle, and mistakes in them."""

import pytest
from support.readings import SCI, claims, deadline, document, event, extended_science, science

from ontoextract.errors import KnowledgeError
from ontoextract.identity.candidate_values import Member
from ontoextract.identity.match_profiles import MatchProfile
from ontoextract.identity.merge import merge_members
from ontoextract.rdf.facts import local
from ontoextract.rdf.namespaces import EX, Namespace

CFP = Namespace("https://w3id.org/ontoextract/science/extractors#")
SHAPE = Namespace("https://w3id.org/ontoextract/science/shapes#")


def merged(domain, *days):
    """Merge one page for each submission day."""
    members = []
    for day in days:
        found = claims(event(deadline=[deadline("Submission", day)]), source=document(f"{day}.html"), domain=domain)
        (record,) = found.records
        profile = MatchProfile(day, domain.identity.rule_for(found.facts, record), {}, "en", True, found.location)
        members.append(Member(record, found.facts, "2027-01-01", profile))
    return merge_members(local("event/e"), members, domain)


def ranked(entity):
    (candidates,) = (candidates for slot, candidates in entity.slots.items() if slot.property == SCI.deadline)
    return candidates


def test_winners_and_losers_keep_their_reasons():
    entity = merged(science(), "2027-03-05", "2027-03-12")
    winner, loser = ranked(entity)
    assert winner.main_text == "2027-03-12"
    assert dict(entity.scores[winner].reasons).keys() - dict(entity.scores[loser].reasons).keys() == {"latest-day"}
    assert entity.confidence(winner.slot) < 0.6


def test_a_domain_can_reweigh_a_signal(tmp_path):
    turtle = 'shape:deadlineValues ex:reweighs [ ex:signal "latest-day" ; ex:weight -5 ] .'
    domain = extended_science(tmp_path, shapes=turtle)
    assert ranked(merged(domain, "2027-03-05", "2027-03-12"))[0].main_text == "2027-03-05"


def test_an_unknown_trait_is_named(tmp_path):
    domain = extended_science(tmp_path, shapes='shape:anyValue ex:weighs [ rec:trait "newist" ; ex:weight 1 ] .')
    with pytest.raises(KnowledgeError, match=r"anyValue has an unknown test.*newist"):
        _ = domain.merging


def test_the_merge_knows_every_side_track():
    ontologies, shapes = science().triples, science().shapes.triples
    keys = {ontologies.one(track, EX.means) for track in ontologies.objects(CFP.sideTrack, EX.includes)}
    assert keys <= set(shapes.objects(SHAPE.sideTrack, SCI.trackKey))
