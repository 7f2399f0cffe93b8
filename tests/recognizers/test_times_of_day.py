import pytest
from support.dated_scenes import dates_in, facet, scene_of, table

from ontoextract.recognizers.dates import find_dates, find_times


def instants(body, language="en"):
    return [facet(found, "instant") for found in dates_in(body, language)]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "5 March 2027, 23:59 AoE", "2027-03-05T23:59:00-12:00"),
        ("en", "5 March 2027 (A.o.E.)", "2027-03-05T23:59:59-12:00"),
        ("en", "March 5, 2027 11:59 p.m., anywhere-on-earth", "2027-03-05T23:59:00-12:00"),
        ("en", "5pm PST on July 5, 2027", "2027-07-05T17:00:00-08:00"),
        ("en", "July 5, 2027 at 5 PM Pacific Time", "2027-07-05T17:00:00-07:00"),
        ("en", "March 5, 2027 - 5pm PT", "2027-03-05T17:00:00-08:00"),
        ("en", "July 5, 2027, noon Toronto time", "2027-07-05T12:00:00-04:00"),
        ("en", "5 July 2027, 9:00 Japan time", "2027-07-05T09:00:00+09:00"),
        ("en", "5 July 2027 23.59 Europe/Lisbon", "2027-07-05T23:59:00+01:00"),
        ("en", "5 March 2027, midnight UTC−3", "2027-03-05T23:59:59-03:00"),
        ("en", "5 March 2027, 12:00 midnight GMT+5:30", "2027-03-05T23:59:59+05:30"),
        ("en", "5 March 2027 24:00 CST (UTC+8)", "2027-03-05T23:59:59+08:00"),
        ("en", "June 15, 11:59 PM EST, 2027", "2027-06-15T23:59:00-05:00"),
        ("en", "5 March 2027, 17:00 CET / 11:00 EST", "2027-03-05T17:00:00+01:00"),
        ("en", "5 March 2027 23:59 AoE (6 March 2027 11:59 UTC)", "2027-03-05T23:59:00-12:00"),
        ("en", "1-5 March 2027 AoE", "2027-03-05T23:59:59-12:00"),
        ("en", "Drafts (18:00 UTC) are wanted by 5 March 2027", "2027-03-05T18:00:00+00:00"),
        ("en", "2027-03-05T10:30:00-03:00", "2027-03-05T10:30:00-03:00"),
        ("en", "2027-03-05T10:30:00.000Z", "2027-03-05T10:30:00+00:00"),
        ("pt", "05/03/2027 às 23h59 (horário de Brasília)", "2027-03-05T23:59:00-03:00"),
        ("pt", "5 de janeiro de 2018, 18h, horário de Brasília", "2018-01-05T18:00:00-02:00"),
        ("es", "5 de julio de 2027 a las 14:00, hora de Bogotá", "2027-07-05T14:00:00-05:00"),
        ("fr", "5 juillet 2027 à minuit, heure de Paris", "2027-07-05T23:59:59+02:00"),
        ("de", "5. Juli 2027 um 12.30 Uhr MESZ", "2027-07-05T12:30:00+02:00"),
    ],
)
def test_instants(language, text, expected):
    assert instants(text, language) == [expected]


def test_hour_is_marked_where_it_was_inferred():
    inferred, stated = dates_in("<p>A: 5 March 2027 AoE<p>B: 6 March 2027 8:00 AoE")
    assert [facet(inferred, name) for name in ("timeInferred", "time", "zone")] == [True, None, "AoE"]
    assert [facet(stated, name) for name in ("timeInferred", "time", "offset")] == [None, "08:00:00", "-12:00"]


@pytest.mark.parametrize(
    "body",
    [
        "5 March 2027, 17:00",
        "5 March 2027 in Bozeman, MT",
        "5 March 2027 Pacific Grove",
        "5 March 2027, Reading time: short",
        "<p>Drafts: 5 March 2027<p>Our servers keep their logs in UTC for the sake of simplicity.",
        "<p>Drafts: 5 March 2027 AoE<p>Prints: 9 April 2027",
    ],
)
def test_no_zone_is_assumed(body):
    assert instants(body)[-1] is None


@pytest.mark.parametrize(
    "body",
    [
        "<p>Drafts: 5 March 2027<p>Much else.<p>Note that all dates end at 18:00 UTC.",
        "<h2>Key dates (18:00 UTC)</h2><p>Drafts: 5 March 2027",
        "<p>Drafts: 5 March 2027<p>(18:00 UTC)",
        "<p>Time: 18:00 UTC<p>Drafts: 5 March 2027",
        "<p>Drafts: 5 March 2027, 18:00<p>Times are in UTC.",
        table(["Drafts", "5 March 2027"], header=["What", "Day on which it is due here (18:00 UTC)"]),
        table(["Drafts", "5 March 2027", "18:00 UTC"]),
    ],
)
def test_distant_clocks(body):
    assert instants(body) == ["2027-03-05T18:00:00+00:00"]


def test_own_zone_wins_and_takes_no_foreign_hour():
    body = "<p>All dates: 18:00 UTC.<p>Drafts: 5 March 2027 AoE"
    assert instants(body) == ["2027-03-05T23:59:59-12:00"]


