"""The ready-made data extractors of `ontologies/core/data.ttl`."""

from datetime import date

import pytest
from support.dated_scenes import facet
from support.extracting import document

from ontoextract.authoring.checks.example_checks import check_example, examples_of
from ontoextract.authoring.checks.mistakes import SourceLocator
from ontoextract.domain.domain import load_domain
from ontoextract.domain.extractors.declarations import Call
from ontoextract.domain.folders import LIBRARY
from ontoextract.extraction.recognize import PageWorkspace
from ontoextract.page.page_reader import read_page
from ontoextract.rdf.namespaces import DATA, EX, WEB, XSD
from ontoextract.rdf.turtle import Triples
from ontoextract.recognizers.registry import SIGNATURES

NAMES = """date time daytime dateTime year number integer percentage money duration link email phone person
    organisation town country quoted properName""".split()  # noqa: SIM905


def domain_naming(folder, names, more_turtle=""):
    (folder / "ontologies").mkdir()
    finders = ", ".join(map(str, (DATA[name] for name in names)))
    turtle = f"""<urn:test:all> a {EX.DataExtractor} ; {EX.anyOf} {finders} .
        <urn:test:things> a {EX.Wrapper} ; {EX.extracts} <urn:test:Thing> ; {EX.reads} {WEB.Content} .
        <urn:test:always> a {EX.Case} ; {EX.concludes} {WEB.Content} ."""
    (folder / "ontologies" / "all.ttl").write_text(turtle + more_turtle)
    return load_domain(folder)


@pytest.fixture(scope="module")
def domain(tmp_path_factory):
    return domain_naming(tmp_path_factory.mktemp("library"), NAMES)


@pytest.fixture(scope="module")
def find(domain):
    def found(name, text, language="en"):
        page = read_page(document(f'<html lang="{language}"><body><p>{text}</p></body></html>'))
        return PageWorkspace(page, domain).find(DATA[name])

    return found


def test_each_has_examples_and_counter_examples_that_hold(domain):
    examples, locator = examples_of(domain), SourceLocator(domain.triples)
    wanted = {(DATA[name], kind) for name in NAMES for kind in (EX.example, EX.counterExample)}
    assert wanted <= {(finder, kind) for finder, kind, _ in examples}
    assert [mistake.message for example in examples for mistake in check_example(domain, locator, *example)] == []


def test_a_domain_loads_only_what_it_names(tmp_path):
    rules = domain_naming(tmp_path, ["percentage"]).extraction
    assert DATA.numeral in rules.data_extractors
    assert DATA.money not in rules.data_extractors
    assert DATA.givenName not in rules.lexicon
    assert LIBRARY not in load_domain("science").triples.written


def test_a_domain_may_give_a_symbol_another_currency(tmp_path):
    own = domain_naming(tmp_path, ["money"], f'{DATA.currencyCAD} {EX.term} "$" .')
    amounts = PageWorkspace(read_page(document("<p>It costs $5, or US$4.</p>")), own).find(DATA.money)
    assert [facet(amount, "currency") for amount in amounts] == ["CAD", "USD"]


def test_the_functions_give_only_what_they_declare(domain):
    library = Triples([LIBRARY])
    text = "".join(f"<p>{library.text(node, EX.text)}</p>" for node in library.subjects(EX.text))
    workspace = PageWorkspace(read_page(document(text)), domain)
    for iri, extractor in domain.extraction.data_extractors.items():
        if isinstance(extractor.means, Call) and not (signature := SIGNATURES[extractor.means.function]).passes_on:
            assert set(extractor.means.arguments) <= set(signature.arguments), iri
            given = {name for datum in workspace.find(iri) for name in (*datum.facets, *datum.traits)}
            assert {"value"} <= given <= {"value", "text", *signature.facets, *signature.traits}, iri


