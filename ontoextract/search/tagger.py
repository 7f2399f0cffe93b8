"""Tags words with their lemma and word class, if spaCy and the language's model are installed."""

import os
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from ontoextract.common.extras import install_command, python_command
from ontoextract.common.text import WORD, fold
from ontoextract.errors import OntoextractError
from ontoextract.search.word_analysis import LanguageAnalyser, analyser_for

NOUN, VERB, ADJECTIVE, FUNCTION_WORD = "noun", "verb", "adjective", "function word"
MODELS_VARIABLE = "ONTOEXTRACT_MODELS"
_WORD_CLASSES = {"NOUN": NOUN, "PROPN": NOUN, "VERB": VERB, "ADJ": ADJECTIVE, "ADV": "adverb", "NUM": "number"}
_WORD_CLASSES |= dict.fromkeys(("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ"), FUNCTION_WORD)
_UNUSED_COMPONENTS = ("parser", "ner", "senter")
_MAX_SHORT_PHRASE_WORDS = 3


class Tag(NamedTuple):
    """A word's folded lemma, and its word class if that is known."""

    lemma: str
    word_class: str | None


class Tagger:
    """A spaCy pipeline whose word classes are corrected by the function words that precede each word."""

    def __init__(self, language: LanguageAnalyser, model: str | Path) -> None:
        import spacy  # Slow to import.

        self._language = language
        try:
            self._pipeline = spacy.load(model, exclude=_UNUSED_COMPONENTS)
        except (OSError, ValueError) as error:
            raise OntoextractError(f"the model {language.model} cannot be loaded: install it again") from error
        self.name = f"{language.model} {self._pipeline.meta['version']}"

    def tag(self, texts: Iterable[str]) -> Iterator[list[Tag]]:
        """Yield, for each text, one tag for each match of `WORD`."""
        for tokens in self._pipeline.pipe(map(_lower_if_all_capitals, texts)):
            words = list(WORD.finditer(tokens.text))
            forms = [word[0] for word in words]
            spans = [tokens.char_span(*word.span(), alignment_mode="expand") for word in words]
            yield [self._tag_word(forms, position, span[0] if span else None) for position, span in enumerate(spans)]

    def _tag_word(self, forms: list[str], position: int, token: Any) -> Tag:
        form = forms[position]
        if token is None:
            return Tag(fold(form), None)
        guessed = _WORD_CLASSES.get(token.pos_)
        lemma = token.lemma_.partition(" ")[0] if token.text == form and token.lemma_ else form
        implied = _implied_class(self._language, forms, position)
        is_last = position == len(forms) - 1
        if implied == VERB and (guessed in (NOUN, None) or (is_last and guessed != FUNCTION_WORD)):
            return Tag(fold(lemma), VERB)
        if implied == NOUN and guessed != NOUN:
            is_finite_verb = guessed == VERB and {"Part", "Ger"}.isdisjoint(token.morph.get("VerbForm", []))
            if is_finite_verb or (is_last and position == 1):
                return Tag(fold(form), guessed if form.isdigit() else NOUN)
        return Tag(fold(lemma), guessed)


def _implied_class(language: LanguageAnalyser, forms: list[str], position: int) -> str | None:
    """Return the class that the preceding function word implies. Taggers miss it in short texts, and for rare forms."""
    if position == 0 or forms[position].lower() in language.function_words:
        return None
    if forms[position].islower() and _follows_subject(language, forms, position):
        return VERB
    previous = forms[position - 1].lower()
    if previous in language.before_noun or (position == 1 and previous in language.opens_noun_phrase):
        return NOUN
    return None


def _follows_subject(language: LanguageAnalyser, forms: list[str], position: int) -> bool:
    """Tell whether a word that introduces a verb precedes this one, directly or across an adverb or a pronoun."""
    previous = forms[position - 1].lower()
    if previous in language.before_verb or (position == 1 and previous in language.opens_verb_phrase):
        return True
    if position == 1 or previous not in language.between_subject_and_verb:
        return False
    subject = forms[position - 2].lower()
    opens_short_phrase = position == 2 and len(forms) <= _MAX_SHORT_PHRASE_WORDS
    return subject in language.before_verb or (opens_short_phrase and subject in language.opens_verb_phrase)


def _lower_if_all_capitals(text: str) -> str:
    """In capitals, every word looks like a name. The text is left alone if lowering it would move its offsets."""
    if text.isupper() and len(text.lower()) == len(text):
        return text.lower()
    return text


def tagger_for(code: str) -> Tagger | None:
    """Return the language's tagger, or None if it is not installed. The first call takes seconds."""
    return _load_tagger(code, os.environ.get(MODELS_VARIABLE))


@cache
def _load_tagger(code: str, models_folder: str | None) -> Tagger | None:
    language = analyser_for(code)
    if not language.model or not find_spec("spacy"):
        return None
    if models_folder:
        folders = [config.parent for config in sorted(Path(models_folder).expanduser().rglob("config.cfg"))]
        if versions := [folder for folder in folders if folder.name.startswith(language.model)]:
            return Tagger(language, versions[-1])
    return Tagger(language, language.model) if find_spec(language.model) else None


def missing_tagger_note(code: str) -> str:
    """Return the message that tells the user how to install the language's tagger."""
    if not (model := analyser_for(code).model):
        return f"Text in '{code}' was searched by stems, without word classes: there is no tagger for it."
    needs, commands = "a model", python_command("spacy", "download", model)
    if not find_spec("spacy"):
        needs, commands = "the extra 'search' and a model", f"{install_command('search')} && {commands}"
    return f"Text in '{code}' was searched by stems, without word classes. They need {needs}: {commands}"
