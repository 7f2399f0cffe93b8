"""Precision, recall and F1 for each field, and every miss."""

from collections import defaultdict
from dataclasses import astuple, dataclass, field
from typing import Any

from ontoextract.authoring.evaluation.coverage import Judged
from ontoextract.authoring.evaluation.labelled_sets import PageLabel
from ontoextract.authoring.evaluation.value_matching import pair_items, values_match
from ontoextract.claims.record_views import Json


@dataclass
class Score:
    """The counts for one field. Each page has the same weight; a list earns the share of its items that is right."""

    pages_found: float = 0
    found_right: float = 0
    pages_wanted: float = 0
    wanted_right: float = 0

    def count(self, right: int, found: int, wanted: int) -> None:
        if found:
            self.pages_found += 1
            self.found_right += right / found
        if wanted:
            self.pages_wanted += 1
            self.wanted_right += right / wanted

    @property
    def precision(self) -> float:
        return 100 * self.found_right / self.pages_found if self.pages_found else 0

    @property
    def recall(self) -> float:
        return 100 * self.wanted_right / self.pages_wanted if self.pages_wanted else 0

    @property
    def f1(self) -> float:
        both = self.precision + self.recall
        return 2 * self.precision * self.recall / both if both else 0


@dataclass(frozen=True)
class Miss:
    """A field of a page whose value differs from its label."""

    file: str
    field: str
    found: list[Any]
    wanted: list[Any]


@dataclass
class EvaluationReport:
    """The scores and misses of a labelled set, added up page by page."""

    list_keys: frozenset[str]
    """The keys of a record that hold lists."""
    kinds: Score = field(default_factory=Score)
    fields: dict[str, Score] = field(default_factory=lambda: defaultdict(Score))
    misses: list[Miss] = field(default_factory=list)
    stated: dict[str, list[Judged]] = field(default_factory=lambda: defaultdict(list))
    """The values that were found for each single-valued field."""

    @property
    def overall(self) -> Score:
        return Score(*map(sum, zip(*map(astuple, self.fields.values()), strict=True)))

    def add(self, label: PageLabel, kind: str | None, record: Json) -> None:
        if label.kind and kind:
            self.kinds.count(kind == label.kind, 1, 1)
            if kind != label.kind:
                self.misses.append(Miss(label.file, "kind", [kind], [label.kind]))
        for key, wanted in label.fields.items():
            if key not in self.list_keys:
                self._add_value(label.file, key, wanted, record)
            elif any(isinstance(item, dict) for item in wanted):
                self._add_objects(label.file, key, wanted, record.get(key, []))
            else:
                self._add_items(label.file, key, wanted, record.get(key, []))

    def _add_value(self, file: str, key: str, accepted: list[Any], record: Json) -> None:
        found = record.get(key)
        is_right = found is not None and any(values_match(value, found) for value in accepted)
        self.fields[key].count(is_right, found is not None, bool(accepted))
        if evidence := record.get("evidence", {}).get(key):
            self.stated[key].append(Judged(evidence["confidence"], is_right))
        if not is_right and (accepted or found is not None):
            self.misses.append(Miss(file, key, [] if found is None else [found], accepted))

    def _add_items(self, file: str, key: str, wanted: list[Any], found: list[Any]) -> dict[int, int]:
        pairs = pair_items(wanted, found)
        self.fields[key].count(len(pairs), len(found), len(wanted))
        spurious = [item for index, item in enumerate(found) if index not in pairs.values()]
        missing = [item for index, item in enumerate(wanted) if index not in pairs]
        if spurious or missing:
            self.misses.append(Miss(file, key, spurious, missing))
        return pairs

    def _add_objects(self, file: str, key: str, wanted: list[Any], found: list[Json]) -> None:
        """Pair the objects of a list by their first key, and score each further key over the pairs."""
        wanted = [item for item in wanted if isinstance(item, dict) and item]
        first, *others = dict.fromkeys(name for item in wanted for name in item) or [""]
        pairs = self._add_items(file, key, [item.get(first) for item in wanted], [item.get(first) for item in found])
        for name in others:
            values = [(wanted[index].get(name), found[other].get(name)) for index, other in pairs.items()]
            wrong = [(ours, theirs) for theirs, ours in values if (ours or theirs) and not values_match(theirs, ours)]
            stated, given = sum(bool(theirs) for theirs, _ in values), sum(bool(ours) for _, ours in values)
            right = stated - sum(bool(theirs) for _, theirs in wrong)
            self.fields[f"{key}.{name}"].count(right, given, stated)
            if wrong:
                ours, theirs = (list(filter(None, side)) for side in zip(*wrong, strict=True))
                self.misses.append(Miss(file, f"{key}.{name}", ours, theirs))
