"""Divide a site's pages among its entities: its own, that entity's other editions, and the guests that it hosts.

Pages are taken from the top of the site down. Each joins the group of the nearest front page, unless the site rule's
signals show that it describes another edition or another entity. Then it is the front page of a group of its own.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Protocol

from ontoextract.domain.graph.comparators import Comparator
from ontoextract.domain.graph.site_rules import PageTrait, Relation, SiteRule
from ontoextract.identity.comparison import Agreement
from ontoextract.identity.match_profiles import MatchProfile
from ontoextract.identity.site_editions import Editions
from ontoextract.identity.site_layout import SiteLayout, is_index, path_words, relative_path
from ontoextract.identity.site_signals import Answer, PageInSite, Values

_MIN_PAGES_OF_FRAME = 2


class Constraints(Protocol):
    """What users' merges and splits demand."""

    def are_joined(self, profile: MatchProfile, other: MatchProfile) -> bool: ...
    def must_stay_apart(self, profile: MatchProfile, other: MatchProfile) -> bool: ...
    def union(self, profile: MatchProfile, other: MatchProfile) -> None: ...


@dataclass(eq=False)
class SiteGroup:
    """The pages of one site that describe one entity."""

    rule: SiteRule
    front: MatchProfile
    year: str | None
    parent: "SiteGroup | None" = None
    """The group within whose site this one lies."""
    is_edition: bool = False
    """Whether it is another edition of its parent's entity."""
    is_hosted: bool = False
    pages: dict[MatchProfile, tuple[Answer, ...]] = field(default_factory=dict)
    """Each page, with the answers that put it here."""
    identity: list[Values] = field(default_factory=list)
    """What the front page says, and then what the frame says."""
    editions: dict[str, "SiteGroup"] = field(default_factory=dict)
    by_name: dict[str, "SiteGroup"] = field(default_factory=dict)
    """The other entities in its site, by their short and full names."""

    def view(self, page: MatchProfile, values: Values, traits: Iterable[PageTrait] = ()) -> PageInSite:
        """Return a page with these values as this group sees it."""
        path, same_language = relative_path(page, self.front), page.language == self.front.language
        return PageInSite(values, self.identity, self.rule.names, path, set(traits), same_language)

    def banner(self, page: MatchProfile) -> list[Comparator]:
        """Return the names on one of this group's pages that are those of the entity whose site it lies in."""
        if not self.parent or self.is_edition:
            return []
        view = self.parent.view(page, page.values)
        return [name for name in self.rule.names if page.values_of(name) and not view.test(Relation.ADDS, name)]

    def own_values(self, page: MatchProfile) -> dict[str, list[str]]:
        """Return a page's values without the names in its host's banner, and without a heading taken for a name."""
        paths = {name.path for name in self.banner(page)}
        if self.rule.heading and page.values_of(self.rule.heading):
            paths.add(self.rule.heading.path)
        foreign = {other.name for other in page.rule.comparators if other.path in paths and other != self.rule.heading}
        return {name: values for name, values in page.values.items() if name not in foreign}


def group_sites(profiles: Iterable[MatchProfile], constraints: Constraints) -> list[SiteGroup]:
    """Return the groups of the pages that have a location and a site rule. Each group is united in `constraints`."""
    return _SiteGrouper(SiteLayout(profiles), constraints).run()


