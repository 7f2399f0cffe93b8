"""Links between entities that know nothing of each other. Each files itself under a key, and those of one key meet."""

from collections.abc import Iterator
from itertools import product

from pyoxigraph import NamedNode

from ontoextract.claims.page_location import location_of
from ontoextract.common.text import words
from ontoextract.domain.graph.identity_rules import OPAQUE
from ontoextract.identity.candidate_values import Member
from ontoextract.identity.comparison import comparable_values
from ontoextract.identity.node_keys import digest
from ontoextract.rdf.facts import Fact, Facts, Value, local
from ontoextract.rdf.namespaces import OWL
from ontoextract.store.db.codecs import JoinEntry, decode_join_entry, encode_join_entry
from ontoextract.store.db.entity_tables import JOIN_SCOPE
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.entities.iris import Iris
from ontoextract.store.entities.naming import Name
from ontoextract.store.entities.roster import Roster


def entries(roster: Roster, facts: Facts, paths: dict[Value, str], members: list[Member]) -> Iterator[tuple[Name, str]]:
    """What one entity files. The first of the paths is its record's."""
    ledger, (record, path) = roster.ledger, next(iter(paths.items()))
    for key, entry in (*_by_address(roster, facts, paths, members), *_by_reference(roster, facts, record, path)):
        filed = ledger.iris.join_path(key)
        filed = filed or Iris(ledger, roster.domain_name).mint(JOIN_SCOPE, key, f"{JOIN_SCOPE}/{OPAQUE}")
        yield Name(filed, filed, digest(key, entry.path, entry.is_target), is_shared=True), encode_join_entry(entry)


def joined(ledger: Ledger, filed: str) -> Iterator[Fact]:
    found = [decode_join_entry(text) for text in ledger.mentions.descriptions(filed)]
    targets = [entry for entry in found if entry.is_target]
    for entry, target in product((entry for entry in found if not entry.is_target), targets):
        ours, theirs = entry.name_words, target.name_words
        if entry.property != OWL.sameAs.value:
            if len(targets) == 1 and entry.path != target.path:
                yield Fact(local(entry.path), NamedNode(entry.property), local(target.path))
        # Two names must share two words, or several people who link to one page would become one.
        elif len(set(ours) & set(theirs)) >= min(2, len(ours), len(theirs)):
            yield Fact(local(entry.path), OWL.sameAs, local(target.path))
            yield Fact(local(target.path), OWL.sameAs, local(entry.path))


def _by_address(
    roster: Roster, facts: Facts, paths: dict[Value, str], members: list[Member]
) -> Iterator[tuple[str, JoinEntry]]:
    """A record is the same as a part of another record, in whatever domain, where the two have one address."""
    for place, (node, path) in enumerate(paths.items()):
        if not (rule := roster.domain.identity.rule_for(facts, node)).joined_by:
            continue
        addresses = {location_of(fact.value.value) for fact in facts.get(node, rule.joined_by)}
        for member in members if place == 0 else ():
            asked_for = roster.ledger.sources.given(member.source) or ""
            addresses |= {location_of(asked_for), *(member.profile.whereabouts.addresses if member.profile else ())}
        names = facts.get(node, rule.personal_name) if rule.personal_name else []
        name_words = sorted(digest(word)[:8] for name in names for word in words(name.value.value) if len(word) > 1)
        yield from ((digest(it), JoinEntry(path, place == 0, OWL.sameAs.value, name_words)) for it in addresses - {""})


def _by_reference(roster: Roster, facts: Facts, record: Value, path: str) -> Iterator[tuple[str, JoinEntry]]:
    rule = roster.domain.identity.rule_for(facts, record)
    for reference in rule.references:
        for aspects, is_target in ((reference.ours, False), (reference.theirs, True)):
            if all(values := [comparable_values(aspect, facts, record) for aspect in aspects]):
                key = digest(rule.class_, reference.property, *values)
                yield key, JoinEntry(path, is_target, reference.property.value, [])
