"""Entity resolution from end to end: within each site, and then across sites, mails and lists."""

from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass

from ontoextract.domain.graph.identity_rules import MatchRule
from ontoextract.identity.blocking_index import Units
from ontoextract.identity.clustering import cluster_units
from ontoextract.identity.clusters import ClusterConstraint, Clusters
from ontoextract.identity.match_profiles import MatchProfile
from ontoextract.identity.placements import Placement, place_groups
from ontoextract.identity.site_grouping import SiteGroup, group_sites
from ontoextract.identity.site_signals import Answer


@dataclass(frozen=True)
class SiteJoin:
    """Why a page is where it is in its site. A front page is its own `front`."""

    page: MatchProfile
    front: MatchProfile
    parent_front: MatchProfile | None
    """The front page of the site around this one: the host's, or another edition's."""
    answers: tuple[Answer, ...]
    """The site rule's questions, as they were asked of the page. Empty for the top page, or if a user decided."""


@dataclass(frozen=True)
class MatchJoin:
    """Why two sites, mails or entries of lists are one entity. A site is given by its front page."""

    origin: MatchProfile
    target: MatchProfile
    match: MatchRule


@dataclass(frozen=True)
class Resolution:
    """The entities that some records describe, and why."""

    clusters: list[list[MatchProfile]]
    """The records of each entity. A record that describes none is left out."""
    placements: dict[MatchProfile, Placement]
    site_joins: list[SiteJoin]
    match_joins: list[MatchJoin]
    own_units: Set[MatchProfile]
    """The records that were matched with others by their own values, and not by those of a site."""

    def of_records(self, records: Iterable[MatchProfile]) -> "Resolution":
        """Return the part of the resolution that concerns these records."""
        wanted = set(records)
        return Resolution(
            [cluster for cluster in self.clusters if not wanted.isdisjoint(cluster)],
            {record: placement for record, placement in self.placements.items() if record in wanted},
            [join for join in self.site_joins if join.page in wanted],
            [join for join in self.match_joins if join.origin in wanted],
            self.own_units & wanted,
        )


def resolve_entities(
    profiles: Iterable[MatchProfile],
    constraints: Sequence[ClusterConstraint] = (),
    *,
    with_reasons: bool = True,
    own_units: Set[MatchProfile] = frozenset(),
) -> Resolution:
    """Group records into entities. Where constraints contradict each other, the first one holds.

    Without reasons, the clusters are the same and are found sooner, but `match_joins` is incomplete. `own_units` are
    records that are known to be in no site and to be their own units. They are not placed again.
    """
    records = sorted(profiles, key=lambda profile: profile.name)
    unplaced = [record for record in records if record not in own_units]
    groups = place_groups(group_sites(unplaced, Clusters(unplaced, constraints)))
    pinned = {record for constraint in constraints for side in constraint.sides for record in side}
    placements = {page: placed.placement(page) for group, placed in groups.items() for page in group.pages}

    units: Units = {record: [record] for record in records if record not in placements}
    for group, placed in groups.items():
        if not placed.is_series() or not pinned.isdisjoint(group.pages):
            units[placed.profile()] = list(group.pages)
    unit_of = {record: unit for unit, members in units.items() for record in members}
    unit_constraints = [
        ClusterConstraint(tuple(tuple(dict.fromkeys(unit_of[record] for record in side)) for side in constraint.sides))
        for constraint in constraints
    ]
    clusters, edges = cluster_units(units, unit_constraints, with_reasons=with_reasons)
    return Resolution(
        clusters=[sorted((record for unit in cluster for record in units[unit]), key=_name) for cluster in clusters],
        placements=placements,
        site_joins=[join for group in groups for join in _site_joins(group)],
        match_joins=[MatchJoin(units[edge.origin][0], units[edge.target][0], edge.match) for edge in edges],
        own_units={
            members[0] for unit, members in units.items() if len(members) == 1 and _reads_alike(unit, members[0])
        },
    )


def is_own_unit(record: MatchProfile) -> bool:
    """Return whether a record that is in no site is matched by its own values. Its address may give it another year."""
    groups = place_groups(group_sites([record], Clusters([record], ())))
    return all(_reads_alike(placed.profile(), record) for placed in groups.values())


def _reads_alike(unit: MatchProfile, record: MatchProfile) -> bool:
    if unit is record:
        return True
    stated = {name: values for name, values in unit.values.items() if values}
    return unit.is_primary == record.is_primary and stated == record.values


def _site_joins(group: SiteGroup) -> Iterator[SiteJoin]:
    for page, answers in group.pages.items():
        yield SiteJoin(page, group.front, group.parent.front if group.parent else None, answers)


def _name(profile: MatchProfile) -> str:
    return profile.name
