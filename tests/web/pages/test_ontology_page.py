import runpy
from itertools import combinations

import pytest
import rdflib
from parsel import Selector
from rdflib.compare import isomorphic
from support.quill_site import Keeper, front, save
from support.readings import SCI, science
from support.running import ontoextract

from ontoextract.domain.domain import load_domain
from ontoextract.domain.folders import CORE, SHIPPED, shipped_domains
from ontoextract.rdf.namespaces import RDF, local_name
from ontoextract.rdf.turtle import Triples
from ontoextract.web.pages.class_diagram import lay_out_classes
from ontoextract.web.pages.ontology_page import render_ontology_html, render_ontology_markdown
from ontoextract.web.pages.ontology_reference import OntologyReference, definition_of
from ontoextract.web.pages.rendering import MEDIA_TYPE_BY_EXTENSION

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")

FILE = science().folders.ontologies / "science.ttl"
EXTENSION = """@prefix my: <https://ink.example/terms#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
    @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix sci: <https://w3id.org/ontoextract/science#> .
    <https://ink.example/terms> a owl:Ontology ; rdfs:label "Ink <b>" ;
        owl:imports <https://w3id.org/ontoextract/science> .
    my:Retreat a owl:Class ; rdfs:subClassOf sci:Workshop, sci:School ; rdfs:comment "<script>x</script>" .
    my:Egg a owl:Class ; rdfs:subClassOf my:Hen . my:Hen a owl:Class ; rdfs:subClassOf my:Egg, <javascript:x> .
    my:date a owl:DatatypeProperty ."""


@pytest.mark.parametrize("extension", ["ttl", "jsonld", "nt", "rdf"])
def test_the_server_gives_the_ontology_as_it_is_written(client, extension):
    media_type = MEDIA_TYPE_BY_EXTENSION[extension]
    response = client.get("ontology/science", headers={"Accept": media_type}).raise_for_status()
    assert response.content == client.get(f"ontology/science.{extension}").content
    assert isomorphic(rdflib.Graph().parse(data=response.text, format=media_type), rdflib.Graph().parse(FILE))


def test_a_reader_goes_from_the_data_to_a_term_within_the_pages_policy(page, client):
    page.goto("about")
    page.get_by_role("link", name="Scientific events", exact=True).last.click()
    page.locator("svg text.name", has_text="CommitteeRole").click()
    assert "One person's service" in page.locator(":target").inner_text()
    overflowing = """groups => groups.filter(group =>
        group.getBBox().width > group.querySelector("rect").getBBox().width + 1).length"""
    assert page.locator(".diagram g").evaluate_all(overflowing) == 0
    page.goto("event/nib-2020/submission")
    page.get_by_role("link", name="date", exact=True).click()
    assert page.locator(":target h3").inner_text() == "sci:date"
    assert client.get("ontology/other").status_code == 404


def test_a_static_site_holds_it_and_a_topic_leads_to_its_area(tmp_path):
    keeper = Keeper(tmp_path / "store")
    keeper("ingest", save(tmp_path / "call.html", front().replace("Ink flow", "Compilers")))
    keeper("export", "--site", tmp_path / "site")
    written = {path.relative_to(tmp_path / "site").as_posix() for path in tmp_path.glob("site/ontology/**/*.*")}
    assert written >= {
        "ontology/science/index.html",
        *(f"ontology/science.{extension}" for extension in ("ttl", "jsonld", "nt", "rdf")),
    }
    topic = Selector((tmp_path / "site/topic/compilers/index.html").read_text())
    assert topic.xpath("//a[.='Programming languages']/@href").get() == "../../ontology/science/#programming-languages"


def test_the_command_prints_one_file_with_an_anchor_for_each_term():
    page = Selector(ontoextract("domain", "docs").stdout)
    assert not page.css("link, script, [src]")
    assert {local_name(term) for term in Triples([FILE]).subjects(RDF.type) if term in SCI} <= set(
        page.css("::attr(id)").getall()
    )
    assert page.css("#date dd a::text").getall() == ["sci:Deadline", "xsd:date"]
    assert "conf:Workshop" in page.css("td a::text").getall()
    assert "by-area" in page.css("summary code::text").getall()
    assert (
        "| `sci:Workshop` | A small meeting" in ontoextract("domain", "docs", "science", "--format", "markdown").stdout
    )


@pytest.mark.parametrize("name", [*shipped_domains(), "extension"])
def test_each_class_has_a_box_of_its_own_and_each_link_a_target(name, tmp_path):
    save(tmp_path / "ontologies/ink.ttl", EXTENSION)
    reference = OntologyReference(load_domain(tmp_path if name == "extension" else name))
    boxes = lay_out_classes(reference).boxes
    assert sorted(box.name for box in boxes) == sorted(local_name(entry.iri) for entry in reference.classes) != []
    for a, b in combinations(boxes, 2):
        assert a.x + a.width < b.x or b.x + b.width < a.x or a.y + a.height < b.y or b.y + b.height < a.y
    page = Selector(render_ontology_html(reference))
    ids = page.css("::attr(id)").getall()
    assert len(ids) == len(set(ids))
    assert {link[1:] for link in page.css("a::attr(href)").getall() if not link.startswith("http")} <= set(ids)
    assert not page.css("script, b")
    assert render_ontology_markdown(reference).startswith(f"# {reference.title}\n")


@pytest.mark.slow
def test_the_vocabulary_page_is_fresh_and_whole():
    script = runpy.run_path(str(SHIPPED / "scripts" / "write_vocabulary.py"))
    page = script["PAGE"].read_text(encoding="utf-8")
    assert page == script["vocabulary"](), "run: python scripts/write_vocabulary.py"
    triples = Triples([*CORE.glob("*.ttl"), SHIPPED / "shapes" / "record.ttl"])
    defined = [term for term in triples.subjects(RDF.type) if definition_of(triples, term) and "#" in term.value]
    assert [term for term in defined if f"| `{triples.short(term)}` |" not in page] == []
