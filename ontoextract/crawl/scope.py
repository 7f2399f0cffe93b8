"""Where a crawl may go, and how far."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from urllib.parse import unquote, urlsplit


@dataclass(frozen=True)
class Limits:
    max_pages: int = 1000
    max_depth: int = 6
    max_minutes: float = 60
    max_search_pages: int = 3
    delay_seconds: float = 1
    timeout_seconds: float = 60


@dataclass(frozen=True)
class Filters:
    """A host stands for its subdomains too. A path is the start of one, and either may hold `*`."""

    hosts: tuple[str, ...] = ()
    skipped_hosts: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    skipped_paths: tuple[str, ...] = ()

    def admit(self, url: str) -> bool:
        parts = urlsplit(url)

        def is_on(hosts: tuple[str, ...]) -> bool:
            names = (parts.hostname or "", parts.netloc)
            return any(fnmatchcase(f".{name}", f"*.{host.lower()}") for host in hosts for name in names)

        def is_at(paths: tuple[str, ...]) -> bool:
            return any(fnmatchcase(unquote(parts.path), f"{path}*") for path in paths)

        is_wanted = (not self.hosts or is_on(self.hosts)) and (not self.paths or is_at(self.paths))
        return is_wanted and not is_on(self.skipped_hosts) and not is_at(self.skipped_paths)
