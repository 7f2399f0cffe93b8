"""Concepts: the words for one idea in each language, and the index that finds them all in one pass."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from ontoextract.common.sentences import Abbreviations, sentence_end
from ontoextract.common.text import WORD, fold, words
from ontoextract.rdf.namespaces import EX, WORDS
from ontoextract.rdf.turtle import Triples

GAP = "*"
MOST_WORDS_IN_GAP = 4
_TERM_PART = re.compile(rf"(?:{WORD.pattern})\*?|\*")
_NEVER_INSIDE_TERM = re.compile(r"[\n\t!?;|]")
_FULL_STOP = sentence_end(".", abbreviations=Abbreviations.NONE, needs_capital=False)  # for the gap between two words
_LONGEST_ABBREVIATION = 4

Meaning = NamedNode | Literal | None


@dataclass(frozen=True)
class Phrase:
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


def compile_concepts(triples: Triples) -> dict[NamedNode, Concept]:
    concepts = {iri: _concept(triples, iri) for iri in triples.instances(EX.Concept)}
    for subject in triples.subjects(EX.term):
        if subject not in concepts:
            raise triples.mistake(subject, "has terms, but is not declared as an ex:Concept")
    for concept in concepts.values():
        for included in concept.includes:
            if included not in concepts:
                raise triples.mistake(concept.iri, f"includes {triples.short(included)}, which is no ex:Concept")
    try:
        TopologicalSorter({iri: concept.includes for iri, concept in concepts.items()}).prepare()
    except CycleError as cycle:
        raise triples.mistake(cycle.args[1][0], "includes itself") from None
    return concepts


def _concept(triples: Triples, iri: NamedNode) -> Concept:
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
class _Branch:
    """A node of the trie of terms. Its keys are folded words, stems ending in `*`, and the gap."""

    onward: dict[str, "_Branch"] = field(default_factory=dict)
    ends: list[tuple[NamedNode, Phrase]] = field(default_factory=list)


class ConceptIndex:
    """The terms of some languages, and those that belong to none."""

    def __init__(self, concepts: dict[NamedNode, Concept], languages: Sequence[str]) -> None:
        self._concepts = concepts
        self._languages = {None, *languages}
        self._root = _Branch()
        self._known: set[str] = set()
        self._keys: dict[str, tuple[str, ...]] = {}
        for concept in concepts.values():
            for phrase in concept.phrases:
                if phrase.language in self._languages:
                    self._add(concept.iri, phrase)

    def _add(self, concept: NamedNode, phrase: Phrase) -> None:
        branch = self._root
        for part in _TERM_PART.findall(fold(phrase.text)):
            self._known.add(part)
            branch = branch.onward.setdefault(part, _Branch())
        branch.ends.append((concept, phrase))

    def terms(self, concept: NamedNode) -> list[str]:
        """A concept's terms as written, for recognisers that build a pattern from them."""
        own = self._concepts[concept]
        terms = [phrase.text for phrase in own.phrases if phrase.language in self._languages and not phrase.negative]
        return terms + [term for included in own.includes for term in self.terms(included)]

    def scan(self, text: str) -> "Mentions":
        known = self._keys
        tokens = [
            (*match.span(), known[word] if (word := match[0]) in known else self._keys_of(word))
            for match in WORD.finditer(fold(text))
        ]
        positive: dict[NamedNode, list[Mention]] = defaultdict(list)
        negative: dict[NamedNode, list[Mention]] = defaultdict(list)
        for index, (start, _, keys) in enumerate(tokens):
            if not keys:
                continue
            for end, concept, phrase in self._walk(self._root, text, tokens, index):
                if not phrase.exact_case or WORD.findall(text[start:end]) == WORD.findall(phrase.text):
                    found = negative if phrase.negative else positive
                    found[concept].append(Mention(start, end, self._concepts[concept].meaning))
        return Mentions(self._concepts, positive, negative)

    def _keys_of(self, word: str) -> tuple[str, ...]:
        if word not in self._keys:
            if len(self._keys) > 200_000:
                self._keys.clear()
            forms = [word, *(word[:length] + "*" for length in range(2, min(len(word), 30) + 1))]
            self._keys[word] = tuple(form for form in forms if form in self._known)
        return self._keys[word]

    def _walk(
        self, branch: _Branch, text: str, tokens: list[tuple[int, int, tuple[str, ...]]], index: int
    ) -> Iterator[tuple[int, NamedNode, Phrase]]:
        start, end, keys = tokens[index]
        for key in keys:
            if (reached := branch.onward.get(key)) is None:
                continue
            for concept, phrase in reached.ends:
                yield end, concept, phrase
            if not reached.onward or index + 1 == len(tokens):
                continue
            between = text[end : tokens[index + 1][0]]
            is_full_stop = end - start > _LONGEST_ABBREVIATION and _FULL_STOP.search(between)
            if not is_full_stop and not _NEVER_INSIDE_TERM.search(between):
                yield from self._walk(reached, text, tokens, index + 1)
            if gap := reached.onward.get(GAP):
                for resumed in range(index + 1, min(index + MOST_WORDS_IN_GAP + 2, len(tokens))):
                    skipped = text[end : tokens[resumed][0]]
                    if _FULL_STOP.search(skipped) or _NEVER_INSIDE_TERM.search(skipped):
                        break
                    yield from self._walk(gap, text, tokens, resumed)


