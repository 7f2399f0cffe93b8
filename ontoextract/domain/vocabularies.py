"""The parts of a domain that are published beside its data: its ontologies, SKOS schemes and shapes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from pyoxigraph import NamedNode, Triple

from ontoextract.domain.folders import CORE, RECORD_TERMS, DomainFolders, find_files
from ontoextract.rdf.namespaces import EX, OWL, RDF, RDFS, SH, SKOS
from ontoextract.rdf.turtle import Triples, may_mention

VOCABULARY_PREFIX = "ontology/"
"""The start of every vocabulary's path, which is also the name of its graph under a store's base."""
CLASS_TYPES = (OWL.Class, RDFS.Class)
PROPERTY_TYPES = (OWL.ObjectProperty, OWL.DatatypeProperty, OWL.AnnotationProperty, RDF.Property)


@dataclass(frozen=True)
class Vocabulary:
    """The Turtle files that are published at one path."""

    files: Sequence[Path]

    def read(self) -> Triples:
        return Triples(self.files)

    def public_triples(self) -> list[Triple]:
        """Return the statements, less those that would show a local path, such as the import of a folder."""
        return [triple for triple in self.read() if not any(map(_is_local_file, triple))]


def find_vocabularies(domains: Iterable[DomainFolders]) -> dict[str, Vocabulary]:
    """Return, by path, the vocabularies of the core, of these domains, and of the domains that they extend."""
    lineages = [ancestor for domain in domains for ancestor in domain.lineage]
    files = _core_files() if lineages else {}
    for domain in dict.fromkeys(lineages):
        files[domain.name] = ontology_files(domain)
        for path in find_files([domain.ontologies]):
            if path not in files[domain.name] and _declares_scheme(path):
                files.setdefault(f"{domain.name}/{_path_segment(path)}", []).append(path)
        files.setdefault(f"{domain.name}/shapes", []).extend(filter(_declares_shapes, find_files([domain.shapes])))
    return {VOCABULARY_PREFIX + name: Vocabulary(paths) for name, paths in files.items() if paths}


def graph_name(base: str, path: str) -> NamedNode:
    """Return the name of a vocabulary's graph. The name of a domain's folder may hold what an IRI cannot."""
    return NamedNode(base + quote(path))


def ontology_files(domain: DomainFolders) -> list[Path]:
    """Return the domain's own files that declare terms, or else those of the nearest domain that it extends."""
    return next(filter(None, (term_files(ancestor.ontologies) for ancestor in reversed(domain.lineage))), [])


def term_files(folder: Path) -> list[Path]:
    """Return the files in a folder that declare a class or a property."""
    # Most files hold only extractors, and need no parsing here.
    candidates = (path for path in find_files([folder]) if may_mention(path, "Class", "Property"))
    return [path for path in candidates if _declares_terms(Triples([path]))]


def _core_files() -> dict[str, list[Path]]:
    """Return the files of the core's ontologies, by name. A file with no header is part of the extraction ontology."""
    files: dict[str, list[Path]] = {}
    for path in (*term_files(CORE), RECORD_TERMS):
        files.setdefault(path.stem if Triples([path]).instances(OWL.Ontology) else "extraction", []).append(path)
    return files


def _declares_terms(triples: Triples) -> bool:
    terms = {term for type_ in (*CLASS_TYPES, *PROPERTY_TYPES) for term in triples.instances(type_)}
    return not terms.issubset(triples.instances(EX.Hint))


def _declares_scheme(path: Path) -> bool:
    return may_mention(path, "ConceptScheme") and bool(Triples([path]).instances(SKOS.ConceptScheme))


def _declares_shapes(path: Path) -> bool:
    return may_mention(path, str(SH)) and any(predicate in SH for _, predicate, _ in Triples([path]).statements())


def _path_segment(path: Path) -> str:
    """Return a file's name as one segment of a path. A dot in it would be taken for the start of an extension."""
    return "".join(character if character.isalnum() else "-" for character in path.stem)


def _is_local_file(term: object) -> bool:
    return isinstance(term, NamedNode) and term.value.startswith("file:")
