"""BM25 for sentences. The index chooses the candidates; its own formula cannot see context, synonyms or classes."""

from collections import Counter
from math import log

from ontoextract.search.passage_scoring import PhraseMatcher
from ontoextract.search.phrase_parser import SearchPhrase, SearchTerm, any_of
from ontoextract.search.sentence_splitter import IndexedSentence
from ontoextract.search.sentence_table import SentenceTable

_SATURATION = 0.9
_LENGTH_WEIGHT = 0.4
"""These two, k1 and b, are the values that are usual for short passages."""
_SYNONYM_WEIGHT = 0.7
_CONTEXT_WEIGHT = 0.3
_CLASS_BOOST = 0.25


class Bm25Scorer:
    def __init__(self, phrase: SearchPhrase, index: SentenceTable, sentences: int, mean_length: float) -> None:
        self._mean_length = mean_length
        self._rarity: dict[SearchTerm, float] = {}
        for term in {term.keys: term for term in phrase.terms}.values():
            holders = index.count(any_of(term.keys))
            if term.concept:  # Or a synonym would outweigh the phrase's own word wherever that is rare.
                holders = max(holders, index.count(any_of([term.concept])))
            self._rarity[term] = log(1 + (max(sentences - holders, 0) + 0.5) / (holders + 0.5))

    def score(self, sentence: IndexedSentence, comparison: PhraseMatcher | None = None) -> float:
        """A word that only the heading or a neighbour has counts for a part. A comparison adds the boost."""
        counts, context = Counter(sentence.keys.split()), sentence.context.split()
        damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * counts.total() / self._mean_length)
        total = 0.0
        for term, rarity in self._rarity.items():
            own = sum(counts[key] for key in term.keys)
            if count := own or counts[term.concept or ""]:
                weight = 1 if own else _SYNONYM_WEIGHT
                boost = _CLASS_BOOST if comparison and comparison.agreeing(term) else 0
                total += rarity * weight * (1 + boost) * count * (_SATURATION + 1) / (count + damping)
            elif not term.keys.isdisjoint(context):
                total += rarity * _CONTEXT_WEIGHT
        return total
