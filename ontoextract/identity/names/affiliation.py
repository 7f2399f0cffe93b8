"""Find the organisation in an affiliation, among its departments, its initials and its address."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from ontoextract.common.text import letters, words
from ontoextract.identity.names.vocabulary import Terms, Vocabulary

_SEPARATOR = re.compile(r"[,;:()\[\]|/@#\t]|\s[-–—]+|[-–—]+\s|--")
_DASH_AT_INITIALS = re.compile(r"(?<=[A-Z]{2})[-–](?=[A-Z]{3})|(?<=[a-z])[-–](?=[A-Z]{3,}\b)")
_INITIALS = re.compile(r"(?=(?:.*[A-Z]){2})[^\W_][\w.&]{1,11}")
_SHORT_FORM = re.compile(r"[A-Z]{2,6}\W{1,2}\w{2,5}")
_MAX_PLACE_WORDS = 4
_MAX_TOWN_LIKE_INITIALS = 4
"""Capitals of this length are initials, even if some village has that name."""
_MAX_CACHED_TEXTS = 100_000


class Rank(IntEnum):
    """How likely a piece is to name the whole organisation."""

    ADDRESS = 0
    UNIT = 1
    PLAIN = 2
    BODY = 3
    TOP = 4


@dataclass(frozen=True)
class Piece:
    """A stretch of an affiliation between two separators."""

    text: str
    terms: Terms
    rank: Rank

    @property
    def is_initials(self) -> bool:
        return bool(_INITIALS.fullmatch(self.text))

    @property
    def is_short_form(self) -> bool:
        """Whether it is one word, or initials with a short addition, as "PUC-Rio" is."""
        is_word = len(self.terms) == 1 and self.rank <= Rank.PLAIN
        return is_word or self.is_initials or bool(_SHORT_FORM.fullmatch(self.text))


@dataclass(frozen=True)
class Affiliation:
    """An affiliation, taken apart."""

    pieces: tuple[Piece, ...]
    body: Piece
    """The organisation's own name."""
    position: int
    """That of the piece in which the name is."""
    country: str
    initials: tuple[str, ...]
    """The letters of the initials that stand beside the name, and may be its own."""
    is_worldwide: bool = False


@lru_cache(_MAX_CACHED_TEXTS)
def parse_affiliation(vocabulary: Vocabulary, text: str, country: str = "") -> Affiliation:
    """Take an affiliation apart. `country` is the code of the country that the page gives with it, if any."""
    texts = (piece for part in _SEPARATOR.split(_DASH_AT_INITIALS.sub(",", text)) for piece in _split(vocabulary, part))
    pieces = tuple(piece for text in texts if (piece := _piece(vocabulary, text)).terms)
    if not pieces:
        return Affiliation((), Piece(text, (text,), Rank.PLAIN), 0, country, ())
    countries = (vocabulary.place(piece.text).country for piece in reversed(pieces[1:]))
    country = country or next(filter(None, countries), "")
    position = max(range(len(pieces)), key=lambda index: _fitness(vocabulary, pieces, index))
    body = pieces[position]
    if body.rank < Rank.TOP and (company := _worldwide(vocabulary, pieces)):
        return Affiliation(pieces, company, position, country, (), is_worldwide=True)
    beside = pieces[max(position - 1, 0) : position + 2]
    initials = tuple(
        letters(piece.text)
        for piece in beside
        if piece is not body and piece.is_initials and _abbreviates(letters(piece.text), body.text)
    )
    return Affiliation(pieces, _completed(vocabulary, pieces, position), position, country, initials)


def initials_of(vocabulary: Vocabulary, name: str) -> str:
    return "".join(word[0] for word in words(name) if word not in vocabulary.ignored)


def without_last_place(vocabulary: Vocabulary, text: str) -> Iterator[tuple[str, str]]:
    """Yield each way to cut the text into a name and a place that ends it, the longest place first."""
    gaps = [match.span() for match in re.finditer(r"[\s-]+", text)]
    for start, end in gaps[-_MAX_PLACE_WORDS:]:
        if vocabulary.is_place(text[end:]):
            yield text[:start], text[end:]


def joined(vocabulary: Vocabulary, *pieces: Piece) -> Piece:
    text = ", ".join(piece.text for piece in pieces)
    return Piece(text, vocabulary.terms(text), max(piece.rank for piece in pieces))


def _split(vocabulary: Vocabulary, text: str) -> list[str]:
    """Cut a text where no punctuation parts two organisations, an organisation and its unit, or a name and country."""
    for match in vocabulary.conjunction.finditer(text):
        sides = text[: match.start()], text[match.end() :]
        starts_with_top = vocabulary.top.intersection(vocabulary.terms(sides[1])[:1])
        if _is_separate(vocabulary, sides[1]) and (starts_with_top or _is_separate(vocabulary, sides[0])):
            return [piece for side in sides for piece in _split(vocabulary, side)]
    tokens = text.split()
    terms = [vocabulary.terms(token) for token in tokens]
    top = next((index for index, found in enumerate(terms) if vocabulary.top.intersection(found)), None)
    if top is not None:
        for cut in range(top + 1, len(tokens)):
            head, rest = " ".join(tokens[:cut]), " ".join(tokens[cut:])
            is_unit = terms[cut] and terms[cut - 1] and _starts_unit(vocabulary, vocabulary.terms(rest))
            if is_unit and _is_whole(vocabulary, head):
                return [head, rest]
        is_followed_by_name = top + 2 < len(tokens) and not terms[top + 1]
        if top > 1 and is_followed_by_name and _starts_unit(vocabulary, vocabulary.terms(text)):
            return [" ".join(tokens[:top]), *_split(vocabulary, " ".join(tokens[top:]))]
    ends_in_parent = len(tokens) > 2 and not terms[-2] and _INITIALS.fullmatch(tokens[-1]) and len(tokens[-1]) > 2
    if ends_in_parent and _starts_unit(vocabulary, vocabulary.terms(text)):  # "Escola Politécnica da USP"
        return [" ".join(tokens[:-2]), tokens[-1]]
    for name, place in without_last_place(vocabulary, text.strip()):
        is_complete = not vocabulary.is_common(vocabulary.terms(name)) and vocabulary.terms(name.split()[-1])
        if vocabulary.is_plain_country(place) and is_complete and not vocabulary.is_place(text):
            return [name, place]
    return [text]


