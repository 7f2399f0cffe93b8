"""`domain check` names missing and unknown arguments, and says why an example gave nothing."""

import pytest

from ontoextract.authoring.checks.check_domain import check
from ontoextract.authoring.scaffold import write_domain
from ontoextract.domain.domain import load_domain

PREFIXES = """@prefix ex: <https://w3id.org/ontoextract/extraction#> . @prefix my: <https://example.org/jobs#> .
@prefix facet: <https://w3id.org/ontoextract/facet#> . @prefix cfp: <https://w3id.org/ontoextract/science/extractors#> .
"""
FINDERS = """
my:code a ex:DataExtractor ; ex:pattern "[A-Z]\\\\d+" .
my:plainCode a ex:DataExtractor ; ex:anyOf my:code ; ex:unless [ ex:trait "bracketed" ] .
my:cue a ex:Concept ; ex:term "reference"@en .
my:end a ex:Concept ; ex:term "please"@en .
my:rival a ex:DataExtractor ; ex:pattern "Z\\\\d+z" .
my:strong a ex:InformationExtractor ; ex:fills my:titleField ; ex:datum my:rival ; ex:score 9 .
"""
LABELLED = "ex:context my:cue ; ex:datum my:code"
# Each extractor has its own field. The cases are its Turtle, the example's text, its value, and the reason.
CASES = {
    "noDatum": (LABELLED, "Reference: none", "A1", "the pattern of my:code matches nothing"),
    "otherDatum": (LABELLED, "Room: B2", "A1", "my:code finds only 'B2'"),
    "noContext": (LABELLED, "Room: A1", "A1", "its label, 'Room', has no my:cue"),
    "noLabel": (LABELLED, "A1", "A1", "it has no label in which to look for my:cue"),
    "far": (f"{LABELLED} ; ex:distance 3", "Reference of the post: A1", "A1", "than the ex:distance of 3 characters"),
    "required": (
        f"{LABELLED} ; ex:requires [ ex:trait 'labelBefore' ], [ ex:trait 'bold' ]",
        "Reference: A1",
        "A1",
        "it is ruled out by ex:requires [ bold ]",
    ),
    "excluded": (
        f"{LABELLED} ; ex:unless [ ex:inLine my:end ]",
        "Reference: A1 please",
        "A1",
        "ex:unless [ inLine end ]",
    ),
    "filtered": ("ex:datum my:plainCode", "B2 (A1)", "A1", "my:plainCode finds it, but it is ruled out by ex:unless"),
    "weak": (
        f"{LABELLED} ; ex:weighs [ ex:inLine my:end ; ex:weight -2.5 ]",
        "Reference: A1 please",
        "A1",
        "it scores -1.5 (start +1, inLine end -2.5), and only a score above 0 counts",
    ),
    "second": ("ex:datum my:code", "B2 or A1", "A1", "it scores 1, and loses to 'B2' of my:second, which scores 1"),
    "noYear": ("ex:datum cfp:date", "On 3 May", "2027-05-03", "has no year, and nothing on the page gives one"),
    "noFacet": ("ex:datum cfp:date ; ex:facet facet:zone", "On 3 May 2027", "UTC", "of cfp:date has facet:zone"),
    "noDate": ("ex:datum cfp:date", "Soon", "2027-05-03", "the function 'dates' of cfp:date finds nothing"),
    "visible": ("ex:datum my:code ; ex:namedBlock 'Subject'", "A1", "A1", "markup that ex:namedBlock matches"),
    "noOpener": ("ex:opener my:cue ; ex:closer my:end", "A1 please", "A1", "no term of my:cue is in the text"),
    "noCloser": ("ex:opener my:cue ; ex:closer my:end", "Reference A1", "A1", "ends at my:end within 200 characters"),
    "noSeries": ("ex:context my:cue ; ex:function 'enumeration'", "Reference: ink", "ink", "nothing after my:cue"),
    "empty": ("ex:datum my:code", "<p></p>", "A1", "the example shows no text"),
}


def findings(folder, turtle):
    write_domain(folder / "jobs")
    (folder / "jobs/ontologies/z.ttl").write_text(PREFIXES + turtle)
    return sorted(check(load_domain(folder / "jobs")).mistakes)


@pytest.fixture(scope="module")
def reasons(tmp_path_factory):
    turtle = FINDERS + "".join(
        f"""my:{name}Field a ex:Field ; ex:wrapper my:adverts ; ex:property my:city .
my:{name} a ex:InformationExtractor ; ex:fills my:{name}Field ; {how} ;
    ex:example [ ex:text "{text}" ; ex:gives "{value}" ] .\n"""
        for name, (how, text, value, _) in CASES.items()
    )
    turtle += """my:beaten a ex:InformationExtractor ; ex:fills my:titleField ; ex:datum my:code ;
    ex:example [ ex:text "A1 or Z9z" ; ex:gives "A1" ] .
my:plainCode ex:example [ ex:text "(A1)" ; ex:gives "A1" ] ."""
    found = findings(tmp_path_factory.mktemp("reasons"), turtle)
    return {mistake.term: mistake.message for mistake in found if not mistake.is_warning}


@pytest.mark.parametrize("name", CASES)
def test_a_failed_example_has_its_reason(reasons, name):
    assert CASES[name][-1] in reasons[f"my:{name}"]


def test_a_rival_of_another_extractor_is_named(reasons):
    assert reasons["my:beaten"] == (
        "should take 'A1' from an example, but takes nothing: "
        "it scores 1, and loses to 'Z9z' of my:strong, which scores 9"
    )


def test_a_data_extractor_names_its_test(reasons):
    assert reasons["my:plainCode"].endswith("it is ruled out by ex:unless [ bracketed ]")


def test_only_an_argument_whose_lack_stops_extraction_is_a_mistake(tmp_path):
    turtle = """my:used a ex:DataExtractor ; ex:function "entries" ;
    ex:argument [ ex:name "lable" ; ex:finder my:baseCue ] .
my:through a ex:DataExtractor ; ex:anyOf ( my:used ) .
my:likelyCity ex:unless [ ex:inLine my:through ] .
my:idle a ex:DataExtractor ; ex:function "runs" ; ex:argument [ ex:name "link" ; ex:finder my:baseCue ] .
my:extra a ex:DataExtractor ; ex:function "places" ; ex:argument [ ex:name "near" ; ex:finder my:baseCue ] ."""
    found = [(one.line, one.term, one.is_warning, one.message.split(": ")) for one in findings(tmp_path, turtle)]
    assert found == [
        (3, "my:used", False, ["calls 'entries' without its argument 'label'", "the labels"]),
        (4, "my:used", True, ["gives 'entries' the unknown argument 'lable'", "did you mean 'label'?"]),
        (
            7,
            "my:idle",
            True,
            ["calls 'runs' without its argument 'part'", "the data to join, where only a space is between them"],
        ),
        (8, "my:extra", True, ["gives 'places' the unknown argument 'near'", "it takes none"]),
    ]
