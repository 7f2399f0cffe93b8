"""Splits a page's running text into the sentences that are indexed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from ontoextract.claims.masking import MASK, mask_pieces
from ontoextract.common.sentences import Abbreviations, sentence_end
from ontoextract.common.text import Span
from ontoextract.domain.extractors.concepts import LINGUA_FRANCA, Lexicon
from ontoextract.page.model import Block, Page, Region, Role, Sentences
from ontoextract.search.word_analysis import GRAMMARS, Synonyms, analyser_for, count_function_words

MAX_PASSAGE_LENGTH = 800
_MAX_MAIL_ADDRESS_LENGTH = 300
_MIN_OTHER_LANGUAGE_LEAD = 2
"""A sentence is in another language if it has this many more function words of it than twice those of the page's."""
_LANGUAGE_CODE = re.compile("[a-z]{2}")
_POSSIBLE_END = sentence_end(
    ".!?…", abbreviations=Abbreviations.NONE, enclosed=".!?…", nested=True, needs_capital=False
)
_FIRST_WORD = re.compile(r'["“(]?([^\W\d_]+)(\.?)')


@dataclass(frozen=True, slots=True)
class IndexedSentence:
    """A sentence, with its offsets in the page's text and its index keys."""

    text: str
    """With mail addresses masked, so that none can be shown or searched for."""
    start: int
    end: int
    language: str
    keys: str
    """The keys of its words and of the concepts that it mentions, separated by spaces."""
    context: str
    """The keys of its heading and of the neighbouring sentences in its paragraph."""

    @property
    def length(self) -> int:
        """The number of keys."""
        return self.keys.count(" ") + 1


def split_page(page: Page, lexicon: Lexicon, synonyms: Synonyms) -> Iterator[IndexedSentence]:
    """Yield the page's sentences, leaving out menus, footers, embedded markup, a mail's headers, and repeats."""
    page_language = _page_language(page, lexicon)
    sentences = Sentences(page)
    seen: set[str] = set()
    heading_keys: dict[int | None, str] = {}
    for block_number, block in enumerate(page.blocks):
        if not _is_running_text(block, page):
            continue
        spans = list(_sentence_spans(page, block, sentences, page_language))
        texts = [_masked_text(page, span) for span in spans]
        codes = [_sentence_language(text, page_language) for text in texts]
        keys = [_index_keys(text, code, synonyms) for text, code in zip(texts, codes, strict=True)]
        if block.role is Role.HEADING:
            heading_keys[block_number] = " ".join(keys)
        for position, (span, text) in enumerate(zip(spans, texts, strict=True)):
            if keys[position] and text not in seen:
                seen.add(text)
                context = _context_keys(heading_keys.get(block.heading, ""), keys, position)
                yield IndexedSentence(text, span.start, span.end, codes[position], keys[position], context)


def _is_running_text(block: Block, page: Page) -> bool:
    is_header = block.role is Role.HEADER or (block.role is Role.TITLE and page.is_mail)
    return block.region is Region.MAIN and block.role is not Role.MARKUP and not is_header


def _index_keys(text: str, code: str, synonyms: Synonyms) -> str:
    text = text.replace(MASK, " ")
    concept_keys = [key for key, _ in synonyms.mentions(text, code)]
    return " ".join(analyser_for(code).keys(text) + concept_keys)


def _context_keys(heading_keys: str, paragraph_keys: list[str], position: int) -> str:
    """Return the distinct keys of the heading, and of the sentences before and after the one at `position`."""
    before = paragraph_keys[max(position - 1, 0) : position]
    after = paragraph_keys[position + 1 : position + 2]
    return " ".join(dict.fromkeys(" ".join([heading_keys, *before, *after]).split()))


def _sentence_spans(page: Page, block: Block, sentences: Sentences, code: str) -> Iterator[Span]:
    """Yield the spans of a block's sentences. One that is too long is split, at a space if possible."""
    for start, next_start in pairwise([*_sentence_starts(page, block, sentences, code), block.end + 1]):
        end = next_start - 1
        while end - start > MAX_PASSAGE_LENGTH:
            limit = start + MAX_PASSAGE_LENGTH
            space = page.text.rfind(" ", start + MAX_PASSAGE_LENGTH // 2, limit)
            if space > 0:
                yield Span(start, space)
                start = space + 1
            else:
                yield Span(start, limit)
                start = limit
        yield Span(start, end)


def _sentence_starts(page: Page, block: Block, sentences: Sentences, code: str) -> list[int]:
    """Return the offsets at which a block's sentences start.

    Extraction would rather join two sentences than split one. Search adds more starts: at any capitalised word after
    "!", "?" or "…", and at a capitalised function word after a full stop.
    """
    starts = set()
    start = block.start
    while start < block.end:
        starts.add(start)
        start = max(sentences.around(Span(start, start + 1)).end, start) + 1
    function_words = analyser_for(code).function_words
    for end in _POSSIBLE_END.finditer(page.text, block.start, block.end):
        if first_word := _FIRST_WORD.match(page.text, end.end(), block.end):
            word, is_initial = first_word.groups()
            if word[0].isupper() and not is_initial and (end[0][0] != "." or word.lower() in function_words):
                starts.add(end.end())
    return sorted(starts)


def _masked_text(page: Page, span: Span) -> str:
    """Return a sentence with mail addresses masked. Its surroundings are masked with it, so no half address shows."""
    block = page.block_at(span.start)
    start = max(span.start - _MAX_MAIL_ADDRESS_LENGTH, block.start)
    end = min(span.end + _MAX_MAIL_ADDRESS_LENGTH, block.end)
    return mask_pieces(page.text[start:end], (span.start - start, span.end - start))[1].replace("\t", " ")


def _page_language(page: Page, lexicon: Lexicon) -> str:
    detected = lexicon.languages_of(page.text, page.language)[0]
    if detected not in GRAMMARS:
        return detected if _LANGUAGE_CODE.fullmatch(detected) else LINGUA_FRANCA
    counts = count_function_words(page.text)
    return max(counts, key=lambda code: (counts[code], code == detected))


def _sentence_language(text: str, page_language: str) -> str:
    """Return a sentence's language. A page may give an abstract, or all of its text, in a second language."""
    if page_language not in GRAMMARS:
        return page_language
    counts = count_function_words(text)
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] >= 2 * counts[page_language] + _MIN_OTHER_LANGUAGE_LEAD else page_language
