"""Matches a phrase against a sentence by word class, and scores the sentence with BM25.

The full-text index only retrieves candidates: its own BM25 cannot take context, synonyms or word classes into account.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from math import log

from ontoextract.common.text import WORD, Span, fold
from ontoextract.search.phrase_parser import SearchPhrase, SearchTerm, fts_any_of
from ontoextract.search.sentence_splitter import IndexedSentence
from ontoextract.search.sentence_table import SentenceTable
from ontoextract.search.tagger import VERB, Tag
from ontoextract.search.word_analysis import Synonyms

# BM25's parameters, at the values that are usual for short passages.
_K1 = 0.9
_B = 0.4
_SYNONYM_WEIGHT = 0.7
_CONTEXT_WEIGHT = 0.3
"""For a term that occurs only in the heading or in a neighbouring sentence."""
_WORD_CLASS_BOOST = 0.25


class PhraseMatcher:
    """Locates the terms of one phrase in one sentence. Without tags, stems alone decide."""

    def __init__(
        self, phrase: SearchPhrase, sentence: IndexedSentence, tags: Sequence[Tag] | None, synonyms: Synonyms
    ) -> None:
        self._phrase, self._sentence, self._tags, self._synonyms = phrase, sentence, tags, synonyms
        self._words = list(WORD.finditer(sentence.text))

    def occurrences(self, term: SearchTerm) -> list[Span]:
        """Return where the term occurs in its own word class, or a synonym of it does."""
        positions = [position for position in self._stem_positions(term) if self._tag_agrees(term, position)]
        return self._spans(positions) + self._synonym_spans(term)

    def is_match(self) -> bool:
        return all(map(self.occurrences, self._phrase.terms))

    def highlights(self, same_class_only: bool) -> list[Span]:
        spans = [span for term in self._phrase.terms for span in self.occurrences(term)]
        if not same_class_only:
            for term in self._phrase.terms:
                spans += self._spans(self._stem_positions(term))
        return spans

    def _spans(self, positions: list[int]) -> list[Span]:
        return [Span(*self._words[position].span()) for position in positions]

    def _stem_positions(self, term: SearchTerm) -> list[int]:
        key = self._phrase.language.key
        return [position for position, word in enumerate(self._words) if key(word[0]) in term.keys]

    def _tag_agrees(self, term: SearchTerm, position: int) -> bool:
        if not self._tags or not term.word_class or self._is_verbatim:
            return True
        lemma, word_class = self._tags[position]
        if word_class != term.word_class:
            return False
        # In a language whose verbs have dozens of forms, the stem is more reliable than the tagger's lemma.
        if word_class == VERB and self._phrase.language.verb_endings:
            return not self._phrase.language.are_different_verbs(term.lemma, lemma)
        return not _spellings(term.word, term.lemma).isdisjoint(_spellings(self._words[position][0], lemma))

    @cached_property
    def _is_verbatim(self) -> bool:
        """Whether the sentence has the phrase's several words exactly. Their classes then agree, whatever the tags."""
        folded_text = " ".join(fold(word[0]) for word in self._words)
        return len(self._phrase.terms) > 1 and f" {self._phrase.folded_text} " in f" {folded_text} "

    def _synonym_spans(self, term: SearchTerm) -> list[Span]:
        """Return the mentions of the term's concept. The phrase's own words, in another class, are not a synonym."""
        if not term.concept or term.concept not in self._sentence.keys:
            return []
        text, language = self._sentence.text, self._phrase.language
        concept_terms = [other for other in self._phrase.terms if other.concept == term.concept]
        spans = []
        for concept, span in self._synonyms.mentions(text, language.code):
            if concept == term.concept:
                mention_keys = language.keys(text[span.start : span.end])
                if any(other.keys.isdisjoint(mention_keys) for other in concept_terms):
                    spans.append(span)
        return spans


def _spellings(word: str, lemma: str) -> set[str]:
    return {fold(word), fold(word).removesuffix("s"), lemma}


class Bm25Scorer:
    """Scores the sentences of one language for one phrase."""

    def __init__(self, phrase: SearchPhrase, table: SentenceTable, sentence_count: int, mean_length: float) -> None:
        self._mean_length = mean_length
        self._idf: dict[SearchTerm, float] = {}
        distinct_terms = {term.keys: term for term in phrase.terms}.values()
        for term in distinct_terms:
            frequency = table.count(fts_any_of(term.keys))
            if term.concept:  # Otherwise a synonym would outweigh the phrase's own word wherever that is rare.
                frequency = max(frequency, table.count(fts_any_of([term.concept])))
            self._idf[term] = log(1 + (max(sentence_count - frequency, 0) + 0.5) / (frequency + 0.5))

    def score(self, sentence: IndexedSentence, matcher: PhraseMatcher | None = None) -> float:
        """Return the sentence's score. Given a matcher, terms that occur in their own word class are boosted."""
        counts, context = Counter(sentence.keys.split()), sentence.context.split()
        length_norm = _K1 * (1 - _B + _B * counts.total() / self._mean_length)
        total = 0.0
        for term, idf in self._idf.items():
            own_count = sum(counts[key] for key in term.keys)
            if count := own_count or counts[term.concept or ""]:
                weight = 1 if own_count else _SYNONYM_WEIGHT
                boost = _WORD_CLASS_BOOST if matcher and matcher.occurrences(term) else 0
                total += idf * weight * (1 + boost) * count * (_K1 + 1) / (count + length_norm)
            elif not term.keys.isdisjoint(context):
                total += idf * _CONTEXT_WEIGHT
        return total
