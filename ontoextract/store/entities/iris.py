"""Minting the IRIs of entities and of their parts.

An IRI is minted once and never reused, and one that is merged away redirects. It is handled as its path, without the
store's base, and is found again by a key within a scope: all records, all shared nodes, or the parts of one record.
"""

import re
import secrets
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from pyoxigraph import Literal

from ontoextract.domain.domain import Domain
from ontoextract.domain.graph.comparators import Comparator
from ontoextract.domain.graph.identity_rules import OPAQUE, IdentityRule
from ontoextract.identity.comparison import comparable_values
from ontoextract.identity.merge import MergedEntity
from ontoextract.identity.node_keys import declared_key, digest, node_key, propose_path
from ontoextract.rdf.facts import Facts, Value, local
from ontoextract.store.db.entity_tables import SHARED_SCOPE, part_scope
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.entities.named_nodes import read_spelling
from ontoextract.store.forgotten import ForgottenList

_MAX_NAMESAKE_NUMBER = 9
_OPAQUE_BYTES = 6
_OPAQUE_ENDING = re.compile(rf"/[0-9a-f]{{{2 * _OPAQUE_BYTES}}}$")


def is_opaque(path: str) -> bool:
    """Return whether a path ends in a random identifier instead of a name."""
    return _OPAQUE_ENDING.search(path) is not None


def is_variant(path: str, proposed: str) -> bool:
    """Return whether a path is the proposed one, or what a namesake is given in its place."""
    return re.fullmatch(rf"{re.escape(proposed)}(-\d|-[0-9a-f]{{{2 * _OPAQUE_BYTES}}})?", path) is not None


def split_off_key(correction: int) -> str:
    """Return the key of the shared node that a correction has split off from another."""
    return digest("split", correction)


class IriMinter:
    """The registry of one domain's IRIs."""

    def __init__(self, ledger: Ledger, domain_name: str) -> None:
        self._ledger = ledger
        self._table = ledger.iris
        self._domain_name = domain_name

    def with_key(self, scope: str, key: str) -> list[str]:
        """Return the paths that have this key, oldest first."""
        return self._table.with_key(scope, key, self._domain_name)

    def get_or_mint(self, scope: str, key: str, propose: Callable[[], str]) -> str:
        """Return the oldest path that has this key, or else mint the one that `propose` returns."""
        paths = self.with_key(scope, key)
        return paths[0] if paths else self.mint(scope, key, propose())

    def mint(self, scope: str, key: str, proposed: str) -> str:
        """Register and return the proposed path or, if that was ever used, a variant of it."""
        forgotten = ForgottenList(self._ledger)
        unused = (
            path for path in _variants(proposed) if not self._table.minted(path) and not forgotten.has("iri", path)
        )
        path = next(unused)
        self._table.add(path, self._domain_name, scope, key)
        return path

    def claim(self, scope: str, key: str, proposed: str) -> str:
        """Give a key the proposed path, whatever path it had before, unless another key of the scope has that one."""
        held, owner = self.with_key(scope, key), self._table.get(proposed)
        if not owner:
            proposed = self.mint(scope, key, proposed)
        elif proposed not in held and owner.scope == scope and self._table.key(proposed):
            variants = [path for path in held if is_variant(path, proposed)]
            proposed = variants[0] if variants else self.mint(scope, key, proposed)
        if held != [proposed] or self._table.follow(proposed) != proposed:
            self._table.set_key(proposed, scope, key)
            self._table.set_redirect(proposed, None)
            for path in set(held) - {proposed}:
                self._table.redirect_permanently(path, proposed)
        return proposed

    def change_key(self, path: str, scope: str, key: str) -> None:
        """Give a node a new key. It keeps its IRI, or redirects to the node that has that key already."""
        holders = self.with_key(scope, key)
        if not holders:
            self._table.set_key(path, scope, key)
        elif path not in holders and not self._ledger.links.has_any(path):
            self._table.redirect_permanently(path, holders[0])

    def follow_merge(self, path: str, key: str) -> None:
        """Give a shared node the key that it has since a part of its key was merged. Its identifiers go with it."""
        holders, links = self.with_key(SHARED_SCOPE, key), self._ledger.links
        if holders and path not in holders and not links.has_any(holders[0]):
            links.move(path, holders[0])
        self.change_key(path, SHARED_SCOPE, key)

    def absorb(self, record: str, into: str) -> None:
        """Redirect a record to another. Each of its parts redirects to its counterpart, or moves and keeps its IRI."""
        self._table.set_redirect(record, into)
        for part in self._table.unredirected_parts(record):
            if counterparts := self.with_key(part_scope(into), part.key):
                self._table.set_redirect(part.path, counterparts[0])
            else:
                self._table.set_key(part.path, part_scope(into), part.key)

    def revive(self, record: str) -> None:
        """Undo `absorb`."""
        self._table.set_redirect(record, None)
        self._table.restore_parts(record)


