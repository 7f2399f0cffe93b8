"""The vocabulary of dates in a page's languages: month and weekday names from Babel, all other words from Turtle."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import groupby

from pyoxigraph import NamedNode

from ontoextract.common.text import fold
from ontoextract.domain.extractors.concepts import ConceptIndex
from ontoextract.rdf.namespaces import WORDS
from ontoextract.recognizers.locales import LocaleNames, names_in, shipped_languages

# Connectors: the kinds of text between two tokens. Each is one character, so that the grammar can be a regex.
SPACE, COMMA, STOP, SLASH, BRACKET, COLON = " ", ",", ".", "/", "(", ":"
DASH, UNTIL, AND, OF, AT, ARROW, BREAK = "-", "~", "&", "o", "@", ">", "x"
BAR, TAB, LINE_FEED = "|", "t", "n"

_MAX_CONNECTOR_CHARACTERS = 32
_MAX_CACHED_GAPS = 50_000
_MIN_MONTH_LETTERS = 3
_MIN_WEEKDAY_LETTERS = 4
_CONNECTOR_WORD = re.compile(r"[^\W_]+")
_LOST_DASH = re.compile(r"( ?)[?¿□\ufffd]\1| ?[?\ufffd]{2,3} ?| ?\ufffd ?| \?| ?&[nm]dash; ?")
"""What is left of a dash that an encoding did not have."""
_MARKS = [
    (re.compile(pattern), connector)
    for pattern, connector in [
        (r"", SPACE),
        (r"[.,]?\t", TAB),
        (r"\n", LINE_FEED),
        (r"\.?[-=]*[>»›→↦⇒⇢⇨⇾▶▸►➔-➤⟶⟹⭢⮕]+", ARROW),
        (r"\.?\)?,?(?:-{1,3}|[~∼↔])|\.{2,3}|…", DASH),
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
    """The date words of some languages, with the pattern that tokenises a text in them."""

    def __init__(self, index: ConceptIndex, languages: Sequence[str]) -> None:
        self._index = index
        page_locales = names_in(languages)
        self.months = _month_names(page_locales, names_in(shipped_languages()))
        self.weekdays = _weekday_names(page_locales)
        self.is_day_first = bool(page_locales) and page_locales[0].is_day_first
        self.homographs = self.terms(WORDS.monthHomograph)
        self.numbered = self.terms(WORDS.numberedThing)
        self.after_noon = {_letters(term) for term in self.terms(WORDS.afterNoon)}
        self.day_marks = self.terms(WORDS.dayMark)
        self._fillers = self.terms(WORDS.dateFiller)
        connecting = {WORDS.changeLink: ARROW, WORDS.timeLink: AT, WORDS.listLink: AND, WORDS.rangeLink: UNTIL}
        connecting[WORDS.rangeClause] = UNTIL
        self._phrases = {
            self._content_words(term): connector
            for concept, connector in connecting.items()
            for term in self.terms(concept)
        }
        self._connectors: dict[str, str] = {}
        self.token = self._token_pattern()

    def terms(self, concept: NamedNode) -> set[str]:
        """Return the concept's terms, folded."""
        return {fold(term) for term in self._index.terms(concept)}

    def is_after_noon(self, half: str) -> bool:
        """Return whether a marker such as "p.m." means the second half of the day."""
        return _letters(half) in self.after_noon

    def is_hour_word(self, word: str) -> bool:
        """Return whether the word makes a time of the number before it."""
        concepts = WORDS.beforeNoon, WORDS.afterNoon, WORDS.hourMark
        return any(word in self.terms(concept) for concept in concepts)

    def connector(self, gap: str) -> str:
        """Return the connector for the folded text between two tokens."""
        if len(gap) > _MAX_CONNECTOR_CHARACTERS:
            return BREAK
        if gap not in self._connectors:
            if len(self._connectors) > _MAX_CACHED_GAPS:
                self._connectors.clear()
            self._connectors[gap] = self._classify(gap)
        return self._connectors[gap]

    def _content_words(self, text: str) -> tuple[str, ...]:
        return tuple(word for word in _CONNECTOR_WORD.findall(text) if word not in self._fillers)

    def _classify(self, gap: str) -> str:
        if _LOST_DASH.fullmatch(gap):
            return DASH
        marks = _CONNECTOR_WORD.sub("", gap).replace(" ", "")
        mark = next((connector for pattern, connector in _MARKS if pattern.fullmatch(marks)), BREAK)
        if not _CONNECTOR_WORD.search(gap):
            return mark
        if mark in (TAB, LINE_FEED):
            return BREAK
        if content_words := self._content_words(gap):
            return self._phrases.get(content_words, BREAK) if mark in (SPACE, COMMA, STOP, BRACKET, DASH) else BREAK
        return OF if mark in (SPACE, STOP, COMMA) else mark

    def _token_pattern(self) -> re.Pattern[str]:
        half = _any_of(self.terms(WORDS.beforeNoon) | self.terms(WORDS.afterNoon))
        hours = _any_of(self.terms(WORDS.hourMark))
        between = _any_of(self.terms(WORDS.hourSeparator))
        minutes = _any_of(self.terms(WORDS.minuteMark))
        ordinal = _any_of(self.terms(WORDS.ordinalEnding))
        year_mark, month_mark = _any_of(self.terms(WORDS.yearMark)), _any_of(self.terms(WORDS.monthMark))
        day_mark = _any_of(self.day_marks)
        word_ends = r"(?![^\W\d_])"
        return re.compile(
            rf"""(?<![^\W\d_])(?P<name>{_any_of([*self.months, *self.weekdays])}){word_ends}
            | (?=[\d'])(?:
              (?P<iso>(?<![\w/=])\d{{4}}-\d\d-\d\d(?=t\d\d:))t
            | (?P<year_first>(?<![\d/=_+])(?:19|20)\d\d(?:\ ?{year_mark}\ ?\d\d?\ ?{month_mark}\ ?\d\d?\ ?{day_mark}
                | (?P<wide>\.\ |\ [/.-]\ |\ (?=0))[01]?\d(?P=wide)[0-3]?\d(?![\d:]|\.\d)
                | -\d\d-\d\d(?=/\d\d(?:\d\d-\d\d)?(?:-\d\d)?(?![\w/]))))
            | (?P<compact>(?:(?<=:\ )|(?<=\t))20\d\d[01]\d[0-3]\d(?![\w/-]|\.\w))
            | (?P<roman>(?<![\w.])\d\d?(?P<around>\.\ ?|[\ /-])(?P<numeral>i[vx]|[vx]?i{{1,3}}|[vx])(?:(?P=around)|\ )
                (?=(?:19|20)\d\d(?!\d)))
            | (?P<numeric>(?<![\d/=_+])(?<!\d\.)(?:\d{{4}}|\d\d?)(?P<mark>[/.-])\d\d?(?P=mark)(?:\d{{4}}|\d\d?)
                (?!\d|[/.:]\d|/\w) | \d\d?(?P<spaced>\.\ |\ [/.-]\ )\d\d?(?P=spaced)\d{{4}}(?!\d)
                | (?<![\d/])\d\d?\.\d\d?\.\ (?:19|20)\d\d(?!\d))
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
    """Return the shared `DateLanguage` for these languages."""
    return DateLanguage(index, languages)


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text))


def _month_names(page_locales: list[LocaleNames], other_locales: list[LocaleNames]) -> dict[str, int]:
    """Return month numbers by name: full names in any language, short ones in the page's. Earlier ones win."""
    names: dict[str, int] = {}
    for locale in reversed(other_locales):
        names |= _numbers_by_name(locale.months["wide"])
    for locale in reversed(page_locales):
        wide = _numbers_by_name(locale.months["wide"])
        names |= _unambiguous_prefixes(wide, _MIN_MONTH_LETTERS) | _numbers_by_name(locale.months["abbreviated"]) | wide
    return names


def _weekday_names(page_locales: list[LocaleNames]) -> dict[str, int]:
    names: dict[str, int] = {}
    for locale in reversed(page_locales):
        wide = _numbers_by_name(locale.days["wide"])
        names |= _unambiguous_prefixes(wide, _MIN_WEEKDAY_LETTERS) | _numbers_by_name(locale.days["abbreviated"]) | wide
    return names


def _numbers_by_name(numbered: Mapping[int, str]) -> dict[str, int]:
    return {fold(name).rstrip("."): number for number, name in numbered.items() if name[0].isalpha()}


def _unambiguous_prefixes(names: Mapping[str, int], min_length: int) -> dict[str, int]:
    """Return the prefixes of the names that are unambiguous, with their numbers."""
    numbers = defaultdict(set)
    for name, number in names.items():
        for length in range(min_length, len(name)):
            if name[length - 1].isalpha():
                numbers[name[:length]].add(number)
    return {prefix: meanings.pop() for prefix, meanings in numbers.items() if len(meanings) == 1}


def _any_of(terms: Iterable[str]) -> str:
    """Return a pattern for the longest of the terms, shaped as a trie because `re` tries alternatives one by one."""
    ordered = sorted(set(terms))
    if ordered == [""]:
        return ""
    branches = [
        re.escape(letter) + _any_of(term[1:] for term in group)
        for letter, group in groupby(filter(None, ordered), key=lambda term: term[0])
    ]
    return f"(?:{'|'.join(branches) or '(?!)'}){'?' if '' in ordered else ''}"
