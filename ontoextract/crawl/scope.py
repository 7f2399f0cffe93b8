"""Where a crawl may go, and how far. The command line imports this for its defaults, so it must stay light."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from urllib.parse import SplitResult, unquote, urlsplit


@dataclass(frozen=True)
class CrawlLimits:
    """The limits on one run of the crawler."""

    max_pages: int = 1000
    max_depth: int = 6
    """The number of links from a seed."""
    max_minutes: float = 60
    max_search_pages: int = 3
    """The pages of results for each search."""
    delay_seconds: float = 1
    """Between two requests to one host."""
    timeout_seconds: float = 60
    """For one request."""


@dataclass(frozen=True)
class UrlFilters:
    """Which links to follow. A host includes its subdomains, a path is a prefix, and `*` in either matches anything."""

    hosts: tuple[str, ...] = ()
    skipped_hosts: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    skipped_paths: tuple[str, ...] = ()

    def admits(self, url: str) -> bool:
        parts = urlsplit(url)
        if self.hosts and not _matches_host(parts, self.hosts):
            return False
        if self.paths and not _matches_path(parts, self.paths):
            return False
        return not _matches_host(parts, self.skipped_hosts) and not _matches_path(parts, self.skipped_paths)


def _matches_host(url: SplitResult, patterns: tuple[str, ...]) -> bool:
    names = (url.hostname or "", url.netloc)  # A pattern may include a port.
    return any(fnmatchcase(f".{name}", f"*.{pattern.lower()}") for pattern in patterns for name in names)


def _matches_path(url: SplitResult, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(unquote(url.path), f"{pattern}*") for pattern in patterns)
