"""Markdown, read through the HTML that it stands for."""

import re
from functools import cache

from markdown_it import MarkdownIt

from ontoextract.page.characters import clean
from ontoextract.page.draft import Draft
from ontoextract.page.html import read_html
from ontoextract.page.model import Role

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(?=[\w#])(.*?)\n(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.S)
_FIELD = re.compile(r"^([\w-]+)[ \t]*[:=][ \t]*(.*)", re.M)
_LANGUAGE_KEYS = ("lang", "language")


def read_markdown(text: str, draft: Draft) -> None:
    text = clean(text)
    front = _FRONT_MATTER.match(text)
    if front and (fields := _FIELD.findall(front[2])):
        _read_front_matter(fields, draft)
        text = text[front.end() :]
    read_html(_renderer().render(text), draft)


@cache
def _renderer() -> MarkdownIt:
    return MarkdownIt("commonmark").enable(["table", "strikethrough"])


def _read_front_matter(fields: list[tuple[str, str]], draft: Draft) -> None:
    """Only its top-level values, which is where a title and a description are."""
    group = next(draft.numbers)
    for key, written in fields:
        value = written.strip().strip("\"'")
        if key == "title":
            draft.add(Role.TITLE, value)
        elif key in _LANGUAGE_KEYS and len(code := value.partition("-")[0]) == 2:
            draft.language = code.lower()
        elif any(map(str.isalnum, value)):
            draft.add(Role.MARKUP, value, f"meta.{key}", group)
