"""Read an HTML page into a draft: its title and metadata, its visible lines and its embedded data."""

import re
from datetime import date
from html import unescape

from ontoextract.common.safe_text import WEB_URL
from ontoextract.page.assembly import resolve_url
from ontoextract.page.characters import one_line
from ontoextract.page.draft import DraftLine, PageDraft
from ontoextract.page.html.embedded_data import meta_contents, read_embedded
from ontoextract.page.html.line_builder import LineBuilder, asks_for_javascript
from ontoextract.page.html.posts import frame_post
from ontoextract.page.html.regions import correct_regions
from ontoextract.page.html.script_slots import find_script_slots
from ontoextract.page.html.styles import StyleResolver
from ontoextract.page.html.tree import Element, parse_html, text_of
from ontoextract.page.model import Region, Role
from ontoextract.page.text.mail import parse_mail_date
from ontoextract.page.text.typed_markup import apply_typed_styles, find_bullets, is_rule, strip_decoration

_MIN_TEXT_CHARACTERS = 60
"""A page with less visible text counts as empty."""
_LANGUAGE = re.compile(r"\s*([a-z]{2})(?![a-z])", re.I)
_SAVED_FROM = re.compile(r"<!-- saved from url=\(\d+\)(\S+) -->")
_SPACES = re.compile(r" {2,}")

_ARCHIVER_MARK = re.compile(r"<!--\s?(?:beginarticle|X-Body-of-Message|X-Head-of-Message|body=\"start\"|isosent=)")
_THREAD_LINK = re.compile(r"\[\s*thread\s*(?:next|prev|index)?\s*\]|(?:next|previous|prev) (?:message|by thread)", re.I)
_ARCHIVE_DATES = (
    re.compile(r"<!--\s?X-Date: ([^>]{6,80}?)\s?-->"),
    re.compile(r"<!-- sent=\"([^\">]{6,80})\""),
    re.compile(r"<i>(\w{3} \w{3} +\d\d? [\d:]{8} (?:\S{1,6} )?\d{4})</i>", re.I),
    re.compile(r">Date:?(?:</\w+>|[:\s]){1,6}([^<]{6,80})", re.I),
)


def read_html(html: str, draft: PageDraft, saved_from: str = "") -> None:
    """Add an HTML page, or the HTML part of a mail, to the draft. `saved_from` is where a browser got it."""
    root, draft.html = parse_html(html), html
    if not draft.is_mail:
        _read_head(root, [*_SAVED_FROM.findall(html[:1000]), saved_from], draft)
        if _is_archived_mail(root, html):
            draft.is_mail, draft.written = True, _archived_mail_date(html)
    lines = _read_typed_layout(_visible_lines(root, draft))
    if not draft.is_mail and _runs_scripts(root):
        draft.needs_script, draft.script_slots = _is_almost_empty(lines), find_script_slots(root)
    correct_regions(lines, draft.url)
    if not draft.is_mail:
        frame_post(root, html, lines, next((line.text for line in draft.lines if line.role is Role.TITLE), ""))
    draft.lines += lines
    read_embedded(root, html, draft)


def _read_head(root: Element, saved_from: list[str], draft: PageDraft) -> None:
    """Read the title, the declared language, the canonical URL and the base URL."""
    titles = (title for title in root.iter("title") if next(title.iterancestors("svg"), None) is None)
    if (title := next(titles, None)) is not None:
        draft.add(Role.TITLE, text_of(title))
    meta = meta_contents(root)
    declared = _LANGUAGE.match(root.get("lang") or root.get("xml:lang") or meta.get("content-language", ""))
    draft.language = declared[1].lower() if declared else draft.language
    canonical = [link.get("href", "") for link in root.iter("link") if link.get("rel", "").lower() == "canonical"]
    draft.url = draft.url or _first_web_url([*canonical, meta.get("og:url", ""), *saved_from])
    draft.base = _first_web_url([resolve_url(base.get("href", ""), draft.url) for base in root.iter("base")])


def _first_web_url(candidates: list[str]) -> str | None:
    return next((url for url in map(one_line, candidates) if WEB_URL.fullmatch(url)), None)


def _visible_lines(root: Element, draft: PageDraft) -> list[DraftLine]:
    """Return the visible lines, or the hidden ones too if the page hides its text until a script has run."""
    resolver = StyleResolver(root, draft.style_sheets)
    builder = LineBuilder(resolver, draft.ids, show_hidden=False, quoted=draft.is_mail)
    lines = builder.read(root)
    if not builder.skipped_hidden_text or not _is_almost_empty(lines):
        return lines
    with_hidden = LineBuilder(resolver, draft.ids, show_hidden=True, quoted=draft.is_mail).read(root)
    if not lines or _text_length(with_hidden) > _text_length(lines) + 3 * _MIN_TEXT_CHARACTERS:
        return with_hidden
    return lines


def _text_length(lines: list[DraftLine]) -> int:
    """Return the number of characters outside menu links."""
    return sum(
        len(line.text) for line in lines if line.region is not Region.NAVIGATION or not line.content.styles[0].link
    )


def _is_almost_empty(lines: list[DraftLine]) -> bool:
    return _text_length(lines) < _MIN_TEXT_CHARACTERS


def _runs_scripts(root: Element) -> bool:
    programs = (script for script in root.iter("script") if "json" not in script.get("type", "").lower())
    return next(programs, None) is not None or any(map(asks_for_javascript, root.iter("noscript")))


def _read_typed_layout(lines: list[DraftLine]) -> list[DraftLine]:
    """Interpret the rules, decoration and bullets that authors type into HTML as they do into plain text."""
    kept: list[DraftLine] = []
    for line in lines:
        if line.cells:
            kept.append(line)
        elif not is_rule(line.text):
            content, decoration = strip_decoration(line.content)
            styled = apply_typed_styles(content)
            line.content = content if styled is content else styled.replace(_SPACES, " ").strip()
            line.decorated |= decoration > 1
            if line.text:
                kept.append(line)
        elif kept and line.continues and not kept[-1].continues and len(line.text) > 2:
            kept[-1].decorated = True
    candidates = [line for line in kept if line.role in (Role.TEXT, Role.ITEM) and not line.bullet]
    for line, bullet in zip(candidates, find_bullets([line.text for line in candidates]), strict=True):
        if bullet:
            line.content = line.content[bullet.width :]
            line.bullet = bullet.kind if line.role is Role.TEXT or line.continues else ""
    return kept


def _is_archived_mail(root: Element, html: str) -> bool:
    """Return whether the page shows a mail in a list archive: pipermail, MHonArc or hypermail."""
    if _ARCHIVER_MARK.search(html):
        return True
    return next(root.iter("pre"), None) is not None and len(_THREAD_LINK.findall(html)) > 1


def _archived_mail_date(html: str) -> date | None:
    """Return the day on which an archived mail was sent."""
    days = (parse_mail_date(unescape(match[1])) for pattern in _ARCHIVE_DATES if (match := pattern.search(html)))
    return next(filter(None, days), None)
