import pytest
from support.toy_domain import FRAME, facts, toy

from ontoextract.domain.domain import load_domain
from ontoextract.domain.folders import locate
from ontoextract.errors import KnowledgeError
from ontoextract.rdf.namespaces import local_name

IMPORTS = "<http://www.w3.org/2002/07/owl#imports>"
PREFIXES = "".join(line for line in FRAME.splitlines(keepends=True) if line.startswith("@prefix"))
TIMED = ":timed a ex:InformationExtractor ; ex:fills :time ; ex:datum :minutes ."
SCIENCE = "<https://w3id.org/ontoextract/science>"
CFP = "@prefix cfp: <https://w3id.org/ontoextract/science/extractors#> ."


def folder(path, turtle, **queries):
    for part in ("ontologies", "queries"):
        (path / part).mkdir(parents=True)
    (path / "ontologies/a.ttl").write_text(turtle)
    for name, text in queries.items():
        (path / f"queries/{name}.rq").write_text(text)
    return path


def test_an_extension_of_a_folder_overrides_its_scores_and_queries(tmp_path):
    base = folder(tmp_path / "the base", FRAME + TIMED + ":timed ex:score -1 .", all="base", some="base")
    mine = folder(tmp_path / "mine", f"{PREFIXES} : {IMPORTS} <../../the%20base> . :timed ex:score 1 .", all="mine")
    assert facts(load_domain(base), "Boil 5 min") == []
    assert facts(load_domain(mine), "Boil 5 min") == [("time", "5")]
    assert [path.read_text() for path in locate(mine).query_files()] == ["mine", "base"]


def test_each_domain_is_read_once_in_a_diamond_or_a_cycle(tmp_path):
    for name, imported in {
        "top": "<../../left>, <../../right>",
        "left": "<../../base>",
        "right": "<../../base/>",
    }.items():
        folder(tmp_path / name, f"<> {IMPORTS} {imported} .")
    folder(tmp_path / "base", f"<> {IMPORTS} <../../top> .")
    assert [item.name for item in locate(tmp_path / "top").lineage] == ["base", "left", "right", "top"]


def test_reuse_gives_finders_and_nothing_else(tmp_path):
    domain = toy(
        tmp_path,
        f"""{CFP} : ex:reuses {SCIENCE} . cfp:dueWord ex:term "serve by" .
        :due a ex:InformationExtractor ; ex:fills :time ; ex:context cfp:dueWord ; ex:datum cfp:date .""",
    )
    assert facts(domain, "Made 1 May 2027\nDeadline: 3 May 2027") == [("time", "2027-05-03")]
    assert facts(domain, "Serve by 4 May 2027") == [("time", "2027-05-04")]
    assert [local_name(item.iri) for item in (*domain.extraction.wrappers, *domain.extraction.cases)] == [
        "recipes",
        "recipe",
    ]
    assert domain.folders.shape_files() == domain.folders.query_files() == []


def test_an_ontology_that_is_no_domain_is_left_alone(tmp_path):
    domain = toy(tmp_path, f": {IMPORTS} <https://w3id.org/ontoextract/web>, <https://other.example/> , <soup.ttl> .")
    assert domain.folders.lineage == (domain.folders,)


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        (f"{IMPORTS} <https://w3id.org/ontoextract/sceince>", f"sceince>, which is not a domain: give .*{SCIENCE}"),
        (f"{IMPORTS} <../nowhere>", "which is not a folder that holds ontologies/"),
        (f"{IMPORTS} 'science'", "angle brackets"),
        ("ex:reuses <https://other.example/>", "which is not a domain"),
    ],
)
def test_an_import_that_leads_nowhere_is_named(tmp_path, statement, message):
    with pytest.raises(KnowledgeError, match=f"soup.ttl: .*{message}"):
        toy(tmp_path, f": {statement} .")
