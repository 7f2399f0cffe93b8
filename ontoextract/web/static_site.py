"""Writes a site as files, for any web host."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import NamedNode

from ontoextract.errors import OntoextractError, QueryError
from ontoextract.web.event_pages.event_site import create_site
from ontoextract.web.negotiation import HTML
from ontoextract.web.pages.dataset_description import VOID_PATH
from ontoextract.web.pages.rendering import PageRequest, PageResponse
from ontoextract.web.pages.site import Site, SiteOptions
from ontoextract.web.pages.site_data import open_site_data
from ontoextract.web.pages.unnamed_file import UnnamedFile

FILE_LIST = ".ontoextract-files"
"""Lists the files that the last export wrote, so that the next one removes no others."""
_RDF_EXTENSIONS = ("ttl", "jsonld", "nt", "rdf")


class SiteExport(NamedTuple):
    """What an export wrote."""

    file_count: int
    base: str
    """The URL at which the files must be hosted for their IRIs to resolve."""


def export_site(store: Path, folder: Path, domain: str | None = None) -> SiteExport:
    """Write a store's site into a folder, replacing an earlier export there."""
    site = create_site(open_site_data(store, domain), SiteOptions(is_static=True))
    file_list = folder / FILE_LIST
    folder.mkdir(parents=True, exist_ok=True)
    if not file_list.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise OntoextractError(f"{folder} holds other files: give --site a new folder, or that of an earlier export")
    written: list[str] = []
    # Each name is listed before its file is written, so that the next export can clean up after an interrupted one.
    with file_list.open("a+", encoding="utf-8", buffering=1) as listing:
        for name, response in _site_files(site):
            listing.write(f"{name}\n")
            _write_file(folder / name, response.content)
            written.append(name)
        listing.seek(0)
        _remove_files(folder, set(listing.read().splitlines()) - set(written))
    file_list.write_text("".join(f"{name}\n" for name in written), encoding="utf-8")
    return SiteExport(len(written), site.data.base)


def _site_files(site: Site) -> Iterator[tuple[str, PageResponse]]:
    """Yield the name and content of each file."""
    data = site.data
    for path in (*site.file_paths(), VOID_PATH, "about.ttl"):
        yield path, site.respond(PageRequest(path))

    nodes = {quad.subject for quad in data.snapshot.default_graph()} | set(data.snapshot.source_graphs())
    # An IRI with a fragment, such as that of a value's confidence, has no file of its own.
    node_paths = (data.path(node) for node in nodes if isinstance(node, NamedNode) and "#" not in node.value)
    vocabularies = dict.fromkeys((*data.terms.ontologies, *data.terms.vocabularies))
    paths = [*sorted(filter(None, node_paths)), *vocabularies]
    for path in ("", "about", *paths):
        yield f"{path}/index.html".lstrip("/"), site.respond(PageRequest(path, accept=HTML))

    # Records and vocabularies are written in four RDF formats. The far more numerous other resources only get Turtle.
    record_paths = {data.path(node) for records in data.records.values() for node in records.entities}
    for path in paths:
        extensions = _RDF_EXTENSIONS if path in record_paths or path in vocabularies else ("ttl",)
        for extension in extensions:
            yield f"{path}.{extension}", site.respond(PageRequest(f"{path}.{extension}"))

    for path in data.retired_paths():
        with suppress(QueryError):  # A path that is gone, and leads nowhere, gets no file.
            yield f"{path}/index.html", site.respond(PageRequest(path))


def _write_file(file: Path, content: bytes | UnnamedFile) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, UnnamedFile):
        with file.open("wb") as output:
            output.writelines(content.chunks())
    else:
        file.write_bytes(content)


def _remove_files(folder: Path, names: set[str]) -> None:
    """Remove these files, and the folders that they leave empty. A name that leads outside the folder is ignored."""
    for name in names:
        file = folder / name
        if file.resolve().is_relative_to(folder.resolve()):
            file.unlink(missing_ok=True)
            with suppress(OSError):  # This stops at the first folder that is not empty.
                os.removedirs(file.parent)
