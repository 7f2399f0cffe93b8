"""Drafts from ontologies alone. The pages are model-written."""

import json

import pytest
from pyoxigraph import RdfFormat, parse, serialize

import ontoextract
from ontoextract.authoring.checks.check_domain import check
from ontoextract.domain.domain import load_domain

pytestmark = pytest.mark.slow

PREFIXES = """@prefix ex: <https://example.org/mine#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix schema: <https://schema.org/> .
@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""
JOB_SHAPE = """ex:Job a sh:NodeShape ; sh:targetClass schema:JobPosting ; sh:property
    [ sh:path schema:title ; sh:name "Job title" ; sh:datatype xsd:string ; sh:maxCount 1 ],
    [ sh:path schema:validThrough ; sh:name "Closing date"@en, "Bewerbungsfrist"@de ; sh:datatype xsd:date ;
      sh:maxCount 1 ],
    [ sh:path schema:datePosted ; sh:datatype xsd:date ; sh:maxCount 1 ],
    [ sh:path schema:hiringOrganization ; sh:class schema:Organization ; sh:maxCount 1 ],
    [ sh:path schema:jobLocation ; sh:class schema:Place ; sh:maxCount 1 ],
    [ sh:path schema:baseSalary ; sh:class schema:MonetaryAmount ; sh:maxCount 1 ],
    [ sh:path schema:employmentType ; sh:in ( "FULL_TIME" "PART_TIME" ) ; sh:maxCount 1 ],
    [ sh:path schema:identifier ; sh:pattern "^J-\\\\d{4}$" ; sh:maxCount 1 ],
    [ sh:path schema:skills ; sh:datatype xsd:string ] ."""
JOB = {
    "type": "JobPosting",
    "title": "Archivist",
    "validThrough": "2027-05-03",
    "datePosted": "2027-04-01",
    "hiringOrganization": "Quill and Nib",
    "jobLocation": "Porto",
    "baseSalary": 41000,
    "employmentType": "FULL_TIME",
    "identifier": "J-2041",
    "skills": ["Latin", "palaeography"],
}
JOB_LINES = """<h1>Archivist</h1><p>Employer: Quill and Nib<br>Location: Porto, Portugal<br>Salary: €41,000 a year<br>
Contract: full-time<br>Posted: 1 April 2027<br>Interviews: 17 May 2027<br>Closing date: 3 May 2027<br>
Skills: Latin, palaeography</p><p>Quote J-2041 in your letter."""
JOB_MARKUP = {
    **{key: value for key, value in JOB.items() if key != "type"},
    "@type": "JobPosting",
    "validThrough": "2027-05-03T23:59",
    "hiringOrganization": {"@type": "Organization", "sameAs": "https://quill.example/", "name": "Quill and Nib"},
    "jobLocation": {"address": {"streetAddress": "1 Rua Nova", "addressLocality": "Porto"}},
    "baseSalary": {"currency": "EUR", "value": {"value": 41000, "unitText": "YEAR"}},
}
# The style of schema.org's own file, at its older address.
EVENTS = """@prefix s: <http://schema.org/> .
s:Event a rdfs:Class ; rdfs:subClassOf s:Thing . s:Festival a rdfs:Class ; rdfs:subClassOf s:Event .
s:name s:domainIncludes s:Thing ; s:rangeIncludes s:Text .
s:startDate rdfs:label "startDate" ; s:domainIncludes s:Event ; s:rangeIncludes s:Date, s:DateTime .
s:endDate s:domainIncludes s:Event ; s:rangeIncludes s:Date, s:DateTime .
s:doorTime s:domainIncludes s:Event ; s:rangeIncludes s:Time .
s:location s:domainIncludes s:Event ; s:rangeIncludes s:Place, s:PostalAddress, s:Text .
s:organizer s:domainIncludes s:Event ; s:rangeIncludes s:Organization, s:Person .
s:maximumAttendeeCapacity s:domainIncludes s:Event ; s:rangeIncludes s:Integer .
s:isAccessibleForFree s:domainIncludes s:Event ; s:rangeIncludes s:Boolean .
s:eventStatus s:domainIncludes s:Event ; s:rangeIncludes s:EventStatusType .
s:EventCancelled a s:EventStatusType . s:EventPostponed a s:EventStatusType ."""
EVENT = {
    "type": "Event",
    "name": "Lantern Days",
    "startDate": "2027-06-14",
    "endDate": "2027-06-16",
    "doorTime": "19:30",
    "location": "The Old Granary",
    "organizer": "Lantern Society",
    "maximumAttendeeCapacity": 250,
    "isAccessibleForFree": True,
    "eventStatus": "EventPostponed",
}
EVENT_LINES = """<h1>Lantern Days</h1><dl><dt>Dates<dd>14-16 June 2027<dt>Doors open<dd>7.30 pm
<dt>Venue<dd>The Old Granary<dt>Organiser<dd>Lantern Society<dt>Capacity<dd>250<dt>Free<dd>yes
<dt>Status<dd>postponed</dl>"""
EVENT_MICRODATA = """<div itemscope itemtype="https://schema.org/Festival"><b itemprop=name>Lantern Days</b>
<meta itemprop=startDate content=2027-06-14T20:00><meta itemprop=endDate content=2027-06-16>
<meta itemprop=doorTime content=19:30><meta itemprop=maximumAttendeeCapacity content=250>
<meta itemprop=isAccessibleForFree content=true><link itemprop=eventStatus href=https://schema.org/EventPostponed>
<p itemprop=location itemscope><i itemprop=address>2 Mill Lane</i> <i itemprop=name>The Old Granary</i></p>
<p itemprop=organizer itemscope><i itemprop=name>Lantern Society</i></p></div>"""
RECIPES = """ex:R sh:targetClass schema:Recipe ; sh:property [ sh:path schema:name ],
    [ sh:path schema:author ; sh:node [ sh:class schema:Person ; sh:property [ sh:path schema:name ] ] ],
    [ sh:path schema:cookTime ; sh:datatype xsd:duration ], [ sh:path schema:url ; sh:nodeKind sh:IRI ],
    [ sh:path schema:recipeYield ; sh:datatype xsd:positiveInteger ; sh:maxInclusive 50 ],
    [ sh:path schema:countryOfOrigin ; sh:class schema:Country ],
    [ sh:path schema:recipeIngredient ; sh:name "Ingredients" ; sh:maxCount 30 ] ."""
RECIPE = {
    "type": "Recipe",
    "name": "Kale Soup",
    "author": "Ana Reyes",
    "cookTime": "PT45M",
    "url": "https://soup.example/kale",
    "recipeYield": 4,
    "countryOfOrigin": "PT",
    "recipeIngredient": ["1 onion", "200 g kale"],
}
RECIPE_LINES = """<h1>Kale Soup</h1><p>Author: Ana Reyes<br>Cooking time: 45 minutes<br>Serves: 4<br>
Country of origin: Portugal<br>Link: https://soup.example/kale<h2>Ingredients</h2><ul><li>1 onion<li>200 g kale</ul>"""
FINDS = """ex:Thing a owl:Class . ex:Site a owl:Class .
ex:Find a owl:Class ; rdfs:subClassOf ex:Thing, [ owl:onProperty ex:finder ; owl:allValuesFrom ex:Volunteer ] .
ex:Volunteer rdfs:subClassOf schema:Person .
ex:type rdfs:domain ex:Thing ; rdfs:range [ owl:oneOf ( ex:Coin ex:RingBrooch ) ] .
ex:weight rdfs:domain [ owl:unionOf ( ex:Find ex:Site ) ] ; rdfs:range xsd:double .
ex:material rdfs:domain ex:Find ; rdfs:range skos:Concept .
ex:Materials a skos:ConceptScheme . ex:Periods a skos:ConceptScheme .
ex:CopperAlloy a skos:Concept ; skos:inScheme ex:Materials ; skos:altLabel "bronze"@en .
ex:Viking a skos:Concept ; skos:inScheme ex:Periods .
ex:FindShape sh:targetClass ex:Find ; sh:property [ sh:path ex:material ; sh:class skos:Concept ] ."""


