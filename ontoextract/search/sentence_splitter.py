"""A page's running text, as the sentences that are searched."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from ontoextract.claims.masking import MASK, mask_pieces
from ontoextract.common.sentences import Abbreviations, sentence_end
from ontoextract.common.text import Span
from ontoextract.domain.extractors.concepts import LINGUA_FRANCA, Lexicon
from ontoextract.page.model import Block, Page, Region, Role, Sentences
from ontoextract.search.synonyms import Synonyms
from ontoextract.search.word_analysis import GRAMMARS, function_words_in, language

LONGEST_PASSAGE = 800
_LONGEST_ADDRESS = 300
_LEAD_OF_OTHER_LANGUAGE = 2
_CODE = re.compile("[a-z]{2}")
_POSSIBLE_END = sentence_end(
    ".!?…", abbreviations=Abbreviations.NONE, enclosed=".!?…", nested=True, needs_capital=False
)
_FIRST_WORD = re.compile(r'["“(]?([^\W\d_]+)(\.?)')


@dataclass(frozen=True, slots=True)
class IndexedSentence:
    text: str
    """With mail addresses masked, so that none can be shown or searched for."""
    start: int
    end: int
    language: str
    keys: str
    """Of its words and of the concepts that it mentions, parted by spaces."""
    context: str
    """The keys of its heading and of its neighbours in the paragraph."""


def cut(page: Page, lexicon: Lexicon, synonyms: Synonyms) -> Iterator[IndexedSentence]:
    """Without menus, footers, embedded markup, a mail's headers, and repeats."""
    main, sentences, seen = _main_language(page, lexicon), Sentences(page), set[str]()
    headings: dict[int | None, str] = {}
    for number, block in enumerate(page.blocks):
        if not _is_running_text(block, page):
            continue
        spans = list(_spans(page, block, sentences, main))
        texts = [_masked(page, span) for span in spans]
        codes = [_language_of(text, main) for text in texts]
        keys = [_keys(text, code, synonyms) for text, code in zip(texts, codes, strict=True)]
        if block.role is Role.HEADING:
            headings[number] = " ".join(keys)
        for place, (span, text) in enumerate(zip(spans, texts, strict=True)):
            if keys[place] and text not in seen:
                seen.add(text)
                near = [headings.get(block.heading, ""), *keys[max(place - 1, 0) : place], *keys[place + 1 : place + 2]]
                context = " ".join(dict.fromkeys(" ".join(near).split()))
                yield IndexedSentence(text, span.start, span.end, codes[place], keys[place], context)


def _is_running_text(block: Block, page: Page) -> bool:
    is_header = block.role is Role.HEADER or (block.role is Role.TITLE and page.is_mail)
    return block.region is Region.MAIN and block.role is not Role.MARKUP and not is_header


def _keys(text: str, code: str, synonyms: Synonyms) -> str:
    text = text.replace(MASK, " ")
    return " ".join([*language(code).keys(text), *(key for key, _ in synonyms.mentions(text, code))])


def _spans(page: Page, block: Block, sentences: Sentences, code: str) -> Iterator[Span]:
    """Extraction would rather join two sentences than part one. Here a question, or a function word, starts another."""
    starts, start = set[int](), block.start
    while start < block.end:
        starts.add(start)
        start = max(sentences.around(Span(start, start + 1)).end, start) + 1
    for end in _POSSIBLE_END.finditer(page.text, block.start, block.end):
        if not (first_word := _FIRST_WORD.match(page.text, end.end(), block.end)):
            continue
        mark, (word, is_initial) = end[0][0], first_word.groups()
        if word[0].isupper() and not is_initial and (mark != "." or word.lower() in language(code).function_words):
            starts.add(end.end())
    for start, following in pairwise([*sorted(starts), block.end + 1]):
        while following - 1 - start > LONGEST_PASSAGE:
            gap = page.text.rfind(" ", start + LONGEST_PASSAGE // 2, start + LONGEST_PASSAGE)
            yield Span(start, gap if gap > 0 else start + LONGEST_PASSAGE)
            start = gap + 1 if gap > 0 else start + LONGEST_PASSAGE
        yield Span(start, following - 1)


def _masked(page: Page, span: Span) -> str:
    """A sentence is masked within its surroundings, so that no half of an address shows."""
    first = max(span.start - _LONGEST_ADDRESS, page.block_at(span.start).start)
    last = min(span.end + _LONGEST_ADDRESS, page.block_at(span.start).end)
    return mask_pieces(page.text[first:last], (span.start - first, span.end - first))[1].replace("\t", " ")


def _main_language(page: Page, lexicon: Lexicon) -> str:
    main = lexicon.languages_of(page.text, page.language)[0]
    if main not in GRAMMARS:
        return main if _CODE.fullmatch(main) else LINGUA_FRANCA
    counts = function_words_in(page.text)
    return max(counts, key=lambda code: (counts[code], code == main))


def _language_of(text: str, main: str) -> str:
    """A page may give an abstract, or all of itself, in a second language."""
    if main not in GRAMMARS:
        return main
    counts = function_words_in(text)
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] >= 2 * counts[main] + _LEAD_OF_OTHER_LANGUAGE else main
