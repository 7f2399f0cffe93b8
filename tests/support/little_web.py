"""Real HTTP servers on loopback addresses, which log the requests that they receive."""

import ssl
import threading
import time
from contextlib import contextmanager, suppress
from datetime import datetime
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


class Host:
    """A page is HTML, a (status, headers, body), or a function of the request that gives either."""

    def __init__(self, server):
        self.address = "http://{}:{}".format(*server.server_address)
        self.server = server
        self.pages, self.requests = {}, []

    def asked(self):
        return [request.path for request in self.requests if request.path != "/robots.txt"]

    def times(self, path):
        return [request.time for request in self.requests if request.path == path]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        host, self.time = self.server.host, time.monotonic()
        host.requests.append(self)
        page = host.pages.get(self.path) or host.pages.get(self.path.partition("?")[0], (404, {}, b""))
        page = page(self) if callable(page) else page
        if isinstance(page, str):
            tag = f'"{sha256(page.encode()).hexdigest()}"'
            headers = {"Content-Type": "text/html; charset=utf-8", "ETag": tag}
            page = (304, headers, b"") if self.headers["If-None-Match"] == tag else (200, headers, page.encode())
        if page is None:  # The connection is closed with no response.
            return
        self.status, headers, body = page
        with suppress(OSError):
            self.send_response(self.status)
            for name, value in {"Content-Length": len(body), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def hosting(number="127.0.0.1", tls=None, port=0):
    with ThreadingHTTPServer((number, port), _Handler) as server:
        server.host = Host(server)
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server.host
        finally:
            server.shutdown()


def self_signed(path, host_name):
    """Return a server's TLS context for the name. The file holds the certificate, for a client to trust."""
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string(f"CN={host_name}")
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, datetime(2020, 1, 1), datetime(2100, 1, 1))
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName(host_name)]), critical=False)
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(secret + builder.sign(key, hashes.SHA256()).public_bytes(pem))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context


def listing(*links):
    """Return a page of links. Each is a URL, or a URL with its text."""
    pairs = (link if isinstance(link, tuple) else (link, "Conference on Ink") for link in links)
    items = "".join(f'<li><a href="{url}">{text}</a>' for url, text in pairs)
    return f"<title>Upcoming conferences</title><h1>Upcoming conferences</h1><ul>{items}</ul>"


def redirect(target, status=302):
    return status, {"Location": target}, b""
