"""Write docs/commands.md from the command line's own help.

Usage: python scripts/write_commands.py
"""

import inspect
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

from ontoextract.cli import SECTIONS, app

PAGE = Path(__file__).resolve().parent.parent / "docs" / "commands.md"
_OPENING = """# Commands

`ontoextract COMMAND --help` prints the same. `python scripts/write_commands.py` writes this page from the code, so edit
that instead.

Options come after the command. Data goes to standard output; progress and diagnostics go to standard error.
A reader that closes the pipe, as `head` does, is not an error. Colour is used only on a terminal, and not with
`NO_COLOR`. `ontoextract --install-completion` sets up completion for your shell, and `ontoextract --version` names
the release.

| status | means |
|---|---|
| 0 | done. A junk page or a withheld fact is not a failure |
| 1 | some sources failed, each was named, and the rest are done; or a check found a violation or a mistake |
| 2 | wrong usage, or nothing could be done |
| 130 | interrupted |

| to | use |
|---|---|"""


def reference() -> str:
    commands = typer.main.get_command(app).commands
    lines = [_OPENING]
    for heading, names in SECTIONS.items():
        lines.append(f"| {heading.lower()} | {', '.join(f'[`{name}`](#{name})' for name in names)} |")
    for heading, names in SECTIONS.items():
        lines += ["", f"## {heading}", *(line for name in names for line in _entry(name, commands[name]))]
    return "\n".join(lines) + "\n"


def _entry(name: str, command: Any) -> Iterator[str]:
    about, _, examples = inspect.cleandoc(command.help).partition("\b\nExample:\n")
    yield from ("", f"{'#' * (3 + name.count(' '))} {name}", "", about.strip())
    yield from ("", "```sh", textwrap.dedent(examples).strip(), "```")
    if command.params:
        yield from ("", "| argument or option | meaning | default |", "|---|---|---|", *map(_row, command.params))
    for subcommand_name, subcommand in getattr(command, "commands", {}).items():
        yield from _entry(f"{name} {subcommand_name}", subcommand)


def _row(parameter: Any) -> str:
    meaning, _, default = parameter.help.partition("  [default: ")
    default = default.removesuffix("]") or _default(parameter)
    if parameter.envvar:
        default = f"`${parameter.envvar}`, or {default}"
    cells = (f"`{_spelling(parameter)}`", meaning, default)
    return "| " + " | ".join(re.sub(r"\|", r"\\|", cell) for cell in cells) + " |"


def _spelling(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        return parameter.metavar
    if parameter.is_flag:
        return " / ".join(parameter.opts + parameter.secondary_opts)
    return f"{parameter.opts[0]} {parameter.metavar or '|'.join(type(parameter.default))}"  # an enumeration


def _default(parameter: Any) -> str:
    if parameter.default is True:
        return f"`{parameter.opts[0]}`"
    return "" if parameter.default is False or parameter.default in (None, "") else f"`{parameter.default}`"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
