"""Whose page each member of an entity comes from: the entity's own site, or someone else."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from functools import lru_cache
from itertools import accumulate

from ontoextract.domain.graph.comparators import Comparator
from ontoextract.domain.graph.identity_rules import IdentityRule
from ontoextract.identity.candidate_values import Member
from ontoextract.identity.match_profiles import MatchProfile
from ontoextract.rdf.namespaces import REC

_DATE_LENGTH = len("2000-01-01")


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
    in_site, home_hosts = _pages_in_sites(profiles), _hosts(home_pages)

    def kind_of(member: Member) -> SourceKind:
        profile = member.profile
        if not profile:
            return SourceKind.CORRECTION
        if member.is_listed:
            return SourceKind.LIST
        if profile in in_site or not roots.isdisjoint(_enclosing_paths(profile)):
            return SourceKind.OWN_SITE
        addresses = profile.location.addresses
        is_on_other_host = addresses and home_hosts and _hosts(addresses).isdisjoint(home_hosts)
        if profile.location.is_web_page and not is_on_other_host:
            return SourceKind.WEB_PAGE
        return SourceKind.THIRD_PARTY

    return {member: kind_of(member) for member in members}


def is_mail(member: Member, kind: SourceKind) -> bool:
    return kind is SourceKind.THIRD_PARTY and bool(member.profile and not member.profile.location.locations)


def moment_of(time: str, member: Member, kind: SourceKind) -> str:
    """Return a time as it counts for a member. A site's files are saved moments apart, so only their day does."""
    return time if is_mail(member, kind) else time[:_DATE_LENGTH]


def _pages_in_sites(profiles: list[MatchProfile]) -> set[MatchProfile]:
    """Return the pages that are linked as one site with another of them."""
    by_location = defaultdict(list)
    for profile in profiles:
        for location in profile.location.locations:
            by_location[location].append(profile)
    found: set[MatchProfile] = set()
    for profile in profiles:
        for other in (other for link in profile.location.links for other in by_location.get(link, ())):
            if not (profile in found and other in found) and profile.shares_site(other):
                found.update((profile, other))
    return found


def _site_roots(members: Sequence[Member], profiles: list[MatchProfile]) -> set[str]:
    """Return the web addresses of the front pages below which the entity has further pages."""
    fronts = [member.profile for member in members if member.is_front_page and member.profile]
    pages_under = Counter(path for profile in profiles for path in _enclosing_paths(profile)) if fronts else {}
    return {address for front in fronts for address in front.location.addresses if pages_under[address] > 1}


def _enclosing_paths(profile: MatchProfile) -> set[str]:
    """Return the page's web addresses, and all that they lie under."""
    return {path for address in profile.location.addresses for path in accumulate(address.split("/"), "{}/{}".format)}


def _stated_home_pages(profile: MatchProfile) -> set[str]:
    """Return the addresses that a record gives for its entity, other than those of its own page."""
    addresses = {address for one in _address_comparators(profile.rule) for address in profile.values_of(one)}
    return addresses.difference(profile.location.addresses)


@lru_cache
def _address_comparators(rule: IdentityRule) -> list[Comparator]:
    return [comparator for comparator in rule.comparators if comparator.method == REC.Address]


def _hosts(locations: Iterable[str]) -> set[str]:
    return {location.partition("/")[0] for location in locations}
