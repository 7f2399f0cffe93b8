"""Facts that are derived from validated ones: shortcuts, links to SKOS concepts, and what derivations construct."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from pyoxigraph import Literal, NamedNode, QueryTriples

from ontoextract.domain.domain import Domain
from ontoextract.domain.graph.schemes import SchemeLink
from ontoextract.rdf.facts import Fact, Facts, Value
from ontoextract.rdf.queries import select
from ontoextract.rdf.turtle import Term

ShortcutParts = dict[tuple[NamedNode, NamedNode], NamedNode]
"""For each record and shortcut property, the part from which the value is copied."""


def pick_shortcut_parts(facts: Facts, domain: Domain) -> ShortcutParts:
    """Run the shortcuts' queries to find the part that each shortcut of each record copies from."""
    if not facts:
        return {}
    # Planning a query takes longer than the rest of validation, and most pages of a site have nothing to choose among.
    stated = {fact.property for fact in facts}
    shortcuts = [shortcut for shortcut in domain.shortcuts.values() if not shortcut.among or shortcut.among in stated]
    results = {query: _first_parts(query, facts, domain) for query in {shortcut.query for shortcut in shortcuts}}
    return {
        (record, shortcut.property): part
        for shortcut in shortcuts
        for record, part in results[shortcut.query].get(shortcut.case, {}).items()
    }


def _first_parts(query: str, facts: Facts, domain: Domain) -> dict[Term | None, dict[NamedNode, NamedNode]]:
    """Return the first part that the query lists, by case and record."""
    rows = select(facts.store, query, prefixes=domain.shapes.triples.prefixes)
    parts: dict[Term | None, dict[NamedNode, NamedNode]] = {}
    for row in rows:
        parts.setdefault(row["case"], {}).setdefault(row["this"], row["part"])
    return parts


def derive_shortcuts(facts: Facts, domain: Domain, parts: ShortcutParts | None = None) -> Facts:
    """Return the facts with their shortcuts derived afresh. Each has the evidence of the value that it copies."""
    shortcuts = domain.shortcuts
    if parts is None:
        parts = pick_shortcut_parts(facts, domain)
    result = [fact for fact in facts if fact.property not in shortcuts]
    if not parts and len(result) == len(facts):
        return facts
    for (record, property_), part in parts.items():
        if originals := facts.get(part, shortcuts[property_].copies):
            result.append(Fact(record, property_, originals[0].value, originals[0].evidence))
    return Facts(result)


def constructed_facts(facts: Facts, domain: Domain) -> list[Fact]:
    """Return the new facts that the domain's derivations construct, sorted. Any with a blank node is left out."""
    constructed = set()
    for query in domain.derivations:
        triples = facts.store.query(query, prefixes=domain.shapes.triples.prefixes)
        assert isinstance(triples, QueryTriples)
        for subject, property_, value in triples:
            is_named = isinstance(subject, NamedNode) and isinstance(value, NamedNode | Literal)
            if is_named and all(fact.value != value for fact in facts.get(subject, property_)):
                constructed.add(Fact(subject, property_, value))
    return sorted(constructed, key=str)


def link_concepts(facts: Facts, domain: Domain) -> Facts:
    """Return the facts with concept links for each node that has none yet. A link quotes the text that it matched."""
    added: list[Fact] = []
    for link in domain.schemes.links:
        texts: dict[NamedNode, list[Fact]] = defaultdict(list)
        for fact in facts:
            if fact.property in link.text_properties and link.class_ in facts.classes(fact.subject):
                texts[fact.subject].append(fact)
        for node, own_texts in texts.items():
            if not facts.get(node, link.property):
                added += _concept_links(link, own_texts)
    return Facts([*facts, *added]) if added else facts


def _concept_links(link: SchemeLink, texts: list[Fact]) -> Iterator[Fact]:
    """Yield one node's links to the concepts that its texts name, or else to the default."""
    sources: dict[NamedNode, Fact] = {}
    for text in texts:
        for concept in link.match(text.value.value):
            sources.setdefault(concept, text)
    if link.default and not sources:
        sources[link.default] = texts[0]
    for concept, (node, _, _, evidence) in sources.items():
        link_evidence = replace(evidence, extractor=link.scheme.iri, reasons=()) if evidence else None
        yield Fact(node, link.property, concept, link_evidence)


def describe_concepts(values: Iterable[Value], domain: Domain) -> dict[NamedNode, list[Fact]]:
    """Return the description of each concept among the values, and of all its ancestors."""
    iris = [value for value in values if isinstance(value, NamedNode)]
    return {
        concept: scheme.description(concept)
        for scheme in domain.schemes
        for iri in iris
        if iri in scheme.broader
        for concept in scheme.lineage(iri)
    }
