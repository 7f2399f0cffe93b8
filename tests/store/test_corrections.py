import pytest
from support.quill_site import dates, front, mail, save


def correct(keeper, action, *values, **options):
    return keeper("correct", action, "quill-2027", *values, **options)


def test_a_correction_outlasts_every_ingest_and_can_be_undone(keeper, site):
    correct(keeper, "set", "submissionDeadline=2027-03-26", "--note", "Ask chair@quill.example")
    keeper("ingest", save(site / "dates.html", dates("19 March"), day=9))
    keeper("rebuild", "--all")
    event = keeper.event()
    assert (event["submissionDeadline"], event["submissionInstant"]) == ("2027-03-26", "2027-03-26T23:59:59-12:00")
    assert event["evidence"]["submissionDeadline"]["quote"] == "Ask [mail address]"
    assert [entry["concern"] for entry in keeper.lines("review") if entry.get("field") == "submissionDeadline"] == [
        "outdated"
    ]
    keeper("correct", "undo", 1)
    assert keeper.event()["submissionDeadline"] == "2027-03-19"
    assert not any("correction" in quad for quad in keeper.quads())
    assert "undone" in keeper.lines("correct", "list")[0]
    assert "already" in keeper("correct", "undo", 1, status=2).stderr


def test_a_later_page_that_contradicts_a_correction_is_the_one_withheld(keeper, site):
    correct(keeper, "set", "notificationDate=2027-03-10")
    keeper("ingest", save(site / "dates.html", dates("19 March"), day=9))
    assert [(item["kind"], item["date"]) for item in keeper.event()["deadlines"]] == [("notification", "2027-03-10")]


@pytest.mark.parametrize(
    ("values", "key", "expected"),
    [
        (["type=Workshop"], "type", "Workshop"),
        (["editionNumber=9"], "editionNumber", 9),
        (["status=Cancelled"], "status", "cancelled"),
        (["homePage=https://quill.example/?a=b"], "homePage", "https://quill.example/?a=b"),
        (["city=Braga"], "country", "PT"),
        (["startDate=2027-07-05", "endDate=2027-07-08"], "startDate", "2027-07-05"),
        (["cameraReadyDate=2027-05-09"], "cameraReadyDate", "2027-05-09"),
        (["timeZone=+01:00"], "submissionInstant", "2027-03-05T23:59:59+01:00"),
        (["deadlines.kind=submission", "deadlines.time=12:00"], "submissionInstant", "2027-03-05T12:00:00-12:00"),
        (["topics=Wax", "topics=Sand"], "topics", ["Sand", "Wax", "Ink flow", "Nib design", "Feather care"]),
        (["series.name=Quills"], "series", {"acronym": "QUILL", "name": "Quills"}),
    ],
)
def test_any_key_of_the_record_can_be_set(keeper, site, values, key, expected):
    before = keeper.triples()
    correct(keeper, "set", *values)
    assert keeper.event()[key] == expected
    keeper("correct", "undo", 1)
    assert keeper.triples() == before


def test_a_corrected_city_is_looked_up_again(keeper, site):
    def entries():
        return {triple.split()[2] for triple in keeper.triples() if "sws.geonames.org" in triple}

    assert entries() == {"<https://sws.geonames.org/2735943/>"}
    correct(keeper, "set", "city=Braga")
    assert entries() == {"<https://sws.geonames.org/2742032/>"}
    correct(keeper, "set", "city=Quillville")
    assert not any("sws.geonames.org" in triple for triple in keeper.triples())


def test_what_is_removed_stays_out_until_it_is_set_again(keeper, site):
    correct(keeper, "remove", "notificationDate", "topics=ink flow", "committee.name=Bo Wren", "endDate", "city")
    keeper("ingest", save(site / "index.html", front(body="<p>Welcome."), day=9))
    event = keeper.event()
    assert event.keys().isdisjoint({"notificationDate", "endDate", "city"})
    assert (event["country"], event["topics"], len(event["committee"])) == ("PT", ["Nib design", "Feather care"], 2)
    correct(keeper, "set", "endDate=2027-06-18")
    assert keeper.event()["endDate"] == "2027-06-18"


def test_a_whole_record_can_be_removed(keeper, site):
    correct(keeper, "remove")
    keeper("ingest", save(site / "dates.html", dates("19 March"), day=9))
    assert keeper.triples() == set()
    keeper("correct", "undo", 1)
    assert list(keeper.events()) == ["quill-2027"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("set quill-2027 endDate=2027-01-01", "end before it starts"),
        ("set quill-2027 venue=Hall startDate=2027-02-30", "calendar"),
        ("set quill-2027 submissionDeadline=2027-05-01", "notification"),
        ("set quill-2027 submissionDeadline=soon", "calendar"),
        ("set quill-2027 country=Portugal", "two capital letters"),
        ("set quill-2027 homePage=javascript:alert(1)", "http(s)"),
        ("set quill-2027 submissionInstant=2027-03-01T00:00:00Z", "follows from"),
        ("set quill-2027 status=maybe", "cancelled, postponed"),
        ("set quill-2027 type=Party", "Workshop"),
        ("set quill-2027 starDate=2027-06-01", "did you mean 'startDate'"),
        ("set quill-2027 venue", "venue=VALUE"),
        ("set quill-2028 venue=Hall", "did you mean event/quill-2027"),
        ("set series/quill name=Quills", "not a record"),
        ("remove quill-2027 city venue", "no such value to remove under 'venue'"),
        ("merge quill-2027 quill-2027", "already"),
        ("merge quill-2027 series/quill", "one class"),
        ("split quill-2027 nowhere.html", "no source"),
        ("undo 7", "no correction 7"),
    ],
)
def test_a_correction_that_cannot_be_made_changes_nothing(keeper, site, arguments, said):
    before = keeper.quads()
    assert said in keeper("correct", *arguments.split(), status=2).stderr
    assert (keeper.quads(), keeper.lines("correct", "list")) == (before, [])


