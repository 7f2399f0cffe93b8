import gzip
import io
import json
import random
import zlib
from datetime import UTC, datetime
from types import SimpleNamespace

import brotli
import pytest
from support.archiving import call, gzipped, record
from support.readings import document
from support.running import ontoextract
from support.toy_domain import toy

from ontoextract import Store
from ontoextract.errors import KnowledgeError, SourceError
from ontoextract.sources.document import MAX_DOCUMENT_BYTES
from ontoextract.sources.prefilter import Prefilter
from ontoextract.sources.source_reader import read_sources

URL = "https://quill.example/"
PAGE = b"<p>Ink and nibs</p>"
BODIES = [b"<p>%s</p>" % random.Random(n).randbytes(400).hex().encode() for n in range(4)]
RECORDS = [record(f"{URL}{n}", body) for n, body in enumerate(BODIES)]
PACKINGS = [b"".join, gzipped, lambda records: gzip.compress(b"".join(records))]


@pytest.fixture(params=["file", "pipe"])
def read(request, tmp_path, monkeypatch):
    def read(content, prefilter=None):
        (tmp_path / "a.warc.gz").write_bytes(content)
        monkeypatch.setattr("sys.stdin", SimpleNamespace(buffer=io.BytesIO(content)))
        return list(read_sources([str(tmp_path) if request.param == "file" else "-"], prefilter=prefilter))

    return read


def chunked(body):
    return b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in (body[:5], body[5:], b""))


@pytest.mark.parametrize("pack", PACKINGS)
def test_responses_become_documents_and_the_rest_is_counted(read, pack):
    records = [
        record(URL, b"", kind="request"),
        record(URL, PAGE, status="404 Not Found"),
        record(URL, b"GIF89a", Content_Type="image/gif"),
        record("dns:quill.example", b"a"),
        record(URL, b""),
        record(f"<{URL}?utm_source=a>", PAGE, day=5, Content_Type="text/html; charset=KOI8-R"),
    ]
    (page,) = read(pack(records), prefilter := Prefilter())
    assert (page.url, page.path, page.content, page.charset) == (URL, None, PAGE, "koi8-r")
    assert page.retrieved == datetime(2026, 1, 5, 9, tzinfo=UTC)
    assert prefilter.skipped == {"not a page": 2, "not status 200": 1, "unreadable": 1}


def test_bodies_are_decoded_within_the_limit_even_if_their_headers_lie(read):
    codings = {"gzip": gzip.compress(PAGE), "br": brotli.compress(PAGE), "deflate": zlib.compress(PAGE)[2:-4]}
    records = [record(URL, gzip.compress(b"a" * 2 * MAX_DOCUMENT_BYTES), Content_Encoding="gzip")]
    for coding, body in codings.items():
        records += (
            record(URL, payload, Content_Encoding=coding, Transfer_Encoding="chunked")
            for payload in (chunked(body), PAGE)
        )
    pages = read(gzipped(records), prefilter := Prefilter())
    assert [page.content for page in pages] == [PAGE] * 6
    assert prefilter.skipped == {"too large": 1}


@pytest.mark.parametrize("pack", PACKINGS[:2])
@pytest.mark.parametrize("kept", [3, 40, 300])
def test_a_truncated_archive_gives_what_it_holds_and_says_so(read, pack, kept):
    *pages, error = read(pack(RECORDS[:3]) + pack(RECORDS[3:])[:kept])
    assert [page.content for page in pages] == BODIES[:3]
    assert "only its whole records are read" in error.cause


def test_a_damaged_byte_costs_one_record(tmp_path):
    start, end = len(gzipped(RECORDS[:1])), len(gzipped(RECORDS[:2]))
    for place in [start, *range(start + 20, end, 13)]:
        content = bytearray(gzipped(RECORDS))
        content[place] ^= 0xFF
        (path := tmp_path / "a.warc.gz").write_bytes(content)
        found = [None if isinstance(item, SourceError) else item.content for item in read_sources([str(path)])]
        assert found == [BODIES[0], None, *BODIES[2:]], place


def test_every_member_of_a_gzipped_body_is_read(read):
    (page,) = read(record(URL, gzipped(BODIES) + b"\0\0", Content_Encoding="gzip"))
    assert page.content == b"".join(BODIES)


ORIGINAL = record(URL, BODIES[0], warc={"Record-ID": "<urn:a>", "Payload-Digest": "sha1:A"})


@pytest.mark.parametrize("pack", PACKINGS)
@pytest.mark.parametrize(
    ("status", "reference"),
    [
        ("200 OK", {"Payload-Digest": "sha1:A", "Truncated": "length"}),
        ("304 Not Modified", {"Refers-To": "<urn:a>"}),
        ("200 OK", {"Refers-To-Target-URI": URL, "Refers-To-Date": "2026-01-01T09:00:00Z"}),
    ],
)
def test_a_revisit_is_the_original_on_a_later_day(read, pack, status, reference):
    revisits = [record(URL, b"", 3, status, "revisit", warc) for warc in (reference, {"Payload-Digest": "sha1:X"})]
    pages = read(pack([RECORDS[3], ORIGINAL, record(URL, BODIES[1], 2), *revisits]), prefilter := Prefilter())
    assert [(page.content, page.retrieved.day) for page in pages[1:]] == [(BODIES[n % 2], n + 1) for n in range(3)]
    assert not pages[-1].is_truncated
    assert prefilter.skipped == {"revisit of a capture that was not read": 1}


