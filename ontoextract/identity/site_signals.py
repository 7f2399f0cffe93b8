"""Answer a site rule's questions about a page, by weighing its values against those of an entity of its site."""

from collections.abc import Mapping, Set
from dataclasses import dataclass
from typing import NamedTuple

from ontoextract.domain.graph.comparators import Comparator, Comparators
from ontoextract.domain.graph.site_rules import Condition, PageTrait, Question, Relation, ValueTest
from ontoextract.identity.comparison import Agreement, compare_values, stem
from ontoextract.identity.site_layout import path_words
from ontoextract.rdf.facts import Reasons
from ontoextract.rdf.namespaces import REC

Values = Mapping[str, list[str]]
"""Normalised values, by the name of their comparator."""


class Answer(NamedTuple):
    """The answer to a question about a page, with the signals that held."""

    question: str
    score: float
    reasons: Reasons

    @property
    def is_yes(self) -> bool:
        return self.score > 0


@dataclass(frozen=True)
class PageInSite:
    """A page as seen from one entity of its site."""

    values: Values
    site_values: list[Values]
    """What the entity's front page says, and what the frame of its pages says. Either may be misread."""
    site_names: Comparators
    path: str
    """From the entity's folder."""
    traits: Set[PageTrait]
    same_language: bool = True

    def answer(self, question: Question) -> Answer:
        reasons = [(signal.name, signal.weight) for signal in question.signals if self._holds(signal.condition)]
        score = question.score + sum(weight for _, weight in reasons)
        return Answer(question.name, round(score, 3), (("base", question.score), *reasons))

    def test(self, relation: Relation, of_page: Comparator | None, of_site: Comparator | None = None) -> bool:
        return of_page is not None and self._passes(ValueTest(relation, of_page, of_site or of_page))

    def _holds(self, condition: Condition) -> bool:
        if not condition.traits <= self.traits or (condition.address and not condition.address.search(self.path)):
            return False
        return all(map(self._passes, condition.tests)) and not any(map(self._holds, condition.exceptions))

    def _passes(self, test: ValueTest) -> bool:
        ours = self.values.get(test.of_page.name, [])
        theirs = [values[test.of_site.name] for values in self.site_values if values.get(test.of_site.name)]
        if test.relation is Relation.SITE_HAS:
            return bool(theirs)
        if not ours or test.relation is Relation.HAS:
            return bool(ours)
        if test.relation is Relation.IN_ADDRESS:
            return self._is_in_path(test.of_page, ours[0])
        if test.relation is Relation.ADDS:
            return self._adds(test.of_page, ours, theirs)
        if not theirs:
            return False
        # Names in two languages do not differ, but neither do they show that two pages mean the same.
        is_strict = self.same_language or test.relation is Relation.SHARES
        differs = all(compare_values(test.of_page, ours, other, is_strict) is Agreement.DIFFER for other in theirs)
        return differs == (test.relation is Relation.DIFFERS)

    def _adds(self, comparator: Comparator, ours: list[str], theirs: list[list[str]]) -> bool:
        """Return whether the page has a value, or a word of one, that the entity lacks."""
        known = {value for values in theirs for value in values}
        if comparator.method == REC.Words:
            return bool(self._own_words(ours[0]))
        if comparator.method == REC.Letters:
            return not any(ours[0] in value for value in known)
        return not known.issuperset(ours)

    def _is_in_path(self, comparator: Comparator, value: str) -> bool:
        found = path_words(self.path)
        if comparator.method == REC.Words:
            return not self._own_words(value).isdisjoint(map(stem, found))
        return value in found

    def _own_words(self, value: str) -> set[str]:
        """Return the words of a name that are in none of the entity's names."""
        names = (name for values in self.site_values for kind in self.site_names for name in values.get(kind.name, ()))
        return set(value.split()) - {form for name in names for word in name.split() for form in (word, stem(word))}
