"""The interface of a recognizer: it receives a `Scene` and its arguments, and yields `Datum` objects.

Plugins use these names, so they must stay as they are.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from operator import attrgetter
from typing import Literal as OneOf
from typing import NamedTuple, Protocol

from pyoxigraph import Literal, NamedNode

from ontoextract.common.text import Span
from ontoextract.domain.extractors.concepts import Lexicon
from ontoextract.domain.extractors.term_trie import Mention
from ontoextract.page.model import Page

Value = str | int | bool | Literal | NamedNode
_TERMS = (Literal, NamedNode)
_START, _END = attrgetter("start"), attrgetter("end")
Side = OneOf["before", "after", "around"]
"""Where a date without a year lies in relation to the date that anchors it."""


class Unanchored(Protocol):
    """A date whose year the page leaves out."""

    def anchored(self, day: date, side: Side) -> "Datum":
        """Return the datum in the year that puts it nearest to `day` on that side."""


class Caveat(NamedTuple):
    """Something unsure about a datum."""

    kind: str
    """A lasting name for programs, such as "ambiguous-zone"."""
    message: str


@dataclass(unsafe_hash=True, slots=True)
class Datum(Span):
    """A span that a recognizer found, with its values. Extraction decides later which field it fills, if any."""

    facets: Mapping[str, Value | tuple[Value, ...]] = field(default_factory=dict, compare=False)
    """Its named values, which Turtle refers to as `facet:…`. The one called `value` stands for the whole."""
    traits: Mapping[str, float] = field(default_factory=dict, compare=False)
    """Its features, each from 0 to 1, for Turtle to weigh with `ex:trait`."""
    doubt: str | None = None
    """Why it is ambiguous. If it is chosen for a field, this is reported and no value is stated."""
    unanchored: Unanchored | None = field(default=None, compare=False)
    """For a date without a year, the means to complete it."""
    parts: tuple["Datum", ...] = field(default=(), compare=False)
    """The items of a list. The list is scored as a whole, and each item is stated."""
    remark: str | None = None
    """What is odd about its text. If it is chosen for a field, this is reported and the value is stated."""
    caveats: tuple[Caveat, ...] = ()
    """What is unsure about its facets. If it is chosen for a field, these are reported and the value is stated."""
    label: tuple[Span, ...] = field(default=(), compare=False)
    """The text that says what it is, if its recognizer knows better than the layout."""
    warning_kind: str | None = field(default=None, compare=False)
    """A lasting name for its doubt, or else for its remark, such as "ambiguous-date"."""

    @property
    def text(self) -> str:
        """Its `value` facet as a string."""
        value = self.facets.get("value", "")
        if type(value) is str:
            return value
        return value.value if isinstance(value, _TERMS) else str(value)

    def with_facets(self, /, **facets: Value | tuple[Value, ...]) -> "Datum":
        """Return a copy that has these facets too."""
        return self._copy({**self.facets, **facets}, self.traits)

    def with_traits(self, /, **traits: float) -> "Datum":
        """Return a copy that has these traits too."""
        return self._copy(self.facets, {**self.traits, **traits})

    def _copy(self, facets: Mapping[str, Value | tuple[Value, ...]], traits: Mapping[str, float]) -> "Datum":
        # `dataclasses.replace` takes five times as long.
        rest = self.doubt, self.unanchored, self.parts, self.remark, self.caveats, self.label, self.warning_kind
        return Datum(self.start, self.end, facets, traits, *rest)


class Scene:
    """A page with its languages and the concepts that it mentions.

    A *finder* is the IRI of a concept or of a data extractor. Its results are computed on first use, and cached.
    """

    def __init__(self, page: Page, lexicon: Lexicon, languages: tuple[str, ...] = ()) -> None:
        self.page = page
        self.languages = languages or lexicon.languages_of(page.text, page.language)
        self.index = lexicon.index(self.languages)
        self.settings = lexicon.settings
        self._mentions = self.index.scan(page.text)
        self._found: dict[NamedNode, Sequence[Datum]] = {}
        self._bounds: dict[NamedNode, tuple[list[int], list[int]]] = {}

    def find(self, finder: NamedNode) -> Sequence[Datum]:
        """Return the finder's data, in the order of the text."""
        if (found := self._found.get(finder)) is None:
            found = self._found[finder] = self._recognize(finder)
        return found

    def within(self, finder: NamedNode, span: Span) -> Sequence[Datum]:
        """Return the finder's data that start inside the span."""
        starts, _ = self.bounds(finder)
        first, last = bisect_left(starts, span.start), bisect_left(starts, span.end)
        return self.sliced(finder, first, last) if first < last else []

    def sliced(self, finder: NamedNode, first: int, last: int) -> Sequence[Datum]:
        """Return `find(finder)[first:last]`. For a concept, only these data are built."""
        if (found := self._found.get(finder)) is not None:
            return found[first:last]
        if finder in self._mentions:
            return self._as_data(self._mentions.of(finder)[first:last])
        return self.find(finder)[first:last]

    def bounds(self, finder: NamedNode) -> tuple[list[int], list[int]]:
        """Return the start offsets and the end offsets of the finder's data."""
        if (bounds := self._bounds.get(finder)) is None:
            spans = self.spans(finder)
            bounds = self._bounds[finder] = list(map(_START, spans)), list(map(_END, spans))
        return bounds

    def spans(self, finder: NamedNode) -> Sequence[Span | Mention]:
        """Return the finder's spans. For a concept this builds no data, since most are needed only as offsets."""
        return self._mentions.of(finder) if finder in self._mentions else self.find(finder)

    def _recognize(self, finder: NamedNode) -> Sequence[Datum]:
        return self._as_data(self._mentions.of(finder))

    def _as_data(self, mentions: Iterable[Mention]) -> list[Datum]:
        text = self.page.text
        return [
            Datum(start, end, {"value": text[start:end] if meaning is None else meaning}, {})
            for start, end, meaning in mentions
        ]


Arguments = Mapping[str, NamedNode]
"""The finders that Turtle passes to a function, by name."""

Recognizer = Callable[[Scene, Arguments], Iterable[Datum]]
"""Finds data anywhere in the page."""

Completer = Callable[[Scene, Arguments, Span], Iterable[Datum]]
"""Finds the data that a cue introduces, such as the list below it."""
