"""Turn places into their countries."""

from collections.abc import Iterator

from ontoextract.recognizers.scene import Arguments, Datum, Scene
from ontoextract.recognizers.signatures import Signature


@Signature(
    "The countries of places. The value is the ISO 3166-1 code.",
    required={"place": "The places."},
    traits={
        "implied": "Only a town or region gives it.",
        "afterTown": "The place is a town.",
        "inOrganisation": "The place is part of an organisation's name.",
        "commonWord": "The place's name is an ordinary word too.",
    },
)
def find_countries(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    for place in scene.find(arguments["place"]):
        if country := place.facets.get("country"):
            traits = {
                "implied": not place.traits.get("countryStated"),
                "afterTown": "city" in place.facets,
                "inOrganisation": place.traits.get("inOrganisation", 0),
                "commonWord": place.traits.get("commonWord", 0),
            }
            yield Datum(place.start, place.end, {"value": country}, traits)
