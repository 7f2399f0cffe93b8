"""Parses a search phrase into terms. Punctuation is ignored, except for a leading minus, which excludes a word."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ontoextract.common.text import WORD, Span, fold
from ontoextract.errors import OntoextractError
from ontoextract.search.tagger import ADJECTIVE, FUNCTION_WORD, VERB, Tag, Tagger
from ontoextract.search.word_analysis import GRAMMARS, LanguageAnalyser, Synonyms, count_function_words

MAX_PHRASE_LENGTH = 400
_EXCLUDED_WORD = re.compile(r"(?<!\S)-([^\W_]\S*)")
_SURROGATE = re.compile(r"[\ud800-\udfff]")


class PhraseError(OntoextractError):
    """A phrase is too long, or has nothing to search for."""


@dataclass(frozen=True)
class SearchTerm:
    """A content word of a phrase."""

    span: Span
    word: str
    lemma: str
    word_class: str | None
    """None if any class matches."""
    keys: frozenset[str]
    """The index keys of the word's forms."""
    concept: str | None
    """The key of the concept whose other terms are synonyms of this one."""


class SearchPhrase(NamedTuple):
    """A phrase as parsed in one language."""

    language: LanguageAnalyser
    terms: tuple[SearchTerm, ...]
    excluded: tuple[str, ...]
    """For each excluded word, its keys, separated by spaces."""
    folded_text: str
    """The folded words from the first term to the last."""


def clean_phrase(text: str) -> str:
    """Return the phrase with its Unicode and white space normalised. Raise PhraseError if it cannot be searched for."""
    text = " ".join(unicodedata.normalize("NFC", _SURROGATE.sub(" ", text)).split())
    if not text:
        raise PhraseError("the phrase is empty: give a word to search for")
    if len(text) > MAX_PHRASE_LENGTH:
        raise PhraseError(f"the phrase has {len(text)} characters, and may have {MAX_PHRASE_LENGTH} at most")
    if not WORD.search(text):
        raise PhraseError("the phrase has no word: give a word to search for")
    if not WORD.search(_EXCLUDED_WORD.sub("", text)):
        raise PhraseError("the phrase only excludes words: give a word to search for")
    return text


def choose_languages(text: str, requested: str | None, available: Iterable[str]) -> list[str]:
    """Return the available languages in which to parse a phrase. Raise PhraseError if it has only function words.

    That is the requested language, or else every one that the phrase's function words do not rule out.
    """
    included = _EXCLUDED_WORD.sub("", text)
    # One word in capitals may be an acronym, but a whole phrase in capitals is ordinary text.
    counts = count_function_words(included.lower() if included.isupper() and " " in included else included)
    best_count = counts.get(requested, 0) if requested else max(counts.values())
    if best_count == len(WORD.findall(included)):
        raise PhraseError(f"'{text}' has only function words: add a noun, a verb, an adjective, an adverb or a number")
    if requested:
        return [code for code in available if code == requested]
    return [code for code in available if code not in GRAMMARS or counts[code] == best_count]


def parse_phrase(
    text: str, language: LanguageAnalyser, tagger: Tagger | None, synonyms: Synonyms | None
) -> SearchPhrase:
    """Parse a phrase that `clean_phrase` has accepted."""
    excluded = tuple(" ".join(language.keys(word)) for word in _EXCLUDED_WORD.findall(text))
    text = " ".join(_EXCLUDED_WORD.sub("", text).split())
    mentions = list(synonyms.mentions(text, language.code)) if synonyms else []
    terms = tuple(_make_term(word, tag, language, mentions) for word, tag in _content_words(text, language, tagger))
    folded_text = " ".join(WORD.findall(fold(text[terms[0].span.start : terms[-1].span.end])))
    return SearchPhrase(language, terms, excluded, folded_text)


def _content_words(text: str, language: LanguageAnalyser, tagger: Tagger | None) -> list[tuple[re.Match[str], Tag]]:
    """Return the words to search for, with their tags. There is always at least one."""
    words = list(WORD.finditer(text))
    if tagger and len(words) > 1:  # A single word has no context from which to tell its class.
        tagged = zip(words, next(tagger.tag([text])), strict=True)
        content = [
            (word, tag)
            for word, tag in tagged
            if tag.word_class != FUNCTION_WORD and word[0].lower() not in language.function_words
        ]
        if content:
            return content
    unlisted = [word for word in words if word[0].lower() not in language.function_words]
    return [(word, Tag(fold(word[0]), None)) for word in unlisted or words]


def _make_term(
    match: re.Match[str], tag: Tag, language: LanguageAnalyser, mentions: Sequence[tuple[str, Span]]
) -> SearchTerm:
    word, span = match[0], Span(*match.span())
    keys = {language.key(word), language.regular_key(word), language.key(tag.lemma)}
    if tag.word_class == VERB:
        keys |= language.verb_keys({fold(word), tag.lemma})
    if tag.word_class == ADJECTIVE:
        keys |= language.adjective_keys(tag.lemma)
    concept = next((key for key, mention in mentions if mention.contains(span)), None)
    return SearchTerm(span, word, tag.lemma, tag.word_class, frozenset(keys), concept)


def fts_expression(phrase: SearchPhrase, needs_all: bool) -> str:
    """Return an FTS5 expression for the sentences that have all of the phrase's terms, or any of them.

    Keys hold only letters and digits, so nothing that the user typed can act as syntax.
    """
    clauses = [fts_any_of([*term.keys, term.concept] if term.concept else term.keys) for term in phrase.terms]
    operator = " AND " if needs_all else " OR "
    expression = f"({operator.join(dict.fromkeys(clauses))})"
    if phrase.excluded:
        return f"({expression} NOT {fts_any_of(phrase.excluded)})"
    return expression


def fts_any_of(keys: Iterable[str]) -> str:
    return "(" + " OR ".join(f'"{key}"' for key in sorted(keys)) + ")"