def draft(folder, turtle, **options):
    (file := folder / "mine.ttl").write_text(PREFIXES + turtle, encoding="utf-8")
    ontoextract.draft_domain(folder / "domain", file, **options)
    return folder / "domain"


def record(domain, page):
    records = ontoextract.extract(page.encode(), domain=domain).records
    return {key: value for key, value in records[0].items() if key != "evidence"} if records else None


def json_ld(item):
    return f'<html><p>Welcome.<script type="application/ld+json">{json.dumps(item)}</script>'


@pytest.fixture(scope="module")
def jobs(tmp_path_factory):
    return draft(tmp_path_factory.mktemp("jobs"), JOB_SHAPE)


@pytest.mark.parametrize("page", [JOB_LINES, json_ld(JOB_MARKUP)], ids=["lines", "markup"])
def test_a_shape_alone_reads_job_postings(jobs, page):
    assert record(jobs, page) == JOB


def test_a_label_counts_in_its_language(jobs):
    assert record(jobs, "Bewerbungsfrist: 3. Mai 2027")["validThrough"] == "2027-05-03"


def test_a_page_about_something_else_gives_no_record(jobs):
    assert record(jobs, "<h1>Our holiday</h1><p>We reached Porto on 3 May 2027, and spent €400.") is None


def test_a_draft_passes_its_check_and_keeps_the_file(jobs):
    assert [mistake for mistake in check(load_domain(jobs)).mistakes if not mistake.is_warning] == []
    assert (jobs / "shapes/mine.ttl").read_bytes() == (jobs.parent / "mine.ttl").read_bytes()


