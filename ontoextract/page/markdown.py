"""Read Markdown by rendering it as HTML."""

import re
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from ontoextract.page.characters import clean_text
from ontoextract.page.draft import PageDraft
from ontoextract.page.html.html_reader import read_html
from ontoextract.page.model import Role
from ontoextract.page.size_limits import MAX_CHARACTERS, check_limit
from ontoextract.page.text.plain_text import LABELLED_LINE, starts_in_lower_case

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(?=[\w#])(.*?)\n(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.S)
_FIELD = re.compile(r"^([\w-]+)[ \t]*[:=][ \t]*(.*)", re.M)
_MIN_WRAPPED_CHARACTERS = 55
_LANGUAGE_KEYS = ("lang", "language")


def read_markdown(text: str, draft: PageDraft) -> None:
    """Add the front matter and the body of a Markdown text to the draft."""
    check_limit(len(text), MAX_CHARACTERS, "characters of text")
    text = clean_text(text)
    front = _FRONT_MATTER.match(text)
    if front and (fields := _FIELD.findall(front[2])):
        _read_front_matter(fields, draft)
        text = text[front.end() :]
    read_html(_renderer().render(text), draft)


@cache
def _renderer() -> MarkdownIt:
    renderer = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    renderer.core.ruler.push("intended_breaks", _keep_intended_breaks)
    return renderer


def _keep_intended_breaks(state: StateCore) -> None:
    """Keep the line breaks after short lines and before labelled ones.

    Markdown joins the lines of a paragraph, but few authors intend that for such lines.
    """
    for inline in state.tokens:
        breaks: list[Token] = []
        lines: list[list[str]] = [[]]
        for token in inline.children or ():
            if token.type in ("softbreak", "hardbreak"):
                breaks.append(token)
                lines.append([])
            elif token.type != "html_inline":
                lines[-1].append(token.content)
        for token, (line, following) in zip(breaks, pairwise(map("".join, lines)), strict=True):
            ends_early = len(line) < _MIN_WRAPPED_CHARACTERS and not starts_in_lower_case(following)
            if ends_early or LABELLED_LINE.match(following):
                token.type = "hardbreak"


def _read_front_matter(fields: list[tuple[str, str]], draft: PageDraft) -> None:
    """Add the top-level values of the front matter, which include the title and the description."""
    group = next(draft.ids)
    for key, raw_value in fields:
        value = raw_value.strip().strip("\"'")
        if key == "title":
            draft.add(Role.TITLE, value)
        elif key in _LANGUAGE_KEYS and len(code := value.partition("-")[0]) == 2:
            draft.language = code.lower()
        elif any(map(str.isalnum, value)):
            draft.add(Role.MARKUP, value, f"meta.{key}", group)
