"""The `Workspace`: one page, and all that extraction has worked out about it so far."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from pyoxigraph import NamedNode

from ontoextract.common.text import Span, letters
from ontoextract.domain.domain import Domain
from ontoextract.domain.extractors.signals import InScope
from ontoextract.extraction.candidate import Candidate
from ontoextract.extraction.label_layout import Label, Labels
from ontoextract.extraction.landmarks import Landmarks
from ontoextract.extraction.needs import what_page_lacks
from ontoextract.extraction.replies import reply_blocks
from ontoextract.page.model import Block, Page, Sentences
from ontoextract.rdf.namespaces import WORDS
from ontoextract.recognizers.scene import Datum, Scene


class Workspace(Scene):
    """A scene that also finds the values of filled fields, and caches what the signals ask about.

    `recognize.PageWorkspace` adds the domain's data extractors. They are apart because those depend on scoring.
    """

    def __init__(self, page: Page, domain: Domain, languages: tuple[str, ...] = ()) -> None:
        super().__init__(page, domain.extraction.lexicon, languages)
        self.domain = domain
        self.sentences = Sentences(page)
        self.landmarks = Landmarks(page)
        self.lacking = what_page_lacks(page, self._mentions.unmentioned, domain.extraction)
        """What the page is known to lack, such as the data of a finder. A signal that needs any is not tested."""
        self.whole_page = Candidate(Datum(0, 0))
        """A placeholder candidate, for tests that are about the page itself."""
        self.line_scopes: dict[object, dict[int, Sequence[Span]]] = defaultdict(dict)
        """The spans of the scopes that depend only on a line, by the function that finds them and the line's index."""
        self.page_tests: dict[NamedNode, dict[InScope, float]] = defaultdict(dict)
        """The results of the tests whose scope is the same for all candidates, by finder."""
        self._labels: dict[NamedNode, Labels] = {}
        self._candidates: dict[NamedNode, list[Candidate]] = {}
        self._texts: dict[NamedNode, list[str]] = {}
        self._values: dict[NamedNode, set[str]] = {}

    @cached_property
    def reply(self) -> frozenset[Block]:
        """The statements that a mail adds to one that it quotes."""
        return reply_blocks(self.page, self.domain.extraction.lexicon)

    def is_in_reply(self, offset: int) -> bool:
        return bool(self.reply) and self.page.block_at(offset) in self.reply

    def labels(self, finder: NamedNode) -> Labels:
        """Return the labels of the data that the finder finds."""
        if finder not in self._labels:
            cues = [cue for context in self.domain.extraction.contexts.get(finder, ()) for cue in self.spans(context)]
            revisions, fillers = self.spans(WORDS.revision), self.spans(WORDS.revisionOrFiller)
            self._labels[finder] = Labels(
                self.page,
                self.sentences,
                self.find(finder),
                cues,
                revisions,
                fillers,
                self.find(WORDS.pending),
                self.settings,
            )
        return self._labels[finder]

    def label_of(self, candidate: Candidate) -> Label | None:
        return self.labels(candidate.finder).of(candidate.datum) if candidate.finder else None

    def candidates_of(self, finder: NamedNode) -> list[Candidate]:
        """Return the finder's data as candidates for requirements. All tests share them, and with that their scopes."""
        if (candidates := self._candidates.get(finder)) is None:
            candidates = self._candidates[finder] = list(map(Candidate, self.find(finder)))
        return candidates

    def texts_of(self, finder: NamedNode) -> list[str]:
        """Return the value of each of the finder's data, as a string."""
        if (texts := self._texts.get(finder)) is None:
            texts = self._texts[finder] = [datum.text for datum in self.find(finder)]
        return texts

    def values_of(self, finder: NamedNode) -> set[str]:
        """Return the finder's values, each reduced to its letters and digits."""
        if finder not in self._values:
            self._values[finder] = set(map(letters, self.texts_of(finder)))
        return self._values[finder]

    def set_field(self, field: NamedNode, data: Iterable[Datum]) -> bool:
        """Make a field's values available to other extractors, and return whether they have changed."""
        values = sorted(data, key=lambda datum: datum.start)
        if values == list(self.find(field)):
            return False
        self._found[field] = values
        if values:
            self.lacking.discard(field)
        derived = self._bounds, self._candidates, self._texts, self._values, self.page_tests
        for cache in derived:
            cache.pop(field, None)
        for finder in self.domain.extraction.dependent_extractors.get(field, ()):
            if finder not in self._found and finder not in self._bounds:
                continue
            self.lacking.discard(finder)
            for stale in (self._found, self._labels, *derived):
                stale.pop(finder, None)
        return True
