"""The ontology's competency questions, asked of examples/."""

import pytest
from support.quill_site import Keeper
from support.readings import science

from ontoextract.domain.folders import SHIPPED

OCEAN = "Knowledge graphs of coastal observations"
ANSWERS = [
    (
        "events",
        [],
        "acronym city",
        [("SSCI", "Split"), ("KELP", "Bergen"), ("TIDE", "Bergen"), ("SBMaré", "Recife"), (None, None)],
    ),
    ("upcoming-deadlines", ["from=2027-05-29"], "date acronym", [("2027-05-31", "SBMaré"), ("2027-06-04", "KELP")]),
    ("by-topic", ["topic=GAZETTEER"], "acronym topics", [("KELP", "historical gazetteers")]),
    ("by-country", ["country=no"], "acronym", [("KELP",), ("TIDE",)]),
    ("by-dates", ["from=2027-07-09", "until=2027-09-05"], "acronym attendance", [("SSCI", "Hybrid")]),
    ("by-dates", ["from=2027-09-07"], "acronym", [("TIDE",), ("SBMaré",)]),
    ("by-area", ["area=computação"], "acronym", [("KELP",), ("TIDE",), ("SBMaré",)]),
    ("by-area", ["area=Earth and environmental sciences"], "acronym topics", [("TIDE", OCEAN)]),
    ("by-area", ["area=humanities"], "acronym", []),
    ("sources", [], "state cause", [("read", None)] * len(list((SHIPPED / "examples" / "pages").iterdir()))),
    ("near", ["town=Stavanger", "km=200"], "acronym city", [("KELP", "Bergen"), ("TIDE", "Bergen")]),
    ("by-host", ["host=tide"], "acronym due", [("KELP", "2027-06-04")]),
    (
        "by-person",
        ["name=solvang"],
        "event role affiliation",
        [("TIDE", "Programme chairs", "Fjord Institute of Technology")],
    ),
    ("by-person", ["name=Haddadi"], "event role", [("Special Issue on Provenance in Ocean Science", "Guest editors")]),
    ("committee", ["acronym=tide"], "name", [("Ingrid Solvang",), ("Kwame Adjetey",)]),
    ("top-chairs", [], "name events chaired", [("Ingrid Solvang", 1, "TIDE 2027"), ("Kwame Adjetey", 1, "TIDE 2027")]),
    ("by-country-and-year", [], "country year events", [("BR", 2027, 1), ("HR", 2027, 1), ("NO", 2027, 2)]),
    ("series-history", ["acronym=tide"], "year edition city committee", [(2027, 12, "Bergen", 2)]),
    ("editions", ["acronym=tide"], "year edition city", [(2027, 12, "Bergen")]),
    (
        "extended-deadlines",
        [],
        "acronym was date",
        [
            ("TIDE", "2027-03-19", "2027-03-26"),
            ("SSCI", "2027-04-01", "2027-04-15"),
            ("SBMaré", "2027-05-17", "2027-05-31"),
        ],
    ),
]
AMONG_THE_ANSWERS = [
    ("areas", [], "area events", [("Computing", 3), ("Data management", 2), ("Ocean science", 1)]),
    ("areas", ["lang=pt"], "area events", [("Computação", 3), ("Oceanografia", 1)]),
    ("institutions", [], "name events people chairs", [("Fjord Institute of Technology", 1, 1, 1)]),
    ("review-time", [], "acronym days", [("TIDE", 49)]),
    ("evidence", ["acronym=tide"], "property value", [("startDate", "2027-09-06"), ("venue", "University of Bergen")]),
]


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    keeper = Keeper(tmp_path_factory.mktemp("examples"))
    keeper("ingest", SHIPPED / "examples" / "pages", "--workers", 1)
    return keeper


def ask(keeper, name, parameters, columns):
    rows = keeper.lines("query", name, *(word for pair in parameters for word in ("--param", pair)))
    return [tuple(row[column] for column in columns.split()) for row in rows]


@pytest.mark.parametrize(("name", "parameters", "columns", "expected"), ANSWERS)
def test_answers(examples, name, parameters, columns, expected):
    assert ask(examples, name, parameters, columns) == expected


@pytest.mark.parametrize(("name", "parameters", "columns", "expected"), AMONG_THE_ANSWERS)
def test_long_answers(examples, name, parameters, columns, expected):
    assert [row for row in ask(examples, name, parameters, columns) if row in expected] == expected


def test_every_stored_query_is_asked():
    assert {path.stem for path in science().folders.query_files()} == {case[0] for case in ANSWERS + AMONG_THE_ANSWERS}
