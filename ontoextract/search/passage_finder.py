"""One search of an index."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, islice

from ontoextract.common.text import Span
from ontoextract.search.passage_scoring import PhraseMatcher
from ontoextract.search.phrase_parser import SearchPhrase, clean_phrase, expression, languages_of, read_phrase
from ontoextract.search.ranking import Bm25Scorer
from ontoextract.search.search_types import ScoredHit, SearchLimits, SearchMode, SearchRequest
from ontoextract.search.sentence_table import Hit, SentenceTable
from ontoextract.search.synonyms import Synonyms
from ontoextract.search.tagger import Tag, tagger, without_tagger
from ontoextract.search.word_analysis import language

_FEWEST_CANDIDATES = 100
_BOOSTED_WORDS = 400
"""How much of a ranking's top is tagged, for one term. Each further term leaves less doubt for a class to settle."""
_BATCH = 32


@dataclass
class PassageFinder:
    index: SentenceTable
    synonyms: Synonyms
    request: SearchRequest
    bounds: SearchLimits = field(default_factory=SearchLimits)
    phrases: list[SearchPhrase] = field(default_factory=list)
    """The phrase, as it was read in each language."""
    notes: list[str] = field(default_factory=list)

    def find(self, pages: Collection[int] | None) -> Iterator[Iterator[ScoredHit]]:
        """For each language, its passages from the best down. They are tagged only as they are taken."""
        text, second = clean_phrase(self.request.phrase), self.request.filter and clean_phrase(self.request.filter)
        sizes = self.index.sizes()
        if second:
            languages_of(second, self.request.language, ())
        for code in languages_of(text, self.request.language, sizes):
            if not self._may_hold(text, code):
                continue
            phrase, narrowing = self._read(text, code), self._read(second, code) if second else None
            self.phrases.append(phrase)
            if not tagger(code):
                self.notes.append(without_tagger(code))
            scorer = Bm25Scorer(phrase, self.index, *sizes[code])
            yield self._within_bounds(self._passages(phrase, narrowing, scorer, pages))

    def _may_hold(self, text: str, code: str) -> bool:
        """Loading a tagger takes seconds, so one is not loaded for a language that has none of the words."""
        plain = read_phrase(text, language(code), None, self.synonyms)
        verbs = language(code).verb_keys(term.lemma for term in plain.terms)
        return bool(self.index.count(" OR ".join([expression(plain, False), *(f'"{key}"' for key in verbs)])))

    def _read(self, text: str, code: str) -> SearchPhrase:
        return read_phrase(text, language(code), tagger(code), self.synonyms if self.request.synonyms else None)

    def _passages(
        self, phrase: SearchPhrase, narrowing: SearchPhrase | None, scorer: Bm25Scorer, pages: Collection[int] | None
    ) -> Iterator[ScoredHit]:
        is_match = self.request.mode is SearchMode.MATCH
        wanted = expression(phrase, is_match) + (f" AND {expression(narrowing, True)}" if narrowing else "")
        is_sifted = is_match or narrowing or self.request.where
        most = self.bounds.candidates if is_sifted else max(_FEWEST_CANDIDATES, 2 * self.request.limit)
        hits = self.index.hits(self.index.find(wanted, pages, most))
        hits.sort(key=lambda hit: -scorer.score(hit.sentence))
        if is_match or narrowing:
            yield from self._sifted(hits, phrase, narrowing, scorer)
            if len(hits) == most:
                self.notes.append(f"Only the {most} likeliest sentences were looked at: add a word to narrow them.")
            return
        lengths = accumulate(hit.sentence.keys.count(" ") + 1 for hit in hits)
        top = 1 + sum(length <= _BOOSTED_WORDS / len(phrase.terms) for length in lengths)
        yield from self._sifted(hits[:top], phrase, None, scorer, top)
        for hit in hits[top:]:
            comparison = PhraseMatcher(phrase, hit.sentence, None, self.synonyms)
            yield ScoredHit(hit, scorer.score(hit.sentence), _merged(comparison.highlights(False)))

    def _sifted(
        self,
        hits: Sequence[Hit],
        phrase: SearchPhrase,
        narrowing: SearchPhrase | None,
        scorer: Bm25Scorer,
        size: int = _BATCH,
    ) -> Iterator[ScoredHit]:
        is_match = self.request.mode is SearchMode.MATCH
        for first in range(0, len(hits), size):
            batch, found = hits[first : first + size], []
            for hit, tags in zip(batch, self._tags(batch, phrase, narrowing), strict=True):
                comparison = PhraseMatcher(phrase, hit.sentence, tags, self.synonyms)
                second = PhraseMatcher(narrowing, hit.sentence, tags, self.synonyms) if narrowing else None
                if (not is_match or comparison.is_match()) and (not second or second.is_match()):
                    marks = comparison.highlights(is_match) + (second.highlights(True) if second else [])
                    found.append(ScoredHit(hit, scorer.score(hit.sentence, comparison), _merged(marks)))
            yield from sorted(found, key=lambda it: -it.score)

    def _tags(
        self, hits: Sequence[Hit], phrase: SearchPhrase, narrowing: SearchPhrase | None
    ) -> Sequence[list[Tag] | None]:
        own = tagger(phrase.language.code)
        has_classes = any(term.word_class for it in (phrase, narrowing) if it for term in it.terms)
        return self.index.tags(hits, own) if own and has_classes else [None] * len(hits)

    def _within_bounds(self, passages: Iterable[ScoredHit]) -> Iterator[ScoredHit]:
        taken: Counter[str] = Counter()
        for found in passages:
            taken[found.hit.page] += 1
            if taken[found.hit.page] <= (self.bounds.passages_per_page or taken[found.hit.page]):
                yield found


def best(rankings: Iterable[Iterable[ScoredHit]], limit: int) -> list[ScoredHit]:
    return sorted((it for ranking in rankings for it in islice(ranking, limit)), key=lambda it: -it.score)[:limit]


def _merged(spans: Iterable[Span]) -> tuple[Span, ...]:
    merged: list[Span] = []
    for span in sorted(spans, key=lambda it: it.start):
        last = merged.pop() if merged and span.start <= merged[-1].end else span
        merged.append(Span(last.start, max(last.end, span.end)))
    return tuple(merged)
