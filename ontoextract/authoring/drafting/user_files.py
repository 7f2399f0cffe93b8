"""Read a user's ontologies and shapes, in any RDF syntax, and copy them into a domain."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, starmap
from pathlib import Path

from pyoxigraph import NamedNode, RdfFormat, Triple, serialize

from ontoextract.domain.vocabularies import CLASS_TYPES, PROPERTY_TYPES
from ontoextract.errors import KnowledgeError, SourceError
from ontoextract.rdf.namespaces import RDF, RDFS, SCHEMA, SH, SKOS
from ontoextract.rdf.serialization import read_rdf
from ontoextract.rdf.turtle import Statement, Triples

_SCHEMA_ORG = (str(SCHEMA), str(SCHEMA).replace("https:", "http:"))
_ONTOLOGY_TYPES = {*CLASS_TYPES, *PROPERTY_TYPES, SKOS.Concept}


@dataclass(frozen=True)
class UserFile:
    path: Path
    statements: Sequence[Triple]
    prefixes: dict[str, str]
    is_turtle: bool

    @property
    def has_shapes(self) -> bool:
        return any(statement.predicate in SH for statement in self.statements)

    @property
    def folders(self) -> list[str]:
        """The folders of a domain that need it: a file with both terms and shapes is in two."""
        has_terms = any(
            predicate in (RDFS.subClassOf, RDFS.range) or (predicate == RDF.type and value in _ONTOLOGY_TYPES)
            for _, predicate, value in self.statements
        )
        return ["ontologies"] * (has_terms or not self.has_shapes) + ["shapes"] * self.has_shapes


def read_user_file(path: Path) -> UserFile:
    try:
        turtle = Triples([path])
        if statements := list(starmap(Triple, turtle.written[path])):
            return UserFile(path, statements, turtle.prefixes, is_turtle=True)
    except KnowledgeError:
        pass  # It is in another syntax, or else the general reader names the mistake.
    quads = read_rdf(path)
    if isinstance(quads, SourceError):
        raise KnowledgeError(str(quads))
    return UserFile(path, [quad.triple for quad in quads], {}, is_turtle=False)


def merged(files: Sequence[UserFile]) -> Triples:
    """Return all statements, with schema.org's two addresses as one: that of the shapes, or else of the first file."""
    ordered = sorted(files, key=lambda file: not file.has_shapes)
    terms = (term for file in ordered for statement in file.statements for term in statement)
    used = next((iri for term in terms for iri in _SCHEMA_ORG if _starts_with(term, iri)), _SCHEMA_ORG[0])
    (other,) = set(_SCHEMA_ORG) - {used}
    triples = Triples(())
    for file in files:
        triples.prefixes |= {name: used if iri == other else iri for name, iri in file.prefixes.items()}
        triples.add(file.path, [_moved(statement, other, used) for statement in file.statements])
    if used not in triples.prefixes.values():
        triples.prefixes.setdefault("schema", used)
    return triples


def _starts_with(term: object, namespace: str) -> bool:
    return isinstance(term, NamedNode) and term.value.startswith(namespace)


def _moved(statement: Triple, old: str, new: str) -> Statement:
    def move(iri: NamedNode) -> NamedNode:
        return NamedNode(new + iri.value.removeprefix(old)) if iri.value.startswith(old) else iri

    subject, predicate, value = statement
    return (
        move(subject) if isinstance(subject, NamedNode) else subject,
        move(predicate),
        move(value) if isinstance(value, NamedNode) else value,
    )


def copy_files(files: Sequence[UserFile], domain: Path) -> None:
    """Copy each file as it is. A domain reads only `.ttl` files, so any other gets its statements in one beside it."""
    for file in files:
        for folder in file.folders:
            copy = next(_free_paths(domain / folder, file.path))
            shutil.copyfile(file.path, copy)
            # Relative IRIs would mean something else in the copy.
            is_local = any(_starts_with(term, "file:") for statement in file.statements for term in statement)
            if copy.suffix == ".ttl" and (is_local or not file.is_turtle):
                copy = copy.rename(copy.with_suffix(".ttl.orig"))
            if copy.suffix != ".ttl":
                turtle = next(_free_paths(domain / folder, file.path.with_suffix(".ttl")))
                serialize(file.statements, turtle, RdfFormat.TURTLE, prefixes=file.prefixes)


def _free_paths(folder: Path, like: Path) -> Iterator[Path]:
    stem = like.stem.lstrip(".")
    paths = (folder / f"{stem}{f'-{number}' if number > 1 else ''}{like.suffix}" for number in count(1))
    return (path for path in paths if not path.exists())
