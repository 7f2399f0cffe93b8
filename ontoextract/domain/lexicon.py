"""A domain's concepts in all its languages."""

import re
from collections import Counter
from collections.abc import Sequence

from pyoxigraph import NamedNode

from ontoextract.common.text import fold, words
from ontoextract.domain.concepts import ConceptIndex, compile_concepts
from ontoextract.rdf.namespaces import WORDS
from ontoextract.rdf.turtle import Triples

# Pages in any language borrow English labels.
LINGUA_FRANCA = "en"
_LEAST_SHARE_OF_SECOND_LANGUAGE = 0.25
_LEAST_WORDS_TO_TELL = 4
_ACCENTED = re.compile("[À-ÖØ-öø-ÿ]")


class Lexicon:
    def __init__(self, triples: Triples) -> None:
        self.concepts = compile_concepts(triples)
        self._indexes: dict[frozenset[str], ConceptIndex] = {}
        self._telltales: dict[str, set[str]] = {}
        for phrase in self.concepts[WORDS.telltale].phrases:
            self._telltales.setdefault(phrase.language or LINGUA_FRANCA, set()).add(fold(phrase.text))

    def __contains__(self, iri: NamedNode) -> bool:
        return iri in self.concepts

    def index(self, languages: Sequence[str]) -> ConceptIndex:
        key = frozenset(languages)
        if key not in self._indexes:
            self._indexes[key] = ConceptIndex(self.concepts, languages)
        return self._indexes[key]

    def languages_of(self, text: str, declared: str | None) -> tuple[str, ...]:
        """The languages to read a text in, its main one first. Templates often declare the wrong one."""
        frequency = Counter(words(text))
        counts = Counter({code: sum(frequency[word] for word in tell) for code, tell in self._telltales.items()})
        main, most = counts.most_common(1)[0]
        if most < _LEAST_WORDS_TO_TELL and declared and (declared != LINGUA_FRANCA or not most):
            main = declared
        elif not most:
            main = LINGUA_FRANCA
        # A sparse page with accented letters may be in any language.
        is_unclear = most < _LEAST_WORDS_TO_TELL and main == LINGUA_FRANCA and _ACCENTED.search(text)
        least = 0 if is_unclear else max(most * _LEAST_SHARE_OF_SECOND_LANGUAGE, 1)
        others = [code for code, count in counts.items() if count >= least]
        return tuple(dict.fromkeys([main, *others, *filter(None, [declared]), LINGUA_FRANCA]))
