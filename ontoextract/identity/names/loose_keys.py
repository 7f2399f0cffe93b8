"""Keys under which a name meets its misspelt, shortened or padded forms. Each function takes a name's own piece."""

import re
from collections.abc import Iterable, Iterator

from ontoextract.common.text import letters, words
from ontoextract.identity.names.affiliation import Piece, Rank, initials_of, without_last_place
from ontoextract.identity.names.vocabulary import Terms, Vocabulary, deletions

MIN_INITIALS = 3
_MIN_MISSPELT_LENGTH = 7
"""Of a name's only distinctive word."""
_MIN_MISSPELT_LENGTH_IN_COMPANY = 5
"""Of a word beside another distinctive one."""
_MIN_BRAND_LETTERS = 4
_MIN_POPULATION_OF_CITY = 100_000
_MIN_POPULATION_OF_UNIVERSITY_TOWN = 30_000
_CAPITALS = re.compile(r"[A-Z]{2,6}")


def whole_words(_: Vocabulary, name: Piece) -> list[str]:
    return [_in_any_order(name.terms)]


def anagrams(vocabulary: Vocabulary, name: Piece) -> Iterator[str]:
    """Yield the name with the inner letters of a long word sorted, unless that word is a known place."""
    min_length = _MIN_MISSPELT_LENGTH + (not _has_several_distinctive(vocabulary, name))
    for term, others in _distinctive_words(vocabulary, name, min_length):
        if not vocabulary.is_place(term):
            yield _in_any_order((term[0] + "".join(sorted(term[1:-1])) + term[-1], *others))


def slips(vocabulary: Vocabulary, name: Piece) -> Iterator[str]:
    """Yield the name with a letter of a long word left out, or two exchanged. Two places are never one word."""
    is_in_company = _has_several_distinctive(vocabulary, name)
    min_length = _MIN_MISSPELT_LENGTH_IN_COMPANY if is_in_company else _MIN_MISSPELT_LENGTH
    for term, others in _distinctive_words(vocabulary, name, min_length):
        exchanged = (term[:at] + term[at + 1] + term[at] + term[at + 2 :] for at in range(1, len(term) - 1))
        is_known = vocabulary.is_place(term)
        for slip in (*deletions(term)[1:], *exchanged):
            if len(slip) >= min_length - is_in_company and not (is_known and vocabulary.is_place(slip)):
                yield _in_any_order((slip, *others))


def blanked_letters(vocabulary: Vocabulary, name: Piece) -> Iterator[str]:
    """Yield a name of several distinctive words with one inner letter blanked: "Jozef Stefan" meets "Josef Stefan"."""
    if _has_several_distinctive(vocabulary, name):
        for term, others in _distinctive_words(vocabulary, name, _MIN_MISSPELT_LENGTH_IN_COMPANY):
            if not vocabulary.is_place(term):
                yield from (_in_any_order((f"{term[:at]}?{term[at + 1 :]}", *others)) for at in range(1, len(term) - 1))


def brand(vocabulary: Vocabulary, name: Piece) -> list[str]:
    """Return the words that open a company's name, without common ones such as "Research Labs"."""
    if name.rank not in (Rank.PLAIN, Rank.UNIT):
        return []
    terms = name.terms
    while terms and terms[-1] in vocabulary.common:
        terms = terms[:-1]
    is_brand = len("".join(terms)) >= _MIN_BRAND_LETTERS and vocabulary.common.isdisjoint(terms)
    return [" ".join(terms)] if is_brand and not vocabulary.is_place(" ".join(terms)) else []


def words_in_order(_: Vocabulary, name: Piece) -> list[str]:
    return [" ".join(name.terms)] if name.rank >= Rank.BODY else []


def without_common_ending(vocabulary: Vocabulary, name: Piece) -> Iterator[str]:
    """Yield "Chalmers University" for "Chalmers University of Technology". A town may have both, so it gives none."""
    distinctive = [term for term in name.terms if term not in vocabulary.common]
    if distinctive and not any(
        _is_large_place(vocabulary, text, _MIN_POPULATION_OF_UNIVERSITY_TOWN)
        for text in (" ".join(distinctive), *distinctive)
    ):
        for end in range(len(name.terms) - 1, 1, -1):
            if name.terms[end] not in vocabulary.common:
                return
            yield " ".join(name.terms[:end])


