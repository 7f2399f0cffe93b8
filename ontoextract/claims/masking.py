"""Keep mail addresses, passwords and local paths out of everything that is made public."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode

from ontoextract.common.disk_cache import cached, code_digest
from ontoextract.common.safe_text import CONTROLS, has_web_scheme
from ontoextract.domain.folders import CORE
from ontoextract.rdf.facts import Evidence, Value
from ontoextract.rdf.namespaces import EX, WORDS
from ontoextract.rdf.turtle import Triples

MASK = "[mail address]"

_LABEL = r"[\w+-]{1,64}"
_OPEN, _CLOSE = r"\s?[\[({<]\s?", r"\s?[\])}>]\s?"
_ESCAPED_AT = r"%(?:25)*40"
_CREDENTIALS = re.compile(r"(?<=://)[^/?#]*@")
_CODE = code_digest("claims/masking.py", "rdf/*.py")


class _Patterns(NamedTuple):
    address: re.Pattern[str]
    hint: re.Pattern[str]
    """A cheap test that spares most texts the slow search for an address."""


@cache
def _patterns() -> _Patterns:
    paths = sorted((CORE / "words").glob("??.ttl"))
    return cached("masking", (_CODE, *map(Path.read_bytes, paths)), lambda: _build_patterns(Triples(paths)))


def _build_patterns(triples: Triples) -> _Patterns:
    """Build the patterns from each language's words for "@" and "."."""

    def terms(concept: NamedNode) -> list[Literal]:
        return [term for term in triples.objects(concept, EX["term"]) if isinstance(term, Literal)]

    def any_of(words: Iterable[Literal]) -> str:
        return "(?:" + "|".join(dict.fromkeys(re.escape(word.value) for word in words)) + ")"

    everyday_words, dot_words = terms(WORDS.everydayAt), terms(WORDS.dotSign)
    sign_name, everyday, dot_word = any_of(terms(WORDS.atSign)), any_of(everyday_words), any_of(dot_words)
    at_word, in_capitals = f"(?:{sign_name}|{everyday})", everyday.upper()
    marked_dot = rf"{_OPEN}(?:{dot_word}|\.){_CLOSE}|_{dot_word}_"
    dot = rf"(?:\.|{marked_dot}|\s{dot_word}\s)"
    at_signs = [
        rf"@|{_ESCAPED_AT}|\s@\s|\s{sign_name}\s|{_OPEN}(?:{at_word}|@){_CLOSE}",
        rf"(?-i:_{at_word}_|_{in_capitals}_|-{at_word}-|\s{in_capitals}\s(?=[a-z]))",
    ]
    # An everyday word such as "at" counts in lower case only before a host with a dot spelt out in its language.
    for word in everyday_words:
        own_dot = any_of(other for other in dot_words if other.language == word.language)
        at_signs.append(rf"\s{any_of([word])}\s(?={_LABEL}(?:\.{_LABEL}){{0,4}}(?:{marked_dot}|\s{own_dot}\s))")
    mailbox = rf"(?:\{{[^{{}}]{{1,200}}\}}|(?<![\w+-]){_LABEL}(?:(?:{dot}|'){_LABEL}){{0,5}})"
    host = rf"(?:{_LABEL}{dot}){{1,6}}[^\W\d_]{{2,24}}"
    hint = (
        rf"@|{_ESCAPED_AT}|{sign_name}|[\[({{<_-]\s?{everyday}|(?-i:\s{in_capitals}\s)"
        rf"|\s{everyday}\s[\w.+-]+[\s\[({{<_]+(?:{dot_word}|\.)"
    )
    address = f"{mailbox}(?:{'|'.join(at_signs)}){host}"
    return _Patterns(re.compile(address, re.IGNORECASE), re.compile(hint, re.IGNORECASE))


def mask(text: str, replacement: str | Callable[[re.Match[str]], str] = MASK) -> str:
    """Replace the mail addresses in a text, including those that are disguised as "name [at] host [dot] org".

    Control characters are replaced too: XML cannot hold them, and a terminal would obey them.
    """
    text = CONTROLS.sub("\N{REPLACEMENT CHARACTER}", text)
    patterns = _patterns()
    return patterns.address.sub(replacement, text) if patterns.hint.search(text) else text


def mask_pieces(text: str, cuts: tuple[int, int]) -> tuple[str, str, str]:
    """Cut a text in three and mask each piece. An address that a cut would split goes whole to the middle piece."""
    start, end = cuts
    if _patterns().hint.search(text):
        for address in _patterns().address.finditer(text):
            if address.start() < start < address.end():
                start = address.start()
            if address.start() < end < address.end():
                end = address.end()
    return mask(text[:start]), mask(text[start:end]), mask(text[end:])


def mask_evidence(evidence: Evidence) -> Evidence:
    masked = mask(evidence.quote)
    return evidence if masked == evidence.quote else replace(evidence, quote=masked)


def mask_value(value: Value) -> Value:
    """Mask the mail addresses in a literal or an IRI, and remove an IRI's user name and password.

    Raises ValueError if that leaves no valid IRI, as when the address stands in the host's name.
    """
    if isinstance(value, NamedNode):
        masked = _mask_iri(value.value)
        return value if masked == value.value else NamedNode(masked)
    masked = mask(value.value)
    if masked == value.value:
        return value
    return Literal(masked, language=value.language) if value.language else Literal(masked, datatype=value.datatype)


def public_address(url: str | None) -> NamedNode | None:
    """Return a page's URL as an IRI that is safe to publish, or None if it is not a valid http(s) URL."""
    if not url or not has_web_scheme(url):
        return None
    try:
        return NamedNode(_mask_iri(quote(url, safe="%/:?#[]@!$&'()*+,;=", errors="replace")))
    except ValueError:
        return None


def _mask_iri(iri: str) -> str:
    if not re.search(f"@|{_ESCAPED_AT}", iri):
        return iri
    return mask(_CREDENTIALS.sub("", iri, count=1), _mask_in_iri)


def _mask_in_iri(address: re.Match[str]) -> str:
    """Return the escaped mask. The digits of an escape right before the address, as in "%7Cada", are kept."""
    follows_percent = address.string[: address.start()].endswith("%")
    return (address[0][:2] if follows_percent else "") + quote(MASK)
