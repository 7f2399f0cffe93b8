"""Layout that is typed as characters: rules, decoration, bullets, and marks around words."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ontoextract.page.draft import Styled

_ORNAMENTS = "-=*#~_+|/\\<>^%–—―─━═│║•·★☆"
_ORNAMENT = f"[{re.escape(_ORNAMENTS)}]"
_RULE = re.compile(rf"(?:[{re.escape(_ORNAMENTS)}.:\u2500-\u259f] *+)++")
_OPENING = re.compile(rf"{_ORNAMENT}++(?: {_ORNAMENT}++)*+")
_MIN_ONE_SIDED = 3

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
_O_NEIGHBOURHOOD = 4
_TYPED_STRIKE = re.compile(r"~~\w")
_TYPED_STYLE = re.compile(r"(?<!~)~~(?P<struck>[^~\n]{1,200})~~(?!~)|(?<!\*)\*\*(?P<bold>\w[^*\n]{0,200})\*\*(?!\*)")


class Bullet(NamedTuple):
    kind: str
    """The same for all the items of one list."""
    width: int


def is_rule(text: str) -> bool:
    return _RULE.fullmatch(text) is not None


def undecorated(content: Styled) -> tuple[Styled, int]:
    """A line without the decoration around it, and how many characters of it stood on a side."""
    text = content.text
    if not text or (text[0] not in _ORNAMENTS and text[-1] not in _ORNAMENTS) or _TYPED_STRIKE.match(text):
        return content, 0
    before, after = _OPENING.match(text), _OPENING.match(text[::-1])
    left, right = before.end() if before else 0, after.end() if after else 0
    mirrored = left and right and text[0] == text[-1] and text[0] not in text[left:-right].replace("-", "")
    if not mirrored:
        opens = (left >= _MIN_ONE_SIDED and not text.startswith("--- ")) or text.startswith(("== ", "## ", "# "))
        left = left if opens else 0
        right = right if right >= _MIN_ONE_SIDED and not text.endswith(("/", ">")) else 0
    inner = content[left : len(text) - right].strip()
    return (inner, max(left, right)) if inner.text else (content, 0)


def with_typed_styles(content: Styled) -> Styled:
    """Reads `~~struck~~` and `**bold**`."""
    if "~~" not in content.text and "**" not in content.text:
        return content
    parts: list[Styled] = []
    position = 0
    for found in _TYPED_STYLE.finditer(content.text):
        inner = content[found.start() + 2 : found.end() - 2]
        looks = [look._replace(struck=True) if found["struck"] else look._replace(bold=True) for look in inner.looks]
        parts += content[position : found.start()], Styled(inner.text, looks)
        position = found.end()
    return Styled.join("", [*parts, content[position:]])


def symbol_bullet(text: str) -> Bullet | None:
    found = _SYMBOL.match(text)
    if not found or (found[0] == "*" and text.count("*") == 2):  # *stressed* words
        return None
    is_emoji = found["picture"] and not "\u25a0" <= text[0] <= "\u25ff"
    return Bullet("picture" if is_emoji else found[0].strip(), found.end())


def find_bullets(texts: Sequence[str]) -> list[Bullet | None]:
    """Each line's bullet. Letters and numbers need company, or "A. Smith" and "6. Juni" would lose their start."""
    bullets = [symbol_bullet(text) for text in texts]
    for index, bullet in (_counted(texts) | _letter_os(texts)).items():
        bullets[index] = bullet
    return bullets


def _letter_os(texts: Sequence[str]) -> dict[int, Bullet]:
    """In Portuguese and Spanish "o" is a word, so before a small letter it needs a direct neighbour."""
    found = {index: match for index, text in enumerate(texts) if (match := _LETTER_O.match(text))}
    bullets = {}
    for index, match in found.items():
        reach = 1 if match["lower"] else _O_NEIGHBOURHOOD
        if any(index + step in found or index - step in found for step in range(1, reach + 1)):
            bullets[index] = Bullet("o", match.end())
    return bullets


def _counted(texts: Sequence[str]) -> dict[int, Bullet]:
    """The ordinals that count up from one."""
    runs: list[dict[int, Bullet]] = []
    waiting: dict[tuple[str, int], dict[int, Bullet]] = {}
    for index, text in enumerate(texts):
        found = _ORDINAL.match(text)
        if not found or not _may_count(found):
            continue
        for alphabet, value in _readings(found["count"]):
            kind = found["open"] + alphabet + found["close"]
            run = {} if value == 1 else waiting.pop((kind, value), None)
            if run is None:
                if kind == "A.":  # initials, as in a list of people
                    waiting = {key: run for key, run in waiting.items() if key[0] != kind}
                continue
            if value == 1:
                runs.append(run)
            run[index] = Bullet(kind, found.end())
            waiting[kind, value + 1] = run
            break
    return {
        index: bullet for run in runs for index, bullet in run.items() if len(run) >= (3 if bullet.kind == "A." else 2)
    }


def _may_count(found: re.Match[str]) -> bool:
    rest = found.string[found.end() :]
    if not found[0][-1].isspace() and found["close"] == "." and not (found["count"].isdigit() and rest[0].isalpha()):
        return False
    return found["close"] != "." or not _REST_OF_A_DATE.match(rest)


def _readings(count: str) -> list[tuple[str, int]]:
    if count.isdigit():
        return [("1", int(count))]
    lower = count.lower()
    readings = [("a", ord(lower) - ord("a") + 1)] if len(count) == 1 else []
    readings += [("i", _ROMAN.index(lower) + 1)] if lower in _ROMAN else []
    return readings if count.islower() else [(alphabet.upper(), value) for alphabet, value in readings]
