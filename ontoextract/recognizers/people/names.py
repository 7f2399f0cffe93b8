"""What a person's name looks like."""

import re
from functools import cached_property
from itertools import pairwise
from string import digits

from ontoextract.common.text import Span, fold
from ontoextract.recognizers.lists.wording import Wording, length, starting_in, trimmed
from ontoextract.recognizers.places.gazetteer import Entry, gazetteer, key_of

_LONGEST_NAME = 60
_REACH_OF_ADDRESS = 150
_FEWEST_WORDS, _MOST_WORDS = 2, 6
_TOKEN = re.compile(r"[^\s.]+\.?")
# Old mail has question marks and TeX commands for its accents.
_WORDS_OF_NAME = re.compile(r"(?:[^\W\d_]|[-‐'‘’´`?\ufffd\"“”\\{}~^¨().\s])+")
_ELIDED_PARTICLE = re.compile(r"^[a-z]{1,4}['’-]")
_FULL_STOP = re.compile(r"(?:\w{4}|\w[aeiou]\w|\w\w[aeiou])\.")
_ACRONYM = re.compile(r"\b[A-ZÀ-Þ]{2,}\b")
_FOOTNOTE = re.compile(r"[a-zà-ÿ]{2}\d$")
_AFTER_NAME = ("body", "post", "role", "employerLink")
_TITLE_MARKS = re.compile(r"\(\w{1,2}\)|[.ªº-]")
_QUOTES = '"“‘'
_AROUND_WORD = '-"“”‘’().'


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
        return self._wording.fills("country", span) or bool(self.place(span).country)

    def is_region_code(self, span: Span) -> bool:
        return self._page[span].replace(".", "") in self._gazetteer.abbreviations

    def has_acronym(self, span: Span) -> bool:
        return bool(_ACRONYM.search(self._page[span]))

    def is_title(self, span: Span) -> bool:
        """Plain capitals are rather a body's acronym."""
        text = self._page[span]
        return fold(text).replace(".", "").replace(" ", "") in self._titles and not (text.isalpha() and text.isupper())

    def without_titles(self, span: Span) -> Span:
        """Some titles are given names too, where no full stop and only a surname follows."""
        text = self._page.text
        for token in _TOKEN.finditer(text, span.start, span.end):
            word = _TITLE_MARKS.sub("", fold(token[0]))
            is_given_name = token[0].isalpha() and len(word) > 2 and text.count(" ", token.end(), span.end) == 1
            if word and (word not in self._titles or is_given_name):
                return Span(token.start(), span.end)
        return Span(span.end, span.end)

    def name_in(self, span: Span) -> Span | None:
        """The name without its titles, where the span holds nothing else but a footnote's number."""
        span = trimmed(self._page.text, span, "", digits) if _FOOTNOTE.search(self._page[span]) else span
        if length(span) > 2 * _LONGEST_NAME or not _WORDS_OF_NAME.fullmatch(self._page.text, span.start, span.end):
            return None
        name = self.without_titles(span)
        if length(name) > _LONGEST_NAME or self.is_title(span) or self._wording.within("notName", name):
            return None
        tokens = _TOKEN.findall(self._page[name])
        if not self._is_shaped_like_name(tokens) or self._is_ordinary(name) or self.is_country(name):
            return None
        return Span(name.start, name.end - 1) if _FULL_STOP.search(tokens[-1]) else name

    def _is_shaped_like_name(self, tokens: list[str]) -> bool:
        own = [_ELIDED_PARTICLE.sub("", token).strip(_AROUND_WORD) for token in tokens if token not in self._particles]
        if not _FEWEST_WORDS <= len(own) <= _MOST_WORDS or not all(word[:1].isupper() for word in own):
            return False
        if tokens[0][0] in _QUOTES or tokens[-1] in self._particles or any(map(_FULL_STOP.search, tokens[:-1])):
            return False
        return any(len(word) > 1 for word in own) and not any(fold(word).endswith(self._endings) for word in own)

    def _is_ordinary(self, name: Span) -> bool:
        """The page has each of its words in lower case too, and not just in the address beside it."""
        words = self._page[name].lower().split()
        if not all(word in self._words_as_written for word in words):
            return False
        return words[-1] not in self._page.text[name.end : name.end + _REACH_OF_ADDRESS]

    def is_one_word(self, span: Span) -> bool:
        """A given name or a surname alone, with its particles and initials."""
        if not _WORDS_OF_NAME.fullmatch(self._page[span]) or self._wording.within("notName", span):
            return False
        own = [token.strip(_AROUND_WORD) for token in _TOKEN.findall(self._page[span]) if token not in self._particles]
        is_shaped = bool(own) and all(word[:1].isupper() for word in own) and sum(len(word) > 1 for word in own) <= 1
        return is_shaped and not self.is_country(span)

    def marked_name(self, span: Span) -> Span | None:
        """A name in bold or as a link at the span's start, which no punctuation parts from what follows."""
        for marks in (self._page.bold, self._page.links):
            for mark in starting_in(marks, span)[:1]:
                is_opening = mark.end < span.end - 1 and mark.start <= self.without_titles(span).start
                if is_opening and self.name_in(name := Span(span.start, mark.end)):
                    return name
        return None

    def name_before_body(self, span: Span) -> Span | None:
        """A name at the span's start that ends only where the name of a body seems to begin."""
        rest = self.without_titles(span)
        tokens = list(_TOKEN.finditer(self._page.text, rest.start, min(rest.end, rest.start + 2 * _LONGEST_NAME)))
        words = [Span(*token.span()) for token in tokens]
        for word, following in pairwise(words[_FEWEST_WORDS : _MOST_WORDS + 1]):
            is_acronym = self.has_acronym(word) and self._page[word].isupper()
            is_named_after_town = self._wording.at_start("body", following) and self.place(word).towns
            is_cue = any(self._wording.at_start(concept, word) for concept in _AFTER_NAME)
            if (is_acronym and not self._page[span].isupper()) or is_named_after_town or is_cue:
                name = trimmed(self._page.text, Span(span.start, word.start), "", " \n")
                return name if self.name_in(name) else None
        return None