def test_two_pages_merge_and_the_stored_query_lists_them(jobs, tmp_path):
    store = ontoextract.open_store(tmp_path / "store", create=True)
    store.ingest(JOB_LINES.encode(), json_ld(JOB_MARKUP).encode(), domain=jobs)
    (row,) = store.query("job-posting")
    assert (row["title"], row["hiringOrganization"]) == ("Archivist", "Quill and Nib")


def test_events_are_read_from_lines_and_from_microdata(tmp_path):
    events = draft(tmp_path, EVENTS, class_name="Event")
    assert record(events, EVENT_LINES) == EVENT
    assert record(events, EVENT_MICRODATA) == EVENT
    store = ontoextract.open_store(tmp_path / "store", create=True)
    store.ingest(EVENT_LINES.encode(), EVENT_MICRODATA.encode(), domain=events)
    assert [row["organizer"] for row in store.query("event")] == ["Lantern Society"]


def test_a_shape_picks_among_a_vocabularys_properties(tmp_path):
    (vocabulary := tmp_path / "schema.ttl").write_text(PREFIXES + EVENTS)
    shape = "ex:S sh:targetClass schema:Event ; sh:property [ sh:path schema:name ], [ sh:path schema:doorTime ] ."
    (shapes := tmp_path / "shape.ttl").write_text(PREFIXES + shape)
    ontoextract.draft_domain(tmp_path / "domain", vocabulary, shapes)
    assert record(tmp_path / "domain", EVENT_LINES) == {"type": "Event", "name": "Lantern Days", "doorTime": "19:30"}


def test_recipes_are_read_from_lines_and_from_markup(tmp_path):
    recipes = draft(tmp_path, RECIPES)
    assert record(recipes, RECIPE_LINES) == RECIPE
    assert record(recipes, json_ld({"@type": "Recipe", **RECIPE, "recipeYield": "4 bowls"})) == RECIPE


def test_owl_and_skos_in_rdf_xml(tmp_path):
    serialize(parse(PREFIXES + FINDS, RdfFormat.TURTLE), file := tmp_path / "finds.owl", RdfFormat.RDF_XML)
    ontoextract.draft_domain(tmp_path / "domain", file)
    page = "Two Viking ring brooches of bronze.\nWeight: 12.5 g\nFinder: Dr Ann Lee, of Leeds"
    values = {"findType": "RingBrooch", "weight": 12.5, "material": "CopperAlloy", "finder": "Ann Lee"}
    assert record(tmp_path / "domain", page) == {"type": "Find", **values}
    assert (tmp_path / "domain/ontologies/finds.owl").read_bytes() == file.read_bytes()


def test_years_and_counts_keep_their_datatypes_and_the_store_conforms(tmp_path):
    ships = draft(
        tmp_path,
        """ex:built rdfs:domain ex:Ship ; rdfs:range xsd:gYear .
        ex:crew rdfs:domain ex:Ship ; rdfs:range xsd:nonNegativeInteger .""",
    )
    page = "She was built in 1991.\nCrew: twelve"
    assert record(ships, page) == {"type": "Ship", "built": "1991", "crew": 12}
    store = ontoextract.open_store(tmp_path / "store", create=True)
    store.ingest(page.encode(), domain=ships)
    assert store.validate().issues == []


@pytest.mark.parametrize(
    ("turtle", "class_name", "message"),
    [
        ("ex:a rdfs:domain ex:A . ex:b rdfs:domain ex:B .", None, "give --class with one of A, B"),
        (EVENTS, "Evnt", "did you mean Event"),
        ("ex:A a owl:Class .", None, "A has no properties"),
        ("ex:A a", None, "mine.ttl"),
    ],
    ids=["several", "misspelt", "empty", "broken"],
)
def test_bad_input_is_named_and_nothing_is_written(tmp_path, turtle, class_name, message):
    with pytest.raises(ontoextract.OntoextractError, match=message):
        draft(tmp_path, turtle, class_name=class_name)
    assert not (tmp_path / "domain").exists()
