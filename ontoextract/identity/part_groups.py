"""Put the parts that an entity's pages give into the right groups, before they compete.

A page that is read alone cannot know which group is the entity's main one, nor how other pages name its groups.
Each function here returns all the candidates, with those that it has moved in their new slots. Corrections stay.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from ontoextract.common.text import words
from ontoextract.domain.domain import Domain
from ontoextract.domain.graph.merge_rules import GroupRule
from ontoextract.identity.candidate_values import CandidateValue, Member
from ontoextract.identity.comparison import normalise
from ontoextract.identity.merge_policy import Ranking, weigh, weighings_of
from ontoextract.identity.value_traits import Contest
from ontoextract.rdf.facts import Value

_STEM_LENGTH = 6
_MIN_EQUAL_STEPS = 2


def restate_parts(contest: Contest) -> list[CandidateValue]:
    """Apply the domain's `rec:restatements`: replace a part's values by its hints, where the tests hold."""
    restated = []
    for original in (candidate for candidates in contest.slots.values() for candidate in candidates):
        candidate = original
        class_ = original.rule.class_ if original.rule else None
        for restatement in contest.domain.merging.restatements.get(class_, ()):
            changes = [
                fact._replace(property=property_)
                for property_, hint in restatement.hints.items()
                for fact in original.claims.get(original.value, hint)
            ]
            if changes and contest.strength(restatement.tests, original):
                candidate = candidate.restated(changes, restatement.name, contest.domain)
        restated.append(candidate)
    return restated


@dataclass
class _Group:
    """What all pages say of the parts with one key."""

    rule: GroupRule
    key: Value
    pages: set[Member] = field(default_factory=set)
    values: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """The main values that are given for each step."""

    @property
    def has_own_page(self) -> bool:
        path = self.rule.page_group
        subjects = (fact.value for page in self.pages for fact in page.facts.follow(page.node, path)) if path else ()
        return self.key in subjects

    @property
    def stems(self) -> set[str]:
        distinctive = set(words(self.key.value)) - self.rule.ignored
        return {word.removesuffix("s")[:_STEM_LENGTH] for word in distinctive}

    def may_be(self, other: "_Group") -> bool:
        """Return whether the two keys can be spellings of one group. Groups that one page lists together cannot."""
        if self.rule is not other.rule or not self.pages.isdisjoint(other.pages):
            return False
        if self.stems and self.stems == other.stems:
            return True
        if self.has_own_page and (other.has_own_page or other.key == self.rule.main):
            return False
        if other.has_own_page and self.key == self.rule.main:
            return False
        if self.stems and other.stems and (self.stems < other.stems or other.stems < self.stems):
            return True
        common = self.values.keys() & other.values.keys()
        equal = [step for step in common if self.values[step] & other.values[step]]
        if equal and self.stems & other.stems:  # One of the pages may be out of date in the other steps.
            return True
        return len(equal) == len(common) >= _MIN_EQUAL_STEPS


def unify_groups(candidates: list[CandidateValue], domain: Domain) -> list[CandidateValue]:
    """Give one key to a group that two pages name differently, where neither name fits a third group."""
    groups: dict[tuple[GroupRule, str], _Group] = {}
    for candidate in _movable(candidates):
        assert candidate.group_rule
        (key, *_) = candidate.claims.get(candidate.value, candidate.group_rule.key)
        group = groups.setdefault((candidate.group_rule, candidate.group), _Group(candidate.group_rule, key.value))
        group.pages.add(candidate.member)
        group.values[candidate.step].add(candidate.agreement_key)
    alike = {name: [other for other in groups if groups[name].may_be(groups[other])] for name in groups}
    new_keys = {}
    for name, others in alike.items():
        if len(others) == 1 and alike[others[0]] == [name]:
            kept = min(groups[name], groups[others[0]], key=_plainest_first)
            if kept is not groups[name]:
                new_keys[name] = kept.key
    return _with_keys(candidates, new_keys, "same-group", domain)


def _plainest_first(group: _Group) -> tuple[bool, int, str]:
    return group.key != group.rule.main, len(group.key.value), group.key.value


def choose_main_groups(candidates: list[CandidateValue], contest: Contest) -> list[CandidateValue]:
    """Make that group the main one whose opening part scores best by `rec:mainChosenBy`, or else comes first."""
    options: dict[GroupRule, list[tuple[float, str, str]]] = defaultdict(list)
    for candidate in _movable(candidates):
        rule = candidate.group_rule
        if rule and rule.main_choice and candidate.is_opener:
            score = weigh(candidate, rule.main_choice, contest)
            filters = (weighing for weighing in weighings_of(candidate, contest.domain) if weighing.is_filter)
            if score.is_plausible and weigh(candidate, filters, contest).is_plausible:
                options[rule].append((-score.total, candidate.main_text, candidate.group))
    chosen = {rule: min(scored)[-1] for rule, scored in options.items()}
    new_keys = {(rule, group): rule.main for rule, group in chosen.items() if group != normalise(rule.main)}
    return _with_keys(candidates, new_keys, "main-group", contest.domain)


def outvoted_parts(contest: Contest, ranking: Ranking) -> set[CandidateValue]:
    """Return the winners whose page has lost the opening step of their group to a page with a sequence of its own.

    Such a page is out of date, or is about something else.
    """
    beaten = {
        (loser.member, loser.group)
        for winner, *losers in ranking.slots.values()
        if winner.is_opener and contest.is_in_sequence(winner)
        for loser in losers
        if loser.contradicts(winner)
    }
    return {winner for winner in ranking.winners if winner.step and (winner.member, winner.group) in beaten}


def unopened_parts(ranking: Ranking) -> set[CandidateValue]:
    """Return the parts of those groups for which no page gives a plausible opening step."""
    opened = {(winner.group_rule, winner.group) for winner in ranking.winners if winner.is_opener}
    return {part for part in ranking.scores if part.step and (part.group_rule, part.group) not in opened}


def _movable(candidates: Iterable[CandidateValue]) -> list[CandidateValue]:
    return [candidate for candidate in candidates if candidate.group and not candidate.member.correction]


def _with_keys(
    candidates: list[CandidateValue], new_keys: dict[tuple[GroupRule, str], Value], reason: str, domain: Domain
) -> list[CandidateValue]:
    """Return the candidates with the keys of some groups replaced. The evidence for a key stays."""
    moved = {}
    for candidate in _movable(candidates):
        assert candidate.group_rule
        if key := new_keys.get((candidate.group_rule, candidate.group)):
            (old, *_) = candidate.claims.get(candidate.value, candidate.group_rule.key)
            moved[candidate] = candidate.restated([old._replace(value=key)], reason, domain)
    return [moved.get(candidate, candidate) for candidate in candidates]
