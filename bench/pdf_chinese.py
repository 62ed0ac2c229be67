"""Score Chinese PDFs from Debian's documentation against the HTML edition of each. Needs apt-get and dpkg-deb.

    pdf_chinese.py BINARY SHARED

The packages are downloaded and unpacked in a temporary folder. The truth is Webwell's own Markdown for the HTML, and
the measures are those of the corpus's scorer. Front matter is left out, since the editions differ there.
"""

from __future__ import annotations

import argparse
import runpy
import subprocess
import tempfile
from pathlib import Path

REFERENCE = [f"ch{number:02}" for number in range(1, 13)] + ["apa"]
GUIDE = ["start", "first", "modify", "dreq", "dother", "build", "checkit", "update", "upload", "advanced"]
# Each package's language and its HTML chapters, in order.
BOOKS = {
    "debian-reference-zh-cn": ("zh-cn", REFERENCE),
    "debian-reference-zh-tw": ("zh-tw", REFERENCE),
    "maint-guide-zh-cn": ("zh-cn", GUIDE),
    "maint-guide-zh-tw": ("zh-tw", GUIDE),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("shared", type=Path)
    args = parser.parse_args()
    score_document = runpy.run_path(str(args.shared / "checks/score_pdf.py"))["score_document"]

    def markdown(root: Path, name: str, *options: str) -> str:
        return subprocess.check_output([args.binary, "extract", next(root.rglob(name)), *options], text=True)

    print("| Package | Pages | Order | Headings | Tables |\n|---|---|---|---|---|")
    for package, (language, chapters) in BOOKS.items():
        with tempfile.TemporaryDirectory() as scratch:
            root = Path(scratch)
            subprocess.run(["apt-get", "download", "-qq", package], cwd=root, check=True, capture_output=True)
            subprocess.run(["dpkg-deb", "-x", next(root.glob("*.deb")), root], check=True)
            truth = "\n\n".join(markdown(root, f"{name}.{language}.html", "--mode", "full") for name in chapters)
            converted = markdown(root, f"*.{language}.pdf")
        body = converted[converted.index("\n# Chapter 1 ") :]
        scores = score_document(package, truth, body).measures()
        cells = [f"{scores[measure]:.3f}" if measure in scores else "" for measure in ("order", "headings", "tables")]
        print(f"| {package} | {converted.count('<!-- Page ')} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
