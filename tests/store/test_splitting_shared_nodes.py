import pytest
from support.readings import member, put, quill

from ontoextract import open_store
from ontoextract.store.writer import open_writer


def publish(keeper, *acronyms, affiliation="University of Vellum", day=1):
    with open_writer(keeper.store) as writer:
        for acronym in acronyms:
            role = member("Ada Reed", affiliation)
            event = quill(acronym=acronym, name=None, venue=f"Hall {day}", committeeRole=[role])
            put(writer, f"{acronym}.html", event, day=day)


def nodes(keeper, property_):
    """Return the IRI of each event's committee member or affiliation, in the order of the events' acronyms."""
    query = f"SELECT ?node {{ [] sci:acronym ?acronym ; sci:committeeRole/sci:{property_} ?node }} ORDER BY ?acronym"
    return [row["node"] for row in open_store(keeper.store).query(query)]


@pytest.mark.parametrize("property_", ["person", "affiliation"])
def test_a_split_lasts_over_later_ingests_and_can_be_undone(keeper, property_):
    publish(keeper, "A", "B", "C")
    (old,) = set(nodes(keeper, property_))
    before = keeper.triples()
    new = open_store(keeper.store).correct(old, split=["b-2027", "C.html"]).id
    assert "correction 1" in keeper("correct", "split", old, "b-2027", "C.html").stderr
    assert nodes(keeper, property_) == [old, new, new] != [old] * 3
    keeper("correct", "undo", 1)
    assert keeper.triples() == before

    new = open_store(keeper.store).correct(old, split="b-2027").id
    publish(keeper, "A", "B", "C", "D", day=2)
    assert nodes(keeper, property_) == [old, new, old, old] != [old] * 4
    keeper("validate")


def test_people_who_were_merged_by_hand_can_be_split_again(keeper):
    publish(keeper, "A")
    publish(keeper, "B", affiliation="Ink Labs")
    first, second = nodes(keeper, "person")
    keeper("correct", "merge", first, second)
    assert "no other record" in keeper("correct", "split", first, "a-2027", "b-2027", status=2).stderr
    keeper("correct", "split", first, "b-2027")
    assert len(set(nodes(keeper, "person"))) == 2
    assert "does not mention" in keeper("correct", "split", first, "b-2027", "--note", "again", status=2).stderr
    assert "cannot be split" in keeper("correct", "split", "event/a-2027/submission", "b-2027", status=2).stderr
