"""The shipped ontologies as OWL 2 DL, alone and with exported data: their declarations, and HermiT's verdict."""

import io
import shutil

import owlready2
import pytest
from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, parse, serialize
from support.ontologies import FILES, KINDS, SCHEMES, is_built_in
from support.quill_site import Keeper, front, save
from support.readings import science

from ontoextract.authoring.scaffold import write_domain
from ontoextract.domain.folders import SHIPPED, shipped_domains
from ontoextract.rdf.namespaces import OWL, RDF, RDFS

EXAMPLES = SHIPPED / "examples"
ONLINE = front(body="<p>QUILL 2027 will be held online.</p><p>QUILL 2027 has been cancelled.</p>")
RESEARCHER = """<title>Ada Reed</title><h1>Ada Reed</h1><p>I am a professor at the University of Vellum.
My research interests are ink and nibs. <a href="https://orcid.org/0000-0002-1825-0097">ORCID</a></p>
<h2>Publications</h2><h2>Teaching</h2><h2>Service</h2>
<ul><li>PC member, <a href="https://quill.example/">QUILL 2027</a></li></ul>"""
VACANCY = "<h1>Archivist</h1><p>Applications for this position: closing date 3 May 2027. Location: Porto, Portugal."
PREFIXES = """@base <http://localhost:8000/> . @prefix : <http://localhost:8000/test#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix schema: <https://schema.org/> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix sci: <https://w3id.org/ontoextract/science#> . @prefix sem: <https://w3id.org/ontoextract/seminars#> .
@prefix res: <https://w3id.org/ontoextract/researchers#> . @prefix web: <https://w3id.org/ontoextract/web#> .
"""
CATALOGUE = """schema:Book a owl:Class .
:book a schema:Book ; schema:name "Tides"@en, "Marés"@pt ; schema:about <event/tide-2027> .
:library a schema:Organization ; schema:name "Biblioteca"@pt ; schema:location [ schema:name "Lisboa"@pt ] ."""
# HermiT stops at an inconsistency. So each statement is planted as a class, of its subject if it were true, and one
# run finds all the classes that can have no member.
CONTRADICTIONS = {
    "WorkshopAsIssue": ("<event/kelp-2027>", "sci:SpecialIssue"),
    "SecondKind": (
        "<event/tide-2027/abstract>",
        "[ a owl:Restriction ; owl:onProperty sci:kind ; owl:hasValue sci:Rebuttal ]",
    ),
    "SecondYear": ("<event/tide-2027>", "[ a owl:Restriction ; owl:onProperty sci:year ; owl:hasValue 2028 ]"),
    "OwnHost": (
        "<event/ssci-2027>",
        "[ a owl:Restriction ; owl:onProperty sci:partOf ; owl:hasValue <event/ssci-2027> ]",
    ),
    "PlaceWithRole": ("<place/split-hr>", '[ a owl:Restriction ; owl:onProperty sci:roleName ; owl:hasValue "Chair" ]'),
}
POSSIBILITIES = {
    "Hosted": (
        "<event/ssci-2027>",
        "[ a owl:Restriction ; owl:onProperty sci:partOf ; owl:hasValue <event/tide-2027> ]",
    ),
}
EMPTY_CLASSES = {
    "MeetingThatIsNoEvent": "sci:LiveEvent [ a owl:Class ; owl:complementOf schema:Event ]",
    "SeminarAsPerson": "sem:Seminar sem:Person",
    "ResearcherAsService": "res:Researcher res:Service",
    "PageAsKind": "web:Page web:Kind",
}
POSSIBLE_CLASSES = {
    "JournalThatIsNoEvent": "sci:Journal [ a owl:Class ; owl:complementOf schema:Event ]",
    "IssueThatIsNoEvent": "sci:SpecialIssue [ a owl:Class ; owl:complementOf schema:Event ]",
}

needs_java = pytest.mark.skipif(not shutil.which("java"), reason="HermiT needs Java")


def turtle(text):
    return [quad.triple for quad in parse(PREFIXES + text, RdfFormat.TURTLE, rename_blank_nodes=True)]


def read(paths):
    return [triple for path in paths for triple in turtle(path.read_text(encoding="utf-8"))]


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("template") / "jobs"
    write_domain(folder)
    return folder


@pytest.fixture(scope="module")
def ontologies(template):
    return {name: read(paths) for name, paths in FILES.items()} | {"jobs": read([template / "ontologies/ontology.ttl"])}


