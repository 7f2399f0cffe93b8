"""Group spellings into organisations, by union-find. The result depends on the set of spellings, not on their order.

The surest joins come first. None is made between two countries or two records of a register, and a spelling that fits
several organisations joins none of them.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from ontoextract.common.text import letters
from ontoextract.identity.names import loose_keys
from ontoextract.identity.names.affiliation import (
    Affiliation,
    Piece,
    Rank,
    parse_affiliation,
)
from ontoextract.identity.names.register_matching import Candidate, Match, is_same_country
from ontoextract.identity.names.vocabulary import Vocabulary

_MAX_CACHED_NAMES = 30_000


class Spelling(NamedTuple):
    """A name as it was written, with the country that was given for it and what a register says about it."""

    text: str
    country: str = ""
    match: Match = Match()


@dataclass(eq=False)
class NameCluster:
    """The spellings of one organisation."""

    spellings: list[Spelling]
    country: str
    record: Candidate | None
    name: str = ""

    def fits(self, other: "NameCluster") -> bool:
        if self.record and other.record:
            return self.record.identifier == other.record.identifier
        return not self.country or not other.country or is_same_country(self.country, other.country)


def cluster_spellings(vocabulary: Vocabulary, spellings: Iterable[Spelling]) -> list[NameCluster]:
    """Return the organisations that the spellings name."""
    return _Clustering(vocabulary, sorted(set(spellings))).clusters()


_Keys = Callable[[Spelling], Iterable[str]]
_NameKeys = Callable[[Vocabulary, Piece], Iterable[str]]


@cache
def _kept(keys: _NameKeys, vocabulary: Vocabulary) -> Callable[[Piece], tuple[str, ...]]:
    """Return the keys as a function of a name. They are kept: spellings share names, and each snapshot asks again."""
    return lru_cache(_MAX_CACHED_NAMES)(lambda name: tuple(keys(vocabulary, name)))


class _Clustering:
    def __init__(self, vocabulary: Vocabulary, spellings: list[Spelling]) -> None:
        self._vocabulary = vocabulary
        self._parsed = {one: parse_affiliation(vocabulary, one.text, one.country) for one in spellings}
        self._names = {spelling: self._name_keys(spelling) for spelling in spellings}
        self._name_without_town = self._of_spelling(loose_keys.without_town)
        self._inner_names = self._of_spelling(loose_keys.inner_names)
        self._cluster = {}
        for spelling, parsed in self._parsed.items():
            record = spelling.match.candidates[0] if spelling.match.is_sure else None
            stated = "" if self._is_elsewhere(parsed) else parsed.country
            country = "" if parsed.is_worldwide else stated or (record.country if record else "")
            self._cluster[spelling] = NameCluster([spelling], country, record)

    def clusters(self) -> list[NameCluster]:
        self._clear_countries_of_branches()
        self._join(self._identifier, self._identifier)
        self._join(self._name_in_country, self._name_in_country)
        self._join(self._name, self._name)
        self._join_loosely(loose_keys.anagrams)
        self._join_loosely(loose_keys.slips, loose_keys.whole_words)
        self._join_loosely(loose_keys.blanked_letters)
        self._join_loosely(loose_keys.with_written_initials, loose_keys.partly_abbreviated)
        self._join(self._bare_initials, self._stated_initials)
        self._join(self._possible_identifiers, self._identifier)
        self._join(self._bare_initials, self._of_spelling(loose_keys.computed_initials))
        self._join_town_names()
        self._join(self._completions, self._name)
        self._join_loosely(loose_keys.brand)
        self._join_loosely(loose_keys.words_in_order, loose_keys.without_common_ending)
        self._join(self._inner_names, self._name)
        clusters = list(dict.fromkeys(self._cluster.values()))
        for cluster in clusters:
            cluster.name = cluster.record.name if cluster.record and cluster.record.name else self._best_name(cluster)
        return clusters

    def _clear_countries_of_branches(self) -> None:
        """Take the country from a company that is given in several. Only initials are often namesakes."""
        branches: dict[str, list[NameCluster]] = defaultdict(list)
        for spelling, cluster in self._cluster.items():
            body = self._parsed[spelling].body
            if not cluster.record and not body.text.split(" ")[0].isupper():
                for key in loose_keys.brand(self._vocabulary, body):
                    branches[key].append(cluster)
        for clusters in branches.values():
            if len({cluster.country for cluster in clusters} - {""}) > 1:
                for cluster in clusters:
                    cluster.country = ""

    def _join(self, asks: _Keys, offers: _Keys) -> None:
        """Join each cluster to those that offer a key that it asks for, unless those cannot all be one."""
        offered: dict[str, dict[NameCluster, None]] = defaultdict(dict)
        for spelling, cluster in self._cluster.items():
            for key in offers(spelling):
                offered[key][cluster] = None
        pairs = []
        for cluster in dict.fromkeys(self._cluster.values()):
            found = (other for one in cluster.spellings for key in asks(one) for other in offered.get(key, ()))
            others = [other for other in dict.fromkeys(found) if other is not cluster and cluster.fits(other)]
            if asks == offers:
                others = [other for other in others if self._may_join(cluster, other, offered, asks)]
            elif len(others) > 1:
                continue
            pairs += [(cluster.spellings[0], other.spellings[0]) for other in others]
        for one, other in pairs:
            self._union(self._cluster[one], self._cluster[other])

    def _join_loosely(self, asks: _NameKeys, offers: _NameKeys | None = None) -> None:
        asking = self._of_spelling(asks)
        self._join(asking, self._of_spelling(offers) if offers else asking)

    def _of_spelling(self, keys: _NameKeys) -> _Keys:
        """Return the keys as a function of a spelling."""
        of_name = _kept(keys, self._vocabulary)
        return lambda spelling: of_name(self._parsed[spelling].body)

    def _join_town_names(self) -> None:
        """Join a name to the same name with a town, unless it stands before several towns. Initials have campuses."""
        longer: dict[str, set[NameCluster]] = defaultdict(set)
        for spelling, cluster in self._cluster.items():
            if self._parsed[spelling].body.rank >= Rank.BODY:
                for key in self._name_without_town(spelling):
                    longer[key].add(cluster)
        self._join(lambda one: [key for key in self._name_without_town(one) if len(longer[key]) <= 1], self._name)

    def _may_join(
        self, one: NameCluster, other: NameCluster, offered: dict[str, dict[NameCluster, None]], keys: _Keys
    ) -> bool:
        """Return whether two clusters of one name have no namesake that only one of them could be."""
        if (one.country, one.record) == (other.country, other.record):
            return True
        for vague, precise in ((one, other), (other, one)):
            if precise.record and not vague.record and self._is_ambiguous(vague):
                return False
        namesakes = (third for spelling in one.spellings for key in keys(spelling) for third in offered[key])
        return all(one.fits(third) == other.fits(third) for third in namesakes)

    def _is_ambiguous(self, cluster: NameCluster) -> bool:
        """Return whether the register has several organisations with the cluster's full name."""
        parsed = ((spelling.match, self._parsed[spelling]) for spelling in cluster.spellings)
        return all(len(match.candidates) > 1 and one.body.rank > Rank.PLAIN for match, one in parsed)

    def _union(self, one: NameCluster, other: NameCluster) -> None:
        if one is not other and one.fits(other):
            one.spellings += other.spellings
            one.country = max(one.country, other.country)
            one.record = max(filter(None, (one.record, other.record)), default=None)
            self._cluster.update(dict.fromkeys(other.spellings, one))

    def _is_elsewhere(self, parsed: Affiliation) -> bool:
        """Return whether a university is named after a large city, and its stated country has no such town."""
        name = " ".join(term for term in parsed.body.terms if term not in self._vocabulary.top)
        place = self._vocabulary.place(name)
        if parsed.body.rank < Rank.TOP or place.country or place.regions or not any(town.zone for town in place.towns):
            return False
        return not any(is_same_country(parsed.country, town.country) for town in place.towns)

    def _identifier(self, spelling: Spelling) -> list[str]:
        return [spelling.match.candidates[0].identifier] if spelling.match.is_sure else []

    def _name(self, spelling: Spelling) -> Iterable[str]:
        return self._names[spelling]

    def _name_keys(self, spelling: Spelling) -> Iterable[str]:
        keys = self._of_spelling(loose_keys.own_keys)(spelling) or [letters(spelling.text)]
        *of_terms, of_letters = keys
        return *of_terms, of_letters or spelling.text

    def _name_in_country(self, spelling: Spelling) -> list[str]:
        return [f"{key}/{self._cluster[spelling].country}" for key in self._name(spelling)]

    def _completions(self, spelling: Spelling) -> Iterable[str]:
        return () if self._cluster[spelling].record else self._of_spelling(loose_keys.completed_names)(spelling)

    def _is_only_initials(self, spelling: Spelling) -> bool:
        """Return whether its cluster has only short forms, and no register knows it."""
        cluster = self._cluster[spelling]
        return not cluster.record and all(self._parsed[one].body.is_short_form for one in cluster.spellings)

    def _bare_initials(self, spelling: Spelling) -> list[str]:
        parsed = self._parsed[spelling]
        is_long_enough = len(letters(parsed.body.text)) >= loose_keys.MIN_INITIALS or parsed.country
        return [letters(parsed.body.text)] if is_long_enough and self._is_only_initials(spelling) else []

    def _stated_initials(self, spelling: Spelling) -> Iterable[str]:
        return self._parsed[spelling].initials

    def _possible_identifiers(self, spelling: Spelling) -> list[str]:
        """Return the records that bare initials may mean. Another page may have named one of them in full."""
        return [one.identifier for one in spelling.match.candidates] if self._is_only_initials(spelling) else []

    def _best_name(self, cluster: NameCluster) -> str:
        """Return the name that is written out in full, and most often."""
        counts = Counter(self._parsed[spelling].body.text for spelling in cluster.spellings)
        if len(counts) == 1:
            return next(iter(counts))

        names = {key for spelling in cluster.spellings for key in self._name(spelling)}
        padded = {self._parsed[one].body.text for one in cluster.spellings if names & set(self._inner_names(one))}
        branches = {
            body.text
            for body in (self._parsed[spelling].body for spelling in cluster.spellings)
            if body.terms[-1] in self._vocabulary.common and names & set(loose_keys.brand(self._vocabulary, body))
        }

        def merit(name: str) -> tuple[object, ...]:
            is_clean = "." not in name and not name.isupper() and not self._vocabulary.is_misspelt(name)
            return (
                " " in name and name not in branches,
                name not in padded or counts[name] > 1,
                is_clean,
                counts[name],
                len(name),
                name,
            )

        return max(counts, key=merit)