@pytest.mark.parametrize(
    ("name", "datatype"),
    {
        "date": XSD.date,
        "time": XSD.time,
        "daytime": XSD.time,
        "dateTime": XSD.dateTime,
        "year": XSD.gYear,
        "number": XSD.decimal,
        "integer": XSD.integer,
        "percentage": XSD.decimal,
        "money": XSD.decimal,
        "duration": XSD.duration,
    }.items(),
)
def test_values_have_their_datatypes(find, name, datatype):
    data = find(name, "On 3 May 2027 at 7 pm, a tour of 2 hours costs £5, or 10% less.")
    assert {datum.facets["value"].datatype for datum in data} == {datatype}


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "1,200 or 1,200.50 or 1.200 or 12,34,567 or 45 000 or .5", "1200 1200.5 1.2 1234567 45000 0.5"),
        ("de", "1.200 oder 1.200,50 oder 1,200 oder 3,5 Mio. oder 1'200", "1200 1200.5 1.2 3500000 1200"),
        ("fr", "12 345 puis quatre-vingt-dix-sept puis deux cents puis 2,5 milliards", "12345 97 200 2500000000"),
        ("es", "3 mil millones, doscientos cuarenta y dos, mil personas", "3000000000 242 1000"),
        ("pt", "dois mil e quinhentos, uma dúzia, uma casa", "2500 12"),
        ("en", "twelve, forty-two, one hundred and five thousand, half a million", "12 42 105000 500000"),
        ("en", "two and a half million, two million three hundred thousand", "2500000 2300000"),
        ("en", "between two hundred and three hundred, or two and three", "200 300 2 3"),
        ("en", "40k runners, 3bn trips, a 50m pool, 10km, at -5 degrees", "40000 3000000000 50 10 -5"),
        ("en", "from 2 to 3 million, or 10-12 people", "2000000 3000000 10 12"),
        ("en", "COVID-19, the 3rd, version 1.2.3, room 4B, agent 007, no one, 020 7946 0958", ""),
    ],
)
def test_numbers(find, language, text, expected):
    assert [datum.text for datum in find("number", text, language)] == expected.split()


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "US$ 3 billion, $5B, EUR500, 20 CHF", "3000000000 USD, 5000000000 USD, 500 EUR, 20 CHF"),
        ("en", "$50 CAD, A$7.50, 12 Canadian dollars, 50p at 5 p.m.", "50 CAD, 7.5 AUD, 12 CAD, 0.5 GBP"),
        ("en", "two million pounds, a 5-euro note, a pound of tea", "2000000 GBP, 5 EUR"),
        ("en", "1.200,50 € or 1.200 € or £1.459", "1200.5 EUR, 1200 EUR, 1.459 GBP"),
        ("en", "in 2019 EUR 500 and in 2020 £600", "500 EUR, 600 GBP"),
        ("de", "45.000,- € oder 2,5 Mio. Euro oder 5 € 10 €", "45000 EUR, 2500000 EUR, 5 EUR, 10 EUR"),
        ("fr", "3 millions d'euros, 45 k€, de 30 000 à 35 000 €", "3000000 EUR, 45000 EUR, 30000 EUR, 35000 EUR"),
        ("pt", "R$ 1.200,50 ou 2 milhões de reais", "1200.5 BRL, 2000000 BRL"),
        ("es", "1,5 millones de dólares", "1500000 USD"),
    ],
)
def test_money(find, language, text, expected):
    amounts = find("money", text, language)
    assert ", ".join(f"{datum.text} {facet(datum, 'currency')}" for datum in amounts) == expected


@pytest.mark.parametrize("text", ["£30,000–£35,000", "£30k-35k", "between £30,000 and £35,000", "30 to 35k pounds"])
def test_both_ends_of_a_range_are_marked(find, text):
    ends = [(datum.text, *sorted({"opensRange", "closesRange"} & set(datum.traits))) for datum in find("money", text)]
    assert ends == [("30000", "opensRange"), ("35000", "closesRange")]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "half an hour; an hour and a half; 90 minutes; 1.5 years", "PT30M PT1H30M PT90M P1Y6M"),
        ("en", "six to eight weeks; 37.5 hours a week; PT45M", "P42D P56D PT37H30M P7D PT45M"),
        ("de", "zwei Jahre und 3 Monate", "P2Y3M"),
    ],
)
def test_durations(find, language, text, expected):
    assert [datum.text for datum in find("duration", text, language)] == expected.split()