def with_written_initials(vocabulary: Vocabulary, name: Piece) -> Iterator[str]:
    """Yield the initials that open or end a name, as in "JKU Linz", with the key of the rest."""
    tokens = re.split(r"[\s,-]+", name.text)
    for initials, rest in ((tokens[0], tokens[1:]), (tokens[-1], tokens[:-1])):
        if _CAPITALS.fullmatch(initials) and (terms := vocabulary.terms(" ".join(rest))):
            yield f"{letters(initials)} {vocabulary.key(terms)}"


def partly_abbreviated(vocabulary: Vocabulary, name: Piece) -> Iterator[str]:
    """Yield the name as `with_written_initials` would, if its first or its last words were initials."""
    tokens = [word for word in words(name.text) if word not in vocabulary.ignored]
    for cut in range(1, len(tokens)):
        for abbreviated, rest in ((tokens[:cut], tokens[cut:]), (tokens[cut:], tokens[:cut])):
            if len(abbreviated) > 1:
                initials = "".join(word[0] for word in abbreviated)
                yield f"{initials} {vocabulary.key(vocabulary.terms(' '.join(rest)))}"


def inner_names(vocabulary: Vocabulary, name: Piece) -> Iterator[str]:
    """Yield the keys of what may be a whole name before a second one, or after that of one of its units."""
    if name.rank < Rank.BODY:
        return
    parts = [
        vocabulary.terms(name.text[: match.start()])
        for match in vocabulary.conjunction.finditer(name.text)
        if not vocabulary.is_common(vocabulary.terms(name.text[match.end() :])[:1])
    ]
    top = next((index for index, term in enumerate(name.terms) if term in vocabulary.top), 0)
    unit = next((index for index, term in enumerate(name.terms[:top]) if (term,) in vocabulary.units), top)
    parts += (name.terms[start:] for start in range(unit + 2, top + 1))
    yield from (vocabulary.key(terms) for terms in parts if len(terms) > 1 and not vocabulary.is_common(terms))


def own_keys(vocabulary: Vocabulary, name: Piece) -> Iterable[str]:
    """Return no keys for "Department of Physics", which is a name only with all the rest."""
    if name.rank < Rank.TOP and vocabulary.is_common(name.terms):
        return ()
    return *vocabulary.keys(name.terms), letters(name.text)


def without_town(vocabulary: Vocabulary, name: Piece) -> Iterator[str]:
    """Yield the key of "Radboud University" for "Radboud University Nijmegen"."""
    for text, _ in without_last_place(vocabulary, name.text):
        terms = vocabulary.terms(text)
        distinctive = " ".join(term for term in terms if term not in vocabulary.common)
        key = vocabulary.key(terms)
        if distinctive and not _is_large_place(vocabulary, distinctive) and key not in vocabulary.systems:
            yield key


def completed_names(vocabulary: Vocabulary, name: Piece) -> list[str]:
    """Return the keys of "Stanford University" and the like for "Stanford". A large city means no university."""
    if name.rank not in (Rank.PLAIN, Rank.ADDRESS) or _is_large_place(vocabulary, name.text):
        return []
    return [vocabulary.key((*name.terms, word)) for word in sorted(vocabulary.top | vocabulary.bodies)]


def computed_initials(vocabulary: Vocabulary, name: Piece) -> list[str]:
    capitals = letters("".join(word[0] for word in name.text.split() if word[0].isupper()))  # "Los" is an article.
    forms = dict.fromkeys((initials_of(vocabulary, name.text), capitals))
    return [initials for initials in forms if name.rank != Rank.ADDRESS and len(initials) >= MIN_INITIALS]


def _is_large_place(vocabulary: Vocabulary, text: str, min_population: int = _MIN_POPULATION_OF_CITY) -> bool:
    """Return whether the text names a country, a region, or a town of this size."""
    place = vocabulary.place(text)
    return bool(place.country or place.regions or any(town.population >= min_population for town in place.towns))


def _in_any_order(terms: Terms) -> str:
    return " ".join(sorted(terms))


def _has_several_distinctive(vocabulary: Vocabulary, name: Piece) -> bool:
    return len(set(name.terms) - vocabulary.common) > 1


def _distinctive_words(vocabulary: Vocabulary, name: Piece, min_length: int) -> Iterator[tuple[str, Terms]]:
    """Yield each long, distinctive word of a name of several words, with the others."""
    terms = name.terms
    for position, term in enumerate(terms if len(terms) > 1 else ()):
        if len(term) >= min_length and term not in vocabulary.common:
            yield term, (*terms[:position], *terms[position + 1 :])
