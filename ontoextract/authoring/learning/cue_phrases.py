"""Propose cue phrases: words that label a key's right values, and few others."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ontoextract.authoring.evaluation.labelled_sets import PageLabel
from ontoextract.authoring.evaluation.value_matching import values_match
from ontoextract.authoring.learning.observations import Observation

_MIN_PRECISION = 0.85
_MAX_PHRASE_WORDS = 3
_MIN_WORD_LENGTH = 4
_FEW_EXAMPLES = 5

_Phrase = tuple[str, str]
"""Its text and its language."""


@dataclass(frozen=True)
class CuePhrase:
    """A proposed term for a concept."""

    text: str
    language: str
    right: int
    wrong: int
    """`right` counts the pages where it labels the right value, and `wrong` those where it labels only others."""


def propose_cues(key: str, pages: Sequence[tuple[PageLabel, list[Observation]]]) -> list[CuePhrase]:
    """Choose phrases by greedy set cover: each time, the one that labels the most pages that no cue labels yet."""
    right: dict[_Phrase, set[int]] = defaultdict(set)
    wrong: Counter[_Phrase] = Counter()
    uncovered = set()
    for number, (label, observations) in enumerate(pages):
        wanted = [
            observation
            for observation in observations
            if any(values_match(value, observation.value) for value in label.fields.get(key, ()))
        ]
        others = [
            observation
            for observation in observations
            if observation not in wanted and _is_known_wrong(observation, key, label)
        ]
        good = {phrase for observation in wanted for phrase in _phrases(observation)}
        for phrase in good:
            right[phrase].add(number)
        wrong.update({phrase for observation in others for phrase in _phrases(observation)} - good)
        if wanted and not any(observation.is_cued for observation in wanted):
            uncovered.add(number)
    min_gain = 1 if sum(key in label.fields for label, _ in pages) <= _FEW_EXAMPLES else 2
    precise = [phrase for phrase, found in right.items() if len(found) >= _MIN_PRECISION * (len(found) + wrong[phrase])]

    def rank(phrase: _Phrase) -> tuple[object, ...]:
        # Prefer a short phrase if several pages support it, and a long one if only one page does.
        length = len(phrase[0].split()) * (1 if len(right[phrase]) == 1 else -1)
        return len(right[phrase] & uncovered) - wrong[phrase], length, len(phrase[0]), phrase

    cues = []
    while precise and len(right[best := max(precise, key=rank)] & uncovered) - wrong[best] >= min_gain:
        cues.append(CuePhrase(*best, len(right[best]), wrong[best]))
        uncovered -= right[best]
    return cues


def _is_known_wrong(observation: Observation, key: str, label: PageLabel) -> bool:
    """Return whether a datum is known to be wrong: the key is labelled, or the datum is another key's value."""
    return key in label.fields or any(observation.value in values for values in label.fields.values())


def _phrases(observation: Observation) -> Iterator[_Phrase]:
    for length in range(1, _MAX_PHRASE_WORDS + 1):
        for run in (observation.words[first : first + length] for first in range(len(observation.words) - length + 1)):
            if all(map(str.isalpha, run)) and min(len(run[0]), len(run[-1])) >= _MIN_WORD_LENGTH:
                # Singular and plural are one phrase.
                yield " ".join([*run[:-1], run[-1].removesuffix("s") + "*"]), observation.language
