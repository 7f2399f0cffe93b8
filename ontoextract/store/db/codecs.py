"""How values are serialised in the ledger and in current.json.

Every JSON key and its order is spelt out here, so that Python fields can be renamed freely. A change to what these
functions write is a change of the store format, and needs a migration. The encoding of the parts of a hashed key is
in `ontoextract.identity.node_keys`, because keys are computed below the store.
"""

import json
import os
import re
import zlib
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from pyoxigraph import Literal, NamedNode

from ontoextract.claims.masked_text import MaskedText
from ontoextract.claims.page_location import PageLocation
from ontoextract.claims.provenance import claimed_facts, graph_turtle, parse_relative
from ontoextract.common.text import Span
from ontoextract.extraction.page_extraction import Problem
from ontoextract.identity.placements import Loan, Placement
from ontoextract.rdf.facts import LOCAL, Evidence, Fact, Facts, Value
from ontoextract.sources.document import Document
from ontoextract.store.store_files import Pointer

Hints = tuple[tuple[str, str], ...]
"""The keys and values that one crawl agent passes to another with a URL."""


class StoredProfile(NamedTuple):
    """The part of a member's profile that is stored with the member. The rest comes from its reading."""

    classes: tuple[Value, ...]
    values: dict[str, list[str]]
    is_listed: bool
    is_alone: bool | None = None
    """Whether it was matched by its own values when it was last grouped. None if it has changed since."""


class SummaryLine(NamedTuple):
    """One value of an entity, as the history shows it."""

    subject: str
    field: str
    text: str


class JoinEntry(NamedTuple):
    """One entity's row in a hash join between entities."""

    path: str
    is_target: bool
    property: str
    name_words: list[str]
    """Digests, so that the ledger does not spell out the name."""


class StoredFilters(NamedTuple):
    """The host and path filters of the last crawl."""

    hosts: tuple[str, ...] = ()
    skipped_hosts: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    skipped_paths: tuple[str, ...] = ()


class SearchParameters(NamedTuple):
    """The phrase and options of a saved search."""

    phrase: str
    mode: str
    language: str | None
    limit: int
    filter: str | None
    site: str | None
    where: tuple[str, ...]
    synonyms: bool


def timestamp(moment: datetime | None = None) -> str:
    """Return the moment, or else the present, in a form that sorts as text: ISO 8601 in UTC with microseconds."""
    return (moment or datetime.now(UTC)).astimezone(UTC).isoformat(timespec="microseconds")


def page_digest(document: Document) -> str:
    """Return the key under which a document is saved: the digest of its bytes, then that of what else is read."""
    digest = sha256(document.content).hexdigest()
    if not document.style_sheets and not document.is_rendered:
        return digest
    return f"{digest}+{sha256(json.dumps([document.is_rendered, document.style_sheets]).encode()).hexdigest()[:16]}"


def content_digest(page: str) -> str:
    """Return the part of a page's key that is the digest of its bytes."""
    return page.partition("+")[0]


def printable_path(path: Path | str) -> str:
    """Return a path as text that SQLite can store, with escapes for the bytes that are not UTF-8."""
    return os.fsencode(path).decode(errors="backslashreplace")


def compress_text(text: str) -> bytes:
    return zlib.compress(text.encode(), level=3)


def decompress_text(data: bytes) -> str:
    return zlib.decompress(data).decode()


def encode_facts(graph: NamedNode, facts: Facts) -> bytes:
    """Return the facts and their evidence as compressed Turtle, in which the store's own IRIs are relative."""
    return compress_text(graph_turtle(graph, facts))


def decode_facts(data: bytes | None) -> Facts:
    return claimed_facts(parse_relative(decompress_text(data))) if data else Facts()


def encode_location(location: PageLocation | None) -> str:
    """Encode a page's locations and links. None stands for a page with no records, whose locations are not kept."""
    if location is None:
        return "{}"
    return json.dumps(
        {
            "locations": location.locations,
            "folders": location.folders,
            "links": location.links,
            "is_web_page": location.is_web_page,
        }
    )


def decode_location(text: str) -> PageLocation | None:
    stored = json.loads(text)
    if not stored:
        return None
    return PageLocation(
        locations=tuple(stored["locations"]),
        folders=tuple(stored["folders"]),
        links=tuple(stored["links"]),
        is_web_page=stored["is_web_page"],
    )


def encode_problems(problems: Iterable[Problem]) -> str:
    return json.dumps(list(map(_stored_problem, problems)))


def decode_problems(text: str) -> list[Problem]:
    return list(map(_problem, json.loads(text)))


