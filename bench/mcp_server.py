"""Start-up time, idle memory and fetch latency of `webwell mcp`, beside mcp-server-fetch. Linux only.

    mcp_server.py BINARY [--peer PATH_TO_MCP_SERVER_FETCH]

Each server is started several times and spoken to over its standard input. Figures are medians.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

from fetch_corpus import serve

STARTS = 9
FETCHES = 5
PARAGRAPH = "<p>The keeper counted the herons from the sea wall, and wrote down the wind and the tide.</p>\n"
PAGE = f"<html><title>Survey</title><body><article><h1>Survey</h1>{PARAGRAPH * 500}</article></body></html>"


class Session:
    def __init__(self, command: list[str], home: str) -> None:
        # With no Node on PATH, the peer uses its Python extractor and does not try to install packages.
        environment = {"WEBWELL_HOME": home, "HOME": home, "PATH": home}
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment)

    def send(self, message: dict[str, Any]) -> None:
        assert self.process.stdin
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def ask(self, method: str, params: dict[str, Any]) -> Any:
        self.send({"id": time.monotonic_ns() % 2**31, "method": method, "params": params})
        assert self.process.stdout
        return json.loads(self.process.stdout.readline())["result"]

    def resident_mib(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmRSS:")[2].split()[0]) / 1024


def measure(command: list[str], tool: str, url: str, home: str) -> tuple[float, float, float]:
    started = time.perf_counter()
    session = Session(command, home)
    with session.process:
        client = {"name": "bench", "version": "0"}
        session.ask("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        session.send({"method": "notifications/initialized"})
        assert session.ask("tools/list", {})["tools"]
        start_ms = 1000 * (time.perf_counter() - started)
        time.sleep(1)
        idle_mib = session.resident_mib()
        fetch_ms = []
        for _ in range(FETCHES):
            started = time.perf_counter()
            reply = session.ask("tools/call", {"name": tool, "arguments": {"url": url, "max_length": 5000}})
            fetch_ms.append(1000 * (time.perf_counter() - started))
            assert "herons" in reply["content"][0]["text"], reply
    return start_ms, idle_mib, median(fetch_ms)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("--peer")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        page = Path(home, "page.html")
        page.write_text(PAGE)
        address = f"127.0.0.1:{serve([page]).server_port}"
        servers = {"webwell mcp": ([args.binary, "mcp", "--allow-address", address], "web_fetch")}
        if args.peer:
            servers["mcp-server-fetch"] = ([args.peer, "--ignore-robots-txt", "--allow-private-ips"], "fetch")
        print("| Server | Start to `tools/list` | Idle memory | Fetch |\n|---|---|---|---|")
        for name, (command, tool) in servers.items():
            runs = [measure(command, tool, f"http://{address}/file-0", home) for _ in range(STARTS)]
            start, idle, fetch = (median(column) for column in zip(*runs, strict=True))
            print(f"| {name} | {start:.1f} ms | {idle:.1f} MiB | {fetch:.1f} ms |")


if __name__ == "__main__":
    main()
