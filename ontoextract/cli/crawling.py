"""What `crawl` and `refresh` share: their options, their progress and their summary."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ontoextract.cli.terminal import INTERRUPTED, Tally, complain, counted, note, progress_bar

if TYPE_CHECKING:
    from ontoextract.crawl.crawler import Crawler
    from ontoextract.crawl.frontier import Frontier
    from ontoextract.crawl.visiting import Visit

MaxPages = Annotated[int, typer.Option(min=1, metavar="N", help="The most addresses to fetch in this run.")]
MaxDepth = Annotated[int, typer.Option(min=0, metavar="N", help="The most links away from a starting point.")]
MaxMinutes = Annotated[float, typer.Option(min=0, metavar="MINUTES", help="The longest this run may take.")]
Delay = Annotated[float, typer.Option(min=0, metavar="SECONDS", help="The pause between requests to one host.")]
Timeout = Annotated[float, typer.Option(min=0.01, metavar="SECONDS", help="The longest one download may take.")]


class Outing(Tally):
    """Only a starting point that fails is named, and sets the status: dead links are the web's usual state."""

    def __init__(self) -> None:
        super().__init__()
        self._outcomes, self._causes = Counter[str](), Counter[str]()
        self._was_stopped = False
        self._waiting = 0

    def run(self, crawler: "Crawler", frontier: "Frontier") -> None:
        with progress_bar("Crawling") as advance:

            def report(visit: "Visit") -> None:
                self._count(visit)
                advance(self._outcomes.total(), self._outcomes.total() + frontier.count("waiting"))

            self._was_stopped = not crawler.run(report)
        self._waiting = frontier.count("waiting")

    def _count(self, visit: "Visit") -> None:
        self._outcomes.update([visit.outcome] * (visit.outcome != "known"))
        self._causes.update(filter(None, [visit.cause]))
        if visit.cause and not visit.lead.depth:
            self.failed += 1
            complain(f"{visit.lead.url}: {visit.cause}")
        elif not visit.cause:
            self.done += 1
        if (
            visit.outcome in ("junk", "message", "recommendation")
            and not visit.lead.depth
            and visit.lead.role == "page"
        ):
            note(f"{visit.lead.url}: read as {visit.outcome}, which leads nowhere: --as-list overrules that")

    def summarise(self, store: Path, records: int, when_idle: str) -> None:
        kinds = ", ".join(f"{number} {name}" for name, number in self._outcomes.most_common())
        note(f"{counted(self._outcomes.total(), 'page')}: {kinds}." if kinds else when_idle)
        for cause, number in self._causes.most_common():
            note(f"{number} not read: {cause}")
        if self._waiting:
            note(f"Stopped with {self._waiting} still to fetch: the same command goes on from here.")
        note(f"{store} holds {counted(records, 'record')}.")

    def finish(self) -> None:
        if self._was_stopped:
            raise typer.Exit(INTERRUPTED)
        if self.failed:
            super().finish()
