"""People's names wherever they stand, in prose too, with what speaks for each being one."""

import re
from collections import Counter
from collections.abc import Iterator

from ontoextract.common.text import Span, fold
from ontoextract.recognizers.lists.wording import Wording
from ontoextract.recognizers.people.names import Names
from ontoextract.recognizers.runs import clear_of
from ontoextract.recognizers.scene import Arguments, Datum, Scene

_MOST_WORDS = 4
_LONGEST_PART_AFTER_HYPHEN = 8
_WORD = re.compile(
    rf"(?<![\w@/])[^\W\d_]++(?:['’](?!s\b)[^\W\d_]++)?(?:-[^\W\d_]{{1,{_LONGEST_PART_AFTER_HYPHEN}}}+\b)?(?![\w@])"
)
_AFTER_SHORT_FORM = re.compile(r"\. ?")
_BETWEEN_WORDS = re.compile(r' ["“]?|["”] ')


def find_person_names(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    """Runs of capitalised words, cut at each `title` and `notName`. A title is in the datum, but not in its value."""
    return _Mentions(scene, arguments).find()


class _Mentions:
    def __init__(self, scene: Scene, arguments: Arguments) -> None:
        self._page = page = scene.page
        self._wording = wording = Wording(scene, arguments)
        self._names = Names(wording)
        self._titles, self._particles = wording.terms("title"), wording.terms("particle")
        self._given = wording.terms("givenName")
        self._words = [Span(*match.span()) for match in _WORD.finditer(page.text)]
        self._counts = Counter(fold(page[word]) for word in self._words)
        self._in_lower_case = {token.strip(".,;:()") for token in page.text.split() if token.islower()}
        self._usable = set(clear_of(wording.within("notName", Span(0, len(page.text))), self._words))

    def find(self) -> Iterator[Datum]:
        for run in self._capitalised_runs():
            titles: list[Span] = []
            name: list[Span] = []
            for word in run:
                is_title = fold(self._page[word]) in self._titles
                is_initial = word.end - word.start == 1
                if not is_title and (word in self._usable or is_initial):
                    name.append(word)
                    continue
                yield from self._mention(titles, name, run)
                titles, name = [*([] if name else titles), word] if is_title else [], []
            yield from self._mention(titles, name, run)

    def _capitalised_runs(self) -> list[list[Span]]:
        runs: list[list[Span]] = []
        for word in self._words:
            text = self._page[word]
            goes_on = bool(runs) and self._are_joined(runs[-1][-1], word)
            if goes_on and (text[0].isupper() or text in self._particles):
                runs[-1].append(word)
            elif text[0].isupper() or text in self._titles:
                runs.append([word])
        return runs

    def _are_joined(self, before: Span, word: Span) -> bool:
        is_short_form = before.end - before.start == 1 or fold(self._page[before]) in self._titles
        gap = self._page.text, before.end, word.start
        return bool(_BETWEEN_WORDS.fullmatch(*gap) or (is_short_form and _AFTER_SHORT_FORM.fullmatch(*gap)))

    def _mention(self, titles: list[Span], name: list[Span], run: list[Span]) -> Iterator[Datum]:
        page = self._page
        while name and (page[name[-1]].islower() or name[-1].end - name[-1].start == 1):
            name = name[:-1]
        full = [fold(page[word]) for word in name if word.end - word.start > 1 and not page[word].islower()]
        if not 1 <= len(full) <= _MOST_WORDS:
            return
        span = Span(name[0].start, name[-1].end)
        is_surname = len(name) == 1
        if not (titles if is_surname else titles or full[0] in self._given or self._names.name_in(span)):
            return
        traits = {
            "titled": bool(titles),
            "givenName": not is_surname and full[0].partition("-")[0] in self._given,
            "initial": any(page.text[word.start + 1 : word.end + 1] == "." for word in name),
            "surnameOnly": is_surname,
            "long": len(full) > 2,
            "ordinaryWords": sum(word in self._in_lower_case for word in full) / len(full),
            "surnameAgain": self._counts[full[-1]] > 1,
            "cutBefore": (titles or name)[0] != run[0],
            "cutAfter": name[-1] != run[-1] and not page[run[-1]].islower(),
        }
        yield Datum((titles or name)[0].start, span.end, {"value": page[span]}, traits)
