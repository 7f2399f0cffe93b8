"""Records that are entered by hand.

Each is saved as a reading without a page, so that it gets an IRI and is matched with pages just as a page's record is.
Its values are also saved as a correction, which outranks those pages.
"""

from datetime import UTC, datetime

from pyoxigraph import Literal, NamedNode

from ontoextract.claims.claims import Claims
from ontoextract.claims.page_location import PageLocation
from ontoextract.identity.new_records import NewRecord
from ontoextract.rdf.facts import Evidence, Fact, Facts, path_of
from ontoextract.rdf.namespaces import RDF, WEB
from ontoextract.store.db.codecs import timestamp
from ontoextract.store.entities.grouping import Grouping
from ontoextract.store.entities.members import MemberRepository, entry_graph

_UNDETERMINED_LANGUAGE = "und"


def save_entry(
    repository: MemberRepository, correction: int, new: NewRecord, evidence: Evidence, iri: str | None = None
) -> tuple[str, list[str]]:
    """Save a record and match it. Return its entity, and all the entities that must be merged again.

    If it matches no entity, it takes `iri`, provided that no other record has that.
    """
    ledger, domain, graph = repository.ledger, repository.domain.name, entry_graph(correction)
    record, now = NamedNode(f"{graph.value}#r1"), datetime.now(UTC)
    claims = Claims(
        graph=graph,
        domain=domain,
        address=None,
        kind=WEB.Content,
        language=_UNDETERMINED_LANGUAGE,
        text_hash="",
        text=None,
        retrieved=now,
        dated=now,
        location=PageLocation(),
        records=(record,),
        facts=new.facts(record, evidence),
        withheld=(),
        problems=(),
    )
    version = ledger.sources.add_without_page(f"correction {correction}")
    reading = ledger.readings.add(version, claims, "", timestamp(now), is_successor=False)
    about_graph = [
        Fact(graph, RDF.type, WEB.Correction),
        Fact(graph, WEB.domain, Literal(domain)),
        Fact(graph, WEB.describes, record),
    ]
    ledger.readings.set_facts(reading, Facts([*about_graph, *claims.facts]))
    members = repository.save_records(reading, claims, {}, is_new_text=True)
    if iri:
        ledger.members.set_home(members[0], iri)
    regrouped = Grouping(repository).regroup(members)
    entities = repository.entities_of(members)
    return (entities[0] if entities else ""), regrouped


def delete_entry(repository: MemberRepository, correction: int) -> list[str]:
    """Delete the record that a correction entered, if any, and return the entities that must be merged again."""
    ledger, graph = repository.ledger, path_of(entry_graph(correction))
    reading = ledger.members.reading_of_graph(graph)
    if reading is None:
        return []
    row, members, grouping = ledger.readings.get(reading), ledger.members.of_reading(reading), Grouping(repository)
    neighbours, entities = grouping.neighbours(members), repository.entities_of(members)
    ledger.journal.add_graph(graph)
    ledger.readings.delete(reading)
    ledger.sources.delete(row.source)
    ledger.pages.delete_unused([row.page])
    return [*entities, *grouping.regroup(neighbours)]
