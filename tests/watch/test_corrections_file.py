import re
import shutil
import subprocess

import httpx
import pytest
from support.little_web import hosting
from support.quill_site import Keeper, dates, front
from support.running import COMMAND

from ontoextract.services.review_decisions import Decision, apply_decision

BY_PEOPLE = """\
# Our corrections.
QUILL 2027:
  submissionDeadline: 2027-03-12   # by mail
  timeZone: +05:30
  country: NO
  city: Bergen
  deadlines:
    # The demos have no page.
    - kind: submission
      trackKey: demos
      date: 2027-04-01
      time: 17:00
      zone: CET
    - {kind: registration, date: 2027-05-01}
  remove:
    - topics: Ink flow
    - venue
  checked:
    startDate: 2027-06-14
  note: Mail from the chair

MOSS 2027:
  startDate: 2027-09-14
  city: Tartu
  submissionDeadline: 2027-04-09 AoE
"""


class Lab:
    """A folder with a watch list of one series, whose site is served on loopback."""

    def __init__(self, folder, host):
        self.keeper, self.file, self.host = Keeper(folder / ".store"), folder / "corrections.yml", host
        self.list = folder / "watch.yml"
        self.list.write_text(f"series:\n  - acronym: QUILL\n    url: {host.address}/index.html\n")
        self.publish()

    def publish(self, due="5 March", page=None):
        self.host.pages.update({"/index.html": page or front(), "/dates.html": dates(due)})

    def watch(self, text=None, status=0):
        if text is not None:
            self.file.write_bytes(text.encode())
        return self.keeper("watch", self.list, "--delay", "0", status=status)

    def correct(self, *arguments, status=0):
        return self.keeper("correct", *arguments, status=status).stderr

    def values(self):
        return {name: without_evidence(record) for name, record in self.keeper.events().items()}

    def uids(self):
        return sorted(re.findall(r"UID:\S+", self.keeper("export", "--format", "ics").stdout))

    def state(self):
        return (self.keeper.store / "current.json").read_text(), self.keeper.lines("correct", "list")

    def lose_store(self):
        shutil.rmtree(self.keeper.store)

    def assert_is_made_again(self):
        before = self.values(), self.uids()
        assert before[1]
        self.lose_store()
        self.watch()
        assert (self.values(), self.uids()) == before


def without_evidence(data):
    if isinstance(data, dict):
        return {key: without_evidence(value) for key, value in data.items() if key != "evidence"}
    return sorted(map(without_evidence, data), key=str) if isinstance(data, list) else data


@pytest.fixture
def lab(tmp_path):
    with hosting() as host:
        yield Lab(tmp_path, host)


def test_the_file_is_the_truth_for_what_it_holds(lab):
    lab.watch("\ufeff" + BY_PEOPLE.replace("\n", "\r\n"))
    quill, moss = (lab.values()[name] for name in ("quill-2027", "moss-2027"))
    assert (quill["submissionInstant"], quill["country"]) == ("2027-03-12T23:59:59+05:30", "NO")
    assert "2027-04-01T17:00:00+01:00" in [deadline.get("instant") for deadline in quill["deadlines"]]
    assert quill["topics"] == ["Feather care", "Nib design"]
    assert (moss["submissionDeadline"], moss["city"]) == ("2027-04-09", "Tartu")
    assert lab.keeper.events()["quill-2027"]["evidence"]["startDate"]["checked"]

    before = lab.state()
    assert lab.watch(BY_PEOPLE + "# Only a comment is new.\n").output == ""
    assert lab.state() == before

    lab.watch(BY_PEOPLE.replace("03-12", "03-13").replace("09-14", "09-21").replace("    - topics: Ink flow\n", ""))
    values = lab.values()
    assert (values["quill-2027"]["submissionDeadline"], len(values["quill-2027"]["topics"])) == ("2027-03-13", 3)
    assert values["moss-2027"]["startDate"] == "2027-09-21"
    lab.assert_is_made_again()

    lab.watch("")
    assert lab.keeper.event()["submissionDeadline"] == "2027-03-05"


