import pytest
from support.readings import SCI, claims, deadline, extended_science, quill, record

from ontoextract.errors import KnowledgeError


def test_a_record_has_the_documented_shape():
    found = record(claims(quill(attendanceMode=SCI.InPerson, hostAcronym="INK")))
    evidence = found.pop("evidence")
    assert found == {
        "type": "Conference",
        "name": "Conference on Quill Systems",
        "acronym": "QUILL",
        "year": 2027,
        "partOf": "INK",
        "startDate": "2027-06-14",
        "endDate": "2027-06-17",
        "city": "Porto",
        "country": "PT",
        "attendanceMode": "in-person",
        "submissionDeadline": "2027-03-19",
        "timeZone": "-12:00",
        "submissionInstant": "2027-03-19T23:59:59-12:00",
        "notificationDate": "2027-04-20",
        "deadlines": [
            {
                "kind": "submission",
                "trackKey": "main",
                "date": "2027-03-19",
                "utcOffset": "-12:00",
                "instant": "2027-03-19T23:59:59-12:00",
                "replaces": ["2027-03-05"],
            },
            {"kind": "notification", "trackKey": "main", "date": "2027-04-20"},
        ],
        "topics": ["Nib design", "Ink flow"],
        "committee": [
            {"name": "Ada Reed", "affiliation": "University of Vellum", "role": "Chair", "roleKinds": ["chair"]}
        ],
    }
    assert evidence.keys() == found.keys()
    assert all({"quote", "rule", "confidence"} <= entry.keys() for entry in evidence.values())
    assert evidence["submissionDeadline"]["quote"] == "date: 2027-03-19"
    assert [item["quote"] for item in evidence["topics"]["items"]] == ["name: Nib design", "name: Ink flow"]
    assert evidence["committee"]["items"][0]["fields"]["role"]["quote"] == "roleName: Chair"


def test_a_shortcut_is_the_main_tracks_last_exact_date_and_its_zone_is_that_deadlines():
    deadlines = [
        deadline("Submission", "2027-01-10", round="1", utcOffset="-12:00", instant="2027-01-10T23:59:59-12:00"),
        deadline("Submission", "2027-03-10", round="2"),
        deadline("Submission", "2027-04-15", round="3", approximate=True),
        deadline("Submission", "2027-05-01", "posters"),
    ]
    found = record(claims(quill(deadline=deadlines)))
    assert found["submissionDeadline"] == "2027-03-10"
    assert not {"timeZone", "submissionInstant", "notificationDate"} & found.keys()


@pytest.mark.parametrize(
    ("deadlines", "expected"),
    [
        # The last round has announced only its submission.
        ("Abstract 01-03 1, Submission 01-10 1, Notification 02-01 1, CameraReady 04-01 1, Submission 03-10 2",
         "- 03-10 - -"),
        ("Submission 01-10 1, Notification 03-20 1-final, Submission 03-10 2", "- 03-10 - -"),
        ("Submission 01-10 1, Notification 05-01 1, Submission 03-10 2, Notification 04-10 2", "- 03-10 04-10 -"),
        # A date with no round serves them all.
        ("Abstract 01-03, Submission 01-10 1, Submission 03-10 2, Notification 04-10 2, CameraReady 05-01",
         "01-03 03-10 04-10 05-01"),
        ("Submission 01-10, Notification 02-01 1, Notification 03-01 2", "- 01-10 03-01 -"),
        # Abstracts are judged, and the full papers follow.
        ("Abstract 01-03, Notification 02-01, Submission 03-10", "01-03 03-10 - -"),
        ("Submission 01-10, Abstract 01-20, CameraReady 02-01, Notification 03-01", "- 01-10 03-01 -"),
        ("Submission 01-10, Notification 02-01, CameraReady 03-01, Notification 04-01 final", "- 01-10 02-01 03-01"),
        ("Submission 01-10, Notification 02-01 preliminary, CameraReady 03-01, Notification 04-01",
         "- 01-10 04-01 03-01"),
        ("Abstract 01-10, Submission 01-10, Notification 01-10, CameraReady 01-10", "01-10 01-10 01-10 01-10"),
        ("Notification 02-01, CameraReady 03-01", "- - 02-01 03-01"),
    ],
)  # fmt: skip
def test_the_shortcuts_are_of_one_round_and_in_order(deadlines, expected):
    parts = [
        deadline(kind, f"2027-{day}", round=next(iter(rounds), None))
        for kind, day, *rounds in map(str.split, deadlines.split(", "))
    ]
    found = record(claims(quill(deadline=parts)))
    keys = ("abstractDeadline", "submissionDeadline", "notificationDate", "cameraReadyDate")
    assert " ".join(found.get(key, "-").removeprefix("2027-") for key in keys) == expected
    assert len(found["deadlines"]) == len(parts)


def test_a_shortcut_cannot_be_extracted():
    found = claims(quill(submissionDeadline="tomorrow"))
    assert record(found)["submissionDeadline"] == "2027-03-19"
    assert "derived" in found.problems[0].message


def test_a_new_kind_with_its_shortcut_and_key_is_only_turtle(tmp_path):
    domain = extended_science(
        tmp_path,
        ontologies="sci:TravelGrant a sci:DeadlineKind .",
        shapes="""sci:grantDeadline rec:choice shape:lastOfMainTrack ; rec:case sci:TravelGrant ; rec:copies sci:date .
                  shape:EventView rec:field [ rec:key "grantDeadline" ; rec:path sci:grantDeadline ] .""",
    )
    found = record(claims(quill(deadline=[deadline("TravelGrant", "2027-05-01")]), domain=domain), domain)
    assert (found["grantDeadline"], found["deadlines"][0]["kind"]) == ("2027-05-01", "travel-grant")


@pytest.mark.parametrize(
    ("turtle", "said"),
    [
        ('shape:EventView rec:field [ rec:key "fee" ] .', "rec:path"),
        ('shape:EventView rec:field [ rec:key "x" ; rec:path sci:partOf ; rec:view shape:EventView ] .', "itself"),
        ('shape:EventView rec:field [ rec:key "x" ; rec:path sci:partOf ; rec:view shape:Typo ] .', "shape:Typo"),
        ("sci:x rec:choice shape:lastOfMainTrack .", "rec:copies"),
        ('sci:x rec:choice shape:c ; rec:copies sci:date . shape:c rec:select "SELEKT" .', "rec:select"),
    ],
)
def test_a_mistaken_declaration_is_named(tmp_path, turtle, said):
    with pytest.raises(KnowledgeError, match=said):
        extended_science(tmp_path, shapes=turtle)
