"""A record is the same as a part of another record, in whatever domain, where the two have one address."""

import json
from collections.abc import Iterator
from itertools import product

from ontoextract.graph.facts import Fact, Facts, Value, local
from ontoextract.graph.whereabouts import location_of
from ontoextract.identity.keys import digest
from ontoextract.identity.offers import Member
from ontoextract.identity.rules import OPAQUE
from ontoextract.store.iris import Iris
from ontoextract.store.ledger import Ledger
from ontoextract.store.naming import Name
from ontoextract.store.roster import Roster
from ontoextract.text import words
from ontoextract.vocabulary import OWL

JOINS = "join"
"""The scope and the folder of the paths under which the nodes of one address are filed. They are never published."""


def entries(roster: Roster, facts: Facts, paths: dict[Value, str], members: list[Member]) -> Iterator[tuple[Name, str]]:
    """What to file for each node that has an address. The first of the paths is the record's."""
    ledger = roster.ledger
    for place, (node, path) in enumerate(paths.items()):
        if not (rule := roster.rules.of(facts, node)).joined_by:
            continue
        addresses = {location_of(fact.value.value) for fact in facts.get(node, rule.joined_by)}
        for member in members if place == 0 else ():
            asked_for = ledger.value("SELECT given FROM sources WHERE id = ?", member.source) or ""
            addresses |= {location_of(asked_for), *(member.profile.whereabouts.addresses if member.profile else ())}
        names = facts.get(node, rule.personal_name) if rule.personal_name else []
        name_words = sorted(digest(word)[:8] for name in names for word in words(name.value.value) if len(word) > 1)
        for key in map(digest, sorted(addresses - {""})):
            filed = ledger.value("SELECT path FROM iris WHERE scope = ? AND key = ?", JOINS, key)
            filed = filed or Iris(ledger, roster.domain).mint(JOINS, key, f"{JOINS}/{OPAQUE}")
            yield Name(filed, filed, digest(key, path), is_shared=True), json.dumps([path, place == 0, name_words])


def joined(ledger: Ledger, filed: str) -> Iterator[Fact]:
    """Two names must share two words, or several people who link to one page would become one."""
    nodes = [json.loads(entry) for entry in ledger.column("SELECT description FROM mentions WHERE shared = ?", filed)]
    for (record, is_record, ours), (part, is_record_too, theirs) in product(nodes, repeat=2):
        if is_record and not is_record_too and len(set(ours) & set(theirs)) >= min(2, len(ours), len(theirs)):
            yield Fact(local(record), OWL.sameAs, local(part))
            yield Fact(local(part), OWL.sameAs, local(record))