def _stored_problem(problem: Problem) -> dict[str, object]:
    stored: dict[str, object] = {**problem.as_json()}
    if problem.property and problem.span:
        stored["about"] = [problem.property.value, problem.span.start, problem.span.end]
    return stored


def _problem(stored: dict[str, Any]) -> Problem:
    property_, start, end = stored.get("about", (None, 0, 0))
    about = (NamedNode(property_), Span(start, end)) if property_ else (None, None)
    return Problem(stored["severity"], stored["message"], stored.get("kind"), *about)


def encode_profile(profile: StoredProfile) -> str:
    classes = [class_.value for class_ in profile.classes]
    stored = {"classes": classes, "values": profile.values, "listed": profile.is_listed, "alone": profile.is_alone}
    return json.dumps(stored)


def decode_profile(text: str) -> StoredProfile:
    stored = json.loads(text)
    classes = tuple(map(NamedNode, stored["classes"]))
    return StoredProfile(classes, stored["values"], stored["listed"], stored.get("alone", False))


def encode_placement(placement: Placement) -> str | None:
    """Encode how a record reads in its site. The placement that changes nothing is stored as NULL."""
    if placement == Placement():
        return None
    return json.dumps(
        {
            "front": placement.is_front_page,
            "home": placement.is_home_page,
            "dropped": placement.dropped,
            "framed": placement.framed,
            "loans": [[loan.property, loan.lender, loan.lender_property, loan.version] for loan in placement.loans],
        }
    )


def decode_placement(text: str | None) -> Placement:
    if text is None:
        return Placement()
    stored = json.loads(text)
    return Placement(
        is_front_page=stored["front"],
        is_home_page=stored["home"],
        dropped=tuple(stored["dropped"]),
        framed=tuple(stored["framed"]),
        loans=tuple(Loan(*fields) for fields in stored["loans"]),
    )


def encode_ages(ages: Mapping[str, tuple[str, bool]]) -> str:
    """Encode, for each slot's digest, since when the page has stated the value and whether it was seen to change."""
    return json.dumps({slot: [since, is_revised] for slot, (since, is_revised) in ages.items()})


def decode_ages(text: str) -> dict[str, tuple[str, bool]]:
    return {slot: (since, is_revised) for slot, (since, is_revised) in json.loads(text).items()}


def encode_summary(summary: Mapping[str, SummaryLine]) -> bytes | None:
    """Encode an entity's values by their slots' digests. An empty summary is stored as NULL."""
    if not summary:
        return None
    lines = {slot: [line.subject, line.field, line.text] for slot, line in sorted(summary.items())}
    return compress_text(json.dumps(lines))


def decode_summary(data: bytes | None) -> dict[str, SummaryLine]:
    lines = json.loads(decompress_text(data)) if data else {}
    return {slot: SummaryLine(subject, field, text) for slot, (subject, field, text) in lines.items()}


def encode_evidence(facts: Iterable[Fact]) -> bytes:
    """Encode facts with their evidence, as one row for each. They are sorted, so that equal evidence is equal bytes."""
    rows = []
    for subject, property_, value, evidence in facts:
        assert evidence
        assert evidence.graph
        statement = [subject.value, property_.value, encode_value(value)]
        quote = [evidence.graph.value, evidence.quote, evidence.start, evidence.end]
        extras = [evidence.checked, *encode_spans(evidence.highlights)]
        found = [evidence.extractor.value, round(evidence.confidence, 3)]
        rows.append(json.dumps([*statement, *quote, *found, *(extras if any(extras) else ())]))
    return compress_text(f"[{','.join(sorted(rows))}]")


def decode_evidence(data: bytes, base: str, only: NamedNode | None = None) -> list[Fact]:
    """Decode facts with their evidence, or `only` those of one property, with our own IRIs under the base."""

    def node(iri: str) -> NamedNode:
        return NamedNode(base + iri.removeprefix(LOCAL) if iri.startswith(LOCAL) else iri)

    facts = []
    text = decompress_text(data)
    for row in _evidence_rows(text, only) if only else json.loads(text):
        subject, property_, value, graph, quote, start, end, extractor, confidence, *extras = row
        checked, *highlights = extras or [None]
        evidence = Evidence(
            quote,
            start,
            end,
            NamedNode(extractor),
            confidence,
            graph=node(graph),
            checked=checked,
            highlights=decode_spans(highlights),
        )
        term = node(value) if isinstance(value, str) else _decode_literal(*value)
        facts.append(Fact(node(subject), NamedNode(property_), term, evidence))
    return facts


def _evidence_rows(text: str, property_: NamedNode) -> list[list[Any]]:
    """Parse only the rows of one property. A quote cannot pass for the start of a row: its `"` are escaped."""
    starts = re.finditer(rf'\["[^"]*", {re.escape(json.dumps(property_.value))}, ', text)
    decoder = json.JSONDecoder()
    return [decoder.raw_decode(text, start.start())[0] for start in starts]


