import pytest
from support.toy_domain import toy

from ontoextract.authoring.learning.penalty_choice import choose_penalty
from ontoextract.authoring.learning.weight_fitting import Decision

ANY = "https://soup.example/any"
BOLD, PLAIN = {(ANY, ""): 1.0, (ANY, "bold"): 1.0}, {(ANY, ""): 1.0}
BOLD_IS_RIGHT = Decision("time", [BOLD, {}], [True, False])
PLAIN_IS_WRONG = Decision("time", [PLAIN, {}], [False, True])


@pytest.fixture
def domain(tmp_path):
    return toy(
        tmp_path,
        """:any a ex:InformationExtractor ; ex:fills :time ; ex:datum :minutes ; ex:score -1 ;
            ex:weighs [ ex:signal "bold" ; ex:trait "bold" ; ex:weight 0.5 ] .""",
    )


def test_what_many_series_show_is_fitted(domain):
    decisions = [(f"series {number}", decision) for number in range(20) for decision in (BOLD_IS_RIGHT, PLAIN_IS_WRONG)]
    unfitted, best = choose_penalty(domain, decisions)
    assert (unfitted.errors, best.errors) == (20, 0)
    old, new = best.changes[ANY, "bold"]
    assert old == 0.5
    assert new > 2
    assert choose_penalty(domain, decisions) == (unfitted, best)


def test_what_only_one_series_shows_is_not(domain):
    decisions = [("one", BOLD_IS_RIGHT)] * 20 + [(f"series {number}", PLAIN_IS_WRONG) for number in range(20)]
    assert choose_penalty(domain, decisions)[1].changes == {}
