"""A search phrase, read in one language. Its punctuation means nothing, but for the minus that starts a word."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ontoextract.common.text import WORD, Span, fold
from ontoextract.errors import OntoextractError
from ontoextract.search.synonyms import Synonyms
from ontoextract.search.tagger import ADJECTIVE, FUNCTION_WORD, VERB, Tag, Tagger
from ontoextract.search.word_analysis import GRAMMARS, LanguageAnalyser, function_words_in

LONGEST_PHRASE = 400
_EXCLUDED = re.compile(r"(?<!\S)-([^\W_]\S*)")
_SURROGATE = re.compile(r"[\ud800-\udfff]")


class PhraseError(OntoextractError):
    """There is nothing in a phrase to search for."""


@dataclass(frozen=True)
class SearchTerm:
    """A content word."""

    span: Span
    word: str
    lemma: str
    word_class: str | None
    """None where any will do."""
    keys: frozenset[str]
    concept: str | None
    """The key of the concept whose other terms may stand for it."""


class SearchPhrase(NamedTuple):
    language: LanguageAnalyser
    terms: tuple[SearchTerm, ...]
    excluded: tuple[str, ...]
    """The keys of each excluded word, parted by spaces."""
    wording: str
    """Its folded words from the first term to the last."""


def clean_phrase(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", _SURROGATE.sub(" ", text)).split())
    if len(text) > LONGEST_PHRASE:
        raise PhraseError(f"the phrase has {len(text)} characters, and may have {LONGEST_PHRASE}")
    if not WORD.search(_EXCLUDED.sub("", text)):
        cause = "only excludes words" if WORD.search(text) else "has no word" if text else "is empty"
        raise PhraseError(f"the phrase {cause}: give a word to search for")
    return text


def languages_of(text: str, given: str | None, present: Iterable[str]) -> list[str]:
    """Those in which to read a phrase: all that the pages have, but for those that its function words speak against."""
    wanted = _EXCLUDED.sub("", text)
    counts = function_words_in(wanted.lower() if wanted.isupper() and " " in wanted else wanted)
    most = counts.get(given, 0) if given else max(counts.values())
    if most == len(WORD.findall(wanted)):
        raise PhraseError(f"'{text}' has only function words: add a noun, a verb, an adjective, an adverb or a number")
    return [code for code in present if (code == given if given else code not in GRAMMARS or counts[code] == most)]


def read_phrase(text: str, own: LanguageAnalyser, tagger: Tagger | None, synonyms: Synonyms | None) -> SearchPhrase:
    excluded = tuple(" ".join(own.keys(word)) for word in _EXCLUDED.findall(text))
    text = " ".join(_EXCLUDED.sub("", text).split())
    words = list(WORD.finditer(text))
    # A word on its own shows no class.
    tags = next(tagger.tag([text])) if tagger and len(words) > 1 else [Tag(fold(word[0]), None) for word in words]
    unlisted = [pair for pair in zip(words, tags, strict=True) if pair[0][0].lower() not in own.function_words]
    content = [(word, tag) for word, tag in unlisted if tag.word_class != FUNCTION_WORD]
    content = content or [(word, Tag(fold(word[0]), None)) for word, _ in unlisted or zip(words, tags, strict=True)]
    mentions = list(synonyms.mentions(text, own.code)) if synonyms else []
    terms = tuple(_term(Span(*word.span()), word[0], tag, own, mentions) for word, tag in content)
    wording = " ".join(WORD.findall(fold(text[terms[0].span.start : terms[-1].span.end])))
    return SearchPhrase(own, terms, excluded, wording)


def _term(span: Span, word: str, tag: Tag, own: LanguageAnalyser, mentions: Sequence[tuple[str, Span]]) -> SearchTerm:
    keys = {own.key(word), own.regular_key(word), own.key(tag.lemma)}
    if tag.word_class == VERB:
        keys |= own.verb_keys({fold(word), tag.lemma})
    if tag.word_class == ADJECTIVE:
        keys |= own.adjective_keys(tag.lemma)
    concept = next((key for key, mention in mentions if mention.contains(span)), None)
    return SearchTerm(span, word, tag.lemma, tag.word_class, frozenset(keys), concept)


def expression(phrase: SearchPhrase, needs_all: bool) -> str:
    """For FTS5. Keys hold only letters and digits, so nothing that the user typed is syntax."""
    each = [any_of([*term.keys, *filter(None, [term.concept])]) for term in phrase.terms]
    wanted = f"({(' AND ' if needs_all else ' OR ').join(dict.fromkeys(each))})"
    return f"({wanted} NOT {any_of(phrase.excluded)})" if phrase.excluded else wanted


def any_of(keys: Iterable[str]) -> str:
    return "(" + " OR ".join(f'"{key}"' for key in sorted(keys)) + ")"
