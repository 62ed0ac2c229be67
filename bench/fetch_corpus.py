"""Serve saved pages and PDFs on loopback, read each through `webwell fetch`, and count the outcomes.

    fetch_corpus.py BINARY FOLDER...

Fails on a crash, a hang, a missing record or a success with no text.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

TYPES = {".html": "text/html", ".pdf": "application/pdf"}
URLS_PER_RUN = 100
FAULTS = ("empty success", "TIMEOUT", "HTTP_ERROR", "crash")


def serve(files: list[Path]) -> ThreadingHTTPServer:
    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        # Otherwise each body on a reused connection waits 40 ms for the head to be acknowledged.
        disable_nagle_algorithm = True

        def do_GET(self) -> None:
            index = self.path.removeprefix("/file-")
            if not index.isdecimal():
                self.send_error(404)
                return
            body = files[int(index)].read_bytes()
            self.send_response(200)
            self.send_header("Content-Type", TYPES[files[int(index)].suffix])
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            """Stay quiet."""

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


def outcomes(binary: str, address: str, indexes: range) -> list[str]:
    urls = [f"http://{address}/file-{index}" for index in indexes]
    # The allow list keeps a saved page's meta refresh from leading to its real site.
    command = [binary, "fetch", "--json", "--allow-address", address, "--allow-domain", "127.0.0.1", *urls]
    with tempfile.TemporaryDirectory() as home:
        run = subprocess.run(command, stdout=subprocess.PIPE, env={"WEBWELL_HOME": home}, timeout=600)
    records = [json.loads(line) for line in run.stdout.splitlines()]
    if run.returncode not in (0, 1) or len(records) != len(urls):
        return ["crash"] * len(urls)
    return [r["error"].partition(":")[0] or ("success" if r["content"].strip() else "empty success") for r in records]


def main(binary: str, folders: list[str]) -> int:
    files = sorted(path for folder in folders for path in Path(folder).rglob("*") if path.suffix in TYPES)
    address = f"127.0.0.1:{serve(files).server_port}"
    counts: Counter[tuple[str, str]] = Counter()
    for start in range(0, len(files), URLS_PER_RUN):
        indexes = range(start, min(start + URLS_PER_RUN, len(files)))
        for index, outcome in zip(indexes, outcomes(binary, address, indexes), strict=True):
            counts[files[index].suffix, outcome] += 1
            if outcome != "success":
                print(f"{outcome}: {files[index].parent.name}/{files[index].name}", file=sys.stderr)
    for (suffix, outcome), count in sorted(counts.items()):
        print(f"{suffix:6} {outcome:26} {count:5}")
    return 1 if not files or any(outcome in FAULTS for _, outcome in counts) else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]) if len(sys.argv) > 2 else __doc__)
