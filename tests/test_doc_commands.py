"""The `sh` blocks of the docs, run in a folder that has the files, the store and the sites that they name."""

import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
import typer
from support import doc_folder
from support.little_web import hosting
from support.manual import MANUAL, blocks
from support.running import serving
from support.sparql_servers import free_port, running
from typer.testing import CliRunner

from ontoextract import UsageError
from ontoextract.cli import app
from ontoextract.sources.browser.chromium import find_chromium

pytestmark = pytest.mark.slow

BLOCKS = {f"{page}:{number}": block for page in MANUAL for number, block in enumerate(blocks(page, "sh"), 1)}
NOT_RUN = re.compile(r"(pip|git|gh|dask|export) |python3? (-m|FOLDER|benchmarks)|.* (serve|--serve|--scheduler)\b")
"""What installs, needs an account, the corpora or a cluster, or never ends. Our own options are still checked."""


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A store knows its files by their paths, so each block gets a copy in the place where the store was made."""
    place = tmp_path_factory.mktemp("docs") / "place"
    doc_folder.fill(place / "folder")
    return place, place.rename(place.with_name("original"))


@pytest.fixture
def folder(original, monkeypatch):
    place, files = original
    shutil.copytree(files, place, symlinks=True)
    monkeypatch.chdir(place / "folder")
    monkeypatch.setenv("ONTOEXTRACT_WORKERS", "0")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    yield place / "folder"
    shutil.rmtree(place)


def on_loopback(block, folder, servers):
    """Start the servers that a block talks to. Return it with their addresses, after the commands that it needs."""
    web = servers.enter_context(hosting())
    web.pages = doc_folder.sites(web.address)
    if re.search(r"curl|--endpoint", block):
        endpoint = servers.enter_context(serving(folder / "ontoextract-store"))
        block = re.sub(r"localhost:8000|https://events.example", endpoint.removesuffix("/sparql"), block)
        block = block.replace("curl ", "curl --fail ")
    if "ontoextract publish" in block:
        host = f"127.0.0.1:{free_port()}"
        servers.enter_context(running("oxigraph", ["serve", "--bind", host], folder, f"http://{host}/sparql"))
        block = re.sub(r"localhost:\d+/sparql\S*", f"{host}/sparql", block)
    block = re.sub(r"(?<!git\+)https://(?!events)(\w+)\.example/", rf"{web.address}/\1/", block)
    return [*doc_folder.needed_before(block, web.address), *re.split(r"\n| && ", block.replace("\\\n", " "))]


def parse_call(arguments):
    """Raise as the command line does for an unknown command, option or choice, or a missing or surplus argument."""
    command = typer.main.get_command(app)
    while hasattr(command, "commands"):
        command, arguments = command.commands[arguments[0]], arguments[1:]
    command.make_context(command.name, list(arguments))


def run(line):
    """Run a command of ours in this process, which has the domain loaded already, and any other in a shell."""
    program, *arguments = shlex.split(line, comments=True)
    if program != "ontoextract":
        subprocess.run(line, shell=True, check=True, capture_output=True)
        return
    arguments, output = (arguments[:-2], arguments[-1]) if ">" in arguments else (arguments, None)
    expanded = [str(path) for word in arguments for path in (Path().glob(word) if "/*" in word else [word])]
    if arguments[0] in ("crawl", "refresh", "watch"):
        expanded += ["--delay", "0"]
    result = CliRunner().invoke(app, expanded, catch_exceptions=False)
    assert result.exit_code == 0, f"{line}\n{result.output}"
    if output:
        Path(output).write_text(result.stdout, encoding="utf-8")


@pytest.mark.parametrize("name", BLOCKS)
def test_a_block_of_commands_runs(name, folder):
    if "--render" in BLOCKS[name]:
        try:
            find_chromium()
        except UsageError as error:
            pytest.skip(str(error))
    with ExitStack() as servers:
        for line in filter(None, on_loopback(BLOCKS[name], folder, servers)):
            if line.startswith("ontoextract") and NOT_RUN.match(line):
                parse_call(shlex.split(line, comments=True)[1:])
            elif not NOT_RUN.match(line) and not line.startswith(". "):
                run(line)


@pytest.mark.parametrize("call", ["ingest a --wrokers", "export --format pdf", "refresh now"])
def test_a_wrong_command_would_be_noticed(call):
    with pytest.raises(Exception, match=call.split()[-1]) as raised:
        parse_call(call.split())
    assert raised.value.exit_code == 2
