"""Find the embedded items that describe something other than the page's subject, such as an entry in a sidebar."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from ontoextract.common.text import WORD, Span, fold, words
from ontoextract.page.model import Block, Page, Region, Role
from ontoextract.recognizers.finders import Finders
from ontoextract.recognizers.scene import Arguments, Datum, Scene
from ontoextract.recognizers.signatures import Signature

_OWN_NAME = re.compile(r"\w+\.name")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_MIN_LETTERS = 3
_MIN_SHARED = 0.5


@Signature(
    "The markup values of items whose name does not fit the page's title and main headings.",
    optional={
        "generic": "Words that do not count when names are compared.",
        "part": "Words for a part of something. A name does not fit if it has one that the headings lack.",
    },
)
def find_other_items(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    """A name fits if it has their acronym or half of its words from them, and no other year.

    An item without a name fits, and so does any on a page without a telling headline.
    """
    page, finders = scene.page, Finders(scene, arguments)
    markup = sorted((block for block in page.blocks if block.role == Role.MARKUP), key=attrgetter("group"))
    headlines = _Headlines(finders, _headline_blocks(page) if markup else ())
    for _, group in groupby(markup, attrgetter("group")):
        values = list(group)
        names = [block for block in values if _OWN_NAME.fullmatch(block.name)]
        if names and not any(map(headlines.fit, names)):
            yield from (Datum(block.start, block.end, {"value": page[block]}) for block in values)


def _headline_blocks(page: Page) -> list[Block]:
    """Return the title, the top headings, and the body's first heading with any subtitle."""
    found = [
        block for block in page.blocks if block.role == Role.TITLE or (block.role, block.level) == (Role.HEADING, 1)
    ]
    for index, block in enumerate(page.blocks):
        if block.role == Role.HEADING and block.region == Region.MAIN:
            return found + [line for line in page.blocks[index : index + 2] if line.role == Role.HEADING]
    return found


class _Headlines:
    """The words by which a page names its subject."""

    def __init__(self, finders: Finders, blocks: Sequence[Block]) -> None:
        self._finders = finders
        text = " ".join(finders.page[block] for block in blocks)
        self._all_words = set(words(text))
        self._years = set(_YEAR.findall(text))
        self._words = {fold(word) for block in blocks for word in self._telling_words(block)}
        self._acronyms = {word for block in blocks for word in self._telling_words(block) if word.isupper()}

    def _telling_words(self, line: Span) -> list[str]:
        generic = self._finders.within("generic", line)
        return [
            word[0]
            for word in WORD.finditer(self._finders.page.text, line.start, line.end)
            if word[0].isalpha()
            and len(word[0]) >= _MIN_LETTERS
            and not any(mention.start <= word.start() < mention.end for mention in generic)
        ]

    def fit(self, name: Span) -> bool:
        """Return whether the name may be that of the page's subject."""
        page, own = self._finders.page, self._telling_words(name)
        years = set(_YEAR.findall(page[name]))
        if years and self._years and years.isdisjoint(self._years):
            return False
        if not self._words or not own:
            return True
        if any(self._all_words.isdisjoint(words(page[part])) for part in self._finders.within("part", name)):
            return False
        initials = "".join(word[0] for word in page[name].split() if word[0].isupper())
        if any(acronym in own or acronym in initials for acronym in self._acronyms):
            return True
        return sum(fold(word) in self._words for word in own) >= _MIN_SHARED * len(own)
