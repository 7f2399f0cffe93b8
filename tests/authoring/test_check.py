import pytest
from support.running import ontoextract

from ontoextract.authoring.checks.check_domain import check
from ontoextract.authoring.scaffold import write_domain
from ontoextract.domain.domain import load_domain
from ontoextract.domain.folders import shipped_domains

PREFIXES = (
    "@prefix ex: <https://w3id.org/ontoextract/extraction#> . @prefix my: <https://example.org/jobs#> . "
    "@prefix facet: <https://w3id.org/ontoextract/facet#> . @prefix rec: <https://w3id.org/ontoextract/record#> . "
    "@prefix cfp: <https://w3id.org/ontoextract/science/extractors#> . @prefix sh: <http://www.w3.org/ns/shacl#> .\n"
)
IN_ONTOLOGY = {
    "my:likelyCity ex:scor 2 .": "my:likelyCity uses ex:scor, which is not defined: did you mean ex:score?",
    "my:a a ex:DataExtractor ; ex:patern 'a' .": "my:a uses ex:patern, which is not defined: did you mean ex:pattern?",
    "my:baseCue ex:includes cfp:venuCue .": "did you mean cfp:venueCue?",
    "my:likelyCity ex:weighs [ ex:trait 'larg' ; ex:weight 1 ] .": "did you mean 'large'?",
    "my:likelyCity ex:unless [ ex:trait 'yearless' ] .": "the trait 'yearless', which its data never have",
    "my:likelyCity ex:facet facet:cuntry .": "did you mean facet:country?",
    "my:likelyCity ex:unless [ ex:inLine my:basCue ] .": "no concept, extractor or field: did you mean my:baseCue?",
    "my:likelyCity ex:unless [ ex:inLine cfp:year ] .": "cfp:year, but that is no concept, extractor or field",
    "my:likelyCity ex:caution 'some' .": "my:likelyCity has ex:caution 'some', but that is no number",
    "my:b a ex:DataExtractor ; ex:function 'dats' .": "my:b calls an unknown function, 'dats': did you mean 'dates'?",
    "my:c a ex:DataExtractor ; ex:function 'enumeration' .": "which only an information extractor can",
    "my:d a ex:Concept .": "my:d is a concept with no terms",
    "my:e a ex:DataExtractor ; ex:pattern '(' .": "my:e has a broken pattern",
    "my:f a ex:DataExtractor ; ex:pattern 'Ref: (x+ ?)+$' .": "my:f has a runaway pattern",
    "my:likelyCity ex:unless [ ex:valueMatches '^(?:[0-9]|[0-5])*;|^(.|a)*;' ] .": "has a runaway pattern",
    "my:g a ex:Field ; ex:wrapper my:adverts ; ex:property my:town .": "my:g fills my:town, which no view shows",
}
IN_SHAPES = {
    "my:VacancyView rec:feild [] .": "did you mean rec:field?",
    "my:VacancyShape sh:property [ sh:path my:city ; sh:minCuont 1 ] .": "did you mean sh:minCount?",
    "my:VacancyView rec:field [ rec:key 'a' ; rec:path my:a ; rec:many 'yes' ] .": "neither true nor false",
}


@pytest.fixture
def jobs(tmp_path):
    write_domain(tmp_path / "jobs")
    return tmp_path / "jobs"


def mistakes(folder, turtle=""):
    (folder / "ontologies/z.ttl").write_text(PREFIXES + turtle)
    return [
        f"{mistake.file.name}:{mistake.line}: {mistake.term} {mistake.message}"
        for mistake in sorted(check(load_domain(folder)).mistakes)
    ]


@pytest.mark.parametrize("name", shipped_domains())
def test_a_shipped_domain_has_no_mistake_and_no_warning(name):
    report = check(load_domain(name))
    assert list(map(str, sorted(report.mistakes))) == []
    assert report.examples


