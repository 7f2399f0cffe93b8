"""The traits that a candidate has by its rank among those of the same extractor, whatever their scores."""

from collections import Counter
from collections.abc import Sequence

from ontoextract.common.text import letters
from ontoextract.extraction.candidate import Candidate
from ontoextract.extraction.workspace import Workspace
from ontoextract.rdf.ordering import sort_key

RANK_TRAITS = {
    "firstValue": "Its value is the first that the extractor finds in the page.",
    "secondValue": "Its value is the second that the extractor finds.",
    "lastValue": "Its value is the last of several that the extractor finds.",
    "lowestValue": "Its value is the lowest of several numbers, dates or times that the extractor finds.",
    "highestValue": "Its value is the highest of several numbers, dates or times that the extractor finds.",
    "recurringValue": "The extractor finds its value more than once.",
    "firstInSentence": "The extractor finds nothing earlier in its sentence.",
}


def set_rank_traits(candidates: Sequence[Candidate], workspace: Workspace) -> None:
    """Set the traits of one extractor's candidates, which come in the order of the text."""
    values = [letters(candidate.datum.text) for candidate in candidates]
    counts = Counter(values)
    distinct = list(counts)
    sizes = [sort_key(candidate.datum.facets.get("value", "")) for candidate in candidates]
    lowest, highest = min(sizes, default=None), max(sizes, default=None)
    has_rivals, previous = len(distinct) > 1, -1
    has_sizes = has_rivals and all(value.isdigit() for value in distinct if value)
    for candidate, value, size in zip(candidates, values, sizes, strict=True):
        candidate.traits |= {
            "firstValue": value == distinct[0],
            "secondValue": has_rivals and value == distinct[1],
            "lastValue": has_rivals and value == distinct[-1],
            "lowestValue": has_sizes and size == lowest,
            "highestValue": has_sizes and size == highest,
            "recurringValue": counts[value] > 1,
            "firstInSentence": previous < workspace.sentences.around(candidate.datum).start,
        }
        previous = candidate.datum.start
