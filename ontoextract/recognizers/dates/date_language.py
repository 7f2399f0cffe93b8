"""The words of dates in a page's languages: names from Babel, the rest from Turtle."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import groupby

from babel import Locale
from pyoxigraph import NamedNode

from ontoextract.common.text import fold
from ontoextract.domain.extractors.concepts import ConceptIndex
from ontoextract.rdf.namespaces import WORDS
from ontoextract.recognizers.locales import locales_of, shipped_languages

# What stands between two tokens, as one character each, so that the grammar can be a pattern over them.
SPACE, COMMA, STOP, SLASH, BRACKET, COLON = " ", ",", ".", "/", "(", ":"
DASH, UNTIL, AND, OF, AT, ARROW, BREAK = "-", "~", "&", "o", "@", ">", "x"
BAR, TAB, LINE_FEED = "|", "t", "n"

_LONGEST_LINK = 28
_SHORTEST_MONTH = 3
_SHORTEST_WEEKDAY = 4
_LINK_WORD = re.compile(r"[^\W_]+")
_MARKS = [
    (re.compile(pattern), link)
    for pattern, link in [
        (r"", SPACE),
        (r"[.,]?\t", TAB),
        (r"\n", LINE_FEED),
        (r"\.?[-=]*[>→⇒➔➜➡⟶»]+", ARROW),
        (r"\.?\)?,?(?:-{1,3}|~)", DASH),
        (r",?[&+]", AND),
        (r"[.)]?[,·•]+", COMMA),
        (r"\.", STOP),
        (r"\.?/", SLASH),
        (r"[.,]?[()\[\]]{1,2},?", BRACKET),
        (r",?@", AT),
        (r"[:;]", COLON),
        (r"\|", BAR),
    ]
]


class DateLanguage:
    def __init__(self, index: ConceptIndex, languages: Sequence[str]) -> None:
        self._index = index
        own = locales_of(languages)
        self.months = _month_names(own, locales_of(shipped_languages()))
        self.weekdays = _weekday_names(own)
        self.is_day_first = bool(own) and own[0].date_formats["short"].pattern.startswith("d")
        self.homographs = self.terms(WORDS.monthHomograph)
        self.numbered = self.terms(WORDS.numberedThing)
        self.after_noon = {_letters(term) for term in self.terms(WORDS.afterNoon)}
        self._fillers = self.terms(WORDS.dateFiller)
        linking = {WORDS.changeLink: ARROW, WORDS.timeLink: AT, WORDS.listLink: AND, WORDS.rangeLink: UNTIL}
        self._phrases = {self._meat(term): link for concept, link in linking.items() for term in self.terms(concept)}
        self._links: dict[str, str] = {}
        self.token = self._token_pattern()

    def terms(self, concept: NamedNode) -> set[str]:
        return {fold(term) for term in self._index.terms(concept)}

    def is_after_noon(self, half: str) -> bool:
        return _letters(half) in self.after_noon

    def link(self, gap: str) -> str:
        """What the folded text between two tokens does."""
        if len(gap) > _LONGEST_LINK:
            return BREAK
        if gap not in self._links:
            if len(self._links) > 50_000:
                self._links.clear()
            self._links[gap] = self._classify(gap)
        return self._links[gap]

    def _meat(self, text: str) -> tuple[str, ...]:
        return tuple(word for word in _LINK_WORD.findall(text) if word not in self._fillers)

    def _classify(self, gap: str) -> str:
        marks = _LINK_WORD.sub("", gap).replace(" ", "")
        mark = next((link for pattern, link in _MARKS if pattern.fullmatch(marks)), BREAK)
        if not _LINK_WORD.search(gap):
            return mark
        if mark in (TAB, LINE_FEED):
            return BREAK
        if meat := self._meat(gap):
            return self._phrases.get(meat, BREAK) if mark in (SPACE, COMMA, STOP, BRACKET, DASH) else BREAK
        return OF if mark in (SPACE, STOP, COMMA) else mark

    def _token_pattern(self) -> re.Pattern[str]:
        half = _any_of(self.terms(WORDS.beforeNoon) | self.terms(WORDS.afterNoon))
        hours = _any_of(self.terms(WORDS.hourMark))
        between = _any_of(self.terms(WORDS.hourSeparator))
        minutes = _any_of(self.terms(WORDS.minuteMark))
        ordinal = _any_of(self.terms(WORDS.ordinalEnding))
        word_ends = r"(?![^\W\d_])"
        return re.compile(
            rf"""(?<![^\W\d_])(?P<name>{_any_of([*self.months, *self.weekdays])}){word_ends}
            | (?=[\d'])(?:
              (?P<iso>(?<![\w/=])\d{{4}}-\d\d-\d\d(?=t\d\d:))t
            | (?P<numeric>(?<![\d/=_+])(?<!\d\.)(?:\d{{4}}|\d\d?)(?P<mark>[/.-])\d\d?(?P=mark)(?:\d{{4}}|\d\d?)
                (?!\d|[/.:]\d|/\w) | \d\d?(?P<spaced>\.\ |\ /\ )\d\d?(?P=spaced)\d{{4}}(?!\d))
            | (?P<time>(?P<hour>[01]?\d|2[0-4])
                (?: (?::|{between})(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d)(?:\.\d+)?)?(?!\d)
                    (?:{minutes}{word_ends})?
                  | (?:\.(?P<dotted>[0-5]\d))?(?=\ ?(?:{half}|{hours}){word_ends}) )
                (?:\ ?(?:(?P<half>{half})|{hours}){word_ends})?)
            | (?P<pair>(?<![\w/.])\d\d?(?:/\d\d?(?![\w/%]|[.,]\d)|\.\d\d?\.(?!\d)))
            | (?P<decimal>\d+(?:\.\d{{1,3}}(?!\d))+)
            | '(?P<short_year>\d\d)(?!\d)
            | (?P<number>(?P<digits>\d+)(?P<ordinal>(?:\.|\ |-|\^)?{ordinal}{word_ends})?)
            )""",
            re.VERBOSE,
        )


@lru_cache(maxsize=64)
def date_language(index: ConceptIndex, languages: tuple[str, ...]) -> DateLanguage:
    return DateLanguage(index, languages)


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text))


def _month_names(own: list[Locale], others: list[Locale]) -> dict[str, int]:
    """Full names in any language, and short ones in the page's own. Earlier languages win."""
    names: dict[str, int] = {}
    for locale in reversed(others):
        names |= _names(locale.months["format"]["wide"])
    for locale in reversed(own):
        wide = _names(locale.months["format"]["wide"])
        names |= _beginnings(wide, _SHORTEST_MONTH) | _names(locale.months["format"]["abbreviated"]) | wide
    return names