def test_a_revisit_may_refer_to_another_archive_and_another_address(tmp_path):
    (tmp_path / "a.warc").write_bytes(record(f"{URL}copy", b"", 3, kind="revisit", warc={"Payload-Digest": "sha1:A"}))
    (tmp_path / "b.warc.gz").write_bytes(gzipped([RECORDS[3], ORIGINAL]))
    page = next(read_sources([str(tmp_path)]))
    assert (page.source, page.url, page.content) == (f"{tmp_path}/a.warc#{URL}copy", f"{URL}copy", BODIES[0])


@pytest.mark.slow
def test_a_whole_capture_beats_a_truncated_one_and_a_revisit_brings_back_its_original(tmp_path):
    def deadline_after(*records):
        (path := tmp_path / "a.warc").write_bytes(b"".join(records))
        store.ingest(path)
        return [row["due"] for row in store.query("SELECT ?due { ?event sci:submissionDeadline ?due }")]

    store, cut = Store(tmp_path / "store"), {"Truncated": "length"}
    assert deadline_after(record(URL, call(due="1 March"), 8, warc=cut)) == ["2027-03-01"]
    assert deadline_after(record(URL, call(due="2 March"), 9, warc=cut)) == ["2027-03-02"]
    whole, start = record(URL, call(), 1, warc={"Payload-Digest": "sha1:A"}), call().partition(b"<ul>")[0]
    assert deadline_after(whole) == ["2027-03-19"]
    assert deadline_after(record(URL, start, 10, warc=cut), record(URL, start, 11, Content_Length=999)) == [
        "2027-03-19"
    ]
    assert deadline_after(record(URL, call(due="5 March"), 2)) == ["2027-03-05"]
    assert deadline_after(whole, record(URL, b"", 3, kind="revisit", warc={"Payload-Digest": "sha1:A"})) == [
        "2027-03-19"
    ]


def test_a_page_s_name_is_a_source(tmp_path):
    (path := tmp_path / "a.warc").write_bytes(b"".join(RECORDS))
    page = list(read_sources([str(path)]))[2]
    assert list(read_sources([page.source])) == [page]


def test_the_first_test_counts_different_telltales_however_they_are_written(tmp_path):
    domain = toy(tmp_path, ':t a ex:FirstTest ; ex:atLeast 2 ; ex:telltale "purée", "boil*", "*suppe", "bay leaf" .')
    prefilter = Prefilter(domain.first_tests, only_archives=False)
    passing = ["PURÉE, boiled".encode(encoding) for encoding in ("utf-8", "cp1252", "utf-16")]
    passing += [b"<b>Pur&eacute;e</b> Erbsensuppe", b"Bay\nleaf, puree"]
    failing = [b"boil, boiled, boiling", b"parboil, suppen, bay leaf"]
    assert [content for content in passing + failing if prefilter.admits(document(content=content))] == passing


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1251", "koi8-r"])
def test_the_first_test_finds_a_telltale_in_any_common_encoding(tmp_path, encoding):
    prefilter = Prefilter(toy(tmp_path, ':t a ex:FirstTest ; ex:telltale "борщ" .').first_tests, only_archives=False)
    assert prefilter.admits(document(content="Борщ и хлеб".encode(encoding)))
    assert not prefilter.admits(document(content="Щи и хлеб".encode(encoding)))


def test_a_first_test_that_nothing_could_pass_is_refused(tmp_path):
    with pytest.raises(KnowledgeError, match="no page could pass"):
        _ = toy(tmp_path, ':t a ex:FirstTest ; ex:atLeast 2 ; ex:telltale "boil" .').first_tests


def test_the_first_test_holds_for_archives_unless_told_otherwise(tmp_path):
    (tmp_path / "a.warc").write_bytes(record(URL, PAGE))
    (tmp_path / "b.html").write_bytes(PAGE)
    for options, read in (([], 1), (["--first-test", "none"], 2), (["--first-test", "all"], 0)):
        done = ontoextract("extract", tmp_path, "--format", "jsonl", *options)
        assert (done.returncode, len(done.stdout.splitlines())) == (0, read)
        assert done.stderr == ("" if read == 2 else f"Not read: {2 - read} failed the first test.\n")


@pytest.mark.slow
def test_the_latest_capture_of_an_address_stands(tmp_path):
    def ingest(*captures):
        (path := tmp_path / f"{captures[0][0]}.warc").write_bytes(
            b"".join(record(URL, call(due=due), day) for day, due in captures)
        )
        said = ontoextract("ingest", path, "--store", tmp_path / "store").stderr
        event = json.loads(ontoextract("export", "--format", "jsonl", "--store", tmp_path / "store").stdout)
        return event["submissionDeadline"], "1 outdated" in said

    assert ingest((3, "19 March"), (2, "5 March")) == ("2027-03-19", True)
    assert ingest((5, "12 March"), (9, "19 March")) == ("2027-03-19", True)
    assert ingest((10, "26 March")) == ("2027-03-26", False)


def test_pages_that_give_nothing_can_be_dropped(tmp_path):
    (path := tmp_path / "a.warc").write_bytes(record(URL, call()) + record(f"{URL}ink", PAGE))
    command = ["ingest", path, "--store", tmp_path / "store", "--first-test", "none"]
    assert "1 new, 1 empty" in ontoextract(*command, "--drop-empty").stderr
    assert "1 unchanged, 1 new" in ontoextract(*command).stderr