@pytest.fixture(scope="module")
def exports(tmp_path_factory, template):
    """For each domain, a store's default graph, and all its graphs."""
    pages = tmp_path_factory.mktemp("pages")
    sources = {
        "science": [EXAMPLES / "pages", save(pages / "online.html", ONLINE)],
        "seminars": [EXAMPLES / "seminars"],
        "cars": [EXAMPLES / "cars"],
        "researchers": [save(pages / "ada.html", RESEARCHER)],
        "jobs": [save(pages / "advert.html", VACANCY)],
    }
    found = {}
    for name, paths in sources.items():
        keeper = Keeper(tmp_path_factory.mktemp(name))
        domain = template if name == "jobs" else name
        keeper("ingest", *paths, "--domain", domain)
        assert keeper.lines("export"), name
        quads = parse(keeper("export", "--format", "nquads").stdout, RdfFormat.N_QUADS)
        claims = [quad.triple for quad in quads if "/source/" in str(quad.graph_name)]
        found[name] = turtle(keeper("export", "--format", "turtle").stdout), claims
    return found


def declared_kinds(term):
    return set(science().triples.objects(term, RDF.type)).intersection(KINDS)


def misdeclared(triples):
    """The classes and properties that are used without a declaration that fits the use, or are of two kinds."""
    kinds = {}
    for subject, property_, value in triples:
        if property_ == RDF.type and value in KINDS:
            kinds.setdefault(subject, set()).add(value)
    wrong = {term for term in kinds if len(kinds[term]) > 1}

    def need(term, *allowed):
        if isinstance(term, NamedNode) and not is_built_in(term) and kinds.get(term, set()).isdisjoint(allowed):
            wrong.add(term)

    for subject, property_, value in triples:
        need(
            property_,
            OWL.AnnotationProperty,
            OWL.DatatypeProperty if isinstance(value, Literal) else OWL.ObjectProperty,
        )
        if property_ in (RDF.type, RDFS.subClassOf, RDFS.domain, RDFS.range, OWL.disjointWith):
            need(value, OWL.Class)
        elif property_ == RDFS.subPropertyOf:
            need(value, *kinds.get(subject, ()))
    return sorted(term.value for term in wrong)


@pytest.mark.parametrize("name", [*FILES, "jobs"])
def test_an_ontology_declares_what_it_uses(ontologies, name):
    assert misdeclared(ontologies[name]) == []


@pytest.mark.parametrize("name", [*shipped_domains(), "jobs"])
def test_an_ontology_declares_what_its_data_uses(ontologies, exports, name):
    merged, claims = exports[name]
    assert misdeclared(ontologies[name] + merged) == []
    assert claims
    hints = [Triple(hint, RDF.type, kind) for hint in science().ontology.hints for kind in declared_kinds(hint)]
    assert misdeclared(ontologies[name] + ontologies["web"] + hints + claims) == []


def test_no_two_ontologies_give_a_term_different_kinds(ontologies):
    schemes = read(SCHEMES["science"])
    assert misdeclared([triple for triples in (*ontologies.values(), schemes) for triple in triples]) == []


@pytest.mark.parametrize(
    "planted",
    [
        ':a schema:isbn "1" .',
        ":a a schema:Book .",
        ':a schema:url "text" .',
        "sci:city rdfs:subPropertyOf schema:about .",
    ],
)
def test_a_missing_or_unfit_declaration_is_found(ontologies, planted):
    assert misdeclared(ontologies["science"] + turtle(planted))


def unsatisfiable_classes(triples):
    """Run HermiT, which raises an error if the triples are inconsistent, or break OWL 2 DL's global restrictions."""
    axioms = [triple for triple in triples if triple.object != OWL.Ontology and triple.predicate != OWL.imports]
    world = owlready2.World()
    document = io.BytesIO(serialize(axioms, format=RdfFormat.N_TRIPLES))
    world.get_ontology("http://localhost:8000/test").load(fileobj=document, format="ntriples")
    # The data has xsd:date and xsd:time, which OWL 2 lacks.
    owlready2.sync_reasoner_hermit(world, debug=0, ignore_unsupported_datatypes=True)
    return {class_.name for class_ in world.inconsistent_classes()} - {"Nothing"}


@needs_java
def test_hermit_finds_all_consistent_beside_a_catalogue_and_finds_each_planted_contradiction(ontologies, exports):
    """What is consistent together is consistent in every part, so one run answers for each ontology and store."""
    classes = EMPTY_CLASSES | POSSIBLE_CLASSES
    for name, (subject, class_) in (CONTRADICTIONS | POSSIBILITIES).items():
        classes[name] = f"[ a owl:Class ; owl:oneOf ( {subject} ) ] {class_}"
    planted = "".join(
        f":{name} a owl:Class ; owl:equivalentClass [ a owl:Class ; owl:intersectionOf ( {parts} ) ] .\n"
        for name, parts in classes.items()
    )
    graphs = [*ontologies.values(), *(merged for merged, _ in exports.values()), turtle(CATALOGUE + planted)]
    assert unsatisfiable_classes([triple for graph in graphs for triple in graph]) == {*CONTRADICTIONS, *EMPTY_CLASSES}


@needs_java
def test_hermit_finds_the_catalogue_inconsistent_if_names_must_be_plain_strings(ontologies):
    with pytest.raises(owlready2.OwlReadyInconsistentOntologyError):
        unsatisfiable_classes(ontologies["science"] + turtle(CATALOGUE + "schema:name rdfs:range xsd:string ."))
