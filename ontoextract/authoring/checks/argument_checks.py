"""Find the arguments that a function needs and is not given, and those that it does not read."""

from collections.abc import Iterator

from pyoxigraph import Literal

from ontoextract.authoring.checks.mistakes import Mistake, SourceLocator, did_you_mean, nearest
from ontoextract.authoring.checks.outputs import called_signature
from ontoextract.rdf.namespaces import EX, RDF
from ontoextract.rdf.turtle import Term


def check_arguments(locator: SourceLocator) -> Iterator[Mistake]:
    """A missing argument is a mistake where the function is run. An unknown one is ignored, so it is a warning."""
    triples = locator.triples
    for caller in triples.subjects(EX.function):
        if (signature := called_signature(triples, caller)) is None:
            continue
        function = triples.text(caller, EX.function)
        given = {triples.text(node, EX.name): node for node in triples.objects(caller, EX.argument)}
        given = {signature.argument_aliases.get(name, name): node for name, node in given.items() if name}
        for name, meaning in signature.required.items():
            if name not in given:
                message = f"calls '{function}' without its argument '{name}': {meaning[:1].lower()}{meaning[1:]}"
                is_idle = not _is_used(locator, caller, set())
                yield locator.mistake(caller, EX.function, None, message.removesuffix("."), is_warning=is_idle)
        for name in given.keys() - signature.arguments.keys():
            meant = nearest(name, signature.arguments)
            hint = did_you_mean(meant and f"'{meant}'") or f": it takes {', '.join(signature.arguments) or 'none'}"
            message = f"gives '{function}' the unknown argument '{name}'{hint}"
            yield locator.mistake(given[name], EX.name, Literal(name), message, is_warning=True)


def _is_used(locator: SourceLocator, term: Term, seen: set[Term]) -> bool:
    """Return whether the term may be run. A data extractor is not, unless something that is run names it."""
    triples = locator.triples
    seen.add(term)
    if EX.DataExtractor not in triples.objects(term, RDF.type):
        return True
    users = {
        locator.owner(subject)
        for subject, predicate, value in triples.statements()
        if value == term and (predicate in EX or predicate == RDF.first)
    }
    return any(_is_used(locator, user, seen) for user in users - seen)
