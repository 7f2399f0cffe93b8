"""The watch list: the series that a tracker follows. docs/watching.md describes the file."""

import re
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import NoReturn

from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from ontoextract.common.decoding import decode
from ontoextract.common.safe_text import printable
from ontoextract.common.urls import normalize_url
from ontoextract.errors import UsageError
from ontoextract.events.yaml_nodes import boolean_of, compose_yaml, is_null, items_of, line_of, mistake_at
from ontoextract.identity.node_keys import slug

_SERIES_KEYS = ("acronym", "url", "name", "pages", "dblp", "rank", "tags", "render")
_DBLP_KEY = re.compile(
    r"(?:https?://dblp[\w.-]+/)?(?:db/|streams/)?(?:(conf|journals)/)?([\w-]+)(?:/index)?(?:\.html|/)?", re.ASCII
)


@dataclass(frozen=True)
class WatchedSeries:
    """One entry of the watch list."""

    acronym: str
    url: str
    name: str | None = None
    pages: tuple[str, ...] = ()
    """Further pages to read, such as the one with the dates."""
    dblp: str | None = None
    """Such as `conf/fern`."""
    ranks: tuple[str, ...] = ()
    """Each a grade, after the name of its ranking if the list gives one: `CORE A*`."""
    tags: tuple[str, ...] = ()
    render: bool = False
    line: int = field(default=0, compare=False)

    @property
    def key(self) -> str:
        """The acronym as it stands in IRIs. No two series of a list have the same."""
        return slug(self.acronym)


def edition_path(acronym: str, year: int) -> str:
    """Return the path of the IRI that a watched series' edition is given."""
    return f"event/{slug(acronym)}-{year}"


def read_watch_list(path: Path) -> list[WatchedSeries]:
    """Return the file's series, in its order. Raise UsageError, naming the line, for a mistake in it."""
    try:
        text = decode(path.read_bytes())
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    root = compose_yaml(path, text)
    if root is None:
        raise UsageError(f"{path}, line 1: the file is empty: write `series: []` to watch nothing")
    return _ListReader(path).read(root)


class _ListReader:
    def __init__(self, path: Path) -> None:
        self._path = path

    def read(self, root: Node) -> list[WatchedSeries]:
        entries = self._mapping(root, "the file", ("series",)).get("series")
        if not isinstance(entries, SequenceNode):
            self._fail(entries or root, "'series' must be a list, in which each entry starts with `- acronym:`")
        by_key: dict[str, WatchedSeries] = {}
        by_url: dict[str, WatchedSeries] = {}
        for entry in entries.value:
            series = self._series(entry)
            if (first := by_key.setdefault(series.key, series)) is not series:
                advice = "put a further address under 'pages', or give a namesake another acronym"
                self._fail(entry, f"{series.acronym} is already on line {first.line}: {advice}")
            if (first := by_url.setdefault(series.url, series)) is not series:
                self._fail(entry, f"{series.url} is already the address of {first.acronym}, on line {first.line}")
        return list(by_key.values())

    def _series(self, entry: Node) -> WatchedSeries:
        values = self._mapping(entry, "a series", _SERIES_KEYS)
        for key in ("acronym", "url"):
            if key not in values:
                self._fail(entry, f"the series has no '{key}'")
        url = self._url(values["url"], "url")
        pages = (self._url(node, "pages") for node in items_of(values.get("pages")))
        return WatchedSeries(
            acronym=self._acronym(values["acronym"]),
            url=url,
            name=self._text(values["name"], "name") if "name" in values else None,
            pages=tuple(page for page in dict.fromkeys(pages) if page != url),
            dblp=self._dblp(values["dblp"]) if "dblp" in values else None,
            ranks=self._ranks(values.get("rank")),
            tags=tuple(dict.fromkeys(self._text(node, "tags") for node in items_of(values.get("tags")))),
            render="render" in values and self._boolean(values["render"], "render"),
            line=line_of(entry),
        )

    def _mapping(self, node: Node, what: str, allowed: tuple[str, ...] = ()) -> dict[str, Node]:
        """Return a mapping's values by key, without those that are left empty."""
        if not isinstance(node, MappingNode):
            self._fail(node, f"{what} must have keys and values, such as `{allowed[0]}:`")
        values: dict[str, Node] = {}
        for key_node, value in node.value:
            key = self._text(key_node, "key")
            if allowed and key not in allowed:
                close = get_close_matches(key.lower(), allowed, n=1)
                advice = f"did you mean '{close[0]}'?" if close else f"use {', '.join(allowed)}"
                self._fail(key_node, f"{what} has no key '{key}': {advice}")
            if key in values:
                self._fail(key_node, f"'{key}' is given twice")
            values[key] = value
        return {key: value for key, value in values.items() if not is_null(value)}

    def _text(self, node: Node, key: str) -> str:
        if not isinstance(node, ScalarNode) or not node.value.strip():
            self._fail(node, f"'{key}' must be text")
        return printable(" ".join(node.value.split()))

    def _acronym(self, node: Node) -> str:
        acronym = self._text(node, "acronym")
        if not slug(acronym):
            self._fail(node, f"the acronym '{acronym}' needs a Latin letter or a digit, since IRIs are made of it")
        if re.search(r"\s(19|20)\d\d$", acronym):
            self._fail(node, f"'{acronym}' is an edition: give the acronym without the year")
        return acronym

    def _url(self, node: Node, key: str) -> str:
        text = self._text(node, key)
        url = normalize_url(text)
        if not url or " " in text.partition("//")[2].partition("/")[0]:
            self._fail(node, f"'{text}' is not an address that starts with https:// or http://")
        return url

    def _dblp(self, node: Node) -> str:
        match = _DBLP_KEY.fullmatch(text := self._text(node, "dblp"))
        if not match:
            self._fail(node, f"'{text}' is not a dblp key, such as conf/fern")
        return f"{match[1] or 'conf'}/{match[2]}"

    def _ranks(self, node: Node | None) -> tuple[str, ...]:
        if isinstance(node, MappingNode):
            grades = self._mapping(node, "rank")
            return tuple(f"{ranking.upper()} {self._text(grade, 'rank')}" for ranking, grade in grades.items())
        return tuple(dict.fromkeys(self._text(item, "rank") for item in items_of(node)))

    def _boolean(self, node: Node, key: str) -> bool:
        text = self._text(node, key)
        if (value := boolean_of(text)) is None:
            self._fail(node, f"'{key}' must be true or false, not '{text}'")
        return value

    def _fail(self, node: Node, problem: str) -> NoReturn:
        raise mistake_at(self._path, line_of(node), problem)
