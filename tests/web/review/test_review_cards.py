import pytest
from support.quill_site import Keeper, dates, save, save_site

from ontoextract.services.review import review
from ontoextract.services.review_cards import review_cards
from ontoextract.services.review_decisions import Decision, apply_decision


@pytest.mark.parametrize(("choice", "day"), [(0, "2027-03-12"), (1, "2027-03-19")])
def test_either_choice_settles_an_outdated_correction(tmp_path, choice, day):
    keeper = Keeper(tmp_path / ".store")
    keeper("ingest", save_site(tmp_path / "site"))
    keeper("correct", "set", "quill-2027", "submissionDeadline=2027-03-12")
    keeper("ingest", save(tmp_path / "site/dates.html", dates("19 March"), day=9))
    (card,) = review_cards(keeper.store, review(keeper.store))
    number = apply_decision(keeper.store, card.choices[choice].decision).number
    assert (keeper.lines("export")[0]["submissionDeadline"], review(keeper.store)) == (day, [])
    apply_decision(keeper.store, Decision("undo", number=number))
    assert [entry.concern for entry in review(keeper.store)] == ["outdated"]
