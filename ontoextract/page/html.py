"""An HTML page, from its title to its embedded markup."""

import re

from ontoextract.common.safe_text import WEB_URL
from ontoextract.page.archives import day_archived, is_archived_mail
from ontoextract.page.assembly import absolute
from ontoextract.page.characters import one_line
from ontoextract.page.draft import Draft, Line
from ontoextract.page.embedded import meta_contents, read_embedded
from ontoextract.page.flow import Flow, is_plea_for_script
from ontoextract.page.model import Region, Role
from ontoextract.page.ornaments import find_bullets, is_rule, undecorated, with_typed_styles
from ontoextract.page.regions import settle_regions
from ontoextract.page.styles import Styles
from ontoextract.page.tree import Element, parse_html, text_of

_NEXT_TO_NO_TEXT = 60
"""In characters."""
_LANGUAGE = re.compile(r"\s*([a-z]{2})(?![a-z])", re.I)
_SAVED_FROM = re.compile(r"<!-- saved from url=\(\d+\)(\S+) -->")
_SPACES = re.compile(r" {2,}")


def read_html(html: str, draft: Draft) -> None:
    root, draft.html = parse_html(html), html
    if not draft.is_mail:
        _read_head(root, html, draft)
        if is_archived_mail(root, html):
            draft.is_mail, draft.written = True, day_archived(html)
    lines = _read_typed_layout(_visible_lines(root, draft))
    draft.needs_script = not draft.is_mail and _is_next_to_empty(lines) and _runs_scripts(root)
    settle_regions(lines, draft.url)
    draft.lines += lines
    read_embedded(root, html, draft)


def _read_head(root: Element, html: str, draft: Draft) -> None:
    titles = (title for title in root.iter("title") if next(title.iterancestors("svg"), None) is None)
    if (title := next(titles, None)) is not None:
        draft.add(Role.TITLE, text_of(title))
    meta = meta_contents(root)
    declared = _LANGUAGE.match(root.get("lang") or root.get("xml:lang") or meta.get("content-language", ""))
    draft.language = declared[1].lower() if declared else draft.language
    canonical = [link.get("href", "") for link in root.iter("link") if link.get("rel", "").lower() == "canonical"]
    draft.url = draft.url or _first_web_url([*canonical, meta.get("og:url", ""), *_SAVED_FROM.findall(html[:1000])])
    draft.base = _first_web_url([absolute(base.get("href", ""), draft.url) for base in root.iter("base")])


def _first_web_url(candidates: list[str]) -> str | None:
    return next((url for url in map(one_line, candidates) if WEB_URL.fullmatch(url)), None)


def _visible_lines(root: Element, draft: Draft) -> list[Line]:
    """Some pages hide all their text until a script has run."""
    styles = Styles(root)
    flow = Flow(styles, draft.numbers, show_hidden=False, quoted=draft.is_mail)
    lines = flow.read(root)
    if not flow.hid_something or not _is_next_to_empty(lines):
        return lines
    with_hidden = Flow(styles, draft.numbers, show_hidden=True, quoted=draft.is_mail).read(root)
    return with_hidden if not lines or _length(with_hidden) > _length(lines) + 3 * _NEXT_TO_NO_TEXT else lines


def _length(lines: list[Line]) -> int:
    return sum(
        len(line.text) for line in lines if line.region is not Region.NAVIGATION or not line.content.looks[0].link
    )


def _is_next_to_empty(lines: list[Line]) -> bool:
    return _length(lines) < _NEXT_TO_NO_TEXT


def _runs_scripts(root: Element) -> bool:
    programs = (script for script in root.iter("script") if "json" not in script.get("type", "").lower())
    return next(programs, None) is not None or any(map(is_plea_for_script, root.iter("noscript")))


def _read_typed_layout(lines: list[Line]) -> list[Line]:
    """Authors type rules, decoration and bullets into HTML as they do into plain text."""
    kept: list[Line] = []
    for line in lines:
        if line.cells:
            kept.append(line)
        elif not is_rule(line.text):
            content, decoration = undecorated(line.content)
            styled = with_typed_styles(content)
            line.content = content if styled is content else styled.replace(_SPACES, " ").strip()
            line.set_off |= decoration > 1
            kept += [line] if line.text else []
        elif kept and line.continues and not kept[-1].continues and len(line.text) > 2:
            kept[-1].set_off = True
    candidates = [line for line in kept if line.role in (Role.TEXT, Role.ITEM) and not line.bullet]
    for line, bullet in zip(candidates, find_bullets([line.text for line in candidates]), strict=True):
        if bullet:
            line.content = line.content[bullet.width :]
            line.bullet = bullet.kind if line.role is Role.TEXT or line.continues else ""
    return kept
