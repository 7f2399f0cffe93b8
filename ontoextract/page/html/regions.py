"""Correct the regions of a page's lines: find unmarked menus, and undo markup that covers too much."""

from itertools import groupby

from ontoextract.common.urls import is_same_site
from ontoextract.page.draft import DraftLine
from ontoextract.page.model import Region, Role

_MIN_MENU_LINKS = 3
_MAX_MENU_WORDS = 4
_ELSEWHERE = ("http:", "https:", "//", "mailto:")
_MIN_BANNER_CHARACTERS = 40
_MIN_OVERSIZED_SHARE = 0.7
_MIN_OVERSIZED_CHARACTERS = 400


def correct_regions(lines: list[DraftLine], url: str | None) -> None:
    """Set the final region of each line, in place."""
    _restore_oversized_regions(lines)
    _restore_banners(lines)
    counted = [(line, _count_menu_links(line, url)) for line in lines]
    for is_menu, group in groupby(counted, key=lambda pair: pair[1] > 0):
        run = list(group)
        if is_menu and sum(links for _, links in run) >= _MIN_MENU_LINKS:
            for line, _ in run:
                line.region = Region.NAVIGATION


def _count_menu_links(line: DraftLine, page_url: str | None) -> int:
    """Return the number of short links within the site that the line consists of, or 0 if it has other text.

    Lists of people and of records look like menus too, but link to other sites.
    """
    if line.region is not Region.MAIN or line.role is Role.HEADING:
        return 0
    if line.text[-1].isalnum() and not line.content.styles[-1].link:
        return 0
    targets = {style.link for style in line.content.word_styles()}
    if not all(target and _stays_within(page_url, target) for target in targets):
        return 0
    words = sum(word[0].isalnum() for word in line.text.split())
    return len(targets) if words <= _MAX_MENU_WORDS * len(targets) else 0


def _stays_within(page_url: str | None, target: str) -> bool:
    return not target.startswith(_ELSEWHERE) or is_same_site(page_url or "", target)


def _restore_banners(lines: list[DraftLine]) -> None:
    """Move a site's name and motto, which often stand in its menu bar, to the main region."""
    for line in lines:
        if line.region is Region.NAVIGATION and len(line.text) >= _MIN_BANNER_CHARACTERS and not line.cells:
            targets = {style.link for style in line.content.word_styles()}
            if targets == {None} or (len(targets) == 1 and line.role is not Role.ITEM):
                line.region = Region.MAIN


def _restore_oversized_regions(lines: list[DraftLine]) -> None:
    """Move a menu or footer that contains most of the page's text to the main region.

    An unclosed `nav`, or a wrapper element that is named after its menu, has this effect.
    """
    unlinked = [line for line in lines if not line.content.styles[0].link]
    total = sum(len(line.text) for line in unlinked)
    for region in (Region.NAVIGATION, Region.FOOTER):
        inside = [line for line in unlinked if line.region is region]
        if sum(len(line.text) for line in inside) > max(_MIN_OVERSIZED_SHARE * total, _MIN_OVERSIZED_CHARACTERS):
            for line in lines:
                if line.region is region:
                    line.region = Region.MAIN