def test_a_mistake_is_named_by_line_and_nothing_changes(lab):
    assert "line 2" in lab.watch("QUILL 2027:\n  startDate: 2027-02-30\n", status=2).stderr
    assert not lab.keeper.store.exists()
    lab.watch("QUILL 2027:\n  city: Braga\n")
    lab.publish("19 March")
    before = lab.state()
    mistakes = {
        "submisionDeadline: 2027-03-12": "line 3: a record has no key 'submisionDeadline': did you mean",
        "endDate: 2027-06-01": "line 3: the event would fail validation",
        "timeZone: Narnia": "line 3: .*Narnia",
        "venue: [A, B]": "line 3: ",
        "checked: {startdate: 2027-06-14}": "line 3: a record has no key",
        "deadlines:\n    - date: 2027-03-01\n      kind: party": "line 5: 'party' is not",
        "notificationDate: 2027-05-01\n  deadlines: [{kind: notification, date: 2027-05-02}]": "line 4: .* twice",
    }
    for text, message in mistakes.items():
        said = lab.watch(f"QUILL 2027:\n  city: Faro\n  {text}\n", status=2).stderr
        assert re.search(f"corrections.yml, {message}", said)
    assert "line 4" in lab.correct("set", "quill-2027", "venue=Hall", status=2)
    assert lab.state() == before
    assert "did you mean QUILL?" in lab.watch("QUIL 2027:\n  city: Faro\n", status=2).stderr


def test_correct_writes_to_the_file_and_undo_takes_that_back(lab):
    original = "\ufeff# Ours.\r\nQUILL 2027:\r\n    submissionDeadline: 2027-03-12  # by mail\r\n# The end.\r\n"
    lab.watch(original)
    edited = original.replace("# The end", "    venue: Ink Hall\r\n# The end")
    lab.file.write_bytes(edited.encode())
    number = apply_decision(
        lab.keeper.store, Decision("set", "quill-2027", [("submissionDeadline", "2027-03-14")])
    ).number
    said = "    pages_said: {submissionDeadline: 2027-03-05 AoE, venue: null}\r\n# The end"
    assert lab.file.read_bytes().decode() == edited.replace("03-12", "03-14").replace("# The end", said)
    assert lab.keeper.event()["venue"] == "Ink Hall"
    lab.correct("undo", number)
    before = lab.file.read_bytes()
    assert before.decode() == edited.replace("# The end", said)

    said = lab.correct("add", "acronym=MOSS", "startDate=2027-09-14")
    assert b"MOSS 2027:\r\n  acronym: MOSS\r\n" in lab.file.read_bytes()
    lab.correct("undo", re.search(r"correction (\d+)", said)[1])
    assert lab.file.read_bytes() == before
    state = lab.state()
    lab.watch()
    assert lab.state() == state


