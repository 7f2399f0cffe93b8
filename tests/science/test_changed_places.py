"""Places that are easily mistaken, events that move, go online or are called off, and misleading markup."""

import json

import pytest
from support.extracting import call, extracted, record

DAYS = "7–10 September 2027"
DUE = "<p>We invite papers on tides.<p>Papers due: 12 February 2027"


def page(banner, body=""):
    return call(f"<p>{body}</p>{DUE}", f"<p>{banner}</p>")


def place(banner, body=""):
    event = record(page(banner, body))
    return event.get("city"), event.get("country")


@pytest.mark.parametrize(
    ("written", "city", "country"),
    [
        ("Kiawah Island, SC, USA", "Kiawah Island", "US"),
        ("Mackinac Island, Michigan", "Mackinac Island", "US"),
        ("Heron Island, Queensland, Australia", "Heron Island", "AU"),
        ("Phillip Island, Victoria, Australia", "Phillip Island", "AU"),
        ("Vancouver Island, Canada", "Vancouver Island", "CA"),
        ("Magnetic Island, QLD", "Magnetic Island", "AU"),
        ("Waiheke Island, New Zealand", "Waiheke Island", "NZ"),
        ("Reykjavík, Island", "Reykjavík", "IS"),
        ("Lake Lanier, Georgia, USA", "Lake Lanier", "US"),
        ("Batumi, Georgia", "Batumi", "GE"),
        ("Argonne, Illinois USA", "Argonne", "US"),
        ("Jardim Paulista, São Paulo - SP", "São Paulo", "BR"),
        ("Frascati near Rome, Italy", "Frascati", "IT"),
        ("Frascati, close to Rome", "Frascati", "IT"),
        ("Frascati, Italy (near Rome)", "Frascati", "IT"),
        ("Sintra, 25 km west of Lisbon, Portugal", "Sintra", "PT"),
        ("Hinxton (just outside Cambridge), UK", "Hinxton", "GB"),
        ("Tutzing, a lakeside town near Munich, Germany", "Tutzing", "DE"),
        ("Bergen, Norway and online", "Bergen", "NO"),
        ("Bergen, Norway (venue to be announced)", "Bergen", "NO"),
        ("Bergen, Norway → Turku, Finland", "Turku", "FI"),
        ("<s>Oslo, Norway</s> Turku, Finland", "Turku", "FI"),
        ("Turku, Finland (originally Oslo, Norway)", "Turku", "FI"),
    ],
)
def test_the_place_in_a_banner(written, city, country):
    assert place(f"{DAYS}, {written}") == (city, country)


@pytest.mark.parametrize(
    ("body", "country", "is_reported"),
    [("Fly to Tbilisi.", "GE", False), ("Fly to Atlanta.", "US", False), ("", "US", True)],
)
def test_the_page_tells_which_georgia_or_a_problem_says_that_it_does_not(body, country, is_reported):
    result = extracted(page(f"{DAYS}, Lopota Lake, Georgia", body))
    assert result["records"][0]["country"] == country
    assert any("GE or US" in problem["message"] for problem in result["problems"]) == is_reported


def test_a_choice_of_towns_is_reported():
    result = extracted(page(f"{DAYS}, Bergen or Oslo, Norway"))
    assert "city" not in result["records"][0]
    assert any("names two places" in problem["message"] for problem in result["problems"])


@pytest.mark.parametrize("banner", [DAYS, f"{DAYS}, Oslo, Norway"])
@pytest.mark.parametrize(
    "news",
    [
        "The conference has been relocated from Oslo to Turku, Finland.",
        "TIDE 2027 will be held in Turku, Finland, instead of Oslo, Norway.",
        "Originally planned for Oslo, Norway, the conference will now be held in Turku, Finland.",
        "The conference will not take place in Oslo but in Turku.",
        "New venue: Turku, Finland",
        "The venue has changed to Turku, Finland.",
        "A conferência foi transferida de Oslo para Turku, e as datas do evento não mudam.",
        "La conférence est déplacée de Oslo à Turku, et les dates sont les mêmes pour tous.",
        "Die Tagung wurde von Oslo nach Turku verlegt, und die Termine sind für alle gleich.",
    ],
)
def test_an_event_that_moved_is_at_its_new_place(banner, news):
    event = record(page(banner, news))
    assert (event.get("city"), event.get("country"), event.get("status")) == ("Turku", "FI", None)


