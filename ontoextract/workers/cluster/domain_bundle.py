"""Packs a domain, with the domains that it imports or reuses, for a machine that has none of their files."""

import json
import os
import threading
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from ontoextract.domain.folders import CORE, DomainFolders, resolve_import, temporary_folder
from ontoextract.errors import OntoextractError
from ontoextract.rdf.namespaces import EX, OWL
from ontoextract.rdf.turtle import Triples

_UNPACKING = threading.Lock()
"""Threads that missed the cache together would each write a folder, and all but one would be deleted while in use."""


@dataclass(frozen=True)
class DomainBundle:
    """A domain's Turtle files in a form that can be sent to another machine."""

    release: str
    """The sender's release of ontoextract, which the receiver must also have."""
    folder: str
    """The domain's own folder, relative to the bundle's root."""
    files: bytes
    """Compressed JSON that maps each file's relative path to its Turtle."""

    def unpack(self) -> str:
        """Write the files to a temporary folder, once per process, and return the domain's folder."""
        if self.release != _release():
            raise OntoextractError(
                f"a worker has ontoextract {_release()}, but the command has {self.release}: "
                "install the same release on every machine"
            )
        with _UNPACKING:
            return str(Path(_write_files(self.files).name, self.folder))


def bundle_domain(domain: DomainFolders) -> DomainBundle:
    members = (*domain.reused, *domain.lineage)
    places = {member: Path(str(number), member.name) for number, member in enumerate(members)}
    files = {}
    for member, place in places.items():
        for path in member.own_files():
            if path.is_relative_to(member.shapes):
                packed = place / "shapes" / path.relative_to(member.shapes)
            else:
                packed = place / "ontologies" / path.relative_to(member.ontologies)
            imports = {other: Path(os.path.relpath(there, packed.parent)) for other, there in places.items()}
            files[str(packed)] = "\n".join(_portable_turtle(path, member, imports))
    return DomainBundle(_release(), str(places[domain]), zlib.compress(json.dumps(files).encode()))


def _portable_turtle(path: Path, domain: DomainFolders, imports: dict[DomainFolders, Path]) -> Iterator[str]:
    """Yield a file's statements in order. Its IRIs stay as they resolve here, but imports point into the bundle."""
    triples = Triples([path])
    yield from (f"@prefix {prefix}: <{iri}> ." for prefix, iri in triples.prefixes.items())
    for subject, predicate, value in triples.written[path]:
        if predicate not in (OWL.imports, EX.reuses):
            yield f"{subject} {predicate} {value} ."
        elif isinstance(other := resolve_import(domain, value, predicate), DomainFolders):
            yield f"{subject} {predicate} <{quote(imports[other].as_posix())}/> ."


@cache
def _write_files(files: bytes) -> TemporaryDirectory[str]:
    """Write a bundle's files to a temporary folder, which the cache keeps alive until the process ends."""
    folder = temporary_folder()
    for name, turtle in json.loads(zlib.decompress(files)).items():
        (path := Path(folder.name, name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(turtle, encoding="utf-8")
    return folder


@cache
def _release() -> str:
    """Return the version, with a hash of the core ontologies, which belong to the code and are not bundled."""
    core = sha256(b"\0".join(path.read_bytes() for path in sorted(CORE.rglob("[!.]*.ttl"))))
    return f"{version('ontoextract')} (core {core.hexdigest()[:8]})"
