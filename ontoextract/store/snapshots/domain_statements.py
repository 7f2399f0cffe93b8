"""What a snapshot takes from the store's domains: the vocabularies' graphs, and the implied super-properties.

Neither is in the ledger. They are added as the graph is built, so they cost a page no time in its transaction.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256

from pyoxigraph import BlankNode, NamedNode, Quad, Store

from ontoextract.domain.domain import load_domain, superproperties_of
from ontoextract.domain.vocabularies import find_vocabularies, graph_name
from ontoextract.errors import KnowledgeError


class DomainStatements:
    """The statements that some domains add to a store's graph."""

    def __init__(self, references: Iterable[str]) -> None:
        domains = []
        for reference in references:
            # A store must stay writable when its domain has moved or is broken: `rebuild` is what mends that.
            with suppress(KnowledgeError):
                domain = load_domain(reference)
                _ = domain.shapes, find_vocabularies([domain.folders])
                domains.append(domain)
        self._vocabularies = find_vocabularies(domain.folders for domain in domains)
        self.hints = frozenset(hint for domain in domains for hint in domain.ontology.hints)
        """The properties that stay in the ledger."""
        self._implied = superproperties_of(domains)
        self._implied_as_text = {str(property_): parents for property_, parents in self._implied.items()}
        self._implying: dict[NamedNode, list[NamedNode]] = {}
        for property_, parents in self._implied.items():
            for parent in parents:
                self._implying.setdefault(parent, []).append(property_)
        digest = sha256(repr((self._implied, list(self._vocabularies), sorted(map(str, self.hints)))).encode())
        for vocabulary in self._vocabularies.values():
            digest.update(b"".join(path.read_bytes() for path in vocabulary.files))
        self.digest = digest.hexdigest()
        """Changes whenever the statements do."""

    def vocabulary_quads(self, base: str) -> Iterator[Quad]:
        """Yield the vocabularies' graphs. Blank nodes are numbered, so that a graph that is built again is equal."""
        numbered: dict[BlankNode, BlankNode] = defaultdict(lambda: BlankNode(f"v{len(numbered)}"))
        for path, vocabulary in self._vocabularies.items():
            graph = graph_name(base, path)
            for triple in vocabulary.public_triples():
                subject = numbered[triple.subject] if isinstance(triple.subject, BlankNode) else triple.subject
                value = numbered[triple.object] if isinstance(triple.object, BlankNode) else triple.object
                yield Quad(subject, triple.predicate, value, graph)

    def with_implied(self, description: str) -> str:
        """Return a description, which is Turtle with one statement a line, and the statements that it implies."""
        if not any(property_ in description for property_ in self._implied_as_text):
            return description
        lines = [description]
        for line in filter(None, description.split("\n")):
            subject, property_, rest = line.split(" ", 2)
            lines += (f"{subject} {parent} {rest}\n" for parent in self._implied_as_text.get(property_, ()))
        return "".join(lines)

    def remove(self, graph: Store, quad: Quad) -> None:
        """Remove a statement, and those that only it implies."""
        graph.remove(quad)
        for parent in self._implied.get(quad.predicate, ()):
            stated = (child for child in self._implying[parent] if child not in self._implying)
            if not any(Quad(quad.subject, child, quad.object) in graph for child in stated):
                graph.remove(Quad(quad.subject, parent, quad.object))
