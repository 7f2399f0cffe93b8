"""Group records into entities. The result depends on the records alone, never on their order.

Where a class has a site rule, `site_grouping` first divides each site's pages into groups, and each group then counts
as one record. Blocking finds the pairs of records that are worth comparing. Each pair that meets one of the domain's
matches is an edge, and a union-find joins the clusters along the edges, closest first, unless a veto or a user's
constraint forbids it.
"""

from collections.abc import Sequence

from ontoextract.identity.blocking_index import BlockingIndex, Edge, Units
from ontoextract.identity.clusters import ClusterConstraint, Clusters
from ontoextract.identity.match_profiles import MatchProfile
from ontoextract.identity.undisputed_joins import join_undisputed


def cluster_units(
    units: Units, constraints: Sequence[ClusterConstraint] = (), *, with_reasons: bool = True
) -> tuple[list[list[MatchProfile]], list[Edge]]:
    """Return the units of each entity, and the edges along which they were joined.

    An auxiliary unit that fits no entity, or several equally well, is left out. Where constraints contradict each
    other, the first one holds. Without reasons, some of the edges are left out.
    """
    ordered = sorted(units, key=lambda profile: profile.name)
    clusters, index = Clusters(ordered, constraints), BlockingIndex({unit: units[unit] for unit in ordered})
    primary = [profile for profile in ordered if profile.is_primary]
    disputed = primary if with_reasons else join_undisputed(primary, clusters, index)
    _join_primary_records(primary, set(disputed), clusters, index)
    _attach_auxiliary_records(ordered, clusters, index)
    _join_leftover_sites(ordered, clusters, index)
    return [cluster for cluster in clusters if _is_entity(cluster, clusters, index)], clusters.edges


def _is_primary(profile: MatchProfile) -> bool:
    return profile.is_primary


def _join_primary_records(
    primary: list[MatchProfile], disputed: set[MatchProfile], clusters: Clusters, index: BlockingIndex
) -> None:
    """Join the primary records along their edges. Those that are not disputed have only weak edges left."""
    edges_by_record = []
    for profile in primary:
        is_weak = any(match.without and profile.may_start(match) for match in profile.rule.matches)
        if is_weak or profile in disputed:
            # Only a user's merge can put a weak edge within a cluster, where it counts as one more that fits.
            joined = [] if is_weak and clusters.is_constrained else clusters.cluster_of(profile)
            edges_by_record.append(list(index.edges(profile, _is_primary, joined + clusters.kept_from(profile))))
    clusters.join(edge for edges in edges_by_record for edge in edges if not edge.match.without)

    # A record that says too little to be told from a namesake joins an entity only if no other entity fits.
    unambiguous = []
    for edges in edges_by_record:
        weak_edges = [edge for edge in edges if edge.match.without and clusters.allows(edge)]
        if clusters.have_one_target(weak_edges):
            unambiguous.append(weak_edges[0])
        elif weak_edges and all(edge.match.else_nothing for edge in weak_edges):
            clusters.ambiguous.add(weak_edges[0].origin)
    clusters.join(unambiguous)


def _attach_auxiliary_records(profiles: list[MatchProfile], clusters: Clusters, index: BlockingIndex) -> None:
    """Attach each auxiliary record to the closest entity. It never joins two entities.

    This is repeated, because a record that has been attached may lead others to the same entity.
    """
    while True:
        chosen = []
        for profile in profiles:
            if clusters.has_primary(profile):
                continue
            edges = [edge for edge in index.edges(profile, clusters.has_primary) if clusters.allows(edge)]
            if not edges:
                continue
            min_distance = min(edge.distance for edge in edges)
            closest = [edge for edge in edges if edge.distance == min_distance]
            if clusters.have_one_target(edges if closest[0].match.without else closest):
                chosen.append(closest[0])
        if not clusters.join(chosen):
            return


def _join_leftover_sites(profiles: list[MatchProfile], clusters: Clusters, index: BlockingIndex) -> None:
    """Join auxiliary records that form a site in which no page was recognised as the front page."""

    def is_left_over(profile: MatchProfile) -> bool:
        return not clusters.has_primary(profile)

    edges = [edge for profile in filter(is_left_over, profiles) for edge in index.edges(profile, is_left_over)]
    clusters.join(edge for edge in edges if edge.match.same_site)


def _is_entity(cluster: list[MatchProfile], clusters: Clusters, index: BlockingIndex) -> bool:
    """Return whether the cluster has a primary record, or is a site of several pages that has no current one."""
    if clusters.ambiguous.issuperset(cluster):
        return False
    if clusters.has_primary(cluster[0]):
        return True
    same_site = (other for profile in cluster for other in index.linked(profile) if profile.shares_site(other))
    page_count = sum(len(index.units[profile]) for profile in cluster)
    return page_count > 1 and not any(other.is_primary and not other.retired for other in same_site)
