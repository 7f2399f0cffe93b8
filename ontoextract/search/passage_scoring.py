"""Where a sentence has the words of a phrase."""

from collections.abc import Sequence
from functools import cached_property

from ontoextract.common.text import WORD, Span, fold
from ontoextract.search.phrase_parser import SearchPhrase, SearchTerm
from ontoextract.search.sentence_splitter import IndexedSentence
from ontoextract.search.synonyms import Synonyms
from ontoextract.search.tagger import VERB, Tag


class PhraseMatcher:
    """One phrase and one sentence. Without tags, stems alone decide."""

    def __init__(
        self, phrase: SearchPhrase, sentence: IndexedSentence, tags: Sequence[Tag] | None, synonyms: Synonyms
    ) -> None:
        self._phrase, self._sentence, self._tags, self._synonyms = phrase, sentence, tags, synonyms
        self._words = list(WORD.finditer(sentence.text))

    def agreeing(self, term: SearchTerm) -> list[Span]:
        """The term in its own class, or a synonym."""
        return [Span(*self._words[it].span()) for it in self._places(term) if self._agrees(term, it)] + self._other(
            term
        )

    def is_match(self) -> bool:
        return all(map(self.agreeing, self._phrase.terms))

    def highlights(self, only_agreeing: bool) -> list[Span]:
        found = [span for term in self._phrase.terms for span in self.agreeing(term)]
        if not only_agreeing:
            found += [Span(*self._words[it].span()) for term in self._phrase.terms for it in self._places(term)]
        return found

    def _places(self, term: SearchTerm) -> list[int]:
        key = self._phrase.language.key
        return [place for place, word in enumerate(self._words) if key(word[0]) in term.keys]

    def _agrees(self, term: SearchTerm, place: int) -> bool:
        if not self._tags or not term.word_class or self._is_verbatim:
            return True
        lemma, word_class = self._tags[place]
        if word_class != term.word_class:
            return False
        # Where a verb has dozens of forms, its stem is surer than the lemma that a tagger guesses.
        if word_class == VERB and self._phrase.language.verb_endings:
            return not self._phrase.language.are_other_verbs(term.lemma, lemma)
        return not _spellings(term.word, term.lemma).isdisjoint(_spellings(self._words[place][0], lemma))

    @cached_property
    def _is_verbatim(self) -> bool:
        """Several words in the very same order have the same classes, whatever the tagger made of the bare phrase."""
        wording = " ".join(fold(word[0]) for word in self._words)
        return len(self._phrase.terms) > 1 and f" {self._phrase.wording} " in f" {wording} "

    def _other(self, term: SearchTerm) -> list[Span]:
        """The phrase's own words, in another class, are no synonym of it."""
        if not term.concept or term.concept not in self._sentence.keys:
            return []
        text, own = self._sentence.text, self._phrase.language
        group = [it for it in self._phrase.terms if it.concept == term.concept]
        return [
            span
            for key, span in self._synonyms.mentions(text, own.code)
            if key == term.concept and any(it.keys.isdisjoint(own.keys(text[span.start : span.end])) for it in group)
        ]


def _spellings(word: str, lemma: str) -> set[str]:
    return {fold(word), fold(word).removesuffix("s"), lemma}
