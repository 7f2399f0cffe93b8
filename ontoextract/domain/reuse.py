"""What `ex:reuses` takes from another domain: the definitions that are named, and nothing that would read a page."""

from ontoextract.rdf.namespaces import EX, OWL, RDF
from ontoextract.rdf.turtle import Term, Triples

_NEVER_TAKEN = {EX.Wrapper, EX.SiteWrapper, EX.Case, EX.Field, EX.InformationExtractor, EX.Rule, OWL.Ontology}


def with_reused(own: Triples, offered: Triples) -> Triples:
    """What is taken comes first, so that the domain's own statements override it."""
    waiting: list[Term] = [
        term for statements in own.written.values() for subject, _, value in statements for term in (subject, value)
    ]
    taken: set[Term] = set()
    while waiting:
        term = waiting.pop()
        if term not in taken and _NEVER_TAKEN.isdisjoint(offered.objects(term, RDF.type)):
            taken.add(term)
            waiting += (value for values in offered.about(term).values() for value in values)

    joined = Triples(())
    joined.prefixes = offered.prefixes | own.prefixes
    for path, statements in offered.written.items():
        joined.add(path, [triple for triple in statements if triple.subject in taken])
    for path, statements in own.written.items():
        joined.add(path, statements)
    return joined
