"""Concepts, which hold the terms for one idea in each language, and the index that finds them all in one pass."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from itertools import accumulate
from operator import attrgetter

from pyoxigraph import Literal, NamedNode

from ontoextract.common.text import WORD, fold
from ontoextract.domain.extractors.settings import compile_settings
from ontoextract.domain.extractors.signal_names import interned, term_iri
from ontoextract.domain.extractors.term_trie import GAP, Meaning, Mention, TrieNode, TrieWalk
from ontoextract.rdf.namespaces import EX, WORDS
from ontoextract.rdf.turtle import Triples

LINGUA_FRANCA = "en"
"""Every page is also read in this language, because pages in any language borrow English labels."""
_MIN_SHARE_OF_SECOND_LANGUAGE = 0.25
_MIN_WORDS_TO_DETECT_LANGUAGE = 4
_ACCENTED_LETTER = re.compile("[À-ÖØ-öø-ÿ]")

_TERM_PART = re.compile(rf"(?<!\S)\*(?:{WORD.pattern})(?!\*)|(?:{WORD.pattern})\*?|\*")
_WORD_AS_SEPARATOR = re.compile(f"({WORD.pattern})")
_MAX_STEM_LENGTH = 30
_MAX_CACHED_WORDS = 200_000
_START = attrgetter("start")


# The `repr` of `Phrase` and `Concept` is hashed into the keys of a store's search index.
# Renaming them or their fields makes every store index its pages again.
@dataclass(frozen=True)
class Phrase:
    """One term of a concept."""

    text: str
    language: str | None
    exact_case: bool = False
    negative: bool = False


@dataclass(frozen=True)
class Concept:
    iri: NamedNode
    phrases: tuple[Phrase, ...]
    includes: tuple[NamedNode, ...]
    meaning: Meaning


@lru_cache(maxsize=1)  # A text is split to detect its languages, and then to find the concepts.
def _gaps_and_words(text: str) -> list[str]:
    """Return the folded text in pieces: a gap, a word, a gap, and so on."""
    return _WORD_AS_SEPARATOR.split(fold(text))


class Lexicon:
    """All of a domain's concepts, in all its languages, and the settings of the recognizers that use them."""

    def __init__(self, triples: Triples) -> None:
        self.concepts = compile_concepts(triples) | _inline_concepts(triples)
        self.settings = compile_settings(triples)
        self._indexes: dict[frozenset[str], ConceptIndex] = {}
        self._telltale_words: dict[str, set[str]] = {}
        for phrase in self.concepts[WORDS.telltale].phrases:
            self._telltale_words.setdefault(phrase.language or LINGUA_FRANCA, set()).add(fold(phrase.text))

    def __contains__(self, iri: NamedNode) -> bool:
        return iri in self.concepts

    @property
    def languages(self) -> list[str]:
        """The languages that it can detect."""
        return list(self._telltale_words)

    def index(self, languages: Sequence[str]) -> "ConceptIndex":
        """Return the index for these languages. It is built on first use."""
        key = frozenset(languages)
        if key not in self._indexes:
            self._indexes[key] = ConceptIndex(self.concepts, languages)
        return self._indexes[key]

    def languages_of(self, text: str, declared: str | None) -> tuple[str, ...]:
        """Return the languages in which to read a text, its main one first.

        They are detected by counting each language's telltale words. The language that a page declares decides only
        where there are too few of those, because site templates often declare the wrong one.
        """
        frequency = Counter(_gaps_and_words(text)[1::2])
        counts = {
            language: sum(frequency[word] for word in frequency.keys() & telltales)
            for language, telltales in self._telltale_words.items()
        }
        main = max(counts, key=counts.__getitem__)
        top_count = counts[main]
        is_sparse = top_count < _MIN_WORDS_TO_DETECT_LANGUAGE
        if top_count == 0:
            main = declared or LINGUA_FRANCA
        elif is_sparse and declared and declared != LINGUA_FRANCA:
            main = declared

        min_count = max(top_count * _MIN_SHARE_OF_SECOND_LANGUAGE, 1)
        if is_sparse and main == LINGUA_FRANCA and _ACCENTED_LETTER.search(text):
            min_count = 0  # A sparse page with accented letters may be in any language.
        others = [language for language, count in counts.items() if count >= min_count]
        return tuple(dict.fromkeys([main, *others, declared or LINGUA_FRANCA, LINGUA_FRANCA]))