def _is_whole(vocabulary: Vocabulary, text: str) -> bool:
    terms = vocabulary.terms(text)
    return bool(vocabulary.top.intersection(terms)) and not vocabulary.is_common(terms)


def _is_separate(vocabulary: Vocabulary, text: str) -> bool:
    """Return whether the text is a whole name, and not what stands on one side of a conjunction within a name."""
    piece = _piece(vocabulary, text)
    is_named = piece.rank >= Rank.BODY and not vocabulary.is_common(piece.terms)
    return is_named or piece.is_initials or bool(_worldwide(vocabulary, (piece,)))


def _starts_unit(vocabulary: Vocabulary, terms: Terms) -> bool:
    return any(terms[: len(unit)] == unit for unit in vocabulary.units)


def _piece(vocabulary: Vocabulary, text: str) -> Piece:
    text = " ".join(text.split()).strip("\"'“”*")
    terms = vocabulary.terms(text)
    if vocabulary.top.intersection(terms):
        rank = Rank.TOP
    elif _is_address(vocabulary, text, terms):
        rank = Rank.ADDRESS
    elif vocabulary.bodies.intersection(terms):
        rank = Rank.UNIT if vocabulary.is_common(terms) else Rank.BODY
    elif _starts_unit(vocabulary, terms) or terms[-1:] in vocabulary.units or vocabulary.is_common(terms):
        rank = Rank.UNIT
    else:
        rank = Rank.PLAIN
    return Piece(text, terms, rank)


def _is_address(vocabulary: Vocabulary, text: str, terms: Terms) -> bool:
    if len(text) == 1 or any(term.isdigit() and len(term) > 2 for term in terms):
        return True
    place = vocabulary.place(text)
    if text.isupper() and len(text) <= _MAX_TOWN_LIKE_INITIALS:
        return bool(place.country or place.regions)
    return vocabulary.is_place(text)


def _fitness(vocabulary: Vocabulary, pieces: tuple[Piece, ...], position: int) -> tuple[float, int]:
    """Return a sort key for the piece that names the organisation."""
    piece = pieces[position]
    names = (other for other in pieces[max(position - 1, 0) : position + 2] if len(other.terms) > 1)
    if piece.is_initials and any(initials_of(vocabulary, name.text) == letters(piece.text) for name in names):
        return Rank.ADDRESS, -position
    if piece.rank == Rank.ADDRESS and position == 0:  # "Stanford, PhD student"
        return Rank.UNIT, 0
    # Of "NCE/UFRJ" and of "IC/Unicamp", the university is the one that starts as that word does.
    start = vocabulary.top_word[: 1 if piece.is_initials else 3]
    if piece.rank == Rank.PLAIN and len(piece.terms) == 1:
        if piece.terms[0].startswith(start):
            return Rank.BODY + 0.5, -position
        if piece.is_initials and piece.terms[0].endswith(start):  # "CSD, CMU"
            return Rank.PLAIN + 0.5, -position
    return piece.rank, -position


def _worldwide(vocabulary: Vocabulary, pieces: tuple[Piece, ...]) -> Piece | None:
    for piece in pieces:
        for terms, name in vocabulary.worldwide.items():
            if piece.terms[: len(terms)] == terms:
                written = re.match(r"\W*" + r"\W+".join([r"\w+"] * len(terms)), piece.text)
                return Piece(written[0] if written else name, terms, Rank.BODY)
    return None


def _abbreviates(initials: str, name: str) -> bool:
    """Return whether the letters occur in the name in order, or are its initials in any order."""
    remaining = iter(letters(name))
    is_in_order = initials[0] == letters(name)[:1] and all(letter in remaining for letter in initials)
    return is_in_order or set(initials) <= {word[0] for word in words(name)}


def _completed(vocabulary: Vocabulary, pieces: tuple[Piece, ...], position: int) -> Piece:
    """Return the organisation's piece, with the campus, the college or the town without which it names no one body."""
    body = pieces[position]
    if position and body.rank == Rank.PLAIN and not body.is_initials:
        # The name itself has a comma, after its common words: "Federal Institute of Education, Science and ...".
        previous = pieces[position - 1]
        if vocabulary.bodies.intersection(previous.terms) and vocabulary.is_common(body.terms[:1]):
            return joined(vocabulary, previous, body)
    is_system = vocabulary.key(body.terms) in vocabulary.systems
    if not is_system and not vocabulary.is_common(body.terms):
        return body
    own_initials = initials_of(vocabulary, body.text)
    for following in [piece for piece in pieces[position + 1 :] if letters(piece.text) != own_initials][:1]:
        is_place = following.rank == Rank.ADDRESS and not (is_system and vocabulary.place(following.text).country)
        if is_place or (following.rank == Rank.PLAIN and (body.is_initials or not following.is_initials)):
            return joined(vocabulary, body, following)
    for previous in pieces[max(position - 1, 0) : position]:
        if previous.rank != Rank.UNIT and not previous.is_initials:
            return joined(vocabulary, previous, body)
    return body
