"""Which of the store's events are the editions of a watched series."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from pyoxigraph import NamedNode

from ontoextract.claims.claims import Claims
from ontoextract.common.text import words
from ontoextract.crawl.site_frontier import PageRole
from ontoextract.crawl.site_links import letters, year_in_url
from ontoextract.domain.domain import Domain
from ontoextract.events.event import SCI
from ontoextract.events.watch_list import WatchedSeries, edition_path
from ontoextract.rdf.facts import Facts, local
from ontoextract.rdf.namespaces import Namespace
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.db.watch_tables import WatchedPage
from ontoextract.store.entities.members import MemberRepository

_SCHEMA = Namespace("https://schema.org/")
_DAY_PATHS = ((_SCHEMA.startDate,), (_SCHEMA.endDate,), (SCI.deadline, SCI.date))


@dataclass(frozen=True)
class SiteEvent:
    """An event of which a watched site's pages are sources. Its names are those that the pages give."""

    path: str
    year: int | None
    last_day: date | None
    pages: tuple[WatchedPage, ...]
    acronyms: tuple[str, ...]
    """The commonest first."""
    names: tuple[str, ...]
    series_name: str | None
    states_year: bool
    is_listed: bool
    """Whether it is only an entry of lists, with no page of its own."""

    @property
    def home(self) -> WatchedPage:
        """The page that is most likely its front page."""
        return min(self.pages, key=lambda page: (page.role == PageRole.LISTED, page.depth, len(page.address)))

    @property
    def has_root(self) -> bool:
        """Whether it is the subject of the list's address, or of one at which a later edition was found."""
        return not self.is_listed and any(page.role in (PageRole.HOME, PageRole.EDITION) for page in self.pages)


@dataclass(frozen=True)
class SeriesEvents:
    """The events on the site of a watched series."""

    series: WatchedSeries
    events: list[SiteEvent]
    """All of them, with hosted events and namesakes."""
    editions: dict[int, SiteEvent]
    """By year, the earliest first."""

    @property
    def latest(self) -> SiteEvent | None:
        return self.editions[max(self.editions)] if self.editions else None

    def is_later_edition(self, claims: Claims, after: int) -> bool:
        """Return whether a page is about an edition of the series after a year."""
        if not claims.records:
            return False
        facts, record = claims.facts, claims.records[0]
        year = _stated_year(facts, record) or min((day.year for day in _days(facts, record)), default=0)
        known = [edition for edition in self.editions.values() if edition.has_root]
        acronyms = [self.series.acronym, *(acronym for edition in known for acronym in edition.acronyms[:1])]
        names = [self.series.name or "", *(name for edition in known for name in edition.names[:1])]
        stated_acronyms, stated_names = _texts(facts, record, SCI.acronym), _texts(facts, record, _SCHEMA.name)
        is_named = _shares_acronym(stated_acronyms, acronyms) or _shares_name(stated_names, names)
        return year > after and (is_named or not (stated_acronyms or stated_names))


def find_edition(ledger: Ledger, acronym: str, year: int) -> str | None:
    """Return the path of the event of a series and a year, or None if the store has none."""
    path = ledger.iris.follow(edition_path(acronym, year))
    return path if ledger.entities.facts(path) else None


def find_series_events(ledger: Ledger, domain: Domain, series: WatchedSeries) -> SeriesEvents:
    """Return the events that a series' pages describe. No merging may be pending."""
    entities = ledger.watched_pages.entities(series.key, domain.name)
    pages = defaultdict(list)
    for page in ledger.watched_pages.of_site(series.key):
        for entity in entities.get(page.url, ()):
            pages[entity].append(page)
    repository = MemberRepository(ledger, domain)
    events = [event for entity in sorted(pages) if (event := _read_event(repository, entity, pages[entity]))]

    # The list may spell the acronym otherwise than the site does.
    acronyms = [series.acronym]
    if not any(_shares_acronym(event.acronyms[:1], acronyms) for event in events if event.has_root):
        acronyms += [acronym for event in events if event.has_root for acronym in event.acronyms[:1]]

    def fitness(event: SiteEvent) -> tuple[bool, bool, bool, bool, int]:
        is_exact = letters(series.acronym) in map(letters, event.acronyms[:1])
        is_named = is_exact or _shares_name(event.names[:1], [series.name or ""])
        return not event.is_listed and is_named, event.has_root, is_named, not event.is_listed, len(event.pages)

    editions: dict[int, SiteEvent] = {}
    for event in sorted(events, key=fitness, reverse=True):
        is_own = any(fitness(event)[:3]) or not set(map(letters, acronyms)).isdisjoint(map(letters, event.acronyms[:1]))
        is_unnamed = not event.acronyms and any(page.role == PageRole.LISTED for page in event.pages)
        if event.year and (is_own or is_unnamed):
            editions.setdefault(event.year, event)
    return SeriesEvents(series, events, dict(sorted(editions.items())))


def _read_event(repository: MemberRepository, entity: str, pages: list[WatchedPage]) -> SiteEvent | None:
    facts, node = repository.ledger.entities.facts(entity), local(entity)
    if SCI.ScientificEvent not in facts.classes(node):
        return None
    members = [member for member in repository.members(entity) if member.profile]
    members.sort(key=lambda member: not member.is_front_page)

    def stated(*path: NamedNode) -> tuple[str, ...]:
        counts = Counter(fact.value.value for member in members for fact in member.facts.follow(member.node, path))
        return tuple(value for value, _ in counts.most_common())

    # The pages' year counts before a corrected one, since the IRI is made of it.
    days, years = _days(facts, node), stated(SCI.year)
    year = _stated_year(facts, node)
    if years and str(year) not in years:
        year = int(years[0])
    if not year and days:  # The year in an address is believed if a date bears it out.
        last = max(days).year
        year = next((found for page in pages if (found := year_in_url(page.address)) in (last, last + 1)), last)
    return SiteEvent(
        path=entity,
        year=year,
        last_day=max(days, default=None),
        pages=tuple(pages),
        acronyms=stated(SCI.acronym),
        names=stated(_SCHEMA.name),
        series_name=next(iter(stated(SCI.inSeries, _SCHEMA.name)), None),
        states_year=bool(years),
        is_listed=all(member.is_listed for member in members),
    )


def _texts(facts: Facts, node: NamedNode, property_: NamedNode) -> list[str]:
    return [fact.value.value for fact in facts.get(node, property_)]


def _stated_year(facts: Facts, node: NamedNode) -> int | None:
    texts = [*_texts(facts, node, SCI.year), *_texts(facts, node, _SCHEMA.startDate)]
    return int(texts[0][:4]) if texts else None


def _days(facts: Facts, node: NamedNode) -> list[date]:
    return [date.fromisoformat(fact.value.value) for path in _DAY_PATHS for fact in facts.follow(node, path)]


def _shares_acronym(ours: Iterable[str], theirs: list[str]) -> bool:
    """Return whether two acronyms are equal, but for a word before one of them, as in `ACM FERN`."""
    return any(
        letters(short) in (letters(long), letters(long.partition(" ")[2]))
        for own in ours
        for other in theirs
        for short, long in ((own, other), (other, own))
    )


def _shares_name(ours: Iterable[str], theirs: list[str]) -> bool:
    """Return whether one of our names ends in one of theirs, as it does after an edition's number."""
    endings = tuple(" " + " ".join(words(name)) for name in theirs if name)
    return any(f" {' '.join(words(name))}".endswith(endings) for name in ours)
