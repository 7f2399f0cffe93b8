"""Tell a post on a blog or a society's site from the site around it: its banner, sidebar, comments and other news."""

import re

from ontoextract.common.text import letters
from ontoextract.page.draft import DraftLine
from ontoextract.page.html.tree import Element
from ontoextract.page.model import Region, Role

_POST_CLASS = re.compile(r"single(?:-\w+)?|post|post-template|(?:page-)?node-+type-(?:article|blog|events?|news|story)")
"""The classes that WordPress, Ghost, Drupal and their imitators give to the `body` of one post."""
_POST_MARKS = {"BlogPosting": "itemtype", "NewsArticle": "itemtype", "post hentry": "class", "h-entry": "class"}
"""What marks an element as a post, and in which attribute."""
_MIN_POST_CHARACTERS = 200


def frame_post(root: Element, html: str, lines: list[DraftLine], title: str) -> None:
    """If the page shows one post, mark its heading, and move the lines before and after it out of the main region."""
    if not _shows_one_post(root, html) or (heading := _post_heading(lines, letters(title))) is None:
        return
    lines[heading].heads_post = True
    first, last = _extent(lines, heading)
    for index, line in enumerate(lines):
        if line.region is Region.MAIN and not first <= index <= last:
            line.region = Region.NAVIGATION if index < first else Region.FOOTER


def _shows_one_post(root: Element, html: str) -> bool:
    classes = [name for body in root.iter("body") for name in body.get("class", "").split()]
    if "page" in classes or "home" in classes:
        return False
    if any(map(_POST_CLASS.fullmatch, classes)):
        return True
    tests = [f"contains(@{attribute}, '{mark}')" for mark, attribute in _POST_MARKS.items() if mark in html]
    return bool(tests) and root.xpath(f"count(//*[{' or '.join(tests)}]) = 1") is True


def _post_heading(lines: list[DraftLine], title: str) -> int | None:
    """Return the index of the post's heading.

    The title has the post's name at one end, and often the site's at the other. Of the two, the site's comes first
    on the page. Where the title names neither, the only `h1` is taken.
    """
    headings = [index for index, line in enumerate(lines) if line.role is Role.HEADING and line.region is Region.MAIN]
    first_of_name: dict[str, int] = {}
    for index in headings:
        name = letters(lines[index].text)
        if name and (title.startswith(name) or title.endswith(name)):
            first_of_name.setdefault(name, index)
    top_level = [index for index in headings if lines[index].level == 1]
    return max(first_of_name.values(), default=top_level[0] if len(top_level) == 1 else None)


def _extent(lines: list[DraftLine], heading: int) -> tuple[int, int]:
    """Return the first and last line of the smallest element that holds the heading and some running text below it."""
    ancestors = lines[heading].ancestors
    for depth in reversed(range(len(ancestors))):
        inside = [index for index, line in enumerate(lines) if line.ancestors[depth : depth + 1] == (ancestors[depth],)]
        below = (lines[index] for index in inside if index > heading)
        if sum(len(line.text) for line in below if line.role is not Role.HEADING) >= _MIN_POST_CHARACTERS:
            return inside[0], inside[-1]
    return heading, len(lines) - 1
