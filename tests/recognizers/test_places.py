import pytest
from support.dated_scenes import facet, scene_of

from ontoextract.recognizers.places import find_places


def places_in(body, language="en"):
    return find_places(scene_of(body, language), {})


def named(body, language="en"):
    return [(facet(place, "city"), facet(place, "country")) for place in places_in(body, language)]


@pytest.mark.parametrize(
    ("body", "city", "country", "traits"),
    [
        ("Porto, Portugal", "Porto", "PT", "city countryStated"),
        ("Florianópolis/SC", "Florianópolis", "BR", "city regionStated"),
        ("Austin, TX", "Austin", "US", "city regionStated"),
        ("San Antonio, Texas, U. S. A.", "San Antonio", "US", "city regionStated countryStated"),
        ("Paris, Texas", "Paris", "US", "city regionStated"),
        ("Udine (Italy)", "Udine", "IT", "city countryStated"),
        ("Frankfurt/Main, Germany", "Frankfurt", "DE", "city countryStated"),
        ("RIO DE JANEIRO - BRASIL", "Rio de Janeiro", "BR", "city countryStated"),
        ("Kamakura, Kanagawa, Japan", "Kamakura", "JP", "city regionStated countryStated"),
        ("Fethiye, Mugla, Turkey", "Fethiye", "TR", "city countryStated"),
        ("Delft, The Netherlands", "Delft", "NL", "city countryStated"),
        ("Leeds, LS2 9JT, UK", "Leeds", "GB", "city countryStated"),
        ("Bremen (DE)", "Bremen", "DE", "city countryStated"),
        ("Tartu,<br>Estonia", "Tartu", "EE", "city countryStated"),
        ("<p>Banff<p>Canada", "Banff", "CA", "city countryStated"),
        ("Atlanta, Georgia", "Atlanta", "US", "city regionStated"),
        ("Tbilisi, Georgia", "Tbilisi", "GE", "city countryStated"),
        ("Hong Kong, China", "Hong Kong", "HK", "city countryStated"),
        ("Singapore", "Singapore", "SG", "city countryStated"),
        ("Rome", "Rome", "IT", "city"),
        ("München", "München", "DE", "city"),
        ("Lisboa", "Lisboa", "PT", "city"),
        ("Granada", "Granada", "ES", "city"),
        ("Portugal", None, "PT", "countryStated"),
        ("Texas", None, "US", "regionStated"),
        ("Scotland, UK", None, "GB", "regionStated countryStated"),
        ("University of Glasgow", "Glasgow", "GB", "city inOrganisation"),
        ("Reading the map", "Reading", "GB", "city commonWord"),
        ("Best, Netherlands", "Best", "NL", "city countryStated"),
        ("Schloss Dagstuhl, Germany", "Schloss Dagstuhl", "DE", "city countryStated unlisted"),
        ("Snowbird, UT, USA", "Snowbird", "US", "city regionStated countryStated unlisted"),
        ("We meet in Asilomar, CA.", "Asilomar", "US", "city regionStated unlisted"),
        ("Crete, Greece", "Crete", "GR", "city regionStated countryStated unlisted"),
        ("Quillton Hotel, Germany", None, "DE", "countryStated"),
        ("IBM, USA", None, "US", "countryStated"),
    ],
)
def test_expressions(body, city, country, traits):
    [place] = places_in(body)
    assert (facet(place, "city"), facet(place, "country"), facet(place, "value")) == (city, country, city or country)
    assert set(place.traits) - {"large"} == set(traits.split())


@pytest.mark.parametrize(
    "body",
    ["Of March", "Date", "Best University", "Mon 5 Nov", "Write to Paris@example.org", "Ada Banff spoke", "Ink, OR"],
)
def test_look_alikes_are_no_places(body):
    assert places_in(body) == []


def test_listed_city_has_its_identifier_and_size():
    city, town = places_in("<p>We left Lisbon, Portugal.<p>We reached Banff, Canada.")
    assert facet(city, "geonames") == "https://sws.geonames.org/2267057/"
    assert 0 < town.traits["large"] < city.traits["large"] < 1


def test_span_covers_the_whole_expression():
    scene = scene_of("We meet in Udine (Italy) in spring.")
    assert [scene.page[place] for place in find_places(scene, {})] == ["Udine (Italy)"]


def test_namesakes_are_settled_by_the_page():
    assert named("We meet in Cambridge.") == [("Cambridge", "GB")]
    assert named("We meet in Cambridge. Visas for the USA take long.")[0] == ("Cambridge", "US")
    assert named("We meet in London. Write to us in London, Ontario.")[0] == ("London", "CA")


def test_portuguese():
    assert named("Universidade de Évora", "pt") == [("Évora", "PT")]
    assert named("Será em Quilândia do Sul/RS.", "pt") == [("Quilândia do Sul", "BR")]


def test_people_with_their_countries_are_no_towns():
    people = ["Ana Quill, Spain", "Bo Inkwell, Sweden", "Cy Nibb, Ireland", "Di Blotter, Austria"]
    assert named("<br>".join(people)) == [(None, "ES"), (None, "SE"), (None, "IE"), (None, "AT")]


@pytest.mark.parametrize(
    ("body", "setting", "before", "after"),
    [
        ("We like Delft a lot.", "ex:minPopulationAlone ex:setTo 20000 .", [], ["NL"]),
        ("Canada is near. We meet in London.", "ex:namedCountryFactor ex:setTo 1000 .", ["CA", "GB"], ["CA", "CA"]),
    ],
)
def test_a_domain_can_change_the_settings(body, setting, before, after):
    for turtle, countries in (("", before), (setting, after)):
        places = find_places(scene_of(body, more_turtle=turtle), {})
        assert [facet(place, "country") for place in places] == countries
