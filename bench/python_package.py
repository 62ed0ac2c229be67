"""Python's `extract` beside the command's, and its throughput on two threads. Linux only.

    python_package.py BINARY PAGES_DIR [--rounds N]

Install a release build of the package first. PAGES_DIR holds folders with a manifest.jsonl each. Both sides read each
page and write its Markdown to a file. The rounds alternate, and each side's best counts.
"""

from __future__ import annotations

import argparse
import json
import os
import resource
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import webwell

Page = tuple[Path, str]


def scratch() -> tempfile.TemporaryDirectory[str]:
    """In memory, since a disk's cost varies by more than the two sides differ."""
    return tempfile.TemporaryDirectory(dir="/dev/shm")


def command_cpu(binary: str, manifests: list[Path], out: Path) -> float:
    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    for manifest in manifests:
        command = [binary, "extract", "--manifest", str(manifest), "--out", str(out), "--jobs", "1"]
        subprocess.run(command, stderr=subprocess.DEVNULL, env=os.environ | {"WEBWELL_HOME": str(out)})
    return spent() - before


def python_cpu(pages: list[Page], out: Path) -> float:
    # Plain names and no buffers, so that Python's file handling costs about what the command's does.
    jobs = [(str(path), url, str(out / f"{path.stem}.md")) for path, url in pages]
    before = time.process_time()
    for source, url, target in jobs:
        with open(source, "rb", buffering=0) as page:
            result = webwell.extract(page.read(), url, content_type="text/html")
        if result.ok:
            with open(target, "wb", buffering=0) as text:
                text.write(result.content.encode())
    return time.process_time() - before


def wall_seconds(pages: list[tuple[bytes, str]], threads: int) -> float:
    # One shared iterator, so that the pool's own work is not what is measured.
    waiting = iter(pages)

    def drain(_: int) -> None:
        for data, url in waiting:
            webwell.extract(data, url, content_type="text/html")

    with ThreadPoolExecutor(threads) as pool:
        before = time.perf_counter()
        list(pool.map(drain, range(threads)))
        return time.perf_counter() - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("pages", type=Path)
    parser.add_argument("--rounds", type=int, default=9)
    args = parser.parse_args()
    manifests = sorted(args.pages.glob("*/manifest.jsonl"))
    entries = [(one.parent, json.loads(line)) for one in manifests for line in one.read_text().splitlines()]
    pages = [(folder / entry["path"], entry.get("url") or "") for folder, entry in entries]
    if not pages:
        parser.error(f"no manifests under {args.pages}")
    loaded = [(path.read_bytes(), url) for path, url in pages]

    rounds = []
    for _ in range(args.rounds):
        with scratch() as first, scratch() as second:
            cpu = command_cpu(args.binary, manifests, Path(first)), python_cpu(pages, Path(second))
            texts = [{path.name: path.read_bytes() for path in Path(out).iterdir()} for out in (first, second)]
        if not texts[0] or texts[0] != texts[1]:
            parser.exit(1, "the command and the package wrote different texts; build both from one commit\n")
        rounds.append((*cpu, wall_seconds(loaded, 1), wall_seconds(loaded, 2)))
    command, python, one, two = (min(side) / len(pages) for side in zip(*rounds, strict=True))
    print(f"{len(pages)} pages")
    print(f"CPU ms a page: command {1000 * command:.2f}, Python {1000 * python:.2f}, ratio {python / command:.2f}")
    print(f"Pages a second: one thread {1 / one:.0f}, two threads {1 / two:.0f}, ratio {one / two:.2f}")


if __name__ == "__main__":
    main()
