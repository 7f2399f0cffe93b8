"""Which shared nodes are one thing under slightly different names, for `rec:variants`.

The groups depend only on the set of nodes, and never on the order in which they came.
"""

from collections.abc import Mapping, Sequence

from ontoextract.domain.graph.comparators import Comparator
from ontoextract.domain.graph.identity_rules import IdentityRule, MatchRule
from ontoextract.identity.comparison import Agreement, comparable_values, compare_values
from ontoextract.identity.node_keys import digest
from ontoextract.identity.value_index import Compared, ValueIndex
from ontoextract.rdf.facts import Facts, Value

Names = dict[str, list[str]]
"""A node's comparable values, by the name of the comparator."""


def names_of(facts: Facts, node: Value, rule: IdentityRule) -> Names:
    groups = (group for match in rule.variants for group in (match.equal, match.agrees, *match.vetoes))
    return {comparator.name: comparable_values(comparator, facts, node) for group in groups for comparator in group}


def blocking_keys(names: Names, rule: IdentityRule) -> set[str]:
    """Return the keys of which two nodes must share one in order to match."""
    return {
        digest(rule.class_, *(part for comparator in match.equal for part in (comparator.name, names[comparator.name])))
        for match in rule.variants
        if all(names[comparator.name] for comparator in match.equal)
    }


def is_match(match: MatchRule, ours: Mapping[str, list[str]], theirs: Mapping[str, list[str]]) -> bool:
    def compare(comparator: Comparator) -> Agreement:
        name = comparator.name
        return compare_values(comparator, ours.get(name, []), theirs.get(name, []), same_language=True)

    return all(compare(comparator) == Agreement.AGREE for comparator in (*match.equal, *match.agrees)) and not any(
        all(compare(comparator) == Agreement.DIFFER for comparator in veto) for veto in match.vetoes
    )


def group_variants(nodes: Mapping[str, Sequence[Names]], matches: Sequence[MatchRule]) -> list[frozenset[str]]:
    """Group the nodes by each match in turn. A node has the names of all its mentions.

    A match with `rec:agrees` is transitive. Under any other, a group that fits two groups which do not fit each other
    joins neither, so that a bare acronym cannot bridge its namesakes.
    """
    joined = {path: frozenset([path]) for path in nodes}
    mentions = [(path, Compared(names)) for path in nodes for names in nodes[path]]
    index = ValueIndex([(number, compared) for number, (_, compared) in enumerate(mentions)])
    for match in matches:
        fits: dict[frozenset[str], set[frozenset[str]]] = {}
        for path, compared in mentions:
            ours = joined[path]
            for other_path, other in map(mentions.__getitem__, index.candidates(match, compared)):
                theirs = joined[other_path]
                is_known = theirs is ours or theirs in fits.get(ours, ())
                if not is_known and is_match(match, compared.values, other.values):
                    fits.setdefault(ours, {ours}).add(theirs)
                    fits.setdefault(theirs, {theirs}).add(ours)
        ambiguous = {
            group for group in fits if not match.agrees and any(not fits[group] <= fits[fit] for fit in fits[group])
        }
        for group in fits.keys() - ambiguous:
            union = frozenset().union(*(joined[min(fit)] for fit in fits[group] - ambiguous))
            joined |= dict.fromkeys(union, union)
    return sorted(set(joined.values()), key=min)
