"""A domain with all that it builds on, packed for a machine that has none of its files."""

import json
import os
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from ontoextract.domain.folders import CORE, DomainFolders, resolve_import
from ontoextract.errors import OntoextractError
from ontoextract.rdf.namespaces import EX, OWL
from ontoextract.rdf.turtle import Triples


@dataclass(frozen=True)
class Parcel:
    release: str
    folder: str
    files: bytes

    def unpack(self) -> str:
        """The domain's folder on this machine."""
        if self.release != _release():
            raise OntoextractError(
                f"a worker has ontoextract {_release()}, and this is {self.release}: install the same"
            )
        return str(Path(_unpacked(self.files).name, self.folder))


def pack(domain: DomainFolders) -> Parcel:
    places = {it: Path(str(number), it.name) for number, it in enumerate((*domain.reused, *domain.lineage))}
    files = {}
    for it, place in places.items():
        for path in it.own_files():
            part, root = ("shapes", it.shapes) if path.is_relative_to(it.shapes) else ("ontologies", it.ontologies)
            packed = place / part / path.relative_to(root)
            imports = {other: Path(os.path.relpath(there, packed.parent)) for other, there in places.items()}
            files[str(packed)] = "\n".join(_portable(path, it, imports))
    return Parcel(_release(), str(places[domain]), zlib.compress(json.dumps(files).encode()))


def _portable(path: Path, domain: DomainFolders, imports: dict[DomainFolders, Path]) -> Iterator[str]:
    """The file's statements in their order, with the IRIs that they have here. Only imports lead into the parcel."""
    triples = Triples([path])
    yield from (f"@prefix {prefix}: <{iri}> ." for prefix, iri in triples.prefixes.items())
    for subject, predicate, value in triples.written[path]:
        if predicate not in (OWL.imports, EX.reuses):
            yield f"{subject} {predicate} {value} ."
        elif isinstance(other := resolve_import(domain, value, predicate), DomainFolders):
            yield f"{subject} {predicate} <{quote(imports[other].as_posix())}/> ."


@cache
def _unpacked(files: bytes) -> TemporaryDirectory[str]:
    """Kept for as long as this process lives."""
    folder = TemporaryDirectory(prefix="ontoextract-")
    for name, turtle in json.loads(zlib.decompress(files)).items():
        (path := Path(folder.name, name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(turtle, encoding="utf-8")
    return folder


@cache
def _release() -> str:
    """The core ontologies belong to the code, and do not travel."""
    core = sha256(b"\0".join(path.read_bytes() for path in sorted(CORE.rglob("[!.]*.ttl"))))
    return f"{version('ontoextract')} (core {core.hexdigest()[:8]})"
