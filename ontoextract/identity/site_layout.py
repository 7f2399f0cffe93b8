"""The layout of sites: which pages lie below which, and what their addresses say. Nothing here reads a value."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ontoextract.claims.page_location import PageLocation, enclosing_folders
from ontoextract.identity.match_profiles import MatchProfile

# A year with a month after it is the date of a blog's post.
_YEAR_IN_PATH = re.compile(r"(?<!\d)(?:(?:19|20)\d\d(?![/-]\d\d[/-])|(?<!\d[/-])\d\d)(?!\d)")
_PATH_WORD = re.compile(r"[^\W_]+")


class YearInPath(NamedTuple):
    """A number in a page's path that may be the year of an edition."""

    prefix: str
    """The path up to the end of the folder's or file's name that holds the number."""
    digits: str


class SiteLayout:
    """An index of the pages whose class has a `rec:site` rule."""

    def __init__(self, profiles: Iterable[MatchProfile]) -> None:
        self.pages = [page for page in profiles if page.rule.site and page.site_location.locations]
        self._at: dict[str, list[MatchProfile]] = defaultdict(list)
        self._linking_to: dict[str, list[MatchProfile]] = defaultdict(list)
        by_scope = defaultdict(list)
        for page in self.pages:
            for location in page.location.locations:
                self._at[location].append(page)
            for link in page.location.links:
                self._linking_to[link].append(page)
            for scope in _scopes(page, page.location):
                by_scope[scope].append(page)

        self.above: dict[MatchProfile, dict[MatchProfile, int]] = {}
        """For each page, the pages that it lies below, with the number of folders between them."""
        self.below: dict[MatchProfile, list[MatchProfile]] = defaultdict(list)
        for page in self.pages:
            folders = enclosing_folders(page.site_location.folders)
            candidates = dict.fromkeys(other for folder in folders for other in by_scope.get(folder, ()))
            distances = ((other, distance_below(page, other)) for other in candidates if other is not page)
            self.above[page] = {other: distance for other, distance in distances if distance is not None}
            for other in self.above[page]:
                self.below[other].append(page)

    def linked(self, page: MatchProfile) -> Iterator[MatchProfile]:
        """Yield the pages to which this one links, and then those that link to it."""
        for link in page.site_location.links:
            yield from self._at.get(link, ())
        for location in page.site_location.locations:
            yield from self._linking_to.get(location, ())

    def peers(self, page: MatchProfile) -> list[MatchProfile]:
        """Return the pages with which this one forms a site by links alone."""
        return [other for other in dict.fromkeys(self.linked(page)) if other is not page and are_peers(page, other)]


def are_neighbours(page: MatchProfile, other: MatchProfile) -> bool:
    """Return whether one page can bear on which entity the other describes, because of where they are."""
    return distance_below(page, other) is not None or distance_below(other, page) is not None or are_peers(page, other)


def are_peers(page: MatchProfile, other: MatchProfile) -> bool:
    """Return whether two linked pages are one site, and are not the primary pages of two distinct entities."""
    if page.rule.class_ != other.rule.class_ or not page.shares_site(other):
        return False
    return not (page.is_primary and other.is_primary and page.is_distinct_from(other))


def distance_below(page: MatchProfile, upper: MatchProfile) -> int | None:
    """Return how many folders lie between a page and one that heads an enclosing folder, or None if it does not.

    On the web that takes no link, since many menus are loaded by script. A folder of saved files may hold anything.
    """
    if not page.rule.site or page.rule.class_ != upper.rule.class_:
        return None
    ours, theirs = page.site_location.beside(upper.location), upper.location.beside(page.site_location)
    scopes = _scopes(upper, theirs)
    for folder in reversed(ours.folders):
        for distance, enclosing in enumerate(enclosing_folders([folder])):
            needs_link = enclosing.startswith("/") or enclosing not in theirs.locations
            if enclosing in scopes and (not needs_link or _are_linked(ours, theirs)):
                return distance
    return None


def is_index(page: MatchProfile) -> bool:
    """Return whether the page's address makes it the front page of its folder."""
    return not set(page.location.folders).isdisjoint(_scopes(page, page.location))


def relative_path(page: MatchProfile, front: MatchProfile) -> str:
    """Return the page's path from the last folder that it has in common with a front page."""
    ours, theirs = page.site_location.beside(front.site_location), front.site_location.beside(page.site_location)
    position = -1 if ours.addresses and theirs.addresses else 0
    names, common = ours.locations[position].split("/"), theirs.locations[position].split("/")
    for name in common:
        if not names or names[0] != name:
            break
        del names[0]
    return "/".join(names)


def path_words(path: str) -> set[str]:
    """Return the words by which a path may name something: with and without their numbers, alone and run together."""
    found: set[str] = set()
    for name in path.split("/"):
        parts = _PATH_WORD.findall(name)
        found.update(parts, ("".join(parts[start:]) for start in range(len(parts))))
    return found | {word.rstrip("0123456789") for word in found}


def years_in_path(page: MatchProfile) -> list[YearInPath]:
    """Return the numbers in the page's path that may be years, the last first."""
    location = page.site_location.locations[-1]
    found = []
    for match in _YEAR_IN_PATH.finditer(location, len(location.partition("/")[0])):
        rest_of_name = location[match.end() :].partition("/")[0]
        found.append(YearInPath(location[: match.end()] + rest_of_name, match[0]))
    return found[::-1]


def _scopes(page: MatchProfile, where: PageLocation) -> set[str]:
    """Return the folders that a page heads: the one at its own location, and its folder if it is named as a front."""
    scopes = set(where.locations)
    pattern = page.rule.site.front_page_name if page.rule.site else None
    for location, folder in zip(where.locations, where.folders, strict=True):
        if pattern and pattern.fullmatch(location[len(folder) + 1 :]):
            scopes.add(folder)
    return scopes


def _are_linked(ours: PageLocation, theirs: PageLocation) -> bool:
    return any(location in one.links for one, other in ((ours, theirs), (theirs, ours)) for location in other.locations)
