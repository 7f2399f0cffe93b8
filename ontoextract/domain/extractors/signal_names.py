"""The names by which `ex:reweighs` refers to a signal: its own, an alias, or the description of its tests."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple, TypeVar, cast
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode

from ontoextract.rdf.namespaces import EX, RDFS, local_name
from ontoextract.rdf.turtle import Term, Triples

MODIFIERS = {EX.atLeast, EX.atMost, EX.upTo, EX.distance, EX.meaning}
NOT_TESTS = {*MODIFIERS, EX.signal, EX.weight, RDFS.comment, RDFS.label}
_Value = TypeVar("_Value", bound=Hashable)
_INTERNED: dict[Hashable, Hashable] = {}


class UnknownSignal(NamedTuple):
    """An `ex:reweighs` whose name is not that of any of its owner's signals."""

    owner: Term
    node: Term
    name: str

    @property
    def message(self) -> str:
        """The end of a sentence that starts with the owner."""
        return f"reweighs '{self.name}', which is not one of its signals"


def interned(value: _Value) -> _Value:
    """Return one object for all equal values. Dictionaries and sets then find it without comparing its content."""
    return cast(_Value, _INTERNED.setdefault(value, value))


def term_iri(term: Literal) -> NamedNode:
    """Return the name of the finder for a term that a test gives in place of one."""
    return NamedNode(f"urn:term:{term.language}:{quote(term.value)}")


def name_of(triples: Triples, signal: Term) -> str:
    """Return the signal's lasting name, or its description if it has none."""
    return triples.text(signal, EX.signal) or describe(triples, signal)


def describe(triples: Triples, signal: Term) -> str:
    """Return the signal's label, or else its tests in brief, such as `range & not (inLabel dueWord)`.

    This is the name of a user's signal that has no `ex:signal`, so its form must never change.
    """
    tests, modifiers = [], []
    for predicate, operands in triples.about(signal).items():
        for operand in operands:
            text = local_name(operand) if isinstance(operand, NamedNode) else operand.value
            if predicate == EX.unless:
                tests.append(f"not ({describe(triples, operand)})")
            elif predicate == EX.trait:
                tests.append(text)
            elif predicate in MODIFIERS:
                modifiers.append(f"{local_name(predicate)} {text}")
            elif predicate not in NOT_TESTS:
                tests.append(f"{local_name(predicate)} {text}")
    description = " & ".join(tests)
    if modifiers:
        description += f" [{', '.join(modifiers)}]"
    return triples.text(signal, RDFS.label, description)


def signals_named(triples: Triples, owner: Term, name: str) -> list[Term]:
    """Return the owner's signals that have this name or alias, or else those that have this description."""
    signals, aliased = triples.objects(owner, EX.weighs), _aliased_names(triples, owner, name)
    named = [signal for signal in signals if name_of(triples, signal) in (name, *aliased)]
    return named if named or aliased else [signal for signal in signals if describe(triples, signal) == name]


def unknown_signals(triples: Triples) -> Iterator[UnknownSignal]:
    """Yield each `ex:reweighs` that names nothing. An alias is known even after its signal has been removed."""
    for owner in triples.subjects(EX.reweighs):
        for node in triples.objects(owner, EX.reweighs):
            name = triples.text(node, EX.signal)
            if not signals_named(triples, owner, name) and not _aliased_names(triples, owner, name):
                yield UnknownSignal(owner, node, name)


def _aliased_names(triples: Triples, owner: Term, alias: str) -> list[str]:
    pairs = (text.value.partition(" = ") for text in triples.objects(owner, EX.signalAlias))
    return [name for name, _, other in pairs if other == alias]
