"""What must not come back. Only salted digests are kept, so the list does not spell out what it hides."""

from collections.abc import Iterator

from ontoextract.claims.claims import origin_of
from ontoextract.common.text import WORD, Span, fold, words
from ontoextract.identity.keys import digest
from ontoextract.sources.document import Document
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.saved_pages import page_digest


class Forgotten:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._salt = ledger.setting("id")

    def add(self, what: str, text: str, word_count: int | None = None) -> None:
        self._ledger.upsert("forgotten", "digest", digest=self._digest(what, text), what=what, words=word_count)

    def has(self, what: str, text: str) -> bool:
        return bool(self._ledger.value("SELECT 1 FROM forgotten WHERE digest = ?", self._digest(what, text)))

    def add_name(self, name: str) -> None:
        self.add("name", " ".join(sorted(words(name))), len(words(name)))

    def has_document(self, document: Document) -> bool:
        marks = (origin_of(document), document.url, page_digest(document))
        return any(self.has("source", mark) for mark in marks if mark)

    def names(self) -> "Names":
        return Names(self._salt, dict(self._ledger.run("SELECT digest, words FROM forgotten WHERE words NOT NULL")))

    def _digest(self, what: str, text: str) -> str:
        return digest(self._salt, what, text)


class Names:
    """Finds forgotten names in a text, whatever their case, accents and order of words."""

    def __init__(self, salt: str, lengths: dict[str, int]) -> None:
        self._salt = salt
        self._digests = set(lengths)
        self._lengths = sorted(set(lengths.values()))

    def __bool__(self) -> bool:
        return bool(self._digests)

    def find(self, text: str) -> Iterator[Span]:
        found = list(WORD.finditer(fold(text))) if self else []
        for first in range(len(found)):
            for run in (found[first : first + length] for length in self._lengths):
                if digest(self._salt, "name", " ".join(sorted(word[0] for word in run))) in self._digests:
                    yield Span(run[0].start(), run[-1].end())

    def occur_in(self, text: str) -> bool:
        return next(self.find(text), None) is not None
