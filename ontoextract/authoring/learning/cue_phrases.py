"""Cue phrases: the words that label a key's right values, and little else."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ontoextract.authoring.evaluation.labelled_sets import Label
from ontoextract.authoring.evaluation.value_matching import same
from ontoextract.authoring.learning.observations import Sighting

LEAST_PRECISION = 0.85
_LONGEST_PHRASE = 3
_SHORTEST_WORD = 4
_FEW_EXAMPLES = 5

_Phrase = tuple[str, str]
"""Its text and its language."""


@dataclass(frozen=True)
class Cue:
    text: str
    language: str
    right: int
    wrong: int
    """On how many pages it labels the right value, and only some other."""


def propose_cues(key: str, pages: Sequence[tuple[Label, list[Sighting]]]) -> list[Cue]:
    """One by one, the phrase that reaches the most pages which no cue reaches yet."""
    right: dict[_Phrase, set[int]] = defaultdict(set)
    wrong: Counter[_Phrase] = Counter()
    unreached = set()
    for number, (label, sightings) in enumerate(pages):
        wanted = [it for it in sightings if any(same(value, it.value) for value in label.fields.get(key, ()))]
        others = [it for it in sightings if it not in wanted and _is_known_wrong(it, key, label)]
        good = {phrase for sighting in wanted for phrase in _phrases(sighting)}
        for phrase in good:
            right[phrase].add(number)
        wrong.update({phrase for sighting in others for phrase in _phrases(sighting)} - good)
        if wanted and not any(sighting.is_cued for sighting in wanted):
            unreached.add(number)
    least_gain = 1 if sum(key in label.fields for label, _ in pages) <= _FEW_EXAMPLES else 2
    precise = [it for it, found in right.items() if len(found) >= LEAST_PRECISION * (len(found) + wrong[it])]

    def merit(phrase: _Phrase) -> tuple[object, ...]:
        # What many pages agree on may be short. What one page shows is kept whole.
        length = len(phrase[0].split()) * (1 if len(right[phrase]) == 1 else -1)
        return len(right[phrase] & unreached) - wrong[phrase], length, len(phrase[0]), phrase

    cues = []
    while precise and len(right[best := max(precise, key=merit)] & unreached) - wrong[best] >= least_gain:
        cues.append(Cue(*best, len(right[best]), wrong[best]))
        unreached -= right[best]
    return cues


def _is_known_wrong(sighting: Sighting, key: str, label: Label) -> bool:
    """Where the key is not labelled, a datum is known to be wrong only if it is another key's value."""
    return key in label.fields or any(sighting.value in values for values in label.fields.values())


def _phrases(sighting: Sighting) -> Iterator[_Phrase]:
    for length in range(1, _LONGEST_PHRASE + 1):
        for run in (sighting.words[first : first + length] for first in range(len(sighting.words) - length + 1)):
            if all(map(str.isalpha, run)) and min(len(run[0]), len(run[-1])) >= _SHORTEST_WORD:
                # Singular and plural are one phrase.
                yield " ".join([*run[:-1], run[-1].removesuffix("s") + "*"]), sighting.language
