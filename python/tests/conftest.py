"""A site, a search service and a model on one loopback port. The tests name no other address."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

PATIENCE = 60
ARTICLE = (
    '<!doctype html><html lang="en"><title>Tides</title><nav><a href="/">Home</a></nav><main><h1>Tides</h1>'
    '<p>Spring tides follow the new and the full moon, as the <a href="table">tide table</a> shows.</p>'
    + "".join(
        f"<h2>Harbour {number}</h2><p>At harbour {number} the keeper notes the height of the water (水位) twice a day, "
        "and posts the figures on the sea wall for the crews to read.</p>"
        for number in range(12)
    )
    + "<h2>Neaps</h2><p>Neap tides come at the quarter moon, when the sun and the moon pull at right angles.</p></main>"
)


def make_pdf(text):
    stream = f"BT /F1 12 Tf 72 700 Td ({text}) Tj ET"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R /Resources <</Font <</F1 5 0 R>> >> >>",
        f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    file, table = "%PDF-1.4\n", "xref\n0 6\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(file):010} 00000 n \n"
        file += f"{number} 0 obj\n{body}\nendobj\n"
    return f"{file}{table}trailer\n<< /Size 6 /Root 1 0 R >>\nstartxref\n{len(file)}\n%%EOF\n".encode()


PDF = make_pdf("The harbour closes at noon on Friday.")


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def send(self, body, content_type, status=200, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": content_type, "Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        site, path = self.server, urlsplit(self.path).path
        site.requests.append((self.path, self.headers))
        hit = {"title": "Tides", "url": site.url("/article"), "content": "On tides.", "description": "On tides."}
        if path in site.routes:
            self.send(*site.routes[path](urlsplit(self.path).query))
        elif path == "/article":
            self.send(ARTICLE.encode(), "text/html; charset=utf-8")
        elif path == "/moved":
            self.send(b"", "text/plain", 302, Location="/article")
        elif path == "/loop":
            self.send(b"", "text/plain", 302, Location=f"/loop?{len(self.path)}{self.path}")
        elif path == "/notice.pdf":
            self.send(PDF, "application/pdf")
        elif path == "/search":
            self.send(json.dumps({"results": [hit]}).encode(), "application/json")
        elif path == "/res/v1/web/search":
            self.send(json.dumps({"type": "search", "web": {"results": [hit]}}).encode(), "application/json")
        elif path == "/meeting":
            site.meeting.wait(PATIENCE)
            self.send(b"met", "text/plain")
        elif path == "/stall":
            site.stalled.set()
            self.rfile.read(1)
            site.hung_up.set()
            self.close_connection = True
        else:
            self.send(b"no such page", "text/plain", 404)

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.chats.append((request, self.headers))
        reply = self.server.model(request)
        if isinstance(reply, tuple):
            self.send(reply[1].encode(), "text/event-stream", reply[0])
        elif request.get("stream"):
            self.send(as_stream(reply).encode(), "text/event-stream")
        else:
            self.send(json.dumps(completion("chat.completion", reply, message=reply)).encode(), "application/json")


def completion(kind, ended, **choice):
    reason = ended and ("tool_calls" if ended.get("tool_calls") else "stop")
    choices = [{"index": 0, "finish_reason": reason, **choice}]
    return {"id": "chat", "object": kind, "created": 0, "model": "scripted", "choices": choices}


def as_stream(message):
    chunks = [
        completion("chat.completion.chunk", None, delta=message),
        completion("chat.completion.chunk", message, delta={}),
    ]
    return "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks) + "data: [DONE]\n\n"


def calling(name, **arguments):
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"role": "assistant", "tool_calls": [{"index": 0, "id": name, "type": "function", "function": function}]}


class Site(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"127.0.0.1:{self.server_port}"
        self.requests, self.chats = [], []
        # A test's own pages: by path, a function from the query string to the body and its type.
        self.routes = {}
        self.stalled, self.hung_up, self.meeting = threading.Event(), threading.Event(), threading.Barrier(2)

    def url(self, path=""):
        return f"http://{self.address}{path}"

    def tool_results(self):
        return [message["content"] for message in self.chats[-1][0]["messages"] if message["role"] == "tool"]

    def model(self, request):
        """Searches, reads the article, and answers."""
        step = sum(message["role"] == "tool" for message in request["messages"])
        return [
            calling("web_search", query="neap tides"),
            calling("web_fetch", url=self.url("/article")),
            {"role": "assistant", "content": "At the quarter moon."},
        ][step]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keeps the settings, keys and proxies of whoever runs the tests out of them."""
    for name in list(os.environ):
        if name.upper().endswith(("_API_KEY", "_BASE_URL", "_PROXY")) or name.startswith(
            ("WEBWELL_", "OPENAI", "TRPC")
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("WEBWELL_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture
def site():
    with Site() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def local(site):
    """The options that point a tool at the site."""
    return {"allowed_addresses": [site.address], "provider": "searxng", "searxng_base_url": site.url()}


@pytest.fixture
def local_environment(site, monkeypatch, home):
    """The same for a program that is given no options."""
    monkeypatch.setenv("WEBWELL_ALLOWED_ADDRESSES", site.address)
    monkeypatch.setenv("SEARXNG_BASE_URL", site.url())
    home.mkdir()
    (home / "config.json").write_text(json.dumps({"version": 1, "web_access": {"provider": "searxng"}}))
