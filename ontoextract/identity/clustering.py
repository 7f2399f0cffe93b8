"""Which records describe one thing. The answer depends on the records alone, never on their order."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product, takewhile

from ontoextract.domain.graph.identity_rules import MatchRule
from ontoextract.identity.comparison import Verdict
from ontoextract.identity.match_profiles import Profile

_Closeness = tuple[int, bool, bool, int, bool, int]
"""Smaller is closer."""


@dataclass(frozen=True)
class Pin:
    """A person's word: the records of each side are one thing, and the sides are different things."""

    sides: tuple[tuple[Profile, ...], ...]


@dataclass(frozen=True)
class _Tie:
    closeness: _Closeness
    match: MatchRule
    one: Profile
    other: Profile


def groups(profiles: Iterable[Profile], pins: Sequence[Pin] = ()) -> list[list[Profile]]:
    """The records of each entity. A detail that fits none, or several equally, is left out. The first pin prevails."""
    ordered = sorted(profiles, key=lambda profile: profile.name)
    clusters, index = _Clusters(ordered), _Index(ordered)
    for pin in pins:
        clusters.pin(pin)
    founders = [profile for profile in ordered if profile.founds]
    ties = {one: list(index.ties(one, lambda other: other.founds)) for one in founders}
    clusters.join(tie for found in ties.values() for tie in found if not tie.match.without)
    # A record that says too little to be told from a namesake joins an entity only if there is no other.
    guesses = ([tie for tie in found if tie.match.without and clusters.allow(tie)] for found in ties.values())
    clusters.join([found[0] for found in guesses if clusters.lead_to_one(found)])
    _attach_details(ordered, clusters, index)

    # Pages that make a site stand for its subject even where none of them passes for its front page.
    strays = [profile for profile in ordered if not clusters.is_founded(profile)]
    loose = (tie for one in strays for tie in index.ties(one, lambda other: not clusters.is_founded(other)))
    clusters.join(tie for tie in loose if tie.match.same_site)

    def stands(group: list[Profile]) -> bool:
        if clusters.is_founded(group[0]):
            return True
        beside = (other for one in group for other in index.linked(one) if one.shares_site(other))
        return len(group) > 1 and not any(other.founds and not other.retired for other in beside)

    return [sorted(group, key=lambda profile: profile.name) for group in clusters if stands(group)]


def _attach_details(profiles: list[Profile], clusters: "_Clusters", index: "_Index") -> None:
    """A detail joins the closest entity, and never joins two. One that has joined may lead others there."""
    while True:
        chosen = []
        for detail in (profile for profile in profiles if not clusters.is_founded(profile)):
            ties = [tie for tie in index.ties(detail, clusters.is_founded) if clusters.allow(tie)]
            closest = min((tie.closeness for tie in ties), default=None)
            best = [tie for tie in ties if tie.closeness == closest]
            if best and clusters.lead_to_one(ties if best[0].match.without else best):
                chosen.append(best[0])
        if not clusters.join(chosen):
            return


class _Index:
    """Finds the few records with which one needs comparing."""

    def __init__(self, profiles: list[Profile]) -> None:
        self._founders: dict[str, list[Profile]] = defaultdict(list)
        self._at: dict[str, list[Profile]] = defaultdict(list)
        self._linking: dict[str, list[Profile]] = defaultdict(list)
        for profile in profiles:
            where, keys = profile.whereabouts, profile.keys if profile.founds else []
            for table, entries in ((self._founders, keys), (self._at, where.locations), (self._linking, where.links)):
                for entry in entries:
                    table[entry].append(profile)

    def linked(self, one: Profile) -> Iterator[Profile]:
        yield from (other for link in one.whereabouts.links for other in self._at.get(link, ()))
        yield from (other for place in one.whereabouts.locations for other in self._linking.get(place, ()))

    def ties(self, one: Profile, is_wanted: Callable[[Profile], bool]) -> Iterator[_Tie]:
        """With each other record that is wanted, by the surest match that holds."""
        alike = (other for key in one.keys for other in self._founders.get(key, ()))
        for other in filter(is_wanted, dict.fromkeys([*alike, *self.linked(one)])):
            for rank, match in enumerate(one.rule.matches if other is not one else ()):
                if one.fits(other, match) and not one.is_vetoed(other, match.vetoes):
                    yield _Tie(_closeness(rank, one, other), match, one, other)
                    break