def inline_concept(term: Literal) -> Concept:
    """Return the concept that a term stands for where a test gives it in place of a finder."""
    return Concept(interned(term_iri(term)), (Phrase(term.value, term.language),), (), None)


def _inline_concepts(triples: Triples) -> dict[NamedNode, Concept]:
    scopes = set(triples.instances(EX.Scope))
    terms = (value for _, predicate, value in triples.statements() if predicate in scopes)
    concepts = (inline_concept(term) for term in terms if isinstance(term, Literal) and term.language)
    return {concept.iri: concept for concept in concepts}


def compile_concepts(triples: Triples) -> dict[NamedNode, Concept]:
    concepts = {iri: _compile_concept(triples, iri) for iri in map(interned, triples.instances(EX.Concept))}
    for subject in triples.subjects(EX.term):
        if subject not in concepts:
            raise triples.mistake(subject, "has terms, but is not declared as an ex:Concept")
    for concept in concepts.values():
        for included in concept.includes:
            if included not in concepts:
                raise triples.mistake(concept.iri, f"includes {triples.short(included)}, which is not an ex:Concept")
    try:
        TopologicalSorter({iri: concept.includes for iri, concept in concepts.items()}).prepare()
    except CycleError as error:
        cycle = error.args[1]
        raise triples.mistake(cycle[0], "includes itself") from None
    return concepts


def _compile_concept(triples: Triples, iri: NamedNode) -> Concept:
    phrases = [
        Phrase(term.value, term.language, exact_case=predicate == EX.exactTerm, negative=predicate == EX.negativeTerm)
        for predicate in (EX.term, EX.exactTerm, EX.negativeTerm)
        for term in triples.objects(iri, predicate)
        if isinstance(term, Literal)
    ]
    includes = [interned(other) for other in triples.objects(iri, EX.includes) if isinstance(other, NamedNode)]
    meaning = triples.one(iri, EX.means)
    return Concept(iri, tuple(phrases), tuple(includes), meaning if isinstance(meaning, NamedNode | Literal) else None)


_Term = tuple[NamedNode, Phrase]
"""A term with its concept."""


class ConceptIndex:
    """A trie over the words of the terms in some languages, and of the terms that have no language."""

    def __init__(self, concepts: dict[NamedNode, Concept], languages: Sequence[str]) -> None:
        self._concepts = concepts
        self._languages = {None, *languages}
        self._root: TrieNode[_Term] = TrieNode()
        self._all_keys: set[str] = set()
        self._keys_by_word: dict[str, tuple[str, ...]] = {}
        self._iris = frozenset(concepts)
        self._included_by: dict[NamedNode, set[NamedNode]] = defaultdict(set)
        for concept in concepts.values():
            for included in concept.includes:
                self._included_by[included].add(concept.iri)
            for phrase in concept.phrases:
                if phrase.language in self._languages:
                    self._add(concept.iri, phrase)
        self._included = frozenset(self._included_by)
        self._endings = sorted(key[1:] for key in self._all_keys if key.startswith("*") and key != GAP)

    def _add(self, concept: NamedNode, phrase: Phrase) -> None:
        node = self._root
        for key in _TERM_PART.findall(fold(phrase.text)):
            self._all_keys.add(key)
            node = node.children.get(key) or node.children.setdefault(key, TrieNode())
        node.terms.append((concept, phrase))

    def terms(self, concept: NamedNode) -> list[str]:
        """Return a concept's positive terms as they are written, for recognizers that build a pattern from them."""
        own = self._concepts[concept]
        terms = [phrase.text for phrase in own.phrases if phrase.language in self._languages and not phrase.negative]
        return terms + [term for included in own.includes for term in self.terms(included)]

    def meanings(self, concept: NamedNode) -> Iterator[tuple[str, str]]:
        """Yield each term of the concepts that this one includes, with what its concept means."""
        for included in self._concepts[concept].includes:
            if meaning := self._concepts[included].meaning:
                yield from ((term, meaning.value) for term in self.terms(included))

    def scan(self, text: str) -> "Mentions":
        """Find the mentions of all concepts in a text."""
        cached, pieces = self._keys_by_word, _gaps_and_words(text)
        keys = [cached[word] if word in cached else self._keys_for(word) for word in pieces[1::2]]
        offsets = list(accumulate(map(len, pieces)))
        positive: dict[NamedNode, list[Mention]] = defaultdict(list)
        negative: dict[NamedNode, list[Mention]] = defaultdict(list)
        walk: TrieWalk[_Term] = TrieWalk(text, offsets[::2], offsets[1::2], keys)
        for node, mentions in walk.from_root(self._root).items():
            for concept, phrase in node.terms:
                if fitting := _in_exact_case(mentions, phrase, text) if phrase.exact_case else mentions:
                    (negative if phrase.negative else positive)[concept] += fitting
        return Mentions(self._concepts, positive, negative, self._iris - self._with_including(positive))

    def _with_including(self, concepts: Iterable[NamedNode]) -> set[NamedNode]:
        """Return the concepts and those that include them, directly or not."""
        reached = set(concepts)
        pending = list(reached & self._included)
        while pending:
            including = self._included_by[pending.pop()] - reached
            reached |= including
            pending += including & self._included
        return reached

    def _keys_for(self, word: str) -> tuple[str, ...]:
        """Return the keys of the trie that match a word, itself, its stems or its endings, and cache them."""
        if len(self._keys_by_word) > _MAX_CACHED_WORDS:
            self._keys_by_word.clear()
        stems = (word[:length] + "*" for length in range(2, min(len(word), _MAX_STEM_LENGTH) + 1))
        endings = ("*" + ending for ending in self._endings if word.endswith(ending))
        keys = self._keys_by_word[word] = tuple(key for key in (word, *stems, *endings) if key in self._all_keys)
        return keys


