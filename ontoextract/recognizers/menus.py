"""The entries of a site's menu, which show where in the site a page stands."""

import re
from collections.abc import Iterator

from ontoextract.common.text import words
from ontoextract.page.model import Page, Region, Role
from ontoextract.recognizers.scene import Arguments, Datum, Scene

_TITLE_SEPARATOR = re.compile(r"\s[-–—·•»]\s|[|:]")
_HEADINGS_THAT_NAME = 4


def find_menu_entries(scene: Scene, _: Arguments) -> Iterator[Datum]:
    """Traits: `withinPage` for a link to a part of this page, `namesPage` where the page goes by the entry's name."""
    page = scene.page
    entries = [link for link in page.links if page.block_at(link.start).region == Region.NAVIGATION]
    names = _names_of(page, {tuple(words(page[entry])) for entry in entries})
    for entry in entries:
        address, _hash, fragment = entry.target.partition("#")
        is_within = bool(fragment) and address in ("", page.url)
        is_site_name = entry is entries[0]
        names_page = not is_within and not is_site_name and tuple(words(page[entry])) in names
        traits = {"withinPage": is_within, "namesPage": names_page}
        yield Datum(entry.start, entry.end, {"value": page[entry]}, traits)


def _names_of(page: Page, entries: set[tuple[str, ...]]) -> set[tuple[str, ...]]:
    """The parts of the title, and an early heading if no other heading is in the menu too."""
    titles = (page[block] for block in page.blocks if block.role == Role.TITLE)
    names = {tuple(words(part)) for title in titles for part in _TITLE_SEPARATOR.split(title)}
    body = (block for block in page.blocks if block.role == Role.HEADING and block.region == Region.MAIN)
    headings = [tuple(words(page[block])) for block in body]
    listed = entries.intersection(headings)
    return names | (listed.intersection(headings[:_HEADINGS_THAT_NAME]) if len(listed) == 1 else set())
