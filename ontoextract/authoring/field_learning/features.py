"""Describe candidates by every signal that a learnt field might weigh. Each is a test that Turtle can state."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise

from pyoxigraph import Literal, NamedNode

from ontoextract.authoring.field_learning.labelled_pages import LabelledPage
from ontoextract.authoring.field_plans.kinds import Feature, Test
from ontoextract.authoring.field_plans.plan import family_name
from ontoextract.authoring.field_plans.wording import families, small_words, stem_term
from ontoextract.common.text import WORD, Span, fold
from ontoextract.domain.extractors.concepts import Concept, ConceptIndex, inline_concept
from ontoextract.domain.extractors.signals import Condition, InScope, Match, Trait
from ontoextract.extraction.candidate import Candidate
from ontoextract.extraction.scoring.ranks import RANK_TRAITS, set_rank_traits
from ontoextract.extraction.scoring.scopes import spans_of
from ontoextract.extraction.scoring.signal_tests import strengths
from ontoextract.extraction.workspace import Workspace
from ontoextract.rdf.namespaces import DATA, DRAFT, EX, Namespace, local_name

Features = dict[Feature, float]

_LAYOUT = "title heading item row emphasised capitalsLine prose fillsLine bracketed bold linked top early"
_SHAPES = (r"\d", r"^\S+$", r"^[^a-z]+$", "^[a-z]", r"^(?:\S+ ){4}")
_TYPES = (DATA.person, DATA.markedOrganisation, DATA.town, DATA.date, DATA.time, DATA.money, DATA.quoted)
GENERAL_FEATURES: tuple[Feature, ...] = (
    *((Test(EX.trait, Literal(name)),) for name in (*RANK_TRAITS, *_LAYOUT.split())),
    (Test(EX.justBefore, DRAFT.by),),
    (Test(EX.closelyAfter, DRAFT.passive),),
    *((Test(EX.valueMatches, Literal(shape)),) for shape in _SHAPES),
    *((Test(scope, type_),) for scope in (EX.inValue, EX.justBefore, EX.justAfter, EX.inSentence) for type_ in _TYPES),
    *((Test(scope, type_),) for scope in (EX.inLineAbove, EX.inLineBelow) for type_ in _TYPES),
)
"""The features that do not depend on the words of a domain."""

_ADJACENT = (EX.justBefore, EX.justAfter)
_CLOSE = (EX.closelyBefore, EX.closelyAfter)
WORD_SCOPES = (*_ADJACENT, *_CLOSE, EX.inValue, EX.inLabel, EX.shortlyBefore, EX.inSentence)
_MAX_TERM_LENGTH = 40
_MIN_PAGES = 2


class Vocabulary:
    """The terms and families of words that may become cues, and where the pages have them."""

    def __init__(self, pages: Sequence[LabelledPage], namespace: Namespace) -> None:
        counts = Counter(term for page in pages for term in dict.fromkeys(_terms(page)))
        self._concepts: dict[NamedNode | Literal, Concept] = {
            family_name(iri, namespace): family for iri, family in families().items()
        }
        self._concepts |= {term: inline_concept(term) for term, count in counts.items() if count >= _MIN_PAGES}
        self._index = cache(
            lambda languages: ConceptIndex({one.iri: one for one in self._concepts.values()}, languages)
        )
        self._small = {term for term in counts if small_words(term.language or "").issuperset(fold(term.value).split())}
        self._mentions: dict[LabelledPage, list[tuple[int, int, NamedNode | Literal]]] = {}

    def features(self, page: LabelledPage, candidate: Candidate, workspace: Workspace) -> Iterator[Feature]:
        """Yield the tests for a word or a family that hold of a candidate."""
        found = {
            scope: self._in(page, spans_of(local_name(scope), candidate, workspace), workspace) for scope in WORD_SCOPES
        }
        for scope, cues in found.items():
            for cue in cues:
                is_pair = isinstance(cue, Literal) and " " in cue.value
                if scope in _ADJACENT or (not is_pair and (scope in _CLOSE or cue not in self._small)):
                    yield (Test(scope, cue),)
        # A verb and the small word after it tell the roles apart: "bought by", "bought from".
        links = [cue for cue in found[EX.closelyBefore] if cue in self._small and " " not in cue.value]
        for family in (cue for cue in found[EX.shortlyBefore] if isinstance(cue, NamedNode)):
            yield from ((Test(EX.shortlyBefore, family), Test(EX.closelyBefore, link)) for link in links)

    def _in(self, page: LabelledPage, spans: Iterable[Span], workspace: Workspace) -> dict[NamedNode | Literal, None]:
        if page not in self._mentions:
            found = self._index(workspace.languages).scan(page.page.text)
            mentions = ((one.start, one.end, cue) for cue, own in self._concepts.items() for one in found.of(own.iri))
            self._mentions[page] = sorted(mentions, key=lambda mention: mention[0])
        known = self._mentions[page]
        cues: dict[NamedNode | Literal, None] = {}
        for span in spans:
            first, last = bisect_left(known, (span.start - _MAX_TERM_LENGTH,)), bisect_left(known, (span.end,))
            cues |= dict.fromkeys(cue for _, end, cue in known[first:last] if end > span.start < span.end)
        return cues


def _terms(page: LabelledPage) -> Iterator[Literal]:
    """Yield a term for each word, and for each pair of words of which one is small."""
    small = small_words(page.language)
    for block in page.page.blocks:
        found = WORD.findall(page.page[block].lower())
        stems = [(stem_term(word, page.language), fold(word) in small) if word.isalpha() else None for word in found]
        yield from (Literal(stem[0], language=page.language) for stem in stems if stem)
        for first, second in pairwise(stems):
            if first and second and (first[1] or second[1]):
                yield Literal(f"{first[0]} {second[0]}", language=page.language)


def describe(
    candidates: list[Candidate], tested: Iterable[Feature], page: LabelledPage, workspace: Workspace, words: Vocabulary
) -> list[Features]:
    """Return the features of one extractor's candidates: those of `tested` that hold, their traits, and their words."""
    set_rank_traits(candidates, workspace)
    described: list[Features] = [dict.fromkeys(words.features(page, one, workspace), 1.0) for one in candidates]
    traits = dict.fromkeys(name for candidate in candidates for name in candidate.datum.traits)
    for feature in (*tested, *((Test(EX.trait, Literal(name)),) for name in traits)) if candidates else ():
        for features, strength in zip(described, strengths(_compiled(feature), candidates, workspace), strict=True):
            if strength:
                features[feature] = float(strength)
    return described


@cache
def _compiled(feature: Feature) -> Condition:
    return tuple(
        InScope(local_name(predicate), operand, None, 1, 1)
        if isinstance(operand, NamedNode)
        else Trait(operand.value)
        if predicate == EX.trait
        else Match(local_name(predicate), re.compile(operand.value))
        for predicate, operand in feature
    )
