"""What search knows of a language without a tagger: its stems, and the small words that show a word's class."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

import Stemmer
from pyoxigraph import Literal

from ontoextract.common.text import WORD, fold
from ontoextract.errors import OntoextractError
from ontoextract.rdf.namespaces import Namespace
from ontoextract.rdf.turtle import Triples

GRAMMARS = {path.stem: path for path in sorted(Path(__file__).with_name("words").glob("??.ttl"))}
_GRAMMAR = Namespace("https://w3id.org/ontoextract/grammar#")
_KEYS_AT_HAND = 200_000
_SHORTEST_ROOT = 2


class LanguageAnalyser:
    """One without a file in `words/` has only its stems."""

    def __init__(self, code: str) -> None:
        self.code = code
        triples = Triples([GRAMMARS[code]] if code in GRAMMARS else [])

        def lists(name: str) -> list[list[str]]:
            values = triples.objects(_GRAMMAR[code], _GRAMMAR[name])
            return [value.value.split() for value in values if isinstance(value, Literal)]

        def words(name: str) -> frozenset[str]:
            return frozenset(word for listed in lists(name) for word in listed)

        self.model = next(iter(words("model")), None)
        self.function_words = words("functionWords") | set(map(fold, words("functionWords")))
        self.before_noun, self.opens_noun_phrase = words("beforeNoun"), words("opensNounPhrase")
        self.before_verb, self.opens_verb_phrase = words("beforeVerb"), words("opensVerbPhrase")
        self.between_subject_and_verb = words("betweenSubjectAndVerb")
        self.verb_endings = words("verbEndings")
        self._infinitive_endings, self._adjective_endings = words("infinitiveEndings"), words("adjectiveEndings")
        self._respellings = sorted(lists("respelling"), key=lambda pair: -len(pair[0]))
        self._lemmas = {fold(form): forms[0] for forms in lists("irregular") for form in forms}
        try:
            self._stemmer = Stemmer.Stemmer(code)
        except (KeyError, UnicodeError):
            self._stemmer = None
        self.key = lru_cache(_KEYS_AT_HAND)(self._key)

    def _key(self, word: str) -> str:
        """What the forms of a word share in the index. It starts with the language, so that languages stay apart."""
        return self.regular_key(self._lemmas.get(fold(word), word))

    def regular_key(self, word: str) -> str:
        word = fold(word)
        for ending, spelling in self._respellings:
            if word.endswith(ending) and len(word) - len(ending) >= _SHORTEST_ROOT:
                word = word.removesuffix(ending) + spelling
                break
        return self.code + fold(self._stemmer.stemWord(word) if self._stemmer else word)

    def keys(self, text: str) -> list[str]:
        return [self.key(word) for word in WORD.findall(text)]

    def verb_keys(self, forms: Iterable[str]) -> set[str]:
        """The keys of a regular verb's other forms."""
        roots = {it.removesuffix(end) for it in forms for end in self.verb_endings if it.endswith(end)}
        long_enough = (root for root in roots if len(root) > _SHORTEST_ROOT)
        return {self.regular_key(root + ending) for root in long_enough for ending in self.verb_endings}

    def adjective_keys(self, lemma: str) -> set[str]:
        """The keys of its degrees, which the stemmer leaves alone."""
        return {self.regular_key(lemma.removesuffix(ending[0]) + ending) for ending in self._adjective_endings}

    def are_other_verbs(self, lemma: str, other: str) -> bool:
        """Whether they are infinitives that share a root but not a conjugation, as "contar" and "conter" do."""
        roots = [it.removesuffix(end) for it in (lemma, other) for end in self._infinitive_endings if it.endswith(end)]
        return lemma != other and len(roots) == 2 and roots[0] == roots[1]


@cache
def language(code: str) -> LanguageAnalyser:
    return LanguageAnalyser(code)


def parse_language_code(given: str) -> str:
    """From a tag such as pt-BR."""
    if not (found := re.fullmatch(r"([a-z]{2})(?:[-_]\w+)?", given.lower(), re.ASCII)):
        raise OntoextractError(f"a language is given by its code of two letters, such as {' or '.join(GRAMMARS)}")
    return found[1]


def function_words_in(text: str) -> dict[str, int]:
    """How many the text has of each language's. A word in capitals may be an acronym, and does not count."""
    found = [word.lower() for word in WORD.findall(text) if len(word) == 1 or not word.isupper()]
    return {code: sum(map(language(code).function_words.__contains__, found)) for code in GRAMMARS}
