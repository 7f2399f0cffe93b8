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


def is_match(match: MatchRule, ours: Names, theirs: Names) -> bool:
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
    groups = [frozenset([path]) for path in sorted(nodes)]
    for match in matches:
        fits = {group: {group} for group in groups}
        mentions = [(group, names) for group in groups for path in group for names in nodes[path]]
        index = ValueIndex([(number, Compared(names)) for number, (_, names) in enumerate(mentions)])
        for ours, names in mentions:
            for number in index.candidates(match, Compared(names)):
                theirs, other_names = mentions[number]
                if theirs not in fits[ours] and is_match(match, names, other_names):
                    fits[ours].add(theirs)
                    fits[theirs].add(ours)
        ambiguous = {
            group for group in groups if not match.agrees and any(not fits[group] <= fits[fit] for fit in fits[group])
        }
        joined = {path: group for group in groups for path in group}
        for group in set(groups) - ambiguous:
            union = frozenset().union(*(joined[min(fit)] for fit in fits[group] - ambiguous))
            joined |= dict.fromkeys(union, union)
        groups = sorted(set(joined.values()), key=min)
    return groups
