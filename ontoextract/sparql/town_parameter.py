"""Finds the town that a user gives for a stored query's parameter."""

from pyoxigraph import Literal, NamedNode

from ontoextract.domain.stored_queries import TownTerms
from ontoextract.errors import QueryError
from ontoextract.rdf.namespaces import XSD
from ontoextract.recognizers.places.gazetteer import gazetteer, place_key
from ontoextract.recognizers.places.place_details import geonames_iri, town_details, towns_named


def find_town(text: str) -> TownTerms:
    """Return the largest town of a name, which a comma and a country or a region may follow."""
    name, _, area = (part.strip() for part in text.partition(","))
    towns = towns_named(name)
    if area:
        places = gazetteer(())
        entry = places.look_up(place_key(area))
        regions = [*entry.regions, *places.abbreviations.get(area.upper(), ())]
        towns = towns_named(name, entry.country or area.upper()) or [
            town for town in towns if any(region.contains(town) for region in regions)
        ]
    if not towns or not (details := town_details(iri := geonames_iri(towns[0].geonames_id))):
        raise QueryError(f"the gazetteer has no town '{text}': write it as in 'Porto' or 'Cambridge, GB'")
    latitude, longitude = (Literal(degrees, datatype=XSD.decimal) for degrees in (details.latitude, details.longitude))
    return TownTerms(NamedNode(iri), latitude, longitude)
