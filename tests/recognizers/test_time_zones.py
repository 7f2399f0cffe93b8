from datetime import date, timedelta

import pytest
from support.dated_scenes import dates_in, facet

from ontoextract.recognizers.dates import parse_zone


def read(body, language="en", more_turtle=""):
    found = dates_in(body, language, more_turtle)[0]
    return facet(found, "offset"), [caveat.kind for caveat in found.caveats]


def cases(table):
    return [(written, offset) for offset, forms in table.items() for written in forms.split("|")]


@pytest.mark.parametrize(
    ("zone", "offset"),
    cases({
        "+03:00": "GMT/UTC+3|UTC / GMT + 3 hrs|UTC (+3)|UTC(+03:00)|GMT: +3|UTC time +3|UTC plus three"
        "|(+3 UTC)|+03:00 GMT|+3h GMT|(3 hours ahead of UTC)|+03|(+0300)|Etc/GMT-3|East African Time"
        "|Arabia Standard Time|Greenwich Mean Time +3|Eastern European Summer Time|Moscow Standard Time"
        "|Eastern European",
        "-04:00": "GMT minus 4|(-4 GMT)|-4 UTC|UTC–04|(four hours behind GMT)|-04:00|(-04:00)|etc/gmt+4"
        "|America/New York|US Eastern Daylight Time|EST/EDT|Venezuela Time|Eastern Daylight Saving Time"
        "|America/Port-au-Prince",
        "-05:00": "Central Time (US and Canada)",
        "+05:45": "UTC+5.75|GMT+5,75|UTC+5.45|UTC+545|UTC+5¾|Nepal Standard Time",
        "+09:30": "UTC +9.5 hours|GMT+9,5|UTC+9.50|UTC+9.30|UTC+9½|UTC+9 1/2|UTC+9h30|Central Australian Standard Time"
        "|Central Standard Time (Australia)",
        "+08:00": "(GMT) +8|(8+ GMT)|GMT 8+"
        "|Central Indonesian Time|Western Australia Time|china standard time|Taiwan Time",
        "+02:00": "Central Africa Time|South African Standard Time|Central European Daylight Time|CET/CEST",
        "+10:00": "EST (Australia)|Eastern Australia Time|Australian Eastern Standard Time",
        "+01:00": "Irish Standard Time|British Summer Time|West Africa Time",
        "+00:00": "UTC±0|GMT time|Etc/UTC|UTC (2 pages)",
        None: "Eastern Atlantis Time|UTC+19",
    }),
)  # fmt: skip
def test_offsets_and_names(zone, offset):
    assert read(f"Drafts: 9 July 2027, 23:59 {zone}") == (offset, [])


@pytest.mark.parametrize(
    ("language", "text", "offset"),
    [
        ("pt", "9 de julho de 2027, 18h (horário padrão do Amazonas)", "-04:00"),
        ("pt", "9 de julho de 2027, 18h, GMT menos 3", "-03:00"),
        ("es", "9 de julio de 2027, 18:00, hora de verano de Europa oriental", "+03:00"),
        ("es", "9 de julio de 2027, 18:00 (hora del centro de México)", "-06:00"),
        ("fr", "9 juillet 2027, 18h, heure de l’Est", "-04:00"),
        ("fr", "9 juillet 2027, 18h, heure d’Afrique de l’Est", "+03:00"),
        ("de", "9. Juli 2027, 18 Uhr osteuropäischer Sommerzeit", "+03:00"),
        ("de", "9. Juli 2027, 18 Uhr mitteleuropäischer Sommerzeit", "+02:00"),
        ("en", "9 July 2027, 9:00 - 11:00 GMT", "+00:00"),
        ("en", "18:00 UTC - 9 July 2027", "+00:00"),
    ],
)
def test_other_languages_and_dashes(language, text, offset):
    assert read(text, language) == (offset, [])


@pytest.mark.parametrize(
    ("zone", "rest", "offset", "kinds"),
    [
        ("CST", "", "-06:00", ["ambiguous-zone"]),
        ("IST", "We meet in Lyon, France.", "+05:30", ["ambiguous-zone"]),
        ("CST", "We meet in Austin, Texas.", "-06:00", []),
        ("CST", "We meet in Tainan, Taiwan.", "+08:00", []),
        ("IST", "We meet in Galway, Ireland.", "+01:00", []),
        ("IST", "We meet in Pune, India.", "+05:30", []),
        ("AST", "We meet in Doha, Qatar.", "+03:00", []),
        ("BST", "We meet in Dhaka, Bangladesh.", "+06:00", ["ambiguous-zone"]),
        ("PST", "We meet in Lyon, France.", "-08:00", []),
        ("PST (Philippine Standard Time)", "", "+08:00", []),
        ("CST (Beijing)", "", "+08:00", []),
        ("CST (Beijing time)", "", "+08:00", []),
        ("CST+8", "", "+08:00", []),
        ("CST", "We meet in Austin, Texas. CST here means UTC+8.", "+08:00", []),
        ("BST", "We use Bangladesh Standard Time throughout.", "+06:00", []),
        ("AoE (UTC-12)", "", "-12:00", []),
        ("AoE (UTC+12)", "", "-12:00", ["conflicting-zones"]),
        ("CEST / 11:00 EDT", "", "+02:00", []),
        ("CEST / 13:00 EDT", "", "+02:00", ["conflicting-zones"]),
        ("", "All dates are AoE. Times are UTC.", "-12:00", ["conflicting-zones"]),
    ],
)
def test_ambiguous_and_conflicting_zones(zone, rest, offset, kinds):
    assert read(f"<p>Drafts: 9 July 2027, 17:00 {zone}<p>{rest}") == (offset, kinds)


def test_a_domain_declares_its_own_zones():
    turtle = """words:timeZone ex:includes <urn:test:ship> . words:utcPlus4 ex:term "harbour time" .
    <urn:test:ship> a ex:Concept ; ex:means "Atlantic/Azores" ; ex:term "ship time" ."""
    assert read("9 January 2027, ship time", more_turtle=turtle) == ("-01:00", [])
    assert read("9 January 2027, harbour time", more_turtle=turtle) == ("+04:00", [])


@pytest.mark.parametrize(
    ("written", "hours"),
    [("aoe", -12), ("UTC-5", -5), ("+05:30", 5.5), ("CET", 1), ("Europe/Lisbon", 1), ("Pacific Time", -7),
     ("horário de Brasília", -3), ("CST (UTC+8)", 8), ("UTC", 0)],
)  # fmt: skip
def test_parse_zone(written, hours):
    assert parse_zone(written, date(2027, 7, 9)).utcoffset(None) == timedelta(hours=hours)


@pytest.mark.parametrize(
    ("written", "cause"),
    [("", "no time zone"), ("Mars/Olympus", "no time zone"), ("UTC+25", "no time zone"), ("CST", "several"),
     ("AoE or UTC", "several")],
)  # fmt: skip
def test_parse_zone_refuses(written, cause):
    with pytest.raises(ValueError, match=cause):
        parse_zone(written, date(2027, 7, 9))