def test_one_name_for_a_field_and_a_data_extractor_is_a_mistake(jobs):
    both = "my:h a ex:Field, ex:DataExtractor ; ex:pattern 'a' ; ex:wrapper my:adverts ; ex:property my:h ."
    assert "z.ttl:2: my:h is both an ex:DataExtractor and an ex:Field: give each its own name" in mistakes(jobs, both)


def test_one_run_names_every_mistake_once_with_its_file_and_line(jobs):
    planted = {"ontologies/z.ttl": IN_ONTOLOGY, "shapes/z.ttl": IN_SHAPES}
    for name, lines in planted.items():
        (jobs / name).write_text(PREFIXES + "\n".join(lines))
    (jobs / "queries/z.rq").write_text("# All.\nSELECT * { ?a ?b }")
    done = ontoextract("domain", "check", "jobs", cwd=jobs.parent)

    reported = [line for line in done.stdout.splitlines() if "warning" not in line]
    for name, lines in planted.items():
        for number, message in enumerate(lines.values(), start=2):
            (line,) = (line for line in reported if line.startswith(f"jobs/{name}:{number}: "))
            assert message in line
    assert any(line.startswith("jobs/queries/z.rq:2: z is a bad query") for line in reported)
    assert f"jobs: {len(IN_ONTOLOGY) + len(IN_SHAPES) + 1} mistakes" in done.stdout
    assert done.returncode == 1


def test_examples_and_counter_examples_are_run(jobs):
    turtle = """my:labelledClosing ex:example [ ex:text "Closes 3 May 2027" ; ex:gives "2027-05-04" ] ;
        ex:counterExample [ ex:text "Apply by 9 May 2027" ] .
my:baseCue ex:example [ ex:text "Our location" ; ex:gives "location" ], [ ex:text "Here" ; ex:gives "Here" ] ."""
    first, *others = mistakes(jobs, turtle)
    assert first.startswith("z.ttl:2: my:labelledClosing should take '2027-05-04' from an example, but takes ")
    assert others == [
        "z.ttl:3: my:labelledClosing takes '2027-05-09' from a counter-example",
        "z.ttl:4: my:baseCue should take 'Here' from an example, but takes nothing: "
        "no term of my:baseCue is in the text, which is read in en",
    ]


def test_each_broken_file_is_named(jobs):
    (jobs / "shapes/z.ttl").write_text("\n\n<a> <b> .")
    assert [line.split(":  ")[0] for line in mistakes(jobs, "my:a my:b")] == ["z.ttl:2", "z.ttl:3"]


def test_what_only_the_compiler_finds_is_named(jobs):
    assert mistakes(jobs, "my:a a ex:DataExtractor ; ex:anyOf my:a .") == [
        "z.ttl:2: my:a is defined in terms of itself"
    ]


def test_a_prefix_that_would_change_a_rule_is_named(jobs):
    rule = "my:r a ex:Rule ; ex:wrapper my:adverts ; ex:construct 'CONSTRUCT WHERE { ?a my:city ?b }' ."
    (jobs / "ontologies/zz.ttl").write_text("@prefix my: <https://other.example/> .")
    assert any("means <https://example.org/jobs#> by my:" in line for line in mistakes(jobs, rule))


def test_warnings_do_not_change_the_status(jobs):
    write_domain(mine := jobs.with_name("mine"), extend=str(jobs))
    imports = "<> <http://www.w3.org/2002/07/owl#imports> <https://other.example/> ."
    (mine / "ontologies/z.ttl").write_text(f"{PREFIXES}my:likelyCity ex:score -9 . {imports}")
    (jobs / "queries/z.rq").write_text("SELECT * { ?a my:citty ?b }")
    done = ontoextract("domain", "check", mine)
    for warning in ("should take 'Porto'", "never downloaded", "did you mean my:city?", "0 mistakes, 3 warnings"):
        assert warning in done.stdout
    assert done.returncode == 0
