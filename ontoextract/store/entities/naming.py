"""The IRIs of a merged entity's parts."""

from dataclasses import dataclass
from functools import partial

from ontoextract.domain.graph.identity_rules import Comparator
from ontoextract.identity.comparison import comparable_values
from ontoextract.identity.merge import Merged
from ontoextract.identity.node_keys import declared_key, digest, key_of
from ontoextract.identity.paths import propose_path
from ontoextract.rdf.facts import Value, local
from ontoextract.store.db.entity_tables import SHARED_SCOPE, part_scope
from ontoextract.store.entities.iris import Iris
from ontoextract.store.entities.roster import Roster


@dataclass(frozen=True)
class Name:
    path: str
    own: str
    """The IRI of its key, which a link may have led elsewhere."""
    slot: str
    is_shared: bool
    """Whether other records may describe it too."""


class Naming:
    def __init__(self, roster: Roster, entity: str, merged: Merged) -> None:
        self._ledger, self._domain = roster.ledger, roster.domain
        self._iris = Iris(roster.ledger, roster.domain_name)
        self._entity, self._facts = entity, merged.facts
        self.names: dict[Value, Name] = {}
        for (_, key), (winner, *_) in merged.slots.items():
            if winner.rule:
                self._name(winner.value, winner.member.node, key)

    def _name(self, node: Value, holder: Value, key: str = "") -> str:
        if node in self.names:
            return self.names[node].path
        facts, rule = self._facts, self._domain.identity.rule_for(self._facts, node)
        slot = key or key_of(facts, node, self._domain)
        scope, key = part_scope(self._entity), slot
        if rule.shared and declared_key(facts, node, self._domain):
            scope = SHARED_SCOPE
        elif rule.shared_by and all(values := [self._values(aspect, node, holder) for aspect in rule.shared_by]):
            scope, key = SHARED_SCOPE, digest(rule.class_, *values)
        if rule.shared_by:
            self._keep_iri(slot, scope, key)
        propose = partial(propose_path, facts, node, self._domain, None if scope == SHARED_SCOPE else self._entity)
        own = self._iris.get(scope, key, propose)
        self.names[node] = Name(self._ledger.iris.follow(own), own, slot, scope == SHARED_SCOPE or bool(rule.shared_by))
        for fact in facts.all_about(node):
            if facts.describes(fact.value) and fact.value != local(self._entity):
                self._name(fact.value, node)
        return self.names[node].path

    def _values(self, aspect: Comparator, node: Value, holder: Value) -> list[str]:
        """A value that is itself a part counts by its IRI, so that what a link has made one is one here too."""
        start = holder if aspect.of_holder else node
        parts = [fact.value for fact in self._facts.follow(start, aspect.path) if self._facts.describes(fact.value)]
        return sorted(self._name(part, start) for part in parts) or comparable_values(aspect, self._facts, start)

    def _keep_iri(self, slot: str, scope: str, key: str) -> None:
        """Learning more of a part that only this record mentions does not make it another thing."""
        before = self._ledger.mentions.exclusive_path(self._entity, slot)
        if before:
            self._iris.rekey(before, scope, key)
