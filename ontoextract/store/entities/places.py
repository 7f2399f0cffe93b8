"""Looking places up in the gazetteer, for `rec:located`, and describing them in schema.org's terms."""

from collections.abc import Iterator
from decimal import Decimal

from pyoxigraph import Literal, NamedNode

from ontoextract.domain.domain import Domain
from ontoextract.domain.graph.identity_rules import LocationRule
from ontoextract.rdf.facts import Fact, Facts, Value
from ontoextract.rdf.namespaces import OWL, RDF, SCHEMA, XSD
from ontoextract.recognizers.places.gazetteer import NameKind
from ontoextract.recognizers.places.place_details import countries, geonames_iri, town_details, towns_named


def locate_places(facts: Facts, domain: Domain) -> Facts:
    """Return the facts with the GeoNames IRI and the country of each town that lacks them and is beyond doubt."""
    added: list[Fact] = []
    for rule in (rule.location for rule in domain.identity.by_class.values() if rule.location):
        for node in {fact.subject for fact in facts if fact.property == rule.town}:
            if not facts.get(node, rule.entry):
                added += _look_up(facts, node, rule)
    return Facts([*facts, *added]) if added else facts


def _look_up(facts: Facts, node: NamedNode, rule: LocationRule) -> Iterator[Fact]:
    (name, *_), country = facts.get(node, rule.town), _text(facts, node, rule.country)
    towns = towns_named(name.value.value, country)
    if towns and towns[0].name_kind == NameKind.OWN:  # Then a smaller town's other spelling is no rival.
        towns = [town for town in towns if town.name_kind == NameKind.OWN]
    if not towns or (len(towns) > 1 and towns[0].population < rule.larger_by * towns[1].population):
        return
    if not country and towns[0].population < rule.min_population:
        return
    yield Fact(node, rule.entry, NamedNode(geonames_iri(towns[0].geonames_id)), name.evidence)
    if not country:
        yield Fact(node, rule.country, Literal(towns[0].country), name.evidence)


def describe_place(facts: Facts, place: NamedNode, rule: LocationRule) -> Iterator[Fact]:
    """Yield a place's name and address and, as far as the gazetteer knows it, its coordinates and its other IRI."""
    town, code, entry = (_text(facts, place, property_) for property_ in (rule.town, rule.country, rule.entry))
    name = town
    if details := town_details(entry):
        name = town = details.name
        yield Fact(place, SCHEMA.latitude, _decimal(details.latitude))
        yield Fact(place, SCHEMA.longitude, _decimal(details.longitude))
    elif not town and (country := countries().get(code)):
        name, entry = country.name, entry or country.iri
        yield Fact(place, RDF.type, SCHEMA.Country)
    if entry:
        yield Fact(place, OWL.sameAs, NamedNode(entry))
    if name or code:
        address = NamedNode(f"{place.value}#address")
        yield Fact(place, SCHEMA.name, Literal(name or code))
        yield Fact(place, SCHEMA.address, address)
        yield Fact(address, RDF.type, SCHEMA.PostalAddress)
        for property_, text in ((SCHEMA.addressLocality, town), (SCHEMA.addressCountry, code)):
            if text:
                yield Fact(address, property_, Literal(text))


def _text(facts: Facts, node: Value, property_: NamedNode) -> str:
    return next((fact.value.value for fact in facts.get(node, property_)), "")


def _decimal(text: str) -> Literal:
    """Return a number in its canonical form, in which Oxigraph gives it back."""
    return Literal(f"{(Decimal(text) + 0).normalize():f}", datatype=XSD.decimal)
