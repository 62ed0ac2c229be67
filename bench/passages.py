"""How often `query` returns the answer to a question, and how fast it is on a 5 MB document.

    passages.py BINARY PAGES [--check] [--misses PART]

PAGES is the unpacked HTML corpus. Each row of questions.tsv names a page of its wcxb set, a question, and a few words
from where the page answers it. The questions are model-labelled. A reply counts if it holds those words.
With --check it times nothing, and fails if too few are answered.
"""

from __future__ import annotations

import argparse
import csv
import json
import re
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

from fetch_corpus import serve
from mcp_server import Session

LIMIT = 3000
DEFAULT_LIMIT = 8000
FLOOR = 0.80
LARGE_BYTES = 5_000_000
LINK_TARGET = re.compile(r"\]\([^)\s]*\)")


class Reader:
    """Calls `web_fetch` over MCP on files that are served on loopback."""

    def __init__(self, session: Session, address: str) -> None:
        self.session, self.address = session, address

    def fetch(self, **arguments: object) -> Any:
        record = self.session.ask("tools/call", {"name": "web_fetch", "arguments": arguments})["structuredContent"]
        assert not record["error"], record["error"]
        return record

    def store(self, index: int) -> Any:
        return self.fetch(url=f"http://{self.address}/file-{index}", limit=100_000)


@contextmanager
def reading(binary: str, files: list[Path]) -> Iterator[Reader]:
    address = f"127.0.0.1:{serve(files).server_port}"
    with tempfile.TemporaryDirectory() as home:
        # The allow list keeps a saved page's meta refresh from leading to its real site.
        session = Session([binary, "mcp", "--allow-address", address, "--allow-domain", "127.0.0.1"], home)
        with session.process:
            client = {"name": "bench", "version": "0"}
            session.ask("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
            session.send({"method": "notifications/initialized"})
            yield Reader(session, address)


def holds(markdown: str, answer: str) -> bool:
    text, wanted = (re.sub(r"[\W_]", "", LINK_TARGET.sub("", part).lower()) for part in (markdown, answer))
    return wanted in text


def accuracy(binary: str, pages: Path, questions: list[dict[str, str]], show_misses: str | None) -> float:
    """Print the table, and return the share of all questions that are answered within the limit."""
    ids = sorted({row["page"] for row in questions})
    counts: dict[str, Counter[str]] = {part: Counter() for part in ("tuning", "held-out", "all")}
    with reading(binary, [pages / "wcxb" / f"{page}.html" for page in ids]) as reader:
        stored = {page: reader.store(index) for index, page in enumerate(ids)}
        for row in questions:
            whole = stored[row["page"]]
            asked = {"responseId": whole["response_id"], "query": row["question"]}
            replies = {
                "first": whole["content"][:LIMIT],
                "query": reader.fetch(**asked, limit=LIMIT)["content"],
                "default": reader.fetch(**asked, limit=DEFAULT_LIMIT)["content"],
                "whole": whole["content"],
            }
            assert len(replies["query"]) <= LIMIT
            found = [name for name, reply in replies.items() if holds(reply, row["answer"])]
            for part in (row["part"], "all"):
                counts[part].update(["asked", *found])
            if row["part"] == show_misses and "query" not in found:
                print(row["page"], row["question"], row["answer"], found, sep="\t", file=sys.stderr)
    print(f"Median page: {median(record['total_chars'] for record in stored.values()):,.0f} characters\n")
    print(f"| Part | Questions | First {LIMIT:,} | `query`, {LIMIT:,} | `query`, {DEFAULT_LIMIT:,} | Whole page |")
    print("|---|---|---|---|---|---|")
    for part, count in counts.items():
        shares = " | ".join(f"{count[name] / count['asked']:.1%}" for name in replies)
        print(f"| {part} | {count['asked']} | {shares} |")
    return counts["all"]["query"] / counts["all"]["asked"]


def speed(binary: str, pages: Path, questions: list[dict[str, str]]) -> None:
    """Time whole MCP calls on one stored document, made of the corpus's own text."""
    truths = (json.loads(line)["truth"]["text"] for line in (pages / "wcxb/truth.jsonl").read_text().split("\n")[:-1])
    paragraphs = (re.sub("[<&]", " ", text).replace("\n", "<p>") for text in truths)
    html = "".join(f"<h2>Part {number}</h2><p>{text}" for number, text in enumerate(paragraphs))
    with tempfile.TemporaryDirectory() as scratch:
        page = Path(scratch, "large.html")
        page.write_text(f"<meta charset=utf-8><title>Large</title>{html[: LARGE_BYTES * 104 // 100]}")
        with reading(binary, [page]) as reader:
            stored = reader.fetch(url=f"http://{reader.address}/file-0", mode="full")
            assert stored["total_chars"] >= LARGE_BYTES, stored["total_chars"]
            print(f"\n| On {stored['total_chars']:,} characters | Median | 95th percentile |\n|---|---|---|")
            sections = [f"Part {number}" for number in range(40)]
            for argument, values in (("query", [row["question"] for row in questions]), ("section", sections)):
                times = []
                for value in values:
                    started = time.perf_counter()
                    reader.fetch(responseId=stored["response_id"], **{argument: value})
                    times.append(1000 * (time.perf_counter() - started))
                print(f"| `{argument}` | {median(times):.0f} ms | {sorted(times)[len(times) * 95 // 100]:.0f} ms |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("pages", type=Path)
    parser.add_argument("--check", action="store_true")
    parser.add_argument("--misses", choices=["tuning", "held-out"], help="list a part's unanswered questions")
    args = parser.parse_args()
    with Path(__file__).with_name("questions.tsv").open(newline="") as file:
        questions = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    answered = accuracy(args.binary, args.pages, questions, args.misses)
    if not args.check:
        speed(args.binary, args.pages, questions)
    elif answered < FLOOR:
        sys.exit(f"Under the floor of {FLOOR:.0%}")


if __name__ == "__main__":
    main()
