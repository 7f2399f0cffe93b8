"""Find signals that share a name, and weights that are given to no signal."""

from collections import Counter
from collections.abc import Iterator

from pyoxigraph import Literal

from ontoextract.authoring.checks.mistakes import Mistake, SourceLocator, did_you_mean, nearest
from ontoextract.domain.extractors.signal_names import name_of, unknown_signals
from ontoextract.rdf.namespaces import EX


def check_signal_names(locator: SourceLocator) -> Iterator[Mistake]:
    triples = locator.triples
    for unknown in unknown_signals(triples):
        names = [name_of(triples, signal) for signal in triples.objects(unknown.owner, EX.weighs)]
        meant = nearest(unknown.name, names)
        message = unknown.message + did_you_mean(meant and f"'{meant}'")
        yield locator.mistake(unknown.node, EX.signal, Literal(unknown.name), message, is_warning=True)
    for owner in triples.subjects(EX.weighs):
        uses = Counter[str]()
        for signal in triples.objects(owner, EX.weighs):
            name = triples.text(signal, EX.signal)
            uses[name] += 1
            if name and uses[name] == 2:
                yield locator.mistake(signal, EX.signal, Literal(name), f"has two signals named '{name}'")
