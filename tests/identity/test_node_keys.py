import pytest
from support.readings import claims, event, extended_science, science

from ontoextract.errors import KnowledgeError
from ontoextract.identity.node_keys import propose_path


@pytest.mark.parametrize(
    ("values", "path"),
    [
        ({"acronym": "QUILL", "name": "Quills", "year": 2027}, "event/quill-2027"),
        ({"name": "Encontro de Computação 2027", "year": 2027}, "event/encontro-de-computacao-2027"),
        ({"acronym": "../Q&A?"}, "event/q-a"),
        ({"name": "very " * 30}, "event/" + "-".join(["very"] * 12)),
        ({"name": "羽ペン会議"}, "event/{opaque}"),
        ({}, "event/{opaque}"),
    ],
)
def test_a_path_is_the_first_template_that_can_be_filled(values, path):
    found = claims(event(**values))
    assert propose_path(found.facts, found.records[0], science()) == path


@pytest.mark.parametrize(
    "turtle",
    [
        "rec:keys ( sci:acronym )",
        'rec:paths ( "a b/{sci:acronym}" )',
        'rec:paths ( "{no:x}" )',
        "rec:matches ( [ rec:agrees sci:year ] )",
    ],
)
def test_a_mistaken_declaration_is_named(tmp_path, turtle):
    with pytest.raises(KnowledgeError, match=r"zz-mine\.ttl: sci:Workshop"):
        _ = extended_science(tmp_path, shapes=f"sci:Workshop {turtle} .").identity
