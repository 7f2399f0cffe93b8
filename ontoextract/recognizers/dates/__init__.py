"""Dates, times of day and time zones, in every language that the Turtle has words for.

Start at `date_finder`, which runs the steps in order: `date_tokens` turns the page into symbols, `date_grammar`
matches dates in them, `times_of_day` and `distant_times` add times and zones, and `date_chains` joins ranges
and revisions. `date_labels` pairs listed dates with listed labels, and `counted_dates` applies lengths of time.
"""

from ontoextract.recognizers.dates.date_finder import find_dates, find_daytimes, find_times
from ontoextract.recognizers.dates.time_zones import parse_zone

__all__ = ["find_dates", "find_daytimes", "find_times", "parse_zone"]
