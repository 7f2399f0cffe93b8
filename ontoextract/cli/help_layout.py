"""The layout of `--help`.

Contexts and formatters are typed as Any, because their classes are click's in some versions of typer and private in
others.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from typer.core import TyperCommand, TyperGroup


@dataclass(frozen=True)
class CommandGroup:
    """A command that has subcommands, such as `correct`."""

    name: str
    help: str
    commands: "Sequence[Callable[..., None] | CommandGroup]"


def first_sentence(help_: str | None) -> str:
    """Return the first sentence of a help text. Typer's own summary would cut it off at a fixed width."""
    paragraph = " ".join((help_ or "").partition("\n\n")[0].split())
    return paragraph.partition(". ")[0].removesuffix(".") + "."


def sectioned_group(sections: Mapping[str, Sequence[str]]) -> type[TyperGroup]:
    """Return a group class that lists its commands under these headings."""

    class SectionedGroup(TyperGroup):
        def format_commands(self, ctx: Any, formatter: Any) -> None:
            width = max(map(len, self.commands))
            for heading, names in sections.items():
                rows = [(name.ljust(width), first_sentence(self.commands[name].help)) for name in names]
                with formatter.section(heading):
                    formatter.write_dl(rows)

    return SectionedGroup


class PlainCommand(TyperCommand):
    """A command that shows each argument as its metavar, without the dots and the Python type that typer adds."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        arguments = [parameter for parameter in self.params if parameter.param_type_name == "argument"]
        return ["[OPTIONS]", *(str(argument.metavar) for argument in arguments)]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        for kind in ("argument", "option"):
            rows = []
            for parameter in self.get_params(ctx):
                if parameter.param_type_name == kind and (record := parameter.get_help_record(ctx)):
                    spelling, explanation = record
                    rows.append((parameter.metavar if kind == "argument" else spelling, explanation))
            if rows:
                with formatter.section(f"{kind.capitalize()}s"):
                    formatter.write_dl(rows)