def test_a_day_and_its_time_are_joined_across_lines_and_wait_for_their_year(find):
    (moment,) = find("dateTime", "Date: 3 May<br>Time: 7-9 pm")
    anchored = moment.unanchored.anchored(date(2027, 1, 1), "after")
    assert (anchored.text, facet(anchored, "end")) == ("2027-05-03T19:00:00", "2027-05-03T21:00:00")


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "The Bank of England and Quillon, Inc. agreed.", "Bank of England|Quillon, Inc."),
        ("en", "It bought Reed and Wren plc from Vellum Ltd.", "Reed and Wren plc|Vellum Ltd"),
        ("en", "Retailer Quillon sued Vellum Ltd Chief Executive Dr Ada Reed.", "Quillon|Vellum Ltd"),
        ("en", "The University of Leeds and Quillon won.", "University of Leeds|Quillon"),
        ("en", "Ask the Office for Roads, Rail and Canals.", "Office for Roads, Rail and Canals"),
        ("en", "Britain's Royal Ink Society met St. Mary's Hospital.", "Royal Ink Society|St. Mary's Hospital"),
        ("en", "Vellum Trust's report names B&Q, 3M and eVellum.", "Vellum Trust|B&Q|3M|eVellum"),
        ("en", "It hired J.P. Wren & Co. and Reed-Wren Holdings.", "J.P. Wren & Co.|Reed-Wren Holdings"),
        ("en", "Funding came from the Isle of Skye Trust, and the funding grew.", "Isle of Skye Trust"),
        ("en", "Employer: the Vellum-backed Co-operative Ink Bank", "Vellum|Co-operative Ink Bank"),
        ("en", "<h1>Quillon Motors Buys</h1>It is Quillon Motors.", "Quillon Motors|Quillon Motors"),
        ("en", "However, the Council said no.", ""),
        ("de", "Die Tinte GmbH & Co. KG dankt dem Institut für Papier.", "Tinte GmbH & Co. KG|Institut für Papier"),
        ("pt", "A Universidade Federal do Pará e a Tinta S.A. assinaram.", "Universidade Federal do Pará|Tinta S.A."),
        ("es", "El Ministerio de Ciencia y Cultura paga a Tinta, S.L.", "Ministerio de Ciencia y Cultura|Tinta, S.L."),
        ("fr", "Le Musée d'Orsay remercie l'Université de Lyon.", "Musée d'Orsay|Université de Lyon"),
    ],
)
def test_organisations(find, language, text, expected):
    assert "|".join(datum.text for datum in find("organisation", text, language)) == expected


def test_a_short_mention_has_the_full_name(find):
    text = "The Quillon Wildlife Trust (QWT) sued Vellum Paper Ltd. The Trust won, and Vellum paid Inkwell."
    data = [
        (datum.text, datum.traits["shortMention"], datum.traits["unmarked"]) for datum in find("organisation", text)
    ]
    trust, firm = "Quillon Wildlife Trust", "Vellum Paper Ltd"
    assert data == [
        (trust, False, False),
        (trust, True, False),
        (firm, False, False),
        (trust, True, False),
        (firm, True, False),
        ("Inkwell", False, True),
    ]


def test_a_surname_has_the_full_name_unless_two_people_share_it(find):
    text = "Ada Reed-Whittingham met Tom Wren and Ana Wren. Ms Reed-Whittingham thanked Mr Wren."
    expected = ["Ada Reed-Whittingham", "Tom Wren", "Ana Wren", "Ada Reed-Whittingham", "Wren"]
    assert [datum.text for datum in find("person", text)] == expected
