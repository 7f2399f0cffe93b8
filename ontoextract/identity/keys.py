"""Keys: digests that are equal where two nodes are the same thing."""

import unicodedata
from hashlib import sha256

from pyoxigraph import Literal, NamedNode

from ontoextract.graph.facts import Facts, Value
from ontoextract.identity.rules import Rules

_KEY_LENGTH = 32
_DEEPEST_KEY = 3


def digest(*parts: object) -> str:
    return sha256("\0".join(map(str, parts)).encode()).hexdigest()[:_KEY_LENGTH]


def complete_keys(facts: Facts, node: Value, rules: Rules, depth: int = 0) -> list[str]:
    """The declared keys for which the node has every value, in their order."""
    rule = rules.of(facts, node)
    keys = []
    for key in rule.keys:
        values = [_compared(facts, node, property_, rules, depth) for property_ in key]
        if all(values):
            keys.append(digest(rule.class_, *(property_.value for property_ in key), *values))
    return keys


def content_key(facts: Facts, node: Value) -> str:
    """For a node without a complete key: all that is said of it directly."""
    found = (fact for fact in facts.all_about(node) if not facts.describes(fact.value))
    return digest(*sorted(f"{fact.property} {_normal(fact.value)}" for fact in found))


def told_apart(before: tuple[Facts, NamedNode], after: tuple[Facts, NamedNode], rules: Rules) -> bool:
    """Whether two records cannot be one thing, although the same page gave both."""
    rule = rules.of(*after)
    if rules.of(*before).class_ != rule.class_:
        return True
    pairs = ((_compared(*before, name, rules), _compared(*after, name, rules)) for name in rule.told_apart_by)
    return any(old and new and old != new for old, new in pairs)


def _compared(facts: Facts, node: Value, property_: NamedNode, rules: Rules, depth: int = 0) -> str:
    """A value that is itself a part stands for its own key."""
    values = []
    for fact in facts.get(node, property_):
        if not facts.describes(fact.value):
            values.append(_normal(fact.value))
        elif depth < _DEEPEST_KEY:
            values += complete_keys(facts, fact.value, rules, depth + 1)[:1]
    return "\0".join(sorted(values))


def _normal(value: Value) -> str:
    if isinstance(value, Literal):
        return " ".join(unicodedata.normalize("NFKC", value.value).casefold().split()).rstrip(".,;")
    return value.value
