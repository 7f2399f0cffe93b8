"""Readable paths for new IRIs."""

import re

from pyoxigraph import NamedNode

from ontoextract.common.text import fold
from ontoextract.domain.domain import Domain
from ontoextract.domain.graph.identity_rules import OPAQUE, RECORD, IdentityRule, PathTemplate
from ontoextract.rdf.facts import Facts, Value
from ontoextract.rdf.namespaces import local_name

_LONGEST_SLUG = 60
_UNDECOMPOSED = str.maketrans({"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "'": ""})


def propose_path(facts: Facts, node: Value, domain: Domain, record: str | None = None) -> str:
    """The first template that the node can fill. `{opaque}` is left for whoever mints the IRI."""
    rule = domain.identity.rule_for(facts, node)
    for template in rule.paths:
        path = _fill(template, facts, node, rule, domain)
        if path and (record or RECORD not in path):
            return path.replace(RECORD, record or "")
    noun = slug(local_name(rule.class_.value)) if rule.class_ else ""
    return f"{noun or 'thing'}/{OPAQUE}"


def slug(text: str) -> str:
    """ASCII words joined by hyphens, cut at a word's end if it is long."""
    joined = "-".join(re.findall(r"[a-z0-9]+", fold(text).translate(_UNDECOMPOSED)))
    return joined if len(joined) <= _LONGEST_SLUG else joined[: _LONGEST_SLUG + 1].rsplit("-", 1)[0]


def _fill(template: PathTemplate, facts: Facts, node: Value, rule: IdentityRule, domain: Domain) -> str | None:
    path = ""
    for piece in template:
        if not isinstance(piece, NamedNode):
            path += piece
            continue
        values = [domain.ontology.plain(fact.value) for fact in facts.get(node, piece)]
        if not values or not (words := slug(values[0])):
            return None
        needless = values[0] in rule.left_out_of_path or path.endswith(f"-{words}-")
        path = path.removesuffix("-") if needless else path + words
    return path