def _closeness(rank: int, one: Profile, other: Profile) -> _Closeness:
    agreements = sum(one.compare(other, aspect) is Verdict.AGREE for aspect in one.rule.comparators)
    folders = one.folders_with(other)
    depth = max((_shared_steps(ours, theirs) for ours, theirs in folders), default=0)
    is_mutual = one.links_to(other) and other.links_to(one)
    return rank, not other.founds, _is_outdated(one, other), -depth, not is_mutual, -agreements


def _shared_steps(folder: str, other: str) -> int:
    steps = zip(folder.split("/"), other.split("/"), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], steps)))


def _is_outdated(one: Profile, other: Profile) -> bool:
    """Whether, when one was first seen, the other's page was about something else."""
    return not (other.succeeded or "") <= one.seen < (other.retired or "never")


class _Clusters:
    def __init__(self, profiles: list[Profile]) -> None:
        self._of = {profile: [profile] for profile in profiles}
        self._founded = {profile for profile in profiles if profile.founds}
        self._pinned: set[Profile] = set()
        self._apart: list[tuple[Profile, Profile]] = []

    def __iter__(self) -> Iterator[list[Profile]]:
        return iter({id(cluster): cluster for cluster in self._of.values()}.values())

    def is_founded(self, profile: Profile) -> bool:
        return profile in self._founded

    def are_one(self, one: Profile, other: Profile) -> bool:
        return self._of[one] is self._of[other]

    def lead_to_one(self, ties: list[_Tie]) -> bool:
        return len({id(self._of[tie.other]) for tie in ties}) == 1

    def pin(self, pin: Pin) -> None:
        for first, *others in filter(None, pin.sides):
            self._pinned.update(others)
            for other in others:
                if not self._are_pinned_apart(first, other):
                    self._unite(first, other)
        if len(pin.sides) > 1:
            self._apart += [pair for pair in product(pin.sides[0], pin.sides[1]) if not self.are_one(*pair)]

    def allow(self, tie: _Tie) -> bool:
        """The match's vetoes must spare every pair, or a page that says little would bridge two things."""
        ours, theirs = self._deciding(tie.one, tie.match), self._deciding(tie.other, tie.match)
        if any(one.has_any(tie.match.without) for one in ours):
            return False
        is_vetoed = any(one.is_vetoed(other, tie.match.vetoes) for one, other in product(ours, theirs))
        return not is_vetoed and not self._are_pinned_apart(tie.one, tie.other)

    def join(self, ties: Iterable[_Tie]) -> bool:
        """The closest first. Returns whether any was joined."""
        joined = False
        for tie in sorted(ties, key=lambda tie: (tie.closeness, tie.one.name, tie.other.name)):
            if not self.are_one(tie.one, tie.other) and self.allow(tie):
                self._unite(tie.one, tie.other)
                joined = True
        return joined

    def _deciding(self, profile: Profile, match: MatchRule) -> list[Profile]:
        cluster = self._of[profile]
        if not self._pinned.isdisjoint(cluster):
            # A person may have joined records that differ. A newcomer cannot agree with both, and need not.
            cluster = [member for member in cluster if not member.is_vetoed(profile, match.vetoes)]
        return [member for member in cluster if member.founds] or cluster

    def _are_pinned_apart(self, one: Profile, other: Profile) -> bool:
        pair = {id(self._of[one]), id(self._of[other])}
        return any({id(self._of[first]), id(self._of[second])} == pair for first, second in self._apart)

    def _unite(self, one: Profile, other: Profile) -> None:
        smaller, larger = sorted((self._of[one], self._of[other]), key=len)
        if smaller is not larger:
            if self.is_founded(one) or self.is_founded(other):
                self._founded.update(smaller, larger)
            larger += smaller
            self._of.update(dict.fromkeys(smaller, larger))
