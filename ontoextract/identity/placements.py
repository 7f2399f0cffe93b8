"""How a page's record reads in its site: which of its values are not its entity's, and which it gains from the site.

A `Placement` is computed from profiles alone and is stored with the record. `placed_facts` applies it to the claims
just before a merge, so the claims themselves always stay what the page said.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from pyoxigraph import NamedNode

from ontoextract.claims.page_location import without_index_page
from ontoextract.domain.domain import Domain
from ontoextract.domain.graph.comparators import Comparator
from ontoextract.domain.graph.site_rules import PageTrait, Relation, SiteRule
from ontoextract.identity.comparison import quote_digest, stem
from ontoextract.identity.match_profiles import MatchProfile
from ontoextract.identity.site_editions import stated_year
from ontoextract.identity.site_grouping import SiteGroup
from ontoextract.identity.site_layout import is_index
from ontoextract.rdf.facts import Fact, Facts, local
from ontoextract.rdf.namespaces import RDF


class Loan(NamedTuple):
    """A value that a record takes from another record of its site, with that record's evidence."""

    property: str
    lender: str
    """The path of the other record's node."""
    lender_property: str
    version: str
    """Changes with the lender's page, so that the borrower is merged again."""


@dataclass(frozen=True)
class Placement:
    is_front_page: bool = False
    is_home_page: bool = False
    """Whether the page's address is its entity's home page."""
    dropped: tuple[str, ...] = ()
    """The properties whose values are another entity's, or another edition's."""
    framed: tuple[str, ...] = ()
    """The `rec:Quotes` values of the parts that the page only repeats from its host's or a guest's front page."""
    loans: tuple[Loan, ...] = ()


