"""A profile is all that matching needs to know of one page's record, so that it never reads the claims."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from pyoxigraph import NamedNode

from ontoextract.claims.page_location import PageLocation
from ontoextract.common.urls import is_under
from ontoextract.domain.domain import Domain
from ontoextract.domain.graph.identity_rules import Comparator, Comparators, IdentityRule, MatchRule
from ontoextract.identity.comparison import Verdict, comparable_values, compare_values
from ontoextract.identity.node_keys import digest
from ontoextract.rdf.facts import Facts
from ontoextract.rdf.namespaces import REC


@dataclass(frozen=True, eq=False)
class Profile:
    name: str
    """Of its claim. It settles ties, so that the order in which pages came never matters."""
    rule: IdentityRule
    values: dict[str, list[str]]
    language: str
    founds: bool
    """False for an auxiliary page's record, which only adds to an entity."""
    whereabouts: PageLocation
    seen: str = ""
    retired: str | None = None
    """When its page turned to another thing."""
    succeeded: str | None = None
    """When its page turned to this thing from another."""

    def of(self, aspect: Comparator) -> list[str]:
        return self.values.get(aspect.name, [])

    def has_any(self, aspects: Comparators) -> bool:
        return any(map(self.of, aspects))

    @cached_property
    def keys(self) -> list[str]:
        """Two records that a match by equal values could join have one of these in common."""
        return list(dict.fromkeys(key for match in self.rule.matches for key in self._keys(match)))

    def _keys(self, match: MatchRule) -> Iterator[str]:
        for values in product(*map(self.of, match.equal)) if match.equal else ():
            yield digest(self.rule.class_, *(aspect.name for aspect in match.equal), *values)

    def compare(self, other: "Profile", aspect: Comparator) -> Verdict:
        return compare_values(aspect, self.of(aspect), other.of(aspect), self.language == other.language)

    def is_vetoed(self, other: "Profile", vetoes: Iterable[Comparators]) -> bool:
        differs = (all(self.compare(other, aspect) is Verdict.DIFFER for aspect in veto) for veto in vetoes)
        return self.rule.class_ != other.rule.class_ or any(differs)

    def is_told_apart(self, other: "Profile") -> bool:
        """Whether the two cannot be one thing, even if the same page gave both."""
        return self.is_vetoed(other, self.rule.vetoes)

    def fits(self, other: "Profile", match: MatchRule) -> bool:
        """Whether the match holds but for its vetoes."""
        if match.only_for_details and self.founds and other.founds:
            return False
        if match.without and (self.has_any(match.without) or not other.has_any(match.without)):
            return False
        if match.same_site and not self.shares_site(other):
            return False
        is_equal = all(set(self.of(aspect)) & set(other.of(aspect)) for aspect in match.equal)
        return is_equal and all(self.compare(other, aspect) is Verdict.AGREE for aspect in match.agrees)

    def links_to(self, other: "Profile") -> bool:
        return not self._links.isdisjoint(other.whereabouts.beside(self.whereabouts).locations)

    @cached_property
    def _links(self) -> frozenset[str]:
        return frozenset(self.whereabouts.links)

    def folders_with(self, other: "Profile") -> Iterator[tuple[str, str]]:
        ours, theirs = self.whereabouts, other.whereabouts
        return product(ours.beside(theirs).folders, theirs.beside(ours).folders)

    def shares_site(self, other: "Profile") -> bool:
        """Links both ways make a site. One link does within a folder, or where a detail lies below the other page."""
        there, back = self.links_to(other), other.links_to(self)
        if there == back:
            return there
        return any(
            ours == theirs
            or (is_under(ours, theirs) and not self.founds)
            or (is_under(theirs, ours) and not other.founds)
            for ours, theirs in self.folders_with(other)
        )


def compared_values(facts: Facts, record: NamedNode, where: PageLocation, domain: Domain) -> dict[str, list[str]]:
    values = {
        aspect.name: sorted(
            {*comparable_values(aspect, facts, record), *(where.addresses if aspect.method == REC.Address else ())}
        )
        for aspect in domain.identity.rule_for(facts, record).comparators
    }
    return {name: found for name, found in sorted(values.items()) if found}
