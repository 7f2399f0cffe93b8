from support.quill_site import front, save

from ontoextract.rdf.namespaces import RDF
from ontoextract.services.page_rivals import PageRivalFinder
from ontoextract.store.entities.members import open_members
from ontoextract.store.reader import open_ledger


def test_a_rival_type_is_written_as_correct_takes_it(keeper, tmp_path):
    keeper("ingest", save(tmp_path / "call.html", front(body="<h2>Workshop Co-Chairs</h2><p>Ada Reed")))
    with open_ledger(keeper.store) as ledger:
        slots = open_members(ledger, "science").merged("event/quill-2027").slots
        (winner,) = (candidates[0] for slot, candidates in slots.items() if slot.property == RDF.type)
        graph = winner.member.node.value.partition("/")[2].partition("#")[0]
        span = (winner.evidence.start, winner.evidence.end)
        rivals = PageRivalFinder(ledger).rivals(graph, (RDF.type.value, ""), span)
    assert [rival.value for rival in rivals] == ["Workshop"]
