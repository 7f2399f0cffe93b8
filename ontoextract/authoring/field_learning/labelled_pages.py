"""Labelled pages, and where in them a labelled value is: in the text, or among a field's candidates."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from pyoxigraph import Literal, NamedNode

from ontoextract.authoring.evaluation.labelled_sets import PageLabel
from ontoextract.authoring.evaluation.value_matching import values_match
from ontoextract.common.text import Span, letters, words
from ontoextract.domain.domain import Domain
from ontoextract.extraction.forwarding import day_written
from ontoextract.extraction.landmarks import INVISIBLE_ROLES
from ontoextract.page.model import Page, Sentences
from ontoextract.page.page_reader import read_page
from ontoextract.rdf.namespaces import XSD, local_name
from ontoextract.rdf.ordering import as_number
from ontoextract.recognizers.scene import Datum
from ontoextract.sources.document import Document

EXACT, NEAR = 1.0, 0.5


@dataclass(frozen=True, eq=False)
class LabelledPage:
    """A page that has been read, with its right values."""

    page: Page
    label: PageLabel
    language: str

    @classmethod
    def read(cls, document: Document, label: PageLabel, domain: Domain) -> "LabelledPage":
        page, lexicon = read_page(document), domain.extraction.lexicon
        language = lexicon.languages_of(page.text, page.language)[0]
        return cls(replace(page, written=day_written(page, lexicon)), label, language)

    @cached_property
    def sentences(self) -> Sentences:
        return Sentences(self.page)

    def values(self, key: str) -> list[str]:
        """Return the labelled values of a key as text."""
        values = (value for value in self.label.fields.get(key, ()) if not isinstance(value, dict | list | None))
        return [str(value).lower() if isinstance(value, bool) else str(value) for value in values]

    def occurrences(self, key: str) -> Iterator[Span]:
        """Yield each place where the visible text has the words of one of the key's values."""
        for value in filter(None, map(words, self.values(key))):
            for match in re.finditer(rf"(?<!\w){'[^0-9a-z]{0,4}'.join(value)}(?!\w)", self.page.folded):
                if self.page.block_at(match.start()).role not in INVISIBLE_ROLES:
                    yield Span(*match.span())


def best_match(datum: Datum, written: str, wanted: Sequence[str], is_verbatim: bool) -> tuple[float, int]:
    """Return how well a datum fits the best of the wanted values, and that value's index.

    A label may give a value as the page writes it. That is exact, unless the field should state it so, verbatim.
    """
    value, forms = datum.facets.get("value"), [datum.text]
    if isinstance(value, NamedNode):
        forms.append(local_name(value))
    elif isinstance(value, Literal) and value.datatype == XSD.time:
        forms.append(datum.text.removesuffix(":00"))
    best = 0.0, 0
    for index, one in enumerate(wanted if datum.text else ()):
        if any(_is_same(one, form) for form in forms):
            return EXACT, index
        if _is_same(one, written) and as_number(one) is None:
            best = max(best, (NEAR if is_verbatim else EXACT, index))
        elif not isinstance(value, NamedNode) and values_match(one, datum.text):
            best = max(best, (NEAR, index))
    return best


def _is_same(first: str, second: str) -> bool:
    if (number := as_number(first)) is not None:
        return number == as_number(second)
    return letters(first) == letters(second) != ""
