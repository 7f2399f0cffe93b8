"""Applies a domain's agent to a page, to find the URLs worth following.

ontologies/core/agents.ttl defines the terms, and `domain/` compiles them.
"""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import urlsplit

from pyoxigraph import NamedNode

from ontoextract.claims.claims import Claims
from ontoextract.common.urls import is_same_site, is_under, normalize_url
from ontoextract.domain.crawl_rules import Interest
from ontoextract.domain.domain import Domain
from ontoextract.extraction.candidate import Candidate
from ontoextract.extraction.recognize import PageWorkspace
from ontoextract.extraction.scoring.signal_tests import Scorer, holds, total
from ontoextract.extraction.workspace import Workspace
from ontoextract.page.model import Link, Page, Region
from ontoextract.recognizers.scene import Datum
from ontoextract.sources.format_detection import is_asset

LINK_TRAITS = {"withinSite": "The link stays on the page's site, in or under the page's folder."}

MAX_SCORED_LINKS = 5000


@dataclass(frozen=True)
class Suggestion:
    """A URL that an agent proposes for the frontier."""

    url: str
    agent: str | None
    """The domain that should visit it. None means the one that suggests it."""
    score: float
    hints: tuple[tuple[str, str], ...] = ()


def suggest_addresses(page: Page, claims: Claims, domain: Domain) -> Iterator[Suggestion]:
    """Yield the addresses that the agent's queries find in a page's claims, and then the page's promising links."""
    for interest in domain.agent.interests:
        if interest.query and claims.kind in interest.kinds:
            for row in interest.query.rows(claims.facts.store):
                if url := normalize_url(row.pop("address", "")):
                    yield Suggestion(url, interest.passes_to, interest.score, tuple(row.items()))
    yield from score_links(page, claims.kind, domain)


def score_links(page: Page, kind: NamedNode, domain: Domain) -> Iterator[Suggestion]:
    """Yield the links of a page of this kind to which one of the agent's interests gives a positive score."""
    interests = [interest for interest in domain.agent.interests if not interest.query and kind in interest.kinds]
    if interests:
        workspace = PageWorkspace(page, domain)
        scorers = [(interest, Scorer(interest.signals)) for interest in interests]
        for link in page.links[:MAX_SCORED_LINKS]:
            if (url := normalize_url(link.target)) and not is_asset(urlsplit(url).path):
                yield from _score_link(link, url, scorers, workspace)


def _score_link(
    link: Link, url: str, scorers: list[tuple[Interest, Scorer]], workspace: Workspace
) -> Iterator[Suggestion]:
    page = workspace.page
    is_in_menu = page.block_at(link.start).region is Region.NAVIGATION
    traits = {"withinSite": float(_is_within_site(page.url or "", url, is_in_menu))}
    candidate = Candidate(Datum(link.start, link.end, {"value": url}), traits=traits)
    for interest, scorer in scorers:
        if holds(interest.requirements, candidate, workspace):
            score = interest.score + total(scorer.weigh_one(candidate, workspace))
            if score > 0:
                yield Suggestion(url, interest.passes_to, round(score, 2))


def _is_within_site(page_url: str, link_url: str, is_in_menu: bool) -> bool:
    """Return whether the link stays on the page's site, in or under the page's folder.

    A link in a menu may also lead up, to a sibling folder that stands for a page, or to a page of the same name.
    """
    if not is_same_site(page_url, link_url):
        return False
    page_path, link_path = urlsplit(page_url).path, urlsplit(link_url).path
    page_folder, link_folder = _parent(page_path), _parent(link_path)
    if is_under(link_folder, page_folder):
        return True
    if not is_in_menu:
        return False
    if is_under(page_folder, link_folder):
        return True
    if page_path.endswith("/"):
        return link_path.endswith("/") and is_under(link_folder, _parent(page_folder))
    return not page_path.endswith(".html") and posixpath.basename(page_path) == posixpath.basename(link_path)


def _parent(path: str) -> str:
    return posixpath.dirname(path).rstrip("/")
