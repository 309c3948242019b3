"""Serves the site that the manual describes on localhost, and can spoil any one download."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from mimetypes import guess_type
from pathlib import Path

WEB = Path(__file__).parents[1] / "export" / "web"

MANUAL = WEB.parents[1] / "docs" / "web-page.md"


def is_deployed(name):
    """The page's own files, and of its folders only what the manual says to copy."""
    return "/" not in name or f"`{name}`" in MANUAL.read_text("utf-8")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site, name = self.server, self.path[1:] or "index.html"
        path = site.model / name[6:] if name.startswith("model/") else WEB / name
        fault = site.faults.get(path.name)
        if fault == "unanswered":
            return
        if isinstance(fault, int) or not (path.is_file() and is_deployed(name)):
            return self.send_error(fault or 404)
        content = fault if isinstance(fault, bytes) else path.read_bytes()
        half = content[: len(content) // 2]
        self.send_response(200)
        self.send_header("Content-Type", guess_type(name)[0] or "application/octet-stream")
        self.send_header("Content-Length", len(half if fault == "truncated" else content))
        self.end_headers()
        site.sent += len(content)
        with suppress(ConnectionError):  # a page that has failed stops reading
            self.wfile.write(half)
            if fault == "stalled":
                site.resume.wait(60)
            if fault not in ("cut", "truncated"):
                self.wfile.write(content[len(half) :])

    def log_message(self, *_):
        pass


@contextmanager
def serving(model, faults=None):
    """`faults` maps a file's name to a status, to other bytes, or to what goes wrong with it."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as site:
        site.model, site.faults, site.sent = model, faults or {}, 0
        site.resume = threading.Event()
        site.address = f"http://127.0.0.1:{site.server_port}/"
        threading.Thread(target=site.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield site
        finally:
            site.resume.set()
            site.shutdown()
