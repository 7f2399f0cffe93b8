"""Link entities to each other by a hash join, for `rec:refers` and `rec:joinedBy`.

Each entity stores an entry under each of its join keys, as a row of `mentions`. The links follow from the entries
under one key, so they are made whichever entity arrives first. A join key has a path, which is never published.
"""

from collections.abc import Iterator
from itertools import product

from pyoxigraph import NamedNode

from ontoextract.claims.page_location import location_of
from ontoextract.common.text import words
from ontoextract.domain.domain import Domain
from ontoextract.domain.graph.identity_rules import OPAQUE
from ontoextract.identity.candidate_values import Member
from ontoextract.identity.comparison import comparable_values
from ontoextract.identity.node_keys import digest
from ontoextract.rdf.facts import Fact, Facts, Value, local
from ontoextract.rdf.namespaces import OWL
from ontoextract.store.db.codecs import JoinEntry, decode_join_entry, encode_join_entry
from ontoextract.store.db.entity_tables import JOIN_SCOPE, MentionRow
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.entities.iris import IriMinter, PartIri

_WORD_DIGEST_LENGTH = 8
_MIN_SHARED_NAME_WORDS = 2

_KeyedEntries = Iterator[tuple[str, JoinEntry]]


def is_join_path(path: str) -> bool:
    return path.startswith(f"{JOIN_SCOPE}/")


def join_mentions(
    ledger: Ledger, domain: Domain, entity: str, facts: Facts, parts: dict[Value, PartIri], members: list[Member]
) -> Iterator[MentionRow]:
    """Yield the entries of a merged entity and of its parts, each under the path of its join key."""
    entries = list(_address_entries(domain, facts, local(entity), entity, _page_addresses(ledger, members)))
    for node, iri in parts.items():
        entries += _address_entries(domain, facts, node, iri.path)
    entries += _reference_entries(domain, facts, entity)
    for key, entry in entries:
        path = ledger.iris.join_path(key)
        if not path:
            path = IriMinter(ledger, domain.name).mint(JOIN_SCOPE, key, f"{JOIN_SCOPE}/{OPAQUE}")
        yield MentionRow(digest(key, entry.path, entry.is_target), path, path, encode_join_entry(entry))


def joined_facts(ledger: Ledger, join_path: str) -> Iterator[Fact]:
    """Yield the links between the entities that have an entry under one join key."""
    entries = [decode_join_entry(text) for text in ledger.mentions.descriptions(join_path)]
    targets = [entry for entry in entries if entry.is_target]
    origins = [entry for entry in entries if not entry.is_target]
    for origin, target in product(origins, targets):
        if origin.property == OWL.sameAs.value:
            if _names_agree(origin.name_words, target.name_words):
                yield Fact(local(origin.path), OWL.sameAs, local(target.path))
                yield Fact(local(target.path), OWL.sameAs, local(origin.path))
        elif len(targets) == 1 and origin.path != target.path:
            yield Fact(local(origin.path), NamedNode(origin.property), local(target.path))


def _names_agree(ours: list[str], theirs: list[str]) -> bool:
    """Return whether two names share enough words. Otherwise all the people who link to one page would become one."""
    return len(set(ours) & set(theirs)) >= min(_MIN_SHARED_NAME_WORDS, len(ours), len(theirs))


def _address_entries(
    domain: Domain, facts: Facts, node: Value, path: str, own_pages: Iterator[str] | None = None
) -> _KeyedEntries:
    """Yield a node's entries for `rec:joinedBy`: a record is the same as any part, in any domain, with its address.

    Only a record has `own_pages`, whose addresses count as well.
    """
    rule = domain.identity.rule_for(facts, node)
    if not rule.joined_by:
        return
    addresses = {location_of(fact.value.value) for fact in facts.get(node, rule.joined_by)}
    is_record = own_pages is not None
    addresses.update(own_pages or ())
    names = facts.get(node, rule.personal_name) if rule.personal_name else []
    name_words = [word for name in names for word in words(name.value.value) if len(word) > 1]
    word_digests = sorted(digest(word)[:_WORD_DIGEST_LENGTH] for word in name_words)
    for address in addresses - {""}:
        yield digest(address), JoinEntry(path, is_record, OWL.sameAs.value, word_digests)


def _page_addresses(ledger: Ledger, members: list[Member]) -> Iterator[str]:
    """Yield the addresses of the members' pages, including those that were asked for and then redirected."""
    for member in members:
        yield location_of(ledger.sources.given(member.source) or "")
        if member.profile:
            yield from member.profile.location.addresses


def _reference_entries(domain: Domain, facts: Facts, entity: str) -> _KeyedEntries:
    """Yield an entity's entries for `rec:refers`: as the entity that refers to another, and as the one referred to."""
    record = local(entity)
    rule = domain.identity.rule_for(facts, record)
    for reference in rule.references:
        for comparators, is_target in ((reference.ours, False), (reference.theirs, True)):
            values = [comparable_values(comparator, facts, record) for comparator in comparators]
            if all(values):
                key = digest(rule.class_, reference.property, *values)
                yield key, JoinEntry(entity, is_target, reference.property.value, [])
