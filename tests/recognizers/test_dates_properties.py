from datetime import date, timedelta
from itertools import pairwise

from babel.dates import format_date, format_interval
from hypothesis import given, settings
from hypothesis import strategies as st
from support.dated_scenes import CUES, dates_in, days, lexicon

from ontoextract.common.text import Span
from ontoextract.page.model import Block, Page, Role
from ontoextract.recognizers.dates import find_dates, find_times
from ontoextract.recognizers.places import find_places
from ontoextract.recognizers.scene import Scene

SEEDED = settings(derandomize=True, deadline=None, max_examples=300, database=None)
DAYS = st.dates(date(1980, 1, 1), date(2060, 12, 31))
LOCALES = st.sampled_from(["en_US", "en_GB", "pt_BR", "es_ES", "fr_FR", "de_DE"])
PIECES = [
    *["5", "31", "00", "99", "2027", "1900", "'07", "1st", "3/4", "31/02/2027", "0/0/00", "5.3.", "2027-13-01", "٣"],
    *["March", "may", "Feb", "Friday", "mid", "end of", "de", "to", "and", "was", "extended from", "all dates"],
    *["24:00", "5pm", "23.59", "noon", "AoE", "UTC", "+19", "CST", "Europe/Nowhere", "Oslo time", "key dates"],
    *["Porto", "Portugal", "TX", "USA", "Texas", "University of", "Crete", "Hong Kong", "İ", "ß"],
    *[" ", " ", " ", ", ", "-", " – ", "/", ".", "(", ")", "->", ":", "\t", "\n"],
]


@SEEDED
@given(DAYS, LOCALES, st.sampled_from(["medium", "long", "full", "yyyy-MM-dd", "d MMM y"]))
def test_a_written_day_is_read_back(day, locale, form):
    [found] = dates_in(f"Quill: {format_date(day, form, locale)}.", locale[:2])
    assert (days(found), found.doubt) == (str(day), None)


@SEEDED
@given(DAYS, st.integers(1, 200), LOCALES, st.sampled_from(["yMMMd", "yMMMEd"]))
def test_a_written_range_is_read_back(first, length, locale, skeleton):
    last = first + timedelta(length)
    [found] = dates_in(f"Quill: {format_interval(first, last, skeleton, locale=locale)}", locale[:2])
    assert days(found) == f"{first}..{last}"


@SEEDED
@given(DAYS, LOCALES, st.integers(0, 360))
def test_a_day_without_its_year_is_found_from_a_later_one(day, locale, distance):
    [found] = dates_in(f"Quill: {format_date(day, 'd MMMM', locale)}", locale[:2])
    assert days(found.unanchored.anchored(day + timedelta(distance), "before")) == str(day)


@SEEDED
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=40), st.integers(0, 40), st.dates())
def test_any_text_gives_ordered_spans(pieces, struck_at, anchor):
    text = "".join(pieces)
    blocks, start = [], 0
    for line in text.split("\n"):
        blocks.append(Block(start, start + len(line), Role.TEXT, group=0))
        start += len(line) + 1
    scene = Scene(Page(text, tuple(blocks), struck=(Span(struck_at, struck_at + 8),)), lexicon())
    for recognizer in (find_dates, find_times, find_places):
        found = list(recognizer(scene, CUES))
        assert all(0 <= datum.start < datum.end <= len(text) for datum in found)
        assert all(one.end <= other.start for one, other in pairwise(found))
        for datum in found:
            if datum.unanchored:
                for side in ("before", "after", "around"):
                    assert "value" in datum.unanchored.anchored(anchor, side).facets
