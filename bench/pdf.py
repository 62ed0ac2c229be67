"""Accuracy and CPU time of PDF conversion on the corpus, beside Poppler's pdftotext. Unix only.

    pdf.py BINARY SHARED [--check]

With --check it times nothing, and fails if a score is under its floor.
"""

from __future__ import annotations

import argparse
import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

# A little under today's scores. The rules were developed on this corpus, so these catch a regression and no more.
FLOORS = {"order": 0.94, "headings": 0.87, "tables": 0.97}
ROUNDS = 3


def cpu_seconds(commands: list[list[str | Path]]) -> float:
    """Count the processes that each command starts too, such as PDF workers."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    for command in commands:
        subprocess.run(command, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("shared", type=Path)
    parser.add_argument("--check", action="store_true")
    args = parser.parse_args()
    scorer, archive = [sys.executable, args.shared / "checks/score_pdf.py"], args.shared / "corpus/pdf.tar.xz"
    with tempfile.TemporaryDirectory() as scratch:
        corpus, out = Path(scratch, "corpus"), Path(scratch, "out")
        subprocess.run([*scorer, "unpack", archive, corpus], check=True)
        files = sorted(corpus.glob("*.pdf"))
        convert = [args.binary, "extract", "--jobs", "1", "--out", out, *files]
        subprocess.run(convert, check=True)
        report = json.loads(subprocess.check_output([*scorer, "score", archive, out, "--json"]))
        for measure in FLOORS:
            print(f"{measure:9} {report[measure]['mean']:.3f} over {report[measure]['documents']} documents")
        if args.check:
            if low := [measure for measure, floor in FLOORS.items() if report[measure]["mean"] < floor]:
                sys.exit(f"Under the floor: {', '.join(low)}")
            return
        pages = sum(path.read_text().count("<!-- Page ") for path in out.iterdir())
        peers: dict[str, list[list[str | Path]]] = {
            "webwell": [convert],
            "pdftotext": [["pdftotext", file, "-"] for file in files],
        }
        for name, commands in peers.items():
            seconds = min(cpu_seconds(commands) for _ in range(ROUNDS))
            print(f"{name:9} {1000 * seconds / pages:.1f} ms of CPU a page over {pages} pages")


if __name__ == "__main__":
    main()
