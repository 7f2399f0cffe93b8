"""`changes --field` and `--record`."""

import pytest
from support.quill_site import Keeper, front, save

from ontoextract import Store


def call(year, acronym, day, place):
    dates = f"""<h2>Important dates</h2><ul><li>Paper submission: {day} March {year} (AoE)
        <li>Notification: {day} April {year}<li>Registration deadline: {day} May {year}</ul>"""
    return front(year, acronym, acronym * 2, dates, menu="").replace("Porto, Portugal", place)


@pytest.fixture(scope="module")
def changed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("changed")
    keeper = Keeper(folder / ".store")
    for day, place in [(5, "Porto, Portugal"), (19, "Oslo, Norway")]:
        for year, acronym in [(2027, "QUILL"), (2028, "QUILL"), (2027, "NIB")]:
            save(folder / f"{acronym}{year}.html", call(year, acronym, day, place), day)
        keeper("ingest", folder)
    return keeper


@pytest.mark.parametrize(
    ("keys", "fields"),
    [
        (["submissionDeadline"], {"submissionDeadline"}),
        (["timeZone"], {"submissionDeadline"}),
        (["city", "notificationDate"], {"location", "notificationDate"}),
        (["location"], {"location"}),
        (["deadlines"], {"submissionDeadline", "notificationDate", "deadlines (registration)"}),
        (["deadlines (registration)"], {"deadlines (registration)"}),
        (["venue"], set()),
    ],
)
def test_a_key_selects_its_fields(changed, keys, fields):
    found = changed.lines("changes", *(f"--field={key}" for key in keys))
    assert found == [change for change in changed.lines("changes") if change.get("field") in fields]
    assert {change["field"] for change in found} == fields


@pytest.mark.parametrize(
    ("arguments", "records"),
    [
        (["--record", "nib-2027"], ["nib-2027"]),
        (["--record", "quill-*"], ["quill-2027", "quill-2028"]),
        (["quill-2028", "--record", "event/nib*"], ["nib-2027", "quill-2028"]),
    ],
)
def test_names_select_records(changed, arguments, records):
    found = changed.lines("changes", *arguments, "--field", "city")
    assert sorted(change["id"].rpartition("/")[2] for change in found) == records


def test_the_api_filters_too(changed):
    (change,) = Store(changed.store).changes(records="nib-*", fields="submissionDeadline")
    assert (change.old, change.new) == ("2027-03-05 AoE", "2027-03-19 AoE")


def test_a_filter_that_can_match_nothing_is_refused(changed):
    assert "use submissionDeadline" in changed("changes", "--field", "submisionDeadline", status=2).stderr
    assert "no record matches 'fern-*'" in changed("changes", "--record", "fern-*", status=2).stderr
