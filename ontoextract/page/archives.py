"""A mail as a list's archive shows it on the web: pipermail, MHonArc and hypermail."""

import re
from datetime import date
from html import unescape

from ontoextract.page.mail import day_sent
from ontoextract.page.tree import Element

_ARCHIVER_MARK = re.compile(r"<!--\s?(?:beginarticle|X-Body-of-Message|X-Head-of-Message|body=\"start\"|isosent=)")
_THREAD_LINK = re.compile(r"\[\s*thread\s*(?:next|prev|index)?\s*\]|(?:next|previous|prev) (?:message|by thread)", re.I)
_STAMPS = (
    re.compile(r"<!--\s?X-Date: ([^>]{6,80}?)\s?-->"),
    re.compile(r"<!-- sent=\"([^\">]{6,80})\""),
    re.compile(r"<i>(\w{3} \w{3} +\d\d? [\d:]{8} (?:\S{1,6} )?\d{4})</i>", re.I),
    re.compile(r">Date:?(?:</\w+>|[:\s]){1,6}([^<]{6,80})", re.I),
)


def is_archived_mail(root: Element, html: str) -> bool:
    if _ARCHIVER_MARK.search(html):
        return True
    return next(root.iter("pre"), None) is not None and len(_THREAD_LINK.findall(html)) > 1


def day_archived(html: str) -> date | None:
    days = (day_sent(unescape(found[1])) for stamp in _STAMPS if (found := stamp.search(html)))
    return next(filter(None, days), None)