def test_a_merge_holds_keeps_both_iris_and_can_be_undone(keeper, site, tmp_path):
    other = save(tmp_path / "other.eml", mail(2, "1 March", "QS", "Pens", "\nSee you soon."))
    keeper("ingest", other)
    keeper("correct", "set", "qs-2027", "venue=Old Library")
    before = keeper.events()
    keeper("correct", "merge", "qs-2027", "quill-2027")
    keeper("ingest", save(other, mail(2, "1 March", "QS", "Pens", "\nSee you there.")))
    assert keeper.events()["quill-2027"]["venue"] == keeper.event()["venue"] == "Old Library"
    assert "merged" in [change["change"] for change in keeper.lines("changes", "qs-2027")]
    keeper("correct", "undo", 2)
    assert keeper.events() == before
    assert any("/event/qs-2027/submission> " in triple for triple in keeper.triples())


def test_a_split_holds_and_can_be_undone(keeper, site, tmp_path):
    other = save(tmp_path / "other.eml", mail(2, "1 March"))
    keeper("ingest", other)
    correct(keeper, "split", other)
    keeper("ingest", save(other, mail(2, "2 March")))
    keeper("rebuild", "--all")
    due = {path: event["submissionDeadline"] for path, event in keeper.events().items()}
    assert due == {"quill-2027": "2027-03-05", "quill-2027-2": "2027-03-02"}
    keeper("correct", "undo", 1)
    assert list(keeper.events()) == ["quill-2027"]


def test_the_later_of_a_split_and_a_merge_prevails(keeper, site, tmp_path):
    keeper("ingest", other := save(tmp_path / "other.eml", mail(2, "1 March")))
    correct(keeper, "split", other)
    correct(keeper, "merge", "quill-2027-2")
    assert len(keeper.events()) == 1
    correct(keeper, "split", other)
    assert list(keeper.events()) == ["quill-2027", "quill-2027-2"]


def test_review_names_a_page_in_no_record_and_merge_attaches_it(keeper, tmp_path):
    lone = save(tmp_path / "elsewhere/dates.html", dates().replace(" - QUILL 2027", ""))
    keeper("ingest", save(tmp_path / "site/index.html", front()), lone)
    assert [(entry["concern"], entry["source"]) for entry in keeper.lines("review")] == [("unattached", str(lone))]
    correct(keeper, "merge", lone)
    assert keeper.event()["submissionDeadline"] == "2027-03-05"


def test_review_lists_withheld_and_doubtful_values_with_their_quotes(keeper, tmp_path):
    keeper("ingest", save(tmp_path / "a.eml", mail(2, "1 March", body="Notification: 1 February 2027")))
    shown = keeper("review", "quill-2027", "--below", "1", "--all").stdout
    assert "withheld" in shown
    assert '"Notification: 1 February 2027"' in shown
    assert "doubtful" in shown
    assert "doubtful" not in keeper("review", "--below", "0").stdout


def test_later_pages_join_a_merged_event_and_part_with_it(keeper, site, tmp_path):
    keeper("ingest", save(tmp_path / "a.eml", mail(3, "2 March", "QS", "Other Things")))
    keeper("correct", "merge", "quill-2027", "qs-2027")
    later = save(tmp_path / "b.eml", mail(4, "3 March", "QS", "Other Things"))
    keeper("ingest", later, save(tmp_path / "c.eml", mail(4, "9 March")))
    assert list(keeper.events()) == ["quill-2027"]
    keeper("correct", "undo", 1)
    due = {name: event["submissionDeadline"] for name, event in keeper.events().items()}
    assert due == {"qs-2027": "2027-03-03", "quill-2027": "2027-03-05"}


def test_a_correction_follows_its_page_out_of_a_merge(keeper, site, tmp_path):
    first = save(tmp_path / "a.eml", mail(3, "2 March", "QS", "Other Things"))
    second = save(tmp_path / "b.eml", mail(4, "3 March", "TS", "Third Things"))
    keeper("ingest", first, second)
    keeper("correct", "set", "ts-2027", "venue=Old Library")
    for other in ("qs-2027", "ts-2027"):
        keeper("correct", "merge", "quill-2027", other)
    keeper("correct", "split", "quill-2027", first, second)
    venues = {name: event.get("venue") for name, event in keeper.events().items()}
    assert venues == {"qs-2027": "Old Library", "quill-2027": None}


def test_bytes_that_are_no_text_are_refused(keeper, site):
    assert "not UTF-8" in keeper("correct", "set", "quill-2027", "venue=Caf\udce9", status=2).stderr
