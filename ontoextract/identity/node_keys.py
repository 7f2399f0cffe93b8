"""How a node is identified: a key by which it is found again, and a readable path for its IRI.

Keys are stored in the ledger. Changing what is hashed, or how a part of it is encoded, changes the store format.
"""

import re
from hashlib import sha256

from pyoxigraph import BlankNode, Literal, NamedNode

from ontoextract.common.text import fold
from ontoextract.domain.domain import Domain
from ontoextract.domain.graph.identity_rules import (
    OPAQUE,
    RECORD,
    IdentityRule,
    PathTemplate,
)
from ontoextract.identity.comparison import comparable_values, normalise
from ontoextract.rdf.facts import Facts, Value
from ontoextract.rdf.namespaces import local_name

_KEY_LENGTH = 32
_MAX_SLUG_LENGTH = 60
# Letters that Unicode does not decompose into an ASCII letter and an accent.
_ASCII_SPELLINGS = str.maketrans({"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "'": ""})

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
    """Return the digest of the first key in `rec:keys` for which the node has every value."""
    rule = domain.identity.rule_for(facts, node)
    for key in rule.keys:
        values = [comparable_values(comparator, facts, node) for comparator in key]
        if all(values):
            properties = [step.value for comparator in key for step in comparator.path]
            return digest(rule.class_, *properties, *values)
    return None


def node_key(facts: Facts, node: Value, domain: Domain) -> str:
    """Return the node's declared key or, if it has none, a digest of all but the hints that is said about it."""
    if key := declared_key(facts, node, domain):
        return key
    hints = {hint.value for hint in domain.ontology.hints}
    return digest(*sorted(leaf for leaf in leaf_values(facts, node) if hints.isdisjoint(leaf[0].split())))


def leaf_values(facts: Facts, node: Value, prefix: str = "") -> set[tuple[str, str]]:
    """Return each normalised plain value of a node and of its parts, with the property path that leads to it."""
    leaves: set[tuple[str, str]] = set()
    for fact in facts.all_about(node):
        if not facts.describes(fact.value):
            leaves.add((prefix + fact.property.value, normalise(fact.value)))
        elif fact.property.value not in prefix.split():  # Following a property only once ends any cycle.
            leaves |= leaf_values(facts, fact.value, f"{prefix}{fact.property.value} ")
    return leaves


def propose_path(facts: Facts, node: Value, domain: Domain, record_path: str | None = None) -> str:
    """Return a path for the node's IRI, from the first template in `rec:paths` that the node can fill.

    `{opaque}` is left in the path, to be replaced when the IRI is minted.
    """
    rule = domain.identity.rule_for(facts, node)
    for template in rule.paths:
        path = _fill_template(template, facts, node, rule, domain)
        if path and (record_path or RECORD not in path):
            return path.replace(RECORD, record_path or "")
    folder = slug(local_name(rule.class_.value)) if rule.class_ else ""
    return f"{folder or 'thing'}/{OPAQUE}"


def slug(text: str) -> str:
    """Return the text as ASCII words joined by hyphens. A long text is cut at the end of a word."""
    joined = "-".join(re.findall(r"[a-z0-9]+", fold(text).translate(_ASCII_SPELLINGS)))
    if len(joined) <= _MAX_SLUG_LENGTH:
        return joined
    return joined[: _MAX_SLUG_LENGTH + 1].rsplit("-", 1)[0]


def _fill_template(template: PathTemplate, facts: Facts, node: Value, rule: IdentityRule, domain: Domain) -> str | None:
    """Return the template with the node's values put in, or None if the node lacks one of them."""
    path = ""
    for piece in template:
        if not isinstance(piece, NamedNode):
            path += piece
            continue
        values = [domain.ontology.plain(fact.value) for fact in facts.get(node, piece)]
        if not values or not (value_slug := slug(values[0])):
            return None
        if values[0] in rule.left_out_of_path or path.endswith(f"-{value_slug}-"):
            path = path.removesuffix("-")
        else:
            path += value_slug
    return path
