"""A site as files, for any web host."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pyoxigraph import NamedNode

from ontoextract.errors import OntoextractError, QueryError
from ontoextract.web.pages.dataset_description import VOID_PATH
from ontoextract.web.pages.replies import BY_EXTENSION, HTML, PageRequest, PageResponse
from ontoextract.web.pages.site import Site

INVENTORY = ".ontoextract-files"
"""Lists what the last export wrote, so that the next removes only that."""


def write_site(site: Site, folder: Path) -> int:
    """Returns the number of files."""
    inventory = folder / INVENTORY
    folder.mkdir(parents=True, exist_ok=True)
    if not inventory.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise OntoextractError(f"{folder} holds other files: give --site a new folder, or that of an earlier export")
    written: list[str] = []
    with inventory.open("a+", encoding="utf-8", buffering=1) as listing:
        for name, reply in _files(site):
            listing.write(f"{name}\n")
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(reply.content, Path):
                shutil.copyfile(reply.content, folder / name)
            else:
                (folder / name).write_bytes(reply.content)
            written.append(name)
        listing.seek(0)
        _remove(folder, set(listing.read().splitlines()) - set(written))
    inventory.write_text("".join(f"{name}\n" for name in written), encoding="utf-8")
    return len(written)


def _files(site: Site) -> Iterator[tuple[str, PageResponse]]:
    publication = site.publication
    yield from ((path, site.reply(PageRequest(path))) for path in (*site.files(), VOID_PATH, "about.ttl"))
    nodes = {quad.subject for quad in publication.snapshot.default_graph()} | set(publication.graph.named_graphs())
    own = (publication.path(node) for node in nodes if isinstance(node, NamedNode))
    paths = [*sorted(filter(None, own)), *publication.references]
    records = {publication.path(node) for records in publication.records.values() for node in records.entities}
    for path in ("", "about", *paths):
        yield f"{path}/index.html".lstrip("/"), site.reply(PageRequest(path, accept=HTML))
    for path in paths:
        for extension in (
            (BY_EXTENSION.keys() - {"html"}) if path in records or path in publication.references else ["ttl"]
        ):
            yield f"{path}.{extension}", site.reply(PageRequest(f"{path}.{extension}"))
    for path in publication.redirected_paths():
        with suppress(QueryError):
            yield f"{path}/index.html", site.reply(PageRequest(path))


def _remove(folder: Path, names: set[str]) -> None:
    for file in (folder / name for name in names if (folder / name).resolve().is_relative_to(folder.resolve())):
        file.unlink(missing_ok=True)
        with suppress(OSError):  # It stops at the first folder that still holds something.
            os.removedirs(file.parent)
