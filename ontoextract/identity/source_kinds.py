"""Whose page each member of an entity comes from: the entity's own site, or someone else."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto

from ontoextract.common.urls import is_under
from ontoextract.identity.candidate_values import Member
from ontoextract.identity.match_profiles import MatchProfile
from ontoextract.rdf.namespaces import REC


class SourceKind(Enum):
    """The kind of a member's source. How far each is trusted is declared in `rec:sourcePrecedence`."""

    LIST = auto()
    THIRD_PARTY = auto()
    """A mail, a text, or a page that is known to belong to someone else."""
    WEB_PAGE = auto()
    """A page whose owner is unknown."""
    OWN_SITE = auto()
    CORRECTION = auto()


def source_kinds(members: Sequence[Member]) -> dict[Member, SourceKind]:
    """Return the kind of source of each of an entity's members."""
    profiles = [member.profile for member in members if member.profile]
    home_pages = {home for profile in profiles for home in _stated_home_pages(profile)}
    roots = home_pages | _site_roots(members, profiles)

    def kind_of(member: Member) -> SourceKind:
        profile = member.profile
        if not profile:
            return SourceKind.CORRECTION
        if member.is_listed:
            return SourceKind.LIST
        if any(_lies_under(profile, root) for root in roots) or any(map(profile.shares_site, profiles)):
            return SourceKind.OWN_SITE
        addresses = profile.location.addresses
        is_on_other_host = addresses and home_pages and _hosts(addresses).isdisjoint(_hosts(home_pages))
        if profile.location.is_web_page and not is_on_other_host:
            return SourceKind.WEB_PAGE
        return SourceKind.THIRD_PARTY

    return {member: kind_of(member) for member in members}


def _site_roots(members: Sequence[Member], profiles: list[MatchProfile]) -> set[str]:
    """Return the web addresses of the front pages below which the entity has further pages."""
    fronts = [member.profile for member in members if member.is_front_page and member.profile]
    return {
        address
        for front in fronts
        for address in front.location.addresses
        if any(_lies_under(profile, address) for profile in profiles if profile is not front)
    }


def _lies_under(profile: MatchProfile, root: str) -> bool:
    return any(is_under(address, root) for address in profile.location.addresses)


def _stated_home_pages(profile: MatchProfile) -> set[str]:
    """Return the addresses that a record gives for its entity, other than those of its own page."""
    comparators = [comparator for comparator in profile.rule.comparators if comparator.method == REC.Address]
    addresses = {address for comparator in comparators for address in profile.values_of(comparator)}
    return addresses - set(profile.location.addresses)


def _hosts(locations: Iterable[str]) -> set[str]:
    return {location.partition("/")[0] for location in locations}
