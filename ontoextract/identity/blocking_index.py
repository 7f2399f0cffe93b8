"""Blocking: finding the records that match one record, without comparing it with all the others."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ontoextract.domain.graph.identity_rules import MatchRule
from ontoextract.identity.comparison import Agreement
from ontoextract.identity.match_profiles import MatchProfile
from ontoextract.identity.value_index import Compared, ValueIndex

Units = dict[MatchProfile, list[MatchProfile]]
"""What is clustered: the profile of each group of pages or lone record, with the records that it stands for."""


class _Distance(NamedTuple):
    """How far apart two matching records are. It is compared field by field, and smaller is closer."""

    match_position: int
    """In the domain's list of matches, which has the most reliable first."""
    target_is_auxiliary: bool
    target_is_outdated: bool
    negated_shared_folders: int
    lacks_mutual_links: bool
    negated_agreements: int


@dataclass(frozen=True)
class Edge:
    """A match that holds from one record to another."""

    match_position: int
    match: MatchRule
    origin: MatchProfile
    target: MatchProfile

    @cached_property
    def distance(self) -> _Distance:
        return _distance(self.match_position, self.origin, self.target)


class BlockingIndex:
    """An index of records by blocking key and by link, so that each is compared with only a few others."""

    def __init__(self, units: Units) -> None:
        self.units = units
        self._primary_by_key: dict[str, dict[MatchProfile, list[MatchProfile]]] = defaultdict(dict)
        self._positions = {unit: position for position, unit in enumerate(units)}
        self._by_value = ValueIndex([(unit, _compared(unit)) for unit in units if unit.is_primary])
        self._by_location: dict[str, list[MatchProfile]] = defaultdict(list)
        self._by_link: dict[str, list[MatchProfile]] = defaultdict(list)
        for profile, records in units.items():
            if profile.is_primary:
                for record in records:
                    for key in record.blocking_keys:
                        self._primary_by_key[key].setdefault(profile, []).append(record)
            for place in profile.location.locations:
                self._by_location[place].append(profile)
            for link in profile.location.links:
                self._by_link[link].append(profile)

    def linked(self, profile: MatchProfile) -> Iterator[MatchProfile]:
        """Yield the records whose pages this record's page links to, and then those that link to it."""
        for link in profile.location.links:
            yield from self._by_location.get(link, ())
        for location in profile.location.locations:
            yield from self._by_link.get(location, ())

    def edges(
        self,
        profile: MatchProfile,
        is_wanted: Callable[[MatchProfile], bool],
        skipped: Collection[MatchProfile] = (),
        matches: Sequence[MatchRule] | None = None,
    ) -> Iterator[Edge]:
        """Yield an edge to each wanted record that matches this one, by the most reliable match that holds.

        The `skipped` records, which are distinct, may be left out.
        `matches` are the first of the rule's, if not all are to be tried.
        """
        if len(skipped) == len(self.units) or len(self.units) == 1:
            return
        matches = profile.rule.matches if matches is None else matches
        possible = self._possible_targets(profile, matches).difference(skipped)
        for other in dict.fromkeys([*self._with_same_key(profile, possible), *self.linked(profile)]):
            if other is profile or not is_wanted(other):
                continue
            for position, match in enumerate(matches):
                if profile.satisfies(other, match) and not profile.is_vetoed(other, match.vetoes):
                    yield Edge(position, match, profile, other)
                    break

    def _possible_targets(self, profile: MatchProfile, matches: Sequence[MatchRule]) -> set[MatchProfile]:
        """Return some primary units, among which are all that the record may match."""
        possible: set[MatchProfile] = set()
        for match in matches:
            if match.same_site:
                possible.update(self.linked(profile))
            elif profile.may_start(match):
                possible |= self._by_value.candidates(match, _compared(profile))
        return possible

    def _with_same_key(self, unit: MatchProfile, possible: set[MatchProfile]) -> Iterator[MatchProfile]:
        """Yield those of the possible units in which some record has a key in common with one of this unit's.

        The keys are the records' own, as the store has them, so that it finds the same pairs.
        """
        remaining = possible - {unit}
        for record in self.units[unit]:
            if not remaining:
                return
            for key in record.blocking_keys:
                records = self._primary_by_key.get(key, {})
                for other in sorted(records.keys() & remaining, key=self._positions.__getitem__):
                    if not all(map(record.is_distinct_from, records[other])):
                        remaining.remove(other)
                        yield other


def _compared(profile: MatchProfile) -> Compared:
    return Compared(profile.values, profile.language)


def _distance(match_position: int, origin: MatchProfile, target: MatchProfile) -> _Distance:
    outcomes = [origin.compare(target, comparator) for comparator in origin.rule.comparators]
    shared_folders = max((_count_shared_folders(*pair) for pair in origin.folder_pairs(target)), default=0)
    return _Distance(
        match_position=match_position,
        target_is_auxiliary=not target.is_primary,
        target_is_outdated=not target.was_current(origin.seen),
        negated_shared_folders=-shared_folders,
        lacks_mutual_links=not (origin.links_to(target) and target.links_to(origin)),
        negated_agreements=-outcomes.count(Agreement.AGREE),
    )


def _count_shared_folders(path: str, other_path: str) -> int:
    """Return the number of leading segments that two paths have in common."""
    count = 0
    for ours, theirs in zip(path.split("/"), other_path.split("/"), strict=False):
        if ours != theirs:
            break
        count += 1
    return count
