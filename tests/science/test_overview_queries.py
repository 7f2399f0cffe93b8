"""The stored queries that sum up many events, on a store with three editions of one series and one of another."""

import pytest
from support.quill_site import Keeper, front, save

ADA, BO, CY = "Ada Reed, University of Vellum", "Bo Wren, University of Vellum", "Cy Lark, Parchment Institute"


def call(year, acronym, subject, notified, chairs, members):
    lists = {"General Chairs": chairs[:1], "Program Chairs": chairs, "Program Committee": members}
    body = f"<h2>Important dates</h2><ul><li>Paper submission: 20 February {year}<li>Notification: {notified}</ul>"
    body += "".join(f"<h2>{title}</h2><ul><li>{'<li>'.join(people)}</ul>" for title, people in lists.items())
    return front(year, acronym, subject, body, menu="")


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    folder = tmp_path_factory.mktemp("overview")
    save(folder / "a.html", call(2024, "QUILL", "Quill Systems", "1 March 2024", [ADA], [BO, CY]))
    save(folder / "b.html", call(2025, "QUILL", "Quill Systems", "1 March 2025", [ADA, CY], [BO]))
    save(folder / "c.html", call(2025, "NIB", "Nib Making", "20 February 2025", [ADA], [BO]))
    save(folder / "d.html", front(2026, menu="").replace("Porto, Portugal", "Oslo, Norway"))
    keeper = Keeper(folder / ".store")
    keeper("ingest", folder)

    def rows(name, columns, *options):
        return [tuple(row[column] for column in columns.split()) for row in keeper.lines("query", name, *options)]

    return rows


def test_a_chair_counts_once_for_each_event(ask):
    assert ask("top-chairs", "name events") == [("Ada Reed", 3), ("Cy Lark", 1)]


def test_institutions(ask):
    assert ask("institutions", "name events people chairs") == [
        ("University of Vellum", 3, 2, 1),
        ("Parchment Institute", 2, 1, 1),
    ]


def test_events_by_country_and_year(ask):
    assert ask("by-country-and-year", "country year events") == [("NO", 2026, 1), ("PT", 2024, 1), ("PT", 2025, 2)]


def test_review_time_is_in_days_and_counts_a_leap_day(ask):
    assert ask("review-time", "acronym year days") == [("NIB", 2025, 0), ("QUILL", 2025, 9), ("QUILL", 2024, 10)]


def test_a_series_history_has_one_row_for_each_edition(ask):
    rows = ask("series-history", "year city reviewDays committee chairs", "--param", "acronym=quill")
    assert [row[:4] for row in rows] == [(2024, "Porto", 10, 3), (2025, "Porto", 9, 3), (2026, "Oslo", None, None)]
    assert [row[4] and sorted(row[4].split("; ")) for row in rows] == [["Ada Reed"], ["Ada Reed", "Cy Lark"], None]
