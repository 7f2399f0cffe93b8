"""Divide a page's capitalised words into names: first into runs, which small words may then join."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from ontoextract.common.text import Span, fold
from ontoextract.page.model import Role, Sentences
from ontoextract.recognizers.finders import Finders
from ontoextract.recognizers.scene import Arguments, Scene
from ontoextract.recognizers.span_tools import drop_overlapping, joining_hyphen

_WORD = r"""(?x) (?<![\w@/\\#=$£€]) (?<!\w[.&])
    (?: (?:[A-Z]\.){2,} | (?![a-z]{1,2}['’]) \w++ (?: (?: [&+] | %s | ['’](?![sS]\b) ) \w++ )*+
        (?:\.[a-z]{2,3}\b)? ) (?![\w@]|://|[.\w-]{1,60}@)"""
_FIGURE = r"\d+(?:[kK]|[AP]M|(?:-\w+)+)|[\d-]{4,}\w*"
_REST_OF_LABEL = re.compile(r"(?: [a-zà-ÿ]+){0,2} ?:")
_POSSESSIVE = ("'s", "'")
_OPENING_MARKS = ' "“‘(«¿¡'
_MAX_GAP = 12
_MAX_WORDS = 12
_MAX_WORDS_BEFORE_CONJUNCTION = 3


@dataclass
class Name(Span):
    """One or more runs of capitalised words."""

    words: list[Span]
    """Its capitalised words, without the legal form."""
    opens_sentence: bool
    has_legal_form: bool = False
    has_complement: bool = False
    """Whether a preposition has joined a run to it."""
    has_conjunction: bool = False


class NameRuns:
    """The names of one page."""

    def __init__(self, scene: Scene, arguments: Arguments) -> None:
        self._page = page = scene.page
        self._finders = finders = Finders(scene, arguments)
        self._sentences = Sentences(page)
        self._particles, self._prepositions = finders.terms("particle"), finders.terms("preposition")
        self._conjunctions, self._abbreviations = finders.terms("conjunction"), finders.terms("abbreviation")
        forms = scene.index.terms(arguments["legalForm"]) if "legalForm" in arguments else []
        self._legal_forms = _legal_form_pattern(forms)
        self._dotted_forms = {form.lower() for form in forms if form.endswith(".")}
        pattern = _WORD % joining_hyphen(finders.terms("hyphenEnding"))
        words = [Span(*match.span()) for match in re.finditer(pattern, page.text)]
        self.in_lower_case = {page[word] for word in words if page[word].islower()}
        self._capitalised = [word for word in words if _is_capitalised(page[word])]
        self._runs = list(self._cut_in_headings(list(self._trimmed(list(self._find_runs())))))
        self._counts = Counter(page[run] for run in self._runs)
        self._pairs = Counter((page[run.words[-1]], page[other.words[0]]) for run, other in pairwise(self._runs))

    def has(self, argument: str, span: Span) -> bool:
        """Return whether a datum of the argument starts in the span."""
        return bool(self._finders.within(argument, span))

    def is_all(self, argument: str, span: Span) -> bool:
        """Return whether one datum of the argument covers the span."""
        earlier = self._finders.within(argument, Span(span.start - 2 * _MAX_GAP, span.start + 1))
        return any(datum.end >= span.end for datum in earlier)

    def is_in_heading(self, span: Span) -> bool:
        return self._page.block_at(span.start).role in (Role.TITLE, Role.HEADING)

    def is_marked(self, name: Name) -> bool:
        """Return whether a legal form or a head word shows that the name is an organisation's."""
        return name.has_legal_form or self.has("head", name)

    def names(self, joins_any_preposition: bool) -> list[Name]:
        """Return the names in order. A preposition joins two runs after a head word, or wherever it may."""
        names: list[Name] = []
        for index, run in enumerate(self._runs):
            following = self._runs[index + 1] if index + 1 < len(self._runs) else None
            if names and self._joins(names[-1], run, following, joins_any_preposition):
                last, link = names[-1], self._link(names[-1], run)
                last.has_complement |= link in self._prepositions
                last.has_conjunction |= link in self._conjunctions
                last.end, last.words, last.has_legal_form = run.end, last.words + run.words, run.has_legal_form
            else:
                names.append(Name(run.start, run.end, run.words, run.opens_sentence, run.has_legal_form))
        return [name for name in names if len(name.words) <= _MAX_WORDS and name.end - name.start > 1]

    def _find_runs(self) -> Iterator[Name]:
        stops = self._finders.within("stop", Span(0, len(self._page.text)))
        usable = set(drop_overlapping(stops, self._capitalised))
        run: Name | None = None
        for word in self._capitalised:
            is_initial = word.end - word.start == 1 and self._page.text.startswith((".", " &"), word.end)
            if (run and word.start < run.end) or not (word in usable or is_initial):
                continue
            if run and not run.has_legal_form and self._touches(run.words[-1], word):
                run.end = word.end
                run.words.append(word)
            else:
                if run:
                    yield run
                run = Name(word.start, word.end, [word], self._opens_sentence(word))
            self._take_legal_form(run)
        if run:
            yield run

    def _touches(self, before: Span, word: Span) -> bool:
        gap, written = self._page.text[before.end : word.start], self._page[before]
        if gap in (". ", "."):
            return len(written) == 1 or fold(written) in self._abbreviations
        return gap in (" ", " & ", " + ")

    def _opens_sentence(self, word: Span) -> bool:
        start = max(self._sentences.around(word).start, word.start - _MAX_GAP)
        before = self._page.text[start : word.start]
        return not before.strip(_OPENING_MARKS) or before.endswith(('"', "“")) or bool(re.search(r"[.!?] \Z", before))

    def _take_legal_form(self, run: Name) -> None:
        """Extend the run over the legal forms after it. A last full stop may be only the sentence's."""
        text = self._page.text
        while self._legal_forms and (form := self._legal_forms.match(text, run.end)):
            run.end, run.has_legal_form = form.end(), True
            goes_on = re.compile(r"\.(?:[,;)'’]| [a-z(&])").match(text, run.end)
            if text.startswith(".", run.end) and (goes_on or f"{form[1].lower()}." in self._dotted_forms):
                run.end += 1

    def _trimmed(self, runs: list[Name]) -> Iterator[Name]:
        """Yield the runs without the words that have a capital only because they open a sentence."""
        inside = {self._page[run] for run in runs if not run.opens_sentence}
        first_words = {self._page[run.words[0]] for run in runs if not run.opens_sentence}
        for run in runs:
            first, *rest = run.words
            if not rest and self._is_label(run) and self._page[run] not in inside:
                continue
            if not run.opens_sentence or self._page[first] in first_words or (run.has_legal_form and not rest):
                yield run
            elif not rest:
                is_word = self.is_all("opener", first) or self._page[first].lower() in self.in_lower_case
                if not is_word or self.is_marked(run) or self.has("lead", run):
                    yield run
            else:
                shorter = Name(rest[0].start, run.end, rest, False, run.has_legal_form)
                is_known = self._page[shorter] in inside and not self.is_all("head", rest[0])
                yield shorter if is_known or self.is_all("opener", first) else run

    def _is_label(self, run: Name) -> bool:
        opens_line = run.start == self._page.block_at(run.start).start
        return opens_line and not run.has_legal_form and bool(_REST_OF_LABEL.match(self._page.text, run.end))

    def _cut_in_headings(self, runs: list[Name]) -> Iterator[Name]:
        """Yield the runs. In a heading, where any word may have a capital, one ends where it does in the body."""
        in_body = {self._page[run] for run in runs if not self.is_in_heading(run)}
        for run in runs:
            if self._page[run] not in in_body and not run.has_legal_form:
                for count, last in reversed(list(enumerate(run.words[:_MAX_WORDS], 1))):
                    if self._page.text[run.start : last.end] in in_body:
                        run.end, run.words = last.end, run.words[:count]
                        break
                    if self.has("head", last) or self.has("trade", last):
                        break
            yield run

    def _link(self, first: Span, second: Span) -> str:
        return self._page.folded[first.end : second.start].strip(" ") if second.start - first.end <= _MAX_GAP else "\n"

    def _joins(self, name: Name, run: Name, following: Name | None, joins_any_preposition: bool) -> bool:
        link = self._link(name, run)
        if name.has_legal_form:
            return False
        if link in self._prepositions:
            return self._takes_complement(name, run, joins_any_preposition)
        if link in self._conjunctions:
            return self._is_one_name(name, run)
        if link in _POSSESSIVE and self._page.text[name.end] != " ":
            # "King's College", but not "Britain's Royal Society"
            is_owner = self.is_marked(name) or (self.is_all("place", name) and len(run.words) > 1)
            return self.is_marked(run) and not is_owner
        if link == "," and following and self._link(run, following) in self._conjunctions:
            # "Department for Environment, Food and Rural Affairs"
            is_series = len(run.words) == 1 and not self.is_marked(following)
            return is_series and name.has_complement and self._is_one_name(name, run)
        return link.strip("-") in self._particles

    def _takes_complement(self, name: Name, run: Name, joins_any_preposition: bool) -> bool:
        if self.has("lead", name.words[-1]) and not self.is_all("person", name):
            return True
        if self.is_marked(name):
            is_bare = len(name.words) == 1
            return is_bare or not (self.is_marked(run) or self.is_all("person", run))
        is_place = self.is_all("place", Span(name.start, run.end))
        return is_place or (joins_any_preposition and not self.is_all("person", name) and not self.is_marked(run))

    def _is_one_name(self, name: Name, run: Name) -> bool:
        """Return whether a conjunction is inside a name, and not between two."""
        last = name.words[-1]
        if self.is_all("place", Span(name.start, run.end)):
            return True
        if self.is_all("person", name) or self.is_all("person", run) or self._page[last].isupper():
            return False
        pairs = self._pairs[self._page[last], self._page[run.words[0]]]
        if name.has_complement:  # "Ministry of Trade and Industry"
            is_other = self.is_marked(run) or self._page[run].isupper() or self._counts[self._page[run]] > pairs
            is_complete = name.has_conjunction or self.is_all("place", last) or self.is_all("place", run)
            return self.is_marked(name) and not is_complete and not is_other
        # "Health and Safety Authority"
        is_short = len(name.words) <= _MAX_WORDS_BEFORE_CONJUNCTION and not self.is_marked(name)
        is_whole = self.is_all("head", run.words[0]) or self.is_all("place", run.words[0])
        return is_short and self.is_marked(run) and not is_whole and self._counts[self._page[name]] <= pairs


def _is_capitalised(word: str) -> bool:
    """Return whether the word has a capital at or near its start, as "eBay" and "3M" have too."""
    return word[0].isupper() or (word[:3] != word[:3].lower() and not re.fullmatch(_FIGURE, word))


def _legal_form_pattern(forms: list[str]) -> re.Pattern[str] | None:
    """Return a pattern for a legal form after a name, as Turtle writes it or in capitals, without its last dot."""
    spellings = {spelling.removesuffix(".") for form in forms for spelling in (form, form.upper())}
    options = "|".join(map(re.escape, sorted(spellings, key=lambda spelling: (-len(spelling), spelling))))
    return re.compile(rf"(?:,(?! [A-Z]{{2}}\b(?!\.\w)))? (?:& )?({options})(?![\w-]|\.\w)") if forms else None
