"""Reads a YAML file that people edit as nodes, which have their lines and their text as written: NO is no boolean."""

from pathlib import Path

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import Node, SequenceNode

from ontoextract.common.safe_text import printable
from ontoextract.errors import UsageError

_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def compose_yaml(path: Path, text: str) -> Node | None:
    """Return the root of a file's text, or None if it has only comments. Raise UsageError if it is not YAML."""
    try:
        root: Node | None = YAML(typ="safe", pure=True).compose(text)
    except (YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        line = mark.line if mark else text.count("\n", 0, getattr(error, "position", 0))
        problem = getattr(error, "problem", None) or getattr(error, "reason", None) or "it is nested too deeply"
        raise mistake_at(path, line + 1, f"not valid YAML: {problem}") from None
    return root


def mistake_at(path: Path, line: int, problem: str) -> UsageError:
    """Return the error for a mistake in a file."""
    return UsageError(f"{path}, line {line}: {printable(problem)}")


def line_of(node: Node) -> int:
    return int(node.start_mark.line) + 1


def is_null(node: Node) -> bool:
    """Return whether a value is left empty, or is `null` or `~`."""
    return bool(node.tag == "tag:yaml.org,2002:null")


def boolean_of(text: str) -> bool | None:
    """Return the truth value that a text stands for, if any."""
    return _BOOLEANS.get(text.lower())


def items_of(node: Node | None) -> list[Node]:
    """Return the items of a list. A single value stands for a list of one."""
    if isinstance(node, SequenceNode):
        return list(node.value)
    return [node] if node else []
