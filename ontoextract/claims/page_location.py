"""Where a page stands, and where its links lead within its site. Private: a location may be a local path."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from urllib.parse import unquote

from ontoextract.common.urls import site_path
from ontoextract.page.model import Page
from ontoextract.sources.document import Document, MediaType

MOST_LINKS = 300
_FOLDERS_UP = 3
_PREVIEW = re.compile(r"(?:localhost|127\.0\.0\.1|0\.0\.0\.0)[:/]")
_PAGE_ENDING = re.compile(r"/(?:index|default)\.\w{2,5}$|\.(?:s?html?|php|md)$")


@dataclass(frozen=True)
class PageLocation:
    """A location is a host and a path. A local file's comes first; it has no host, and so starts with a slash."""

    locations: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    is_web_page: bool = False

    @property
    def addresses(self) -> list[str]:
        return [location for location in self.locations if not location.startswith("/")]

    def beside(self, other: "PageLocation") -> "PageLocation":
        """Between two pages with addresses of their own, it means nothing where their files were saved."""
        if len(self.locations) < 2 or not other.addresses or other.addresses == self.addresses:
            return self
        return replace(self, locations=self.locations[1:], folders=self.folders[1:])


def locate_page(document: Document, page: Page) -> PageLocation:
    if page.is_mail or document.member:
        return PageLocation()
    address = site_path(page.url or "")
    path = document.path.as_posix() if document.path else ""
    own = [place for place in (path, address) if place]
    links = [_plain(place) for link in page.links for place in _targets(link.target, address, path)]
    if not document.url and _PREVIEW.match(address):
        # Site generators leave their preview's address in the canonical link, the same one for every site.
        own, links = own[:-1], [link for link in links if link.startswith("/")]
    locations = tuple(map(_plain, own))
    return PageLocation(
        locations=locations,
        folders=tuple(map(_folder, own)),
        links=tuple(link for link in dict.fromkeys(links) if link not in locations)[:MOST_LINKS],
        is_web_page=document.media_type is MediaType.HTML,
    )


def location_of(url: str) -> str:
    """Equal for the usual spellings of one address, and empty for what is no web address."""
    return _plain(place) if (place := site_path(url)) else ""


def _plain(place: str) -> str:
    path, mark, query = place.partition("?")
    return (_PAGE_ENDING.sub("", path).rstrip("/") + mark + query).casefold() or "/"


def _folder(place: str) -> str:
    return place.partition("?")[0].rpartition("/")[0].casefold()


def _targets(target: str, address: str, path: str) -> Iterator[str]:
    if on_web := site_path(target):
        if address and on_web.partition("/")[0] == address.partition("/")[0]:
            yield on_web
            if path:  # The page that it leads to may be saved beside this one, with no address of its own.
                steps = posixpath.relpath("/" + on_web, "/" + posixpath.dirname(address))
                yield _beside(path, steps)
    elif path and (written := unquote(re.split(r"[#?]", target)[0])) and ":" not in written:
        if not written.startswith("/"):
            yield _beside(path, written)
        elif not written.startswith("//"):
            # Where the site's root is among the folders, and how much of the path it stands for, is unknown.
            yield from (_beside(str(folder / "_"), written[1:]) for folder in PurePosixPath(path).parents[:_FOLDERS_UP])
            yield _beside(path, posixpath.basename(written.rstrip("/")))


def _beside(path: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))
