"""Small data joined into larger ones, so that Turtle can build a phrase from its words."""

from collections.abc import Iterator, Sequence

from ontoextract.common.text import Span
from ontoextract.recognizers.dates.grammar import close_bracket
from ontoextract.recognizers.lists.wording import Wording
from ontoextract.recognizers.scene import Arguments, Datum, Scene


def find_runs(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    """Each longest run of `part`, joined by a space or a `link`. A part that touches a `stop` is left out."""
    text, wording = scene.page.text, Wording(scene, arguments)
    stops = scene.find(arguments["stop"]) if "stop" in arguments else ()
    runs: list[Span] = []
    for part in clear_of(stops, scene.find(arguments["part"])):
        if runs and _joins(wording, Span(runs[-1].end, max(part.start, runs[-1].end))):
            last = runs.pop()
            runs.append(Span(last.start, max(last.end, part.end)))
        else:
            runs.append(part)
    for run in runs:
        end = close_bracket(text, run.start, run.end)
        yield Datum(run.start, end, {"value": " ".join(text[run.start : end].split())})


def clear_of(stops: Sequence[Span], spans: Sequence[Span]) -> Iterator[Span]:
    """The spans that no stop touches. Both are in the order of the text."""
    index = 0
    for span in spans:
        while index < len(stops) and stops[index].end <= span.start:
            index += 1
        if index == len(stops) or stops[index].start >= span.end:
            yield span


def _joins(wording: Wording, gap: Span) -> bool:
    text = wording.page.text
    if gap.end - gap.start <= 1 and text[gap.start : gap.end] in ("", " "):
        return True
    return any(
        not text[gap.start : link.start].strip(" ") and not text[link.end : gap.end].strip(" ")
        for link in wording.within("link", gap)[:1]
    )
