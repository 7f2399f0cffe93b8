"""How many fetches the crawler needs to find the events of a generated web, against a breadth-first crawl.

    python benchmarks/focus.py [SEED]

The web is a portal with departments, news, shops, people and lists of events, all linked at random as well.
"""

import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.little_web import hosting

EVENTS, LISTS, OTHER_PAGES = 40, 8, 1400
WANTED_SHARE = 0.95
MAX_FETCH_RATIO = 1 / 3
SUBJECTS = ["Ink", "Tides", "Kelp", "Glaciers", "Pollen", "Lichen", "Basalt", "Orbits", "Enzymes", "Dialects"]
METHODS = ["Modelling", "Sensing", "Archives", "Logic"]
FILLERS = [
    ("Shop: {} mugs", "Add to cart. Free shipping. Best price. Buy now."),
    ("My notes on {}", "Posted by me. I think that I learned a lot. Leave a comment."),
    ("{} 101", "Syllabus, homework, midterm exam, office hours and grading."),
    ("The {} Laboratory", "Our group studies this. Our research is led by our members. Publications."),
]


def link(path: str, text: str) -> str:
    return f'<a href="{path}">{text}</a>'


def make_web(rng: random.Random) -> tuple[dict[str, str], set[str]]:
    """Return the pages, and the paths of the events' front pages."""
    others = {f"/p/{n}": (rng.choice(FILLERS), rng.choice(SUBJECTS)) for n in range(OTHER_PAGES)}

    def random_links(count: int) -> list[str]:
        return [link(path, others[path][0][0].format(others[path][1])) for path in rng.sample(list(others), count)]

    pages, entries = {}, []
    for path, ((title, text), subject) in others.items():
        pages[path] = f"<title>{title.format(subject)}</title><h1>{title.format(subject)}</h1><p>{text}<p>" + " ".join(
            random_links(8)
        )
    for number in range(EVENTS):
        subject, method = SUBJECTS[number % 10], METHODS[number // 10]
        path, short, name = f"/e{number}/", (subject[:3] + method[0]).upper(), f"Workshop on {subject} {method}"
        menu = f"<nav>{link('./', 'Home')} {link('dates', 'Dates')} {link('sponsors', 'Sponsors')}</nav>"
        pages[path] = (
            f"<title>{short} 2027</title>{menu}<h1>{short} 2027: {name}</h1><p>14 June 2027, Porto, Portugal"
            f"<h2>Call for papers</h2><p>We invite original papers.<footer>{' '.join(random_links(4))}</footer>"
        )
        pages[f"{path}dates"] = f"<title>Dates - {short} 2027</title>{menu}<h1>Dates</h1><p>Papers due: 5 March 2027"
        pages[f"{path}sponsors"] = f"<title>Sponsors</title>{menu}<h1>Sponsors</h1><p>{' '.join(random_links(6))}"
        wordings = [link(path, f"{short} 2027"), link(path, name), f"{name}, 14 June 2027: {link(path, 'more')}"]
        entries.append(rng.choice(wordings))
    for number in range(LISTS):
        below = [link(f"/list/{n}", f"{SUBJECTS[n]} workshops") for n in (2 * number + 1, 2 * number + 2) if n < LISTS]
        items = [*entries[number::LISTS], *below, *random_links(6)]
        rng.shuffle(items)
        head = f"<title>Upcoming events</title><nav>{' '.join(random_links(5))}</nav><h1>Upcoming events</h1>"
        pages[f"/list/{number}"] = head + "<ul>" + "".join(f"<li>{item}" for item in items) + "</ul>"
    return pages, {f"/e{number}/" for number in range(EVENTS)}


def breadth_first(pages: dict[str, str], start: str) -> list[str]:
    order, seen = [start], {start}
    for path in order:
        for target in re.findall(r'href="([^"]+)"', pages[path]):
            target = target if target.startswith("/") else path[: path.rindex("/") + 1] + target.removeprefix("./")
            if target not in seen:
                seen.add(target)
                order.append(target)
    return order


def fetches_until_found(order: list[str], events: set[str]) -> int | None:
    places = [place for place, path in enumerate(order, start=1) if path in events]
    needed = round(WANTED_SHARE * len(events))
    return places[needed - 1] if len(places) >= needed else None


def main(seed: int) -> int:
    pages, events = make_web(random.Random(seed))
    with hosting() as host, tempfile.TemporaryDirectory() as store:
        host.pages = dict(pages)
        command = [sys.executable, "-m", "ontoextract", "crawl", f"{host.address}/list/0", "--delay", "0"]
        subprocess.run([*command, "--store", store], check=True)
    fetched, baseline = host.asked(), fetches_until_found(breadth_first(pages, "/list/0"), events)
    found = len(events.intersection(fetched))
    assert baseline
    print(f"{len(pages)} pages, {(2 * EVENTS + LISTS) / len(pages):.1%} of them relevant")
    print(f"breadth first: {WANTED_SHARE:.0%} of the events after {baseline} fetches")
    print(
        f"ontoextract:   after {fetches_until_found(fetched, events)}; {found} of {len(events)} in all {len(fetched)}"
    )
    print(f"ratio, of all its fetches: {len(fetched) / baseline:.2f}")
    return 0 if found >= WANTED_SHARE * len(events) and len(fetched) <= MAX_FETCH_RATIO * baseline else 1


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 1))
