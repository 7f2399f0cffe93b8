"""What an event is called, when and where it is, and which pages announce none."""

import json

import pytest
from support.extracting import call, document, extracted, record

from ontoextract.page.page_reader import read_page

PAGES = {
    "pt": """<h1>IX Simpósio de Dados de Maré (SDM 2027)</h1><p>7 a 10 de setembro de 2027, Natal-RN
        <h2>Chamada de trabalhos</h2>
        <p>O prazo para o envio dos artigos é 12/02/2027.<p>Divulgação dos resultados: 9 de abril
        <p>Versão final: 14/05/27""",
    "es": """<h1>IX Simposio de Datos de Mareas (SDM 2027)</h1><p>Del 7 al 10 de septiembre de 2027, Cádiz, España
        <h2>Llamada a trabajos</h2><p>Fecha límite para el envío de los trabajos: 12 de febrero
        <p>Notificación a los autores: 9 de abril<p>Versión definitiva: 14 de mayo""",
    "fr": """<h1>9e Symposium sur les Données de Marée (SDM 2027)</h1><p>Du 7 au 10 septembre 2027, Brest, France
        <h2>Appel à communications</h2><p>Date limite pour la soumission des articles : 12 février
        <p>Réponse aux auteurs : 9 avril<p>Remise des versions définitives : 14 mai""",
    "de": """<h1>9. Symposium für Daten der Meere (SDM 2027)</h1><p>7. bis 10. September 2027, Kiel
        <h2>Aufruf zur Einreichung</h2>
        <p>Frist für die Beiträge: 12.02.2027<p>Benachrichtigung der Autoren: 9. April
        <p>Abgabe der Endfassung: 14. Mai""",
}


@pytest.mark.parametrize(("language", "country"), [("pt", "BR"), ("es", "ES"), ("fr", "FR"), ("de", "DE")])
def test_languages(language, country):
    result = extracted(PAGES[language])
    wanted = {
        "type": "Symposium", "acronym": "SDM", "editionNumber": 9, "startDate": "2027-09-07", "endDate": "2027-09-10",
        "country": country, "submissionDeadline": "2027-02-12", "notificationDate": "2027-04-09",
        "cameraReadyDate": "2027-05-14",
    }  # fmt: skip
    assert (result["lang"], {key: result["records"][0].get(key) for key in wanted}) == (language, wanted)


@pytest.mark.parametrize(
    ("written", "start", "end"),
    [
        ("September 29 - October 2, 2027", "2027-09-29", "2027-10-02"),
        ("31 December 2027 to 2 January 2028", "2027-12-31", "2028-01-02"),
        ("Tuesday 21st and Wednesday 22nd of Sept.", "2027-09-21", "2027-09-22"),
        ("Friday, 10 September 2027", "2027-09-10", "2027-09-10"),
    ],
)
def test_days(written, start, end):
    event = record(call("<p>Papers due: 12 February 2027", banner=f"<p>Bergen, Norway, {written}"))
    assert (event["startDate"], event["endDate"]) == (start, end)


def test_a_postponed_event_has_its_new_days():
    event = record(call("<p>The conference has been postponed to 6-9 December 2027."))
    assert (event["status"], event["startDate"]) == ("postponed", "2027-12-06")


def test_an_event_is_not_its_own_host():
    event = record(call("<p>We invite proposals for workshops to be held in conjunction with TIDE 2027."))
    assert (event["acronym"], event.get("partOf")) == ("TIDE", None)


def test_past_editions_and_the_committee_s_towns_are_not_the_event_s():
    event = record(
        call(
            "<p>TIDE 2026 took place in Halifax, Canada, on 8-11 September 2026. This year the conference will be held "
            "in Bergen on 7-10 September.<h3>Committee</h3><p>Ana Reis, Porto, Portugal",
            banner="",
        )
    )
    assert (event["city"], event["country"], event["startDate"]) == ("Bergen", "NO", "2027-09-07")


@pytest.mark.parametrize(
    "host",
    [
        "In conjunction with the 9th Conference on Tidal Data Engineering (TIDE 2027), 7-10 September 2027, Bergen",
        "A satellite event of TIDE 2027 (September 7-10) in Bergen",
    ],
)
def test_a_workshop_beside_its_host(host):
    event = record(
        f"<h1>Workshop on Buoy Telemetry (WBT 2027)</h1><p>{host}<h2>Important dates</h2>"
        "<p>Papers due: 4 June 2027<p>Workshop: 8 September 2027"
    )
    assert [event[key] for key in ("type", "name", "acronym", "partOf", "startDate", "endDate")] == [
        "Workshop", "Workshop on Buoy Telemetry", "WBT", "TIDE", "2027-09-08", "2027-09-08",
    ]  # fmt: skip


MARKUP = {
    "JSON-LD": '<script type="application/ld+json">{"oops"</script><script type="application/ld+json">'
    + json.dumps(
        {"@context": "https://context.invalid/", "@type": "Event", "startDate": "2027-09-07", "endDate": "2027-09-10"}
    )
    + "</script>",
    "microdata": '<div itemscope itemtype="https://schema.org/Event"><meta itemprop="startDate" content="2027-09-07">'
    '<meta itemprop="endDate" content="2027-09-10"></div>',
    "RDFa": '<div vocab="https://schema.org/" typeof="Event"><meta property="startDate" content="2027-09-07">'
    '<meta property="endDate" content="2027-09-10"></div>',
}


