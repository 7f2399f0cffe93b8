"""What a person's name looks like."""

import re
from bisect import bisect_left
from functools import cached_property
from operator import attrgetter

from ontoextract.recognizers.lists.wording import Wording, length, trimmed
from ontoextract.recognizers.places.gazetteer import Entry, gazetteer, key_of
from ontoextract.text import Span, fold

_LONGEST_NAME = 60
_MOST_WORDS = 6
_TOKEN = re.compile(r"[^\s.]+\.?")
_LETTERS = r"[^\W\d_]"
# Old mail has question marks and TeX commands for its accents.
_NAME_WORD = re.compile(rf"[\"“(]?{_LETTERS}(?:{_LETTERS}|[-‐'’´`?\ufffd\"\\{{}}~^¨])*[”)]?\.?")
_ELIDED_PARTICLE = re.compile(r"^[a-z]{1,4}['’-]")
_START = attrgetter("start")
_NEVER_IN_NAME = ("organisation", "role", "post", "notName", "section")


class Names:
    def __init__(self, wording: Wording) -> None:
        self._wording = wording
        self._page = wording.page
        self._titles = wording.terms("title")
        self._particles = wording.terms("particle")
        self._endings = tuple(wording.terms("wordEnding"))
        self._gazetteer = gazetteer(wording.scene.languages)

    @cached_property
    def _words_as_written(self) -> frozenset[str]:
        return frozenset(self._page.text.split())

    def place(self, span: Span) -> Entry:
        return self._gazetteer.look_up(key_of(self._page[span]))

    def is_country(self, span: Span) -> bool:
        mention = self._wording.at_start("country", span)
        return bool(self.place(span).country or (mention and mention.end >= span.end - 1))

    def is_region_code(self, span: Span) -> bool:
        return self._page[span].replace(".", "") in self._gazetteer.abbreviations

    def is_title(self, span: Span) -> bool:
        return fold(self._page[span]).replace(".", "").replace(" ", "") in self._titles

    def without_titles(self, span: Span) -> Span:
        for token in _TOKEN.finditer(self._page.text, span.start, span.end):
            if fold(token[0]).strip(".-ªº()") not in self._titles and token[0] not in "ªº":
                return Span(token.start(), span.end)
        return Span(span.end, span.end)

    def name_in(self, span: Span) -> Span | None:
        """The name without its titles, where the span holds nothing else."""
        if length(span) > 2 * _LONGEST_NAME:
            return None
        name = trimmed(self._page.text, self.without_titles(span), "", " *†")
        tokens = _TOKEN.findall(self._page[name])
        if len(tokens) > 2 and fold(tokens[-1]) == "phd":
            name, tokens = Span(name.start, name.end - len(" phd")), tokens[:-1]
        if length(name) > _LONGEST_NAME or not self._is_shaped_like_name(tokens):
            return None
        if any(self._wording.within(concept, name) for concept in _NEVER_IN_NAME) or self.is_country(name):
            return None
        is_sentence_end = tokens[-1].endswith(".") and len(tokens[-1]) > 3
        return Span(name.start, name.end - is_sentence_end)

    def _is_shaped_like_name(self, tokens: list[str]) -> bool:
        if len(tokens) < 2 or not all(_NAME_WORD.fullmatch(token.lstrip("-")) for token in tokens):
            return False
        own = [_ELIDED_PARTICLE.sub("", token).strip('-"“”().') for token in tokens if token not in self._particles]
        if (
            not 2 <= len(own) <= _MOST_WORDS
            or tokens[-1] in self._particles
            or not all(word[:1].isupper() for word in own)
        ):
            return False
        full = [word.lower() for word in own if len(word) > 1]
        is_ordinary = all(word in self._words_as_written for word in full) and (len(full) == len(own) or not full)
        return not is_ordinary and not any(fold(word).endswith(self._endings) for word in full)

    def is_one_word(self, span: Span) -> bool:
        """A given name or a surname alone, with its particles and initials."""
        own = [token for token in _TOKEN.findall(self._page[span]) if token not in self._particles]
        is_shaped = all(_NAME_WORD.fullmatch(token.lstrip("-")) and token.lstrip("-")[0].isupper() for token in own)
        if not own or not is_shaped or sum(len(token.strip("-.")) > 1 for token in own) > 1:
            return False
        return not any(self._wording.within(concept, span) for concept in _NEVER_IN_NAME) and not self.is_country(span)

    def name_at_start(self, span: Span) -> Span | None:
        """A name that no punctuation parts from what follows: only its markup does, or the name of a body."""
        for marked in (self._page.bold, self._page.links):
            index = bisect_left(marked, span.start, key=_START)
            for mark in marked[index : index + 1]:
                is_first = mark.start <= self.without_titles(span).start and mark.end < span.end
                if is_first and (name := self.name_in(Span(span.start, mark.end))):
                    return name
        rest = self.without_titles(span)
        for token in list(_TOKEN.finditer(self._page.text, rest.start, min(rest.end, rest.start + _LONGEST_NAME)))[2:5]:
            after = Span(token.start(), span.end)
            is_acronym = len(token[0]) > 2 and token[0].isupper()
            if is_acronym or "@" in token[0] or self._opens_body(after):
                return self.name_in(trimmed(self._page.text, Span(span.start, token.start()), "", " "))
        return None

    def _opens_body(self, span: Span) -> bool:
        """As "University of" does. A closing "University" may follow a person's name and still name a body."""
        body = self._wording.at_start("organisation", span) or self._wording.at_start("post", span)
        return body is not None and body.end < span.end - 1
