"""Where a domain's files are, with those of the domains that it extends or reuses."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote, urlsplit

from pyoxigraph import NamedNode

from ontoextract.common.decoding import decode
from ontoextract.errors import KnowledgeError
from ontoextract.rdf.namespaces import EX, OWL, RDF
from ontoextract.rdf.turtle import Term, Triples

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the knowledge inside the package; a checkout keeps it beside the package.
SHIPPED = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent
CORE = SHIPPED / "ontologies" / "core"
RECORD_TERMS = SHIPPED / "shapes" / "record.ttl"
DEFAULT_DOMAIN = "science"
OUR_ADDRESS = "https://w3id.org/ontoextract/"
"""A shipped domain's ontology IRI is this and its name."""


@dataclass(frozen=True)
class DomainFolders:
    name: str
    reference: str
    """What finds this domain again from any working folder: a shipped domain's name, or an absolute path."""
    ontologies: Path
    shapes: Path
    queries: Path

    @cached_property
    def lineage(self) -> "tuple[DomainFolders, ...]":
        """The domains that it extends, directly or not, each after those that it imports. Then itself."""
        return tuple(_closure(self, (OWL.imports,), set()))

    @cached_property
    def reused(self) -> "tuple[DomainFolders, ...]":
        """The domains from which it takes only the finders that it names."""
        return tuple(it for it in _closure(self, (EX.reuses, OWL.imports), set()) if it not in self.lineage)

    @property
    def import_iri(self) -> str:
        """By which another domain imports it."""
        return OUR_ADDRESS + self.name if self.reference == self.name else Path(self.reference).as_uri()

    def read_ontologies(self) -> Triples:
        """All that the ontology files say, but of a reused domain only what is drawn on."""
        own = Triples([*_files([CORE]), *_files(it.ontologies for it in self.lineage)])
        return with_reused(own, Triples(_files(it.ontologies for it in self.reused))) if self.reused else own

    def ontology_files(self) -> list[Path]:
        """The core's Turtle, then that of the domains that it builds on, then its own."""
        return _files([CORE, *(it.ontologies for it in (*self.reused, *self.lineage))])

    def own_files(self) -> list[Path]:
        return _files([self.ontologies, self.shapes])

    def shape_files(self) -> list[Path]:
        return _files(it.shapes for it in self.lineage)

    def query_files(self) -> list[Path]:
        """An extension's query replaces an imported one of the same name."""
        return list({path.stem: path for path in _files((it.queries for it in self.lineage), "*.rq")}.values())


def _files(folders: Iterable[Path], pattern: str = "*.ttl") -> list[Path]:
    """Without hidden ones, such as an editor's locks and the ._ files of macOS."""
    return [path for folder in folders for path in sorted(folder.rglob(pattern)) if not path.name.startswith(".")]


def _closure(domain: DomainFolders, links: tuple[NamedNode, ...], seen: set[DomainFolders]) -> Iterator[DomainFolders]:
    seen.add(domain)
    headers = _mentioning(_files([domain.ontologies]), "imports", "reuses")
    for link in links:
        for subject in headers.subjects(link):
            for target in headers.objects(subject, link):
                other = resolve_import(domain, target, link)
                if isinstance(other, str):
                    raise headers.mistake(subject, f"has {headers.short(link)} {target}, {other}")
                if other and other not in seen:
                    yield from _closure(other, links, seen)
    yield domain


def _mentioning(paths: Iterable[Path], *words: str) -> Triples:
    """Few files hold an ontology's header, and the others need no parsing here."""

    def mentions(path: Path) -> bool:
        try:
            return any(map(decode(path.read_bytes()).__contains__, words))
        except OSError:
            return True  # so that Triples names the cause

    return Triples(filter(mentions, paths))


def resolve_import(domain: DomainFolders, target: Term, link: NamedNode) -> DomainFolders | str | None:
    """The domain that is meant, or why there is none. None for an ontology that is no domain."""
    if not isinstance(target, NamedNode):
        return "which must be written in <angle brackets>"
    if target.value.startswith("file:"):
        path = Path(unquote(urlsplit(target.value).path)).resolve()
        if (path / "ontologies").is_dir():
            return locate(path)
        is_own = path.is_file() and path.is_relative_to(domain.ontologies.resolve())
        return None if is_own else "which is no folder that holds ontologies/: a path starts at the file that gives it"
    name, _, version = target.value.removeprefix(OUR_ADDRESS).rstrip("#/").partition("/")
    if target.value.startswith(OUR_ADDRESS) and name in shipped_domains() and not version.strip("0123456789."):
        return locate(name)
    if link == OWL.imports and (not target.value.startswith(OUR_ADDRESS) or is_at_hand(target, domain)):
        return None
    shipped = ", ".join(f"<{OUR_ADDRESS}{name}>" for name in shipped_domains())
    return f"which is no domain: give one of {shipped}, or the path to a folder"


def is_at_hand(ontology: NamedNode, domain: DomainFolders) -> bool:
    """Whether the core or the domain's own files hold this ontology."""
    headers = _mentioning([*_files([CORE, domain.ontologies]), RECORD_TERMS], "Ontology")
    return ontology in headers.instances(OWL.Ontology) or bool(headers.subjects(OWL.versionIRI, ontology))


def shipped_domains() -> list[str]:
    return sorted(folder.name for folder in (SHIPPED / "shapes").iterdir() if folder.is_dir())


def locate(domain: str | Path) -> DomainFolders:
    """Find a shipped domain by name, or a user's by its folder."""
    if isinstance(domain, str) and domain in shipped_domains():
        return DomainFolders(domain, domain, *(SHIPPED / part / domain for part in ("ontologies", "shapes", "queries")))
    folder = Path(domain).resolve()
    if not (folder / "ontologies").is_dir():
        raise KnowledgeError(
            f"no domain '{domain}': give one of {', '.join(shipped_domains())}, "
            "or a folder that holds ontologies/, shapes/ and queries/"
        )
    return DomainFolders(folder.name, str(folder), folder / "ontologies", folder / "shapes", folder / "queries")


_NEVER_TAKEN = {EX.Wrapper, EX.SiteWrapper, EX.Case, EX.Field, EX.InformationExtractor, EX.Rule, OWL.Ontology}


def with_reused(own: Triples, offered: Triples) -> Triples:
    """What is taken comes first, so that the domain's own statements override it."""
    waiting: list[Term] = [
        term for statements in own.written.values() for subject, _, value in statements for term in (subject, value)
    ]
    taken: set[Term] = set()
    while waiting:
        term = waiting.pop()
        if term not in taken and _NEVER_TAKEN.isdisjoint(offered.objects(term, RDF.type)):
            taken.add(term)
            waiting += (value for values in offered.about(term).values() for value in values)

    joined = Triples(())
    joined.prefixes = offered.prefixes | own.prefixes
    for path, statements in offered.written.items():
        joined.add(path, [triple for triple in statements if triple.subject in taken])
    for path, statements in own.written.items():
        joined.add(path, statements)
    return joined
