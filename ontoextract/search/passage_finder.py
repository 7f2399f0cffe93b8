"""Runs one search: retrieves candidate sentences from the full-text index, then tags, filters and ranks them."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice

from ontoextract.common.text import Span
from ontoextract.search.passage_scoring import Bm25Scorer, PhraseMatcher
from ontoextract.search.phrase_parser import SearchPhrase, choose_languages, clean_phrase, fts_expression, parse_phrase
from ontoextract.search.search_types import SearchLimits, SearchMode, SearchRequest
from ontoextract.search.sentence_table import Hit, SentenceTable
from ontoextract.search.tagger import Tag, missing_tagger_note, tagger_for
from ontoextract.search.word_analysis import Synonyms, analyser_for

_MIN_CANDIDATES = 100
_MAX_RERANKED_WORDS = 400
"""How many words at the top of a ranking are tagged, divided by the number of terms: more terms are less ambiguous."""
_TAGGING_BATCH_SIZE = 32


@dataclass(frozen=True)
class ScoredHit:
    """A sentence that a search has accepted."""

    hit: Hit
    score: float
    highlights: tuple[Span, ...]


class PassageFinder:
    """The state of one search."""

    def __init__(self, table: SentenceTable, synonyms: Synonyms, request: SearchRequest, limits: SearchLimits) -> None:
        self._table, self._synonyms, self._request, self._limits = table, synonyms, request, limits
        self._needs_all = request.mode is SearchMode.MATCH
        self.phrases: list[SearchPhrase] = []
        """The phrase as parsed in each language searched so far."""
        self.notes: list[str] = []

    def rankings(self, page_ids: Collection[int] | None) -> Iterator[Iterator[ScoredHit]]:
        """Yield one lazy ranking per language, of the given pages or else of all. Hits are tagged as they are taken."""
        request = self._request
        text = clean_phrase(request.phrase)
        filter_text = clean_phrase(request.filter) if request.filter else None
        statistics = self._table.statistics()
        if filter_text:
            choose_languages(filter_text, request.language, ())  # Rejects a filter that has only function words.
        for code in choose_languages(text, request.language, statistics):
            if not self._has_any_word(text, code):
                continue
            phrase = self._parse(text, code)
            filter_phrase = self._parse(filter_text, code) if filter_text else None
            self.phrases.append(phrase)
            if not tagger_for(code):
                self.notes.append(missing_tagger_note(code))
            scorer = Bm25Scorer(phrase, self._table, *statistics[code])
            yield self._limit_per_page(self._rank(phrase, filter_phrase, scorer, page_ids))

    def _has_any_word(self, text: str, code: str) -> bool:
        """Tell whether a language is worth searching, without the seconds that it takes to load its tagger."""
        language = analyser_for(code)
        untagged = parse_phrase(text, language, None, self._synonyms)
        clauses = [fts_expression(untagged, needs_all=False)]
        clauses += (f'"{key}"' for key in language.verb_keys(term.lemma for term in untagged.terms))
        return self._table.count(" OR ".join(clauses)) > 0

    def _parse(self, text: str, code: str) -> SearchPhrase:
        synonyms = self._synonyms if self._request.synonyms else None
        return parse_phrase(text, analyser_for(code), tagger_for(code), synonyms)

    def _rank(
        self,
        phrase: SearchPhrase,
        filter_phrase: SearchPhrase | None,
        scorer: Bm25Scorer,
        page_ids: Collection[int] | None,
    ) -> Iterator[ScoredHit]:
        expression = fts_expression(phrase, self._needs_all)
        if filter_phrase:
            expression += f" AND {fts_expression(filter_phrase, needs_all=True)}"
        if self._needs_all or filter_phrase or self._request.where:
            max_candidates = self._limits.candidates  # Any number of the candidates may yet be rejected.
        else:
            max_candidates = max(_MIN_CANDIDATES, 2 * self._request.limit)
        hits = self._table.find(expression, page_ids, max_candidates)
        hits.sort(key=lambda hit: -scorer.score(hit.sentence))
        if not self._needs_all and not filter_phrase:
            yield from self._rerank_top(hits, phrase, scorer)
            return
        for start in range(0, len(hits), _TAGGING_BATCH_SIZE):
            yield from self._tag_and_score(hits[start : start + _TAGGING_BATCH_SIZE], phrase, filter_phrase, scorer)
        if len(hits) == max_candidates:
            self.notes.append(f"Only the {max_candidates} best candidates were examined: add a word to narrow them.")

    def _rerank_top(self, hits: Sequence[Hit], phrase: SearchPhrase, scorer: Bm25Scorer) -> Iterator[ScoredHit]:
        """Yield all the hits. Tagging is slow, so only the first few are reordered by word class."""
        max_words = _MAX_RERANKED_WORDS / len(phrase.terms)
        running_lengths = accumulate(hit.sentence.length for hit in hits)
        top = 1 + len([length for length in running_lengths if length <= max_words])
        if hits:
            yield from self._tag_and_score(hits[:top], phrase, None, scorer)
        for hit in hits[top:]:
            highlights = PhraseMatcher(phrase, hit.sentence, None, self._synonyms).highlights(same_class_only=False)
            yield ScoredHit(hit, scorer.score(hit.sentence), _merge_spans(highlights))

    def _tag_and_score(
        self, hits: Sequence[Hit], phrase: SearchPhrase, filter_phrase: SearchPhrase | None, scorer: Bm25Scorer
    ) -> list[ScoredHit]:
        """Return the hits that the mode and the filter accept, best first."""
        accepted = []
        for hit, tags in zip(hits, self._tags(hits, phrase, filter_phrase), strict=True):
            matcher = PhraseMatcher(phrase, hit.sentence, tags, self._synonyms)
            if self._needs_all and not matcher.is_match():
                continue
            highlights = []
            if filter_phrase:
                filter_matcher = PhraseMatcher(filter_phrase, hit.sentence, tags, self._synonyms)
                if not filter_matcher.is_match():
                    continue
                highlights = filter_matcher.highlights(same_class_only=True)
            highlights += matcher.highlights(same_class_only=self._needs_all)
            accepted.append(ScoredHit(hit, scorer.score(hit.sentence, matcher), _merge_spans(highlights)))
        return _best_first(accepted)

    def _tags(
        self, hits: Sequence[Hit], phrase: SearchPhrase, filter_phrase: SearchPhrase | None
    ) -> Sequence[list[Tag] | None]:
        """Return each hit's tags, or None for each if no term has a word class to compare them with."""
        tagger = tagger_for(phrase.language.code)
        terms = phrase.terms + filter_phrase.terms if filter_phrase else phrase.terms
        if tagger and any(term.word_class for term in terms):
            return self._table.tags(hits, tagger)
        return [None] * len(hits)

    def _limit_per_page(self, ranking: Iterable[ScoredHit]) -> Iterator[ScoredHit]:
        max_per_page = self._limits.passages_per_page
        counts: Counter[str] = Counter()
        for scored in ranking:
            counts[scored.hit.page] += 1
            if not max_per_page or counts[scored.hit.page] <= max_per_page:
                yield scored


def merge_rankings(rankings: Iterable[Iterable[ScoredHit]], limit: int) -> list[ScoredHit]:
    """Return the best `limit` hits of all the rankings."""
    return _best_first(scored for ranking in rankings for scored in islice(ranking, limit))[:limit]


def _best_first(hits: Iterable[ScoredHit]) -> list[ScoredHit]:
    return sorted(hits, key=lambda scored: -scored.score)


def _merge_spans(spans: Iterable[Span]) -> tuple[Span, ...]:
    """Return the spans in order, with those that touch or overlap joined."""
    merged: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        if merged and span.start <= merged[-1].end:
            merged[-1] = Span(merged[-1].start, max(merged[-1].end, span.end))
        else:
            merged.append(span)
    return tuple(merged)
