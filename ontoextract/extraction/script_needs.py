"""Tell what a page lacks because a script was to put it there: everything, its dates, or its menu."""

from enum import StrEnum, auto

from ontoextract.common.safe_text import has_web_scheme
from ontoextract.common.text import Span, letters
from ontoextract.common.urls import is_same_site
from ontoextract.extraction.workspace import Workspace
from ontoextract.page.model import Block, Page, Region, Role
from ontoextract.rdf.namespaces import WORDS
from ontoextract.recognizers.dates import find_dates

_MIN_MENU_LINKS = 3
_MIN_LISTED_DATES = 3
_MAX_HEADING_CHARACTERS = 50


class ScriptNeed(StrEnum):
    """What comes only by script. The values are part of the store's format."""

    PAGE = auto()
    DATES = auto()
    MENU = auto()

    def lack(self, is_rendered: bool) -> str:
        """Return what is the matter with the page, in words."""
        if self is ScriptNeed.PAGE:
            return f"the page is empty {'even with' if is_rendered else 'without'} JavaScript"
        if is_rendered:
            return f"the page's {self} did not appear even with JavaScript"
        return f"the page lacks its {self} without JavaScript"

    def message(self, is_rendered: bool) -> str:
        """Return what is the matter with the page, and what may help."""
        if is_rendered:
            return f"{self.lack(is_rendered)}: it may need a click, or a request that was blocked"
        return f"{self.lack(is_rendered)}: read its URL with --render, or save it from a browser"


def script_need(workspace: Workspace) -> ScriptNeed | None:
    """Return the gravest of the page's needs."""
    page = workspace.page
    if page.needs_script:
        return ScriptNeed.PAGE
    if page.script_slots and _lacks_dates(workspace):
        return ScriptNeed.DATES
    if not page.is_rendered and any(slot.is_menu for slot in page.script_slots) and _lacks_menu(page):
        return ScriptNeed.MENU
    return None


def _lacks_dates(workspace: Workspace) -> bool:
    """Return whether a slot stands under a heading of dates with none below it, or is named for dates that are few."""
    page = workspace.page
    above_slots = {letters(heading) for slot in page.script_slots for heading in slot.headings}
    headings = dict.fromkeys(page.block_at(cue.start) for cue in workspace.find(WORDS.dateSection))
    sections = [
        _section(page, block)
        for block in headings
        if block.role is Role.HEADING
        and block.region is Region.MAIN
        and len(page[block]) <= _MAX_HEADING_CHARACTERS
        and letters(page[block]) in above_slots
    ]
    terms = {
        letters(term)
        for term in workspace.domain.extraction.lexicon.index(workspace.languages).terms(WORDS.dateSection)
    }
    is_named = any(not slot.is_menu and terms.intersection(slot.name.split()) for slot in page.script_slots)
    if not sections and not is_named:
        return False
    dates = [date for date in find_dates(workspace, {}) if page.block_at(date.start).role is not Role.MARKUP]
    if is_named and len(dates) < _MIN_LISTED_DATES and not any(block.role is Role.HEADING for block in headings):
        return True
    return any(not any(section.contains(date) for date in dates) for section in sections)


def _section(page: Page, heading: Block) -> Span:
    """Return the heading with all that follows, up to the next heading of its rank or the footer."""
    for block in page.blocks[page.index_at(heading.start) + 1 :]:
        is_next_heading = block.role is Role.HEADING and block.level <= heading.level and not block.continues
        if is_next_heading or block.region is Region.FOOTER:
            return Span(heading.start, block.start)
    return Span(heading.start, len(page.text))


def _lacks_menu(page: Page) -> bool:
    """Return whether the page has hardly a link in a menu, and few to its own site elsewhere."""
    in_menu = [link for link in page.links if page.block_at(link.start).region is Region.NAVIGATION]
    own = {
        link.target
        for link in page.links
        if is_same_site(link.target, page.url or "") or not (has_web_scheme(link.target) or ":" in link.target)
    }
    return len(in_menu) < _MIN_MENU_LINKS and len(own) < 2 * _MIN_MENU_LINKS
