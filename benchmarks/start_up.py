"""The CPU time of `extract` on one page, start-up and the worker included, with and without a filled cache.

python benchmarks/start_up.py PAGE... [--peer CHECKOUT]
"""

import argparse
import os
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

from measuring import report, run

CHECKOUT = Path(__file__).resolve().parent.parent


def main(pages: list[Path], peer: Path | None, rounds: int, scratch: Path) -> None:
    def cpu_seconds(checkout: Path, cache: object, page: Path) -> float:
        # Each checkout gets its bytecode, as an installed package has. The working folder must not shadow either.
        settings = {"PYTHONPATH": str(checkout), "PYTHONSAFEPATH": "1", "PYTHONDONTWRITEBYTECODE": ""}
        environment = os.environ | settings | {"ONTOEXTRACT_CACHE": str(cache)}
        return run("extract", page, environment=environment).cpu_seconds

    costs: dict[str, dict[Path, list[float]]] = defaultdict(lambda: defaultdict(list))
    for _ in range(rounds):  # The runs alternate, so that all meet the same load on the machine.
        for page in pages:
            cache = tempfile.mkdtemp(dir=scratch)
            costs["extract of one page, the first time"][page].append(cpu_seconds(CHECKOUT, cache, page))
            costs["extract of one page, later"][page].append(cpu_seconds(CHECKOUT, cache, page))
            costs["extract of one page, with the cache off"][page].append(cpu_seconds(CHECKOUT, "off", page))
            if peer:
                costs["the peer"][page].append(cpu_seconds(peer, scratch / "peer", page))

    seconds = {what: mean(map(min, by_page.values())) for what, by_page in costs.items()}
    for what, cost in seconds.items():
        report(what, f"{cost:.2f} s", f"{cost / seconds['the peer']:.2f} × the peer" if peer else "")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("pages", nargs="+", type=Path, metavar="PAGE")
    parser.add_argument("--peer", type=Path, metavar="CHECKOUT", help="another checkout, such as a release's")
    parser.add_argument("--rounds", type=int, default=5, help="each page counts with its fastest round")
    options = parser.parse_args()
    if options.peer and not (options.peer / "ontoextract").is_dir():
        parser.error(f"{options.peer} is not a checkout of ontoextract")
    with tempfile.TemporaryDirectory() as folder:
        main(options.pages, options.peer, options.rounds, Path(folder))