def test_a_decision_in_the_browser_is_written_to_the_file(lab):
    original = "# Ours.\nQUILL 2027:\n  venue: Ink Hall  # by mail\n"
    lab.watch(original)
    decision = {"action": "check", "record": "quill-2027", "values": [["submissionDeadline", "2027-03-05"]]}
    command = [*COMMAND, "review", "--serve", "--port", "0", "--store", str(lab.keeper.store)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            origin, token = next(
                filter(None, (re.search(r"(http://\S+)/#(\S+)", line) for line in server.stderr))
            ).groups()
            headers = {"Authorization": f"Bearer {token}", "Origin": origin}
            answer = httpx.post(f"{origin}/api/decisions", json=decision, headers=headers, timeout=60)
        finally:
            server.terminate()
    assert answer.json()["warnings"] == []
    assert lab.file.read_text().startswith(f"{original}  checked:\n    submissionDeadline: 2027-03-05 AoE\n")


def test_exported_and_later_corrections_make_a_lost_store_again(lab):
    lab.watch()
    assert "correct export" in lab.correct("set", "quill-2027", "submissionDeadline=2027-03-09 17:00 Europe/Lisbon")
    lab.correct("set", "quill-2027", "submissionDeadline=2027-04-01", "--note", "Mail: extended")
    lab.watch("QUILL 2027:\n  venue: Ink Hall\n")
    assert lab.keeper.event()["submissionDeadline"] == "2027-04-01"
    said = lab.correct("export")
    assert "corrections.yml: 2." in said
    assert "only in the store" not in said
    for command in [
        "set quill-2027 deadlines.kind=submission deadlines.trackKey=demos deadlines.date=2027-04-02",
        "set quill-2027 deadlines.kind=submission deadlines.trackKey=demos deadlines.zone=CET",
        "set quill-2027 notificationDate=2027-04-25 deadlines.zone=UTC topics=Wax country=NO",
        "set quill-2027 committee.name=Dove committee.affiliation=Inkworks",
        "remove quill-2027 venue topics=Wax",
        "check quill-2027 startDate deadlines",
        "add acronym=MOSS startDate=2027-09-14 submissionDeadline=2027-04-09",
        "set moss-2027 timeZone=AoE",
        "add acronym=REED startDate=2027-10-01",
        "remove reed-2027",
    ]:
        assert "corrections.yml is updated" in lab.correct(*command.split())
    assert "  submissionDeadline: 2027-04-01 17:00:00 Europe/Lisbon\n" in lab.file.read_text()
    lab.assert_is_made_again()
    assert "cannot hold events with no acronym and year" in lab.correct("add", "name=Ink Days")
    assert "cannot hold a merge" in lab.correct("merge", "moss-2027", "ink-days")


def test_an_outdated_correction_stays_so_when_its_entry_is_edited_or_the_store_is_lost(lab):
    def outdated():
        return [row["outdated"] for row in lab.keeper.lines("correct", "list") if "outdated" in row]

    lab.watch("QUILL 2027:\n  submissionDeadline: 2027-03-12\n")
    lab.publish("19 March")
    lab.keeper("ingest", f"{lab.host.address}/dates.html")
    assert outdated() == [{"submissionDeadline": "2027-03-19 AoE"}]
    lab.watch("QUILL 2027:\n  submissionDeadline: 2027-03-12\n  venue: Ink Hall\n")
    assert outdated() == [{"submissionDeadline": "2027-03-19 AoE"}]
    lab.correct("check", "quill-2027", "venue")
    lab.lose_store()
    lab.watch()
    assert outdated() == [{"submissionDeadline": "2027-03-19 AoE"}]
    lab.correct("check", "quill-2027", "submissionDeadline")
    lab.lose_store()
    lab.watch()
    assert outdated() == []


def test_a_hidden_event_is_no_missing_call_and_comes_back_with_its_rank(lab):
    lab.list.write_text(lab.list.read_text() + "    rank: A\n")
    assert (lab.watch("QUILL 2027:\n  hidden: true\n").stdout, lab.values()) == ("", {})
    assert lab.watch().output == ""
    lab.watch("")
    assert lab.keeper.event()["series"]["ranks"] == ["A"]


def test_a_corrected_series_still_follows_the_ranks_of_the_list(lab):
    listed = lab.list.read_text()
    lab.list.write_text(listed + "    rank: A\n")
    lab.watch("QUILL 2027:\n  series.name: Feather Days\n")
    lab.list.write_text(listed + "    rank: B\n")
    lab.watch()
    series = lab.keeper.event()["series"]
    assert (series["name"], series["ranks"]) == ("Feather Days", ["B"])
    assert lab.watch().output == ""
    lab.watch("")
    series = lab.keeper.event()["series"]
    assert (series["name"] == "Feather Days", series["ranks"]) == (False, ["B"])


def test_a_day_and_a_zone_replace_those_of_the_site(lab):
    lab.watch("QUILL 2027:\n  submissionDeadline: 2027-04-16\n  timeZone: UTC\n  note: Mail from the chair\n")
    event = lab.keeper.event()
    assert event["submissionInstant"] == "2027-04-16T23:59:59Z"
    assert event["evidence"]["submissionDeadline"]["quote"] == "Mail from the chair"


def test_an_entry_waits_while_its_site_is_down(lab):
    lab.host.pages.clear()
    assert "QUILL 2027 is on no page so far" in lab.watch("QUILL 2027:\n  timeZone: UTC\n").stderr
    assert lab.watch().output == ""
    lab.publish()
    lab.watch()
    assert lab.keeper.event()["timeZone"] == "+00:00"


def test_an_entered_event_keeps_its_iri_when_its_site_appears(lab):
    lab.host.pages.clear()
    entry = (
        "QUILL 2027:\n  name: Feather Days\n  startDate: 2027-06-13\n  city: Tartu\n  submissionDeadline: 2027-03-12\n"
    )
    lab.watch(entry)
    uids = lab.uids()
    lab.publish()
    assert "another event's" not in lab.watch().output
    assert list(lab.values()) == ["quill-2027"]
    assert set(uids) < set(lab.uids())
    lab.watch(entry.replace("Tartu", "Faro"))
    assert lab.values()["quill-2027"]["notificationDate"] == "2027-04-20"
    lab.assert_is_made_again()
