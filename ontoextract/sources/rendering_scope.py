"""Which pages are read through a browser."""

from collections.abc import Iterable
from dataclasses import dataclass

from ontoextract.common.urls import is_within


@dataclass(frozen=True)
class RenderingScope:
    """The URLs to render. It is false if it names none."""

    everything: bool = False
    sites: tuple[str, ...] = ()
    """Each a host or a folder on one, such as `uni.example/quill`, with or without a scheme."""
    as_before: bool = True
    """Whether the crawler also renders the sites of which the store holds a rendered page."""

    @staticmethod
    def of(render: bool | None, sites: Iterable[str] | None = None) -> "RenderingScope":
        """Return the scope of `--render`, of `--no-render` or of neither, and of each `--render-site`."""
        return RenderingScope(bool(render), tuple(sites or ()), as_before=render is not False)

    def __bool__(self) -> bool:
        return self.everything or bool(self.sites)

    def includes(self, url: str) -> bool:
        return self.everything or any(is_within(url, site) for site in self.sites)


NO_RENDERING = RenderingScope()