@pytest.mark.parametrize("markup", MARKUP)
def test_embedded_markup_is_evidence(markup):
    event = record(call(f"{MARKUP[markup]}<p>Papers due: 12 February 2027", banner=""))
    assert (event["startDate"], event["endDate"], event["submissionDeadline"]) == (
        "2027-09-07",
        "2027-09-10",
        "2027-02-12",
    )


def test_every_quote_is_a_stretch_of_the_page():
    page = call("<p>Papers due: <s>5</s> 12 February (AoE)<h3>Topics</h3><ul><li>Tides<li>Waves<li>Buoys</ul>")
    event, text = record(page), read_page(document(page)).text
    assert event["evidence"].keys() == event.keys() - {"evidence"}
    assert all(evidence["quote"] in text for evidence in event["evidence"].values())


MENU = "<nav><a href=/>Home</a> <a href=cfp>Call for Papers</a> <a href=pc>Committee</a> <a href=v>Venue</a></nav>"
KINDS = {
    "auxiliary": f"<title>Venue | TIDE 2027</title>{MENU}<h1>Venue</h1><p>The conference hotel lies by the harbour.",
    "list": "<title>Upcoming conferences</title><h1>Conferences</h1><ul>"
    "<li>TIDE 2027, 7-10 September 2027, Bergen, Norway<li>WAVE 2027, 4-6 October 2027, Brest, France"
    "<li>BUOY 2027, 8-9 November 2027, Kiel, Germany<li>REEF 2028, 10-14 January 2028, Cairns, Australia</ul>",
    "message": "Subject: PhD position in tidal data\nFrom: lab@lists.example\nDate: Mon, 4 Jan 2027 10:00:00 +0000\n\n"
    "Applicants send a CV to Bergen, Norway. We offer a good salary.\nDeadline: 12 February 2027",
    "recommendation": "<title>Ingrid Solvang</title>"
    "<nav><a href=/>About</a> <a href=p>Publications</a> <a href=t>Teaching</a></nav>"
    "<h1>Ingrid Solvang</h1><p>I am an associate professor. My research is on tides."
    "<h2>News</h2><p>Our paper was accepted at TIDE 2027, 7-10 September 2027, Bergen, Norway.",
    "junk": "<title>OCE 301: Tidal Data</title><h1>OCE 301 syllabus</h1><p>Instructor: I. Solvang. Office hours."
    "<p>Homework due: 12 February 2027<p>Midterm exam: 9 April 2027<p>Final paper due: 14 May 2027",
}


@pytest.mark.parametrize("kind", KINDS)
def test_kinds(kind):
    result = extracted(KINDS[kind])
    assert result["kind"] == kind
    assert bool(result["records"]) == (kind in ("auxiliary", "list"))


def test_a_page_that_is_down():
    result = extracted(
        "<title>TIDE 2027</title><h1>Temporarily unavailable</h1><p>We expect to be back by 12 February 2027."
    )
    assert (result["kind"], result["records"]) == ("junk", [])


def test_a_page_that_needs_javascript_is_named_as_such():
    result = extracted("<title>TIDE 2027 Conference</title><div id=root></div><script src=app.js></script>")
    assert (result["kind"], result["records"]) == ("junk", [])
    assert "JavaScript" in result["problems"][0]["message"]


@pytest.mark.parametrize(
    "quoted",
    [
        "> The 9th International Conference on Tidal Data Engineering and Coastal\n> Observation Systems (TIDE 2027)",
        "> 9th International Conference on Tidal Data Engineering and\n> Coastal\n> Observation Systems (TIDE 2027)",
        "> > Dear colleagues, we invite you to the Ninth International\n"
        "> > Conference on Tidal Data Engineering and Coastal\n> > Observation Systems (TIDE 2027) in Bergen, Norway.",
    ],
)
def test_a_name_that_is_wrapped_in_quoted_mail(quoted):
    event = record(f"Subject: Fwd: CFP\nFrom: a@lists.example\n\n{quoted}\n>\n> Papers due: 12 February 2027\n")
    assert event["name"] == "International Conference on Tidal Data Engineering and Coastal Observation Systems"


def test_a_biography_gives_no_name_city_or_venue():
    event = record(
        "<title>TIDE 2027</title><h1>TIDE 2027</h1><p>7 September 2027<h2>Call for papers</h2>"
        "<p>Papers due: 12 February 2027<h2>Ana Reis</h2><p>Ana Reis teaches in Porto, Portugal. She received her PhD "
        "in Leeds. She chaired the 5th International Conference on Wave Energy (ICWE 2024), held at the Harbour Hotel."
    )
    assert [event.get(key) for key in ("acronym", "name", "city", "venue", "partOf")] == ["TIDE", *[None] * 4]


def test_the_main_conference_in_a_workshop_s_dates_is_its_host():
    event = record(
        "<h1>Workshop on Buoy Telemetry (WBT 2027)</h1><h2>Important dates</h2><p>4 June 2027: Papers due"
        "<p>11 September 2027: Workshop<p>7-10 September 2027: TIDE main conference"
    )
    assert (event["acronym"], event["partOf"], event["startDate"]) == ("WBT", "TIDE", "2027-09-11")
