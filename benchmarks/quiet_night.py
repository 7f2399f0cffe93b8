"""The cost of `watch` on a night when none of its sites has changed.

python benchmarks/quiet_night.py [SITES]

The sites are generated, have two pages each and no link that leaves them, and are folders of one server on loopback.
The figures are the command's CPU time, start-up included.
"""

import json
import sys
import tempfile
from datetime import date
from pathlib import Path

from corners import call, committee, name
from measuring import report, run
from watch_list import SiteServer

MENU = '<nav><a href="./">Home</a> <a href="committee.html">Committee</a></nav>'


def write_site(folder: Path, number: int) -> str:
    """Write the site of a coming event, and return its acronym, which is also its folder."""
    acronym, start = f"{name(number).upper()}X", date(date.today().year + 1, 6, 14)
    site = folder / acronym
    site.mkdir(parents=True)
    (site / "index.html").write_text(call(acronym, f"{name(number)} Systems", start, body=MENU), encoding="utf-8")
    people = committee(range(3 * number, 3 * number + 3))
    (site / "committee.html").write_text(f"<title>Committee</title>{MENU}{people}", encoding="utf-8")
    return acronym


def main(sites: int, folder: Path) -> int:
    acronyms = [write_site(folder / "sites", number) for number in range(sites)]
    server = SiteServer(folder / "sites", "http://sites.example/")
    series = [{"acronym": acronym, "url": f"{server.url}{acronym}/"} for acronym in acronyms]
    (folder / "watch.yml").write_text(json.dumps({"series": series}), encoding="utf-8")
    downloads = []
    for night in ("the first run", "a quiet night"):
        server.statuses.clear()
        cost = run("watch", folder / "watch.yml", "--delay", "0", "--store", folder / "store")
        downloads.append(server.statuses.count(200))
        requests = f"{len(server.statuses)} requests, {downloads[-1]} downloads"
        report(f"watch of {sites} sites, {night}", f"{cost.cpu_seconds:.1f} s", requests)
    return 0 if downloads[0] >= sites and not downloads[1] else 1


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 500, Path(scratch)))
