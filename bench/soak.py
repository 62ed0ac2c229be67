"""A long run of mixed formats, arguments and faults against `webwell serve`. Linux only.

    soak.py BINARY PAGES [FOLDER ...] [--minutes 60] [--rate 20]

The folders' files are served beside the pages, each also cut in half, with a pixel bomb and a ZIP bomb. It fails if a
call outlives its deadline, ends in a way that it should not, or if memory is not level. It needs nginx.
"""

from __future__ import annotations

import argparse
import asyncio
import json
import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from formats import MEBIBYTE, png_of, write_workbook
from service import Bench, Service, post

TIMEOUT, GRACE_SECONDS, MOST_GROWTH = 5, 0.5, 1.15
FAULTS = {
    "status": "HTTP_STATUS",
    "busy": "HTTP_STATUS",
    "hang-up": "HTTP_ERROR",
    "loop": "TOO_MANY_REDIRECTS",
    "not-gzip": "HTTP_ERROR",
    "empty": "NO_TEXT",
}
READ = {""}
READ_OR_REFUSED = {"", "NO_TEXT", "NEEDS_JAVASCRIPT", "UNSUPPORTED_CONTENT_TYPE", "EXTRACTION_FAILED", "TIMEOUT"}


def publish(folders: list[Path], served: Path) -> list[str]:
    served.mkdir()
    files = sorted(path for folder in folders for path in folder.rglob("*") if path.is_file())
    for number, file in enumerate(files):
        content = file.read_bytes()
        (served / f"{number}{file.suffix}").write_bytes(content)
        (served / f"{number}-cut{file.suffix}").write_bytes(content[: len(content) // 2])
    (served / "bomb.png").write_bytes(png_of(60_000))
    write_workbook(served / "bomb.xlsx", [MEBIBYTE] * 600)
    return sorted(path.name for path in served.iterdir())


@dataclass
class Soak:
    bench: Bench
    service: Service
    files: list[str]
    dice: random.Random = field(default_factory=lambda: random.Random(1))
    stored: str = "none"
    longest: float = 0
    outcomes: Counter[str] = field(default_factory=Counter)
    unexpected: Counter[tuple[str, str]] = field(default_factory=Counter)

    def choose_call(self) -> tuple[str, bytes, set[str]]:
        """A kind of call, its request, and the error codes that it may end with; "" is success."""
        dice, origin, urls = self.dice, self.bench.origin, self.bench.urls
        url, fault, fresh = dice.choice(urls), dice.choice(list(FAULTS)), dice.random()
        file, trickle = f"{origin}/files/{dice.choice(self.files)}?{fresh}", url.replace("/pages/", "/trickle/")
        mcp = {"name": "web_fetch", "arguments": {"url": url}}
        calls: list[tuple[float, str, str, dict[str, Any], set[str]]] = [
            (20, "new page", "/v1/fetch", {"url": f"{url}?{fresh}"}, READ),
            (15, "popular page", "/v1/fetch", {"url": dice.choice(urls[:50])}, READ),
            (5, "passages", "/v1/fetch", {"url": url, "query": "how the time is used"}, READ),
            (3, "find", "/v1/fetch", {"url": url, "find": "of the"}, READ),
            (3, "mode", "/v1/fetch", {"url": url, "mode": dice.choice(["full", "text", "raw"])}, READ),
            (1, "site", "/v1/fetch", {"url": url, "query": "time", "pages": 3}, READ),
            (2, "batch", "/v1/fetch", {"urls": dice.sample(urls, 3)}, READ),
            (8, "file", "/v1/fetch", {"url": file}, READ_OR_REFUSED),
            (1, "picture", "/v1/fetch", {"url": file, "mode": "image"}, READ_OR_REFUSED),
            (10, "MCP", "/mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": mcp}, READ),
            (15, "paging", "/v1/fetch", {"responseId": self.stored, "limit": 2000}, {"", "UNKNOWN_RESPONSE_ID"}),
            (8, "search", "/v1/search", {"query": "herons"}, READ),
            (1, "search and read", "/v1/search", {"query": "herons", "read": 3}, READ),
            (2, "bad arguments", "/v1/fetch", {"link": url}, {"INVALID_ARGS"}),
            (5, "faulty origin", "/v1/fetch", {"url": f"{origin}/{fault}?{fresh}"}, {FAULTS[fault]}),
            (0.2, "trickle", "/v1/fetch", {"url": trickle}, {"TIMEOUT"}),
            (0.8, "abandoned", "/v1/fetch", {"url": dice.choice([trickle, file])}, set()),
        ]
        _, kind, path, arguments, expected = dice.choices(calls, [call[0] for call in calls])[0]
        return kind, post(path, arguments), expected

    async def call(self) -> None:
        kind, request, expected = self.choose_call()
        reader, writer = await asyncio.open_connection("127.0.0.1", self.service.port)
        started = time.monotonic()
        writer.write(request)
        if expected:
            head = await reader.readuntil(b"\r\n\r\n")
            reply = json.loads(await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0])))
            self.longest = max(self.longest, time.monotonic() - started)
            record = reply["result"]["_meta"]["webwell/record"] if kind == "MCP" else reply
            self.stored = record.get("response_id") or self.stored
            codes = {result["error"].partition(":")[0] for result in record.get("results", [record])}
            self.outcomes.update(code or "read" for code in codes)
            self.unexpected.update((kind, code) for code in codes - expected)
        else:
            await asyncio.sleep(0.02)
        writer.close()

    async def run(self, minutes: float, rate: float) -> bool:
        calls, started, memory = round(minutes * 60 * rate), time.monotonic(), []
        async with asyncio.TaskGroup() as group:
            for number in range(calls):
                await asyncio.sleep(started + number / rate - time.monotonic())
                memory.append(self.service.memory_mib())
                group.create_task(self.call())
        await asyncio.sleep(1)
        tenths = [round(statistics.median(memory[calls * n // 10 : calls * (n + 1) // 10])) for n in range(10)]
        print(f"{calls} calls: {dict(self.outcomes)}; unexpected: {dict(self.unexpected)}")
        print(f"longest call {self.longest:.2f} s of {TIMEOUT}")
        print(f"MiB in each tenth {tenths}, peak {self.service.memory_mib('VmHWM'):.0f}")
        is_level, is_punctual = tenths[-1] <= tenths[5] * MOST_GROWTH, self.longest <= TIMEOUT + GRACE_SECONDS
        return is_level and is_punctual and not self.unexpected and self.service.in_flight() == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("pages", type=Path)
    parser.add_argument("folders", type=Path, nargs="*")
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--rate", type=float, default=40, help="calls a second")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as work, ExitStack() as stack:
        bench = Bench(args.binary, args.pages.resolve(), Path(work), stack)
        files = publish(args.folders, Path(work, "files"))
        with bench.serve("--cache", "--timeout", str(TIMEOUT)) as service:
            return 0 if asyncio.run(Soak(bench, service, files).run(args.minutes, args.rate)) else 1


if __name__ == "__main__":
    sys.exit(main())
