"""docs/tutorial.md, followed to the letter."""

import re
import shlex
import subprocess
from pathlib import Path

import httpx
from running import ontoextract, serving

TUTORIAL = (Path(__file__).parents[2] / "docs/tutorial.md").read_text()
BLOCK = re.compile(r"(?:Save as `(?P<file>\S+)`:\n\n)?```\w+\n(?P<text>.*?)```", re.DOTALL)


def run(command, folder):
    program, *arguments = shlex.split(command)
    if program == "ontoextract":
        return ontoextract(*arguments, cwd=folder).stdout
    return subprocess.run([program, *arguments], cwd=folder, capture_output=True, text=True, check=True).stdout


def test_the_tutorial_prints_what_it_says_and_ends_with_a_site(tmp_path):
    for block in BLOCK.finditer(TUTORIAL):
        if block["file"]:
            (tmp_path / block["file"]).write_text(block["text"])
            continue
        for step in re.split(r"(?m)^\$ ", block["text"])[1:]:
            command, _, printed = step.partition("\n")
            assert run(command, tmp_path) == printed, command

    assert "Archivist,2027-05-03,Porto,31000" in run("ontoextract export --format csv", tmp_path)
    with serving(tmp_path / "ontoextract-store") as endpoint:
        home = endpoint.removesuffix("sparql")
        assert "vacancy/archivist-porto" in httpx.get(home).text
        page = httpx.get(f"{home}vacancy/archivist-porto", headers={"Accept": "text/html"}).text
        assert "<dt>closing date</dt>" in page
        assert "my:salary 31000" in httpx.get(f"{home}vacancy/archivist-porto.ttl").text