class _SiteGrouper:
    def __init__(self, layout: SiteLayout, constraints: Constraints) -> None:
        self._layout = layout
        self._constraints = constraints
        self._editions = Editions(layout)
        self._group_of: dict[MatchProfile, SiteGroup] = {}

    def run(self) -> list[SiteGroup]:
        pages = sorted(self._layout.pages, key=self._precedence)
        top = [page for page in pages if not page.is_listed and not self._depth(page)]
        # Where no page heads the folder, a site grows along its links. Auxiliary pages choose when all sites are known.
        primary = dict.fromkeys(page for page in top if page.is_primary or is_index(page))
        auxiliary = dict.fromkeys(page for page in top if page not in primary)
        while primary:
            self._grow([next(iter(primary))], primary)
        self._grow(list(self._group_of), auxiliary)
        while auxiliary:
            self._grow([next(iter(auxiliary))], auxiliary)
        for page in pages:
            if page not in self._group_of:
                self._place(page)
        return list(dict.fromkeys(self._group_of.values()))

    def _grow(self, queue: list[MatchProfile], pending: dict[MatchProfile, None]) -> None:
        """Place the queue's pages, and all the pending ones that links lead to from there, breadth first."""
        for page in queue:
            pending.pop(page, None)
        for page in queue:
            if page not in self._group_of:
                self._place(page)
            if pending:
                for peer in sorted(pending.keys() & self._layout.peers(page), key=self._precedence):
                    del pending[peer]
                    queue.append(peer)

    def _depth(self, page: MatchProfile) -> int:
        """Return the number of pages above this one. Two front pages of one folder are level with each other."""
        return sum(page not in self._layout.above[upper] for upper in self._layout.above[page])

    def _precedence(self, page: MatchProfile) -> tuple[object, ...]:
        """Return a sort key that puts a page after those above it, and the likeliest front page of a folder first."""
        location, depth = page.site_location.locations[-1], self._depth(page)
        rule = page.rule.site
        assert rule
        name = location.rpartition("/")[2]
        is_named = any(value in path_words(name) for value in page.values_of(rule.short_name)) if depth else False
        fullness = sum(map(bool, map(page.values_of, (*rule.names, *rule.dated))))
        return (
            page.is_listed,
            depth,
            not is_index(page),
            not page.is_primary,
            not is_named,
            -fullness,
            len(location),
            location,
            page.seen if page.retired or page.succeeded else "",
            page.name,
        )

    def _place(self, page: MatchProfile) -> None:
        group = self._nearest_group(page)
        if group is None:
            self._found(page, ())
            return
        if self._constraints.are_joined(page, group.front):
            self._add(page, group, ())
            return
        rule, answers = group.rule, []
        year = self._editions.other_year(page, group.front, group.year)
        if year:
            answers.append(self._view(page, group).answer(rule.another_edition))
            if answers[-1].is_yes and year not in group.editions:
                self._found(page, tuple(answers), group, is_edition=True)
                return
            if answers[-1].is_yes:
                group = group.editions[year]
        self._place_in_edition(page, group, answers)

    def _place_in_edition(self, page: MatchProfile, group: SiteGroup, answers: list[Answer]) -> None:
        """Put a page in a group, or in that of one of its guests, or else make it a guest's front page."""
        guest = self._guest_named_by(page, group)
        traits = [PageTrait.NAMESAKE] if guest else []
        if guest and guest in map(group.by_name.get, path_words(relative_path(page, group.front))):
            traits.append(PageTrait.NAMED_FOR_GUEST)
        view = self._view(page, group, traits)
        answers.append(view.answer(group.rule.another_entity))
        target = guest if answers[-1].is_yes else group
        if guest and self._constraints.are_joined(page, guest.front):
            target = guest
        if target and not self._constraints.must_stay_apart(page, target.front):
            self._add(page, target, tuple(answers))
        elif answers[-1].is_yes or view.test(Relation.ADDS, group.rule.full_name):
            answers.append(view.answer(group.rule.is_hosted))
            self._found(page, tuple(answers), group, is_hosted=answers[-1].is_yes)
        else:  # A user has split off a page that has no name of its own, so it keeps what its banner says.
            self._found(page, ())

    def _nearest_group(self, page: MatchProfile) -> SiteGroup | None:
        """Return the group of the nearest page above this one or, if there is none, of the closest linked page."""
        above = {upper: distance for upper, distance in self._layout.above[page].items() if upper in self._group_of}
        distances = above or dict.fromkeys(self._layout.peers(page), 0)
        ranks: dict[SiteGroup, tuple[int, ...]] = {}
        for other, distance in distances.items():
            group = self._group_of.get(other)
            if group and not _has_replaced(page, other):
                rank = (distance, *self._misfit(page, other, group))
                ranks[group] = min(rank, ranks.get(group, rank))
        best = min(ranks.values(), default=None)
        closest = [group for group, rank in ranks.items() if rank == best]
        # Links alone cannot decide between two groups that fit equally well.
        if len(closest) > 1 and not above:
            return None
        return min(closest, key=lambda group: self._precedence(group.front), default=None)

    def _misfit(self, page: MatchProfile, other: MatchProfile, group: SiteGroup) -> tuple[int, ...]:
        outcomes = [page.compare(group.front, name) for name in group.rule.names]
        return (
            bool(self._editions.other_year(page, group.front, group.year)),
            not other.was_current(page.seen),
            outcomes.count(Agreement.DIFFER) - outcomes.count(Agreement.AGREE),
            relative_path(page, group.front).count("/"),
            not (page.links_to(other) and other.links_to(page)),
        )

    def _guest_named_by(self, page: MatchProfile, group: SiteGroup) -> SiteGroup | None:
        """Return the other entity of the group's site that the page names, or else the one that its address names."""
        names = [value for name in group.rule.names for value in page.values_of(name)]
        names += sorted(path_words(relative_path(page, group.front)))
        for guest in filter(None, map(group.by_name.get, names)):
            view = guest.view(page, guest.own_values(page))
            if not all(view.test(Relation.DIFFERS, name) for name in group.rule.names):
                return guest
        return None

    def _view(self, page: MatchProfile, group: SiteGroup, traits: Iterable[PageTrait] = ()) -> PageInSite:
        folder_year = self._editions.year_of_folder(page)
        found = {
            PageTrait.AUXILIARY: not page.is_primary,
            PageTrait.LISTED: page.is_listed,
            PageTrait.INDEX: is_index(page),
            PageTrait.OUTSIDE: not self._layout.above[page],
            PageTrait.UNLINKED: not any(
                other is group.front or self._group_of.get(other) is group for other in self._layout.linked(page)
            ),
            PageTrait.IN_THIS_EDITION: bool(folder_year) and folder_year == group.year,
            PageTrait.IN_OTHER_EDITION: bool(folder_year) and folder_year != group.year,
        }
        return group.view(page, group.own_values(page), [*traits, *(trait for trait in found if found[trait])])

    def _add(self, page: MatchProfile, group: SiteGroup, answers: tuple[Answer, ...]) -> None:
        self._constraints.union(page, group.front)
        self._group_of[page] = group
        group.pages[page] = answers

    def _found(
        self,
        front: MatchProfile,
        answers: tuple[Answer, ...],
        parent: SiteGroup | None = None,
        *,
        is_edition: bool = False,
        is_hosted: bool = False,
    ) -> None:
        """Begin a group with its front page."""
        rule = front.rule.site
        assert rule
        year = parent.year if parent and is_hosted and parent.year else self._editions.year_of(front)
        group = SiteGroup(rule, front, year, parent, is_edition, is_hosted)
        self._add(front, group, answers)
        group.identity.append(group.own_values(front))
        voters = list(self._voters(group))
        group.identity.append({**_frame(group, voters), **self._named_by_guests(group, voters)})
        if not year:
            group.year = _majority(list(filter(None, map(self._editions.year_of, voters))), minimum=1)
        if parent and is_edition:
            if year and not front.is_listed:
                parent.editions[year] = group
        elif parent:
            for name in rule.names:
                for value in group.identity[0].get(name.name, ()):
                    parent.by_name.setdefault(value, group)

    def _named_by_guests(self, group: SiteGroup, voters: list[MatchProfile]) -> Values:
        """Return the short name that the other entities below a front page give for their host, if it has none."""
        rule = group.rule
        if not rule.short_name or group.identity[0].get(rule.short_name.name):
            return {}
        guests = set(self._layout.below[group.front]).difference(voters)
        name = _majority([host for page in guests for host in page.values_of(rule.host)], minimum=1)
        if name and not any(name in page.values_of(rule.host) for page in (group.front, *voters)):
            return {rule.short_name.name: [name]}
        return {}

    def _voters(self, group: SiteGroup) -> Iterator[MatchProfile]:
        """Yield the pages next to a front page that, as far as it alone can tell, describe its entity."""
        layout, front = self._layout, group.front
        if front.is_listed:
            return
        below = (page for page in layout.below[front] if relative_path(page, front).count("/") == 0)
        for page in dict.fromkeys([*below, *(() if group.parent else layout.peers(front))]):
            is_current = not page.is_listed and bool(page.retired) == bool(front.retired)
            if not is_current or self._editions.year_of_folder(page) not in (
                None,
                self._editions.year_of_folder(front),
            ):
                continue
            # The traits that depend on the pages placed so far are left out, so that all pages are judged alike.
            traits = [] if page.is_primary else [PageTrait.AUXILIARY]
            if not group.view(page, group.own_values(page), traits).answer(group.rule.another_entity).is_yes:
                yield page


def _frame(group: SiteGroup, voters: list[MatchProfile]) -> Values:
    """Return the names that most of the pages repeat."""
    frame = {}
    pages = [group.own_values(page) for page in (group.front, *voters)]
    for name in group.rule.names:
        # A short name is given by nearly every page, so that those which give none tell nothing against it.
        stated = [values.get(name.name, [""])[0] for values in pages]
        if value := _majority([value for value in stated if value or name != group.rule.short_name]):
            frame[name.name] = [value]
    return frame


def _majority(values: list[str], minimum: int = _MIN_PAGES_OF_FRAME) -> str | None:
    """Return the value that more than half of the values are, if it is there at least `minimum` times."""
    for value, count in Counter(values).items():
        if value and count >= minimum and 2 * count > len(values):
            return value
    return None


def _has_replaced(page: MatchProfile, other: MatchProfile) -> bool:
    """Return whether the two are versions of one page, which changed from one entity to another."""
    is_version = page.location.locations == other.location.locations and bool(page.retired or other.retired)
    return is_version and page.is_distinct_from(other)
