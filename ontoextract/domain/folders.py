"""Find a domain's files, and those of the domains that it extends or reuses."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote, urlsplit

from pyoxigraph import NamedNode

from ontoextract.common.shipped import SHIPPED as SHIPPED
from ontoextract.errors import KnowledgeError
from ontoextract.rdf.namespaces import DATA, DRAFT, EX, OWL, RDF
from ontoextract.rdf.turtle import Term, Triples, may_mention

CORE = SHIPPED / "ontologies" / "core"
LIBRARY = CORE / "data.ttl"
"""The ready-made data extractors. Their words are in the folder of the same name."""
RECORD_TERMS = SHIPPED / "shapes" / "record.ttl"
DEFAULT_DOMAIN = "science"
OUR_ADDRESS = "https://w3id.org/ontoextract/"
"""A shipped domain's ontology IRI is this followed by its name."""

_TEMPORARY_PREFIX = "ontoextract-temporary-domain-"
_NEVER_REUSED = {EX.Wrapper, EX.SiteWrapper, EX.Case, EX.Field, EX.InformationExtractor, EX.Rule, OWL.Ontology}
"""`ex:reuses` takes definitions only, and nothing that would read a page by itself."""


@dataclass(frozen=True)
class DomainFolders:
    """Where one domain's files are. Code outside this package reaches it as `Domain.folders`."""

    name: str
    reference: str
    """A shipped domain's name, or the absolute path of a user's domain."""
    ontologies: Path
    shapes: Path
    queries: Path

    @cached_property
    def lineage(self) -> "tuple[DomainFolders, ...]":
        """The domains that this one extends, directly or not, and then itself. Each comes after its imports."""
        return tuple(_linked_domains(self, (OWL.imports,), set()))

    @cached_property
    def reused(self) -> "tuple[DomainFolders, ...]":
        """The domains from which this one takes only the finders that it names."""
        linked = _linked_domains(self, (EX.reuses, OWL.imports), set())
        return tuple(domain for domain in linked if domain not in self.lineage)

    @property
    def import_iri(self) -> str:
        """The IRI by which another domain imports this one."""
        return OUR_ADDRESS + self.name if self.reference == self.name else Path(self.reference).as_uri()

    @property
    def is_temporary(self) -> bool:
        """Whether it is in a `temporary_folder`. A worker has only the path to tell that by."""
        return any(part.startswith(_TEMPORARY_PREFIX) for part in self.ontologies.parts)

    def read_ontologies(self) -> Triples:
        """Return the statements of the core and the lineage, and what they name in the library or reused domains."""
        library = [LIBRARY, *find_files([LIBRARY.with_suffix("")])]
        lineage = find_files(domain.ontologies for domain in self.lineage)
        reusable = find_files(domain.ontologies for domain in self.reused)
        if any(may_mention(path, str(DATA), str(DRAFT)) for path in (*lineage, *reusable)):
            reusable = library + reusable
        own = Triples([*(path for path in find_files([CORE]) if path not in library), *lineage])
        return _add_reused(own, Triples(reusable)) if reusable else own

    def ontology_files(self) -> list[Path]:
        """Return the core's Turtle files, then those of the domains that this one builds on, then its own."""
        return find_files([CORE, *(domain.ontologies for domain in (*self.reused, *self.lineage))])

    def own_files(self) -> list[Path]:
        """Return the Turtle files of this domain alone."""
        return find_files([self.ontologies, self.shapes])

    def shape_files(self) -> list[Path]:
        return find_files(domain.shapes for domain in self.lineage)

    def query_files(self) -> list[Path]:
        """Return the lineage's query files. An extension's query replaces an imported one of the same name."""
        paths = find_files((domain.queries for domain in self.lineage), "*.rq")
        return list({path.stem: path for path in paths}.values())


def temporary_folder() -> TemporaryDirectory[str]:
    """Return a folder for domains that no later run will load."""
    return TemporaryDirectory(prefix=_TEMPORARY_PREFIX)


def shipped_domains() -> list[str]:
    return sorted(folder.name for folder in (SHIPPED / "shapes").iterdir() if folder.is_dir())