@pytest.mark.parametrize(
    ("banner", "body"),
    [
        (f"{DAYS}<br><s>Oslo, Norway</s> Virtual", ""),
        (f"{DAYS}, online (originally Oslo, Norway)", ""),
        (f"{DAYS}, online (was: Oslo, Norway)", ""),
        (f"{DAYS}, Oslo, Norway", "Owing to travel restrictions, the conference has moved online."),
        (f"{DAYS}, Oslo, Norway", "The conference will be held online instead of in Oslo."),
        (DAYS, "The conference was to be held in Oslo, Norway, and will now take place on Zoom."),
        (DAYS, "TIDE 2027 will not take place in Oslo, but online."),
        (f"{DAYS}, on Zoom, 9:00–13:00 New York time", ""),
        (f"{DAYS}, virtual (Europe/Paris)", ""),
        (f"{DAYS}<br>Online, CEST (Amsterdam)", ""),
        (f"{DAYS}, online", "All times are given for London, UK."),
        (f"{DAYS}, online, organised by Leiden University, the Netherlands", ""),
        (f"{DAYS}<br>Online, hosted by the University of Oslo, Norway", ""),
        (DAYS, "The conference will be held online by the University of Oslo, Norway."),
        (f"{DAYS}<br>Format: online", "Tide Society<br>3 Quay Road<br>Bristol, United Kingdom"),
        (f"{DAYS}<br>Venue: Zoom", "Secretariat: Kaigata 3, 5003 Bergen, Norway"),
    ],
)
def test_an_online_event_has_no_place(banner, body):
    event = record(page(banner, body))
    assert [event.get(key) for key in ("city", "country", "status", "attendanceMode")] == [None, None, None, "online"]


@pytest.mark.parametrize(
    ("banner", "body"),
    [
        (f"{DAYS}<br>Location: TBA", "TIDE 2026 was held in Oslo, Norway."),
        (f"{DAYS}, location TBD (candidates: Oslo, Norway; Turku, Finland)", ""),
        (DAYS, "The venue has not yet been decided. Bids have come from Oslo, Norway and from Turku, Finland."),
        (DAYS, "The host city will be announced in spring. The last meeting took place in Oslo, Norway."),
        (f"{DAYS}, place to be confirmed, probably Oslo, Norway", ""),
    ],
)
def test_an_undecided_place_is_not_filled_with_another(banner, body):
    assert place(banner, body) == (None, None)


@pytest.mark.parametrize(
    ("news", "status"),
    [
        ("The conference will not go ahead.", "cancelled"),
        ("Sadly, this year's event won't be held.", "cancelled"),
        ("We have decided to cancel TIDE 2027.", "cancelled"),
        ("We had no choice but to call off TIDE 2027, with regret.", "cancelled"),
        ("There will be no TIDE 2027.", "cancelled"),
        ("We regret to announce the cancellation of the conference.", "cancelled"),
        ("The organisers have decided not to hold the conference this year.", "cancelled"),
        ("O TIDE 2027 não será realizado, e as taxas de todos os autores serão devolvidas.", "cancelled"),
        ("TIDE 2027 no se celebrará, y las cuotas de los autores se devolverán.", "cancelled"),
        ("TIDE 2027 n'aura pas lieu, et les frais des auteurs sont remboursés.", "cancelled"),
        ("Die TIDE 2027 findet leider nicht statt, und wir erstatten die Gebühren.", "cancelled"),
        ("We have decided to postpone the conference.", "postponed"),
        ("TIDE 2027 will not take place in September. The conference is postponed.", "postponed"),
        ("The conference dinner will not take place.", None),
        ("The conference will not be held in person.", None),
        ("To cancel your conference registration, write to us.", None),
        ("There will be no parallel sessions at the conference.", None),
        ("There will be no printed programme at the conference.", None),
        ("In case of cancellation of the conference, fees are returned.", None),
    ],
)
def test_status(news, status):
    assert record(page(f"{DAYS}, Bergen, Norway", news)).get("status") == status


def with_markup(banner, **event):
    return record(
        page(banner) + f'<script type="application/ld+json">{json.dumps({"@type": "Event", **event})}</script>'
    )


@pytest.mark.parametrize(
    ("banner", "start", "end", "last"),
    [
        ("7 September 2027", "2027-09-07T00:00:00-04:00", "2027-09-08T00:00:00-04:00", "2027-09-07"),
        ("7 September 2027, Bergen<p>We invite papers", "2027-09-07T00:00", "2027-09-08T00:00", "2027-09-07"),
        ("7 September 2027", "2027-09-07", "2027-09-08", "2027-09-07"),
        ("7 September 2027", "2027-09-06T22:00:00Z", "2027-09-07T22:00:00Z", "2027-09-07"),
        (DAYS, "2027-09-07T00:00", "2027-09-11T00:00", "2027-09-10"),
        (DAYS, "2027-09-07T00:00", "2027-09-10T00:00", "2027-09-10"),
        ("Bergen", "2027-09-07", "2027-09-10", "2027-09-10"),
    ],
)
def test_the_days_shown_outrank_markup_that_is_a_day_out(banner, start, end, last):
    event = with_markup(banner, name="TIDE 2027", startDate=start, endDate=end)
    assert (event["startDate"], event["endDate"]) == ("2027-09-07", last)


@pytest.mark.parametrize(
    ("name", "is_own"),
    [
        ("TIDE 2027", True),
        ("Ninth Conference on Tidal Data Engineering", True),
        ("Alumni evening", False),
        ("Conference on Medieval Trade", False),
        ("TIDE 2026", False),
        ("TIDE 2027 welcome reception", False),
    ],
)
def test_markup_counts_only_for_the_event_that_it_names(name, is_own):
    event = with_markup("Welcome", name=name, startDate="2027-09-07", location={"address": "Turku, Finland"})
    assert (event.get("startDate"), event.get("city")) == (("2027-09-07", "Turku") if is_own else (None, None))
