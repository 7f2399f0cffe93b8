import pytest

from ontoextract.claims.masked_text import MAX_CONTEXT_CHARACTERS, MaskedText, TextRun
from ontoextract.claims.masking import mask_pieces
from ontoextract.common.text import Span
from ontoextract.page.model import Page

TEXT = "Ask ada@quill.example, bo [at] ink [dot] example.\x01 Due 5 March."


def test_every_cut_gives_what_masking_the_original_gives():
    masked = MaskedText.of(Page(TEXT, ()))
    for start in range(len(TEXT) + 2):
        for end in range(start, len(TEXT) + 2):
            span, pieces = Span(start, end), mask_pieces(TEXT, (start, end))
            assert masked.split(span) == pieces
            assert "".join(run.text for run in masked.runs([span])) == "".join(pieces)


def test_runs_are_cut_at_marks_and_strikes():
    text = MaskedText.of(Page("Due: 1 May 8 May", (), struck=(Span(5, 10),)))
    assert text.runs_in_context(Span(5, 16), [Span(11, 16)]) == [
        TextRun("Due: "),
        TextRun("1 May", is_struck=True),
        TextRun(" "),
        TextRun("8 May", is_marked=True),
    ]


def test_long_context_is_cut_between_words():
    text = "feather " * 100 + "due" + " parchment" * 100
    before, quote, after = MaskedText.of(Page(text, ())).in_context(Span(800, 803))
    assert (before[:9], quote, after[-11:]) == ("…feather ", "due", " parchment…")
    assert max(len(before), len(after)) <= MAX_CONTEXT_CHARACTERS + 1


@pytest.mark.parametrize(
    ("span", "expected"), [(Span(15, 18), ("is ", "due", " soon")), (Span(6, 11), ("From: ", "Chair", "\nis due soon"))]
)
def test_hidden_blocks_are_no_context_unless_they_are_quoted(span, expected):
    text = MaskedText("From: Chair\nis due soon\nmarkup", (Span(0, 11), Span(24, 30)), "")
    assert text.in_context(span) == expected
