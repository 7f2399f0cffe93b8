"""Which offer wins a slot: a correction, then the entity's own site, then the later, then the surer."""

from collections import Counter
from collections.abc import Sequence
from enum import IntEnum

from ontoextract.common.urls import is_under
from ontoextract.identity.candidate_values import Member, Offer
from ontoextract.identity.match_profiles import Profile
from ontoextract.rdf.facts import confidence
from ontoextract.rdf.namespaces import REC

_DAY = len("2000-01-01")


class Standing(IntEnum):
    LIST = 0
    ELSEWHERE = 1
    """A mail, a text, or a page that is known to be someone else's."""
    WEB_PAGE = 2
    """Nothing shows whose it is."""
    OWN_SITE = 3
    CORRECTION = 4


class Policy:
    def __init__(self, members: Sequence[Member]) -> None:
        self._profiles = [member.profile for member in members if member.profile]
        self._homes = {home for profile in self._profiles for home in _named_homes(profile)}
        self.standing = {member: self._standing(member) for member in members}

    def ranked(self, offers: list[Offer]) -> list[Offer]:
        """The winner first."""
        if len(offers) == 1:
            return offers
        support = Counter(offer.gist for offer in offers)
        replaced = {
            (self.standing[offer.member], value)
            for offer in offers
            for value in offer.values_of(offer.rule.former_value if offer.rule else None)
        }

        def rank(offer: Offer) -> tuple[object, ...]:
            member, (said, is_revised) = offer.member, offer.age
            standing, profile = self.standing[member], member.profile
            # A detail page's banner only repeats the front page. What it has changed, or a part, is news.
            speaks = not profile or profile.founds or is_revised or bool(offer.rule and offer.slot[1])
            is_mail = standing is Standing.ELSEWHERE and profile and not profile.whereabouts.locations
            return (
                member.correction or 0,
                standing,
                speaks,
                (standing, offer.gist) not in replaced,
                # The files of one site are saved moments apart, which says nothing.
                (said[:_DAY], said if is_revised or is_mail else ""),
                support[offer.gist],
                confidence(offer.witness),
                member.node.value,
            )

        ordered = sorted(offers, key=rank, reverse=True)
        best = ordered[0]
        if best.member.correction:
            return ordered
        # Another page that says the same, and more, fills in.
        fullest = max((offer for offer in ordered if offer.essence >= best.essence), key=lambda it: len(it.facts))
        return [fullest, *(offer for offer in ordered if offer is not fullest)]

    def _standing(self, member: Member) -> Standing:
        profile = member.profile
        if not profile:
            return Standing.CORRECTION
        if member.is_listed:
            return Standing.LIST
        addresses = profile.whereabouts.addresses
        if any(is_under(address, home) for address in addresses for home in self._homes):
            return Standing.OWN_SITE
        if any(profile.shares_site(other) for other in self._profiles):
            return Standing.OWN_SITE
        is_foreign = addresses and self._homes and _hosts(addresses).isdisjoint(_hosts(list(self._homes)))
        return Standing.WEB_PAGE if profile.whereabouts.is_web_page and not is_foreign else Standing.ELSEWHERE


def _named_homes(profile: Profile) -> set[str]:
    named = {
        value for aspect in profile.rule.comparators if aspect.method == REC.Address for value in profile.of(aspect)
    }
    return named - set(profile.whereabouts.addresses)


def _hosts(locations: list[str]) -> set[str]:
    return {location.partition("/")[0] for location in locations}
