"""How `--help` is laid out."""

from typing import Any

from typer.core import TyperCommand, TyperGroup

SECTIONS = {
    "Read pages": ("extract", "explain", "ingest"),
    "Find pages": ("crawl", "refresh", "addresses"),
    "Use the graph": ("query", "search", "export", "validate", "serve", "publish", "settings"),
    "Keep it true": ("changes", "review", "correct", "link", "forget", "rebuild"),
    "Make a domain": ("domain", "evaluate", "learn"),
}


def summary(help_: str | None) -> str:
    """The first sentence, whole."""
    return " ".join((help_ or "").partition("\n\n")[0].split()).partition(". ")[0].removesuffix(".") + "."


class Sectioned(TyperGroup):
    # Any, because the classes of context and formatter are click's in some versions of typer and private in others.
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for heading, names in SECTIONS.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), summary(self.commands[name].help)) for name in names])


class Plain(TyperCommand):
    """Shows each argument as its metavar is written, without the dots and the Python type that typer would add."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *(str(it.metavar) for it in self.params if it.param_type_name == "argument")]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        for kind in ("argument", "option"):
            records = ((it, it.get_help_record(ctx)) for it in self.get_params(ctx) if it.param_type_name == kind)
            if rows := [(it.metavar if kind == "argument" else row[0], row[1]) for it, row in records if row]:
                with formatter.section(f"{kind.capitalize()}s"):
                    formatter.write_dl(rows)
