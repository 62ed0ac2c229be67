"""Tries an installed package, on any platform and with nothing else installed: run it as a script."""

import asyncio
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import webwell


class Page(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(b"<!doctype html><title>Tides</title><p>High water is at <b>noon</b>.</p>")


server = HTTPServer(("127.0.0.1", 0), Page)
threading.Thread(target=server.serve_forever, daemon=True).start()
address = f"127.0.0.1:{server.server_port}"
tool = webwell.WebFetchTool(allowed_addresses=[address], read_settings=False, read_environment=False)
for page in tool.fetch(f"http://{address}/"), asyncio.run(tool.afetch(f"http://{address}/")):
    assert page.content.strip() == "High water is at **noon**.", page
print(f"webwell {webwell.__version__} works, from {webwell.__file__}")
