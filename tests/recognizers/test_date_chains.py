from datetime import date

import pytest
from support.dated_scenes import dates_in, days, facet, table


@pytest.mark.parametrize(
    ("language", "body", "in_force", "replaced"),
    [
        ("en", "<del>5 March</del> <s>12 March</s> 19 March 2027", "2027-03-19", ["2027-03-05", "2027-03-12"]),
        ("en", "March <s>5</s> 12, 2027", "2027-03-12", ["2027-03-05"]),
        ("en", "<s>March 5</s> March 12, 2027", "2027-03-12", ["2027-03-05"]),
        ("en", "<s>5</s> 12 March 2027", "2027-03-12", ["2027-03-05"]),
        ("en", "<s>5-7</s> 12-14 March 2027", "2027-03-12..2027-03-14", ["2027-03-07"]),
        ("en", "<s>12 March 2027</s> 5 March 2027", "2027-03-05", ["2027-03-12"]),
        ("en", "<s>20 December</s> 8 January 2027", "2027-01-08", ["2026-12-20"]),
        ("en", "<s>5 March 2027</s> - 12 March 2027", "2027-03-12", ["2027-03-05"]),
        ("en", "Feb 25, 2019 (Extended to Mar 1, 2019)", "2019-03-01", ["2019-02-25"]),
        ("en", "12 March 2027 (was 5 March)", "2027-03-12", ["2027-03-05"]),
        ("en", "5 March 2027 (was 12 March)", "2027-03-05", ["2027-03-12"]),
        ("en", "It was extended from 5 March to 12 March 2027", "2027-03-12", ["2027-03-05"]),
        ("en", "It was extended from 5 to 12 March 2027", "2027-03-12", ["2027-03-05"]),
        ("en", "5 March 2027 -> 12 March 2027", "2027-03-12", ["2027-03-05"]),
        ("en", "<p>Drafts: <s>5 March 2027</s><p>12 March 2027 (extended)", "2027-03-12", ["2027-03-05"]),
        ("en", table(["Drafts", "<s>5 March 2027</s>", "12 March 2027"]), "2027-03-12", ["2027-03-05"]),
        ("pt", "18/08/2018 01/09/2018", "2018-09-01", ["2018-08-18"]),
        ("pt", "05/03/2027, prorrogada até 12/03/2027", "2027-03-12", ["2027-03-05"]),
        ("pt", "adiado de 5 de março para 12 de março de 2027", "2027-03-12", ["2027-03-05"]),
        ("es", "5 de marzo de 2027, ampliado hasta el 12 de marzo", "2027-03-12", ["2027-03-05"]),
        ("fr", "5 mars 2027, reportée au 12 mars 2027", "2027-03-12", ["2027-03-05"]),
        ("de", "5. März 2027, verlängert bis 12. März 2027", "2027-03-12", ["2027-03-05"]),
    ],
)
def test_revisions_collapse(language, body, in_force, replaced):
    [found] = dates_in(body, language)
    assert (days(found), facet(found, "replaces")) == (in_force, replaced)
    assert "revised" in found.traits
    assert "struck" not in found.traits


@pytest.mark.parametrize(
    "body",
    [
        "5 March 2027 and 12 March 2027",
        "Drafts 5 March 2027, prints 12 March 2027",
        "Drafts by 5 March 2027. 12 March 2027: prints",
        "Drafts: 5 March 2027 New prints: 12 March 2027",
        "<p>Drafts: <s>5 March 2027</s><p>Prints: 12 March 2027",
        "<p>Drafts: 5 March 2027<p>12 March 2027",
        table(["Drafts", "<s>5 March 2027</s>", "12 March 2027"], header=["What", "Spring", "Summer"]),
    ],
)
def test_separate_dates_stay_apart(body):
    assert list(map(days, dates_in(body))) == ["2027-03-05", "2027-03-12"]


def test_last_holds_when_all_are_struck():
    [found] = dates_in("<s>5 March 2027</s> <s>12 March 2027</s>")
    assert (days(found), found.traits) == ("2027-03-12", {"struck": 1, "revised": 1, "opensLine": 1})


def test_new_date_keeps_the_old_clock():
    [found] = dates_in("<s>5 March 2027, 17:00 CET</s> 12 March")
    assert facet(found, "instant") == "2027-03-12T17:00:00+01:00"


def test_replaced_dates_are_anchored_too():
    [found] = dates_in("<s>20 December</s> 8 January")
    anchored = found.unanchored.anchored(date(2027, 6, 1), "before")
    assert (days(anchored), facet(anchored, "replaces")) == ("2027-01-08", ["2026-12-20"])
