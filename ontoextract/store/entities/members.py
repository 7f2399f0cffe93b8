"""A reading's records take the place of those that it had."""

from collections.abc import Iterable

from pyoxigraph import NamedNode

from ontoextract.claims.claims import Claims
from ontoextract.claims.page_location import PageLocation
from ontoextract.identity.candidate_values import Member, ages_after
from ontoextract.identity.match_profiles import Profile, compared_values
from ontoextract.identity.node_keys import key_of
from ontoextract.rdf.facts import path_of
from ontoextract.rdf.namespaces import WEB
from ontoextract.store.db.codecs import StoredProfile, timestamp
from ontoextract.store.db.member_tables import MemberValues
from ontoextract.store.entities.grouping import index_keys
from ontoextract.store.entities.roster import Roster

FOUNDING_KINDS = (WEB.List, WEB.Content)
"""The kinds of page whose records are entities. Any other page's only add to one."""


def members_of(roster: Roster, reading: int | None) -> list[int]:
    return roster.ledger.members.of_reading(reading)


def has_turned(roster: Roster, subject: int, claims: Claims) -> bool:
    """Whether a page that was about one thing is now about another."""
    old = roster.member(subject)
    if old.is_listed or not old.profile:
        return False
    if claims.kind == WEB.List or old.profile.is_told_apart(_profile(roster, claims, claims.records[0])):
        return True
    # A detail that does not say whose it is moves on with its site's front page.
    return not old.profile.founds and roster.ledger.members.has_founder_retired_since(subject, old.profile.seen)


def enrol(roster: Roster, reading: int, claims: Claims, old: dict[int, Member], is_new_text: bool) -> list[int]:
    """A record that the reading had before keeps its row, and with it its entity and what people said of it."""
    ledger, domain = roster.ledger, roster.domain
    unclaimed, enrolled = dict(old), []
    for record in claims.records:
        profile = _profile(roster, claims, record)
        is_only = len(old) == len(claims.records) == 1 and claims.kind != WEB.List
        row = next(iter(old)) if is_only else _counterpart(roster, claims, record, profile, unclaimed)
        before = unclaimed.pop(row) if row else None
        after = Member(record, claims.facts, timestamp(claims.dated))
        if before and not is_new_text:
            after = Member(record, claims.facts, before.dated)
        values = MemberValues(
            node=path_of(record),
            # A front page that changes stays one, however it is classed now.
            can_found=profile.founds or bool(is_new_text and before and before.profile and before.profile.founds),
            profile=StoredProfile(tuple(claims.facts.classes(record)), profile.values, claims.kind == WEB.List),
            ages=ages_after(before, after, is_new_text, domain) if before else {},
        )
        if row:
            ledger.members.update(row, values)
        else:
            row = ledger.members.add(reading, values)
        ledger.members.set_keys(row, index_keys(profile))
        enrolled.append(row)
    dismiss(roster, unclaimed)
    return enrolled


def dismiss(roster: Roster, members: Iterable[int]) -> None:
    for member in members:
        roster.ledger.members.delete(member)
    roster.profile.cache_clear()


def _profile(roster: Roster, claims: Claims, record: NamedNode) -> Profile:
    where = PageLocation() if claims.kind == WEB.List else claims.whereabouts
    values = compared_values(claims.facts, record, where, roster.domain)
    rule = roster.domain.identity.rule_for(claims.facts, record)
    return Profile(path_of(record), rule, values, claims.language, claims.kind in FOUNDING_KINDS, where)


def _counterpart(roster: Roster, claims: Claims, record: NamedNode, new: Profile, old: dict[int, Member]) -> int | None:
    key = key_of(claims.facts, record, roster.domain)
    for row, member in old.items():
        shares_key = member.profile and set(member.profile.keys) & set(new.keys)
        if member.profile and shares_key and not member.profile.is_told_apart(new):
            return row
    return next((row for row, it in old.items() if key_of(it.facts, it.node, roster.domain) == key), None)
