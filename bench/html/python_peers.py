"""The part of compare.py that runs where the Python peers are installed.

python_peers.py PEER MANIFEST OUT   writes OUT/ID.txt for each page, and prints the CPU seconds that it took
python_peers.py recode PAGES        rewrites as UTF-8 the pages that are not, since some peers take nothing else
"""

from __future__ import annotations

import importlib
import json
import sys
import time
from collections.abc import Callable
from pathlib import Path


def load(peer: str) -> Callable[[str, str], str]:
    if peer == "trafilatura":
        trafilatura = importlib.import_module("trafilatura")
        # Comments are off, as in its own evaluation.
        return lambda html, url: trafilatura.extract(html, url=url or None, include_comments=False) or ""
    html2text = importlib.import_module("resiliparse.extract.html2text")
    return lambda html, _: html2text.extract_plain_text(html, main_content=True, alt_texts=False, list_bullets=False)


def recode(pages: Path) -> None:
    encoding = importlib.import_module("resiliparse.parse.encoding")
    for page in pages.glob("*/*.html"):
        data = page.read_bytes()
        try:
            data.decode()
        except UnicodeDecodeError:
            page.write_text(encoding.bytes_to_str(data, encoding.detect_encoding(data)), encoding="utf-8-sig")


def main() -> None:
    if sys.argv[1] == "recode":
        return recode(Path(sys.argv[2]))
    extract, manifest, out = load(sys.argv[1]), Path(sys.argv[2]), Path(sys.argv[3])
    start = time.process_time()
    for row in map(json.loads, manifest.read_text().splitlines()):
        html = manifest.with_name(row["path"]).read_text(encoding="utf-8")
        (out / f"{row['id']}.txt").write_text(extract(html, row["url"]), encoding="utf-8", errors="replace")
    print(time.process_time() - start)


if __name__ == "__main__":
    main()
