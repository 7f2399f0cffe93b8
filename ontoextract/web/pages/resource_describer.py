"""Describes each resource of a site: as RDF statements, and as the variables of its HTML page."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

from pyoxigraph import Literal, NamedNode

from ontoextract.claims.provenance import Statement, claimed_facts, statements_of
from ontoextract.claims.record_views import RecordField, record_fields
from ontoextract.domain.domain import superproperties_of
from ontoextract.domain.graph.superproperties import Superproperties
from ontoextract.domain.vocabularies import VOCABULARY_PREFIX
from ontoextract.rdf.facts import Fact, Facts, Value
from ontoextract.rdf.namespaces import PROV, RDF, RDFS, SCHEMA, SKOS, WEB, local_name
from ontoextract.web.pages.ontology_reference import in_english
from ontoextract.web.pages.rendering import TemplateContext
from ontoextract.web.pages.site_data import SiteData
from ontoextract.web.pages.source_summary import SourceSummary, summarise_source

MAX_VALUES_PER_ROW = 200
_VALUES_IN_RECORD_LINK = 5
_MAX_CACHED_NAMES = 10_000
_RESOURCE_PATH = re.compile(r"[\w-]+(?:/[\w-]+)*", re.ASCII)
_NAME_PROPERTIES = (SCHEMA.name, SKOS.prefLabel, RDFS.label)
_IN_SOURCE_SUMMARY = (WEB.describes, SCHEMA.url, PROV.generatedAtTime)


@dataclass(frozen=True)
class DisplayTerm:
    """An RDF term as a page shows it: a text, which links to `iri` if there is one."""

    text: str
    iri: str | None = None


@dataclass(frozen=True)
class PropertyRow:
    """A row of a page's table: one property with its values."""

    property: DisplayTerm
    values: list[DisplayTerm]
    omitted: int
    """The number of further values, which are not shown."""


