from datetime import date

import pytest
from support.dated_scenes import dates_in, days, facet, scene_of, table

from ontoextract.recognizers.dates import find_dates

FORMS = {
    "en": {
        "5 March 2027": "2027-03-05",
        "Friday, March 5th, 2027": "2027-03-05",
        "the 1st of May 2027": "2027-05-01",
        "the first of May, 2027": "2027-05-01",
        "21th Sept. 2027": "2027-09-21",
        "June 14 th, 2027": "2027-06-14",
        "Feburary 3, 2027": "2027-02-03",
        "3 Aug '99": "1999-08-03",
        "Aug 3, 98": "1998-08-03",
        "12-Mar-27": "2027-03-12",
        "11mar97": "1997-03-11",
        "2027-03-05": "2027-03-05",
        "2027/3/5": "2027-03-05",
        "25/03/27": "2027-03-25",
        "3/25/2027": "2027-03-25",
        "05.03.2027": "2027-03-05",
        "Round 1 - 15 March 2027": "2027-03-15",
        "Hall 2 March 15, 2027": "2027-03-15",
        "Panel 3 - Friday 26 March 2027": "2027-03-26",
        "QUILL 2026 March 5, 2027": "2027-03-05",
        "July 9-12, 2027": "2027-07-09..2027-07-12",
        "06/14-17/2027": "2027-06-14..2027-06-17",
        "6/5-7/2027": "2027-06-05..2027-06-07",
        "2027/06/14-17": "2027-06-14..2027-06-17",
        "2027/06/14 - 17 papers": "2027-06-14",
        "Feb. 11(Thu.) ~ Feb 13(Sat.), 2027": "2027-02-11..2027-02-13",
        "Feb. 11(Thu.) ~ 13(Sat.), 2027": "2027-02-11..2027-02-13",
        "June 14/15, 2027": "2027-06-14..2027-06-15",
        "30 June – 2 July 2027": "2027-06-30..2027-07-02",
        "June 30 - 2 July 2027": "2027-06-30..2027-07-02",
        "June 30 and July 1, 2027": "2027-06-30..2027-07-01",
        "from Monday 14 to Thursday 17 June 2027": "2027-06-14..2027-06-17",
        "June 14 (Mon) - 17 (Thu), 2027": "2027-06-14..2027-06-17",
        "December 30 through January 2, 2028": "2027-12-30..2028-01-02",
        "between 3 May and 9 June 2027": "2027-05-03..2027-06-09",
        "February 3,4 2005": "2005-02-03..2005-02-04",
        "14–17 June | 2027": "2027-06-14..2027-06-17",
        "11 & 12 Jun · 2026": "2026-06-11..2026-06-12",
        "2026/April/01 - 2026/June/30": "2026-04-01..2026-06-30",
        "mid-February 2027": "2027-02-15",
        "the end of February 2028": "2028-02-29",
        "March 2027": "2027-03-01..2027-03-31",
        "July to December 2027": "2027-07-01..2027-12-31",
        "9 de julho de 2027": "2027-07-09",
        "30 February 2027": "2027-02-30",
        "June 17-14, 2027": "2027-06-17..2027-06-14",
    },
    "pt": {
        "de 9 a 12 de julho de 2027": "2027-07-09..2027-07-12",
        "2, 3 e 4 de julho de 2027": "2027-07-02..2027-07-04",
        "30 de junho, 1 e 2 de julho de 2027": "2027-06-30..2027-07-02",
        "sexta-feira, 1º de outubro de 2027": "2027-10-01",
        "05/03/2027": "2027-03-05",
        "09 a 12/07/2027": "2027-07-09..2027-07-12",
        "28/06 a 02/07/2027": "2027-06-28..2027-07-02",
        "5/set/2027": "2027-09-05",
        "de 30/11 a 02/12 de 2027": "2027-11-30..2027-12-02",
        "meados de março de 2027": "2027-03-15",
    },
    "es": {
        "del 9 al 12 de julio del 2027": "2027-07-09..2027-07-12",
        "miércoles 3 de setiembre de 2025": "2025-09-03",
        "4 y 5 de nov. de 2027": "2027-11-04..2027-11-05",
        "a finales de abril de 2027": "2027-04-30",
    },
    "fr": {
        "du 9 au 12 juillet 2027": "2027-07-09..2027-07-12",
        "le lundi 1er février 2027": "2027-02-01",
        "du mardi 29 juin au vendredi 2 juil. 2027": "2027-06-29..2027-07-02",
        "mi-août 2027": "2027-08-15",
    },
    "de": {
        "23.–27. September 2027": "2027-09-23..2027-09-27",
        "vom 30. März bis zum 2. April 2027": "2027-03-30..2027-04-02",
        "Freitag, den 5. März 2027": "2027-03-05",
        "9.-12.7.2027": "2027-07-09..2027-07-12",
        "28.06.–02.07.2027": "2027-06-28..2027-07-02",
        "5. 3. 2027": "2027-03-05",
        "Ende Mai 2027": "2027-05-31",
    },
}


