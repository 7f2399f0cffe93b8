"""An agent: a domain's knowledge of which links are worth following. ontologies/core/agents.ttl defines the terms."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import urlsplit

from pyoxigraph import NamedNode

from ontoextract.claims.claims import Claims
from ontoextract.common.urls import is_same_site, is_under, normal_address
from ontoextract.domain.crawl_rules import Interest
from ontoextract.domain.domain import Domain
from ontoextract.extraction.candidate import Candidate
from ontoextract.extraction.recognize import PageWorkspace
from ontoextract.extraction.scoring.signal_tests import holds, total, weigh
from ontoextract.extraction.workspace import Workspace
from ontoextract.page.model import Link, Page, Region
from ontoextract.recognizers.scene import Datum
from ontoextract.sources.source_reader import is_asset

MOST_LINKS_JUDGED = 5000


@dataclass(frozen=True)
class Suggestion:
    url: str
    agent: str | None
    """None for the agent that makes it."""
    score: float
    hints: tuple[tuple[str, str], ...] = ()


def suggest_addresses(page: Page, claims: Claims, domain: Domain) -> Iterator[Suggestion]:
    """Yield the addresses that the agent's queries find in a page's claims, and then the page's promising links."""
    for interest in domain.agent.interests:
        if interest.query and claims.kind in interest.kinds:
            for row in interest.query.rows(claims.facts.store):
                if url := normal_address(row.pop("address", "")):
                    yield Suggestion(url, interest.passes_to, interest.score, tuple(row.items()))
    yield from score_links(page, claims.kind, domain)


def score_links(page: Page, kind: NamedNode, domain: Domain) -> Iterator[Suggestion]:
    """Yield the links of a page of this kind to which one of the agent's interests gives a positive score."""
    interests = [interest for interest in domain.agent.interests if not interest.query and kind in interest.kinds]
    if interests:
        workspace = PageWorkspace(page, domain)
        for link in page.links[:MOST_LINKS_JUDGED]:
            if (url := normal_address(link.target)) and not is_asset(urlsplit(url).path):
                yield from _judged(link, url, interests, workspace)


def _judged(link: Link, url: str, interests: list[Interest], workspace: Workspace) -> Iterator[Suggestion]:
    page = workspace.page
    is_in_menu = page.block_at(link.start).region is Region.NAVIGATION
    traits = {"withinSite": float(_is_within_site(page.url or "", url, is_in_menu))}
    candidate = Candidate(Datum(link.start, link.end, {"value": url}), traits=traits)
    for interest in (interest for interest in interests if holds(interest.requirements, candidate, workspace)):
        if (score := interest.score + total(weigh(interest.signals, candidate, workspace))) > 0:
            yield Suggestion(url, interest.passes_to, round(score, 2))


def _is_within_site(page_url: str, url: str, is_in_menu: bool) -> bool:
    """On the page's host, in or under its folder. A menu may also lead up, or to a folder that stands for a page."""
    if not is_same_site(page_url, url):
        return False
    ours, theirs = urlsplit(page_url), urlsplit(url)
    folder, other = (posixpath.dirname(path).rstrip("/") for path in (ours.path, theirs.path))
    is_beside = (
        ours.path.endswith("/") and theirs.path.endswith("/") and is_under(other, posixpath.dirname(folder).rstrip("/"))
    )
    is_namesake = not ours.path.endswith(("/", ".html")) and posixpath.basename(ours.path) == posixpath.basename(
        theirs.path
    )
    return is_under(other, folder) or (is_in_menu and (is_under(folder, other) or is_beside or is_namesake))
