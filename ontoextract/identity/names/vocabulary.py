"""Reduce a name to its terms, and to the keys under which its other spellings are found."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from ontoextract.common.text import letters, words
from ontoextract.domain.extractors.concepts import LINGUA_FRANCA
from ontoextract.domain.graph.naming_rules import NamingRule
from ontoextract.recognizers.locales import locales_of
from ontoextract.recognizers.places.gazetteer import GazetteerEntry, NameKind, gazetteer, is_country, place_key

Terms = tuple[str, ...]
"""The words that count in a name, in order: folded, and with each synonym replaced."""

_DOTTED_INITIALS = re.compile(r"\b(?:[A-Z]\.){2,}(?:[A-Z]\b)?")
_INSIDE_WORD = re.compile(r"(?<=\w)(?:['’](?=s\b)|[?\ufffd](?=\w))")
"""An apostrophe before a last letter, or the mark of a letter that was lost in decoding."""
_MIN_MISSPELT_LENGTH = 9
_MIN_TRANSLATED_POPULATION = 50_000
_MAX_CACHED_WORDS = 200_000
_MAX_CACHED_TEXTS = 50_000


class Vocabulary:
    """The words of one naming rule, ready for look-up."""

    def __init__(self, rule: NamingRule) -> None:
        self._places = gazetteer(())
        (locale,) = locales_of([LINGUA_FRANCA])
        countries = {name: code for code, name in locale.territories.items() if is_country(code)} | rule.country_names
        self._countries = {place_key(name): code for name, code in countries.items()}
        self._letters = [(other, first) for first, *others in rule.same_letters for other in others]
        self.ignored = frozenset(word for text in rule.ignored for word in words(text))
        self._synonyms: dict[str, Terms] = {}
        self._phrases: dict[str, str] = {}
        for first, *others in rule.synonyms:
            for other in map(place_key, (first, *others)):
                if " " in other:
                    self._phrases[other] = place_key(first)
                else:
                    self._synonyms[other] = tuple(map(self._plain, words(first)))
        self._phrases = {phrase: first for phrase, first in self._phrases.items() if phrase != first}
        self._misspelt = {
            slip: terms
            for word, terms in self._synonyms.items()
            if len(word) >= _MIN_MISSPELT_LENGTH
            for slip in (word, *deletions(word))
        }
        self._terms_of_word = lru_cache(_MAX_CACHED_WORDS)(self._read_word)
        self.terms = lru_cache(_MAX_CACHED_TEXTS)(self._terms)
        self.place = lru_cache(_MAX_CACHED_TEXTS)(self._place)
        self._towns: dict[str, str] = {}
        self.top = self._set(rule.top_words)
        self.top_word = letters("".join(rule.top_words[:1]))
        self.bodies = self._set(rule.body_words)
        self.units = frozenset(map(self.terms, rule.unit_words))
        self.common = self._set((*rule.common_words, *rule.unit_words)) | self.top | self.bodies
        self.worldwide = {self.terms(name): name for name in rule.worldwide}
        self._order_matters = self._set(rule.order_matters)
        self.systems = frozenset(self.key(self.terms(name)) for name in rule.systems)
        self.conjunction = re.compile("|".join(rf"\s{re.escape(word)}\s" for word in rule.conjunctions) or "$^")

    def _terms(self, text: str) -> Terms:
        undotted = _DOTTED_INITIALS.sub(lambda match: match[0].replace(".", "") + " ", text)
        folded = place_key(_INSIDE_WORD.sub("", undotted))
        for phrase, first in self._phrases.items():
            folded = folded.replace(phrase, first)
        return tuple(term for word in folded.split() for term in self._terms_of_word(word))

    def key(self, terms: Terms) -> str:
        """Return what is equal for two names whatever the order of their words, and the language of their town."""
        # A top word counts once, as in "TU Dortmund University".
        counted = [*(self._towns.get(term, term) for term in terms if term not in self.top), *self.top & set(terms)]
        key = " ".join(sorted(counted))
        distinctive = set(terms) - self.top
        if len(distinctive) == 1 and distinctive <= self._order_matters and terms[0] not in self.top:
            return f"{key} <"
        return key

    def keys(self, terms: Terms) -> tuple[str, str]:
        """Return the key, and one that is equal for two names whatever their spaces."""
        return self.key(terms), "".join(terms)

    def is_common(self, terms: Iterable[str]) -> bool:
        """Return whether the terms say only what kind of organisation it is, and not which."""
        return self.common.issuperset(terms)

    def is_misspelt(self, text: str) -> bool:
        return any(word not in self._synonyms and self._corrected(word) for word in words(text))

    def _place(self, text: str) -> GazetteerEntry:
        """Return the places that the text can name. A postcode beside the name is passed over."""
        key = place_key(" ".join(word for word in text.split() if not any(map(str.isdigit, word))))
        entry = self._places.look_up(key)
        code = self._countries.get(key) or self._countries.get(key.replace(" ", ""))
        regions = entry.regions or tuple(self._places.abbreviations.get(re.sub(r"[\W\d]", "", text), ()))
        towns = tuple(town for town in entry.towns if town.name_kind != NameKind.UNRELATED)
        return entry._replace(towns=towns, regions=regions, country=code or entry.country)

    def is_plain_country(self, text: str) -> bool:
        """Return whether the text names a country as addresses do. "Island" and "Suisse" also end names."""
        return place_key(text) in self._countries

    def is_place(self, text: str) -> bool:
        entry = self.place(text)
        return bool(entry.country or entry.regions or entry.towns) and not self.is_common(self.terms(text) or ("",))

    def _set(self, items: Iterable[str]) -> frozenset[str]:
        return frozenset(term for item in items for term in self.terms(item))

    def _plain(self, word: str) -> str:
        for other, first in self._letters:
            word = word.replace(other, first)
        return word

    def _corrected(self, word: str) -> Terms | None:
        """Return the terms of a long, known word that is one slip away."""
        slips = (word, *deletions(word)) if len(word) >= _MIN_MISSPELT_LENGTH else (word,)
        return next((self._misspelt[slip] for slip in slips if slip in self._misspelt), None)

    def _read_word(self, word: str) -> Terms:
        if word in self.ignored:
            return ()
        if terms := self._synonyms.get(word) or self._corrected(word):
            return terms
        term = self._plain(word)
        # Every spelling with this term must get the same town, so the term is looked up, and not the word.
        towns = [town for town in self._places.look_up(term).towns if town.name_kind != NameKind.UNRELATED]
        town = max(towns, key=lambda town: town.population, default=None)
        if town and town.population >= _MIN_TRANSLATED_POPULATION:
            self._towns[term] = f"#{town.geonames_id}"
        return (term,)


vocabulary_of = cache(Vocabulary)


def deletions(word: str) -> list[str]:
    """Return the word without each of its letters in turn."""
    return [word[:position] + word[position + 1 :] for position in range(len(word))]
