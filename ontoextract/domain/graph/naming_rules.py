"""What a domain declares about the names of a class whose members are written in many ways, such as organisations."""

from dataclasses import dataclass
from hashlib import sha256

from pyoxigraph import NamedNode

from ontoextract.rdf.namespaces import EX, REC, WORDS
from ontoextract.rdf.turtle import Term, Triples

Items = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class NamingRule:
    """One `rec:Naming`. `shapes/record.ttl` defines the term behind each attribute."""

    name: NamedNode
    country: NamedNode | None
    written_as: NamedNode | None
    ignored: Items
    same_letters: tuple[Items, ...]
    conjunctions: Items
    synonyms: tuple[Items, ...]
    top_words: Items
    body_words: Items
    unit_words: Items
    common_words: Items
    systems: Items
    order_matters: Items
    worldwide: Items
    country_names: dict[str, str]
    """The code for each name of a country that the gazetteer lacks."""

    @property
    def fingerprint(self) -> str:
        """A hash that changes whenever the words do."""
        return sha256(repr(self).encode()).hexdigest()


def compile_naming_rule(triples: Triples, node: Term, ontology: Triples) -> NamingRule:
    def lists(predicate: NamedNode) -> tuple[Items, ...]:
        texts = (text.value for text in triples.objects(node, predicate))
        return tuple(tuple(" ".join(item.split()) for item in text.split(",") if item.strip()) for text in texts)

    def items(predicate: NamedNode) -> Items:
        return tuple(item for group in lists(predicate) for item in group)

    name = triples.named(node, REC.path)
    if name is None:
        raise triples.mistake(node, "needs a rec:path, the property that gives the name")
    return NamingRule(
        name=name,
        country=triples.named(node, REC.homeCountry),
        written_as=triples.named(node, REC.writtenAs),
        ignored=items(REC.ignores),
        same_letters=lists(REC.sameLetters),
        conjunctions=items(REC.conjunctions),
        synonyms=lists(REC.synonyms),
        top_words=items(REC.topWords),
        body_words=items(REC.bodyWords),
        unit_words=items(REC.unitWords),
        common_words=items(REC.commonWords),
        systems=items(REC.systems),
        order_matters=items(REC.orderMatters),
        worldwide=items(REC.worldwide),
        country_names={
            term.value: ontology.text(concept, EX.means)
            for concept in ontology.objects(WORDS.country, EX.includes)
            for term in (*ontology.objects(concept, EX.term), *ontology.objects(concept, EX.exactTerm))
        },
    )