@pytest.mark.parametrize(
    ("language", "text", "expected"), [(code, *form) for code, forms in FORMS.items() for form in forms.items()]
)
def test_forms(language, text, expected):
    [found] = dates_in(text, language)
    assert (days(found), found.doubt) == (expected, None)


@pytest.mark.parametrize(
    "text",
    [
        "Use version 1.2.10 or 10.4.2027.1",
        "Ring +44 20-11-27-93 or 555-12-2027",
        "See https://example.org/2027/03/05/ and https://example.org/5-march-2027",
        "Up to 2 may attend, and item 12 may be skipped",
        "Open 24/7, with 1/2 of the seats",
        "It rains in March. 12 people came",
        "The 3D March",
    ],
)
def test_look_alikes_are_no_dates(text):
    assert dates_in(text) == []


def test_span_holds_weekday_time_and_zone():
    scene = scene_of("Send it by Friday, 5 March 2027 at 17:00 (CET), please.")
    [found] = find_dates(scene, {})
    assert scene.page[found] == "Friday, 5 March 2027 at 17:00 (CET)"
    assert found.traits == {"weekday": 1, "timed": 1}


def test_facets_and_traits_of_ranges_and_vague_dates():
    short, long, month = dates_in("<p>A: 1-3 May 2027<p>B: 1 May - 3 June 2027<p>C: May 2027")
    assert (facet(short, "opens"), facet(short, "value"), facet(short, "year")) == ("2027-05-01", "2027-05-03", 2027)
    assert [short.traits, long.traits] == [{"range": 1}, {"range": 1, "long": 1}]
    assert (month.traits, facet(month, "approximate"), facet(month, "opens")) == (
        {"vague": 1, "monthOnly": 1},
        True,
        None,
    )


@pytest.mark.parametrize(
    ("text", "side", "expected"),
    [
        ("15 November", "before", "2026-11-15"),
        ("15 November", "after", "2027-11-15"),
        ("15 November", "around", "2027-11-15"),
        ("14 June", "before", "2027-06-14"),
        ("Sunday 15 November", "around", "2026-11-15"),
        ("30 December - 2 January", "after", "2027-12-30..2028-01-02"),
        ("end of February", "after", "2028-02-29"),
        ("Due: 15/03", "before", "2027-03-15"),
        ("Hall 2 May 23rd", "before", "2027-05-23"),
        ("5 March 12 people came", "before", "2027-03-05"),
    ],
)
def test_missing_year_comes_from_an_anchor(text, side, expected):
    [found] = dates_in(text)
    assert "value" not in found.facets
    anchored = found.unanchored.anchored(date(2027, 6, 14), side)
    assert (days(anchored), anchored.start, anchored.end) == (expected, found.start, found.end)
    assert anchored.traits["yearless"] == 1


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<p>A: 05/03/2027<p>B: 25/03/2027", "2027-03-05"),
        ("<p>A: 05/03/2027<p>B: 05/25/2027", "2027-05-03"),
        ("Monday 05/03/2027", "2027-05-03"),
        ("<p>A: 05/03/2027<p>That is, May 3", "2027-05-03"),
        ("05/03/2027 - 07/03/2027", "2027-03-05..2027-03-07"),
    ],
)
def test_numeric_order_is_settled_by_the_page(body, expected):
    found = dates_in(body)[0]
    assert (days(found), found.doubt) == (expected, None)


def test_unsettled_numeric_order_is_a_doubt():
    [found] = dates_in("Send it by 05/03/2027")
    assert all(part in found.doubt for part in ("05/03/2027", "2027-03-05", "2027-05-03"))


def test_calendar_tile():
    [found] = dates_in("<div>19</div><div>Mar</div><div>2027</div><div>Doors open for everyone</div>")
    assert days(found) == "2027-03-19"


def test_dates_keep_to_their_lines_and_cells():
    assert dates_in("<p>We sit in hall 12<p>March is windy") == []
    found = dates_in(table(["Drafts", "5 March 2027", "9 April 2027"], ["Prints", "6 May 2027", "7 June 2027"]))
    assert list(map(days, found)) == ["2027-03-05", "2027-04-09", "2027-05-06", "2027-06-07"]


def test_a_further_language_needs_only_turtle():
    italian = 'words:rangeLink ex:term "al"@it .'
    [found] = dates_in("dal 9 al 12 luglio 2027", "it", italian)
    assert days(found) == "2027-07-09..2027-07-12"


def test_unknown_declared_language_is_harmless():
    assert list(map(days, dates_in("5 March 2027", "zz"))) == ["2027-03-05"]
