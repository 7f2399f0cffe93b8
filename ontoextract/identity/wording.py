"""A slot and its value, in the words of the domain's JSON record."""

from pyoxigraph import Literal

from ontoextract.domain.domain import Domain
from ontoextract.identity.candidate_values import Offer
from ontoextract.identity.merge import Merged
from ontoextract.rdf.facts import Fact
from ontoextract.rdf.namespaces import RDF, local_name


def field_of(offer: Offer, merged: Merged, domain: Domain) -> str:
    """The record's key. One of several keyed parts goes by its shortcut, or else has its key in brackets."""
    (property_, _), rule = offer.slot, offer.rule
    if property_ == RDF.type:
        return "type"
    fields = domain.views.fields(offer.member.facts.classes(offer.member.node))
    if rule and rule.main_value:
        part = merged.slots[offer.slot][0].value
        for field in fields:
            if merged.picks.get(field.path[0]) == part and domain.shortcuts[field.path[0]].copies == rule.main_value:
                return field.key
    keys = [field.key for field in fields if field.path[0] == property_]
    name = keys[0] if len(keys) == 1 else local_name(property_)
    if rule and rule.main_value and rule.keys:
        found = (fact for aspect in rule.keys[0] for fact in offer.member.facts.follow(offer.value, aspect.path))
        told = [value for fact in found if (value := _plain(fact, domain)) not in rule.left_out_of_path]
        return f"{name} ({', '.join(told)})"
    return name


def text_of(offer: Offer, domain: Domain) -> str:
    facts, rule = offer.member.facts, offer.rule
    if offer.slot[0] == RDF.type:
        return local_name((domain.ontology.most_specific(link.value for link in offer.links) or offer.value).value)
    if not rule:
        return _plain(offer.links[0], domain)
    shown = [fact for aspect in rule.summary for fact in facts.follow(offer.value, aspect.path)]
    shown = shown or [fact for fact in offer.facts if isinstance(fact.value, Literal)]
    return (" " if rule.main_value else ", ").join(_plain(fact, domain) for fact in shown)


def _plain(fact: Fact, domain: Domain) -> str:
    return domain.ontology.plain(fact.value)
