"""Loopback servers that record what reaches them."""

import base64
import hashlib
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

WEBSOCKET_GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
WORDS = "The keeper counted the herons from the sea wall, and wrote down the wind, the tide and the state of the water."


class Site(ThreadingHTTPServer):
    """Answers from `routes`: a path's (status, headers, body), or a function of the request that gives them."""

    request_queue_size = 128

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.port = self.server_address[1]
        self.address = f"127.0.0.1:{self.port}"
        self.url = f"{'https' if tls else 'http'}://{self.address}"
        self.routes, self.requests, self.connections = {}, [], 0
        self.default = 200, {"Content-Type": "text/plain", "Access-Control-Allow-Origin": "*"}, WORDS
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def verify_request(self, request, client_address):
        self.connections += 1
        return True

    def handle_error(self, request, client_address):
        """Clients hang up on purpose here."""

    def serve(self, path, body, content_type="text/html", status=200, **headers):
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        self.routes[path] = status, {"Content-Type": content_type, **named}, body
        return self.url + path

    def redirect(self, path, location):
        return self.serve(path, "", status=302, Location=location, Access_Control_Allow_Origin="*")

    def paths(self):
        return [request.path for request in self.requests]

    def seen(self, header):
        return {request.path: request.headers[header] for request in self.requests}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        self.server.requests.append(self)
        if key := self.headers["Sec-WebSocket-Key"]:
            return self.greet_websocket(key)
        route = self.server.routes.get(self.path.split("?")[0], self.server.default)
        status, headers, body = route(self) if callable(route) else route
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_OPTIONS = do_CONNECT = do_GET

    def greet_websocket(self, key):
        accept = base64.b64encode(hashlib.sha1((key + WEBSOCKET_GUID).encode()).digest()).decode()
        head = f"HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: {accept}\r\n\r\n"
        self.wfile.write(head.encode() + bytes([0x81, len(WORDS)]) + WORDS.encode())
        self.rfile.read(1)

    def log_message(self, *_):
        pass


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def listens(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never came about"
        time.sleep(0.05)
