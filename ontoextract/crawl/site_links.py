"""Which links stay within a watched site, and which may lead to its next edition."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote, urlsplit

from ontoextract.common.text import fold
from ontoextract.common.urls import is_same_site, is_under, normalize_url
from ontoextract.crawl.agents import MAX_SCORED_LINKS
from ontoextract.page.model import Page
from ontoextract.sources.format_detection import is_asset

_FULL_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")
_SHORT_YEAR = re.compile(r"(?<=[a-z])[-_]?(\d\d)(?![\da-z])")
_CENTURY = 2000


def is_in_site(url: str, root: str, short_name: str) -> bool:
    """Return whether a URL is on the root's host, and in its folder or in another that is named as the root is.

    So `/dates/quill-2027` is in the site of `/home/quill-2027`, and `/home/fern-2027` is not.
    """
    if not is_same_site(url, root):
        return False
    path = urlsplit(url).path
    folder, last = posixpath.split(urlsplit(root).path)
    if "." not in last and _is_distinctive(last, short_name):
        folder = posixpath.join(folder, last)
    name = posixpath.basename(folder)
    return is_under(path, folder.rstrip("/")) or (_is_distinctive(name, short_name) and name in path.split("/"))


def page_links(page: Page) -> Iterator[tuple[str, str]]:
    """Yield the URL and the text of each link that may lead to a page."""
    for link in page.links[:MAX_SCORED_LINKS]:
        if (url := normalize_url(link.target)) and not is_asset(urlsplit(url).path):
            yield url, page.text[link.start : link.end]


def linked_year(url: str, text: str, root: str, short_name: str) -> int | None:
    """Return the year of the edition that a link names, or None if it names none of this site's.

    It takes the short name with a year, in the text or the URL; or a URL that differs from the root only in a year.
    """
    name = r"[\W_]*".join(map(re.escape, letters(short_name)))
    dated_name = re.compile(rf"(?<![a-z]){name}(?:\.[a-z.]+/)?[\W_]*(?:20)?(\d\d)(?!\d)")
    if match := dated_name.search(fold(text)) or dated_name.search(_host_and_path(url)):
        return _CENTURY + int(match[1])
    is_like_root = re.sub(r"\d+", "", _host_and_path(url)) == re.sub(r"\d+", "", _host_and_path(root))
    return year_in_url(url) if is_like_root or (is_same_site(url, root) and _FULL_YEAR.fullmatch(text)) else None


def year_in_url(url: str) -> int | None:
    """Return the last year in a URL's host or path: one in four digits, or else one in two after a letter."""
    place = _host_and_path(url)
    if years := _FULL_YEAR.findall(place):
        return int(years[-1])
    years = _SHORT_YEAR.findall(place)
    return _CENTURY + int(years[-1]) if years else None


def letters(name: str) -> str:
    """Return a name's letters and digits, folded, so that its usual spellings are equal."""
    return "".join(filter(str.isalnum, fold(name)))


def _host_and_path(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.hostname}{unquote(parts.path)}".lower().removeprefix("www.").removesuffix("index.html").rstrip("/")


def _is_distinctive(segment: str, short_name: str) -> bool:
    return letters(short_name) in letters(segment) or bool(_FULL_YEAR.search(segment))
