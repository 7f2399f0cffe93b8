"""Decide what is a person's name, and find names anywhere in a page."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from string import digits

from ontoextract.common.sentences import Abbreviations, sentence_end
from ontoextract.common.text import Span, fold
from ontoextract.recognizers.finders import Finders
from ontoextract.recognizers.places.gazetteer import GazetteerEntry, gazetteer, place_key
from ontoextract.recognizers.scene import Arguments, Datum, Scene
from ontoextract.recognizers.signatures import Signature
from ontoextract.recognizers.span_tools import drop_overlapping, joining_hyphen, length, starting_in, trim_span

_MAX_NAME_CHARACTERS = 60
_MAX_ADDRESS_DISTANCE = 150
_MIN_WORDS, _MAX_WORDS = 2, 6
_TOKEN = re.compile(r"[^\s.]+\.?")
# Old mail has question marks and TeX commands for its accents.
_WORDS_OF_NAME = re.compile(r"(?:[^\W\d_]|[-‐'‘’´`?\ufffd\"“”\\{}~^¨().\s])+")
_ELIDED_PARTICLE = re.compile(r"^[a-z]{1,4}['’-]")
_SENTENCE_END = sentence_end(".", abbreviations=Abbreviations.UNPRONOUNCEABLE, at_text_end=True)
_ACRONYM = re.compile(r"\b[A-ZÀ-Þ]{2,}\b")
_FOOTNOTE = re.compile(r"[a-zà-ÿ]{2}\d$")
_AFTER_NAME = ("body", "post", "role", "employerLink")
_TITLE_MARKS = re.compile(r"\(\w{1,2}\)|^\w/|[.ªº-]")
_QUOTES = '"“‘'
_AROUND_WORD = '-"“”‘’().'

_MAX_MENTION_WORDS = 4
_MAX_LETTERS_AFTER_HYPHEN = 8
_WORD = r"(?<![\w@/])[^\W\d_]++(?:['’](?!s\b)[^\W\d_]++)?(?:%s[^\W\d_]++\b)?(?![\w@])"
_BEFORE_SHORT_PART = rf"-(?![^\W\d_]{{{_MAX_LETTERS_AFTER_HYPHEN + 1}}})"
_AFTER_SHORT_FORM = re.compile(r"\. ?")
_BETWEEN_WORDS = re.compile(r' ["“]?|["”] ')

NAME_ARGUMENTS = {
    "title": 'A concept of single words that stand beside a name and are no part of it, such as "Dr".',
    "particle": 'A concept of single words in lower case inside a name, such as "van".',
    "notName": "What shows that capitalised words are no person's name.",
    "wordEnding": "A concept whose terms are endings of ordinary words, which names lack.",
    "country": "Names of countries, besides the gazetteer's.",
}


class NameMatcher:
    """Tests the spans of one page for being people's names, or the titles and places that stand beside them."""

    def __init__(self, finders: Finders) -> None:
        self._finders = finders
        self._page = finders.page
        self._titles = finders.terms("title")
        self._particles = finders.terms("particle")
        self._endings = tuple(finders.terms("wordEnding"))
        self._gazetteer = gazetteer(finders.scene.languages)

    def place(self, span: Span) -> GazetteerEntry:
        """Return what the gazetteer lists under the span's text."""
        return self._gazetteer.look_up(place_key(self._page[span]))

    def is_country(self, span: Span) -> bool:
        return self._finders.covers("country", span) or bool(self.place(span).country)

    def is_region_code(self, span: Span) -> bool:
        return self._page[span].replace(".", "") in self._gazetteer.abbreviations

    def has_acronym(self, span: Span) -> bool:
        return bool(_ACRONYM.search(self._page[span]))

    def is_title(self, span: Span) -> bool:
        """Return whether the span is a title such as "Dr". Plain capitals are more likely an acronym."""
        text = self._page[span]
        return fold(text).replace(".", "").replace(" ", "") in self._titles and not (text.isalpha() and text.isupper())

    def without_titles(self, span: Span) -> Span:
        """Return the span without its leading titles.

        Some titles are given names too. They count as such if no full stop and only a surname follows.
        """
        text = self._page.text
        for token in _TOKEN.finditer(text, span.start, span.end):
            word = _TITLE_MARKS.sub("", fold(token[0]))
            is_given_name = token[0].isalpha() and len(word) > 2 and text.count(" ", token.end(), span.end) == 1
            if word and (word not in self._titles or is_given_name):
                return Span(token.start(), span.end)
        return Span(span.end, span.end)

    def name_in(self, span: Span) -> Span | None:
        """Return the name without its titles, if the span has nothing else but perhaps a footnote's number."""
        if _FOOTNOTE.search(self._page[span]):
            span = trim_span(self._page.text, span, "", digits)
        if length(span) > 2 * _MAX_NAME_CHARACTERS:
            return None
        name = self.without_titles(span)
        if not _WORDS_OF_NAME.fullmatch(self._page.text, name.start, name.end):
            return None
        if length(name) > _MAX_NAME_CHARACTERS or self.is_title(span) or self._finders.within("notName", name):
            return None
        tokens = _TOKEN.findall(self._page[name])
        if not self._is_shaped_like_name(tokens) or self._is_ordinary_words(name) or self.is_country(name):
            return None
        return Span(name.start, name.end - 1) if _SENTENCE_END.search(tokens[-1]) else name

    def _is_shaped_like_name(self, tokens: list[str]) -> bool:
        name_words = [
            _ELIDED_PARTICLE.sub("", token).strip(_AROUND_WORD) for token in tokens if token not in self._particles
        ]
        if not _MIN_WORDS <= len(name_words) <= _MAX_WORDS or not all(word[:1].isupper() for word in name_words):
            return False
        if tokens[0][0] in _QUOTES or tokens[-1] in self._particles or any(map(_SENTENCE_END.search, tokens[:-1])):
            return False
        return any(len(word) > 1 for word in name_words) and not any(
            fold(word).endswith(self._endings) for word in name_words
        )

    def _is_ordinary_words(self, name: Span) -> bool:
        """Return whether the page has all the words in lower case too, other than in an address beside them."""
        words = self._page[name].lower().split()
        if not all(word in self._page.words_as_written for word in words):
            return False
        return words[-1] not in self._page.text[name.end : name.end + _MAX_ADDRESS_DISTANCE]

    def is_one_word(self, span: Span) -> bool:
        """Return whether the span is a single given name or surname, perhaps with particles and initials."""
        if not _WORDS_OF_NAME.fullmatch(self._page[span]) or self._finders.within("notName", span):
            return False
        name_words = [
            token.strip(_AROUND_WORD) for token in _TOKEN.findall(self._page[span]) if token not in self._particles
        ]
        is_shaped = (
            bool(name_words)
            and all(word[:1].isupper() for word in name_words)
            and sum(len(word) > 1 for word in name_words) <= 1
        )
        return is_shaped and not self.is_country(span)

    def marked_name(self, span: Span) -> Span | None:
        """Return a bold or linked name at the start of the span, which needs no punctuation after it."""
        for marks in (self._page.bold, self._page.links):
            if inside := starting_in(marks, span):
                mark = inside[0]
                is_opening = mark.end < span.end - 1 and mark.start <= self.without_titles(span).start
                if is_opening and self.name_in(name := Span(span.start, mark.end)):
                    return name
        return None

    def name_before_organisation(self, span: Span) -> Span | None:
        """Return the name at the start of the span that ends where an organisation's seems to begin."""
        rest = self.without_titles(span)
        tokens = list(
            _TOKEN.finditer(self._page.text, rest.start, min(rest.end, rest.start + 2 * _MAX_NAME_CHARACTERS))
        )
        words = [Span(*token.span()) for token in tokens]
        for word, following in pairwise(words[_MIN_WORDS : _MAX_WORDS + 1]):
            is_acronym = self.has_acronym(word) and self._page[word].isupper()
            is_named_after_town = self._finders.at_start("body", following) and self.place(word).towns
            is_cue = any(self._finders.at_start(concept, word) for concept in _AFTER_NAME)
            if self._finders.covers("body", word) and self._page[following] == "&":
                return None  # the words so far are one organisation's name, and another's follows
            if (is_acronym and not self._page[span].isupper()) or is_named_after_town or is_cue:
                name = trim_span(self._page.text, Span(span.start, word.start), "", " \n")
                return name if self.name_in(name) else None
        return None