def encode_value(value: Value) -> str | list[str]:
    """Encode an IRI as a string, and a literal as its text with its datatype or with "@" and its language."""
    if isinstance(value, NamedNode):
        return value.value
    return [value.value, f"@{value.language}" if value.language else value.datatype.value]


_named_node = lru_cache(maxsize=2000)(NamedNode)  # Most of a page's terms are those of the vocabulary.


def decode_value(stored: str | list[str]) -> Any:
    return _named_node(stored) if isinstance(stored, str) else _decode_literal(*stored)


def _decode_literal(text: str, kind: str) -> Literal:
    return Literal(text, language=kind[1:]) if kind.startswith("@") else Literal(text, datatype=_named_node(kind))


def encode_text(text: MaskedText | None) -> bytes | None:
    if text is None:
        return None
    stored = {"text": text.text, "hidden": encode_spans(text.hidden), "hash": text.original_hash}
    if text.struck:
        stored["struck"] = encode_spans(text.struck)
    return compress_text(json.dumps(stored, ensure_ascii=False))


def decode_text(data: bytes | None) -> MaskedText | None:
    if data is None:
        return None
    stored = json.loads(decompress_text(data))
    hidden, struck = decode_spans(stored["hidden"]), decode_spans(stored.get("struck", ()))
    return MaskedText(stored["text"], hidden, stored["hash"], struck)


def encode_spans(spans: Iterable[Span]) -> list[list[int]]:
    return [[span.start, span.end] for span in spans]


def decode_spans(pairs: Iterable[list[int]]) -> tuple[Span, ...]:
    return tuple(Span(start, end) for start, end in pairs)


def encode_join_entry(entry: JoinEntry) -> str:
    return json.dumps([entry.path, entry.is_target, entry.property, entry.name_words])


def decode_join_entry(text: str) -> JoinEntry:
    path, is_target, property_, name_words = json.loads(text)
    return JoinEntry(path, is_target, property_, name_words)


def encode_hints(hints: Hints) -> str:
    return json.dumps([[key, value] for key, value in hints], ensure_ascii=False)


def decode_hints(text: str | None) -> Hints:
    return tuple((key, value) for key, value in json.loads(text or "[]"))


def encode_filters(filters: StoredFilters) -> str:
    return json.dumps(
        {
            "hosts": filters.hosts,
            "skipped_hosts": filters.skipped_hosts,
            "paths": filters.paths,
            "skipped_paths": filters.skipped_paths,
        }
    )


def decode_filters(text: str) -> StoredFilters:
    stored = json.loads(text or "{}")
    return StoredFilters(
        hosts=tuple(stored.get("hosts", ())),
        skipped_hosts=tuple(stored.get("skipped_hosts", ())),
        paths=tuple(stored.get("paths", ())),
        skipped_paths=tuple(stored.get("skipped_paths", ())),
    )


def encode_search(search: SearchParameters) -> str:
    """Encode a search. The text is also its unique key, so the same search must always give the same text."""
    stored = {
        "phrase": search.phrase,
        "mode": search.mode,
        "language": search.language,
        "limit": search.limit,
        "filter": search.filter,
        "site": search.site,
        "where": search.where,
        "synonyms": search.synonyms,
    }
    return json.dumps(stored, ensure_ascii=False)


def decode_search(text: str) -> SearchParameters:
    stored = json.loads(text)
    return SearchParameters(
        phrase=stored["phrase"],
        mode=stored["mode"],
        language=stored["language"],
        limit=stored["limit"],
        filter=stored["filter"],
        site=stored["site"],
        where=tuple(stored["where"]),
        synonyms=stored["synonyms"],
    )


def encode_pointer(pointer: Pointer) -> str:
    stored = {
        "snapshot": pointer.snapshot,
        "store": pointer.store,
        "entry": pointer.entry,
        "base": pointer.base,
        "domains": pointer.domains,
        "engine": pointer.engine,
        "format": pointer.format,
        "vocabulary": pointer.vocabulary,
    }
    return json.dumps(stored, indent=2)


def decode_pointer_format(data: bytes) -> Any:
    """Return the format that current.json declares: the one key that every format has."""
    return json.loads(data)["format"]


def decode_pointer(data: bytes) -> Pointer:
    stored = json.loads(data)
    return Pointer(
        snapshot=stored["snapshot"],
        store=stored["store"],
        entry=stored["entry"],
        base=stored["base"],
        domains=stored["domains"],
        engine=stored["engine"],
        format=stored["format"],
        vocabulary=stored.get("vocabulary", ""),
    )
