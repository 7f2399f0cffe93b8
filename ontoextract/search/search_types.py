"""What a search gives."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from ontoextract.common.text import Span
from ontoextract.common.urls import is_within
from ontoextract.search.phrase_parser import SearchPhrase
from ontoextract.search.sentence_table import Hit


class SearchMode(StrEnum):
    MATCH = "match"
    RANK = "rank"


@dataclass(frozen=True)
class SearchRequest:
    phrase: str
    mode: SearchMode = SearchMode.RANK
    language: str | None = None
    limit: int = 20
    filter: str | None = None
    """A second phrase, which each passage must match."""
    site: str | None = None
    where: Sequence[str] = ()
    """Each is KEY=VALUE, of the record to which the passage belongs."""
    synonyms: bool = True


@dataclass(frozen=True)
class SearchLimits:
    """For searches that strangers ask for."""

    candidates: int | None = None
    passages_per_page: int | None = None


@dataclass(frozen=True)
class ScoredHit:
    hit: Hit
    score: float
    highlights: tuple[Span, ...]


@dataclass(frozen=True)
class PassageSource:
    given: str
    """Private: it may be a local path."""
    address: str | None
    graphs: tuple[str, ...] = ()
    """The paths of its graphs, one for each domain that read it."""

    def is_on(self, site: str) -> bool:
        """A site is a host with those below it, and perhaps the start of a path."""
        return is_within(self.address or "", site)


@dataclass(frozen=True)
class PassageRecord:
    """The record to which a passage belongs."""

    entity: str
    claim: str
    """The path of the source's own node for it, which outlasts merges."""


@dataclass(frozen=True)
class Passage:
    found: ScoredHit
    source: PassageSource
    owner: PassageRecord | None = None

    def pieces(self) -> Iterator[tuple[str, bool]]:
        """Its text, and whether each stretch is highlighted."""
        text, done = self.found.hit.sentence.text, 0
        for span in self.found.highlights:
            yield from ((text[done : span.start], False), (text[span.start : span.end], True))
            done = span.end
        yield text[done:], False


@dataclass(frozen=True)
class SearchResponse:
    request: SearchRequest
    passages: tuple[Passage, ...] = ()
    phrases: tuple[SearchPhrase, ...] = ()
    notes: tuple[str, ...] = ()
    base: str = ""

    def as_json(self, is_public: bool = False) -> dict[str, object]:
        terms = [
            {"word": term.word, "lemma": term.lemma, "class": term.word_class, "lang": phrase.language.code}
            for phrase in self.phrases
            for term in phrase.terms
        ]
        passages = [self._passage(passage, is_public) for passage in self.passages]
        return {"phrase": self.request.phrase, "passages": passages, "terms": terms, "notes": list(self.notes)}

    def _passage(self, passage: Passage, is_public: bool) -> dict[str, object]:
        sentence, source = passage.found.hit.sentence, passage.source
        graph = self.base + source.graphs[0] if source.graphs else None
        values = {
            "text": sentence.text,
            "source": source.address or graph if is_public else source.given,
            "score": round(passage.found.score, 3),
            "start": sentence.start,
            "end": sentence.end,
            "highlights": [[span.start, span.end] for span in passage.found.highlights],
            "lang": sentence.language,
            "url": source.address,
            "graph": graph,
            "record": self.base + passage.owner.entity if passage.owner else None,
        }
        return {key: value for key, value in values.items() if value is not None}
