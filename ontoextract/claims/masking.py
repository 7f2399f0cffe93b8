"""Keep mail addresses, passwords and local paths out of everything that is made public."""

import re
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode

from ontoextract.common.safe_text import CONTROLS, has_web_scheme
from ontoextract.rdf.facts import Evidence, Value

MASK = "[mail address]"

_AT = r"(?:@|%40|\s?[\[({<]\s?(?:at|@|arroba)\s?[\])}>]\s?|(?-i:_at_|_AT_|-at-))"
_SPELT_DOT = r"(?:\s?[\[({<]\s?(?:dot|\.|ponto)\s?[\])}>]\s?|\sdot\s|_dot_)"
_DOT = rf"(?:\.|{_SPELT_DOT})"
_LABEL = r"[\w+-]{1,64}"
_MAILBOX = rf"(?:\{{[^{{}}]{{1,200}}\}}|(?<![\w+-]){_LABEL}(?:(?:{_DOT}|'){_LABEL}){{0,5}})"
_HOST = rf"(?:{_LABEL}{_DOT}){{1,6}}[^\W\d_]{{2,24}}"
# A bare "at" is an everyday word, so it counts only in capitals or before a host with a spelt-out dot.
_SPACED_AT = rf"(?:\s@\s|(?-i:\sAT\s)(?=(?-i:[a-z]))|\sat\s(?={_LABEL}(?:\.{_LABEL}){{0,4}}{_SPELT_DOT}))"
_ADDRESS = re.compile(rf"{_MAILBOX}(?:{_AT}|{_SPACED_AT}){_HOST}", re.IGNORECASE)
# A cheap test that spares most texts the slow pattern above.
_MAY_HOLD_ADDRESS = re.compile(r"@|%40|[\[({<_-]\s?(?:at|arroba)|dot|ponto|(?-i:\sAT\s)", re.IGNORECASE)
_CREDENTIALS = re.compile(r"(?<=://)[^/?#]*@")


def mask(text: str, replacement: str | Callable[[re.Match[str]], str] = MASK) -> str:
    """Replace the mail addresses in a text, including those that are disguised as "name [at] host [dot] org".

    Control characters are replaced too: XML cannot hold them, and a terminal would obey them.
    """
    text = CONTROLS.sub("\N{REPLACEMENT CHARACTER}", text)
    return _ADDRESS.sub(replacement, text) if _MAY_HOLD_ADDRESS.search(text) else text


def mask_pieces(text: str, cuts: tuple[int, int]) -> tuple[str, str, str]:
    """Cut a text in three and mask each piece. An address that a cut would split goes whole to the middle piece."""
    start, end = cuts
    if _MAY_HOLD_ADDRESS.search(text):
        for address in _ADDRESS.finditer(text):
            if address.start() < start < address.end():
                start = address.start()
            if address.start() < end < address.end():
                end = address.end()
    return mask(text[:start]), mask(text[start:end]), mask(text[end:])


def mask_evidence(evidence: Evidence) -> Evidence:
    masked = mask(evidence.quote)
    return evidence if masked == evidence.quote else replace(evidence, quote=masked)


def mask_value(value: Value) -> Value:
    """Mask the mail addresses in a literal or an IRI, and remove an IRI's user name and password."""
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
    if "@" not in iri and "%40" not in iri:
        return iri
    return mask(_CREDENTIALS.sub("", iri, count=1), quote(MASK))
