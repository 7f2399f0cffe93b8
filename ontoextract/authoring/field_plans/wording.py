"""Turn labels into terms, with the word lists of `words.ttl`."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import Stemmer
from pyoxigraph import Literal, NamedNode

from ontoextract.common.text import WORD, fold
from ontoextract.domain.extractors.concepts import LINGUA_FRANCA, Concept, ConceptIndex, Phrase
from ontoextract.domain.folders import LIBRARY
from ontoextract.rdf.namespaces import DRAFT, EX, Namespace
from ontoextract.rdf.turtle import Term, Triples

DRAFTING = Namespace("https://w3id.org/ontoextract/drafting#")
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_MIN_STEM_LENGTH = 4


def listed(texts: Iterable[Term]) -> list[str]:
    """Return the items of lists that are written with commas."""
    return [" ".join(item.split()) for text in texts for item in text.value.split(",")]


def label_words(label: str) -> list[str]:
    """Return the words of a label or a camelCase name, in lower case."""
    return WORD.findall((label if " " in label.strip() else _WORD_START.sub(" ", label)).lower())


def language_of(label: Literal) -> str:
    return (label.language or LINGUA_FRANCA).partition("-")[0]


def term(text: str, like: Literal) -> Literal:
    """Return a term in the language of a label. Every page is read in English, so that suits one without a tag."""
    return Literal(text, language=language_of(like))


@cache
def _knowledge() -> Triples:
    return Triples([Path(__file__).with_name("words.ttl")])


@cache
def word_list(name: str, language: str = LINGUA_FRANCA) -> tuple[str, ...]:
    texts = _knowledge().objects(DRAFTING.english, DRAFTING[name])
    return tuple(listed(text for text in texts if isinstance(text, Literal) and text.language == language))


@cache
def small_words(language: str) -> frozenset[str]:
    """Return the folded function words of a language."""
    terms = Triples([LIBRARY.with_suffix("") / "drafts.ttl"]).objects(DRAFT.smallWord, EX.term)
    return frozenset(fold(word.value) for word in terms if isinstance(word, Literal) and word.language == language)


@cache
def stem_term(word: str, language: str) -> str:
    """Return a term for all forms of a word in lower case, such as `found*`. A short word stays as it is."""
    if not word.isalpha() or fold(word) in small_words(language):
        return word
    try:
        root = fold(Stemmer.Stemmer(language).stemWord(word))
    except (KeyError, UnicodeError):
        root = fold(word)
    # A stemmer may respell the end, as in "compani", and a term must be the start of the word as written.
    stem = next(word[:end] for end in range(len(word), -1, -1) if root.startswith(fold(word[:end])))
    shorter = (stem.removesuffix(ending) for ending in word_list("endings", language) if stem.endswith(ending))
    stem = next((option for option in shorter if len(option) > _MIN_STEM_LENGTH), stem)
    return f"{stem}*" if len(stem) >= _MIN_STEM_LENGTH else word


def same_labels(label: Literal) -> list[Literal]:
    """Return the other labels that forms use for the same thing."""
    groups = _knowledge().objects(DRAFTING.english, DRAFTING.sameLabels)
    same = (group for group in groups if isinstance(group, Literal) and label.value in listed([group]))
    return [term(other, group) for group in same for other in listed([group])]


@cache
def families() -> dict[NamedNode, Concept]:
    """Return the families of words that prose uses for one thing, as concepts."""
    found = {}
    for iri in _knowledge().subjects(DRAFTING.words):
        texts = (text for text in _knowledge().objects(iri, DRAFTING.words) if isinstance(text, Literal))
        phrases = tuple(Phrase(item, text.language) for text in texts for item in listed([text]))
        assert isinstance(iri, NamedNode)
        found[iri] = Concept(iri, phrases, (), None)
    return found


@cache
def _family_index(language: str) -> ConceptIndex:
    return ConceptIndex(families(), [language])


def families_in(text: str, language: str) -> list[NamedNode]:
    mentions = _family_index(language).scan(text)
    return [family for family in families() if mentions.of(family)]
