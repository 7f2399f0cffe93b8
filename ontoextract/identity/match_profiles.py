"""Match profiles, and the pairwise tests on them: whether two records match, conflict, or share a site."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product

from pyoxigraph import NamedNode

from ontoextract.claims.page_location import PageLocation
from ontoextract.common.urls import is_under
from ontoextract.domain.domain import Domain
from ontoextract.domain.graph.comparators import Comparator, Comparators
from ontoextract.domain.graph.identity_rules import IdentityRule, MatchRule
from ontoextract.identity.comparison import Agreement, comparable_values, compare_values
from ontoextract.identity.node_keys import digest
from ontoextract.rdf.facts import Facts
from ontoextract.rdf.namespaces import REC


@dataclass(frozen=True, eq=False)
class MatchProfile:
    """All that clustering needs to know about one page's record, so that it never has to load the claims."""

    name: str
    """The path of the record's node. It breaks ties, so that the order in which pages arrive never matters."""
    rule: IdentityRule
    values: dict[str, list[str]]
    """The record's normalised values, by the name of their comparator."""
    language: str
    is_primary: bool
    """Whether the record is enough to make an entity. An auxiliary page's record only adds to one."""
    location: PageLocation
    seen: str = ""
    """When this version of the page was first read."""
    retired: str | None = None
    """When the page changed to describe a different entity."""
    succeeded: str | None = None
    """When the page changed from describing a different entity to describing this one."""
    list_location: PageLocation | None = None
    """For an entry of a list, where the list is. Its `location` is empty, since the page is not the entity's."""

    @property
    def is_listed(self) -> bool:
        return self.list_location is not None

    @property
    def site_location(self) -> PageLocation:
        """Where the record was read, whether on a page of its own or in a list."""
        return self.list_location or self.location

    def was_current(self, time: str) -> bool:
        """Return whether the record's page described this entity, and not an earlier or a later one, at that time."""
        if self.succeeded and time < self.succeeded:
            return False
        return not self.retired or time < self.retired

    def values_of(self, comparator: Comparator | None) -> list[str]:
        return self.values.get(comparator.name, []) if comparator else []

    def has_any(self, comparators: Comparators) -> bool:
        """Return whether the record has a value for at least one of the comparators."""
        return any(map(self.values_of, comparators))

    @cached_property
    def blocking_keys(self) -> list[str]:
        """Digests of the values that `rec:equal` needs. Two records that could match that way have one in common."""
        return [
            _blocking_key(self.rule, names, values)
            for names in self.rule.key_names
            for values in product(*[self.values.get(name, ()) for name in names])
        ]

    def compare(self, other: "MatchProfile", comparator: Comparator) -> Agreement:
        ours, theirs = self.values.get(comparator.name, []), other.values.get(comparator.name, [])
        return compare_values(comparator, ours, theirs, self.language == other.language)

    def is_vetoed(self, other: "MatchProfile", vetoes: Iterable[Comparators]) -> bool:
        """Return whether the records' classes differ, or the records differ in every comparator of some veto."""
        if self.rule.class_ != other.rule.class_:
            return True
        for veto in vetoes:
            for comparator in veto:
                if self.compare(other, comparator) is not Agreement.DIFFER:
                    break
            else:
                return True
        return False

    def is_distinct_from(self, other: "MatchProfile") -> bool:
        """Return whether the records cannot be one entity under any match, even if the same page gave both."""
        return self.is_vetoed(other, self.rule.vetoes)

    def may_start(self, match: MatchRule) -> bool:
        """Return False if this record alone rules out a match from it to any primary record."""
        return not (
            (match.only_for_details and self.is_primary)
            or (match.not_for_listed and self.is_listed)
            or (match.from_own_list and not self.is_listed)
            or self.has_any(match.without)
        )

    def satisfies(self, other: "MatchProfile", match: MatchRule) -> bool:
        """Return whether the two records meet the conditions of a match. Its vetoes are not checked."""
        if match.only_for_details and self.is_primary and other.is_primary:
            return False
        if match.not_for_listed and (self.is_listed or other.is_listed):
            return False
        if match.from_own_list and not self._is_listed_with_link_to(other):
            return False
        if match.without and (self.has_any(match.without) or not other.has_any(match.without)):
            return False
        if match.same_site and not self.shares_site(other):
            return False
        for comparator in match.equal:
            if set(self.values.get(comparator.name, ())).isdisjoint(other.values.get(comparator.name, ())):
                return False
        return all(self.compare(other, comparator) is Agreement.AGREE for comparator in match.agrees)

    def matches(self, other: "MatchProfile") -> bool:
        """Return whether some match holds from one of the two records to the other."""
        for match in self.rule.matches:
            is_met = self.satisfies(other, match) or (match.is_one_way and other.satisfies(self, match))
            if is_met and not self.is_vetoed(other, match.vetoes):
                return True
        return False

    def links_to(self, other: "MatchProfile") -> bool:
        """Return whether this record's page has a link to the other's."""
        return not self._links.isdisjoint(other.location.beside(self.location).locations)

    def _is_listed_with_link_to(self, other: "MatchProfile") -> bool:
        where = self.list_location
        return where is not None and not set(where.links).isdisjoint(other.location.beside(where).locations)

    @cached_property
    def _links(self) -> frozenset[str]:
        return frozenset(self.location.links)

    def folder_pairs(self, other: "MatchProfile") -> Iterator[tuple[str, str]]:
        """Return each folder of this page paired with each of the other's. A page may have a local and a web one."""
        ours, theirs = self.location, other.location
        return product(ours.beside(theirs).folders, theirs.beside(ours).folders)

    def shares_site(self, other: "MatchProfile") -> bool:
        """Return whether the two pages are linked as one site.

        Links in both directions are enough. So is a single link, if the pages are in the same folder, or if an
        auxiliary page is in a folder below the other page.
        """
        links_there, links_back = self.links_to(other), other.links_to(self)
        if links_there == links_back:
            return links_there
        return any(
            ours == theirs
            or (is_under(ours, theirs) and not self.is_primary)
            or (is_under(theirs, ours) and not other.is_primary)
            for ours, theirs in self.folder_pairs(other)
        )


@lru_cache(maxsize=1000)  # The records of one entity have the same keys.
def _blocking_key(rule: IdentityRule, names: tuple[str, ...], values: tuple[str, ...]) -> str:
    return digest(rule.class_, *names, *values)


def profile_values(facts: Facts, record: NamedNode, location: PageLocation, domain: Domain) -> dict[str, list[str]]:
    """Return the `values` of a record's profile. Where addresses are compared, those of its own page count too."""
    values = {}
    for comparator in domain.identity.rule_for(facts, record).comparators:
        found = set(comparable_values(comparator, facts, record))
        if comparator.method == REC.Address:
            found.update(location.addresses)
        values[comparator.name] = sorted(found)
    return {name: found for name, found in sorted(values.items()) if found}
