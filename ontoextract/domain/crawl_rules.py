"""What a domain declares about which pages are worth fetching and reading: its agent and its prefilter.

`ontologies/core/agents.ttl` defines the agent's terms. `crawl/` applies the agent, and `sources/` the prefilter.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from pyoxigraph import NamedNode, QuerySolutions, Store

from ontoextract.domain.extractors.extraction_rules import ExtractionRules
from ontoextract.domain.extractors.signals import (
    Condition,
    Resource,
    Signal,
    finders_in,
    finders_in_signals,
    resources,
)
from ontoextract.rdf.namespaces import EX
from ontoextract.rdf.turtle import Triples


@dataclass(frozen=True)
class AgentQuery:
    """One of an agent's SELECT queries."""

    text: str
    prefixes: dict[str, str]
    agent: Resource
    """Named in the error if the query is invalid."""

    def rows(self, graph: Store) -> Iterator[dict[str, str]]:
        """Run the query, and return the bound values of each row by variable name."""
        problem = "has a query that is not a valid SELECT"
        try:
            rows = graph.query(self.text, prefixes=self.prefixes)
        except SyntaxError as error:
            raise self.agent.mistake(f"{problem}: {str(error).splitlines()[0]}") from None
        if not isinstance(rows, QuerySolutions):
            raise self.agent.mistake(problem)
        names = [variable.value for variable in rows.variables]
        return ({name: row[name].value for name in names if row[name] is not None} for row in rows)


@dataclass(frozen=True)
class Interest:
    """A rule that suggests addresses to crawl: the links that score above zero, or the rows of a query."""

    kinds: tuple[NamedNode, ...]
    """The kinds of page to which it applies."""
    score: float
    signals: tuple[Signal, ...]
    requirements: Condition
    query: AgentQuery | None
    """Run on a page's claims, in place of scoring its links."""
    passes_to: str | None
    """The name of the domain that is to read the addresses, if it is another."""


@dataclass(frozen=True)
class AgentRules:
    """All that the domain's `ex:Agent`s declare."""

    keywords: list[str]
    """What to ask a search engine."""
    interests: tuple[Interest, ...]
    latest_editions: tuple[AgentQuery, ...]
    days_to_watch: tuple[AgentQuery, ...]


@dataclass(frozen=True)
class FirstTest:
    """A test of the prefilter. A page passes if it contains `at_least` different telltale words."""

    telltales: tuple[str, ...]
    at_least: int


def compile_agent(triples: Triples, extraction: ExtractionRules, prefixes: dict[str, str]) -> AgentRules:
    agents = resources(triples, EX.Agent)

    def texts(predicate: NamedNode) -> list[str]:
        return [text.value for agent in agents for text in triples.objects(agent.iri, predicate)]

    def queries(predicate: NamedNode) -> tuple[AgentQuery, ...]:
        return tuple(AgentQuery(text, prefixes, agents[0]) for text in texts(predicate))

    def interest(resource: Resource) -> Interest:
        signals, requirements = resource.signals(), resource.requirements()
        for finder in (*finders_in(requirements), *finders_in_signals(signals)):
            if finder not in extraction.lexicon and finder not in extraction.data_extractors:
                raise resource.mistake(f"uses {triples.short(finder)}, which is not a concept or data extractor")
        query = None
        if text := triples.text(resource.iri, EX.suggests):
            query = AgentQuery(text, prefixes, agents[0])
            query.rows(Store())  # Report an invalid query before the crawl starts.
        return Interest(
            kinds=resource.iris(EX.onPagesOf),
            score=resource.number(resource.iri, EX.score, 1),
            signals=signals,
            requirements=requirements,
            query=query,
            passes_to=triples.text(resource.iri, EX.passesTo) or None,
        )

    return AgentRules(
        keywords=texts(EX.keyword),
        interests=tuple(interest(resource) for agent in agents for resource in agent.referrers(EX.agent)),
        latest_editions=queries(EX.latestEditions),
        days_to_watch=queries(EX.daysToWatch),
    )


def compile_first_tests(triples: Triples) -> tuple[FirstTest, ...]:
    tests = []
    for resource in resources(triples, EX.FirstTest):
        telltales = tuple(dict.fromkeys(term.value for term in resource.values(EX.telltale)))
        if not all(any(map(str.isalpha, telltale)) for telltale in telltales):
            raise resource.mistake("has an ex:telltale without a letter")
        at_least = resource.count(resource.iri, EX.atLeast, 1)
        if len(telltales) < at_least:
            raise resource.mistake(f"needs at least {at_least} ex:telltale, or no page could pass")
        tests.append(FirstTest(telltales, at_least))
    return tuple(tests)