def _in_exact_case(mentions: list[Mention], phrase: Phrase, text: str) -> list[Mention]:
    written = WORD.findall(phrase.text)
    return [mention for mention in mentions if WORD.findall(text, mention.start, mention.end) == written]


class Mentions:
    """Where one text mentions each concept."""

    def __init__(
        self,
        concepts: dict[NamedNode, Concept],
        positive: dict[NamedNode, list[Mention]],
        negative: dict[NamedNode, list[Mention]],
        unmentioned: frozenset[NamedNode],
    ) -> None:
        self.unmentioned = unmentioned
        """The concepts of which no term is in the text, nor one of a concept that they include."""
        self._concepts = concepts
        self._positive = positive
        self._negative = negative
        self._resolved: dict[NamedNode, list[Mention]] = {}

    def __contains__(self, concept: NamedNode) -> bool:
        return concept in self._concepts

    def of(self, concept: NamedNode) -> list[Mention]:
        """Return the mentions of a concept and of those that it includes, in order and without overlaps.

        Of overlapping mentions the leftmost and longest wins. One that overlaps a negative term is dropped.
        """
        if (mentions := self._resolved.get(concept)) is None:
            mentions = self._resolved[concept] = self._resolve(concept)
        return mentions

    def _resolve(self, concept: NamedNode) -> list[Mention]:
        if concept in self.unmentioned:
            return []
        declared, mentions = self._concepts[concept], self._positive.get(concept, [])
        if declared.meaning is not None:
            mentions = [Mention(start, end, declared.meaning) for start, end, _ in mentions]
        for included in declared.includes:
            if included not in self.unmentioned:
                mentions = mentions + self.of(included)
        if negative := self._negative.get(concept):
            ruled_out = {offset for start, end, _ in negative for offset in range(start, end)}
            mentions = [mention for mention in mentions if ruled_out.isdisjoint(range(mention.start, mention.end))]
        return _leftmost_longest(mentions) if len(mentions) > 1 else mentions


def _leftmost_longest(mentions: list[Mention]) -> list[Mention]:
    kept: list[Mention] = []
    last_start = covered_until = 0
    for mention in sorted(mentions, key=_START):
        start, end, _ = mention
        if start >= covered_until:
            kept.append(mention)
            last_start, covered_until = start, end
        elif start == last_start and end > covered_until:
            kept[-1], covered_until = mention, end
    return kept
