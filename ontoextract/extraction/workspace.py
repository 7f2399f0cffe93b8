"""The `Workspace`: one page, and all that extraction has worked out about it so far."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from pyoxigraph import NamedNode

from ontoextract.common.text import letters
from ontoextract.domain.domain import Domain
from ontoextract.domain.extractors.signals import InScope
from ontoextract.extraction.candidate import Candidate
from ontoextract.extraction.label_layout import Label, Labels
from ontoextract.extraction.landmarks import Landmarks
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
        self.unmentioned = self._mentions.unmentioned
        """The concepts that the page does not mention. A signal that needs one of them is not tested."""
        self.page_tests: dict[NamedNode, dict[InScope, float]] = defaultdict(dict)
        """The results of the tests whose scope is the same for all candidates, by finder."""
        self._labels: dict[NamedNode, Labels] = {}
        self._values: dict[NamedNode, set[str]] = {}

    @cached_property
    def landmarks(self) -> Landmarks:
        return Landmarks(self.page)

    @cached_property
    def reply(self) -> frozenset[Block]:
        """The statements that a mail adds to one that it quotes."""
        return reply_blocks(self.page, self.domain.extraction.lexicon)

    def is_in_reply(self, offset: int) -> bool:
        return bool(self.reply) and self.page.block_at(offset) in self.reply

    def labels(self, finder: NamedNode) -> Labels:
        """Return the labels of the data that the finder finds."""
        if finder not in self._labels:
            cues = [cue for context in self.domain.extraction.contexts.get(finder, ()) for cue in self.find(context)]
            revisions, fillers = self.find(WORDS.revision), self.find(WORDS.revisionOrFiller)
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

    def values_of(self, finder: NamedNode) -> set[str]:
        """Return the finder's values, each reduced to its letters and digits."""
        if finder not in self._values:
            self._values[finder] = {letters(datum.text) for datum in self.find(finder)}
        return self._values[finder]

    def set_field(self, field: NamedNode, data: Iterable[Datum]) -> bool:
        """Make a field's values available to other extractors, and return whether they have changed."""
        values = sorted(data, key=lambda datum: datum.start)
        if values == list(self.find(field)):
            return False
        self._found[field] = values
        for derived in (self._bounds, self._values, self.page_tests):
            derived.pop(field, None)
        for finder in self.domain.extraction.dependent_extractors.get(field, ()):
            for cache in (self._found, self._bounds, self._labels, self._values, self.page_tests):
                cache.pop(finder, None)
        return True
