"""The workflow that `init` writes: actionlint accepts it, and its commands keep a calendar of a site on loopback."""

import os
import re
import shlex
import shutil
import subprocess
from datetime import date
from tempfile import mkdtemp

import icalendar
import pytest
from packaging.requirements import Requirement
from ruamel.yaml import YAML
from support.little_web import hosting
from support.quill_site import dates, front
from support.running import COMMAND

from ontoextract import init

PLACE = "git+https://git.example/ontoextract@1a2b3c"
TITLE = """Ink's "lab": $HOME `id` #1 100%TITLE% 🌿"""
WORKFLOW = ".github/workflows/watch.yml"
YEAR = date.today().year + 2
PROGRAMS = f"""
ontoextract() {{ {shlex.join(COMMAND)} "$@"; }}
python() {{ echo "${{@: -1}}" > ../installed; }}
gh() {{ [ "$1 $2" = "issue create" ] && [ ! -e ../issues-are-off ] && cp "${{@: -1}}" ../issue; }}
"""
"""ontoextract is the real one. pip and gh need the internet, so these note what they were given."""


class Runner:
    """Runs a workflow's commands in a new checkout each time. Folders stand in for the cache and for Pages."""

    def __init__(self, folder):
        self.folder, self.repository, self.site = folder, folder / "repository", folder / "site"
        self.base_url, self.caches, self.runs = "https://ink.example/deadlines", {}, 0

    def run(self):
        """Return the name of the step that failed, or None."""
        self.runs += 1
        self.work = shutil.copytree(self.repository, self.folder / f"run-{self.runs}")
        (self.folder / "issue").unlink(missing_ok=True)
        workflow = YAML(typ="safe").load(self._evaluate((self.work / WORKFLOW).read_text(encoding="utf-8")))
        env = {**os.environ, **workflow["env"], "GITHUB_STEP_SUMMARY": str(self.work / "summary")}
        for step in workflow["jobs"]["watch"]["steps"]:
            if "uses" in step:
                self._act(step["uses"].partition("@")[0], step.get("with"))
                continue
            command, step_env = ["bash", "-e", "-c", PROGRAMS + step["run"]], env | step.get("env", {})
            done = subprocess.run(command, cwd=self.work, env=step_env, capture_output=True, encoding="utf-8")
            self.log = done.stderr
            assert "Traceback" not in self.log, self.log
            if done.returncode:
                return step["name"]
        return None

    def _evaluate(self, text):
        values = {"steps.pages.outputs.base_url": self.base_url, "github.run_id": str(self.runs)}
        return re.sub(r"\$\{\{ (\S+) }}", lambda found: values.get(found[1], found[1]), text)

    def _act(self, action, inputs):
        if action == "actions/cache/restore":
            if keys := [key for key in self.caches if key.startswith(inputs["restore-keys"])]:
                shutil.unpack_archive(self.caches[keys[-1]], self.work / inputs["path"], filter="data")
        elif action == "actions/cache/save":
            archive = shutil.make_archive(f"{mkdtemp(dir=self.folder)}/cache", "tar", self.work / inputs["path"])
            self.caches.setdefault(inputs["key"], archive)  # A key that exists is never written again.
        elif action == "actions/upload-pages-artifact":
            self.artifact = self.work / inputs["path"]
        elif action == "actions/deploy-pages":
            self.site = self.artifact

    def issue(self):
        path = self.folder / "issue"
        return path.read_text(encoding="utf-8") if path.exists() else None

    def calendar(self):
        return icalendar.Calendar.from_ical((self.site / "deadlines.ics").read_bytes())

    def submission(self):
        """Return the entry's UID, and the day in UTC on which it closes."""
        (entry,) = (entry for entry in self.calendar().events if "Submission" in entry["summary"])
        return str(entry["uid"]), entry.end.strftime("%m-%d")


@pytest.fixture
def web():
    with hosting() as host:
        host.pages = {"/": front(YEAR, menu='<nav><a href="dates.html">Dates</a></nav>')}
        host.pages["/dates.html"] = dates("5 March", YEAR)
        yield host


@pytest.fixture
def runner(tmp_path, web):
    runner = Runner(tmp_path)
    init(runner.repository, f"QUILL={web.address}/", install_from=PLACE, title=TITLE)
    return runner


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_actionlint_accepts_the_workflow(runner):
    done = subprocess.run(["actionlint", runner.repository / WORKFLOW], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_the_nights_of_a_repository(runner, web, tmp_path):
    assert runner.run() is None, runner.log
    installed = Requirement((tmp_path / "installed").read_text().strip())
    assert (installed.name, installed.extras, installed.url) == ("ontoextract", {"render"}, PLACE)
    assert f"**new** QUILL {YEAR}" in runner.issue()
    assert runner.calendar()["X-WR-CALNAME"] == TITLE
    assert f"QUILL {YEAR}" in (runner.site / "index.html").read_text(encoding="utf-8")
    uid, day = runner.submission()
    assert day == "03-06"

    # An alert that could not be reported comes again.
    web.pages["/dates.html"] = dates("19 March", YEAR)
    (tmp_path / "issues-are-off").touch()
    assert runner.run() == "Report the alerts"
    (tmp_path / "issues-are-off").unlink()
    assert runner.run() is None, runner.log
    assert re.findall(r"\*\*(\w+)\*\*", runner.issue()) == ["moved"]
    assert runner.submission() == (uid, "03-20")

    # After a lost cache, the two files give the same calendar entry.
    runner.caches.clear()
    with (runner.repository / "corrections.yml").open("a") as file:
        file.write(f"QUILL {YEAR}:\n  submissionDeadline: {YEAR}-03-26\n")
    assert runner.run() is None, runner.log
    assert runner.submission() == (uid, "03-27")

    # The site gets a domain of its own, on a quiet night.
    runner.base_url = "https://deadlines.example"
    assert (runner.run(), runner.issue()) == (None, None)
    assert f"https://deadlines.example/event/quill-{YEAR}" in {entry["url"] for entry in runner.calendar().events}

    (runner.repository / "watch.yml").write_text("series:\n  - acronym: QUILL\n")
    assert (runner.run(), "watch.yml, line 2" in runner.log) == ("Read the sites", True)


def test_a_first_night_with_every_site_down_is_reported_and_published(runner, web):
    web.pages = {}
    assert runner.run() is None, runner.log
    assert ("**unreachable**" in runner.issue(), runner.calendar().events) == (True, [])


def test_a_report_too_long_for_an_issue_is_cut_between_lines(runner, tmp_path):
    steps = YAML(typ="safe").load(runner.repository / WORKFLOW)["jobs"]["watch"]["steps"]
    (script,) = (step["run"] for step in steps if step.get("name") == "Report the alerts")
    line = "- **new** Conferência de Penas é já\n"
    (runner.repository / "alerts.md").write_text(line * 3000, encoding="utf-8")
    env = {**os.environ, "GITHUB_STEP_SUMMARY": str(tmp_path / "summary")}
    subprocess.run(["bash", "-e", "-c", PROGRAMS + script], cwd=runner.repository, env=env, check=True)
    assert 50_000 < len(runner.issue()) < 65_536
    assert runner.issue().replace(line, "") == "\nThe rest is in the summary of this run of the workflow.\n"
    assert (tmp_path / "summary").read_text(encoding="utf-8") == line * 3000
