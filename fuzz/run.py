#!/usr/bin/env python3
"""Fuzz each target in turn under a memory cap, from the seeds here and the tests' own samples."""

import argparse
import gzip
import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
PAGES = HERE.parent / "crates/webwell-extract/tests/pages"
FORMULAS = HERE.parent / "crates/webwell-extract/tests/formulas"
CONTRACTS = HERE.parent / "crates/webwell/tests/it/search/contracts"
LIMITS = ["-rss_limit_mb=1024", "-malloc_limit_mb=256", "-timeout=5", "-max_len=8192"]


def provider_replies() -> Iterator[bytes]:
    for path in sorted(CONTRACTS.glob("*.json")):
        contract = json.loads(path.read_text())
        for reply in contract["results"] + contract["no_matches"] + contract["errors"]:
            head = [str(reply["status"]), *(f"{name}: {value}" for name, value in reply.get("headers", {}).items())]
            body = reply["text"] if "text" in reply else json.dumps(reply["json"])
            yield "\n".join([*head, "", body]).encode()


def seeds(target: str) -> Iterator[bytes]:
    if target == "provider_reply":
        return provider_replies()
    if target == "drawn_formula":
        files = sorted(FORMULAS.glob("*.gz"))
        return (line for path in files for line in gzip.decompress(path.read_bytes()).splitlines())
    samples = {"html": PAGES.glob("*.html"), "markdown": PAGES.glob("*.md")}
    return map(Path.read_bytes, sorted(samples.get(target, HERE.glob(f"seeds/{target}/*"))))


def fuzz(target: str, seconds: int) -> bool:
    corpus = HERE / "corpus" / target
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds(target)):
        (corpus / f"seed-{number}").write_bytes(seed)
    # There is no unsafe code for a sanitizer to watch, and without one the stable compiler will do.
    command = ["cargo", "fuzz", "run", "--sanitizer", "none", "--codegen-units", "16", target]
    return subprocess.call([*command, "--", f"-max_total_time={seconds}", *LIMITS], cwd=HERE.parent) == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", default=sorted(path.stem for path in HERE.glob("targets/*.rs")))
    parser.add_argument("--seconds", type=int, default=600, help="for each target")
    arguments = parser.parse_args()
    failed = [target for target in arguments.targets if not fuzz(target, arguments.seconds)]
    print("Findings in:", ", ".join(failed) or "none")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
