import pytest
from support.readings import claims, deadline, quill, science

from ontoextract.claims.record_views import record_json
from ontoextract.identity.candidate_values import Member
from ontoextract.identity.merge import merge_members
from ontoextract.identity.record_edits import CorrectionError, RecordEditor
from ontoextract.rdf.facts import local
from ontoextract.services.correct import parse_key_values


def corrected(*values, zone=None, offset=None):
    """Return the submission deadline, on 19 March before the correction."""
    entity, node = local("event/quill"), local("correction/1#r1")
    page = claims(quill(deadline=[deadline("Submission", "2027-03-19", zone=zone, utcOffset=offset)]))
    members = [Member(page.records[0], page.facts)]
    editor = RecordEditor(entity, merge_members(entity, members, science()), science())
    facts = editor.to_facts(node, editor.set_values(parse_key_values(values)).sets, None)
    merged = merge_members(entity, [*members, Member(node, facts, correction=1)], science())
    assert not merged.withheld
    (found,) = record_json(merged.facts, entity, science())["deadlines"]
    return found.get("instant"), found.get("zone")


@pytest.mark.parametrize(
    ("values", "instant", "zone"),
    [
        (["timeZone=AoE"], "03-19T23:59:59-12:00", "AoE"),
        (["deadlines.zone=AoE"], "03-19T23:59:59-12:00", "AoE"),
        (["submissionDeadline=2027-04-09", "deadlines.zone=UTC-5"], "04-09T23:59:59-05:00", "UTC-5"),
        (["deadlines.kind=submission", "deadlines.zone=CET", "deadlines.time=9:00"], "03-19T09:00:00+01:00", "CET"),
        (["timeZone=17:00 CET"], "03-19T17:00:00+01:00", "CET"),
        (["timeZone=+05:30"], "03-19T23:59:59+05:30", None),
        (["timeZone=Europe/Lisbon"], "03-19T23:59:59Z", "Europe/Lisbon"),
        (["submissionDeadline=2027-03-28 00:30 Europe/Lisbon"], "03-28T00:30:00Z", "Europe/Lisbon"),
        (["submissionDeadline=2027-03-28 Europe/Lisbon"], "03-28T23:59:59+01:00", "Europe/Lisbon"),
        (["submissionDeadline=2027-04-09T12:00:00-03:00"], "04-09T12:00:00-03:00", None),
        (["deadlines.zone=ship time", "timeZone=+02:00"], "03-19T23:59:59+02:00", "ship time"),
    ],
)
def test_a_zone_is_taken_as_people_write_it(values, instant, zone):
    assert corrected(*values) == (f"2027-{instant}", zone)


@pytest.mark.parametrize(
    ("zone", "before", "after"),
    [("Europe/Lisbon", "+00:00", "+01:00"), ("AoE", "-12:00", "-12:00"), ("CST", "+08:00", "+08:00")],
)
def test_a_date_that_moves_into_summer_time_gets_its_zones_offset_then(zone, before, after):
    assert corrected("submissionDeadline=2027-04-09", zone=zone, offset=before) == (f"2027-04-09T23:59:59{after}", zone)


@pytest.mark.parametrize(("zone", "said"), [("Narnia", "no time zone"), ("CST", "several time zones")])
def test_an_unknown_or_ambiguous_zone_is_refused(zone, said):
    with pytest.raises(CorrectionError, match=said):
        corrected(f"timeZone={zone}")
