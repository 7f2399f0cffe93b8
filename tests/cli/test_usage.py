"""Help, completion, colour and extras: what every command has in common."""

import os
import pty
import runpy
import shlex
import subprocess
import sys
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest
import typer
from packaging.requirements import Requirement
from support.running import COMMAND, ontoextract
from typer.testing import CliRunner

from ontoextract.cli import SECTIONS, app
from ontoextract.common.extras import install_command

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "examples/pages/tide-2027.html"


def walk(command, path=()):
    yield path, command
    for name, own in getattr(command, "commands", {}).items():
        yield from walk(own, (*path, name))


COMMANDS = dict(walk(typer.main.get_command(app)))


@pytest.mark.parametrize("path", COMMANDS, ids=" ".join)
def test_help_has_an_example_whose_options_exist(path):
    examples = CliRunner().invoke(app, [*path, "--help"]).stdout.partition("Example:\n")[2].partition("\n\n")[0]
    calls = [words[1:] for words in map(shlex.split, examples.splitlines()) if words[0] == "ontoextract"]
    assert any(tuple(words[: len(path)]) == path for words in calls)
    for words in calls:
        command = COMMANDS.get(tuple(words[:2])) or COMMANDS[(words[0],)]
        known = {name for option in command.params for name in (*option.opts, *option.secondary_opts)}
        assert {word for word in words if word.startswith("--")} <= {"--help", *known}


def test_every_command_stands_under_one_heading():
    assert sorted(name for names in SECTIONS.values() for name in names) == sorted(COMMANDS[()].commands)


def test_every_option_is_explained_and_one_name_takes_one_sort_of_value():
    sorts = {}
    for parameter in (option for command in COMMANDS.values() for option in command.params):
        assert parameter.help, parameter.name
        if parameter.param_type_name == "option" and parameter.opts != ["--format"]:
            sorts.setdefault(parameter.opts[0], set()).add(parameter.metavar)
    # `domain new --from` takes a file, and shares no use with the commands in which `--from` is a day.
    assert [name for name, own in sorts.items() if len(own) > 1] == ["--from"]


def test_the_reference_is_current():
    script = runpy.run_path(str(ROOT / "scripts/write_commands.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["reference"](), "run scripts/write_commands.py"


def test_version():
    assert ontoextract("--version").stdout.startswith("ontoextract 0.")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("exp", ["explain", "export"]), ("domain ch", ["check"]), ("export --format n", ["ntriples", "nquads"])],
)
def test_completion(typed, offered):
    asked = {"COMP_WORDS": f"ontoextract {typed}", "COMP_CWORD": str(len(typed.split()))}
    environment = os.environ | asked | {"_ONTOEXTRACT_COMPLETE": "complete_bash"}
    assert subprocess.check_output(COMMAND, env=environment, text=True).split() == offered


def on_a_terminal(**variables):
    screen, terminal = pty.openpty()
    environment = {name: value for name, value in os.environ.items() if "COLOR" not in name}
    command, shown = [*COMMAND, "extract", PAGE, "--workers", "0"], b""
    with subprocess.Popen(command, stdout=terminal, env=environment | {"TERM": "xterm"} | variables):
        os.close(terminal)
        with suppress(OSError):  # Linux ends a terminal's output with an error.
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    assert b"2027-03-26" in shown
    return shown


@pytest.mark.slow
def test_no_color():
    cyan = b"\x1b[36m"
    assert cyan in on_a_terminal()
    assert cyan not in on_a_terminal(NO_COLOR="1")


@pytest.mark.parametrize(
    ("extra", "module", "arguments"),
    [
        ("search", "spacy", ["search", "the papers", "--in", PAGE]),
        ("cluster", "distributed", ["extract", PAGE, "--scheduler", "tcp://scheduler.invalid:8786"]),
        ("learn", "scipy", ["learn", ROOT / "examples", "--folds", "0"]),
    ],
)
def test_a_missing_extra_is_named_with_a_command_that_installs_its_packages(extra, module, arguments):
    script = f"import sys; sys.modules[{module!r}] = None; from ontoextract.cli import main; main()"
    said = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True).stderr
    assert f"the extra '{extra}'" in said
    assert install_command(extra) in said
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"][extra]
    assert list(map(Requirement, shlex.split(install_command(extra))[4:])) == list(map(Requirement, declared))
