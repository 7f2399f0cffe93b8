"""The names of signals, and which of a hand-set, a fitted and a user's weight counts."""

import pytest
from support.toy_domain import toy

from ontoextract.authoring.checks.check_domain import check
from ontoextract.errors import KnowledgeWarning

pytestmark = pytest.mark.filterwarnings("error::ontoextract.errors.KnowledgeWarning")

ANY = """:any a ex:InformationExtractor ; ex:fills :time ; ex:datum :minutes ; ex:score 2 ;
    ex:weighs [ ex:signal "prominent" ; ex:trait "heading" ; ex:weight 1 ], [ ex:trait "bold" ; ex:weight 3 ] ;
    ex:signalAlias "prominent = title", "removed = footer" .
"""
FITTED = """:any ex:fitted [ ex:fittedFrom 2.0 ; ex:score 2.5 ],
    [ ex:signal "prominent" ; ex:fittedFrom 1.0 ; ex:weight 1.5 ],
    [ ex:signal "removed" ; ex:fittedFrom 1.0 ; ex:weight 9 ] .
"""


def numbers(domain):
    (extractor,) = domain.extraction.wrappers[0].fields[0].extractors
    return [extractor.score, *(signal.weight for signal in extractor.signals)]


def reweighs(name, weight=7):
    return f':any ex:reweighs [ ex:signal "{name}" ; ex:weight {weight} ] .\n'


@pytest.mark.parametrize(
    ("name", "expected"),
    [("prominent", [7, 3]), ("title", [7, 3]), ("heading", [7, 3]), ("bold", [1, 7]), ("footer", [1, 3])],
)
def test_a_signal_is_reweighed_by_its_name_alias_or_tests(tmp_path, name, expected):
    assert numbers(toy(tmp_path, ANY + reweighs(name)))[1:] == expected


def test_the_last_weight_counts_under_any_name(tmp_path):
    assert numbers(toy(tmp_path, ANY + reweighs("prominent", 5) + reweighs("title", 6)))[1] == 6


def test_an_unknown_name_is_a_warning(tmp_path):
    with pytest.warns(KnowledgeWarning, match=":any reweighs 'prominant', which is not one of its signals"):
        domain = toy(tmp_path, ANY + reweighs("prominant"))
    assert numbers(domain) == [2, 1, 3]
    (mistake,) = (mistake for mistake in check(domain).mistakes if "reweighs" in mistake.message)
    assert (mistake.is_warning, mistake.line) == (True, 13)
    assert mistake.message.endswith("did you mean 'prominent'?")


def test_two_signals_must_not_share_a_name(tmp_path):
    domain = toy(tmp_path, ANY + ':any ex:weighs [ ex:signal "prominent" ; ex:trait "top" ; ex:weight 1 ] .')
    assert "has two signals named 'prominent'" in {mistake.message for mistake in check(domain).mistakes}


@pytest.mark.parametrize(
    ("turtle", "expected"),
    [
        (ANY + FITTED, [2.5, 1.5, 3]),
        (ANY.replace("weight 1", "weight 4") + FITTED, [2.5, 4, 3]),
        (ANY.replace("score 2", "score -1") + FITTED, [-1, 1.5, 3]),
        (ANY + reweighs("prominent", 1) + ":any ex:score 2 ." + FITTED, [2, 1, 3]),
        (ANY.replace("ex:score 2 ;", "") + ":any ex:fitted [ ex:score 0.5 ] .", [0.5, 1, 3]),
        (ANY.replace("score 2", "score 1") + ":any ex:fitted [ ex:score 0.5 ] .", [1, 1, 3]),
    ],
    ids=["fitted", "weight edited", "score edited", "a user restores both", "default score", "score added"],
)
def test_a_fitted_number_counts_until_someone_sets_another(tmp_path, turtle, expected):
    assert numbers(toy(tmp_path, turtle)) == expected
