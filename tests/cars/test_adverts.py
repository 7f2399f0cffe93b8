"""The domain `cars`, on adverts as newspapers and dealers print them."""

import json
from pathlib import Path

import pytest
from support.extracting import extracted, record
from support.running import ontoextract

PAGES = Path(__file__).parent / "pages"
EXAMPLE = Path(__file__).parents[2] / "examples/cars/classifieds.html"
KEYS = ("year", "make", "model", "mileage", "price", "phone")
ADVERTS = {
    EXAMPLE: [
        (1997, "Chevrolet", "Cavalier", 57000, 5700, "555-0142"),
        (1989, "Oldsmobile", "Cutlass", 121000, 950, "(801) 555-0117"),
        (2004, "Toyota", "Camry", 98500, 5450, "555-0188"),
        (2016, "Volkswagen", "Jetta", 64000, 11900, "801-555-0129"),
    ],
    PAGES / "breaks.html": [
        (1994, "Nissan", "Sentra", 99000, 2400, "555-0161"),
        (1990, "Cadillac", "DeVille", 78000, 3750, "555-0162"),
        (1992, "Plymouth", "Voyager", None, 1900, "555-0163"),
    ],
    PAGES / "cards.html": [
        (2019, "Ford", "F-150", 31995, 29995, "(801) 555-0140"),
        (2019, "Ford", "F-150", 58112, 27400, "(801) 555-0140"),
        (2021, "Mercedes-Benz", "C-Class", 22870, None, "(801) 555-0140"),
    ],
    PAGES / "column.txt": [
        (1993, "Ford", "Taurus", 87000, 3200, "555-0111"),
        (1991, "Honda", "Accord", 134000, 2850, "555-0112"),
        (1988, "Mercury", "Grand Marquis", 64000, 1995, "555-0113"),
        (1996, "Dodge", "Ram", None, 8500, "(435) 555-0114"),
    ],
    PAGES / "lines.txt": [
        (2014, "Ford", "Fiesta", 48000, 4250, "07700 900131"),
        (2011, "Vauxhall", "Corsa", 71000, 2100, "01632 960132"),
        (2017, "BMW", "3 Series", 59300, 12995, "020 7946 0133"),
    ],
    PAGES / "paragraphs.txt": [
        (1995, "Pontiac", "Grand Am", 72000, 4300, "555-0121"),
        (2009, "Toyota", "Corolla", 110000, 6500, "801.555.0123"),
        (1967, "Chevrolet", "Chevelle", None, 31500, "555-0124"),
        (1987, "Saab", "900", None, 1200, "555-0126"),
    ],
    PAGES / "sections.html": [
        (1972, "Volkswagen", "Beetle", 91000, 9800, "555-0151"),
        (1957, "Chevrolet", "Bel Air", None, 48000, "555-0152"),
    ],
    PAGES / "single.html": [(2018, "Subaru", "Outback", 67420, 18750, "801-555-0171")],
    PAGES / "table.html": [
        (2008, "Chevrolet", "Impala", 84500, 4850, None),
        (2015, "Mazda", "CX-5", 61200, 14300, None),
        (1999, "Volvo", "S70", 173000, 1999, None),
    ],
}


def values(advert):
    return tuple(advert.get(key) for key in KEYS)


@pytest.mark.parametrize("page", ADVERTS, ids=lambda page: page.name)
def test_each_advert_of_a_page_is_a_record(page):
    assert [values(advert) for advert in extracted(page.read_text(), "cars")["records"]] == ADVERTS[page]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("98 Chev S-10, stock 4500, 45,000 mi, $4,500", (1998, "Chevrolet", "S-10", 45000, 4500, None)),
        ("'02 Ford Ranger #8995 89,950 miles $8,995", (2002, "Ford", "Ranger", 89950, 8995, None)),
        ("Stk# 12995 - 05 Hyundai Elantra - 12,995 mi - $2,995.00", (2005, "Hyundai", "Elantra", 12995, 2995, None)),
        ("CHEVY '86 Blazer, 100K warranty, $2000. 555-0170", (1986, "Chevrolet", "Blazer", None, 2000, "555-0170")),
        ("2003 honda civic, 140k miles, asking 2200 obo", (2003, "Honda", "civic", 140000, 2200, None)),
        ("1999 Mazda 626, 90,000 miles, $1,500", (1999, "Mazda", "626", 90000, 1500, None)),
    ],
)
def test_numbers_that_look_alike_are_told_apart(text, expected):
    assert values(record(text, "cars")) == expected


def test_features_have_their_usual_names_and_a_missing_one_is_left_out():
    advert = record("'97 Ford Escort, 5 spd, PS, snrf, no A/C, $900", "cars")
    assert advert["features"] == ["manual", "power steering", "sunroof"]


def test_a_page_that_sells_no_car_is_junk():
    result = extracted("Henry Ford built the Model T from 1908. A ticket to the museum is $12.", "cars")
    assert (result["kind"], result["records"]) == ("junk", [])


def test_the_examples_in_the_turtle_hold():
    assert ontoextract("domain", "check", "cars").returncode == 0


def test_adverts_are_stored_queried_and_exported(tmp_path):
    again = tmp_path / "next-week.txt"
    again.write_text("'97 Chevy Cavalier, 57,000 mi, A/C, $5,700. 555-0142")
    options = ("--store", tmp_path / "store", "--domain", "cars")
    assert ontoextract("ingest", EXAMPLE, PAGES / "cards.html", again, *options).returncode == 0
    rows = ontoextract("query", "adverts", "--format", "csv", *options).stdout.splitlines()
    assert rows[1] == "1989,Oldsmobile,Cutlass,121000,950,(801) 555-0117"
    exported = [json.loads(line) for line in ontoextract("export", "--format", "jsonl", *options).stdout.splitlines()]
    assert sorted(map(values, exported)) == sorted(ADVERTS[EXAMPLE] + ADVERTS[PAGES / "cards.html"])