class PlacedGroup:
    """The placements of a group's pages, and the values that are left to them."""

    def __init__(self, group: SiteGroup) -> None:
        self._group = group
        self._rule = group.rule
        self._dropped = {page: set(self._foreign_properties(page)) for page in group.pages}
        self._lenders: dict[Comparator, tuple[MatchProfile, Comparator]] = {}
        self._is_home = self._is_site()

    def borrow(self, relatives: "dict[SiteGroup, PlacedGroup]") -> None:
        """Fill the group's gaps from its host, guests or other editions. Its parent must have borrowed already."""
        group, rule = self._group, self._rule
        if group.parent and group.is_hosted:
            self._borrow_from_host(relatives[group.parent])
        self._borrow_from_guests()
        # The front page names the entity's IRI, so it takes these from the other pages if it does not give them.
        for comparator in filter(None, (rule.short_name, rule.edition)):
            source = self.source_of(comparator)
            if source and source[0] is not group.front:
                self._lenders[comparator] = source
        series = group.parent if group.is_edition else group
        if series and group.year:
            self._borrow_from_editions([relatives[edition] for edition in (series, *series.editions.values())])

    def placement(self, page: MatchProfile) -> Placement:
        group, is_front = self._group, page is self._group.front
        dropped = set(self._dropped[page])
        if self._rule.home_page and self._is_home:
            dropped.add(self._rule.home_page.path[0])
        framed = {
            quote
            for original in self._pages_repeated_by(page)
            for comparator in self._rule.frame
            for quote in set(page.values_of(comparator)).intersection(original.values_of(comparator))
        }
        loans = (
            Loan(ours.path[0].value, lender.name, theirs.path[0].value, lender.seen + "".join(lender.values_of(theirs)))
            for ours, (lender, theirs) in self._lenders.items()
        )
        is_page_of_site = len(group.pages) > 1 or bool(group.parent) or is_index(page)
        return Placement(
            is_front_page=is_front and is_page_of_site and not page.is_listed,
            is_home_page=is_front and self._is_home,
            dropped=tuple(sorted(property_.value for property_ in dropped)),
            framed=tuple(sorted(framed)),
            loans=tuple(loans) if is_front else (),
        )

    def profile(self) -> MatchProfile:
        """Return one profile for the whole group, by which it is matched with other sites and with mails."""
        group, home = self._group, self._rule.home_page
        values = {comparator.name: self.values_of(comparator) for comparator in group.front.rule.comparators}
        if self._rule.edition and group.year:
            values[self._rule.edition.name] = [group.year]
        if home:
            stated = [] if group.parent else values[home.name]
            values[home.name] = sorted({*stated, *(url for page in group.pages for url in page.location.addresses)})
        is_primary = any(page.is_primary for page in group.pages) or bool(group.by_name)
        return replace(group.front, values=values, is_primary=is_primary)

    def is_series(self) -> bool:
        """Return whether the pages only introduce the editions below them, and describe none of their own."""
        group = self._group
        return bool(group.editions) and not group.year and not any(map(self.values_of, self._rule.dated))

    def values_of(self, comparator: Comparator | None) -> list[str]:
        source = self.source_of(comparator) if comparator else None
        return source[0].values_of(source[1]) if source else []

    def source_of(self, comparator: Comparator) -> tuple[MatchProfile, Comparator] | None:
        """Return who gives the group's value: its front page, or else a page with the commonest, or a lender."""
        name, property_, front = comparator.name, comparator.path[0], self._group.front
        if front.values.get(name) and property_ not in self._dropped[front]:
            return front, comparator
        pages = [page for page, dropped in self._dropped.items() if page.values.get(name) and property_ not in dropped]
        if not pages:
            return self._lenders.get(comparator) if self._lenders else None
        counts = Counter(tuple(page.values_of(comparator)) for page in pages)
        return max(pages, key=lambda page: counts[tuple(page.values_of(comparator))]), comparator

    def _pages_repeated_by(self, page: MatchProfile) -> Iterator[MatchProfile]:
        """Yield the front pages of other entities that a page may quote: its host's, and that of a guest it names."""
        group = self._group
        if group.parent and not group.is_edition:
            yield group.parent.front
        if page is not group.front:
            names = (value for name in self._rule.names for value in page.values_of(name))
            yield from (guest.front for guest in map(group.by_name.get, names) if guest)

    def _borrow_from_host(self, host: "PlacedGroup") -> None:
        rule = self._rule
        for comparator in rule.inherited:
            self._borrow(comparator, host, comparator)
        if rule.host and rule.short_name and host.source_of(rule.short_name):
            for dropped in self._dropped.values():
                dropped.add(rule.host.path[0])
            self._borrow(rule.host, host, rule.short_name)

    def _borrow_from_guests(self) -> None:
        """Take the short name by which the guests name their host, if no page of the group gives one."""
        group, rule = self._group, self._rule
        if rule.host and rule.short_name and not self.source_of(rule.short_name):
            pages = (page for guest in group.by_name.values() if guest.is_hosted for page in guest.pages)
            own_name = group.identity[-1].get(rule.short_name.name)
            if naming := next((page for page in pages if page.values_of(rule.host) == own_name), None):
                self._lenders[rule.short_name] = naming, rule.host

    def _borrow_from_editions(self, editions: list["PlacedGroup"]) -> None:
        """Take the names that the group lacks from the nearest edition of its series."""
        rule, year = self._rule, _number(self._group.year)
        for edition in sorted(editions, key=lambda other: abs(_number(other._group.year) - year)):
            if rule.short_name and rule.full_name and self._is_same_series(edition):
                self._borrow(rule.short_name, edition, rule.short_name)
                if edition.values_of(rule.formal_name):
                    self._borrow(rule.full_name, edition, rule.full_name)

    def _borrow(self, ours: Comparator, lender: "PlacedGroup", theirs: Comparator) -> None:
        if not self.source_of(ours) and (source := lender.source_of(theirs)):
            self._lenders[ours] = source

    def _is_same_series(self, other: "PlacedGroup") -> bool:
        """Return whether another edition has this one's short name, or one that this one's name is built on."""
        rule = self._rule
        ours, theirs = self.values_of(rule.short_name), other.values_of(rule.short_name)
        if other is self or not theirs:
            return False
        if ours:
            return ours == theirs
        name = self.values_of(rule.full_name)
        return name in ([stem(theirs[0])], other.values_of(rule.full_name))

    def _is_site(self) -> bool:
        """Return whether the front page's address is the entity's own. A call on someone else's site has none."""
        group, home = self._group, self._rule.home_page
        front = group.front
        if not home or not front.location.addresses:
            return False
        names_other_host = _hosts(front.values_of(home)) - _hosts(front.location.addresses)
        if len(group.pages) > 1:
            return is_index(front) or not names_other_host
        return (is_index(front) or group.is_hosted or group.is_edition) and not names_other_host

    def _foreign_properties(self, page: MatchProfile) -> Iterator[NamedNode]:
        """Yield the properties in which a page speaks of something other than the group's entity."""
        group, rule = self._group, self._rule
        view = group.view(page, page.values, [] if page.is_primary else [PageTrait.AUXILIARY])
        yield from _carried(group.banner(page))
        if group.year and stated_year(page) not in (None, group.year):
            yield from _stale_properties(page, group.year, rule)
        if rule.host and view.test(Relation.SHARES, rule.host, rule.short_name) and page is not group.front:
            yield rule.host.path[0]
        hosts_home = group.parent.front.location.addresses if group.parent else []
        if rule.home_page and not set(hosts_home).isdisjoint(page.values_of(rule.home_page)):
            yield rule.home_page.path[0]
        if page is group.front:
            if rule.full_name and page.values_of(rule.heading) and self._has_other_name():
                yield from _carried([rule.full_name])
            return
        view = replace(view, values=group.own_values(page))
        if rule.short_name and view.test(Relation.DIFFERS, rule.short_name):
            yield from _carried([rule.short_name])
        if rule.full_name and not view.answer(rule.names_site).is_yes:
            yield from _carried([rule.full_name]) if page.values_of(rule.full_name) else rule.full_name.path[:1]
            if view.test(Relation.HAS, rule.formal_name) and view.test(Relation.ADDS, rule.full_name):
                yield from rule.of_subject

    def _has_other_name(self) -> bool:
        """Return whether the site can name its entity without the heading on its front page."""
        group = self._group
        is_own_site = group.is_edition if group.parent else len(group.pages) > 1 or bool(group.editions)
        return is_own_site and any(values.get(name.name) for values in group.identity for name in self._rule.names)


