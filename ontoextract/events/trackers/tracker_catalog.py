"""Reads the dblp keys and ranks in a tracker's checkout, as a catalogue for `link`."""

from collections import Counter
from pathlib import Path

from pyoxigraph import Literal, NamedNode

from ontoextract.errors import UsageError
from ontoextract.events.event import DBLP_STREAMS, SCI
from ontoextract.events.trackers.tracker_series import read_tracker_series
from ontoextract.rdf.facts import Fact, Facts
from ontoextract.rdf.namespaces import OWL, RDF, SCHEMA
from ontoextract.store.entities.catalog import CATALOG_ENTRY


def read_tracker_catalog(checkout: Path, notes: list[str]) -> list[Facts]:
    """Return an entry for each series that has a name. What is left out is named in `notes`."""
    listed = [series for series in read_tracker_series(checkout, notes) if series.name]
    if not any(series.dblp or series.ranks for series in listed):
        raise UsageError(f"{checkout} lists no series with a name and a dblp key or a rank")
    uses = Counter(series.dblp for series in listed)
    entries = []
    for series in listed:
        texts = [(SCI.acronym, series.acronym), (SCHEMA.name, series.name), (SCI.dblpKey, series.dblp)]
        texts += [(SCI.rank, rank) for rank in series.ranks]
        facts = [Fact(CATALOG_ENTRY, property_, Literal(text)) for property_, text in texts if text]
        # dblp files some workshops under their host's key, which then identifies neither.
        if series.dblp and uses[series.dblp] == 1:
            facts.append(Fact(CATALOG_ENTRY, OWL.sameAs, NamedNode(DBLP_STREAMS + series.dblp)))
        entries.append(Facts([Fact(CATALOG_ENTRY, RDF.type, SCI.EventSeries), *facts]))
    return entries
