"""The one definition of where a sentence ends.

A sentence ends at a full stop, an exclamation mark or a question mark that is followed by white space and a capital,
unless the full stop belongs to an abbreviation. Callers differ in which mistake costs them more, a missed end or a
false one, and say so through the parameters of `sentence_end`.
"""

import re
from collections.abc import Iterable
from enum import Enum

_CAPITAL = "[A-ZÀ-Þ]"
_OPENER = '["“(¿¡]'
_ONE_CLOSER = '["”’)]'
_ALL_CLOSERS = r'["”’)\]]+'
_WORD_START = r"(?<![^\s.(-])"


class Abbreviations(Enum):
    """Which words are taken for abbreviations. Each value is a pattern that must match right after the full stop."""

    NONE = ""
    INITIALS = r"(?<!\b[^\W\d_]\.)"
    """Single letters, as in "A. Smith" and "p.m."."""
    SHORT_CAPITALISED = rf"(?<!{_WORD_START}[^\W\d]\.)" + "".join(
        rf"(?<!{_WORD_START}{_CAPITAL}[a-zß-ÿ]{{{letters}}}\.)" for letters in (1, 2, 3)
    )
    """Single letters, and capitalised words of up to four letters, such as "Dr", "St" and "Sept"."""
    UNPRONOUNCEABLE = r"(?:(?<=\w{4}\.)|(?<=\w[aeiou]\w\.)|(?<=\w\w[aeiou]\.))"
    """Words of one or two characters, and those of three with no vowel after the first. This spares short surnames."""


def sentence_end(
    marks: str = ".!?",
    *,
    abbreviations: Abbreviations = Abbreviations.INITIALS,
    known_abbreviations: Iterable[str] = (),
    min_lower_case: int = 0,
    min_after_exclamation: int = 0,
    enclosed: str = "",
    nested: bool = False,
    needs_capital: bool = True,
    at_text_end: bool = False,
) -> re.Pattern[str]:
    """Return a pattern that matches from the mark that ends a sentence to the start of the next sentence.

    Args:
        marks: The characters that can end a sentence.
        abbreviations: The kind of word after which a full stop ends nothing.
        known_abbreviations: Further such words, without their full stop.
        min_lower_case: How many lower-case letters must precede the mark, unless a closing bracket does.
        min_after_exclamation: How many characters must follow any mark but a full stop on its line.
            "Extended! March 5" is one statement.
        enclosed: The marks that end a sentence from inside quotes or brackets too. With any, the next sentence may
            also open with a quote or a bracket.
        nested: Whether several quotes and brackets, square ones too, may close after such a mark.
        needs_capital: Whether the next sentence must start with a capital.
        at_text_end: Whether a mark also counts as the last thing in the text that is searched.
    """
    pattern = f"[{re.escape(marks)}]{abbreviations.value}"
    for word in known_abbreviations:
        pattern += rf"(?<!\b{re.escape(word)}\.)"
    if min_lower_case:
        pattern += rf"(?:(?<=[a-zà-ÿ]{{{min_lower_case}}}.)|(?<=\).))"
    if min_after_exclamation:
        pattern += rf"(?:(?<=\.)|(?=.{{{min_after_exclamation}}}))"
    if enclosed:
        pattern += f"(?:(?<=[{re.escape(enclosed)}]){_ALL_CLOSERS if nested else _ONE_CLOSER})?"
    gap = r"\s+"
    if needs_capital:
        gap += f"(?={_OPENER}?{_CAPITAL})" if enclosed else f"(?={_CAPITAL})"
    return re.compile(rf"{pattern}(?:{gap}|\Z)" if at_text_end else pattern + gap)
