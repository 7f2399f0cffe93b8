"""A search's request and response."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from ontoextract.common.text import Span
from ontoextract.search.phrase_parser import SearchPhrase
from ontoextract.search.sentence_splitter import IndexedSentence


class SearchMode(StrEnum):
    """MATCH requires every content word, in its word class. RANK orders the sentences that have any of them."""

    MATCH = "match"
    RANK = "rank"


@dataclass(frozen=True)
class SearchRequest:
    """A phrase, with the user's options."""

    phrase: str
    mode: SearchMode = SearchMode.RANK
    language: str | None = None
    limit: int = 20
    filter: str | None = None
    """A second phrase, which each passage must match."""
    site: str | None = None
    """A host, which includes its subdomains, optionally followed by the start of a path."""
    where: Sequence[str] = ()
    """KEY=VALUE conditions on the record to which a passage belongs."""
    synonyms: bool = True


@dataclass(frozen=True)
class SearchLimits:
    """The limits that a public server puts on a search. None means no limit."""

    candidates: int | None = None
    """How many sentences per language are examined in a search that filters them."""
    passages_per_page: int | None = None


@dataclass(frozen=True)
class PassageSource:
    """The source of an indexed page."""

    given: str
    """The path or URL as the user gave it. It is private, because it may be a local path."""
    address: str | None
    graphs: tuple[str, ...] = ()
    """The paths of the source's graphs, relative to the base: one for each domain that read it."""


@dataclass(frozen=True)
class PassageRecord:
    """The record to which a passage belongs. Both fields are paths relative to the store's base."""

    entity: str
    claim: str
    """The source's own node for the entity, which survives merges."""


@dataclass(frozen=True)
class Passage:
    """One result of a search."""

    sentence: IndexedSentence
    score: float
    highlights: tuple[Span, ...]
    """The matched words, as ordered and disjoint offsets into the sentence's text."""
    source: PassageSource
    record: PassageRecord | None = None

    def pieces(self) -> Iterator[tuple[str, bool]]:
        """Yield the text in pieces, each with whether it is highlighted."""
        text = self.sentence.text
        position = 0
        for span in self.highlights:
            yield text[position : span.start], False
            yield text[span.start : span.end], True
            position = span.end
        yield text[position:], False


@dataclass(frozen=True)
class SearchResponse:
    """The passages that a search found, best first."""

    request: SearchRequest
    passages: tuple[Passage, ...] = ()
    phrases: tuple[SearchPhrase, ...] = ()
    """The phrase as it was parsed, once for each language searched."""
    notes: tuple[str, ...] = ()
    """Messages for the user about how the search was limited."""
    base: str = ""
    """The store's base IRI. Empty for a search without a store."""

    def as_json(self, is_public: bool = False) -> dict[str, object]:
        """Return the line of `search --format jsonl`. A public one names sources by address, never by local path."""
        terms = [
            {"word": term.word, "lemma": term.lemma, "class": term.word_class, "lang": phrase.language.code}
            for phrase in self.phrases
            for term in phrase.terms
        ]
        passages = [self._passage_json(passage, is_public) for passage in self.passages]
        return {"phrase": self.request.phrase, "passages": passages, "terms": terms, "notes": list(self.notes)}

    def _passage_json(self, passage: Passage, is_public: bool) -> dict[str, object]:
        sentence, source = passage.sentence, passage.source
        graph = self.base + source.graphs[0] if source.graphs else None
        values = {
            "text": sentence.text,
            "source": (source.address or graph) if is_public else source.given,
            "score": round(passage.score, 3),
            "start": sentence.start,
            "end": sentence.end,
            "highlights": [[span.start, span.end] for span in passage.highlights],
            "lang": sentence.language,
            "url": source.address,
            "graph": graph,
            "record": self.base + passage.record.entity if passage.record else None,
        }
        return {key: value for key, value in values.items() if value is not None}
