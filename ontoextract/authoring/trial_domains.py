"""Try out Turtle in a temporary extension of a domain."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ontoextract.domain.domain import Domain, load_domain
from ontoextract.domain.folders import temporary_folder
from ontoextract.rdf.namespaces import OWL


@contextmanager
def extended(domain: Domain, ontology: str, shapes: str = "") -> Iterator[Domain]:
    """Yield a domain that extends the given one by this Turtle."""
    with temporary_folder() as folder:
        header = f"<> {OWL.imports} <{domain.folders.import_iri}> .\n"
        for part, text in (("ontologies", ontology + header), ("shapes", shapes)):
            Path(folder, part).mkdir()
            Path(folder, part, "learnt.ttl").write_text(text, encoding="utf-8")
        yield load_domain(folder)
