"""Keys: digests that are equal where two parts are the same thing."""

from hashlib import sha256

from pyoxigraph import BlankNode, Literal, NamedNode

from ontoextract.domain.domain import Domain
from ontoextract.identity.comparison import comparable_values, normal
from ontoextract.rdf.facts import Facts, Value

_KEY_LENGTH = 32

KeyPart = str | int | NamedNode | BlankNode | Literal | list[str] | tuple[str, str] | None


def digest(*parts: KeyPart) -> str:
    """Return a hash of the parts. Digests are stored, so how they are computed is part of the store format."""
    return sha256("\0".join(map(_encode_part, parts)).encode(errors="replace")).hexdigest()[:_KEY_LENGTH]


def _encode_part(part: KeyPart) -> str:
    """Return the text that is hashed for a part. Strings within a list or pair are written as Python literals."""
    if isinstance(part, str):
        return part
    if isinstance(part, NamedNode):
        return f"<{part.value}>"
    if isinstance(part, BlankNode | Literal):
        return str(part)  # N-Triples, as for an IRI.
    if isinstance(part, list):
        return f"[{', '.join(map(str.__repr__, part))}]"
    if isinstance(part, tuple):
        return f"({', '.join(map(str.__repr__, part))})"
    if part is None:
        return "None"
    if isinstance(part, bool):
        return "True" if part else "False"
    return f"{part:d}"


def declared_key(facts: Facts, node: Value, domain: Domain) -> str | None:
    """The first key for which the node has every value."""
    rule = domain.identity.rule_for(facts, node)
    for key in rule.keys:
        values = [comparable_values(aspect, facts, node) for aspect in key]
        if all(values):
            return digest(rule.class_, *(step.value for aspect in key for step in aspect.path), *values)
    return None


def key_of(facts: Facts, node: Value, domain: Domain) -> str:
    """Failing a declared key, a node is known by all that is said of it."""
    return declared_key(facts, node, domain) or digest(*sorted(flattened(facts, node)))


def flattened(facts: Facts, node: Value, under: str = "") -> set[tuple[str, str]]:
    """Each plain value of a node and of its parts, with the chain of properties that leads to it."""
    found: set[tuple[str, str]] = set()
    for fact in facts.all_about(node):
        if not facts.describes(fact.value):
            found.add((under + fact.property.value, normal(fact.value)))
        elif fact.property.value not in under.split():
            found |= flattened(facts, fact.value, f"{under}{fact.property.value} ")
    return found
