"""The tests of a merge's signals: what can be measured about a candidate value, among all those of its entity."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache, cached_property

from pyoxigraph import NamedNode

from ontoextract.domain.domain import Domain
from ontoextract.domain.graph.merge_rules import Exceeds, Fits, Unless, ValueTest, ValueTrait
from ontoextract.extraction.scoring.comparisons import as_day
from ontoextract.identity.candidate_values import CandidateValue, Member, Slot
from ontoextract.identity.source_kinds import SourceKind, is_mail, moment_of
from ontoextract.rdf.facts import Fact, Facts
from ontoextract.rdf.namespaces import REC
from ontoextract.rdf.ordering import sort_key

_MIN_PAGES_OF_FRAME = 3
_ENTITY = NamedNode("urn:entity")


class Contest:
    """The candidates of one entity, by slot. It measures each against the others.

    `settled` are the winners so far, which `rec:entity` and `rec:exceeds` look at. `outvoted` and `unopened` are
    the parts with those traits, which only an earlier ranking can tell.
    """

    def __init__(
        self,
        candidates: Iterable[CandidateValue],
        sources: Mapping[Member, SourceKind],
        domain: Domain,
        settled: Iterable[CandidateValue] = (),
        outvoted: Collection[CandidateValue] = (),
        unopened: Collection[CandidateValue] = (),
    ) -> None:
        self.domain = domain
        self.slots: dict[Slot, list[CandidateValue]] = defaultdict(list)
        for candidate in candidates:
            self.slots[candidate.slot].append(candidate)
        self._sources = sources
        self._outvoted = outvoted
        self._unopened = unopened
        self._leaders = {winner.slot: winner for winner in settled}
        single_values = (fact for slot, winner in self._leaders.items() if not slot.key for fact in winner.record_facts)
        self._entity = Facts(Fact(_ENTITY, fact.property, fact.value) for fact in single_values)
        # Referring to `self` would make a cycle, which keeps all the pages' claims until a full garbage collection.
        slots = self.slots
        self._tally = cache(lambda slot: _Tally(slots[slot]))
        self._tally_of_kind = cache(
            lambda slot, kind: _Tally([rival for rival in slots[slot] if sources[rival.member] is kind])
        )

    def strength(self, tests: Iterable[ValueTest], candidate: CandidateValue) -> float:
        """Return the product of the tests' strengths, each of which is from 0 to 1."""
        product = 1.0
        for test in tests:
            product *= _MEASURES[test](self, candidate) if isinstance(test, ValueTrait) else self._fit(test, candidate)
            if not product:
                break
        return product

    def _fit(self, test: Unless | Fits | Exceeds, candidate: CandidateValue) -> float:
        match test:
            case Unless(tests):
                return 1 - self.strength(tests, candidate)
            case Fits(REC.page, pattern):
                return pattern.matches(candidate.member.facts, candidate.member.node)
            case Fits(REC.part, pattern):
                return pattern.matches(candidate.claims, candidate.value)
            case Fits(_, pattern):
                return pattern.matches(self._entity, _ENTITY)
            case Exceeds(property_, at_least, at_most):
                day = as_day(candidate.main_text)
                others = map(as_day, self._settled_values(property_, candidate))
                return any(day and other and at_least <= (day - other).days <= at_most for other in others)

    def _settled_values(self, property_: NamedNode, candidate: CandidateValue) -> list[str]:
        if property_ == REC.leader:
            return [self._leaders[candidate.slot].main_text] if candidate.slot in self._leaders else []
        return [fact.value.value for fact in self._entity.get(_ENTITY, property_)]

    # The candidate's page

    def _is_from(self, candidate: CandidateValue, kind: SourceKind) -> bool:
        return self._sources[candidate.member] is kind

    def _is_mail(self, candidate: CandidateValue) -> bool:
        return is_mail(candidate.member, self._sources[candidate.member])

    # The slot's other candidates. Their order in time is compared only within one kind of source.

    def _peers(self, candidate: CandidateValue) -> "_Tally":
        return self._tally_of_kind(candidate.slot, self._sources[candidate.member])

    def moment(self, candidate: CandidateValue) -> str:
        """Return since when the value has been stated."""
        age, member = candidate.age, candidate.member
        return age.since if age.was_revised else moment_of(age.since, member, self._sources[member])

    def _is_newest(self, candidate: CandidateValue) -> bool:
        newest = self._peers(candidate).newest
        return self.moment(candidate) == self.moment(newest)

    def _is_revised(self, candidate: CandidateValue) -> bool:
        """Return whether the page was seen to change to this value, and no page has since changed to another."""
        last = self._peers(candidate).last_revised if candidate.age.was_revised else None
        return bool(last and last.agreement_key == candidate.agreement_key)

    def support(self, candidate: CandidateValue) -> int:
        """Return how many members give the candidate's value."""
        return self._tally(candidate.slot).pages[candidate.agreement_key]

    def _repeated(self, candidate: CandidateValue) -> float:
        return _share(self._tally(candidate.slot).pages, candidate.agreement_key)

    def _agreement(self, candidate: CandidateValue) -> float:
        return _share(self._tally(candidate.slot).wordings, candidate.agreement_key)

    def _is_frame(self, candidate: CandidateValue) -> bool:
        """Return whether the same quote stands on most of the site's pages, as a banner or a sidebar does."""
        pages = self._tally(candidate.slot).quotes[candidate.agreement_key, candidate.quote]
        return pages >= _MIN_PAGES_OF_FRAME and pages > self._page_counts[self._sources[candidate.member]] / 2

    @cached_property
    def _page_counts(self) -> Counter[SourceKind]:
        return Counter(self._sources.values())

    # The groups of parts

    @cached_property
    def _grouped(self) -> list[CandidateValue]:
        return [candidate for rivals in self.slots.values() for candidate in rivals if candidate.step]

    @cached_property
    def _steps_by_page(self) -> dict[tuple[Member, str], set[str]]:
        steps = defaultdict(set)
        for candidate in self._grouped:
            steps[candidate.member, candidate.group].add(candidate.step)
        return steps

    def is_in_sequence(self, candidate: CandidateValue) -> bool:
        """Return whether the part's page gives another step of its group too."""
        return len(self._steps_by_page.get((candidate.member, candidate.group), ())) > 1

    @cached_property
    def _grouped_by_value(self) -> dict[str, list[CandidateValue]]:
        by_value = defaultdict(list)
        for candidate in self._grouped:
            if not candidate.is_in_main_group:
                by_value[candidate.agreement_key].append(candidate)
        return by_value

    def _is_copy(self, candidate: CandidateValue) -> bool:
        """Return whether another page gives this value of the main group for a like step of another group.

        A page that lists that other group too has told the two apart.
        """
        return candidate.is_in_main_group and any(
            (candidate.member, other.group) not in self._steps_by_page
            and (other.step == candidate.step or (other.is_opener and candidate.is_opener))
            for other in self._grouped_by_value.get(candidate.agreement_key, ())
        )


