import pytest
from support.quill_site import Keeper, front, save
from support.readings import science
from support.running import ontoextract

from ontoextract.domain.domain import load_domain
from ontoextract.errors import KnowledgeError
from ontoextract.rdf.namespaces import SKOS, local_name

[AREAS] = (link.scheme for link in science().schemes.links if link.property.value.endswith("#area"))
PREFIXES = """@prefix my: <https://ink.example/areas#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
    @prefix rec: <https://w3id.org/ontoextract/record#> . @prefix sci: <https://w3id.org/ontoextract/science#> .
    @prefix skos: <http://www.w3.org/2004/02/skos/core#> ."""
OWN = """my:writing skos:topConceptOf my:scheme ; skos:prefLabel "Writing"@en ; skos:narrower my:ink .
    my:ink skos:inScheme my:scheme ; skos:prefLabel "Ink"@en ; skos:altLabel "ink flow"@en ."""


@pytest.mark.parametrize(
    ("text", "areas"),
    [
        ("Graph Neural Network pruning", ["deep-learning"]),
        ("SEGURANCA DA INFORMACAO", ["computer-security"]),
        ("Compilers for databases", ["programming-languages", "data-management"]),
        ("Machine learning, above all deep learning", ["deep-learning"]),
        ("Computational biology", ["bioinformatics"]),
        ("Soft robotics", ["robotics"]),
        ("Bias in LLMs", ["natural-language-processing"]),
        ("Nesting of the barn owl", []),
        ("Law, history", ["law", "history"]),
        ("A scaling law for browsing history", []),
        ("The machine; learning to write", []),
        ("", []),
    ],
)
def test_matching(text, areas):
    assert [local_name(concept) for concept in AREAS.match(text)] == areas


def test_each_area_is_named_in_both_languages_and_found_by_each_of_its_labels():
    triples = science().ontology.triples
    in_schemes = {concept for scheme in science().schemes for concept in scheme.broader}
    assert in_schemes == set(triples.instances(SKOS.Concept))
    for concept, parents in AREAS.broader.items():
        assert parents == triples.objects(concept, SKOS.broader)
        assert triples.one(AREAS.lineage(concept)[-1], SKOS.topConceptOf)
        assert [label.language for label in triples.objects(concept, SKOS.prefLabel)] == ["en", "pt"]
        for label in (*triples.objects(concept, SKOS.prefLabel), *triples.objects(concept, SKOS.altLabel)):
            assert AREAS.match(label.value) == [concept], label


def areas_in(keeper):
    keeper("validate")
    return {
        row["name"]
        for row in keeper.lines("query", 'SELECT ?name { [] skos:prefLabel ?name FILTER (LANG(?name) = "en") }')
    }


@pytest.mark.slow
def test_a_concept_and_those_above_it_are_published_while_some_topic_has_it(tmp_path):
    keeper, page = Keeper(tmp_path / "store"), tmp_path / "call.html"
    keeper("ingest", save(page, front().replace("Ink flow", "Model checking")))
    assert areas_in(keeper) == {"Formal methods", "Theory of computing", "Computing"}
    quoted = "SELECT ?quote { GRAPH ?source { [] web:property sci:area ; web:quote ?quote } }"
    assert keeper.lines("query", quoted) == [{"quote": "Model checking"}]
    assert "formal" not in str(keeper.event())
    keeper("ingest", save(page, front().replace("Ink flow", "Number theory"), day=2))
    assert areas_in(keeper) == {"Mathematics"}
    keeper("correct", "set", "quill-2027", "topics=Catalysis", "--note", "From the poster")
    assert areas_in(keeper) == {"Mathematics", "Chemistry", "Physical sciences"}
    keeper("forget", page)
    assert "Mathematics" not in areas_in(keeper)


def own_domain(folder, scheme=OWN):
    header = "<https://ink.example/> a owl:Ontology ; owl:imports <https://w3id.org/ontoextract/science> ."
    save(folder / "ontologies/areas.ttl", PREFIXES + header + scheme)
    save(folder / "shapes/areas.ttl", PREFIXES + "sci:area rec:scheme my:scheme .")
    return folder


def test_a_user_replaces_the_scheme_and_edits_it(tmp_path):
    keeper, domain = Keeper(tmp_path / "store"), own_domain(tmp_path / "ink")
    keeper("ingest", save(tmp_path / "call.html", front().replace("Nib design", "Databases")), "--domain", domain)
    assert areas_in(keeper) == {"Ink", "Writing"}
    assert [row["topics"] for row in keeper.lines("query", "by-area", "--param", "area=writing")] == ["Ink flow"]
    own_domain(domain, OWN.replace("Writing", "Penmanship"))
    assert ontoextract("rebuild", "--store", keeper.store).returncode == 0  # This process keeps the old Turtle.
    assert areas_in(keeper) == {"Ink", "Penmanship"}


@pytest.mark.parametrize(
    ("scheme", "said"),
    [("", "no concept"), ("my:ink skos:inScheme my:scheme .", r"areas\.ttl: my:ink needs a skos:prefLabel")],
)
def test_mistakes_in_a_scheme_are_named(tmp_path, scheme, said):
    with pytest.raises(KnowledgeError, match=said):
        load_domain(own_domain(tmp_path, scheme)).compile()
