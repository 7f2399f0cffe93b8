"""An HTML page, from its title to its embedded markup."""

import re
from datetime import date
from html import unescape

from ontoextract.common.safe_text import WEB_URL
from ontoextract.page.assembly import resolve_url
from ontoextract.page.characters import one_line
from ontoextract.page.draft import Draft, Line
from ontoextract.page.html.embedded_data import meta_contents, read_embedded
from ontoextract.page.html.flow import Flow, is_plea_for_script
from ontoextract.page.html.regions import settle_regions
from ontoextract.page.html.styles import Styles
from ontoextract.page.html.tree import Element, parse_html, text_of
from ontoextract.page.model import Region, Role
from ontoextract.page.text.mail import day_sent
from ontoextract.page.text.typed_markup import find_bullets, is_rule, undecorated, with_typed_styles

_NEXT_TO_NO_TEXT = 60
"""In characters."""
_LANGUAGE = re.compile(r"\s*([a-z]{2})(?![a-z])", re.I)
_SAVED_FROM = re.compile(r"<!-- saved from url=\(\d+\)(\S+) -->")
_SPACES = re.compile(r" {2,}")

_ARCHIVER_MARK = re.compile(r"<!--\s?(?:beginarticle|X-Body-of-Message|X-Head-of-Message|body=\"start\"|isosent=)")
_THREAD_LINK = re.compile(r"\[\s*thread\s*(?:next|prev|index)?\s*\]|(?:next|previous|prev) (?:message|by thread)", re.I)
_STAMPS = (
    re.compile(r"<!--\s?X-Date: ([^>]{6,80}?)\s?-->"),
    re.compile(r"<!-- sent=\"([^\">]{6,80})\""),
    re.compile(r"<i>(\w{3} \w{3} +\d\d? [\d:]{8} (?:\S{1,6} )?\d{4})</i>", re.I),
    re.compile(r">Date:?(?:</\w+>|[:\s]){1,6}([^<]{6,80})", re.I),
)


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
    draft.base = _first_web_url([resolve_url(base.get("href", ""), draft.url) for base in root.iter("base")])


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


def is_archived_mail(root: Element, html: str) -> bool:
    if _ARCHIVER_MARK.search(html):
        return True
    return next(root.iter("pre"), None) is not None and len(_THREAD_LINK.findall(html)) > 1


def day_archived(html: str) -> date | None:
    days = (day_sent(unescape(found[1])) for stamp in _STAMPS if (found := stamp.search(html)))
    return next(filter(None, days), None)
