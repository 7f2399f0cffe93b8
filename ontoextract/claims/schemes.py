"""Links nodes to the concepts of a SKOS scheme whose labels their text holds, as the domain's shapes declare."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from pyoxigraph import Literal, NamedNode

from ontoextract.common.text import WORD, fold
from ontoextract.rdf.facts import REC, Fact, Facts, Value
from ontoextract.rdf.namespaces import RDF, SKOS
from ontoextract.rdf.turtle import Term, Triples

_CLAUSE_END = re.compile(r"[,;:.!?()\[\]/|&]|\s[-–—]\s")


@dataclass(frozen=True)
class _Label:
    concept: NamedNode
    must_stand_alone: bool
    capitals: str | None
    """An abbreviation counts only as it is written."""


class Scheme:
    def __init__(self, iri: NamedNode, triples: Triples) -> None:
        self.iri, self._triples = iri, triples
        members = [*triples.subjects(SKOS.inScheme, iri), *triples.subjects(SKOS.topConceptOf, iri)]
        members += triples.objects(iri, SKOS.hasTopConcept)
        self.broader: dict[NamedNode, list[NamedNode]] = {it: [] for it in members if isinstance(it, NamedNode)}
        """Each concept, with those just above it, whichever way round the scheme says so."""
        for concept, parents in self.broader.items():
            parents += (it for it in self._members(triples.objects(concept, SKOS.broader)) if it not in parents)
            for child in self._members(triples.objects(concept, SKOS.narrower)):
                self.broader[child] += [concept] * (concept not in self.broader[child])
        self._phrases: dict[tuple[str, ...], list[_Label]] = {}
        self._stems: dict[str, list[_Label]] = {}
        for concept in self.broader:
            self._learn(concept)
        self._longest = max(map(len, self._phrases), default=1)

    def _members(self, terms: Iterable[Term]) -> list[NamedNode]:
        return [term for term in terms if isinstance(term, NamedNode) and term in self.broader]

    def _learn(self, concept: NamedNode) -> None:
        languages = [it.language for it in self._labels(concept, SKOS.prefLabel)]
        if not languages or len(set(languages)) < len(languages):
            raise self._triples.mistake(concept, "needs a skos:prefLabel, and at most one in each language")
        for kind in (SKOS.prefLabel, SKOS.altLabel, SKOS.hiddenLabel):
            for text in (label.value for label in self._labels(concept, kind)):
                words = WORD.findall(text)
                capitals = "".join(words) if text.isupper() and " " not in text else None
                label = _Label(concept, kind == SKOS.prefLabel and len(words) == 1 and not capitals, capitals)
                if text.endswith("*") and len(words) == 1:
                    self._stems.setdefault(fold(words[0]), []).append(label)
                else:
                    self._phrases.setdefault(tuple(map(_singular, words)), []).append(label)

    def _labels(self, concept: NamedNode, kind: NamedNode) -> list[Literal]:
        return [it for it in dict.fromkeys(self._triples.objects(concept, kind)) if isinstance(it, Literal)]

    def match(self, text: str) -> list[NamedNode]:
        """The concepts that the text names, without those above another of them."""
        found = dict.fromkeys(it for clause in _CLAUSE_END.split(text) for it in self._in_clause(WORD.findall(clause)))
        implied = {above for concept in found for above in self.lineage(concept)[1:]}
        return [concept for concept in found if concept not in implied]

    def _in_clause(self, words: list[str]) -> Iterator[NamedNode]:
        """A label inside a longer one does not count."""
        keys, covered = tuple(map(_singular, words)), 0
        for start in range(len(words)):
            for end in range(min(start + self._longest, len(words)), max(start, covered), -1):
                labels = self._phrases.get(keys[start:end], [])
                if end == start + 1:
                    labels = [*labels, *self._by_stem(fold(words[start]))]
                fitting = [
                    label.concept
                    for label in labels
                    if (len(words) == 1 or not label.must_stand_alone)
                    and label.capitals in (None, "".join(words[start:end]).removesuffix("s"))
                ]
                if fitting:
                    yield from fitting
                    covered = end
                    break

    def _by_stem(self, word: str) -> Iterator[_Label]:
        return (label for length in range(len(word)) for label in self._stems.get(word[: length + 1], ()))

    def lineage(self, concept: NamedNode) -> list[NamedNode]:
        """The concept, then all above it."""
        found = [concept]
        for known in found:
            found.extend(parent for parent in self.broader[known] if parent not in found)
        return found

    def description(self, concept: NamedNode) -> list[Fact]:
        return [
            Fact(concept, RDF.type, SKOS.Concept),
            Fact(concept, SKOS.inScheme, self.iri),
            *(Fact(concept, SKOS.prefLabel, label) for label in self._labels(concept, SKOS.prefLabel)),
            *(Fact(concept, SKOS.broader, parent) for parent in self.broader[concept]),
        ]


def _singular(word: str) -> str:
    """Crude, but labels and text are cut alike."""
    word = fold(word)
    return word[:-3] + "y" if word.endswith("ies") else word.removesuffix("s")


@dataclass(frozen=True)
class _Link:
    property: NamedNode
    class_: NamedNode
    text: NamedNode
    scheme: Scheme


class Schemes:
    def __init__(self, declarations: Triples, ontology: Triples) -> None:
        self._links = [_compile(term, declarations, ontology) for term in declarations.subjects(REC.scheme)]

    def __iter__(self) -> Iterator[Scheme]:
        return iter({link.scheme.iri: link.scheme for link in self._links}.values())

    def linked(self, facts: Facts) -> Facts:
        """The facts, with links for each node that has none yet. A link has the quote of the text that led to it."""
        found = [
            Fact(node, link.property, concept, evidence and replace(evidence, extractor=link.scheme.iri, reasons=()))
            for link in self._links
            for node, property_, text, evidence in facts
            if property_ == link.text and link.class_ in facts.classes(node) and not facts.get(node, link.property)
            for concept in link.scheme.match(text.value)
        ]
        return Facts([*facts, *found]) if found else facts

    def descriptions(self, values: Iterable[Value]) -> dict[NamedNode, list[Fact]]:
        """Of the concepts among these values, and of all above them."""
        named = [value for value in values if isinstance(value, NamedNode)]
        return {
            concept: scheme.description(concept)
            for scheme in self
            for value in named
            if value in scheme.broader
            for concept in scheme.lineage(value)
        }


def _compile(term: Term, declarations: Triples, ontology: Triples) -> _Link:
    iri, class_, text = (declarations.named(term, it) for it in (REC.scheme, REC.classifies, REC.byText))
    if not (isinstance(term, NamedNode) and iri and class_ and text):
        raise declarations.mistake(term, "must be a property, with a rec:scheme, rec:classifies and rec:byText")
    scheme = Scheme(iri, ontology)
    if not scheme.broader:
        raise declarations.mistake(
            term, f"has the scheme {declarations.short(iri)}, but no concept in the ontologies is skos:inScheme of it"
        )
    return _Link(term, class_, text, scheme)