def _variants(proposed: str) -> Iterator[str]:
    """Yield the path, then the path with -2 to -9, and then with random endings for ever."""
    if OPAQUE not in proposed:
        yield proposed
        for number in range(2, _MAX_NAMESAKE_NUMBER + 1):
            yield f"{proposed}-{number}"
        proposed += f"-{OPAQUE}"
    while True:
        yield proposed.replace(OPAQUE, secrets.token_hex(_OPAQUE_BYTES))


@dataclass(frozen=True)
class PartIri:
    """The IRI of one part of an entity."""

    path: str
    """The path under which the part is published."""
    minted_path: str
    """The path that was minted for its key. It differs from `path` if a link has redirected it."""
    slot: str
    """The part's key within the entity."""
    is_shared: bool
    """Whether other entities may describe it too."""
    is_split: bool
    """Whether a correction has split it off from the node that its key stands for."""


def assign_part_iris(
    ledger: Ledger, domain: Domain, entity: str, merged: MergedEntity, stated: Facts | None = None
) -> dict[Value, PartIri]:
    """Find or mint an IRI for each part of a merged entity, and return them by the parts' nodes in the claims.

    `stated` are the entity's facts before its places were looked up.
    """
    assigner = _PartIriAssigner(ledger, domain, entity, merged.facts)
    for slot, (winner, *_) in merged.slots.items():
        if winner.rule:
            if stated and winner.rule.location:
                _move_located(ledger, domain, winner.value, stated, merged.facts)
            assigner.assign(winner.value, holder=winner.member.node, slot=slot.key)
    return assigner.iris


def assign_named_part_iris(ledger: Ledger, domain: Domain, entity: str, facts: Facts) -> dict[Value, PartIri]:
    """Find or mint an IRI for each part that has a `rec:namedBy` and whose key depends on no other part."""
    classes = {class_ for class_, rule in domain.identity.by_class.items() if rule.naming and not rule.shared_by}
    nodes = [fact.subject for fact in facts if fact.value in classes and fact.subject != local(entity)]
    if not nodes:
        return {}
    assigner = _PartIriAssigner(ledger, domain, entity, facts)
    for node in nodes:
        assigner.assign(node, holder=local(entity))
    return assigner.iris


def _move_located(ledger: Ledger, domain: Domain, place: Value, stated: Facts, located: Facts) -> None:
    """Let the IRI that a place had before it could be looked up lead to the place that the gazetteer knows."""
    old_key, key = declared_key(stated, place, domain), declared_key(located, place, domain)
    if not old_key or not key or old_key == key:
        return
    minter, proposed = IriMinter(ledger, domain.name), propose_path(located, place, domain)
    for path in minter.with_key(SHARED_SCOPE, old_key):
        if path != proposed and not minter.with_key(SHARED_SCOPE, key):
            minter.mint(SHARED_SCOPE, key, proposed)
        minter.change_key(path, SHARED_SCOPE, key)