def locate(domain: str | Path) -> DomainFolders:
    """Find a shipped domain by its name, or a user's by its folder."""
    if isinstance(domain, str) and domain in shipped_domains():
        return DomainFolders(domain, domain, *(SHIPPED / part / domain for part in ("ontologies", "shapes", "queries")))
    folder = Path(domain).resolve()
    if not (folder / "ontologies").is_dir():
        raise KnowledgeError(
            f"no domain '{domain}': give one of {', '.join(shipped_domains())}, "
            "or a folder that holds ontologies/, shapes/ and queries/"
        )
    return DomainFolders(folder.name, str(folder), folder / "ontologies", folder / "shapes", folder / "queries")


def resolve_import(domain: DomainFolders, target: Term, link: NamedNode) -> DomainFolders | str | None:
    """Return the domain that an `owl:imports` or `ex:reuses` statement in `domain` names.

    Return None if the target is an ordinary ontology, and the end of an error message if it is invalid.
    """
    if not isinstance(target, NamedNode):
        return "which must be written in <angle brackets>"
    if target.value.startswith("file:"):
        path = Path(unquote(urlsplit(target.value).path)).resolve()
        if (path / "ontologies").is_dir():
            return locate(path)
        if path.is_file() and path.is_relative_to(domain.ontologies.resolve()):
            return None
        return "which is not a folder that holds ontologies/: a path is relative to the file that gives it"
    is_ours = target.value.startswith(OUR_ADDRESS)
    name, _, version = target.value.removeprefix(OUR_ADDRESS).rstrip("#/").partition("/")
    if is_ours and name in shipped_domains() and not version.strip("0123456789."):
        return locate(name)
    if link == OWL.imports and (not is_ours or is_at_hand(target, domain)):
        return None
    shipped = ", ".join(f"<{OUR_ADDRESS}{name}>" for name in shipped_domains())
    return f"which is not a domain: give one of {shipped}, or the path to a folder"


def is_at_hand(ontology: NamedNode, domain: DomainFolders) -> bool:
    """Return whether the core or the domain's own files hold this ontology."""
    paths = [*find_files([CORE, domain.ontologies]), RECORD_TERMS]
    headers = Triples(path for path in paths if may_mention(path, "Ontology"))
    is_version = any(headers.subjects(link, ontology) for link in (OWL.versionIRI, OWL.priorVersion))
    return is_version or ontology in headers.instances(OWL.Ontology)


def find_files(folders: Iterable[Path], pattern: str = "*.ttl") -> list[Path]:
    """Return the matching files at any depth, except hidden ones such as an editor's locks and macOS's ._ files."""
    return [path for folder in folders for path in sorted(folder.rglob(pattern)) if not path.name.startswith(".")]


def _linked_domains(
    domain: DomainFolders, links: tuple[NamedNode, ...], seen: set[DomainFolders]
) -> Iterator[DomainFolders]:
    """Yield the domains that are reached through these properties, depth first, and then `domain` itself."""
    seen.add(domain)
    headers = Triples(path for path in find_files([domain.ontologies]) if may_mention(path, "imports", "reuses"))
    for link in links:
        for subject in headers.subjects(link):
            for target in headers.objects(subject, link):
                other = resolve_import(domain, target, link)
                if isinstance(other, str):
                    raise headers.mistake(subject, f"has {headers.short(link)} {target}, {other}")
                if other and other not in seen:
                    yield from _linked_domains(other, links, seen)
    yield domain


def _add_reused(own: Triples, reusable: Triples) -> Triples:
    """Return `own` with the definitions in `reusable` that it names, directly or through other definitions."""
    pending: list[Term] = []
    for statements in own.written.values():
        for subject, _, value in statements:
            pending += (subject, value)
    needed: set[Term] = set()
    while pending:
        term = pending.pop()
        if term not in needed and _NEVER_REUSED.isdisjoint(reusable.objects(term, RDF.type)):
            needed.add(term)
            pending += (value for values in reusable.about(term).values() for value in values)

    # The reused statements go first, so that the domain's own override them.
    combined = Triples(())
    combined.prefixes = reusable.prefixes | own.prefixes
    for path, statements in reusable.written.items():
        combined.add(path, [statement for statement in statements if statement[0] in needed])
    for path, statements in own.written.items():
        combined.add(path, statements)
    return combined
