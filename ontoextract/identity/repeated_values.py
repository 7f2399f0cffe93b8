"""Treating once what many pages repeat, so that a merge reads and weighs only the pages that say something else.

A record is divided into *passages*, and its *wording* is a digest of each. Equal passages on like pages give candidates
that no signal can tell apart, other than by their time. Only the few that can win a tie are made, and those count for
the others by their `copies`. Wordings are stored, so how they are computed is part of the store format.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from hashlib import blake2b
from operator import attrgetter
from typing import NamedTuple

from ontoextract.domain.domain import Domain
from ontoextract.identity.candidate_values import CandidateValue, Member, candidate_values, part_rule, stated_properties
from ontoextract.identity.source_kinds import SourceKind, moment_of
from ontoextract.rdf.facts import Fact, Value
from ontoextract.rdf.namespaces import RDF

_DIGEST_BYTES = 9
_LATEST_MOMENTS = 2
"""How many moments are kept apart from the earlier ones. The second is the newest if a restatement moves the first."""


class _Page(NamedTuple):
    """A member, with the keys by which a merge breaks ties."""

    member: Member
    moment: str
    priority: tuple[str, str]
    recency: tuple[str, str]


def wording_of(member: Member, domain: Domain) -> tuple[str, ...]:
    """Return a digest of each of a record's passages, together with what `rec:page` can tell about the page."""
    facts, record = member.facts, member.node
    subjects = (facts.follow(record, rule.page_group) for rule in domain.merging.groups.values() if rule.page_group)
    page = repr(
        (
            [class_.value for class_ in facts.classes(record)],
            [pattern.matches(facts, record) for pattern in domain.merging.page_patterns],
            [[str(fact.value) for fact in found] for found in subjects],
        )
    )
    digests: dict[str, None] = {}
    for passage in _passages(member, domain):
        digest = _digest(page + _text(member, passage))
        while digest in digests:  # A page that says something twice counts twice.
            digest = _digest(digest)
        digests[digest] = None
    return tuple(digests)


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=_DIGEST_BYTES).hexdigest()


def distinct_candidates(
    members: Sequence[Member], sources: Mapping[Member, SourceKind], domain: Domain
) -> Iterator[CandidateValue]:
    """Yield the members' candidates, without most repeats among those that have a wording. They rank as all would."""
    repeats: dict[Hashable, dict[str, list[_Page]]] = defaultdict(lambda: defaultdict(list))
    for member in members:
        if member.wording and (profile := member.profile):
            kind, node = sources[member], member.node.value
            moment = moment_of(member.dated, member, kind)
            page = _Page(member, moment, (moment, node), (member.dated, node))
            traits = (member.is_front_page, profile.is_primary, profile.language, bool(profile.location.locations))
            by_digest = repeats[kind, profile.rule, *traits]
            for digest in member.wording:
                by_digest[digest].append(page)

    copies: dict[Member, dict[str, int]] = defaultdict(dict)
    for by_digest in repeats.values():
        for digest, pages in by_digest.items():
            for member, count in _representatives(pages):
                copies[member][digest] = count
    for member in members:
        if not member.wording:
            yield from candidate_values(member, domain)
        elif counts := copies.get(member):
            passages = zip(member.wording, _passages(member, domain), strict=True)
            kept = {fact: counts[digest] for digest, facts in passages if digest in counts for fact in facts}
            yield from candidate_values(member, domain, kept)


def _representatives(pages: list[_Page]) -> Iterator[tuple[Member, int]]:
    """Yield the pages with one passage that a merge can single out, each with the number that it stands for."""
    latest = sorted({page.moment for page in pages})[-_LATEST_MOMENTS:]
    by_moment = defaultdict(list)
    for page in pages:
        by_moment[page.moment if page.moment in latest else ""].append(page)
    for alike in by_moment.values():
        best, newest = max(alike, key=attrgetter("priority")), max(alike, key=attrgetter("recency"))
        others = {alike[0].member, newest.member} - {best.member}
        yield best.member, len(alike) - len(others)
        yield from ((other, 1) for other in others)


def _passages(member: Member, domain: Domain) -> Iterator[list[Fact]]:
    """Divide the facts about a record so that no candidate depends on one from another passage."""
    movable = []
    for property_, facts in stated_properties(member, domain):
        together = []
        for fact in facts:
            rule = part_rule(member, fact.value, domain)
            if rule and domain.merging.may_move(rule):
                movable.append(fact)
            elif property_ == RDF.type or (rule and not rule.shared):  # A page's parts with one key are numbered.
                together.append(fact)
            else:
                yield [fact]
        if together:
            yield together
    if movable:
        yield movable


def _text(member: Member, passage: list[Fact]) -> str:
    """Return what a passage says, with its parts and evidence, but not where it stands or how its nodes are named."""
    assert member.profile
    profile, claims, facts = member.profile, member.facts, list(passage)
    # `CandidateValue.contradicts` compares these.
    comparators = (one for fact in passage for one in profile.rule.spelling_comparators.get(fact.property, ()))
    said: list[object] = [sorted((one.name, profile.values_of(one)) for one in comparators)]
    numbers: dict[Value, int] = {member.node: 0}
    for subject, property_, value, evidence in facts:  # The list grows as the loop runs: a breadth-first walk.
        if value not in numbers and claims.describes(value):
            numbers[value] = len(numbers)
            facts += claims.all_about(value)
        said.append((numbers[subject], property_.value, numbers[value] if value in numbers else str(value)))
        if evidence:
            said.append((evidence.quote, evidence.confidence, evidence.uncalibrated, evidence.extractor.value))
    return repr(said)
