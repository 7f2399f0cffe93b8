"""Where a page is, and where its links lead within its site. Entity resolution uses this to tell a site's pages.

A *location* is a normalised host and path. A local file's has no host, and so starts with a slash. Because a location
may be a local path, none is ever published.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from urllib.parse import unquote

from ontoextract.common.urls import site_path
from ontoextract.page.model import Page
from ontoextract.sources.document import Document, MediaType

_MAX_LINKS = 300
_MAX_FOLDERS_TO_SITE_ROOT = 3
_MAX_ENCLOSING_FOLDERS = 5
_INDEX_PAGE = re.compile(r"(?<=/)(?:index|default)\.\w{2,5}$")
_PREVIEW_HOST = re.compile(r"(?:localhost|127\.0\.0\.1|0\.0\.0\.0)[:/]")
_INDEX_OR_SUFFIX = re.compile(r"/(?:index|default)\.\w{2,5}$|\.(?:s?html?|php|md)$")


@dataclass(frozen=True)
class PageLocation:
    locations: tuple[str, ...] = ()
    """The page's own: that of its local file, if it has one, and then that of its web address, if it has one."""
    folders: tuple[str, ...] = ()
    """The folder of each of those."""
    links: tuple[str, ...] = ()
    """The locations within its site to which its links may lead."""
    is_web_page: bool = False

    @property
    def addresses(self) -> list[str]:
        """Its locations on the web."""
        return [location for location in self.locations if not location.startswith("/")]

    def beside(self, other: "PageLocation") -> "PageLocation":
        """Return this location as it counts in a comparison with another page.

        If both pages have web addresses of their own, where their files were saved means nothing, and is left out.
        """
        if len(self.locations) < 2 or not other.addresses or other.addresses == self.addresses:
            return self
        return replace(self, locations=self.locations[1:], folders=self.folders[1:])


def locate_page(document: Document, page: Page) -> PageLocation:
    """Return a page's locations and links. A mail, or a member of a file that holds several pages, has none."""
    if page.is_mail or document.member:
        return PageLocation()
    address = site_path(page.url or "")
    path = document.path.as_posix() if document.path else ""
    places = [place for place in (path, address) if place]
    links = [_normalise(place) for link in page.links for place in _link_targets(link.target, address, path)]
    if not document.url and _PREVIEW_HOST.match(address):
        # Site generators leave their preview's address in the canonical link, and it is the same for every site.
        places.remove(address)
        links = [link for link in links if link.startswith("/")]
    locations = tuple(map(_normalise, places))
    return PageLocation(
        locations=locations,
        folders=tuple(map(_folder_of, places)),
        links=tuple(link for link in dict.fromkeys(links) if link not in locations)[:_MAX_LINKS],
        is_web_page=document.media_type in (MediaType.HTML, MediaType.MAIL),  # MHTML, since it is no mail
    )


def location_of(url: str) -> str:
    """Return a URL's location, which is equal for its usual spellings. It is empty if the URL is not http(s)."""
    place = site_path(url)
    return _normalise(place) if place else ""


def without_index_page(url: str) -> str:
    """Return the URL of the folder if this is that of its index page, so that both spellings give the same."""
    return _INDEX_PAGE.sub("", url) if "?" not in url else url


def enclosing_folders(folders: Iterable[str]) -> Iterator[str]:
    """Yield each folder, followed by the few that enclose it, the nearest first."""
    for folder in folders:
        names = folder.split("/")
        lengths = range(len(names), 0, -1)[:_MAX_ENCLOSING_FOLDERS]
        yield from filter(None, ("/".join(names[:length]) for length in lengths))


def _normalise(place: str) -> str:
    path, question_mark, query = place.partition("?")
    return (_INDEX_OR_SUFFIX.sub("", path).rstrip("/") + question_mark + query).casefold() or "/"


def _folder_of(place: str) -> str:
    return place.partition("?")[0].rpartition("/")[0].casefold()


def _link_targets(target: str, address: str, path: str) -> Iterator[str]:
    """Yield the places within the site to which a link may lead, on a page with this web address and local path."""
    if web_target := site_path(target):
        if address and web_target.partition("/")[0] == address.partition("/")[0]:
            yield web_target
            if path:  # The linked page may be saved beside this one, with no address of its own.
                yield _resolve(posixpath.relpath("/" + web_target, "/" + posixpath.dirname(address)), path)
    elif path:
        yield from _local_link_targets(unquote(re.split(r"[#?]", target)[0]), path)


def _local_link_targets(target: str, path: str) -> Iterator[str]:
    if not target or ":" in target or target.startswith("//"):
        return
    if not target.startswith("/"):
        yield _resolve(target, path)
        return
    # We do not know which of the enclosing folders is the site's root, nor how much of the link's path it stands for.
    for folder in PurePosixPath(path).parents[:_MAX_FOLDERS_TO_SITE_ROOT]:
        yield posixpath.normpath(posixpath.join(folder, target[1:]))
    yield _resolve(posixpath.basename(target.rstrip("/")), path)


def _resolve(relative: str, file: str) -> str:
    """Resolve a relative path against the folder of a file."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(file), relative))