@Signature(
    "People's names anywhere, in prose too. A title is in the span, and not in the value.",
    optional={
        "hyphenEnding": "A concept for what is no part of a name after a hyphen. Without it, any long word is none.",
        **NAME_ARGUMENTS,
        "givenName": "A concept whose terms are given names.",
    },
    traits={
        "titled": "A `title` comes before it.",
        "givenName": "It starts with a `givenName`.",
        "initial": "It has an initial.",
        "surnameOnly": "It is one word, after a title.",
        "long": "It has more than two full words.",
        "ordinaryWords": "The share of its words that the page also has in lower case.",
        "surnameAgain": "Its last word occurs again on the page.",
        "cutBefore": "Other capitalised words come right before it.",
        "cutAfter": "Other capitalised words come right after it.",
    },
)
def find_person_names(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    """Names are runs of capitalised words, split at each `title` and `notName`."""
    return _NameFinder(scene, arguments).find()


@Signature(
    "People's names, where a surname alone has the value of the one full name in the page that ends in it.",
    required={"name": "The names."},
    passes_on="name",
)
def find_full_names(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    names = scene.find(arguments["name"])
    by_surname: dict[str, set[str]] = defaultdict(set)
    for name in names:
        if " " in name.text:
            by_surname[name.text.rpartition(" ")[2]].add(name.text)
    for name in names:
        options = by_surname.get(name.text, set())
        yield replace(name, facets={**name.facets, "value": min(options)}) if len(options) == 1 else name


class _NameFinder:
    """Finds the runs of capitalised words in a page that may be names."""

    def __init__(self, scene: Scene, arguments: Arguments) -> None:
        self._page = page = scene.page
        self._finders = finders = Finders(scene, arguments)
        self._names = NameMatcher(finders)
        self._titles, self._particles = finders.terms("title"), finders.terms("particle")
        self._given_names = finders.terms("givenName")
        hyphen = joining_hyphen(finders.terms("hyphenEnding")) if "hyphenEnding" in arguments else _BEFORE_SHORT_PART
        self._words = [Span(*match.span()) for match in re.finditer(_WORD % hyphen, page.text)]
        self._counts = Counter(fold(page[word]) for word in self._words)
        self._in_lower_case = {token.strip(".,;:()") for token in page.text.split() if token.islower()}
        self._usable = set(drop_overlapping(finders.within("notName", Span(0, len(page.text))), self._words))

    def find(self) -> Iterator[Datum]:
        for run in self._capitalised_runs():
            titles: list[Span] = []
            name: list[Span] = []
            for word in run:
                is_title = fold(self._page[word]) in self._titles
                is_initial = word.end - word.start == 1
                if not is_title and (word in self._usable or is_initial):
                    name.append(word)
                    continue
                yield from self._name_datum(titles, name, run)
                if not is_title:
                    titles = []
                elif name:
                    titles = [word]
                else:
                    titles = [*titles, word]
                name = []
            yield from self._name_datum(titles, name, run)

    def _capitalised_runs(self) -> list[list[Span]]:
        runs: list[list[Span]] = []
        for word in self._words:
            text = self._page[word]
            continues = bool(runs) and self._are_joined(runs[-1][-1], word)
            if continues and (text[0].isupper() or text in self._particles):
                runs[-1].append(word)
            elif text[0].isupper() or text in self._titles:
                runs.append([word])
        return runs

    def _are_joined(self, before: Span, word: Span) -> bool:
        is_short_form = before.end - before.start == 1 or fold(self._page[before]) in self._titles
        gap = self._page.text, before.end, word.start
        return bool(_BETWEEN_WORDS.fullmatch(*gap) or (is_short_form and _AFTER_SHORT_FORM.fullmatch(*gap)))

    def _name_datum(self, titles: list[Span], name: list[Span], run: list[Span]) -> Iterator[Datum]:
        page = self._page
        while name and (page[name[-1]].islower() or name[-1].end - name[-1].start == 1):
            name = name[:-1]
        full_words = [fold(page[word]) for word in name if word.end - word.start > 1 and not page[word].islower()]
        if not 1 <= len(full_words) <= _MAX_MENTION_WORDS:
            return
        span = Span(name[0].start, name[-1].end)
        is_surname = len(name) == 1
        if not titles and (is_surname or not (full_words[0] in self._given_names or self._names.name_in(span))):
            return
        traits = {
            "titled": bool(titles),
            "givenName": not is_surname and full_words[0].partition("-")[0] in self._given_names,
            "initial": any(page.text[word.start + 1 : word.end + 1] == "." for word in name),
            "surnameOnly": is_surname,
            "long": len(full_words) > 2,
            "ordinaryWords": sum(word in self._in_lower_case for word in full_words) / len(full_words),
            "surnameAgain": self._counts[full_words[-1]] > 1,
            "cutBefore": (titles or name)[0] != run[0],
            "cutAfter": name[-1] != run[-1] and not page[run[-1]].islower(),
        }
        yield Datum((titles or name)[0].start, span.end, {"value": page[span]}, traits)
