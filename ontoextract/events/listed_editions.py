"""Gives the editions of watched series their IRIs, and what the list says of them."""

from collections.abc import Iterator, Sequence

from pyoxigraph import Literal, NamedNode

from ontoextract.domain.domain import Domain
from ontoextract.events.event import SCI
from ontoextract.events.watch_list import edition_path
from ontoextract.events.watched_editions import SeriesEvents, SiteEvent
from ontoextract.rdf.facts import Fact
from ontoextract.rdf.namespaces import RDF, SCHEMA, XSD
from ontoextract.store.curation.listed_entities import LISTED_NODES, LISTED_RECORD, ListedEntities
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.entities.members import MemberRepository

_SERIES = LISTED_NODES.series
_ONLY_WHILE_LISTED = (SCI.dblpKey, SCI.rank, SCI.tag)


def apply_watch_list(ledger: Ledger, domain: Domain, watched: Sequence[SeriesEvents]) -> list[str]:
    """Bring the editions in line with the list, in one transaction. Return a note for each IRI that was not free."""
    entities, notes = ListedEntities(MemberRepository(ledger, domain)), []
    # Where two series claim one event, it goes to the one whose own address leads to it.
    claims = [(found, year, event) for found in watched for year, event in found.editions.items()]
    claims.sort(key=lambda claim: not claim[2].has_root)
    members = {event.path: ledger.members.of_entity(event.path)[0] for found in watched for event in found.events}
    settled: set[str] = set()
    with ledger.transaction():
        for found, year, event in claims:
            entity = ledger.members.entity(members[event.path])  # An earlier move may have displaced it.
            if not entity or entity in settled:
                continue
            path = edition_path(found.series.acronym, year)
            if entities.move(entity, path, displaceable=members.keys() | settled):
                entity = path
            elif not entities.values(entity):
                notes.append(f"{found.series.acronym} {year} is {entity}, since {path} is another event's.")
            settled.add(entity)
            entities.set_values(entity, _listed_facts(found, event, year))
        for entity in entities.all():
            if entity not in settled:
                facts = entities.values(entity)
                entities.set_values(entity, [fact for fact in facts if fact.property not in _ONLY_WHILE_LISTED])
    return notes


def _listed_facts(found: SeriesEvents, event: SiteEvent, year: int) -> Iterator[Fact]:
    """Yield the series, the acronym unless all pages give just that, and the name and year if they give none."""
    series = found.series
    if event.acronyms != (series.acronym,):
        yield Fact(LISTED_RECORD, SCI.acronym, Literal(series.acronym))
    if series.name and not event.names:
        yield Fact(LISTED_RECORD, SCHEMA.name, Literal(series.name))
    if not event.states_year:
        yield Fact(LISTED_RECORD, SCI.year, Literal(str(year), datatype=XSD.integer))
    yield Fact(LISTED_RECORD, SCI.inSeries, _SERIES)
    yield Fact(_SERIES, RDF.type, SCI.EventSeries)
    names = (series.name, *(edition.series_name for edition in found.editions.values()))
    texts: dict[NamedNode, Sequence[str | None]] = {
        SCI.acronym: [series.acronym],
        SCHEMA.name: [next(filter(None, names), None)],
        SCI.dblpKey: [series.dblp],
        SCI.rank: series.ranks,
        SCI.tag: series.tags,
    }
    for property_, values in texts.items():
        yield from (Fact(_SERIES, property_, Literal(text)) for text in values if text)
