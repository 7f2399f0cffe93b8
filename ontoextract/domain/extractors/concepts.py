"""Concepts, which hold the terms for one idea in each language, and the index that finds them all in one pass."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from itertools import accumulate
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from ontoextract.common.sentences import Abbreviations, sentence_end
from ontoextract.common.text import WORD, fold, words
from ontoextract.domain.extractors.settings import compile_settings
from ontoextract.domain.extractors.signal_names import term_iri
from ontoextract.rdf.namespaces import EX, WORDS
from ontoextract.rdf.turtle import Triples

LINGUA_FRANCA = "en"
"""Every page is also read in this language, because pages in any language borrow English labels."""
_MIN_SHARE_OF_SECOND_LANGUAGE = 0.25
_MIN_WORDS_TO_DETECT_LANGUAGE = 4
_ACCENTED_LETTER = re.compile("[À-ÖØ-öø-ÿ]")

_GAP = "*"
_MAX_WORDS_IN_GAP = 4
_TERM_PART = re.compile(rf"(?<!\S)\*(?:{WORD.pattern})(?!\*)|(?:{WORD.pattern})\*?|\*")
_WORD_AS_SEPARATOR = re.compile(f"({WORD.pattern})")
_NEVER_INSIDE_TERM = re.compile(r"[\n\t!?;|]")
_FULL_STOP = sentence_end(".", abbreviations=Abbreviations.NONE, needs_capital=False)  # for the gap between two words
_MAX_ABBREVIATION_LENGTH = 4
_MAX_STEM_LENGTH = 30
_MAX_CACHED_WORDS = 200_000

Meaning = NamedNode | Literal | None
_Token = tuple[int, int, tuple[str, ...]]
"""A word's start and end, and the keys of the trie that match it."""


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


