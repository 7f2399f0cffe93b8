import pytest
from support.toy_domain import reading, toy

from ontoextract.errors import KnowledgeError

EXTRACTOR = ":it a ex:InformationExtractor ; ex:fills :time ; ex:datum :minutes"


@pytest.mark.parametrize(
    ("turtle", "message"),
    [
        ("\n:it a ex:Concept ex:term 'x' .", r"soup.ttl, line 11: broken Turtle"),
        (":it ex:term 'x' .", r"soup.ttl: :it has terms, but is not declared"),
        (":it a ex:Concept ; ex:includes :other .", r":it includes :other, which is not an ex:Concept"),
        (":it a ex:Concept ; ex:includes :it .", r":it includes itself"),
        (":it a ex:DataExtractor .", r":it needs one of ex:pattern"),
        (":it a ex:DataExtractor ; ex:pattern '(' .", r":it has a broken pattern"),
        (":it a ex:DataExtractor ; ex:anyOf :it .", r":it is defined in terms of itself"),
        (":it a ex:InformationExtractor ; ex:fills :time .", r":it lacks ex:datum"),
        (":it a ex:InformationExtractor ; ex:fills :tiem ; ex:datum :minutes .", r":it needs ex:fills to name"),
        (":it a ex:InformationExtractor ; ex:fills :time ; ex:datum :minuets .", r":it uses :minuets, which is no"),
        (f"{EXTRACTOR} ; ex:weighs [ ex:inLien :minutes ; ex:weight 1 ] .", r":it has an unknown test: ex:inLien"),
        (f"{EXTRACTOR} ; ex:weighs [ ex:inLine :minutes ] .", r":it needs a number for ex:weight"),
        (f"{EXTRACTOR} ; ex:distance 0 .", r":it needs 1 or more for ex:distance"),
        (":time ex:key :it . :it a ex:Detail ; ex:scope ex:inLien .", r":it has an unknown scope: ex:inLien"),
        (":it a ex:Rule ; ex:wrapper :recipes ; ex:construct 'CONSTRUCT {' .", r":it has broken SPARQL"),
        (":it a ex:Rule ; ex:wrapper :recipes ; ex:construct 'ASK {}' .", r":it needs a CONSTRUCT query"),
    ],
)
def test_a_mistake_is_named_with_its_file(tmp_path, turtle, message):
    with pytest.raises(KnowledgeError, match=message):
        toy(tmp_path, turtle)


@pytest.mark.parametrize(
    ("means", "message"),
    [
        ("ex:function 'dats'", "calls an unknown function, 'dats'"),
        ("ex:function 'acronyms'", "needs an argument named 'stop'"),
        ("ex:css 'p['", "has a broken selector"),
    ],
)
def test_a_faulty_call_is_named(tmp_path, means, message):
    domain = toy(tmp_path, f":odd a ex:DataExtractor ; {means} . {EXTRACTOR.replace(':minutes', ':odd')} .")
    with pytest.raises(KnowledgeError, match=f":odd {message}"):
        reading(domain, "<p>Soup")
