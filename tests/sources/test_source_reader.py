import io
import os
import sys

import pytest

from ontoextract.errors import SourceError
from ontoextract.sources.document import MAX_DOCUMENT_BYTES, MediaType
from ontoextract.sources.source_reader import expand_folders, read_sources

MAIL = b"From ana@quill.example Tue Feb  2 10:00:00 2027\nSubject: Ink\n\nFrom here on\n>From there\n\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_a_folder_gives_its_pages_in_order(folder):
    for name in ["b.html", "a/z.txt", "a-1.md", ".hidden.html", ".git/x.html", "logo.PNG", "labels.jsonl"]:
        (folder / "calls" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "calls" / name).write_text("Ink")
    os.mkfifo(folder / "calls/pipe")
    (folder / "calls/loop").symlink_to(folder / "calls")
    names = ["./calls/a/z.txt", "./calls/a-1.md", "./calls/b.html"]
    documents = list(read_sources(["./calls/"]))
    assert [document.source for document in documents] == expand_folders(["./calls/"]) == names
    assert documents[2].path == folder / "calls/b.html"


@pytest.mark.parametrize(
    ("name", "content", "media_type"),
    [
        ("a.HTM", b"Ink", MediaType.HTML),
        ("a.txt", b"<!DOCTYPE html><p>Ink", MediaType.HTML),
        ("a.php", "<p>Ink".encode("utf-16"), MediaType.HTML),
        ("a.md", b"<p>Ink", MediaType.MARKDOWN),
        ("a", b"Write to <ana@quill.example>", MediaType.TEXT),
        ("a", b"Subject: Ink\nMIME-Version: 1.0\n\nHi", MediaType.MAIL),
        ("a.html", b"%PDF-1.7\n\0\0\0", MediaType.PDF),
    ],
)
def test_the_format_comes_from_content_and_name(folder, name, content, media_type):
    (folder / name).write_bytes(content)
    assert [document.media_type for document in read_sources([name])] == [media_type]


def test_each_failure_names_its_cause_and_the_rest_go_on(folder):
    (folder / "nothing").mkdir()
    (folder / "blank.html").write_text(" \n")
    (folder / "image.html").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    (folder / "huge.txt").write_bytes(b"a" * (MAX_DOCUMENT_BYTES + 1))
    (folder / "good.txt").write_text("Ink")
    causes = {
        "missing.html": "no such file",
        "nothing": "no pages",
        "blank.html": "empty",
        "image.html": "binary",
        "huge.txt": "too large",
        "ftp://127.0.0.1/a": "only http",
    }
    *failures, good = read_sources([*causes, "good.txt"])
    assert good.content == b"Ink"
    for failure, (source, cause) in zip(failures, causes.items(), strict=True):
        assert isinstance(failure, SourceError)
        assert str(failure).startswith(f"{source}: {cause}")


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"<p>Ink\n<p>Nibs")))
    (document,) = read_sources(["-"])
    assert (document.content, document.media_type, document.path) == (b"<p>Ink\n<p>Nibs", MediaType.HTML, None)


def test_a_mailbox_gives_mails_that_stay_the_same_when_it_grows(folder):
    def mails():
        return [(mail.source, mail.member, mail.content) for mail in read_sources(["box.mbox"])]

    (folder / "box.mbox").write_bytes(MAIL + MAIL.rstrip())
    before = mails()
    (folder / "box.mbox").write_bytes(MAIL * 3)
    assert mails()[:2] == before
    assert mails()[2] == ("box.mbox#3", "3", b"Subject: Ink\n\nFrom here on\nFrom there\n")
