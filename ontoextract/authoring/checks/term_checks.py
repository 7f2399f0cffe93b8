"""Find terms that no ontology defines, and functions, traits and facets that do not exist."""

from collections import defaultdict
from collections.abc import Iterator

from pyoxigraph import Literal, NamedNode
from rdflib import namespace as standards

from ontoextract.authoring.checks.mistakes import Mistake, SourceLocator, did_you_mean, nearest
from ontoextract.authoring.checks.outputs import COMMON_OUTPUTS, possible_outputs
from ontoextract.domain.folders import CORE, OUR_ADDRESS, SHIPPED
from ontoextract.errors import KnowledgeError
from ontoextract.rdf.namespaces import EX, FACET, RDF, local_name
from ontoextract.rdf.turtle import Triples
from ontoextract.recognizers.registry import COMPLETERS, RECOGNIZERS

_STANDARDS = (standards.OWL, standards.RDFS, standards.SH, standards.SKOS, standards.XSD)
_SHACL_KEYWORDS = {"and", "class", "in", "not", "or"}
"""These are Python keywords, so rdflib does not list them."""
_SHIPPED_FOLDERS = (CORE.parent, SHIPPED / "shapes")


def namespace_of(term: NamedNode) -> str:
    return term.value.removesuffix(local_name(term))


class KnownTerms:
    """The terms of the namespaces that are known in full: ours, as the files define them, and some standards'."""

    def __init__(self, *graphs: Triples) -> None:
        self._names: dict[str, set[str]] = defaultdict(set)
        for standard in _STANDARDS:
            self._names[str(standard)] = {local_name(str(term)) for term in dir(standard)}
        self._names[str(standards.SH)] |= _SHACL_KEYWORDS
        for path, statements in (file for triples in graphs for file in triples.written.items()):
            is_shipped = any(map(path.is_relative_to, _SHIPPED_FOLDERS))
            for subject, predicate, _ in statements:
                if isinstance(subject, NamedNode) and _is_ours(subject) and (is_shipped or predicate == RDF.type):
                    self._names[namespace_of(subject)].add(local_name(subject))

    def lacks(self, term: NamedNode) -> bool:
        names = self._names.get(namespace_of(term))
        return bool(names and local_name(term) and local_name(term) not in names)

    def correction(self, term: NamedNode) -> NamedNode | None:
        name = nearest(local_name(term), self._names[namespace_of(term)])
        return NamedNode(namespace_of(term) + name) if name else None


def _is_ours(term: NamedNode) -> bool:
    return term.value.startswith(OUR_ADDRESS) and "#" in term.value


def check_terms(locator: SourceLocator, known_terms: KnownTerms) -> Iterator[Mistake]:
    short = locator.triples.short
    for subject, predicate, value in locator.triples.statements():
        for term in (subject, predicate, value):
            if isinstance(term, NamedNode) and known_terms.lacks(term):
                meant = known_terms.correction(term)
                what = "is not defined" if term == subject else f"uses {short(term)}, which is not defined"
                message = what + did_you_mean(meant and short(meant))
                yield locator.mistake(
                    subject, None if term == subject else predicate, value if term == value else None, message
                )


def check_functions(locator: SourceLocator) -> Iterator[Mistake]:
    triples = locator.triples
    for caller in triples.subjects(EX.function):
        name = triples.text(caller, EX.function)
        known, others = (COMPLETERS, RECOGNIZERS) if triples.objects(caller, EX.fills) else (RECOGNIZERS, COMPLETERS)
        try:
            if known.get(name):
                continue
            message = f"calls an unknown function, '{name}'{did_you_mean(_quoted(nearest(name, known)))}"
            if name in others:
                message = (
                    f"calls '{name}', which only {'an information' if others is COMPLETERS else 'a data'} extractor can"
                )
        except KnowledgeError as error:
            message = f"cannot run: {error}"
        yield locator.mistake(caller, EX.function, None, message)


def check_traits_and_facets(locator: SourceLocator) -> Iterator[Mistake]:
    """Yield a mistake for each trait or facet that an extractor's data can never have."""
    triples = locator.triples
    for subject, predicate, value in triples.statements():
        is_trait = predicate == EX.trait and isinstance(value, Literal)
        if (
            not (is_trait or value in FACET)
            or (given := possible_outputs(triples, locator.owner(subject), set())) is None
        ):
            continue
        if is_trait and value.value not in (traits := given.traits | COMMON_OUTPUTS.traits):
            what, meant = f"the trait '{value.value}'", _quoted(nearest(value.value, traits))
        elif not is_trait and local_name(value.value) not in (facets := given.facets | COMMON_OUTPUTS.facets):
            name = nearest(local_name(value.value), facets)
            what, meant = triples.short(value), name and triples.short(FACET[name])
        else:
            continue
        yield locator.mistake(
            subject, predicate, value, f"asks for {what}, which its data never have{did_you_mean(meant)}"
        )


def _quoted(name: str | None) -> str | None:
    return name and f"'{name}'"