class Mentions:
    """Where one text mentions each concept."""

    def __init__(
        self,
        concepts: dict[NamedNode, Concept],
        positive: dict[NamedNode, list[Mention]],
        negative: dict[NamedNode, list[Mention]],
    ) -> None:
        self._concepts = concepts
        self._positive = positive
        self._negative = negative
        self._kept: dict[NamedNode, list[Mention]] = {}

    def __contains__(self, concept: NamedNode) -> bool:
        return concept in self._concepts

    def of(self, concept: NamedNode) -> list[Mention]:
        """In order, without overlaps: the longest wins, and none that a negative term touches is left."""
        if (kept := self._kept.get(concept)) is None:
            kept = self._kept[concept] = self._keep(concept)
        return kept

    def _keep(self, concept: NamedNode) -> list[Mention]:
        found = list(self._positive.get(concept, ()))
        for included in self._concepts[concept].includes:
            found += self.of(included)
        if negative := self._negative.get(concept):
            ruled_out = {offset for start, end, _ in negative for offset in range(start, end)}
            found = [mention for mention in found if ruled_out.isdisjoint(range(mention.start, mention.end))]
        if len(found) < 2:
            return found
        kept, reached = [], 0
        for mention in sorted(found, key=lambda mention: (mention[0], -mention[1])):
            if reached <= mention[0]:
                kept.append(mention)
                reached = mention[1]
        return kept


# Pages in any language borrow English labels.
LINGUA_FRANCA = "en"
_LEAST_SHARE_OF_SECOND_LANGUAGE = 0.25
_LEAST_WORDS_TO_TELL = 4
_ACCENTED = re.compile("[À-ÖØ-öø-ÿ]")


class Lexicon:
    def __init__(self, triples: Triples) -> None:
        self.concepts = compile_concepts(triples)
        self._indexes: dict[frozenset[str], ConceptIndex] = {}
        self._telltales: dict[str, set[str]] = {}
        for phrase in self.concepts[WORDS.telltale].phrases:
            self._telltales.setdefault(phrase.language or LINGUA_FRANCA, set()).add(fold(phrase.text))

    def __contains__(self, iri: NamedNode) -> bool:
        return iri in self.concepts

    def index(self, languages: Sequence[str]) -> ConceptIndex:
        key = frozenset(languages)
        if key not in self._indexes:
            self._indexes[key] = ConceptIndex(self.concepts, languages)
        return self._indexes[key]

    def languages_of(self, text: str, declared: str | None) -> tuple[str, ...]:
        """The languages to read a text in, its main one first. Templates often declare the wrong one."""
        frequency = Counter(words(text))
        counts = Counter({code: sum(frequency[word] for word in tell) for code, tell in self._telltales.items()})
        main, most = counts.most_common(1)[0]
        if most < _LEAST_WORDS_TO_TELL and declared and (declared != LINGUA_FRANCA or not most):
            main = declared
        elif not most:
            main = LINGUA_FRANCA
        # A sparse page with accented letters may be in any language.
        is_unclear = most < _LEAST_WORDS_TO_TELL and main == LINGUA_FRANCA and _ACCENTED.search(text)
        least = 0 if is_unclear else max(most * _LEAST_SHARE_OF_SECOND_LANGUAGE, 1)
        others = [code for code, count in counts.items() if count >= least]
        return tuple(dict.fromkeys([main, *others, *filter(None, [declared]), LINGUA_FRANCA]))
