"""Keeping what was forgotten from coming back: the list of it, and the redaction of names from claims.

The list holds only salted digests, so that it does not spell out what it hides. `curation.erasure` adds to it.
"""

import html
import os
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

from pyoxigraph import Literal, NamedNode

from ontoextract.claims.claims import Claims, origin_of
from ontoextract.common.decoding import decode
from ontoextract.common.text import WORD, Span, fold, words
from ontoextract.domain.domain import Domain
from ontoextract.errors import SourceError
from ontoextract.identity.node_keys import digest
from ontoextract.page.page_reader import read_page
from ontoextract.rdf.facts import LOCAL, Fact, Facts, Value
from ontoextract.sources.document import Document
from ontoextract.store.db.codecs import content_digest, page_digest, printable_path
from ontoextract.store.db.curation_tables import ForgottenKind
from ontoextract.store.db.ledger import Ledger

PLACEHOLDER = "[forgotten]"


class ForgottenNames:
    """Finds forgotten names in a text, whatever their case, accents and word order. It is false if there are none."""

    def __init__(self, salt: str, lengths: dict[str, int]) -> None:
        self._salt = salt
        self._digests = set(lengths)
        self._lengths = sorted(set(lengths.values()))

    def __bool__(self) -> bool:
        return bool(self._digests)

    def find(self, text: str) -> Iterator[Span]:
        """Yield the span of each occurrence, in order of their starts. Spans may overlap."""
        if not self:
            return
        matches = list(WORD.finditer(fold(text)))
        for first in range(len(matches)):
            for length in self._lengths:
                run = matches[first : first + length]
                if digest(self._salt, "name", " ".join(sorted(match[0] for match in run))) in self._digests:
                    yield Span(run[0].start(), run[-1].end())

    def occur_in(self, text: str) -> bool:
        return next(self.find(text), None) is not None

    def occur_in_document(self, document: Document) -> bool:
        """Return whether a name is in the document's text or markup, such as a comment or an attribute."""
        if self.occur_in(html.unescape(decode(document.content))):
            return True
        if any(self.occur_in(sheet.text) for sheet in document.style_sheets):
            return True
        try:
            return self.occur_in(read_page(document).text)
        except SourceError:
            return False

    def redact(self, text: str) -> str:
        """Return the text with a placeholder for each name."""
        pieces, position = [], 0
        for span in self.find(text):
            if span.start >= position:
                pieces += [text[position : span.start], PLACEHOLDER]
            position = max(position, span.end)
        return "".join(pieces) + text[position:]


class ForgottenList:
    """The list of a store's forgotten sources, IRIs and names."""

    def __init__(self, ledger: Ledger) -> None:
        self._table = ledger.forgotten
        self._salt = ledger.store_id

    def add(self, kind: ForgottenKind, text: str) -> None:
        self._table.add(digest(self._salt, kind, text), kind, None)

    def add_name(self, name: str) -> None:
        name_words = sorted(words(name))
        self._table.add(digest(self._salt, "name", " ".join(name_words)), "name", len(name_words))

    def add_request(self, given: str) -> None:
        self.add("request", _absolute(given))

    def has_request(self, given: str) -> bool:
        """Return whether this file, folder, address or IRI was forgotten before."""
        return self.has("request", _absolute(given)) or self.has("source", _absolute(given))

    def has(self, kind: ForgottenKind, text: str) -> bool:
        return self._table.has(digest(self._salt, kind, text))

    def has_document(self, document: Document) -> bool:
        """Return whether the document's origin, URL or bytes are those of a forgotten source."""
        identifiers = (origin_of(document), document.url, content_digest(page_digest(document)))
        return any(self.has("source", identifier) for identifier in identifiers if identifier)

    def names(self) -> ForgottenNames:
        return ForgottenNames(self._salt, self._table.name_lengths())


def redact_claims(claims: Claims, names: ForgottenNames, domain: Domain) -> Claims:
    """Return a page's claims without the forgotten people, in facts, links, withheld facts and messages alike.

    The page's text is dropped, like its bytes.
    """
    facts = redact_facts(claims.facts, claims.records, names, domain)
    links = tuple(link for link in claims.location.links if not names.occur_in(link))
    withheld = tuple(
        violation
        for violation in claims.withheld
        if not names.occur_in(violation.message) and not any(_holds_name(fact, names) for fact in violation.facts)
    )
    return replace(
        claims,
        text=None,
        facts=facts,
        records=tuple(record for record in claims.records if facts.describes(record)),
        address=None if claims.address and _is_url_with_name(claims.address, names) else claims.address,
        location=replace(claims.location, links=links),
        withheld=withheld,
        problems=tuple(replace(problem, message=names.redact(problem.message)) for problem in claims.problems),
    )


def redact_facts(facts: Facts, records: tuple[Value, ...], names: ForgottenNames, domain: Domain) -> Facts:
    """Remove each forgotten person, and the part of a record that refers to them. Elsewhere, redact the name."""
    subjects = {fact.subject for fact in facts}
    removed: set[Value] = {node for node in subjects if is_forgotten_person(facts, node, names, domain)}
    removed |= {fact.subject for fact in facts if fact.value in removed and fact.subject not in records}
    kept = Facts(
        _redact_fact(fact, names)
        for fact in facts
        if fact.subject not in removed and fact.value not in removed and not _is_url_with_name(fact.value, names)
    )
    values = {fact.value for fact in facts}
    roots = (fact.subject for fact in facts if fact.subject in records or fact.subject not in values)
    return kept.reached_from(roots)


def is_forgotten_person(facts: Facts, node: Value, names: ForgottenNames, domain: Domain) -> bool:
    property_ = domain.identity.rule_for(facts, node).personal_name
    return property_ is not None and any(names.occur_in(fact.value.value) for fact in facts.get(node, property_))


def _absolute(given: str) -> str:
    """Return an argument in a form that does not depend on the working directory."""
    return printable_path(given if "://" in given or "\0" in given else os.path.realpath(given))


def _holds_name(fact: Fact, names: ForgottenNames) -> bool:
    quote = fact.evidence.quote if fact.evidence else ""
    return names.occur_in(f"{fact.value.value} {quote}")


def _is_url_with_name(value: Value, names: ForgottenNames) -> bool:
    return isinstance(value, NamedNode) and not value.value.startswith(LOCAL) and names.occur_in(unquote(value.value))


def _redact_fact(fact: Fact, names: ForgottenNames) -> Fact:
    value, evidence = fact.value, fact.evidence
    if isinstance(value, Literal) and (text := names.redact(value.value)) != value.value:
        value = Literal(text, language=value.language)
    if evidence:
        evidence = replace(evidence, quote=names.redact(evidence.quote))
    return fact._replace(value=value, evidence=evidence)
