"""Recognise layout that is typed as characters: rules, decoration, bullets, `**bold**` and `~~struck~~`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ontoextract.page.draft import StyledText

_ORNAMENTS = "-=*#~_+|/\\<>^%–—―─━═│║•·★☆"
_ORNAMENT = f"[{re.escape(_ORNAMENTS)}]"
_RULE = re.compile(rf"(?:[{re.escape(_ORNAMENTS)}.:\u2500-\u259f] *+)++")
_OPENING = re.compile(rf"{_ORNAMENT}++(?: {_ORNAMENT}++)*+")
_MIN_ONE_SIDED_DECORATION = 3

_PICTURE = "[\u2190-\u21ff\u2300-\u23ff\u25a0-\u27bf\u27f0-\u27ff\u2900-\u297f\u2b00-\u2bff\U0001f000-\U0001faff]"
_SYMBOL = re.compile(
    rf"(?:(?P<picture>{_PICTURE}++)|[•·‣⁃∙⋅\ue000-\uf8ff]"
    r"|(?:[-=]{1,2}>|>{1,3}|[»›§Ø.]|\+(?! *\d)|[-–—−]{1,3}|\*{1,2})(?=\s)"
    r"|(?:[-–—]{1,2}|[*+])(?=[^\W\d_]))\s*+(?=\S)"
)
_LETTER_O = re.compile(r"o(?:\s{2,}|\t| (?=[A-Z]))(?=\S)|o (?=(?P<lower>\S))")
_ORDINAL = re.compile(
    r"(?P<open>[(\[]?)(?P<count>\d\d?|[a-zA-Z]|[ivx]{2,4}|[IVX]{2,4})(?P<close>\.?\)|[.\]])\s*+(?=\S)"
)
_REST_OF_A_DATE = re.compile(r"\w+\.? \d{4}\b|[-–]")
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii", "xiv", "xv")
_MAX_LINES_BETWEEN_O_BULLETS = 4
_TYPED_STRIKE = re.compile(r"~~\w")
_TYPED_STYLE = re.compile(r"(?<!~)~~(?P<struck>[^~\n]{1,200})~~(?!~)|(?<!\*)\*\*(?P<bold>\w[^*\n]{0,200})\*\*(?!\*)")


class Bullet(NamedTuple):
    """The marker at the start of a list item."""

    kind: str
    """The same for all the items of one list."""
    width: int
    """Its length in characters, with the space after it."""


def is_rule(text: str) -> bool:
    """Return whether the text is a horizontal rule, such as "-----"."""
    return _RULE.fullmatch(text) is not None


def strip_decoration(content: StyledText) -> tuple[StyledText, int]:
    """Return the line without the decoration around it, and the length of that on the longer side."""
    text = content.text
    if not text or (text[0] not in _ORNAMENTS and text[-1] not in _ORNAMENTS) or _TYPED_STRIKE.match(text):
        return content, 0
    before, after = _OPENING.match(text), _OPENING.match(text[::-1])
    left, right = before.end() if before else 0, after.end() if after else 0
    mirrored = left and right and text[0] == text[-1] and text[0] not in text[left:-right].replace("-", "")
    if not mirrored:
        opens = (left >= _MIN_ONE_SIDED_DECORATION and not text.startswith("--- ")) or text.startswith(
            ("== ", "## ", "# ")
        )
        left = left if opens else 0
        right = right if right >= _MIN_ONE_SIDED_DECORATION and not text.endswith(("/", ">")) else 0
    inner = content[left : len(text) - right].strip()
    return (inner, max(left, right)) if inner.text else (content, 0)


def apply_typed_styles(content: StyledText) -> StyledText:
    """Turn `~~struck~~` and `**bold**` into styles. Return the same object if there are none."""
    if "~~" not in content.text and "**" not in content.text:
        return content
    parts: list[StyledText] = []
    position = 0
    for match in _TYPED_STYLE.finditer(content.text):
        inner = content[match.start() + 2 : match.end() - 2]
        styles = [
            style._replace(struck=True) if match["struck"] else style._replace(bold=True) for style in inner.styles
        ]
        parts += content[position : match.start()], StyledText(inner.text, styles)
        position = match.end()
    return StyledText.join("", [*parts, content[position:]])


def symbol_bullet(text: str) -> Bullet | None:
    """Return the symbol, such as a dash or an emoji, that starts the text as a bullet."""
    match = _SYMBOL.match(text)
    if not match or (match[0] == "*" and text.count("*") == 2):  # *stressed* words
        return None
    is_emoji = match["picture"] and not "\u25a0" <= text[0] <= "\u25ff"
    return Bullet("picture" if is_emoji else match[0].strip(), match.end())


def find_bullets(texts: Sequence[str]) -> list[Bullet | None]:
    """Return the bullet of each line, or None where it has none.

    A letter or number counts only as part of a series. Otherwise "A. Smith" and "6. Juni" would lose their start.
    """
    bullets = [symbol_bullet(text) for text in texts]
    for index, bullet in (_numbered_bullets(texts) | _letter_o_bullets(texts)).items():
        bullets[index] = bullet
    return bullets


def _letter_o_bullets(texts: Sequence[str]) -> dict[int, Bullet]:
    """Return the bullets typed as the letter "o", by line index.

    In Portuguese and Spanish "o" is a word, so before a lower-case letter an adjacent line must have one too.
    """
    by_line = {index: match for index, text in enumerate(texts) if (match := _LETTER_O.match(text))}
    bullets = {}
    for index, match in by_line.items():
        reach = 1 if match["lower"] else _MAX_LINES_BETWEEN_O_BULLETS
        if any(index + step in by_line or index - step in by_line for step in range(1, reach + 1)):
            bullets[index] = Bullet("o", match.end())
    return bullets


def _numbered_bullets(texts: Sequence[str]) -> dict[int, Bullet]:
    """Return the numbered and lettered bullets that count up from one, by line index."""
    runs: list[dict[int, Bullet]] = []
    expected: dict[tuple[str, int], dict[int, Bullet]] = {}
    for index, text in enumerate(texts):
        match = _ORDINAL.match(text)
        if not match or not _may_be_counter(match):
            continue
        for alphabet, value in _counter_values(match["count"]):
            kind = match["open"] + alphabet + match["close"]
            run = {} if value == 1 else expected.pop((kind, value), None)
            if run is None:
                if kind == "A.":  # initials, as in a list of people
                    expected = {key: run for key, run in expected.items() if key[0] != kind}
                continue
            if value == 1:
                runs.append(run)
            run[index] = Bullet(kind, match.end())
            expected[kind, value + 1] = run
            break
    return {
        index: bullet for run in runs for index, bullet in run.items() if len(run) >= (3 if bullet.kind == "A." else 2)
    }


def _may_be_counter(match: re.Match[str]) -> bool:
    """Return whether the match can number an item, unlike the start of a decimal, an abbreviation or a date."""
    rest = match.string[match.end() :]
    if not match[0][-1].isspace() and match["close"] == "." and not (match["count"].isdigit() and rest[0].isalpha()):
        return False
    return match["close"] != "." or not _REST_OF_A_DATE.match(rest)


def _counter_values(count: str) -> list[tuple[str, int]]:
    """Return each alphabet that the counter may belong to, with its value there: "i" is 9 or 1."""
    if count.isdigit():
        return [("1", int(count))]
    lower = count.lower()
    values = []
    if len(count) == 1:
        values.append(("a", ord(lower) - ord("a") + 1))
    if lower in _ROMAN:
        values.append(("i", _ROMAN.index(lower) + 1))
    return values if count.islower() else [(alphabet.upper(), value) for alphabet, value in values]
