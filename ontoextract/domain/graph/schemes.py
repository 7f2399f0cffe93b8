"""SKOS concept schemes, indexed by their labels. `claims/derived_facts.py` links nodes to their concepts."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from pyoxigraph import Literal, NamedNode

from ontoextract.common.text import WORD, fold
from ontoextract.rdf.facts import Fact
from ontoextract.rdf.namespaces import RDF, REC, SKOS
from ontoextract.rdf.turtle import Term, Triples

_CLAUSE_END = re.compile(r"[,;:.!?()\[\]/|&]|\s[-–—]\s")


@dataclass(frozen=True)
class _Label:
    concept: NamedNode
    must_stand_alone: bool
    """A preferred label of one word is too general to count inside a longer clause."""
    abbreviation: str | None
    """Its letters, if it is an abbreviation: that counts only in capitals."""

    def applies(self, matched_words: list[str], clause_length: int) -> bool:
        if self.must_stand_alone and clause_length > 1:
            return False
        return self.abbreviation is None or self.abbreviation == "".join(matched_words).removesuffix("s")


class Scheme:
    """One concept scheme: its hierarchy, and an index of its labels."""

    def __init__(self, iri: NamedNode, triples: Triples) -> None:
        self.iri = iri
        self._triples = triples
        self.broader = _hierarchy(iri, triples)
        """Each concept with its direct parents, whether the scheme says `skos:broader` or `skos:narrower`."""
        self._preferred_labels = {concept: self._literals(concept, SKOS.prefLabel) for concept in self.broader}
        self._labels_by_words: dict[tuple[str, ...], list[_Label]] = {}
        self._labels_by_stem: dict[str, list[_Label]] = {}
        for concept in self.broader:
            self._index_labels(concept)
        self._max_words = max(map(len, self._labels_by_words), default=1)

    def match(self, text: str) -> list[NamedNode]:
        """Return the concepts that the text names, except those that are ancestors of another of them."""
        clauses = (WORD.findall(clause) for clause in _CLAUSE_END.split(text))
        named = dict.fromkeys(concept for clause in clauses for concept in self._match_clause(clause))
        implied = {ancestor for concept in named for ancestor in self.lineage(concept)[1:]}
        return [concept for concept in named if concept not in implied]

    def lineage(self, concept: NamedNode) -> list[NamedNode]:
        """Return the concept, followed by all its ancestors."""
        found = [concept]
        for known in found:
            found.extend(parent for parent in self.broader[known] if parent not in found)
        return found

    def description(self, concept: NamedNode) -> list[Fact]:
        """Return the facts about a concept that the public graph holds."""
        return [
            Fact(concept, RDF.type, SKOS.Concept),
            Fact(concept, SKOS.inScheme, self.iri),
            *(Fact(concept, SKOS.prefLabel, label) for label in self._preferred_labels[concept]),
            *(Fact(concept, SKOS.broader, parent) for parent in self.broader[concept]),
        ]

    def _index_labels(self, concept: NamedNode) -> None:
        languages = [label.language for label in self._preferred_labels[concept]]
        if not languages or len(set(languages)) < len(languages):
            raise self._triples.mistake(concept, "needs a skos:prefLabel, and at most one in each language")
        for kind in (SKOS.prefLabel, SKOS.altLabel, SKOS.hiddenLabel):
            for literal in self._literals(concept, kind):
                text = literal.value
                words = WORD.findall(text)
                abbreviation = "".join(words) if text.isupper() and " " not in text else None
                must_stand_alone = kind == SKOS.prefLabel and len(words) == 1 and not abbreviation
                label = _Label(concept, must_stand_alone, abbreviation)
                if text.endswith("*") and len(words) == 1:
                    self._labels_by_stem.setdefault(fold(words[0]), []).append(label)
                else:
                    self._labels_by_words.setdefault(tuple(map(_singular, words)), []).append(label)

    def _literals(self, concept: NamedNode, kind: NamedNode) -> list[Literal]:
        return [term for term in dict.fromkeys(self._triples.objects(concept, kind)) if isinstance(term, Literal)]

    def _match_clause(self, words: list[str]) -> Iterator[NamedNode]:
        """Yield the concepts of the longest label that starts at each word, unless a longer match contains it."""
        keys = tuple(map(_singular, words))
        matched_until = 0
        for start in range(len(words)):
            for end in range(min(start + self._max_words, len(words)), max(start, matched_until), -1):
                labels = self._labels_by_words.get(keys[start:end], [])
                if end == start + 1:
                    labels = [*labels, *self._labels_for_stems_of(fold(words[start]))]
                if concepts := [label.concept for label in labels if label.applies(words[start:end], len(words))]:
                    yield from concepts
                    matched_until = end
                    break

    def _labels_for_stems_of(self, word: str) -> Iterator[_Label]:
        for length in range(1, len(word) + 1):
            yield from self._labels_by_stem.get(word[:length], ())


def _hierarchy(scheme: NamedNode, triples: Triples) -> dict[NamedNode, list[NamedNode]]:
    concepts = [
        *triples.subjects(SKOS.inScheme, scheme),
        *triples.subjects(SKOS.topConceptOf, scheme),
        *triples.objects(scheme, SKOS.hasTopConcept),
    ]
    parents: dict[NamedNode, list[NamedNode]] = {concept: [] for concept in concepts if isinstance(concept, NamedNode)}

    def in_scheme(terms: Iterable[Term]) -> list[NamedNode]:
        return [term for term in terms if isinstance(term, NamedNode) and term in parents]

    for concept in parents:
        edges = [(concept, parent) for parent in in_scheme(triples.objects(concept, SKOS.broader))]
        edges += [(child, concept) for child in in_scheme(triples.objects(concept, SKOS.narrower))]
        for child, parent in edges:
            if parent not in parents[child]:
                parents[child].append(parent)
    return parents


def _singular(word: str) -> str:
    """Fold a word and strip a plural ending. This is crude, but labels and text are treated alike."""
    word = fold(word)
    return word[:-3] + "y" if word.endswith("ies") else word.removesuffix("s")


@dataclass(frozen=True)
class SchemeLink:
    """Links each node of `class_`, by `property`, to the concepts that its values of `text_properties` name."""

    property: NamedNode
    class_: NamedNode
    text_properties: frozenset[Term]
    scheme: Scheme
    default: NamedNode | None
    """The concept of a node whose texts name none."""
    yields_to: Mapping[NamedNode, frozenset[Term]]

    def match(self, text: str) -> list[NamedNode]:
        """Return the concepts that the text names, except those that yield to another of them."""
        named = self.scheme.match(text)
        return [concept for concept in named if self.yields_to[concept].isdisjoint(named)]


class Schemes:
    """The schemes that a domain links to. Iterating yields each `Scheme` once."""

    def __init__(self, declarations: Triples, ontology: Triples) -> None:
        self.links = tuple(_compile_link(term, declarations, ontology) for term in declarations.subjects(REC.scheme))

    def __iter__(self) -> Iterator[Scheme]:
        return iter({link.scheme.iri: link.scheme for link in self.links}.values())


def _compile_link(term: Term, declarations: Triples, ontology: Triples) -> SchemeLink:
    iri = declarations.named(term, REC.scheme)
    class_ = declarations.named(term, REC.classifies)
    text_properties = frozenset(declarations.objects(term, REC.byText))
    if not (isinstance(term, NamedNode) and iri and class_ and text_properties):
        raise declarations.mistake(term, "must be a property, with a rec:scheme, rec:classifies and rec:byText")
    scheme = Scheme(iri, ontology)
    if not scheme.broader:
        raise declarations.mistake(
            term, f"has the scheme {declarations.short(iri)}, but no concept in the ontologies is skos:inScheme of it"
        )
    # A domain that swaps the scheme for its own does not keep the default of the first.
    default = declarations.named(term, REC.otherwise)
    yields_to = {concept: frozenset(declarations.objects(concept, REC.yieldsTo)) for concept in scheme.broader}
    return SchemeLink(term, class_, text_properties, scheme, default if default in scheme.broader else None, yields_to)
