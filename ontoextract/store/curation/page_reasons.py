"""Which pages make an entity, what each is about, and why each was joined to the others."""

from collections.abc import Iterator
from dataclasses import dataclass

from pyoxigraph import NamedNode

from ontoextract.common.text import letters
from ontoextract.domain.domain import Domain
from ontoextract.identity.candidate_values import Member
from ontoextract.identity.match_profiles import MatchProfile
from ontoextract.identity.resolution import MatchJoin, SiteJoin
from ontoextract.identity.site_signals import Answer
from ontoextract.rdf.facts import Reasons
from ontoextract.rdf.namespaces import RDF, local_name
from ontoextract.store.entities.grouping import Grouping
from ontoextract.store.entities.members import MemberRepository


@dataclass(frozen=True)
class JoinReason:
    """How a page is related to another, with the signals that showed it."""

    relation: str
    """Words that the other page's name completes, such as "hosted by"."""
    other: str | None
    """The other page's source. None if a correction made the join."""
    signals: Reasons = ()
    """Each weight is positive where it speaks for the relation."""


@dataclass(frozen=True)
class ExplainedPage:
    """One of the pages from which a record was merged."""

    source: str
    kind: str
    is_front_page: bool
    about: tuple[str, ...]
    """What the domain's hints say that the page is about."""
    joins: tuple[JoinReason, ...]
    ignored: tuple[str, ...]
    """The keys whose values on this page belong to another record, and so were not merged."""


def explain_pages(repository: MemberRepository, entity: str) -> list[ExplainedPage]:
    """Return the entity's pages: front pages first, and then the others by their source."""
    ledger, domain = repository.ledger, repository.domain
    resolution = Grouping(repository).reasons(entity)

    def source_of(profile: MatchProfile) -> str:
        return ledger.sources.given(ledger.members.source_of_node(profile.name)) or ""

    pages = []
    for member_id in ledger.members.latest_of_entity(entity):
        member, profile = repository.member(member_id), repository.profile(member_id)
        placed = repository.placed_member(member_id)
        joins = [JoinReason("placed by a correction", None)] if ledger.pins.of_member(member_id) else []
        for site_join in resolution.site_joins:
            if site_join.page is profile and (found := _site_relation(site_join)):
                relation, other, signals = found
                joins.append(JoinReason(relation, source_of(other), signals))
        joins += (
            JoinReason(_match_relation(join, member, domain), source_of(join.target))
            for join in resolution.match_joins
            if join.origin is profile
        )
        pages.append(
            ExplainedPage(
                source=source_of(profile),
                kind=local_name(NamedNode(ledger.members.get(member_id).kind)).lower(),
                is_front_page=placed.is_front_page,
                about=_subject(member, domain),
                joins=tuple(joins),
                ignored=tuple(_ignored_keys(member, placed, domain)),
            )
        )
    return sorted(pages, key=lambda page: (not page.is_front_page, page.source))


def _site_relation(join: SiteJoin) -> tuple[str, MatchProfile, Reasons] | None:
    """Return a page's relation to its front page or, for a front page, to the site around it."""
    rule = join.page.rule.site
    if not rule or not join.answers:
        return None
    last = join.answers[-1]
    if join.page is not join.front:
        return "under", join.front, _in_favour(last)
    if not join.parent_front:
        return None
    if last.question == rule.another_edition.name:
        return "another edition under", join.parent_front, _in_favour(last)
    if last.is_yes:
        return "hosted by", join.parent_front, _in_favour(last)
    return "distinct from", join.parent_front, _in_favour(join.answers[-2])


def _in_favour(answer: Answer) -> Reasons:
    """Return an answer's signals without its base score, signed so that a positive one supports the answer."""
    sign = 1 if answer.is_yes else -1
    return tuple((name, sign * weight) for name, weight in answer.reasons[1:])


def _match_relation(join: MatchJoin, member: Member, domain: Domain) -> str:
    match = join.match
    shared = ["site"] if match.same_site else []
    shared += (_key_of(comparator.path, member, domain) for comparator in (*match.equal, *match.agrees))
    *others, last = shared or ["list"]
    return f"same {', '.join(others)} and {last} as" if others else f"same {last} as"


def _key_of(path: tuple[NamedNode, ...], member: Member, domain: Domain) -> str:
    """Return the JSON record's key for a property path, or else the name of its last property."""
    if path == (RDF.type,):
        return "type"
    fields = domain.views.fields(member.facts.classes(member.node))
    return next((field.key for field in fields if tuple(field.path) == path), local_name(path[-1]))


def _subject(member: Member, domain: Domain) -> tuple[str, ...]:
    """Return the first value within the record's structured hints, and the longest of the others if it says more."""
    facts = member.facts
    parts = (fact.value for fact in facts.all_about(member.node) if fact.property in domain.ontology.hints)
    values = [domain.ontology.plain(fact.value) for part in parts for fact in facts.all_about(part)]
    others = [value for value in values[1:] if letters(value) != letters(values[0])]
    return (*values[:1], *([max(others, key=len)] if others else []))


def _ignored_keys(member: Member, placed: Member, domain: Domain) -> Iterator[str]:
    """Yield the keys for which the page states a value that its place in its site has removed."""
    for property_, facts in member.facts.about(member.node).items():
        is_value = property_ not in domain.shortcuts and property_ not in domain.ontology.hints
        if is_value and len(placed.facts.get(placed.node, property_)) < len(facts):
            yield _key_of((property_,), member, domain)