class Mention(NamedTuple):
    start: int
    end: int
    meaning: Meaning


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
        frequency = Counter(words(text))
        counts = {
            language: sum(frequency[word] for word in telltales) for language, telltales in self._telltale_words.items()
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
    return Concept(term_iri(term), (Phrase(term.value, term.language),), (), None)


def _inline_concepts(triples: Triples) -> dict[NamedNode, Concept]:
    scopes = set(triples.instances(EX.Scope))
    terms = (value for _, predicate, value in triples.statements() if predicate in scopes)
    concepts = (inline_concept(term) for term in terms if isinstance(term, Literal) and term.language)
    return {concept.iri: concept for concept in concepts}


def compile_concepts(triples: Triples) -> dict[NamedNode, Concept]:
    concepts = {iri: _compile_concept(triples, iri) for iri in triples.instances(EX.Concept)}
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
    includes = [other for other in triples.objects(iri, EX.includes) if isinstance(other, NamedNode)]
    meaning = triples.one(iri, EX.means)
    return Concept(iri, tuple(phrases), tuple(includes), meaning if isinstance(meaning, NamedNode | Literal) else None)


@dataclass
class _TrieNode:
    children: dict[str, "_TrieNode"] = field(default_factory=dict)
    """By folded word, by stem ending in `*`, by ending that starts with `*`, or under the gap."""
    terms: list[tuple[NamedNode, Phrase]] = field(default_factory=list)
    """The terms that end here, each with its concept."""


class ConceptIndex:
    """A trie over the words of the terms in some languages, and of the terms that have no language."""

    def __init__(self, concepts: dict[NamedNode, Concept], languages: Sequence[str]) -> None:
        self._concepts = concepts
        self._languages = {None, *languages}
        self._root = _TrieNode()
        self._all_keys: set[str] = set()
        self._keys_by_word: dict[str, tuple[str, ...]] = {}
        self._iris = frozenset(concepts)
        self._included_by: dict[NamedNode, list[NamedNode]] = defaultdict(list)
        for concept in concepts.values():
            for included in concept.includes:
                self._included_by[included].append(concept.iri)
            for phrase in concept.phrases:
                if phrase.language in self._languages:
                    self._add(concept.iri, phrase)
        self._endings = sorted(key[1:] for key in self._all_keys if key.startswith("*") and key != _GAP)

    def _add(self, concept: NamedNode, phrase: Phrase) -> None:
        node = self._root
        for key in _TERM_PART.findall(fold(phrase.text)):
            self._all_keys.add(key)
            node = node.children.setdefault(key, _TrieNode())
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
        cached = self._keys_by_word
        pieces = _WORD_AS_SEPARATOR.split(fold(text))  # Gaps and words alternate.
        ends = list(accumulate(map(len, pieces)))
        matching = [cached[word] if word in cached else self._keys_for(word) for word in pieces[1::2]]
        tokens = list(zip(ends[::2], ends[1::2], matching, strict=False))
        positive: dict[NamedNode, list[Mention]] = defaultdict(list)
        negative: dict[NamedNode, list[Mention]] = defaultdict(list)
        for index, (start, _, keys) in enumerate(tokens):
            if not keys:
                continue
            for end, concept, phrase in self._walk(self._root, text, tokens, index):
                if not phrase.exact_case or WORD.findall(text[start:end]) == WORD.findall(phrase.text):
                    mentions = negative if phrase.negative else positive
                    mentions[concept].append(Mention(start, end, self._concepts[concept].meaning))
        return Mentions(self._concepts, positive, negative, self._iris - self._with_including(positive))

    def _with_including(self, concepts: Iterable[NamedNode]) -> set[NamedNode]:
        """Return the concepts and those that include them, directly or not."""
        reached: set[NamedNode] = set()
        pending = list(concepts)
        while pending:
            if (concept := pending.pop()) not in reached:
                reached.add(concept)
                pending += self._included_by.get(concept, ())
        return reached

    def _keys_for(self, word: str) -> tuple[str, ...]:
        """Return the keys of the trie that match a word, itself, its stems or its endings, and cache them."""
        if len(self._keys_by_word) > _MAX_CACHED_WORDS:
            self._keys_by_word.clear()
        stems = (word[:length] + "*" for length in range(2, min(len(word), _MAX_STEM_LENGTH) + 1))
        endings = ("*" + ending for ending in self._endings if word.endswith(ending))
        keys = self._keys_by_word[word] = tuple(key for key in (word, *stems, *endings) if key in self._all_keys)
        return keys

    def _walk(
        self, node: _TrieNode, text: str, tokens: list[_Token], index: int
    ) -> Iterator[tuple[int, NamedNode, Phrase]]:
        """Yield each term that continues from this node with the token at `index`, and where it ends in the text."""
        start, end, keys = tokens[index]
        for key in keys:
            if (child := node.children.get(key)) is None:
                continue
            for concept, phrase in child.terms:
                yield end, concept, phrase
            if not child.children or index + 1 == len(tokens):
                continue
            separator = text[end : tokens[index + 1][0]]
            is_full_stop = end - start > _MAX_ABBREVIATION_LENGTH and _FULL_STOP.search(separator)
            if not is_full_stop and not _NEVER_INSIDE_TERM.search(separator):
                yield from self._walk(child, text, tokens, index + 1)
            if gap := child.children.get(_GAP):
                for after_gap in range(index + 1, min(index + _MAX_WORDS_IN_GAP + 2, len(tokens))):
                    skipped = text[end : tokens[after_gap][0]]
                    if _FULL_STOP.search(skipped) or _NEVER_INSIDE_TERM.search(skipped):
                        break
                    yield from self._walk(gap, text, tokens, after_gap)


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
        mentions = list(self._positive.get(concept, ()))
        for included in self._concepts[concept].includes:
            if included not in self.unmentioned:
                mentions += self.of(included)
        if negative := self._negative.get(concept):
            ruled_out = {offset for start, end, _ in negative for offset in range(start, end)}
            mentions = [mention for mention in mentions if ruled_out.isdisjoint(range(mention.start, mention.end))]
        if len(mentions) < 2:
            return mentions
        kept = []
        covered_until = 0
        for mention in sorted(mentions, key=lambda mention: (mention.start, -mention.end)):
            if mention.start >= covered_until:
                kept.append(mention)
                covered_until = mention.end
        return kept