class _Tally:
    """Counts and extremes of the candidates for one slot. Each is computed once, since a slot may have thousands."""

    def __init__(self, candidates: Sequence[CandidateValue]) -> None:
        self._candidates = candidates

    @cached_property
    def pages(self) -> Counter[str]:
        """How many members give each value."""
        counts = Counter[str]()
        for candidate in self._candidates:
            counts[candidate.agreement_key] += candidate.copies
        return counts

    @cached_property
    def quotes(self) -> Counter[tuple[str, str]]:
        """How many members give each value with each quote."""
        counts = Counter[tuple[str, str]]()
        for candidate in self._candidates:
            counts[candidate.agreement_key, candidate.quote] += candidate.copies
        return counts

    @cached_property
    def wordings(self) -> Counter[str]:
        """How many different quotes give each value."""
        return Counter(value for value, _ in self.quotes)

    @cached_property
    def replaced(self) -> set[str]:
        """The values that some candidate says it replaces."""
        return {value for candidate in self._candidates for value in candidate.former_values}

    @cached_property
    def greatest(self) -> str:
        return max((candidate.main_text for candidate in self._candidates), key=sort_key)

    @cached_property
    def newest(self) -> CandidateValue:
        return max(self._candidates, key=_recency)

    @cached_property
    def last_revised(self) -> CandidateValue | None:
        return max(
            (candidate for candidate in self._candidates if candidate.age.was_revised), key=_recency, default=None
        )


def _recency(candidate: CandidateValue) -> tuple[str, str]:
    return candidate.age.since, candidate.member.node.value


def _share(counts: Counter[str], value: str) -> float:
    """Return the value's count relative to the highest, on a logarithmic scale on which a single mention is 0."""
    return math.log(counts[value]) / math.log(max(*counts.values(), _MIN_PAGES_OF_FRAME))


def _is_auxiliary(_: Contest, candidate: CandidateValue) -> bool:
    profile = candidate.member.profile
    return bool(profile and not profile.is_primary)


_MEASURES: dict[ValueTrait, Callable[[Contest, CandidateValue], float]] = {
    ValueTrait.OWN_SITE: lambda contest, candidate: contest._is_from(candidate, SourceKind.OWN_SITE),
    ValueTrait.WEB_PAGE: lambda contest, candidate: contest._is_from(candidate, SourceKind.WEB_PAGE),
    ValueTrait.THIRD_PARTY: lambda contest, candidate: contest._is_from(candidate, SourceKind.THIRD_PARTY),
    ValueTrait.MAIL: Contest._is_mail,
    ValueTrait.FRONT_PAGE: lambda _, candidate: candidate.member.is_front_page,
    ValueTrait.AUXILIARY: _is_auxiliary,
    ValueTrait.KEYED_PART: lambda _, candidate: bool(candidate.rule and candidate.slot.key),
    ValueTrait.CONFIDENCE: lambda _, candidate: round(candidate.strength, 3),
    ValueTrait.FRAME: Contest._is_frame,
    ValueTrait.CONTESTED: lambda contest, candidate: len(contest._tally(candidate.slot).pages) > 1,
    ValueTrait.AGREEMENT: Contest._agreement,
    ValueTrait.REPEATED: Contest._repeated,
    ValueTrait.GREATEST: lambda contest, candidate: candidate.main_text == contest._peers(candidate).greatest,
    ValueTrait.NEWEST: Contest._is_newest,
    ValueTrait.REVISED: Contest._is_revised,
    ValueTrait.REPLACED: lambda contest, candidate: candidate.agreement_key in contest._peers(candidate).replaced,
    ValueTrait.IN_SEQUENCE: Contest.is_in_sequence,
    ValueTrait.MOVED: lambda _, candidate: candidate.move is not None,
    ValueTrait.COPY: Contest._is_copy,
    ValueTrait.OUTVOTED: lambda contest, candidate: candidate in contest._outvoted,
    ValueTrait.UNOPENED: lambda contest, candidate: candidate in contest._unopened,
}
