#!/usr/bin/env python3
"""Train the weights that choose a page's content, and measure them on sites held out.

    train/train.py SHARED [--check] [--out DIR]

SHARED holds `corpus/html` and `checks/score_html.py`. Five models are fitted, each without a fifth of the sites, and
the Markdown that each gives for those sites is scored. A sixth, fitted to every page, becomes the crate's weights,
unless a score is under its floor in floors.py.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

# One thread, so that sums are taken in one order and a run can be repeated.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import corpus
import floors
from fit import Trainer

ROOT = Path(__file__).resolve().parent.parent
WEIGHTS = ROOT / "crates/webwell-extract/src/html/select/weights.bin"


def build_tool() -> Path:
    command = ["cargo", "build", "--release", "-p", "webwell-train", "--message-format=json-render-diagnostics"]
    messages = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout.splitlines()
    return Path([path for line in messages if (path := json.loads(line).get("executable"))][-1])


def cross_validate(trainer: Trainer, pages: list[corpus.Page], out: Path) -> None:
    folds = frozenset(range(corpus.FOLDS))
    for fold in sorted(folds):
        print(f"fold {fold + 1} of {len(folds)}", file=sys.stderr)
        held_out = [number for number, page in enumerate(pages) if page.fold == fold]
        weights = trainer.fit(folds - {fold}).to_bytes()
        for number, markdown in zip(held_out, trainer.reader.markdown(held_out, weights), strict=True):
            path = out / pages[number].set / f"{pages[number].id}.md"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink(missing_ok=True)
            if markdown is not None:
                path.write_text(markdown, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--check", action="store_true", help="only measure, and leave the weights as they are")
    parser.add_argument("--out", type=Path, help="keep the held-out Markdown here")
    parser.add_argument("--tool", type=Path, help="a webwell-train that is already built")
    args = parser.parse_args()
    scorer, archives = args.shared / "checks/score_html.py", args.shared / "corpus/html"
    if not scorer.is_file() or not archives.is_dir():
        parser.error(f"{args.shared} lacks checks/score_html.py or corpus/html")

    with tempfile.TemporaryDirectory() as scratch:
        unpacked, out = Path(scratch, "pages"), args.out or Path(scratch, "held-out")
        subprocess.run([sys.executable, scorer, "unpack", archives, unpacked], check=True)
        pages = corpus.load(unpacked)
        trainer = Trainer(args.tool or build_tool(), pages)
        cross_validate(trainer, pages, out)
        score = [sys.executable, scorer, "score", archives, out]
        subprocess.run(score, check=True)
        report = json.loads(subprocess.run([*score, "--json"], check=True, stdout=subprocess.PIPE).stdout)
        if found := floors.shortfalls(report, floors.HELD_OUT):
            sys.exit("\n".join(found))
        if not args.check:
            WEIGHTS.write_bytes(trainer.fit(frozenset(range(corpus.FOLDS))).to_bytes())
            print(f"wrote {WEIGHTS.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
