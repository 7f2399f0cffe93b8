"""Dates."""

from ontoextract.recognizers.dates.date_finder import find_dates, find_daytimes, find_times

__all__ = ["find_dates", "find_daytimes", "find_times"]