class ResourceDescriber:
    """Describes the resources of one snapshot. A resource is a source, a record, or any other node with statements."""

    def __init__(self, data: SiteData) -> None:
        self._data = data
        self._names = lru_cache(_MAX_CACHED_NAMES)(self._read_names)

    def is_source(self, path: str) -> bool:
        """Return whether the path is that of a named graph, other than a vocabulary's."""
        if path.startswith(VOCABULARY_PREFIX) or not _RESOURCE_PATH.fullmatch(path):
            return False
        return self._data.graph.contains_named_graph(self._data.node(path))

    def statements(self, path: str) -> list[Statement]:
        """Return the description of a resource, which is empty if there is no such resource.

        For a source it is the whole graph. For a node it is the statements about the node and about the parts below
        its path, and those that point to it.
        """
        if not _RESOURCE_PATH.fullmatch(path):
            return []
        data, node = self._data, self._data.node(path)
        if self.is_source(path):
            return statements_of(data.graph.quads_for_pattern(None, None, None, node))
        own = data.statements_about(node)
        if not own:
            return []
        statements = list(own)
        for _, _, value in own:
            if isinstance(value, NamedNode) and value.value.startswith((f"{node.value}/", f"{node.value}#")):
                statements += data.statements_about(value)
        return statements + data.statements_pointing_to(node)

    def with_names(self, statements: list[Statement]) -> list[Statement]:
        """Return the statements, and the names of the resources that they link. Classes and claims are left unnamed."""
        links = (statement for statement in statements if statement[1] not in (RDF.type, PROV.wasDerivedFrom))
        nodes = {node for subject, _, value in links for node in (subject, value) if isinstance(node, NamedNode)}
        return statements + [name for node in nodes for name in self._names(node)]

    def _read_names(self, node: NamedNode) -> list[Statement]:
        """Return a node's names in the default graph or, for a term such as a kind of deadline, in its ontology."""
        names: list[Statement] = []
        for property_ in _NAME_PROPERTIES:
            declared = (name for domain in self._data.domains for name in domain.triples.objects(node, property_))
            values = (*self._data.values(node, property_), *declared)
            names += ((node, property_, name) for name in values if isinstance(name, Literal))
        return names

    def without_implied(self, statements: list[Statement]) -> list[Statement]:
        """Leave out the super-properties of links that a page shows anyway."""
        implied = {
            (subject, parent, value)
            for subject, property_, value in statements
            for parent in self._superproperties.get(property_, ())
        }
        return [statement for statement in statements if statement not in implied]

    @cached_property
    def _superproperties(self) -> Superproperties:
        return superproperties_of(self._data.domains)

    def title(self, node: NamedNode) -> str:
        """Return a node's name, or else the values that its class declares as its summary."""
        for property_ in _NAME_PROPERTIES:
            if name := next(self._data.values(node, property_), None):
                return name.value
        classes = tuple(self._data.values(node, RDF.type))
        texts: list[str] = []
        for domain in self._data.domains:
            for comparator in domain.identity.for_classes(classes).summary:
                texts += map(domain.ontology.plain, self._follow(node, comparator.path))
        return ", ".join(dict.fromkeys(texts))

    @cached_property
    def record_links(self) -> list[DisplayTerm]:
        """A link to each record, with the record's first plain values as its text."""
        links = []
        for domain, records in self._data.records.items():
            for node in records.entities:
                fields = record_fields(records.facts(node), node, domain)[1:]  # The first is the type.
                texts = [str(field.values[0].value) for field in fields if field.values[0].value is not None]
                links.append(DisplayTerm(" · ".join(texts[:_VALUES_IN_RECORD_LINK]) or node.value, node.value))
        return links

    def fields_of_record(self, path: str) -> Sequence[RecordField] | None:
        """Return a record's values with their evidence, or None if the path is not a record's."""
        node = self._data.node(path)
        for domain, records in self._data.records.items():
            if node in records.entities:
                return record_fields(records.facts(node), node, domain)
        return None

    def record_context(self, path: str, statements: list[Statement], fields: Sequence[RecordField]) -> TemplateContext:
        """Return the variables of `record.html`."""
        changes = [change for change in reversed(self._data.changes(path)) if change.field]
        sources = self._sources(self._data.node(path))
        return self._node_context(path, statements) | {"fields": fields, "changes": changes, "sources": sources}

    def resource_context(self, path: str, statements: list[Statement]) -> TemplateContext:
        """Return the variables of `resource.html`. `sources` is a function, because not every page lists them."""
        node = self._data.node(path)
        own = ((property_, value) for subject, property_, value in statements if subject == node)
        rows = self._rows(pair for pair in own if pair[0] != PROV.wasDerivedFrom)
        return self._node_context(path, statements) | {"rows": rows, "sources": partial(self._sources, node)}

    def source_context(self, path: str) -> TemplateContext:
        """Return the variables of `source.html`."""
        node = self._data.node(path)
        facts = claimed_facts(self._data.graph.quads_for_pattern(None, None, None, node))
        in_page_order = sorted(facts, key=lambda fact: (fact.evidence.start if fact.evidence else 0, str(fact[:3])))
        claims = [
            (self._property_label(fact.property), self.display(fact.value), fact.evidence)
            for fact in in_page_order
            if fact.evidence
        ]
        records = []
        for fact in facts.get(node, WEB.describes):
            if isinstance(fact.value, NamedNode):
                records += [self.display(subject) for subject, _, _ in self._data.statements_pointing_to(fact.value)]
        rows = self._rows(
            (fact.property, fact.value) for fact in facts.all_about(node) if fact.property not in _IN_SOURCE_SUMMARY
        )
        source = summarise_source(self._data, node)
        return {"path": path, "source": source, "rows": rows, "claims": claims, "records": records}

    def _node_context(self, path: str, statements: list[Statement]) -> TemplateContext:
        node = self._data.node(path)
        own = Facts(Fact(*statement) for statement in statements if statement[0] == node)
        incoming = (
            (property_, subject)
            for subject, property_, value in statements
            if value == node and property_ != WEB.assesses
        )
        return {
            "path": path,
            "title": self.title(node) or path,
            "class_name": self._class_name(own.classes(node)),
            "incoming": self._rows(incoming),
        }

    def _sources(self, node: NamedNode) -> list[SourceSummary]:
        """Return the sources from which a node was derived, the latest first."""
        graphs = sorted({claim.value.partition("#")[0] for claim in self._data.values(node, PROV.wasDerivedFrom)})
        sources = [summarise_source(self._data, NamedNode(graph)) for graph in graphs]
        return sorted(sorted(sources, key=lambda source: source.title), key=lambda source: source.date, reverse=True)

    def _follow(self, node: NamedNode, path: Iterable[NamedNode]) -> list[Value]:
        """Return the values at the end of a chain of properties."""
        values: list[Value] = [node]
        for property_ in path:
            subjects = [value for value in values if isinstance(value, NamedNode)]
            values = [value for subject in subjects for value in self._data.values(subject, property_)]
        return values

    def _rows(self, pairs: Iterable[tuple[NamedNode, Value]]) -> list[PropertyRow]:
        """Group pairs of a property and a value into rows. Rows and values are sorted by their text."""
        values_by_property: dict[NamedNode, list[Value]] = defaultdict(list)
        for property_, value in pairs:
            values_by_property[property_].append(value)
        rows = []
        for property_, values in values_by_property.items():
            shown = [self.display(value) for value in sorted(values, key=str)[:MAX_VALUES_PER_ROW]]
            shown.sort(key=lambda term: term.text.casefold())
            heading = DisplayTerm(self._property_label(property_), property_.value)
            rows.append(PropertyRow(heading, shown, omitted=len(values) - len(shown)))
        return sorted(rows, key=lambda row: row.property.text.casefold())

    def display(self, value: Value) -> DisplayTerm:
        """Return a value as a page shows it: a node by its name, with its IRI."""
        if isinstance(value, Literal):
            return DisplayTerm(value.value)
        path = self._data.path(value)
        if path is None:
            concept_name = in_english(self._data.values(value, SKOS.prefLabel))
            return DisplayTerm(concept_name or self._prefixed_name(value), value.value)
        return DisplayTerm(self.title(value) or path or value.value, value.value)

    def _class_name(self, classes: list[Value]) -> str:
        for domain in self._data.domains:
            class_ = domain.ontology.most_specific(classes)
            if isinstance(class_, NamedNode) and domain.ontology.triples.about(class_):
                return domain.ontology.label(class_).capitalize()
        return ""

    def _property_label(self, property_: NamedNode) -> str:
        fallback = local_name(property_)
        labels = (domain.ontology.label(property_) for domain in self._data.domains)
        return next((label for label in labels if label != fallback), fallback)

    def _prefixed_name(self, node: NamedNode) -> str:
        for prefix, namespace in self._data.prefixes.items():
            if node.value.startswith(namespace):
                return f"{prefix}:{node.value.removeprefix(namespace)}"
        return node.value
