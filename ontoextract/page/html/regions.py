"""Menus that are not marked as such, and marks that take in too much."""

from itertools import groupby

from ontoextract.page.draft import Line
from ontoextract.page.model import Region, Role

_MIN_MENU_LINKS = 3
_MAX_MENU_WORDS = 4
_ELSEWHERE = ("http:", "https:", "//", "mailto:")
_MIN_BANNER_CHARACTERS = 40
_MIN_SWALLOWED_SHARE = 0.7
_MIN_SWALLOWED_CHARACTERS = 400


def settle_regions(lines: list[Line], url: str | None) -> None:
    _release_swallowed_text(lines)
    _release_banners(lines)
    site = "/".join(url.split("/")[:3]) if url else None
    counted = [(line, _menu_links(line, site)) for line in lines]
    for is_menu, group in groupby(counted, key=lambda pair: pair[1] > 0):
        run = list(group)
        if is_menu and sum(links for _, links in run) >= _MIN_MENU_LINKS:
            for line, _ in run:
                line.region = Region.NAVIGATION


def _menu_links(line: Line, site: str | None) -> int:
    """How many short links into the same site make up the line. Lists of people and of records link elsewhere."""
    if line.region is not Region.MAIN or line.role is Role.HEADING:
        return 0
    if line.text[-1].isalnum() and not line.content.looks[-1].link:
        return 0
    targets = {look.link for look in line.content.word_looks()}
    if not all(target and _stays_within(site, target) for target in targets):
        return 0
    words = sum(word[0].isalnum() for word in line.text.split())
    return len(targets) if words <= _MAX_MENU_WORDS * len(targets) else 0


def _stays_within(site: str | None, target: str) -> bool:
    return not target.startswith(_ELSEWHERE) or (site is not None and target.startswith(site))


def _release_banners(lines: list[Line]) -> None:
    """A menu bar often holds the site's name and motto as well."""
    for line in lines:
        if line.region is Region.NAVIGATION and len(line.text) >= _MIN_BANNER_CHARACTERS and not line.cells:
            targets = {look.link for look in line.content.word_looks()}
            if targets == {None} or (len(targets) == 1 and line.role is not Role.ITEM):
                line.region = Region.MAIN


def _release_swallowed_text(lines: list[Line]) -> None:
    """An unclosed `nav`, or a wrapper that is named for its menu, can hold the whole page."""
    unlinked = [line for line in lines if not line.content.looks[0].link]
    total = sum(len(line.text) for line in unlinked)
    for region in (Region.NAVIGATION, Region.FOOTER):
        inside = [line for line in unlinked if line.region is region]
        if sum(len(line.text) for line in inside) > max(_MIN_SWALLOWED_SHARE * total, _MIN_SWALLOWED_CHARACTERS):
            for line in lines:
                if line.region is region:
                    line.region = Region.MAIN
