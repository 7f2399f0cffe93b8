"""Turn the concepts for times and zones into parts of regular expressions over folded text."""

import re

from pyoxigraph import NamedNode

from ontoextract.common.text import fold
from ontoextract.domain.extractors.concepts import ConceptIndex
from ontoextract.rdf.namespaces import WORDS


def term_pattern(index: ConceptIndex, *concepts: NamedNode) -> str:
    """Return a pattern for the longest term of the concepts that ends a word."""
    terms = {fold(term) for concept in concepts for term in index.terms(concept)}
    options = "|".join(map(re.escape, sorted(terms, key=lambda term: (-len(term), term))))
    return rf"(?:(?:{options or '(?!)'})(?![^\W\d_]))"


def number_words(index: ConceptIndex) -> dict[str, int]:
    """Return the hours from one to twelve by their folded names."""
    return {fold(term): int(meaning) for term, meaning in index.meanings(WORDS.hourNumber)}
