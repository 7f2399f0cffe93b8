import pytest

from ontoextract.domain.domain import load_domain
from ontoextract.identity.names.affiliation import parse_affiliation
from ontoextract.identity.names.name_clusters import Spelling, cluster_spellings
from ontoextract.identity.names.register_matching import index_keys, match_affiliation
from ontoextract.identity.names.vocabulary import vocabulary_of
from ontoextract.sources.ror_dump import RegisterRecord

ORGANISATIONS = [
    ["Universidade de São Paulo", "University of Sao Paulo", "ICMC-USP", "Univ. de São Paulo (USP), Brazil"],
    ["Unicamp", "IC/Unicamp", "Instituto de Computação - UNICAMP", "Faculdade de Tecnologia da UNICAMP"],
    ["Carnegie Mellon University", "CSD, CMU"],
    ["Tsinghua University", "Tshingua University"],
    ["Simon Fraser University", "Simon Frasier University", "Simon Fraiser University"],
    ["The Open University, UK", "Open University, UK"],
    ["SUNY Binghamton", "State University of New York at Binghamton"],
    ["University of Milan, Italy", "University of Milan, Costa Rica", "University of Milan"],
    ["Loyola University"],
    ["Loyola University Chicago"],
    ["Loyola University New Orleans"],
    ["UFBA", "Federal University of Bahia"],
    ["National University of Singapore", "School of Computing, NUS", "NUS Singapore"],
    ["Universidade Federal de São Paulo", "Federal University of São Paulo"],
    ["Universidade Federal de Pernambuco - UFPE", "CIn/UFPE", "Centro de Informática, UFPE"],
    ["Instituto Federal do Ceará", "Instituto Federal de Educação, Ciência e Tecnologia do Ceará"],
    ["PUC-RS", "PUCRS", "PUC/RS"],
    ["PUC-Rio", "PUC Rio"],
    ["CEFET/RJ", "CEFET-RJ"],
    ["CEFET/MG"],
    ["TU Dortmund University", "Technische Universität Dortmund", "Dortmund Univ. of Technology"],
    ["Università degli Studi di Torino", "U. of Turin", "Dipartimento di Informatica Università di Torino"],
    ["Universität Tübingen", "Univeristy of Tuebingen"],
    ["Tilburg University", "University of Tilburgh"],
    ["Radboud University Nijmegen", "Radboud University, Nijmegen, The Netherlands"],
    ["Queen's University Belfast", "School of EEECS, Queens University Belfast"],
    ["University of California, Berkeley", "UC Berkeley", "University of California at Berkeley"],
    ["University of California, Irvine"],
    ["Birkbeck, University of London"],
    ["Queen Mary, University of London", "Queen Mary University of London"],
    ["University of Technology, Sydney", "University of Technology Sydney"],
    ["University of Sydney", "Google and University of Sydney"],
    ["Washington University"],
    ["University of Washington"],
    ["Shanxi University"],
    ["Shaanxi University"],
    ["University of Rhode Island"],
    ["Northeastern University, China"],
    ["Northeastern University, Boston, USA"],
    ["Northeastern University"],
    ["Stanford University", "Stanford"],
    ["Georgia Institute of Technology", "Georgia Tech"],
    ["Pacific Northwest National Laboratory (PNNL)", "PNNL", "Pacific Northwest National Lab"],
    ["IBM Research, Switzerland", "IBM T.J. Watson Research Center, USA"],
    ["Massachusetts Institute of Technology"],
    ["Manipal Institute of Technology"],
    ["MIT"],
    ["Chalmers University", "Chalmers University of Technology"],
    ["Graz University"],
    ["Graz University of Technology"],
    ["IIT Kanpur", "Indian Institute of Technology (IIT), Kanpur"],
    ["IIT Madras"],
    ["LMU München", "Ludwig-Maximilians-University Munich"],
    ["UCLA", "University of California Los Angeles"],
    ["Jozef Stefan Institute", "Josef Stefan Institute"],
    ["Johns Hopkins University", "John Hopkins University"],
    ["Imperial College London", "Imperial College London & Brave Software"],
    ["Tianjin University of Technology"],
    ["Tianjin University of Technology and Education"],
    ["New York University", "Stern School of Business New York University"],
    ["Symantec, USA", "Symantec Research Labs, France"],
    ["NICT, Japan"],
    ["NICT, Thailand"],
    ["University of South Australia"],
    ["清华大学"],
    ["北京大学"],
]
REGISTER = [
    RegisterRecord("usp", "", ["Universidade de São Paulo"], ["USP"], ["BR"], ["São Paulo"], [], True),
    RegisterRecord("uic", "", ["University of Illinois Chicago"], [], ["US"], ["Chicago"], [], True),
    RegisterRecord("neu-us", "", ["Northeastern University"], [], ["US"], ["Boston"], [], True),
    RegisterRecord("neu-cn", "", ["Northeastern University"], [], ["CN"], ["Shenyang"], [], True),
    RegisterRecord("physics", "", ["Institute of Physics"], [], ["HR"], ["Zagreb"], [], True),
]


@pytest.fixture(scope="module")
def vocabulary():
    (naming,) = (rule.naming for rule in load_domain().identity.by_class.values() if rule.naming)
    return vocabulary_of(naming)


def test_each_organisation_is_one_cluster(vocabulary):
    clusters = cluster_spellings(vocabulary, (Spelling(text) for group in ORGANISATIONS for text in group))
    found = {frozenset(spelling.text for spelling in cluster.spellings) for cluster in clusters}
    assert found == set(map(frozenset, ORGANISATIONS))


@pytest.mark.parametrize(
    ("text", "candidates", "is_sure"),
    [
        ("Dept. of Physics, Sao Paulo Univ.", ["usp"], True),
        ("USP, Brazil", ["usp"], True),
        ("USP", ["usp"], False),
        ("USP, Fiji", [], False),
        ("Northeastern University", ["neu-cn", "neu-us"], False),
        ("Northeastern University, Shenyang", ["neu-cn"], True),
        ("Northeastern University, Thailand", [], False),
        ("University of Chicago, Chicago, Illinois", [], False),
        ("Institute of Physics", ["physics"], False),
        ("Institute of Physics, Zagreb", ["physics"], True),
        ("—", [], False),
    ],
)
def test_a_match_is_sure_only_if_one_record_fits(vocabulary, text, candidates, is_sure):
    def look_up(key):
        return [record for record in REGISTER if key in index_keys(vocabulary, record)]

    match = match_affiliation(vocabulary, parse_affiliation(vocabulary, text), look_up)
    assert ([candidate.identifier for candidate in match.candidates], match.is_sure) == (candidates, is_sure)


def test_grouping_again_reads_only_the_new_spelling(monkeypatch):
    vocabulary = vocabulary_of(next(rule.naming for rule in load_domain().identity.by_class.values() if rule.naming))
    known = [Spelling(text) for texts in ORGANISATIONS for text in texts]
    cluster_spellings(vocabulary, known)
    read, key = [], vocabulary.key
    monkeypatch.setattr(vocabulary, "key", lambda terms: read.append(terms) or key(terms))
    cluster_spellings(vocabulary, [*known, Spelling("Vellumwright University")])
    assert read
    assert len(read) < len(known)