def test_nearest_default_wins():
    filler = "<p>" + "More on this follows. " * 9
    body = f"<p>All dates are AoE.<p>Drafts: 5 March 2027{filler}<p>All dates are UTC.<p>Prints: 9 April 2027"
    assert instants(body) == ["2027-03-05T23:59:59-12:00", "2027-04-09T23:59:59+00:00"]


def test_defaults_need_their_arguments():
    [found] = find_dates(scene_of("<p>Drafts: 5 March 2027<p>All dates are AoE."), {})
    assert "zone" not in found.facets


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tea at 4:15 PM", ("16:15", None)),
        ("Tea at 12 a.m.", ("00:00", None)),
        ("Tea at 12 noon", ("12:00", None)),
        ("Tea 3-5pm", ("15:00", "17:00")),
        ("Tea 11:30 - 1:00 pm", ("11:30", "13:00")),
        ("Tea from 14h to 15h30", ("14:00", "15:30")),
        ("Tea on March 3 - 5pm", ("17:00", None)),
    ],
)
def test_times_alone(text, expected):
    [found] = find_times(scene_of(text), {})
    assert (facet(found, "value"), facet(found, "end")) == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        *(("en", f"9 July 2027{form}", "17:00") for form in (
            " 1700 CET", " at 1700hrs", ", 1700 hours (CET)", ", 1700Z", " at 17 CET", ", 17 00 UTC", ", 17-00 MSK",
            " at 1700", ", 5p ET", " at five p.m.", ", 5 o'clock in the afternoon", " at five in the evening",
            ", 5:00 (afternoon)", ", 500pm",
        )),
        ("en", "9 July 2027, one minute before midnight", "23:59"),
        ("en", "9 July 2027, 2000 UTC", "20:00"),
        ("en", "July 9, 2027, 1159 PM EST", "23:59"),
        ("en", "2359 AoE on 9 July 2027", "23:59"),
        ("en", "9 July 2027, 11:30 at night", "23:30"),
        ("en", "9 July 2027, 2:00 at night", "02:00"),
        ("en", "9 July 2027, half past six in the evening", "18:30"),
        ("es", "9 de julio de 2027 a las 12 de la noche", "23:59"),
        ("es", "9 de julio de 2027 a las cinco y media de la tarde", "17:30"),
        ("pt", "9 de julho de 2027, às 11h59 da noite", "23:59"),
        ("pt", "9 de julho de 2027, às 8 horas da manhã", "08:00"),
        ("fr", "9 juillet 2027 à 5 heures de l’après-midi", "17:00"),
        ("fr", "9 juillet 2027 à 23 h 59 (heure de Paris)", "23:59"),
        ("de", "9. Juli 2027, 8 Uhr abends", "20:00"),
        ("de", "9. Juli 2027, abends um 8 Uhr", "20:00"),
        ("en", "9 July 2030 UTC", None),
        ("en", "July 9, 2030 AoE", None),
        ("en", "July 9 AoE", None),
        ("en", "July 9 in the evening", None),
        ("en", "9 July 2027 at 1600 Harbour Road", None),
    ],
)  # fmt: skip
def test_hours_without_a_colon_or_with_a_part_of_the_day(language, text, expected):
    [found] = dates_in(text, language)
    assert (facet(found, "time") or "")[:5] == (expected or "")


@pytest.mark.parametrize(
    "revised",
    [
        "<s>noon CET</s> 18:00 UTC",
        "18:00 UTC <s>noon CET</s>",
        "<s>9:00</s> 18:00 UTC",
        "18:00 <s>CET</s> UTC",
        "<s>9:00 CET</s><br>18:00 UTC",
        "9:00 CET → 18:00 UTC",
        "9:00 UTC, extended to 18:00",
        "9:00 CET (now 18:00 UTC)",
        "18:00 UTC (was 9:00 CET)",
        "no longer 9:00 CET but 18:00 UTC",
        "changed from 9:00 to 18:00 UTC",
        "18:00<p><s>All dates are AoE.</s><p>All dates are UTC.",
    ],
)
def test_revised_times(revised):
    [found] = dates_in(f"<p>Drafts: 5 March 2027, {revised}")
    assert (facet(found, "instant"), found.caveats) == ("2027-03-05T18:00:00+00:00", ())


@pytest.mark.parametrize(
    ("marked", "note"),
    [
        ("Drafts: 5 March 2027†", "<p>† The portal shuts for good at 18:00 UTC sharp."),
        ("Drafts<sup>3</sup>: 5 March 2027", "<p><sup>3</sup> At 18:00 UTC"),
        ("Drafts*: 5 March 2027", "<p>* 18:00 UTC"),
        ("Drafts: 5 March 2027 (**)", "<p>* 9:00 CET<p>(**) 18:00 UTC"),
        ("Drafts: 5 March 2027 [2]", "<p>[1] 9:00 CET<p>[2] 18:00 UTC"),
        ("Drafts: 5 March 2027¹", "<p><sup>1</sup> 18:00 UTC"),
        ("Drafts: 5 March 2027ᵃ", "<p><sup>a</sup>Until 18:00 UTC"),
        ("Drafts: 5 March 2027<a href='#n2'>²</a>", "<ol><li>On paper.<li id=n2>18:00 UTC</ol>"),
    ],
)
def test_a_footnote_serves_the_marked_date_alone(marked, note):
    body = f"<p>{marked}<p>Prints: 9 April 2027<p>Use the portal.{note}"
    assert instants(body) == ["2027-03-05T18:00:00+00:00", None]
