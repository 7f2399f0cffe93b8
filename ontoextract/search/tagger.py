"""Lemmas and word classes, from spaCy where it and its models are installed."""

import os
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from ontoextract.common.extras import install_command, python_command
from ontoextract.common.text import WORD, fold
from ontoextract.errors import OntoextractError
from ontoextract.search.word_analysis import LanguageAnalyser, language

NOUN, VERB, ADJECTIVE, FUNCTION_WORD = "noun", "verb", "adjective", "function word"
MODELS_VARIABLE = "ONTOEXTRACT_MODELS"
_CLASSES = {"NOUN": NOUN, "PROPN": NOUN, "VERB": VERB, "ADJ": ADJECTIVE, "ADV": "adverb", "NUM": "number"}
_CLASSES |= dict.fromkeys(("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ"), FUNCTION_WORD)
_UNUSED = ("parser", "ner", "senter")
_SHORT_PHRASE = 3


class Tag(NamedTuple):
    lemma: str
    """Folded."""
    word_class: str | None


class Tagger:
    def __init__(self, own: LanguageAnalyser, model: str | Path) -> None:
        import spacy  # slow to import

        self._language = own
        try:
            self._pipeline = spacy.load(model, exclude=_UNUSED)
        except (OSError, ValueError) as error:
            raise OntoextractError(f"the model {own.model} cannot be loaded: install it again") from error
        self.name = f"{own.model} {self._pipeline.meta['version']}"

    def tag(self, texts: Iterable[str]) -> Iterator[list[Tag]]:
        """One tag for each `WORD` of each text."""
        # Capitals throughout make every word look like a name.
        for tokens in self._pipeline.pipe(_in_lower_case(text) if text.isupper() else text for text in texts):
            words = list(WORD.finditer(tokens.text))
            owners = [tokens.char_span(*word.span(), alignment_mode="expand") for word in words]
            forms = [word[0] for word in words]
            yield [self._tag(forms, place, owner[0] if owner else None) for place, owner in enumerate(owners)]

    def _tag(self, forms: list[str], place: int, token: Any) -> Tag:
        form = forms[place]
        if token is None:
            return Tag(fold(form), None)
        guess = _CLASSES.get(token.pos_)
        lemma = token.lemma_.partition(" ")[0] if token.text == form and token.lemma_ else form
        is_finite = not {"Part", "Ger"} & set(token.morph.get("VerbForm", []))
        shown = class_shown(self._language, forms, place)
        is_last = place == len(forms) - 1
        if shown == VERB and (guess in (NOUN, None) or (is_last and guess != FUNCTION_WORD)):
            return Tag(fold(lemma), VERB)
        if shown == NOUN and guess != NOUN and ((guess == VERB and is_finite) or (is_last and place == 1)):
            return Tag(fold(form), guess if form.isdigit() else NOUN)
        return Tag(fold(lemma), guess)


def class_shown(own: LanguageAnalyser, forms: list[str], place: int) -> str | None:
    """The class that the function word before a word calls for. Taggers miss it in short texts, and for rare forms."""
    before = [form.lower() for form in forms[max(place - 2, 0) : place]]
    if not before or forms[place].lower() in own.function_words:
        return None
    may_be_verb = forms[place].islower()
    for count in (1, 2) if before[-1] in own.between_subject_and_verb else (1,):
        subject = before[-count] if count <= len(before) else None
        opens = place == count and subject in own.opens_verb_phrase and (count == 1 or len(forms) <= _SHORT_PHRASE)
        if may_be_verb and (subject in own.before_verb or opens):
            return VERB
    return NOUN if before[-1] in own.before_noun or (place == 1 and before[-1] in own.opens_noun_phrase) else None


def _in_lower_case(text: str) -> str:
    return text.lower() if len(text.lower()) == len(text) else text


def tagger(code: str) -> Tagger | None:
    return _tagger(code, os.environ.get(MODELS_VARIABLE))


@cache
def _tagger(code: str, folder: str | None) -> Tagger | None:
    own = language(code)
    if not own.model or not find_spec("spacy"):
        return None
    configurations = sorted(Path(folder).expanduser().rglob("config.cfg")) if folder else []
    if found := [it.parent for it in configurations if it.parent.name.startswith(own.model)]:
        return Tagger(own, found[-1])
    return Tagger(own, own.model) if find_spec(own.model) else None


def without_tagger(code: str) -> str:
    """What to tell the user."""
    if not (model := language(code).model):
        return f"Text in '{code}' was searched by stems, without word classes: there is no tagger for it."
    needs, commands = "a model", python_command("spacy", "download", model)
    if not find_spec("spacy"):
        needs, commands = "the extra 'search' and a model", f"{install_command('search')} && {commands}"
    return f"Text in '{code}' was searched by stems, without word classes. They need {needs}: {commands}"
