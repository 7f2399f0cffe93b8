"""Web archives, written by hand."""

import gzip


def record(url, body, day=1, status="200 OK", kind="response", warc=None, **headers):
    """Return a record. `warc` holds further fields of the record, and `headers` those of the HTTP response."""
    fields = "".join(f"{k.replace('_', '-')}: {v}\r\n" for k, v in ({"Content_Type": "text/html"} | headers).items())
    block = f"HTTP/1.1 {status}\r\n{fields}\r\n".encode() + body
    head = f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nWARC-Date: 2026-01-{day:02}T09:00:00Z\r\n"
    head += "".join(f"WARC-{name}: {value}\r\n" for name, value in (warc or {}).items())
    return f"{head}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


def gzipped(records):
    return b"".join(gzip.compress(member, mtime=0) for member in records)


def call(acronym="QUILL", due="19 March"):
    return f"""<h1>{acronym} 2027: International Conference on {acronym.title()} Systems</h1>
        <p>14-17 June 2027, Porto, Portugal</p><h2>Call for papers</h2><h2>Important dates</h2>
        <ul><li>Submission deadline: {due} 2027</li><li>Notification: 20 April 2027</li></ul>""".encode()
