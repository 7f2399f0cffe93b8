"""Scenes for the tests of dates, times of day and places."""

import tempfile
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from pyoxigraph import NamedNode

from ontoextract.domain.extractors.concepts import Lexicon
from ontoextract.domain.folders import CORE
from ontoextract.page.page_reader import read_page
from ontoextract.rdf.turtle import Triples
from ontoextract.recognizers.dates import find_dates
from ontoextract.recognizers.scene import Scene
from ontoextract.sources.document import Document, MediaType

CUES = {"general": NamedNode("urn:test:general"), "heading": NamedNode("urn:test:heading")}
_CUE_TERMS = """
<urn:test:general> a ex:Concept ; ex:term "all dates", "times are" .
<urn:test:heading> a ex:Concept ; ex:term "key dates" .
"""


@cache
def lexicon(more_turtle=""):
    with tempfile.TemporaryDirectory() as folder:
        extra = Path(folder, "extra.ttl")
        prefixes = "@prefix ex: <https://w3id.org/ontoextract/extraction#> .\n"
        prefixes += "@prefix words: <https://w3id.org/ontoextract/words#> .\n"
        extra.write_text(prefixes + _CUE_TERMS + more_turtle, encoding="utf-8")
        return Lexicon(Triples([*sorted((CORE / "words").glob("*.ttl")), CORE / "settings.ttl", extra]))


def scene_of(body, language="en", more_turtle=""):
    html = f'<html lang="{language}"><body>{body}</body></html>'
    document = Document("page.html", html.encode(), MediaType.HTML, datetime(2027, 1, 1, tzinfo=UTC))
    return Scene(read_page(document), lexicon(more_turtle))


def dates_in(body, language="en", more_turtle=""):
    return find_dates(scene_of(body, language, more_turtle), CUES)


def facet(datum, name):
    """Return a facet as plain Python, or None."""
    value = datum.facets.get(name)
    return [item.value for item in value] if isinstance(value, tuple) else getattr(value, "value", value)


def days(datum):
    first, last = facet(datum, "firstDay"), facet(datum, "lastDay")
    return first if first == last else f"{first}..{last}"


def table(*rows, header=None):
    head = "<tr>" + "".join(f"<th>{cell}</th>" for cell in header) + "</tr>" if header else ""
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return f"<table>{head}{body}</table>"
