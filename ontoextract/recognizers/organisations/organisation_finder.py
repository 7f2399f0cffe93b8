"""The recognizers for proper names and for organisations, with the traits that tell how likely a name is one."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ontoextract.common.text import Span, letters
from ontoextract.page.model import Page
from ontoextract.recognizers.organisations.name_runs import Name, NameRuns
from ontoextract.recognizers.scene import Arguments, Datum, Scene
from ontoextract.recognizers.signatures import Signature

_MAX_SHORT_WORDS = 3
_MAX_INITIALS = 7
_NAME_ARGUMENTS = {
    "legalForm": "A concept for what closes a firm's name. Its terms count as written, or in capitals.",
    "head": 'Words that say what kind of body it is, such as "Council".',
    "trade": 'Words that are frequent in the names of firms, such as "Motors".',
    "lead": 'Other words that are joined to what follows their preposition, such as "Friends".',
    "preposition": "A concept for what joins a head word to its complement.",
    "conjunction": "A concept for what may be inside one name, or between two.",
    "particle": "A concept for what always joins capitalised words.",
    "abbreviation": "A concept for the words whose full stop ends no name.",
    "hyphenEnding": 'A concept for what is no part of a name after a hyphen, such as "based".',
    "stop": "What is never in a name.",
    "opener": "Words that are left out where they open a sentence.",
    "person": "People's names, which are joined to no other name.",
    "place": "The names of places.",
    "placeWord": 'Words that show a name to be a place\'s, such as "Street".',
}
_NAME_TRAITS = {
    "oneWord": "It has one capitalised word.",
    "initials": "It is one short word in capitals.",
    "opensSentence": "It is one word that opens a sentence.",
    "ordinaryWords": "The share of its words that the page has in lower case too.",
    "conjunction": "It has a conjunction inside.",
    "possessive": "A possessive ending follows it.",
    "personLike": "It is shaped like a person's name.",
    "placeLike": "It names a place, or has a `placeWord`.",
}


@Signature(
    "Runs of capitalised words with their inner particles, whatever they name.",
    optional=_NAME_ARGUMENTS,
    traits={**_NAME_TRAITS, "organisationLike": "It has a legal form or a head word."},
)
def find_proper_names(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    runs = NameRuns(scene, arguments)
    for name in runs.names(joins_any_preposition=True):
        if not _is_common_noun(runs, name):
            traits = _traits(scene.page, runs, name) | {"organisationLike": runs.is_marked(name)}
            yield Datum(name.start, name.end, {"value": scene.page[name]}, traits)


@Signature(
    "Names that may be an organisation's. A short mention has the full name as its value.",
    optional={
        **_NAME_ARGUMENTS,
        "except": "Names that are left out, unless they have a legal form or a head word.",
    },
    traits={
        **_NAME_TRAITS,
        "legalForm": "The full name has a legal form.",
        "headWord": "The full name has a head word.",
        "tradeWord": "The full name has a `trade` word.",
        "unmarked": "The full name has none of those three.",
        "shortMention": "It is the first words, the initials or the head word of a name in the page.",
        "shortenedElsewhere": "The page has a short mention of it.",
        "namedAgain": "The page mentions it more than once.",
    },
)
def find_organisations(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    page, runs = scene.page, NameRuns(scene, arguments)
    names = [
        name
        for name in runs.names(joins_any_preposition=False)
        if runs.is_marked(name) or not runs.is_all("except", name)
    ]
    full_names = _FullNames(page, runs, names)
    resolved = [(name, full_names.of(name)) for name in names]
    mentions = Counter(page[full] for _, full in resolved)
    shortened = {page[full] for name, full in resolved if full is not name}
    surnames = {page[name.words[-1]] for name in names if runs.is_all("person", name) and not runs.is_marked(name)}
    for name, full in resolved:
        if _is_common_noun(runs, full) or (len(full.words) == 1 and runs.is_all("trade", full)):
            continue
        is_marked = runs.is_marked(full) or runs.has("trade", full)
        traits = _traits(page, runs, name) | {
            "legalForm": full.has_legal_form,
            "headWord": runs.has("head", full),
            "tradeWord": runs.has("trade", full),
            "unmarked": not is_marked,
            "shortMention": full is not name,
            "shortenedElsewhere": page[full] in shortened,
            "namedAgain": mentions[page[full]] > 1,
            "personLike": not is_marked and (runs.is_all("person", name) or page[name] in surnames),
        }
        yield Datum(name.start, name.end, {"value": page[full]}, traits)


def _is_common_noun(runs: NameRuns, name: Name) -> bool:
    """Return whether the name is only a word such as "Council"."""
    is_generic = runs.is_all("head", name) or runs.is_all("lead", name)
    return is_generic and len(name.words) == 1 and not name.has_legal_form


def _traits(page: Page, runs: NameRuns, name: Name) -> dict[str, float]:
    words = [page[word] for word in name.words]
    return {
        "oneWord": len(words) == 1,
        "initials": len(words) == 1 and words[0].isupper() and len(letters(words[0])) <= _MAX_INITIALS,
        "opensSentence": name.opens_sentence and len(words) == 1,
        "ordinaryWords": sum(word.lower() in runs.in_lower_case for word in words) / len(words),
        "conjunction": name.has_conjunction,
        "possessive": page.folded.startswith("'s", name.end),
        "personLike": runs.is_all("person", name),
        "placeLike": runs.is_all("place", name) or runs.has("placeWord", name),
    }


class _FullNames:
    """Finds the name that a short mention stands for: by its first words, its initials or its head word."""

    def __init__(self, page: Page, runs: NameRuns, names: list[Name]) -> None:
        self._page = page
        self._runs = runs
        self._by_short_form: dict[str, dict[str, Name]] = defaultdict(dict)
        for name in names:
            is_other = runs.is_all("person", name) or runs.is_all("place", name) or runs.is_in_heading(name)
            if runs.is_marked(name) or not is_other:
                for form in self._short_forms(name):
                    self._by_short_form[form].setdefault(page[name], name)

    def _short_forms(self, name: Name) -> Iterator[str]:
        page, runs, words = self._page, self._runs, name.words
        if name.has_legal_form:
            yield page.text[name.start : words[-1].end]
        if len(words) == 1:
            return
        if len(words) > 2 or runs.is_marked(name):
            yield "".join(page.text[word.start] for word in words)
            yield "".join(word[0] for word in page[name].split()).upper()
        yield from (page[word] for word in words if runs.is_all("head", word))
        if runs.is_marked(name) or runs.has("trade", name):
            for last in words[:-1][:_MAX_SHORT_WORDS]:
                start = Span(name.start, last.end)
                if not runs.has("head", start) and not runs.is_all("place", start):
                    yield page[start]

    def of(self, name: Name) -> Name:
        """Return the full name that was last introduced before this one, or else the first, or else the name."""
        written = self._page[name]
        options = list(self._by_short_form.get(written.replace(".", "") if written.isupper() else written, {}).values())
        earlier = [option for option in options if option.start < name.start]
        if not earlier and (not options or _is_common_noun(self._runs, name)):
            return name
        full = earlier[-1] if earlier else options[0]
        return self.of(full) if len(self._page[full]) > len(written) else name
