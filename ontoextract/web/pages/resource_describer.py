"""What is told of each resource of a publication: as statements, and as the values of its page."""

import re
from functools import cached_property

from pyoxigraph import NamedNode

from ontoextract.claims.provenance import Statement, claimed_facts, statements_of
from ontoextract.claims.record_views import RecordField, record_fields
from ontoextract.rdf.facts import Fact, Facts
from ontoextract.rdf.namespaces import PROV, SCHEMA, WEB
from ontoextract.web.pages.site_data import SiteData
from ontoextract.web.pages.terms import Terms

_PATH = re.compile(r"[\w-]+(?:/[\w-]+)*", re.ASCII)


class Resources:
    def __init__(self, publication: SiteData, terms: Terms) -> None:
        self.publication, self.terms = publication, terms

    @cached_property
    def record_titles(self) -> list[tuple[str, str]]:
        titles = []
        for domain, records in self.publication.records.items():
            for node in records.entities:
                entries = record_fields(records.facts(node), node, domain)
                values = [str(entry.values[0].value) for entry in entries[1:] if entry.values[0].value is not None]
                titles.append((" · ".join(values[:5]) or node.value, node.value))
        return titles

    def is_source(self, path: str) -> bool:
        return bool(_PATH.fullmatch(path)) and self.publication.graph.contains_named_graph(self.publication.node(path))

    def description(self, path: str) -> list[Statement]:
        """A source's whole graph; or what is said of a node and of the parts below it, and what points to it."""
        publication = self.publication
        if not _PATH.fullmatch(path):
            return []
        node = publication.node(path)
        if self.is_source(path):
            return statements_of(publication.graph.quads_for_pattern(None, None, None, node))
        own = publication.about(node)
        parts = [it for _, _, it in own if isinstance(it, NamedNode) and it.value.startswith(f"{node.value}/")]
        return own and [*own, *(it for part in parts for it in publication.about(part)), *publication.pointing_to(node)]

    def node_values(self, path: str, statements: list[Statement]) -> dict[str, object]:
        node, terms = self.publication.node(path), self.terms
        own = Facts(Fact(*statement) for statement in statements if statement[0] == node)
        return {
            "path": path,
            "title": terms.title(node) or path,
            "kind": terms.class_name(own, node),
            "inverse": terms.rows((statement for statement in statements if statement[2] == node), are_inverse=True),
        }

    def record_values(self, path: str, entries: tuple[RecordField, ...]) -> dict[str, object]:
        node = self.publication.node(path)
        changes = [change for change in reversed(self.publication.changes(path)) if change.field]
        return {"entries": entries, "changes": changes, "sources": self._sources(node)}

    def source_values(self, path: str) -> dict[str, object]:
        node, terms = self.publication.node(path), self.terms
        facts = claimed_facts(self.publication.graph.quads_for_pattern(None, None, None, node))
        claims = [
            (terms.label(fact.property), terms.show(fact.value), fact.evidence)
            for fact in sorted(facts, key=lambda fact: (fact.evidence.start if fact.evidence else 0, str(fact[:3])))
            if fact.evidence
        ]
        pointing = (
            self.publication.pointing_to(it.value)
            for it in facts.get(node, WEB.describes)
            if isinstance(it.value, NamedNode)
        )
        records = [terms.show(subject) for statements in pointing for subject, _, _ in statements]
        rows = terms.rows(fact[:3] for fact in facts.all_about(node) if fact.property != WEB.describes)
        return {"path": path, "rows": rows, "claims": claims, "records": records}

    def _sources(self, node: NamedNode) -> list[tuple[str | None, str | None]]:
        """The path of each one's graph, and its address."""
        publication, found = self.publication, []
        for claim in sorted(value.value for value in publication.values(node, PROV.wasDerivedFrom)):
            graph = NamedNode(claim.partition("#")[0])
            address = next(publication.values(graph, SCHEMA.url, graph), None)
            found.append((publication.path(graph), address.value if address else None))
        return found
