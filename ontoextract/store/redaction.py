"""Claims and pages without the people who are to be forgotten."""

import html
from dataclasses import replace
from urllib.parse import unquote

from pyoxigraph import Literal, NamedNode

from ontoextract.claims.claims import Claims
from ontoextract.common.decoding import decode
from ontoextract.domain.domain import Domain
from ontoextract.errors import SourceError
from ontoextract.page.page_reader import read_page
from ontoextract.rdf.facts import LOCAL, Fact, Facts, Value
from ontoextract.sources.document import Document
from ontoextract.store.forgotten import Names

FORGOTTEN = "[forgotten]"


def mentions_someone(document: Document, names: Names) -> bool:
    """In its text, or in its markup: a comment or an attribute can hold a name too."""
    if names.occur_in(html.unescape(decode(document.content))):
        return True
    try:
        return names.occur_in(read_page(document).text)
    except SourceError:
        return False


def redact(text: str, names: Names) -> str:
    pieces, done = [], 0
    for span in names.find(text):
        pieces += [text[done : span.start], FORGOTTEN] if span.start >= done else []
        done = max(done, span.end)
    return "".join(pieces) + text[done:]


def redact_claims(claims: Claims, names: Names, domain: Domain) -> Claims:
    facts = redact_facts(claims.facts, claims.records, names, domain)

    def is_clean(fact: Fact) -> bool:
        return not names.occur_in(f"{fact.value.value} {fact.evidence.quote if fact.evidence else ''}")

    links = tuple(link for link in claims.whereabouts.links if not names.occur_in(link))
    return replace(
        claims,
        facts=facts,
        records=tuple(record for record in claims.records if facts.describes(record)),
        address=None if claims.address and _is_telling(claims.address, names) else claims.address,
        whereabouts=replace(claims.whereabouts, links=links),
        withheld=tuple(it for it in claims.withheld if not names.occur_in(it.message) and all(map(is_clean, it.facts))),
        problems=tuple(replace(problem, message=redact(problem.message, names)) for problem in claims.problems),
    )


def redact_facts(facts: Facts, records: tuple[Value, ...], names: Names, domain: Domain) -> Facts:
    """The person goes, with the part of the record that holds them. Anywhere else the name is blotted out."""
    gone: set[Value] = {node for node in {fact.subject for fact in facts} if is_named(facts, node, names, domain)}
    gone |= {fact.subject for fact in facts if fact.value in gone and fact.subject not in records}
    left = Facts(
        _redacted(fact, names)
        for fact in facts
        if fact.subject not in gone and fact.value not in gone and not _is_telling(fact.value, names)
    )
    held = {fact.value for fact in facts}
    return left.reached_from(fact.subject for fact in facts if fact.subject in records or fact.subject not in held)


def is_named(facts: Facts, node: Value, names: Names, domain: Domain) -> bool:
    property_ = domain.identity.rule_for(facts, node).personal_name
    return property_ is not None and any(names.occur_in(it.value.value) for it in facts.get(node, property_))


def _is_telling(value: Value, names: Names) -> bool:
    return isinstance(value, NamedNode) and not value.value.startswith(LOCAL) and names.occur_in(unquote(value.value))


def _redacted(fact: Fact, names: Names) -> Fact:
    value, evidence = fact.value, fact.evidence
    if isinstance(value, Literal) and (text := redact(value.value, names)) != value.value:
        value = Literal(text, language=value.language)
    return fact._replace(value=value, evidence=evidence and replace(evidence, quote=redact(evidence.quote, names)))
