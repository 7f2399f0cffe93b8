"""Where a domain's files are."""

from dataclasses import dataclass
from pathlib import Path

from ontoextract.errors import KnowledgeError

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the knowledge inside the package; a checkout keeps it beside the package.
SHIPPED = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent
CORE = SHIPPED / "ontologies" / "core"
DEFAULT_DOMAIN = "science"


@dataclass(frozen=True)
class DomainFolders:
    name: str
    reference: str
    """What finds this domain again from any working folder: a shipped domain's name, or an absolute path."""
    ontologies: Path
    shapes: Path
    queries: Path

    def ontology_files(self) -> list[Path]:
        """The core's Turtle, then the domain's."""
        return [*sorted(CORE.rglob("*.ttl")), *sorted(self.ontologies.rglob("*.ttl"))]

    def shape_files(self) -> list[Path]:
        return sorted(self.shapes.rglob("*.ttl"))

    def query_files(self) -> list[Path]:
        return sorted(self.queries.rglob("*.rq"))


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