class _PartIriAssigner:
    def __init__(self, ledger: Ledger, domain: Domain, entity: str, facts: Facts) -> None:
        self._ledger = ledger
        self._domain = domain
        self._entity = entity
        self._facts = facts
        self._minter = IriMinter(ledger, domain.name)
        self._splits = ledger.splits.of_entity(entity)
        self._is_listed = ledger.corrections.is_listed(entity)
        self.iris: dict[Value, PartIri] = {}

    def assign(self, node: Value, holder: Value, slot: str = "") -> str:
        """Give IRIs to a part and to its own parts, and return the part's path. `holder` is the node that has it."""
        if node in self.iris:
            return self.iris[node].path
        facts, domain = self._facts, self._domain
        rule = domain.identity.rule_for(facts, node)
        slot = slot or node_key(facts, node, domain)
        scope, key = part_scope(self._entity), slot
        if rule.shared and declared_key(facts, node, domain):
            scope = SHARED_SCOPE
        elif rule.shared_by:
            values = [self._key_values(comparator, node, holder) for comparator in rule.shared_by]
            if all(values):
                scope, key = SHARED_SCOPE, digest(rule.class_, *values)
        is_split = False
        for split_key, correction in self._splits:
            if (scope, key) == (SHARED_SCOPE, split_key):
                key, is_split = split_off_key(correction), True
        # A part that only this entity mentions keeps its IRI when more is learnt about it and its key changes.
        old_path = self._ledger.mentions.exclusive_path(self._entity, slot) if rule.shared_by else None
        if old_path and not (is_split and self._ledger.links.has_any(old_path)):  # A link would join them again.
            self._minter.change_key(old_path, scope, key)
        if rule.shared_by and scope == SHARED_SCOPE and not is_split:
            self._follow_merged_parts(rule, node, holder, key)

        record_path = None if scope == SHARED_SCOPE else self._entity
        propose = partial(self._propose, rule, node, record_path)
        if self._is_listed and record_path and OPAQUE not in (proposed := propose()):
            # The parts of a listed entity are named after it alone, whichever records were merged into it.
            minted_path = self._minter.claim(scope, key, proposed)
        else:
            minted_path = self._minter.get_or_mint(scope, key, propose)
        is_shared = scope == SHARED_SCOPE or bool(rule.shared_by)
        self.iris[node] = PartIri(self._ledger.iris.follow(minted_path), minted_path, slot, is_shared, is_split)
        for fact in facts.all_about(node):
            if facts.describes(fact.value) and fact.value != local(self._entity):
                self.assign(fact.value, holder=node)
        return self.iris[node].path

    def _propose(self, rule: IdentityRule, node: Value, record_path: str | None) -> str:
        """Return a path for a part. That of a named node leaves out departments and addresses."""
        facts = self._facts
        if naming := rule.naming:
            *_, name = read_spelling(naming, facts, node)
            own = facts.all_about(node)
            facts = Facts(fact._replace(value=Literal(name)) if fact.property == naming.name else fact for fact in own)
        return propose_path(facts, node, self._domain, record_path)

    def _follow_merged_parts(self, rule: IdentityRule, node: Value, holder: Value, key: str) -> None:
        """Let a node keep its IRI, in all entities, when a part in its key has just been merged into another."""
        renamed = {}
        for comparator in rule.shared_by:
            for fact in self._facts.follow(holder if comparator.of_holder else node, comparator.path):
                part = self.iris.get(fact.value)
                before = self._ledger.mentions.published_path(self._entity, part.slot) if part else ""
                if part and before != part.path == self._ledger.iris.follow(before):
                    renamed[part.path] = before
        if renamed:
            values = (self._key_values(comparator, node, holder) for comparator in rule.shared_by)
            former_key = digest(rule.class_, *(sorted(renamed.get(one, one) for one in found) for found in values))
            for path in self._minter.with_key(SHARED_SCOPE, former_key):
                self._minter.follow_merge(path, key)

    def _key_values(self, comparator: Comparator, node: Value, holder: Value) -> list[str]:
        """Return the values for a key. A part counts by its IRI, so that parts that a link has merged are equal."""
        facts = self._facts
        start = holder if comparator.of_holder else node
        parts = [fact.value for fact in facts.follow(start, comparator.path) if facts.describes(fact.value)]
        if parts:
            return sorted(self.assign(part, holder=start) for part in parts)
        return comparable_values(comparator, facts, start)
