"""Turns words into index keys, without a tagger: stems for each language, and the domain's synonyms.

A key starts with its language's code, so that languages stay apart in the index.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from hashlib import sha256
from pathlib import Path

import Stemmer
from pyoxigraph import Literal, NamedNode

from ontoextract.common.text import WORD, Span, fold
from ontoextract.domain.domain import Domain
from ontoextract.domain.extractors.concepts import LINGUA_FRANCA, Concept, ConceptIndex
from ontoextract.errors import OntoextractError
from ontoextract.rdf.namespaces import EX, Namespace
from ontoextract.rdf.turtle import Triples

GRAMMARS = {path.stem: path for path in sorted(Path(__file__).with_name("words").glob("??.ttl"))}
"""The file of word lists for each language that has one, by language code."""
_GRAMMAR = Namespace("https://w3id.org/ontoextract/grammar#")
_MAX_CACHED_KEYS = 200_000
_MIN_ROOT_LENGTH = 2
_MIN_VERB_ROOT_LENGTH = 3


class LanguageAnalyser:
    """A language's stemmer and word lists. A language without a file in `words/` has only the stemmer."""

    def __init__(self, code: str) -> None:
        self.code = code
        triples = Triples([GRAMMARS[code]] if code in GRAMMARS else [])

        def lists(name: str) -> list[list[str]]:
            values = triples.objects(_GRAMMAR[code], _GRAMMAR[name])
            return [value.value.split() for value in values if isinstance(value, Literal)]

        def words(name: str) -> frozenset[str]:
            return frozenset(word for listed in lists(name) for word in listed)

        self.model = next(iter(words("model")), None)
        """The name of the language's spaCy model."""
        self.function_words = words("functionWords") | set(map(fold, words("functionWords")))
        self.before_noun = words("beforeNoun")
        self.opens_noun_phrase = words("opensNounPhrase")
        self.before_verb = words("beforeVerb")
        self.opens_verb_phrase = words("opensVerbPhrase")
        self.between_subject_and_verb = words("betweenSubjectAndVerb")
        self.verb_endings = words("verbEndings")
        self._infinitive_endings = words("infinitiveEndings")
        self._adjective_endings = words("adjectiveEndings")
        self._respellings = sorted(lists("respelling"), key=lambda pair: -len(pair[0]))
        self._irregular_lemmas = {fold(form): forms[0] for forms in lists("irregular") for form in forms}
        try:
            self._stemmer = Stemmer.Stemmer(code)
        except (KeyError, UnicodeError):
            self._stemmer = None
        self.key = lru_cache(_MAX_CACHED_KEYS)(self._key)

    def _key(self, word: str) -> str:
        """Return the key that all forms of a word share, including its irregular ones."""
        return self.regular_key(self._irregular_lemmas.get(fold(word), word))

    def regular_key(self, word: str) -> str:
        """Return a word's key by its stem alone, without looking it up among the irregular forms."""
        word = fold(word)
        for ending, spelling in self._respellings:
            if word.endswith(ending) and len(word) - len(ending) >= _MIN_ROOT_LENGTH:
                word = word.removesuffix(ending) + spelling
                break
        return self.code + fold(self._stemmer.stemWord(word) if self._stemmer else word)

    def keys(self, text: str) -> list[str]:
        return [self.key(word) for word in WORD.findall(text)]

    def verb_keys(self, forms: Iterable[str]) -> set[str]:
        """Return the keys of the other forms of a regular verb, given some of its forms."""
        roots = {root for root in _roots(forms, self.verb_endings) if len(root) >= _MIN_VERB_ROOT_LENGTH}
        return {self.regular_key(root + ending) for root in roots for ending in self.verb_endings}

    def adjective_keys(self, lemma: str) -> set[str]:
        """Return the keys of an adjective's comparative and superlative, which the stemmer leaves unchanged."""
        return {self.regular_key(lemma.removesuffix(ending[0]) + ending) for ending in self._adjective_endings}

    def are_different_verbs(self, lemma: str, other: str) -> bool:
        """Tell whether two infinitives share a root but not a conjugation, as "contar" and "conter" do."""
        roots = _roots((lemma, other), self._infinitive_endings)
        return lemma != other and len(roots) == 2 and roots[0] == roots[1]


def _roots(words: Iterable[str], endings: frozenset[str]) -> list[str]:
    return [word.removesuffix(ending) for word in words for ending in endings if word.endswith(ending)]


@cache
def analyser_for(code: str) -> LanguageAnalyser:
    return LanguageAnalyser(code)


def parse_language_code(tag: str) -> str:
    """Return the two-letter code of a language tag such as pt-BR."""
    if not (match := re.fullmatch(r"([a-z]{2})(?:[-_]\w+)?", tag.lower(), re.ASCII)):
        raise OntoextractError(f"give the language as a two-letter code, such as {' or '.join(GRAMMARS)}")
    return match[1]


def count_function_words(text: str) -> dict[str, int]:
    """Count the function words of each language. Words in capitals are skipped, because they may be acronyms."""
    words = [word.lower() for word in WORD.findall(text) if len(word) == 1 or not word.isupper()]
    return {code: sum(map(analyser_for(code).function_words.__contains__, words)) for code in GRAMMARS}


class Synonyms:
    """The domains' concepts whose terms are interchangeable in a search. All terms of a concept share one key."""

    def __init__(self, domains: Sequence[Domain]) -> None:
        self._concepts: dict[NamedNode, Concept] = {}
        self._keys: dict[NamedNode, str] = {}
        self._indexes: dict[str, ConceptIndex] = {}
        for domain in domains:
            for iri in domain.extraction.lexicon.concepts:
                if domain.triples.one(iri, EX.suppliesSynonyms) == Literal(True):
                    self._keys[iri] = sha256(iri.value.encode()).hexdigest()[:10]
                    self._add_concept(domain, iri)
        self.fingerprint = repr(sorted(map(repr, self._concepts.values())))
        """Changes whenever the concepts do, which means that pages must be indexed again."""

    def _add_concept(self, domain: Domain, iri: NamedNode) -> None:
        self._concepts[iri] = domain.extraction.lexicon.concepts[iri]
        for included in self._concepts[iri].includes:
            self._add_concept(domain, included)

    def mentions(self, text: str, code: str) -> Iterator[tuple[str, Span]]:
        """Yield the concept's key and the span of each mention of a concept in the text."""
        if code not in self._indexes:
            self._indexes[code] = ConceptIndex(self._concepts, (code, LINGUA_FRANCA))
        found = self._indexes[code].scan(text)
        for iri, key in self._keys.items():
            for start, end, _ in found.of(iri):
                yield f"{code}0{key}", Span(start, end)
