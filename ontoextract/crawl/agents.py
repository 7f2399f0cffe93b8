"""An agent: a domain's knowledge of which links are worth following. ontologies/core/agents.ttl defines the terms."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from pyoxigraph import NamedNode, QuerySolutions, Store

from ontoextract.claims.claims import Claims
from ontoextract.claims.model import load_model
from ontoextract.claims.whereabouts import is_under
from ontoextract.common.urls import normal_address
from ontoextract.domain.compiler import Resource, resources
from ontoextract.domain.domain import Domain
from ontoextract.domain.signals import Condition, Signal, finders_in
from ontoextract.extraction.candidate import Candidate
from ontoextract.extraction.scoring import holds, total, weigh
from ontoextract.extraction.workspace import Workspace
from ontoextract.page.model import Link, Page, Region
from ontoextract.rdf.namespaces import EX
from ontoextract.recognizers.scene import Datum
from ontoextract.sources.gather import is_asset

MOST_LINKS_JUDGED = 5000


@dataclass(frozen=True)
class Suggestion:
    url: str
    agent: str | None
    """None for the agent that makes it."""
    score: float
    hints: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class _Interest:
    kinds: tuple[NamedNode, ...]
    score: float
    signals: tuple[Signal, ...]
    requirements: Condition
    query: str
    passes_to: str | None


class Agent:
    def __init__(self, domain: Domain) -> None:
        self.domain, self.model, self.name = domain, load_model(domain.folders), domain.name
        self.names = {folders.name for folders in domain.folders.lineage}
        """An extension answers for the domain that it extends."""
        self._declared = resources(domain.triples, EX.Agent)
        self.keywords = self._texts(EX.keyword)
        self._interests = [self._compile(it) for agent in self._declared for it in agent.owned(EX.agent)]

    def suggest(self, page: Page, claims: Claims) -> Iterator[Suggestion]:
        for interest in (it for it in self._interests if it.query and claims.kind in it.kinds):
            for row in self._select(interest.query, claims.facts.store):
                if url := normal_address(row.pop("address", "")):
                    yield Suggestion(url, interest.passes_to, interest.score, tuple(row.items()))
        yield from self.judge(page, claims.kind)

    def judge(self, page: Page, kind: NamedNode) -> Iterator[Suggestion]:
        if interests := [it for it in self._interests if not it.query and kind in it.kinds]:
            workspace = Workspace(page, self.domain)
            for link in page.links[:MOST_LINKS_JUDGED]:
                if (url := normal_address(link.target)) and not is_asset(urlsplit(url).path):
                    yield from _judged(link, url, interests, workspace)

    def ask(self, question: NamedNode, graph: Store) -> Iterator[dict[str, str]]:
        """The rows of one of the agent's own queries."""
        return (row for query in self._texts(question) for row in self._select(query, graph))

    def _texts(self, predicate: NamedNode) -> list[str]:
        return [text.value for agent in self._declared for text in agent.triples.objects(agent.iri, predicate)]

    def _select(self, query: str, graph: Store) -> Iterator[dict[str, str]]:
        try:
            rows: Any = graph.query(query, prefixes=self.model.prefixes)
        except SyntaxError as error:
            rows = str(error).splitlines()[0]
        if not isinstance(rows, QuerySolutions):
            raise self.domain.triples.mistake(self._declared[0].iri, f"has a query that is no sound SELECT: {rows}")
        names = [variable.value for variable in rows.variables]
        return ({name: row[name].value for name in names if row[name] is not None} for row in rows)

    def _compile(self, it: Resource) -> _Interest:
        domain, signals, requirements = self.domain, it.signals(), it.requirements()
        for finder in finders_in([*requirements, *(test for signal in signals for test in signal.tests)]):
            if finder not in domain.lexicon and finder not in domain.data_extractors:
                raise it.triples.mistake(
                    it.iri, f"uses {it.triples.short(finder)}, which is no concept or data extractor"
                )
        query, passes_to = it.triples.text(it.iri, EX.suggests), it.triples.text(it.iri, EX.passesTo) or None
        if query:
            self._select(query, Store())
        return _Interest(
            it.named(EX.onPagesOf), it.number(it.iri, EX.score, 1), signals, requirements, query, passes_to
        )


def _judged(link: Link, url: str, interests: list[_Interest], workspace: Workspace) -> Iterator[Suggestion]:
    page = workspace.page
    is_in_menu = page.block_at(link.start).region is Region.NAVIGATION
    traits = {"withinSite": float(_is_within_site(page.url or "", url, is_in_menu))}
    candidate = Candidate(Datum(link.start, link.end, {"value": url}), traits=traits)
    for interest in (interest for interest in interests if holds(interest.requirements, candidate, workspace)):
        if (score := interest.score + total(weigh(interest.signals, candidate, workspace))) > 0:
            yield Suggestion(url, interest.passes_to, round(score, 2))


def _is_within_site(page_url: str, url: str, is_in_menu: bool) -> bool:
    """On the page's host, in or under its folder. A menu may also lead up, or to a folder that stands for a page."""
    ours, theirs = urlsplit(page_url), urlsplit(url)
    if ours.netloc.removeprefix("www.") != theirs.netloc.removeprefix("www."):
        return False
    folder, other = (posixpath.dirname(path).rstrip("/") for path in (ours.path, theirs.path))
    is_beside = (
        ours.path.endswith("/") and theirs.path.endswith("/") and is_under(other, posixpath.dirname(folder).rstrip("/"))
    )
    is_namesake = not ours.path.endswith(("/", ".html")) and posixpath.basename(ours.path) == posixpath.basename(
        theirs.path
    )
    return is_under(other, folder) or (is_in_menu and (is_under(folder, other) or is_beside or is_namesake))