def place_groups(groups: list[SiteGroup]) -> dict[SiteGroup, PlacedGroup]:
    """Place the pages of each group. A group must come after its parent."""
    placed = {group: PlacedGroup(group) for group in groups}
    for group in groups:
        placed[group].borrow(placed)
    return placed


def placed_facts(
    facts: Facts,
    record: NamedNode,
    placement: Placement,
    domain: Domain,
    *,
    address: str | None,
    claims_of: Callable[[str], Facts],
) -> Facts:
    """Return the claims of the page at an address as they count for its entity.

    `claims_of` gives the claims that hold another record's node.
    """
    rule = domain.identity.rule_for(facts, record)
    if not rule.site or not (placement.dropped or placement.framed or placement.loans or placement.is_home_page):
        return facts
    own = facts.all_about(record)
    dropped = {fact for fact in own if _is_dropped(fact, facts, placement, rule.site)}
    if rule.class_ and isinstance(rule.class_, NamedNode):  # The class that has the rule is never in doubt.
        kept = {fact.value for fact in domain.ontology.with_superclasses([Fact(record, RDF.type, rule.class_)])}
        dropped = {fact for fact in dropped if fact.property != RDF.type or fact.value not in kept}
    gained = [fact for loan in placement.loans for fact in _borrowed(loan, record, claims_of(loan.lender))]
    if placement.is_home_page and address:
        gained.append(_home_page(facts, record, rule.site, address))
    return Facts([*(fact for fact in facts if fact not in dropped), *gained])


def _is_dropped(fact: Fact, facts: Facts, placement: Placement, rule: SiteRule) -> bool:
    if fact.property.value in placement.dropped:
        return True
    for comparator in rule.frame:
        if placement.framed and comparator.path[0] == fact.property:
            quoted = facts.follow(fact.value, comparator.path[1:]) if comparator.path[1:] else [fact]
            return any(quote_digest(inner) in placement.framed for inner in quoted)
    return False


def _borrowed(loan: Loan, record: NamedNode, theirs: Facts) -> Iterator[Fact]:
    graph = local(loan.lender.partition("#")[0])
    for fact in theirs.get(local(loan.lender), NamedNode(loan.lender_property)):
        evidence = fact.evidence and replace(fact.evidence, graph=graph)
        yield Fact(record, NamedNode(loan.property), fact.value, evidence)
        yield from theirs.reached_from([fact.value])


def _home_page(facts: Facts, record: NamedNode, rule: SiteRule, address: str) -> Fact:
    """Return the page's address as the record's home page. Its evidence is where the page names the entity."""
    assert rule.home_page
    named = (fact for name in rule.names for fact in facts.get(record, name.path[0]))
    others = sorted(facts.all_about(record), key=lambda fact: fact.evidence.start if fact.evidence else 0)
    evidence = next((fact.evidence for fact in (*named, *others) if fact.evidence), None)
    url = NamedNode(without_index_page(address))
    return Fact(record, rule.home_page.path[0], url, evidence and replace(evidence, extractor=rule.iri))


def _stale_properties(page: MatchProfile, year: str, rule: SiteRule) -> Iterator[NamedNode]:
    """Yield what belongs to the other edition that a page names. Its year may be all that was misread."""
    current = [dated for dated in rule.dated if max(page.values_of(dated), default=None) == year]
    yield from _carried(filter(None, (rule.edition, *(dated for dated in rule.dated if dated not in current))))
    if not current:
        yield from rule.of_edition


def _carried(comparators: Iterable[Comparator]) -> Iterator[NamedNode]:
    for comparator in comparators:
        yield from (comparator.path[0], *comparator.carries)


def _hosts(locations: Iterable[str]) -> set[str]:
    return {location.partition("/")[0] for location in locations}


def _number(year: str | None) -> int:
    return int(year) if year and year.isdigit() else 0
