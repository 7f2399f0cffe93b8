"""Likely twins: two records that the identity rules keep apart, though they may be one thing."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, product

from ontoextract.domain.graph.comparators import Comparator
from ontoextract.domain.graph.review_rules import TwinRule
from ontoextract.identity.comparison import Agreement, comparable_values, compare_values
from ontoextract.rdf.facts import local
from ontoextract.store.curation.review_queue.remarks import ReviewRemark, SourcedValue
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.entities.members import MemberRepository

_MAX_BLOCK_SIZE = 10
"""Values that more records than this have in common tell nothing about any two of them."""

_Values = dict[Comparator, list[str]]


def twins(repository: MemberRepository) -> Iterator[ReviewRemark]:
    """Yield each pair of the domain's records that meets a `rec:twinIf`, once, unless a correction has split it."""
    ledger = repository.ledger
    seen = set()
    for (rule, *_), block in _blocks(repository).items():
        for ours, theirs in combinations(block, 2) if len(block) <= _MAX_BLOCK_SIZE else ():
            if (ours, theirs) in seen or _differ(rule, block[ours], block[theirs]) or _are_split(ledger, ours, theirs):
                continue
            seen.add((ours, theirs))
            message = f"{theirs} {rule.message}: if they are one, use `correct merge`"
            yield ReviewRemark("twin", ours, None, SourcedValue(), message=message, other=theirs)


def _blocks(repository: MemberRepository) -> dict[tuple[TwinRule, tuple[str, ...]], dict[str, _Values]]:
    """Group the published records by the values that each rule needs to be equal."""
    ledger, domain = repository.ledger, repository.domain
    blocks: dict[tuple[TwinRule, tuple[str, ...]], dict[str, _Values]] = defaultdict(dict)
    for path in ledger.entities.records(domain.name):
        facts, node = ledger.entities.facts(path), local(path)
        for rule in domain.review.for_classes(facts.classes(node)).twins:
            values = {comparator: comparable_values(comparator, facts, node) for comparator in rule.comparators}
            for key in product(*(values[comparator] for comparator in rule.equal)):
                blocks[rule, key][path] = values
    return blocks


def _differ(rule: TwinRule, ours: _Values, theirs: _Values) -> bool:
    return any(
        all(compare_values(one, ours[one], theirs[one], same_language=True) is Agreement.DIFFER for one in veto)
        for veto in rule.vetoes
    )


def _are_split(ledger: Ledger, ours: str, theirs: str) -> bool:
    """Return whether one correction has pinned members of both entities, which it then keeps apart."""

    def corrections(entity: str) -> set[int]:
        return {pin.correction for member in ledger.members.of_entity(entity) for pin in ledger.pins.of_member(member)}

    return not corrections(ours).isdisjoint(corrections(theirs))
