"""`Domain`, the one object that holds all that a domain's files declare, and `load_domain`, which returns it."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pyoxigraph import NamedNode

from ontoextract.domain.calibration import Calibrations, compile_calibrations
from ontoextract.domain.crawl_rules import AgentRules, FirstTest, compile_agent, compile_first_tests
from ontoextract.domain.extractors.extraction_rules import ExtractionRules, compile_extraction_rules
from ontoextract.domain.extractors.signal_names import unknown_signals
from ontoextract.domain.folders import DEFAULT_DOMAIN, DomainFolders, locate
from ontoextract.domain.graph.derivations import compile_derivations
from ontoextract.domain.graph.ontology import Ontology
from ontoextract.domain.graph.schemes import Schemes
from ontoextract.domain.graph.shapes import Shapes
from ontoextract.domain.graph.shortcuts import Shortcut, compile_shortcuts
from ontoextract.domain.graph.superproperties import Superproperties, implied_superproperties
from ontoextract.domain.graph.views import Views
from ontoextract.domain.part_cache import PartCache
from ontoextract.domain.stored_queries import StoredQuery, read_stored_query
from ontoextract.errors import KnowledgeWarning
from ontoextract.rdf.namespaces import OA, PROV, RDF, RDFS, SCHEMA, WEB, XSD
from ontoextract.rdf.turtle import Triples

# These modules are imported where their part is compiled, because reading a page does not need them.
if TYPE_CHECKING:
    from ontoextract.domain.graph.identity_rules import IdentityRules
    from ontoextract.domain.graph.merge_rules import MergeRules
    from ontoextract.domain.graph.review_rules import ReviewRules

_COMMON_NAMESPACES = {"oa": OA, "prov": PROV, "rdf": RDF, "rdfs": RDFS, "schema": SCHEMA, "web": WEB, "xsd": XSD}
COMMON_PREFIXES = {prefix: str(namespace) for prefix, namespace in _COMMON_NAMESPACES.items()}


class _DataModel(NamedTuple):
    """The parts that describe the graph. They are compiled together, so every user of one reports the same mistakes."""

    ontology: Ontology
    shapes: Shapes
    prefixes: dict[str, str]
    shortcuts: Mapping[NamedNode, Shortcut]
    derivations: tuple[str, ...]
    schemes: Schemes
    views: Views
    fingerprint: str


@dataclass(frozen=True, eq=False)
class Domain:
    """A compiled, immutable domain. Get one from `load_domain`.

    Each part is compiled on first use, so that a command pays only for what it needs. That first use raises
    `KnowledgeError` if the part has a mistake; call `compile` to find the mistakes before any work starts.
    The parts that are slow to compile are kept between runs, so they must be picklable.
    """

    folders: DomainFolders

    @property
    def name(self) -> str:
        return self.folders.name

    @property
    def reference(self) -> str:
        """The argument with which `load_domain` finds this domain again, from any process or working folder."""
        return self.folders.reference

    def compile(self) -> "Domain":
        """Compile all that is needed to turn a page into claims, and return the domain.

        Call this before changing a store or forking workers: a mistake then stops the work before it starts,
        and the workers inherit the result.
        """
        _ = self.extraction, self._data_model, self.calibrations
        return self

    @property
    def triples(self) -> Triples:
        """The statements of the ontology files, the core's and the imported domains' included."""
        return self._parts.triples

    @cached_property
    def extraction(self) -> ExtractionRules:
        """The concepts, extractors, wrappers and cases."""
        for message in self._parts.get("warnings", self._find_warnings):
            warnings.warn(message, KnowledgeWarning, stacklevel=1)
        return self._parts.get("extraction", lambda: compile_extraction_rules(self.triples, self.folders.ontologies))

    @property
    def ontology(self) -> Ontology:
        return self._data_model.ontology

    @property
    def shapes(self) -> Shapes:
        return self._data_model.shapes

    @property
    def prefixes(self) -> dict[str, str]:
        """The prefixes of the domain's Turtle, and those that every graph uses."""
        return self._data_model.prefixes

    @property
    def shortcuts(self) -> Mapping[NamedNode, Shortcut]:
        """The shortcuts, by property."""
        return self._data_model.shortcuts

    @property
    def derivations(self) -> tuple[str, ...]:
        """The CONSTRUCT queries that add to a record's RDF."""
        return self._data_model.derivations

    @property
    def schemes(self) -> Schemes:
        return self._data_model.schemes

    @property
    def views(self) -> Views:
        return self._data_model.views

    @property
    def fingerprint(self) -> str:
        """A hash that changes whenever the domain's Turtle does. Stores keep it with each reading."""
        return self._data_model.fingerprint

    @cached_property
    def implied_properties(self) -> frozenset[NamedNode]:
        """The super-properties that only repeat other statements of the graph. No record shows them."""
        return frozenset(parent for parents in superproperties_of([self]).values() for parent in parents)

    @cached_property
    def identity(self) -> "IdentityRules":
        """The rules by which records are matched, merged and named."""
        from ontoextract.domain.graph.identity_rules import IdentityRules

        return IdentityRules(self.shapes, self.ontology)

    @cached_property
    def merging(self) -> "MergeRules":
        """The rules by which the values of an entity's pages compete."""
        from ontoextract.domain.graph.merge_rules import MergeRules

        return MergeRules(self.shapes, self.ontology)

    @cached_property
    def review(self) -> "ReviewRules":
        """The rules by which `review` chooses and orders what it lists."""
        from ontoextract.domain.graph.review_rules import ReviewRules

        return ReviewRules(self.shapes.triples, self.ontology)

    @cached_property
    def calibrations(self) -> Calibrations:
        """The models that give values their confidence."""
        return self._parts.get("calibrations", lambda: compile_calibrations(self.triples))

    @cached_property
    def agent(self) -> AgentRules:
        """The rules by which the crawler chooses links."""
        return compile_agent(self.triples, self.extraction, self.prefixes)

    @cached_property
    def first_tests(self) -> tuple[FirstTest, ...]:
        """The prefilter's tests. A page must pass one of them, if there are any."""
        return self._parts.get("first-tests", lambda: compile_first_tests(self.triples))

    @cached_property
    def queries(self) -> Mapping[str, StoredQuery]:
        """The stored queries, by name."""
        return {path.stem: read_stored_query(path) for path in self.folders.query_files()}

    @cached_property
    def _parts(self) -> PartCache:
        return PartCache(self.folders)

    def _find_warnings(self) -> list[str]:
        return [f"{self.triples.short(unknown.owner)} {unknown.message}" for unknown in unknown_signals(self.triples)]

    @cached_property
    def _data_model(self) -> _DataModel:
        return self._parts.get("data-model", self._compile_data_model)

    def _compile_data_model(self) -> _DataModel:
        shape_files = self.folders.shape_files()
        declarations = Triples(shape_files)
        ontology = Ontology(self.triples, declarations)
        contents = (path.read_bytes() for path in (*self.folders.ontology_files(), *shape_files))
        return _DataModel(
            ontology=ontology,
            shapes=Shapes(declarations),
            prefixes=COMMON_PREFIXES | declarations.prefixes | self.triples.prefixes,
            shortcuts=compile_shortcuts(declarations),
            derivations=compile_derivations(declarations),
            schemes=Schemes(declarations, self.triples),
            views=Views(declarations, ontology),
            fingerprint=sha256(b"\0".join(contents)).hexdigest(),
        )


def load_domain(domain: str | Path = DEFAULT_DOMAIN) -> Domain:
    """Return a shipped domain by its name, or a user's by its folder. A process has one `Domain` for each."""
    return _domain_in(locate(domain))


@cache
def _domain_in(folders: DomainFolders) -> Domain:
    return Domain(folders)


def superproperties_of(domains: Sequence[Domain]) -> Superproperties:
    """Return the super-properties that a graph of these domains states along with each property."""
    shapes = [domain.shapes.triples for domain in domains]
    return implied_superproperties([domain.triples for domain in domains], shapes)


def prefixes_of(domains: Iterable[Domain]) -> dict[str, str]:
    """Return the prefixes of all these domains, and those that every graph uses."""
    return COMMON_PREFIXES | {prefix: iri for domain in domains for prefix, iri in domain.prefixes.items()}