def _weekday_names(own: list[Locale]) -> dict[str, int]:
    names: dict[str, int] = {}
    for locale in reversed(own):
        wide = _names(locale.days["format"]["wide"])
        names |= _beginnings(wide, _SHORTEST_WEEKDAY) | _names(locale.days["format"]["abbreviated"]) | wide
    return names


def _names(numbered: Mapping[int, str]) -> dict[str, int]:
    return {fold(name).rstrip("."): number for number, name in numbered.items() if name[0].isalpha()}


def _beginnings(names: Mapping[str, int], shortest: int) -> dict[str, int]:
    """The ways to cut the names short that leave no doubt."""
    numbers = defaultdict(set)
    for name, number in names.items():
        for length in range(shortest, len(name)):
            if name[length - 1].isalpha():
                numbers[name[:length]].add(number)
    return {beginning: meant.pop() for beginning, meant in numbers.items() if len(meant) == 1}


def _any_of(terms: Iterable[str]) -> str:
    """A pattern for the longest of the terms. It is shaped like a trie, since `re` tries alternatives one by one."""
    ordered = sorted(set(terms))
    if ordered == [""]:
        return ""
    branches = [
        re.escape(letter) + _any_of(term[1:] for term in group)
        for letter, group in groupby(filter(None, ordered), key=lambda term: term[0])
    ]
    return f"(?:{'|'.join(branches) or '(?!)'}){'?' if '' in ordered else ''}"
