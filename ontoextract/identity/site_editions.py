"""Which edition a page is about: the year that it states, and the year that its folder is named for."""

from collections import Counter, defaultdict
from functools import cache

from ontoextract.common.urls import is_under
from ontoextract.identity.match_profiles import MatchProfile
from ontoextract.identity.site_layout import SiteLayout, YearInPath, years_in_path

_FULL_YEAR_DIGITS = 4


class Editions:
    """The editions of the pages in one layout."""

    def __init__(self, layout: SiteLayout) -> None:
        self._layout = layout
        self.year_of_folder = cache(self._year_of_folder)
        self._years_by_prefix = cache(self._count_years_by_prefix)

    def year_of(self, page: MatchProfile) -> str | None:
        """Return the year of the edition whose front page this is."""
        return self.year_of_folder(page) or stated_year(page)

    def other_year(self, page: MatchProfile, front: MatchProfile, year: str | None) -> str | None:
        """Return the year of the other edition that a page may be about, as seen from a front page of this year."""
        folder_year = self.year_of_folder(page)
        if folder_year and folder_year != year and folder_year != self.year_of_folder(front):
            # Beside a front page that gives no year, a file that is named for one is no archive.
            return folder_year if year or self._is_in_folder_of(page, folder_year) else None
        if year is None or year in stated_years(page):
            return None
        return stated_year(page)

    def _year_of_folder(self, page: MatchProfile) -> str | None:
        """Return the year for which the page's folder or file is named, if the pages there bear it out.

        A folder may be named for the year in which a site began or was saved, and a number may be no year at all.
        """
        for found in years_in_path(page):
            uppers = self._layout.above[page]
            widest = max(uppers, key=lambda upper: (len(self._layout.below[upper]), upper.name), default=page)
            counts = self._years_by_prefix(widest)[found.prefix]
            if year := _confirmed_year(found, counts, page):
                return year
        return None

    def _count_years_by_prefix(self, top: MatchProfile) -> dict[str, Counter[str]]:
        """Count the years that a page and its neighbours state, under each path prefix that may name a year."""
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for page in dict.fromkeys([top, *self._layout.below[top], *self._layout.peers(top)]):
            if not page.is_listed and not page.retired:
                for prefix in {found.prefix for found in years_in_path(page)}:
                    counts[prefix].update(stated_years(page))
        return counts

    def _is_in_folder_of(self, page: MatchProfile, year: str) -> bool:
        folder = page.site_location.folders[-1]
        return any(year.endswith(found.digits) and is_under(folder, found.prefix) for found in years_in_path(page))


def stated_years(page: MatchProfile) -> list[str]:
    """Return the year that the page gives for its edition, and that of its most reliable date."""
    rule = page.rule.site
    assert rule
    comparators = (rule.edition, *rule.dated[:1])
    return list(dict.fromkeys(year for comparator in comparators for year in page.values_of(comparator)))


def stated_year(page: MatchProfile) -> str | None:
    return next(iter(stated_years(page)), None)


def _confirmed_year(found: YearInPath, counts: Counter[str], page: MatchProfile) -> str | None:
    """Return the year that a number in a page's path stands for, given the years that the pages there state."""
    own_year = stated_year(page)
    if own_year and (page.is_listed or page.retired or page.succeeded):
        return None
    is_full = len(found.digits) == _FULL_YEAR_DIGITS
    if not counts:
        return found.digits if is_full and is_under(page.site_location.folders[-1], found.prefix) else None
    year = max((year for year in counts if year.endswith(found.digits)), key=lambda year: counts[year], default=None)
    return year if year and counts[year] == max(counts.values()) else None
